namespace Verifier;

/// <summary>Questions about C#'s types and members.</summary>
static class Symbols
{
    public static readonly SymbolEqualityComparer Comparer = SymbolEqualityComparer.Default;

    static readonly SymbolDisplayFormat Qualified = new(typeQualificationStyle: SymbolDisplayTypeQualificationStyle.NameAndContainingTypesAndNamespaces);

    public static string FullName(this ITypeSymbol type) => type.ToDisplayString(Qualified);

    /// <summary>The type, and then its bases.</summary>
    public static IEnumerable<ITypeSymbol> Ancestry(this ITypeSymbol? type)
    {
        for (; type != null; type = type.BaseType) yield return type;
    }

    public static bool Extends(this ITypeSymbol? type, string name) => type.Ancestry().Any(level => name.EndsWith(level.Name) && level.FullName() == name);

    public static bool IsBehaviour(this ITypeSymbol? type) => type.Extends("UdonSharp.UdonSharpBehaviour");

    public static bool IsEnum(this ITypeSymbol? type) => type?.TypeKind == TypeKind.Enum;

    /// <summary>One of the engine's structs.</summary>
    public static bool IsStruct(this ITypeSymbol type) => type is { TypeKind: TypeKind.Struct, SpecialType: SpecialType.None };

    public static AttributeData? Attribute(this ISymbol symbol, string name) => symbol.GetAttributes().FirstOrDefault(found => found.AttributeClass?.Name == name + "Attribute");

    public static bool Has(this ISymbol symbol, string attribute) => symbol.Attribute(attribute) != null;

    public static bool IsPublic(this ISymbol symbol) => symbol.DeclaredAccessibility == Accessibility.Public;

    /// <summary>The variants of an enum, or the fields of a struct.</summary>
    public static List<IFieldSymbol> Fields(this ITypeSymbol type) => type.GetMembers().OfType<IFieldSymbol>().Where(field => !field.IsImplicitlyDeclared).ToList();

    /// <summary>The last override of a method that an instance of a class has.</summary>
    public static IMethodSymbol? Find(this ITypeSymbol type, string name, Func<IMethodSymbol, bool> fits)
    {
        return type.Ancestry().SelectMany(level => level.GetMembers(name)).OfType<IMethodSymbol>().FirstOrDefault(fits);
    }

    /// <summary>The method, and then those that it overrides.</summary>
    public static IEnumerable<IMethodSymbol> Overridden(this IMethodSymbol? method)
    {
        for (; method != null; method = method.OverriddenMethod) yield return method;
    }

    /// <summary>How Udon holds a number, a <c>char</c>, a <c>bool</c>, a string or an enum.</summary>
    public static TypeCode Code(this ITypeSymbol? type) => type?.SpecialType switch
    {
        >= SpecialType.System_Boolean and <= SpecialType.System_String => Enum.Parse<TypeCode>(type.Name),
        _ => type.IsEnum() ? TypeCode.Int32 : TypeCode.Object,
    };

    public static bool IsNumber(this TypeCode code) => code is >= TypeCode.Char and <= TypeCode.Double;

    public static bool IsFloat(this TypeCode code) => code is TypeCode.Single or TypeCode.Double;

    /// <summary>The operation, without the conversions that C# has put around it.</summary>
    public static IOperation Written(this IOperation operation) => operation is IConversionOperation { IsImplicit: true } conversion ? conversion.Operand.Written() : operation;

    public static bool IsThis(this IOperation? operation) => operation is null or IInstanceReferenceOperation;
}
