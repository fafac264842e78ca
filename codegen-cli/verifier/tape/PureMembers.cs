namespace Verifier;

/// <summary>The engine's constants, and the results that its functions of values gave in the simulator.</summary>
sealed class PureMembers(Decoder decoder)
{
    readonly Dictionary<string, JsonElement> _constants = [];
    readonly Dictionary<string, List<JsonElement>> _uses = [];
    readonly Dictionary<IMethodSymbol, Dictionary<string, JsonElement>> _results = new(Symbols.Comparer);

    /// <summary>Keeps a record if it is one of these, and returns whether it is.</summary>
    public bool Take(JsonElement record)
    {
        if (record[0].ValueEquals("constant")) _constants[$"{record[1]}.{record[2]}"] = record[3];
        else if (record[0].ValueEquals("pure")) Add(record);
        else return false;
        return true;
    }

    void Add(JsonElement use)
    {
        _uses.TryAdd(use[1].GetString()!, []);
        _uses[use[1].GetString()!].Add(use);
    }

    public bool Has(string name) => _uses.ContainsKey(name);

    public object? Use(IMethodSymbol member, string name, object?[] operands, ITypeSymbol[] types, ITypeSymbol result)
    {
        if (operands is [] && _constants.TryGetValue($"{member.ContainingType.FullName()}.{name}", out JsonElement constant)) return decoder.Decode(constant, result);
        if (name == "!=") return !(bool)Use(member, "==", operands, types, result)!;
        if (!_results.TryGetValue(member, out Dictionary<string, JsonElement>? results))
        {
            results = _results[member] = [];
            foreach (JsonElement use in _uses.GetValueOrDefault(name, []).Where(use => Fits(use[2], types) && Fits(use[3], result)))
            {
                results[Heap.Show(use[2].EnumerateArray().Zip(types, decoder.Decode).ToArray())] = use[3];
            }
        }
        string arguments = Heap.Show(operands);
        return results.TryGetValue(arguments, out JsonElement found) ? decoder.Decode(found, result) : throw new UdonFault($"it uses `{name}` on {arguments}, which Rust never did");
    }

    /// <summary>Members of several types can have one name.</summary>
    static bool Fits(JsonElement values, ITypeSymbol[] types) => values.GetArrayLength() == types.Length && values.EnumerateArray().Zip(types, Fits).All(fits => fits);

    static bool Fits(JsonElement value, ITypeSymbol type) => value.ValueKind switch
    {
        JsonValueKind.Array when type.IsStruct() => type.Fields() is var fields && (fields is [] || value.GetArrayLength() == fields.Count) && value.EnumerateArray().Zip(fields, (part, field) => Fits(part, field.Type)).All(fits => fits),
        JsonValueKind.Array => type is IArrayTypeSymbol,
        JsonValueKind.Number => type.Code().IsNumber() && !type.Code().IsFloat(),
        JsonValueKind.Object => type.Code().IsFloat() == value.TryGetProperty("f", out _),
        _ => !type.IsStruct() && !type.Code().IsNumber(),
    };
}
