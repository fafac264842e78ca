namespace Verifier;

/// <summary>
/// Checks the evidence that <c>sanuki verify</c> has put in a folder: the scripts under <c>package/</c>,
/// <c>stubs.cs</c>, <c>map.json</c>, the files in <c>tapes/</c>, and perhaps <c>externs.txt</c>.
/// </summary>
static class Program
{
    const int StackBytes = 512 << 20;

    static int Main(string[] arguments)
    {
        int status = 0;
        var thread = new Thread(() => status = Verify(arguments[0], showsCosts: arguments.Contains("--costs")), StackBytes);
        thread.Start();
        thread.Join();
        return status;
    }

    static int Verify(string folder, bool showsCosts)
    {
        var export = new Export(folder);
        if (export.Problems.Report()) return 1;

        var externs = new Externs(export, Path.Combine(folder, "externs.txt"));
        var machine = new Machine(export, externs);
        new Forms(export).Check();
        if (export.Problems.Report()) return 1;
        Console.WriteLine($"compiled   {export.Scripts.Count} scripts as C# 7.3, in forms that UdonSharp handles");
        Console.WriteLine(externs.HasList ? $"externs    {externs.Used} in use, all on the list" : "externs    not checked; give a list with --externs");

        List<Replay> replays = [];
        foreach (string tape in Directory.GetFiles(Path.Combine(folder, "tapes")).Order(StringComparer.Ordinal))
        {
            replays.Add(new Replay(export, machine, tape));
            replays[^1].Play();
            if (export.Problems.Report()) return 1;
        }
        List<Routine> routines = machine.Routines.Values.Where(routine => !routine.IsEmpty).ToList();
        Console.WriteLine($"replayed   {replays.Sum(replay => replay.Events)} events and {replays.Sum(replay => replay.Calls)} engine calls, with no difference");
        Console.WriteLine($"ran        {routines.Count(routine => routine.Calls > 0)} of {routines.Count} methods");
        List<string> faults = replays.SelectMany(replay => replay.Faults).Distinct().ToList();
        if (faults.Count > 0) Console.WriteLine($"faults     {faults.Count} in the simulator, such as {faults[0]}");
        int abandoned = replays.Sum(replay => replay.Abandoned);
        if (abandoned > 0) Console.WriteLine($"cut short  {abandoned} clients, after a fault that Udon would not have had");

        string setup = new SetupCheck(export).Run(replays[0].Settings);
        if (export.Problems.Report()) return 1;
        Console.WriteLine($"setup      {setup}");

        if (showsCosts) PrintCosts(routines, replays);
        return 0;
    }

    static void PrintCosts(List<Routine> routines, List<Replay> replays)
    {
        Console.WriteLine($"\n{"externs",12}  client");
        foreach (var client in replays.SelectMany(replay => replay.Externs).Where(client => client.Value > 0).GroupBy(client => client.Key).OrderBy(client => client.Key))
        {
            Console.WriteLine($"{client.Sum(run => run.Value),12}  player {client.Key}");
        }
        Console.WriteLine($"\n{"externs",12} {"calls",9} {"each",10}  method, with all that it calls");
        foreach (Routine routine in routines.Where(routine => routine.Calls > 0).OrderByDescending(routine => routine.Externs))
        {
            string name = $"{routine.Symbol.ContainingType.Name}.{routine.Symbol.Name}";
            Console.WriteLine($"{routine.Externs,12} {routine.Calls,9} {(double)routine.Externs / routine.Calls,10:F1}  {name}");
        }
    }
}
