namespace Verifier;

/// <summary>
/// Finds the valid C# that UdonSharp refuses, or compiles to something else. What is not an operation
/// of Udon's at all is found by the <see cref="Translator"/>.
/// </summary>
sealed class Forms(Export export)
{
    static readonly string[] SyncedStructs = ["Vector2", "Vector3", "Vector4", "Quaternion", "Color", "Color32", "VRCUrl"];

    readonly HashSet<string> _exposed = export.Classes
        .SelectMany(entry => entry.GetProperty("exposed").EnumerateArray().Select(name => $"{entry.GetProperty("name")}.{name}".Replace("@", "")))
        .ToHashSet();

    public void Check()
    {
        foreach (SyntaxTree script in export.Scripts)
        {
            SemanticModel model = export.Compilation.GetSemanticModel(script);
            foreach (SyntaxNode node in script.GetRoot().DescendantNodes())
            {
                string? problem = Syntax(node) ?? node switch
                {
                    ClassDeclarationSyntax declared => Class(model.GetDeclaredSymbol(declared)!, script),
                    MethodDeclarationSyntax declared => Method(model.GetDeclaredSymbol(declared)!),
                    VariableDeclaratorSyntax { Parent.Parent: FieldDeclarationSyntax } declared => Field((IFieldSymbol)model.GetDeclaredSymbol(declared)!, declared),
                    _ => null,
                };
                if (problem != null) export.Problems.Add(node, problem);
                if (node is not (MethodDeclarationSyntax or AccessorDeclarationSyntax)) continue;

                bool isGuarded = model.GetDeclaredSymbol(node)!.Has("RecursiveMethod");
                foreach (IOperation operation in model.GetOperation(node)?.Descendants() ?? [])
                {
                    if (Operation(operation, isGuarded) is string wrong) export.Problems.Add(operation.Syntax, wrong);
                }
            }
        }
    }

    static string? Syntax(SyntaxNode node) => node switch
    {
        CheckedExpressionSyntax or CheckedStatementSyntax => "UdonSharp refuses `checked` and `unchecked`",
        BaseTypeDeclarationSyntax { Parent: TypeDeclarationSyntax } => "UdonSharp refuses nested types",
        StructDeclarationSyntax or InterfaceDeclarationSyntax or DelegateDeclarationSyntax => "UdonSharp has no structs, interfaces or delegates of a world's own",
        ConstructorDeclarationSyntax => "UdonSharp refuses constructors",
        NullableTypeSyntax or TupleTypeSyntax => "UdonSharp refuses nullable types and tuples",
        ArrayRankSpecifierSyntax { Rank: > 1 } => "UdonSharp refuses arrays of several dimensions",
        ArgumentSyntax { NameColon: not null } => "UdonSharp can lose a named argument",
        ParameterSyntax parameter when parameter.Modifiers.Any(SyntaxKind.ParamsKeyword) => "UdonSharp reuses the array of a `params` call",
        PrefixUnaryExpressionSyntax { OperatorToken.Text: "-", Operand: LiteralExpressionSyntax literal } => literal.Token.Value switch
        {
            2147483648U or 9223372036854775808UL => "this literal crashes UdonSharp's compiler",
            0f or 0d => "UdonSharp may give negative zero the slot of zero",
            _ => null,
        },
        _ => null,
    };

    static string? Class(INamedTypeSymbol type, SyntaxTree script) => type switch
    {
        _ when !type.IsBehaviour() => null,
        { IsGenericType: true } => "a behaviour cannot be generic",
        _ when Path.GetFileNameWithoutExtension(script.FilePath) != type.Name => "a behaviour must be in a file of its own name",
        { IsAbstract: false } when !type.Has("UdonBehaviourSyncMode") => "this behaviour does not state its sync mode",
        _ => null,
    };

    /// <summary>The name of a class's `BehaviourSyncMode`.</summary>
    static string? Mode(ITypeSymbol type)
    {
        TypedConstant? mode = type.Attribute("UdonBehaviourSyncMode")?.ConstructorArguments[0];
        return mode?.Type!.Fields().First(variant => Equals(variant.ConstantValue, mode.Value.Value)).Name;
    }

    static bool IsSyncable(ITypeSymbol type)
    {
        ITypeSymbol item = (type as IArrayTypeSymbol)?.ElementType ?? type;
        return item.Code() != TypeCode.Object || SyncedStructs.Contains(item.Name);
    }

    static string? Field(IFieldSymbol field, VariableDeclaratorSyntax declared) => field switch
    {
        { IsStatic: true, IsConst: false } => "UdonSharp refuses a static field that is not `const`",
        _ when !field.Has("UdonSynced") => null,
        _ when !IsSyncable(field.Type) => $"Udon cannot sync `{field.Type}`",
        _ when Mode(field.ContainingType) is "None" or "NoVariableSync" => "this sync mode allows no synced field",
        { Type: IArrayTypeSymbol } when Mode(field.ContainingType) != "Manual" => "only a manual behaviour can sync an array",
        { Type: IArrayTypeSymbol } when declared.Initializer == null => "a null array stops its whole behaviour from syncing",
        _ => null,
    };

    string? Method(IMethodSymbol method)
    {
        bool isCallable = method.Has("NetworkCallable"), isEngines = !export.Owns(method.Overridden().Last());
        bool isOpen = isCallable || (method is { IsStatic: false, Parameters: [] } && method.IsPublic() && !method.Name.StartsWith('_') && !isEngines);
        return method switch
        {
            { IsGenericMethod: true, IsStatic: false } => "UdonSharp refuses generic instance methods",
            _ when isOpen && !_exposed.Contains($"{method.ContainingType.FullName()}.{method.Name}") => "any player could call this method, which is not network callable in Rust",
            _ when !isCallable => null,
            _ when Mode(method.ContainingType) == "None" => "this sync mode blocks network events",
            _ when method is not { ReturnsVoid: true, IsStatic: false, IsVirtual: false, IsOverride: false } || !method.IsPublic() => "a network callable is public, returns nothing, and is neither static nor virtual",
            _ when method.ContainingType.GetMembers(method.Name).Length > 1 => "a network callable cannot be overloaded",
            _ when method.Parameters.Length > 8 || !method.Parameters.All(parameter => IsSyncable(parameter.Type)) => "a network callable takes up to 8 syncable values",
            _ => null,
        };
    }

    string? Operation(IOperation operation, bool isGuarded) => operation switch
    {
        { ConstantValue.HasValue: true } => null,
        IBinaryOperation { OperatorKind: not (BinaryOperatorKind.Equals or BinaryOperatorKind.NotEquals) } binary when binary.LeftOperand.Type.IsEnum()
            => "UdonSharp compiles an ordering of enums as `!=`, and refuses their other operators",
        IBinaryOperation { OperatorKind: BinaryOperatorKind.Remainder } when operation.Type.Code() is TypeCode.UInt32 or TypeCode.Int64 or TypeCode.UInt64
            => $"Udon has no `%` for `{operation.Type}`",
        IIncrementOrDecrementOperation when operation.Type.IsEnum() || operation.Type.Code() == TypeCode.Char => $"UdonSharp has no `++` for `{operation.Type}`",
        IIncrementOrDecrementOperation { Parent: not IExpressionStatementOperation } => "UdonSharp may write this before the statement has read it",
        ISimpleAssignmentOperation { Target: ILocalReferenceOperation or IParameterReferenceOperation or IFieldReferenceOperation } assignment
            when StoresEarly(assignment.Value, assignment.Target)
            => "UdonSharp stores a new array before it has read the items",
        IForEachLoopOperation loop when loop.Collection.Written() is IInvocationOperation call && export.Owns(call.TargetMethod)
            => "UdonSharp reads a method's result anew in each round, and another call of it changes that",
        IAssignmentOperation { Target: IFieldReferenceOperation target } when !target.Instance.IsThis() && target.Field.Has("FieldChangeCallback")
            => "another behaviour may not assign a field that has a change callback",
        IConversionOperation conversion when conversion.Type.IsEnum() && !export.Owns(conversion.Type!) && conversion.Operand.Type is { TypeKind: TypeKind.Struct }
            => "UdonSharp converts a number to one of the engine's enums through a table that is too short",
        IArgumentOperation { Parameter.RefKind: not RefKind.None, Value: IArrayElementReferenceOperation element } when element.Descendants().Any(part => part is IInvocationOperation)
            => "UdonSharp evaluates a `ref` or `out` argument twice",
        IInvocationOperation call when export.Owns(call.TargetMethod) => Call(call, isGuarded),
        _ => null,
    };

    /// <summary>Whether a new array may read the slot that it goes into. Any of the world's methods may read a field.</summary>
    bool StoresEarly(IOperation value, IOperation target) => value.Written() switch
    {
        IConditionalOperation choice => StoresEarly(choice.WhenTrue, target) || StoresEarly(choice.WhenFalse!, target),
        IArrayCreationOperation creation => creation.Descendants().Any(part => part.Syntax.IsEquivalentTo(target.Syntax, topLevel: false)
            || (target is IFieldReferenceOperation && part is IInvocationOperation call && export.Owns(call.TargetMethod))),
        _ => false,
    };

    static string? Call(IInvocationOperation call, bool isGuarded) => call.TargetMethod switch
    {
        var method when isGuarded && method.Parameters.Any(parameter => parameter.RefKind != RefKind.None) => "a `[RecursiveMethod]` may not call a method that has `ref` or `out` parameters",
        { Parameters: [] } when isGuarded && !call.Instance.IsThis() => "a `[RecursiveMethod]` overruns its stack in a call on another behaviour that has no arguments",
        { Parameters: [] } method when !call.Instance.IsThis() && !method.IsPublic() && !method.Name.StartsWith('_') => "calling this method on another instance lets any player call it",
        _ => null,
    };
}
