namespace Verifier;

/// <summary>Spells each use as Udon's extern, <c>Type.__Member__Parameter_Parameter__Result</c>, and looks for it on the list.</summary>
sealed class Externs(Export export, string path)
{
    const string Receiver = "VRCUdonCommonInterfacesIUdonEventReceiver";

    readonly HashSet<string>? _list = File.Exists(path) ? File.ReadLines(path).Select(line => line.Trim()).ToHashSet() : null;
    readonly HashSet<string> _used = [];

    public bool HasList => _list != null;
    public int Used => _used.Count;

    /// <summary>Any one of the spellings will do. The first is the exact one.</summary>
    public void Use(IOperation at, params IEnumerable<string> spellings)
    {
        if (_list == null) return;
        if (spellings.FirstOrDefault(_list.Contains) is string found) _used.Add(found);
        else export.Problems.Add(at.Syntax, $"Udon has no extern `{spellings.First()}`");
    }

    public string Spell(ITypeSymbol type) => type switch
    {
        IArrayTypeSymbol { ElementType: IArrayTypeSymbol } => "SystemObjectArray",
        IArrayTypeSymbol array => array.ElementType.IsBehaviour() ? "UnityEngineComponentArray" : Spell(array.ElementType) + "Array",
        ITypeParameterSymbol => "T",
        _ when type.IsEnum() && export.Owns(type) => "SystemInt32",
        _ => type.IsBehaviour() ? Receiver : type.FullName().Replace(".", ""),
    };

    /// <summary>Udon has its own names for the operators of .NET's own types.</summary>
    public void UseOperator(IOperation at, string name, TypeCode result, params TypeCode[] operands)
    {
        Use(at, $"System{operands[0]}.__op_{name}__{string.Join('_', operands.Select(code => $"System{code}"))}__System{result}");
    }

    public void UseConversion(IOperation at, TypeCode from, TypeCode to) => Use(at, $"SystemConvert.__To{to}__System{from}__System{to}");

    public void UseElement(IOperation at, IArrayTypeSymbol array, bool isWrite)
    {
        string Of(string holder) => isWrite ? $"{holder}.__Set__SystemInt32_{holder[..^5]}__SystemVoid" : $"{holder}.__Get__SystemInt32__{holder[..^5]}";
        Use(at, array.ElementType.IsValueType ? [Of(Spell(array))] : [Of(Spell(array)), Of("SystemObjectArray")]);
    }

    public void UseMethod(IOperation at, IMethodSymbol method, ITypeSymbol? receiver)
    {
        (string name, bool isConstructor) = (method.Name, method.MethodKind == MethodKind.Constructor);
        List<ITypeSymbol> parameters = method.OriginalDefinition.Parameters.Select(parameter => parameter.Type).ToList();
        switch (method.ContainingType.Name, name)
        {
            // UdonSharp's compiler has code of its own for these.
            case ("UdonSharpBehaviour", "GetUdonTypeName"):
                return;
            case ("Object", "Instantiate"):
                Use(at, "VRCInstantiate.__Instantiate__UnityEngineGameObject__UnityEngineGameObject");
                return;
            case ("Array", "IndexOf" or "LastIndexOf" or "BinarySearch" or "Reverse"):
                parameters[0] = method.ContainingType;
                break;
        }
        IEnumerable<string> lists = [""];
        foreach ((ITypeSymbol type, IParameterSymbol parameter) in parameters.Zip(method.Parameters))
        {
            // A declaration may take less than the real member does.
            IEnumerable<string> types = parameter.RefKind != RefKind.None ? [Spell(type) + "Ref"] : method.Locations[0].IsInSource ? Widened(type) : [Spell(type), .. type is ITypeParameterSymbol ? ["SystemObject"] : Array.Empty<string>()];
            lists = lists.SelectMany(_ => types, (list, last) => list == "" ? last : $"{list}_{last}").ToList();
        }
        string result = Spell(isConstructor ? method.ContainingType : method.OriginalDefinition.ReturnType);
        UseMember(at, method.ContainingType, receiver, lists.SelectMany(list => new[]
        {
            $"{(isConstructor ? "ctor" : name)}__{(list == "" && !isConstructor ? "" : list + "__")}{result}",
            // A declaration does not tell a field from a property, and a field's setter has no result.
            name.StartsWith("set_") ? $"{name}__{list}" : "",
        }));
    }

    public void UseField(IOperation at, IFieldSymbol field, bool isWrite)
    {
        string name = $"{(isWrite ? "set" : "get")}_{field.Name}__{Spell(field.Type)}";
        UseMember(at, field.ContainingType, null, [name, name + "__SystemVoid"]);
    }

    IEnumerable<string> Widened(ITypeSymbol type) => type.SpecialType == SpecialType.System_Object
        ? ["SystemObject", "UnityEngineObject"]
        : type.Ancestry().Select(Spell).Distinct().Where((_, position) => position == 0 || type.IsReferenceType);

    void UseMember(IOperation at, ITypeSymbol declarer, ITypeSymbol? receiver, IEnumerable<string> members)
    {
        IEnumerable<string> holders = declarer.Ancestry().Take(1).Concat(receiver.Ancestry()).Concat(declarer.Ancestry()).Select(Spell).Distinct();
        Use(at, holders.SelectMany(holder => members.Select(member => $"{holder}.__{member}")));
    }
}
