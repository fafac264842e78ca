namespace Verifier;

sealed partial class Replay
{
    static readonly Dictionary<string, string> Operators = new()
    {
        ["op_Addition"] = "+", ["op_Subtraction"] = "-", ["op_Multiply"] = "*", ["op_Division"] = "/", ["op_UnaryNegation"] = "-",
        ["op_Equality"] = "==", ["op_Inequality"] = "!=", ["op_Implicit"] = "as", [".ctor"] = "new",
    };

    public object? Use(IMethodSymbol member, object? receiver, object?[] arguments, ITypeSymbol[] types, ITypeSymbol result)
    {
        string name = member.AssociatedSymbol?.Name ?? Operators.GetValueOrDefault(member.Name, member.Name);
        bool isOfValue = receiver is Struct || (name == "new" && member.ContainingType.IsValueType);
        bool isNext = !isOfValue && _records.TryPeek(out JsonElement next) && next[0].ValueEquals("call") && next[1].ValueEquals(name);
        if (!isNext && (member.ContainingType.IsValueType || (member.IsStatic && _pure.Has(name))))
        {
            return receiver == null ? _pure.Use(member, name, arguments, types, result) : _pure.Use(member, name, [receiver, .. arguments], [member.ContainingType, .. types], result);
        }

        if (receiver != null && arguments is [] && IsReading(member) && Read(name, Heap.Show(receiver)) is JsonElement known)
        {
            Calls++;
            return _decoder.Decode(known, result);
        }

        JsonElement call = Expect("call", $"uses `{name}`");
        _read.Clear();
        string place = $"that is at {call[4]}";
        if (!call[1].ValueEquals(name)) throw new Difference($"the C# uses `{name}` where Rust uses `{call[1]}`", place);
        if (receiver != null && Heap.Show(receiver) != $"#{call[2]}") throw new Difference($"the C# uses `{name}` on {Heap.Show(receiver)}, and Rust on #{call[2]}", place);

        List<JsonElement> recorded = [.. call[3].EnumerateArray()];
        if (name == "SendCustomNetworkEvent")
        {
            recorded = [recorded[0], recorded[1], .. recorded[2].EnumerateArray()];
            types = [.. types[..2], .. NetworkParameters(receiver, arguments, types[2..])];
        }
        else if (name.StartsWith("SendCustomEvent") && receiver is Instance target && target.Class.Find((string)arguments[0]!, found => found.Parameters.IsEmpty)?.IsPublic() != true)
        {
            throw new Difference($"`{name}` cannot reach `{arguments[0]}`, which is not a public method without parameters");
        }
        object?[] expected = recorded.Zip(types, arguments).Select(each => Decoder.IsUnknown(each.First) ? each.Third : _decoder.Decode(each.First, each.Second)).ToArray();
        if (recorded.Count != arguments.Length || Heap.Show(expected) != Heap.Show(arguments))
        {
            throw new Difference($"the C# gives `{name}` {Heap.Show(arguments)}, and Rust gave it {Heap.Show(expected)}", place);
        }

        Calls++;
        while (!_records.Peek()[0].ValueEquals("answer")) Follow(_records.Dequeue());
        _machine.Called.Clear();
        JsonElement answer = _records.Dequeue()[1];
        return result.SpecialType == SpecialType.System_Void ? null : _decoder.Decode(answer, result);
    }

    /// <summary>An event's arguments travel as objects, so each must have its parameter's very type.</summary>
    ITypeSymbol[] NetworkParameters(object? receiver, object?[] arguments, ITypeSymbol[] given)
    {
        if (receiver is not Instance target) return given;
        IMethodSymbol method = target.Class.Find((string)arguments[1]!, found => found.Has("NetworkCallable")) ?? throw new Difference($"`{arguments[1]}` is not network callable");
        ITypeSymbol[] declared = method.Parameters.Select(parameter => parameter.Type).ToArray();
        bool Matches(ITypeSymbol sent, ITypeSymbol taken) => taken.IsEnum() && _export.Owns(taken) ? sent.Code() == TypeCode.Int32 : Symbols.Comparer.Equals(sent, taken);
        if (given.Length != declared.Length || !given.Zip(declared, Matches).All(matches => matches))
        {
            throw new Difference($"the C# sends ({string.Join(", ", given.AsEnumerable())}) to `{method}`");
        }
        return declared;
    }
}
