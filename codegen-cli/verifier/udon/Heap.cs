namespace Verifier;

/// <summary>An exception in an extern, which halts the behaviour.</summary>
sealed class UdonFault(string message) : Exception(message);

/// <summary>One of the export's behaviours on one client.</summary>
sealed class Instance(int id, INamedTypeSymbol type, string path)
{
    public readonly int Id = id;
    public readonly INamedTypeSymbol Class = type;
    public readonly string Path = path;
    public readonly Dictionary<IFieldSymbol, object?> Fields = new(ReferenceEqualityComparer.Instance);
    /// <summary>Udon has no stack for data. Every call of a method, nested or not, has the same frame.</summary>
    public readonly Dictionary<Routine, Frame> Frames = [];
    public bool IsHalted;
}

/// <summary>A method's parameters, locals and waiting values, in that order.</summary>
sealed class Frame(Instance self, int slots)
{
    public readonly Instance Self = self;
    public readonly object?[] Slots = new object?[slots];
    public object? Result;
    public int Depth;
}

/// <summary>An object of the engine's, which only the tape knows about.</summary>
sealed record Handle(int Id);

/// <summary>One of the engine's structs. It never changes. <c>Hidden</c> is the JSON of its private fields, unless they are zero.</summary>
sealed record Struct(object?[] Fields, string Hidden = "")
{
    public Struct With(int position, object? value) => this with { Fields = [.. Fields[..position], value, .. Fields[(position + 1)..]] };

    public bool Equals(Struct? other) => other != null && Hidden == other.Hidden && Fields.SequenceEqual(other.Fields);

    public override int GetHashCode() => Hidden.GetHashCode();
}

static class Heap
{
    const int LongestArray = 1 << 26;

    /// <summary>The .NET type that holds a value here.</summary>
    public static Type Holder(ITypeSymbol type) => type.Code() is var code and not TypeCode.Object ? Type.GetType($"System.{code}")! : typeof(object);

    public static object? Default(ITypeSymbol type) => type.IsStruct()
        ? new Struct(type.Fields().Select(field => Default(field.Type)).ToArray())
        : type.IsValueType ? Activator.CreateInstance(Holder(type)) : null;

    public static Func<int, Array> Maker(ITypeSymbol element)
    {
        (Type holder, object? fill) = (Holder(element), Default(element));
        return length =>
        {
            if (length is < 0 or > LongestArray) throw new UdonFault($"an array cannot have {length} items");
            Array array = Array.CreateInstance(holder, length);
            if (fill is Struct) Array.Fill((object?[])array, fill);
            return array;
        };
    }

    /// <summary>Two values are the same if they are shown the same.</summary>
    public static string Show(object? value) => value switch
    {
        null => "null",
        bool flag => flag ? "true" : "false",
        char symbol => $"{(int)symbol}",
        string text => SymbolDisplay.FormatLiteral(text, quote: true),
        Instance instance => $"#{instance.Id}",
        Handle handle => $"#{handle.Id}",
        Struct whole => $"({string.Join(", ", whole.Fields.Select(Show))}{whole.Hidden})",
        Array items => $"[{string.Join(", ", items.Cast<object?>().Select(Show))}]",
        _ => $"{value}",
    };
}
