namespace Verifier;

/// <summary>An inspector or pool field as the simulator's world starts with it.</summary>
sealed record Setting(Instance Owner, IFieldSymbol Field, object? Value);

/// <summary>Plays the engine's part in one recorded run, and stops at the first thing that the C# does otherwise.</summary>
sealed partial class Replay : IEngine
{
    sealed class Difference(string message, params string[] notes) : Exception(message)
    {
        public readonly string[] Notes = notes;
    }

    /// <summary>Ends the calls that a fault in the simulator ended.</summary>
    sealed class Unwinding(int depth) : Exception
    {
        public readonly int Depth = depth;
    }

    sealed class Client
    {
        public readonly Dictionary<int, Instance> Behaviours = [];
        /// <summary>The fields of each behaviour as the tape last had them.</summary>
        public readonly Dictionary<int, Dictionary<(string Class, string Field), JsonElement>> Fields = [];
        public bool IsAbandoned;
        /// <summary>Whether an event goes on after an inner one had a fault that Udon would not have had.</summary>
        public bool IsUnsure;
    }

    public int Events, Calls, Abandoned;
    public readonly List<string> Faults = [];
    public readonly List<Setting> Settings = [];
    /// <summary>The externs that each player's client has run.</summary>
    public readonly Dictionary<int, long> Externs = [];

    readonly Export _export;
    readonly Machine _machine;
    readonly Decoder _decoder;
    readonly PureMembers _pure;
    readonly string _name;
    readonly Queue<JsonElement> _records;
    readonly Dictionary<int, Client> _clients = [];
    /// <summary>The events that are running, outermost first.</summary>
    readonly List<string> _open = [];
    Client _client = new();
    int _player;
    object? _lastResult;
    ITypeSymbol? _lastResultType;

    public Replay(Export export, Machine machine, string path)
    {
        (_export, _machine, _name) = (export, machine, Path.GetFileNameWithoutExtension(path));
        _decoder = new Decoder(export, id => _client.Behaviours.GetValueOrDefault(id));
        _pure = new PureMembers(_decoder);
        _records = new(File.ReadLines(path).Select(line => JsonElement.Parse(line)).Where(record => !_pure.Take(record)));
    }

    public void Play()
    {
        _machine.Engine = this;
        try
        {
            while (_records.TryDequeue(out JsonElement record))
            {
                long before = _machine.Externs;
                if (!_client.IsAbandoned || record[0].ValueEquals("client")) Follow(record);
                Externs[_player] = Externs.GetValueOrDefault(_player) + _machine.Externs - before;
            }
        }
        catch (UdonFault fault)
        {
            _export.Problems.Add(_machine.At?.GetLocation(), $"the C# faults outside any event ({fault.Message})");
        }
        catch (Difference difference)
        {
            string events = _open.Count == 0 ? "" : $", in {string.Join(", then ", _open)}";
            _export.Problems.Add(_machine.At?.GetLocation(), difference.Message, [.. difference.Notes, $"with {_name}, on the client of player {_player}{events}"]);
        }
    }

    /// <summary>Does what the engine did.</summary>
    void Follow(JsonElement record)
    {
        switch (record[0].GetString())
        {
            case "client":
                _player = record[1].GetInt32();
                _client = _clients.TryGetValue(_player, out Client? known) ? known : _clients[_player] = new Client();
                break;
            case "new":
                _client.Behaviours[record[1].GetInt32()] = _machine.Create(record[1].GetInt32(), _export.Class(record[2].GetString()!), record[3].GetString()!);
                _client.Fields[record[1].GetInt32()] = [];
                break;
            case "store":
                Store(record);
                break;
            case "enter":
                Enter(record);
                break;
            case "gave" when Heap.Show(_decoder.Decode(record[1], _lastResultType!)) is string gave && gave != Heap.Show(_lastResult):
                throw new Difference($"the C# returns {Heap.Show(_lastResult)}, and Rust returned {gave}");
            case "check":
                Check(record);
                break;
            case "fault":
                Halt(record);
                break;
        }
    }

    void Store(JsonElement record)
    {
        (Instance owner, string type, string name) = (_client.Behaviours[record[1].GetInt32()], record[2].GetString()!, record[3].GetString()!);
        _client.Fields[owner.Id][(type, name)] = record[4];
        string? callback = record[5].GetString();
        foreach ((IFieldSymbol leaf, object? value) in _decoder.Leaves(_export.Leaves(type, name), record[4]))
        {
            // The editor's stubs cannot work out an initial value such as `Color.red`.
            bool isInitialStruct = value is Struct or object[] { Length: > 0 } && Heap.Show(value) == Heap.Show(owner.Fields[leaf]);
            if (Events == 0 && _clients.Count == 1 && !isInitialStruct) Settings.Add(new Setting(owner, leaf, value is Array items ? items.Clone() : value));
            if (callback == null || !_records.TryPeek(out JsonElement next) || !next[0].ValueEquals("enter") || next[1].GetInt32() != owner.Id || !next[3].ValueEquals(callback))
            {
                owner.Fields[leaf] = value;
                continue;
            }
            // Udon leaves the write to the property that the field names.
            object? property = leaf.Attribute("FieldChangeCallback")?.ConstructorArguments[0].Value;
            _records.Dequeue();
            Run(owner, leaf.ContainingType.Find($"set_{property}", _ => true) ?? throw new Difference($"`{leaf.Name}` has no change callback"), [value]);
        }
    }

    void Enter(JsonElement record)
    {
        (Instance self, JsonElement arguments) = (_client.Behaviours[record[1].GetInt32()], record[4]);
        string? name = _export.MethodName(record[2].GetString()!, record[3].GetString()!);
        IMethodSymbol method = self.Class.Find(name ?? "", found => found.Parameters.Length == arguments.GetArrayLength() && _export.Owns(found))
            ?? throw new Difference($"the engine calls `{record[2]}::{record[3]}`, which the C# does not offer");
        Run(self, method, arguments.EnumerateArray().Zip(method.Parameters, (value, parameter) => _decoder.Decode(value, parameter.Type)).ToArray());
    }

    void Run(Instance self, IMethodSymbol method, object?[] arguments)
    {
        int depth = _open.Count;
        SyntaxNode? caller = _machine.At;
        _open.Add($"{self.Class.Name}.{method.Name} on \"{self.Path}\"");
        _machine.At = null;
        _machine.Called.Clear();
        _read.Clear();
        Events++;
        try
        {
            try
            {
                (_lastResult, _lastResultType) = (_machine.Enter(self, method, arguments), method.ReturnType);
                Expect("leave", "returns");
                _read.Clear();
            }
            catch (UdonFault fault)
            {
                Halt(Expect("fault", $"faults ({fault.Message})"));
            }
        }
        catch (Difference) when (depth == 0 && _client.IsUnsure)
        {
            Abandon();
        }
        catch (Unwinding unwinding) when (unwinding.Depth == depth)
        {
        }
        _open.RemoveRange(depth, _open.Count - depth);
        _machine.At = caller ?? _machine.At;
        _client.IsUnsure &= depth > 0;
    }

    /// <summary>The next record, which must be of this kind unless the simulator had a fault of its own there.</summary>
    JsonElement Expect(string kind, string deed)
    {
        SkipRepeatedReads();
        JsonElement record = _records.Dequeue();
        if (record[0].ValueEquals(kind)) return record;
        if (record[0].ValueEquals("fault") && !record[3].GetBoolean()) Halt(record);
        throw record[0].GetString() switch
        {
            "call" => new Difference($"the C# {deed} where Rust uses `{record[1]}`", $"that is at {record[4]}"),
            "fault" => new Difference($"the C# {deed} where Rust panics: {record[4]}", $"that is at {record[5]}"),
            _ => new Difference($"the C# {deed} where Rust returns"),
        };
    }

    void Halt(JsonElement fault)
    {
        Instance? culprit = _client.Behaviours.GetValueOrDefault(fault[2].GetInt32());
        if (fault[4].ValueKind != JsonValueKind.Null) Faults.Add($"\"{fault[4]}\" at {fault[5]}");
        if (culprit != null) culprit.IsHalted = true;
        // Udon would have gone on, so the behaviours that the C# has reached may be in any state.
        if (!fault[3].GetBoolean() && _machine.Called.Any(called => called != culprit))
        {
            Abandon();
            if (_open.Count > 0) throw new Unwinding(0);
        }
        _client.IsUnsure |= !fault[3].GetBoolean() && fault[1].GetInt32() > 0;
        if (fault[1].GetInt32() < _open.Count) throw new Unwinding(fault[1].GetInt32());
    }

    void Abandon()
    {
        _client.IsAbandoned = true;
        Abandoned++;
    }

    void Check(JsonElement record)
    {
        Instance owner = _client.Behaviours[record[1].GetInt32()];
        Dictionary<(string Class, string Field), JsonElement> fields = _client.Fields[owner.Id];
        foreach (JsonElement change in record[2].EnumerateArray()) fields[(change[0].GetString()!, change[1].GetString()!)] = change[2];
        if (owner.IsHalted) return;
        foreach (((string type, string name), JsonElement json) in fields)
        {
            foreach ((IFieldSymbol leaf, object? value) in _decoder.Leaves(_export.Leaves(type, name), json))
            {
                if (Equals(owner.Fields[leaf], value) && value is not (float or double or Struct) || Heap.Show(owner.Fields[leaf]) == Heap.Show(value)) continue;
                _machine.At = _machine.Writes.GetValueOrDefault(leaf) ?? _machine.At;
                throw new Difference($"`{name}` of \"{owner.Path}\" is {Heap.Show(owner.Fields[leaf])} in the C#, and {Heap.Show(value)} in Rust");
            }
        }
    }
}
