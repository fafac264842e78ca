namespace Verifier;

/// <summary>
/// Between two calls that may change something, the C# may read the engine's objects in another order
/// than Rust, and more or less often. A sort does so with its keys.
/// </summary>
sealed partial class Replay
{
    /// <summary>What the C# has read since then, by member and receiver.</summary>
    readonly Dictionary<(string Member, string Receiver), JsonElement> _read = [];

    static bool IsReading(IMethodSymbol member) => member.MethodKind == MethodKind.PropertyGet || member.Name.StartsWith("Get") || member.Name.StartsWith("Is");

    /// <summary>The answer that Rust had, if it made this read in the same stretch.</summary>
    JsonElement? Read(string member, string receiver)
    {
        foreach (((string, string) key, JsonElement answer) in ComingReads())
        {
            if (key != (member, receiver)) continue;
            _read[key] = answer;
            SkipRepeatedReads(most: 1);
            return answer;
        }
        return _read.TryGetValue((member, receiver), out JsonElement known) ? known : null;
    }

    /// <summary>Passes over the reads that the C# has made already.</summary>
    void SkipRepeatedReads(int most = int.MaxValue)
    {
        int count = ComingReads().Take(most).TakeWhile(read => _read.TryGetValue(read.Key, out JsonElement known) && JsonElement.DeepEquals(known, read.Answer)).Count();
        for (int record = 0; record < 2 * count; record++) _records.Dequeue();
    }

    /// <summary>The next calls, while they have no arguments, give something and run nothing else.</summary>
    IEnumerable<((string, string) Key, JsonElement Answer)> ComingReads() => _records.Chunk(2)
        .TakeWhile(pair => pair is [var call, var answer] && call[0].ValueEquals("call") && call[3].GetArrayLength() == 0 && answer[0].ValueEquals("answer") && answer[1].ValueKind != JsonValueKind.Null)
        .Select(pair => ((pair[0][1].GetString()!, $"#{pair[0][2]}"), pair[1][1]));
}
