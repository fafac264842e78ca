namespace Verifier;

/// <summary>Reads a tape's values as the C# types that are expected of them.</summary>
sealed class Decoder(Export export, Func<int, Instance?> behaviour)
{
    /// <summary>Whether the simulator could not record it.</summary>
    public static bool IsUnknown(JsonElement json) => json.ValueKind == JsonValueKind.Object && !json.EnumerateObject().Any();

    public object? Decode(JsonElement json, ITypeSymbol type)
    {
        TypeCode code = type.Code();
        switch (json.ValueKind)
        {
            case JsonValueKind.Null:
                return null;
            case JsonValueKind.True or JsonValueKind.False:
                return json.GetBoolean();
            case JsonValueKind.Number when type.IsEnum():
                return type.Fields()[json.GetInt32()].ConstantValue;
            case JsonValueKind.Number:
                // A `usize` is held in an `int`.
                object number = json.TryGetInt64(out long signed) ? signed : code == TypeCode.Int32 ? (object)(int)json.GetUInt64() : json.GetUInt64();
                return code == TypeCode.Int32 && number is long wide ? (int)wide : code.IsNumber() ? Convert.ChangeType(number, code) : number;
            case JsonValueKind.String:
                return type.IsStruct() ? Whole([json], type) : json.GetString();
            case JsonValueKind.Array when type is IArrayTypeSymbol { ElementType: ITypeSymbol element }:
                Array array = Heap.Maker(element)(json.GetArrayLength());
                foreach ((int index, JsonElement item) in json.EnumerateArray().Index()) array.SetValue(Decode(item, element), index);
                return array;
            case JsonValueKind.Array:
                return Whole([.. json.EnumerateArray()], type);
        }
        if (json.TryGetProperty("f", out JsonElement bits)) return Convert.ChangeType(BitConverter.UInt64BitsToDouble(bits.GetUInt64()), code.IsNumber() ? code : TypeCode.Double);
        if (code == TypeCode.String && json.TryGetProperty("method", out JsonElement method)) return export.MethodName(json.GetProperty("class").GetString()!, method.GetString()!);
        if (!json.TryGetProperty("id", out JsonElement id)) throw new UdonFault($"the tape cannot hold a `{type}` from the engine");

        // Objects and their transforms, and players, are numbered apart from components.
        bool isComponent = type.TypeKind == TypeKind.Interface || (type.Extends("UnityEngine.Component") && type.Name != "Transform");
        return (isComponent ? behaviour(id.GetInt32()) : null) ?? (object)new Handle(id.GetInt32());
    }

    Struct Whole(JsonElement[] parts, ITypeSymbol type)
    {
        List<IFieldSymbol> fields = type.Fields();
        string[] hidden = parts.Skip(fields.Count).Select(part => part.GetRawText()).ToArray();
        bool isZero = hidden.All(part => part is "0" or "\"\"" or "false" or "null" or "{\"f\":0}");
        return new Struct(fields.Zip(parts, (field, part) => Decode(part, field.Type)).ToArray(), isZero ? "" : string.Join(",", hidden));
    }

    /// <summary>The value that each of a field's leaves should have. An `Option` of a number is a flag, and then that number.</summary>
    public IEnumerable<(IFieldSymbol Leaf, object? Value)> Leaves(List<IFieldSymbol> leaves, JsonElement json)
    {
        if (leaves is not [{ Type.SpecialType: SpecialType.System_Boolean } flag, IFieldSymbol payload]) return leaves.Select(leaf => (leaf, Decode(json, leaf.Type)));
        return json.ValueKind == JsonValueKind.Null ? [(flag, false)] : [(flag, true), (payload, Decode(json, payload.Type))];
    }
}
