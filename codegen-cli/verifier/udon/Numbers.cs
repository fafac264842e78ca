using System.Numerics;
using static Microsoft.CodeAnalysis.Operations.BinaryOperatorKind;

namespace Verifier;

/// <summary>Udon's operators and conversions.</summary>
static class Numbers
{
    public delegate object Operator(object? left, object? right);

    public static string Name(BinaryOperatorKind kind) => kind switch
    {
        Add => "Addition",
        Subtract => "Subtraction",
        Multiply => "Multiplication",
        Divide => "Division",
        And => "LogicalAnd",
        Or => "LogicalOr",
        ExclusiveOr => "LogicalXor",
        BinaryOperatorKind.Equals => "Equality",
        NotEquals => "Inequality",
        _ => kind.ToString(),
    };

    public static Operator? Binary(BinaryOperatorKind kind, TypeCode code) => code switch
    {
        TypeCode.Int32 => Integer<int>(kind),
        TypeCode.UInt32 => Integer<uint>(kind),
        TypeCode.Int64 => Integer<long>(kind),
        TypeCode.UInt64 => Integer<ulong>(kind),
        TypeCode.Single => Number<float>(kind),
        TypeCode.Double => Number<double>(kind),
        _ => kind switch
        {
            BinaryOperatorKind.Equals => (a, b) => AreEqual(a, b),
            NotEquals => (a, b) => !AreEqual(a, b),
            Add => string.Concat,
            And => (a, b) => (bool)a! & (bool)b!,
            Or => (a, b) => (bool)a! | (bool)b!,
            ExclusiveOr => (a, b) => (bool)a! ^ (bool)b!,
            _ => null,
        },
    };

    static bool AreEqual(object? left, object? right) => object.Equals(left, right);

    static Operator? Integer<T>(BinaryOperatorKind kind) where T : struct, IBinaryInteger<T> => kind switch
    {
        And => (a, b) => (T)a! & (T)b!,
        Or => (a, b) => (T)a! | (T)b!,
        ExclusiveOr => (a, b) => (T)a! ^ (T)b!,
        LeftShift => (a, b) => (T)a! << (int)b!,
        RightShift => (a, b) => (T)a! >> (int)b!,
        _ => Number<T>(kind),
    };

    static Operator? Number<T>(BinaryOperatorKind kind) where T : struct, INumber<T> => kind switch
    {
        Add => (a, b) => (T)a! + (T)b!,
        Subtract => (a, b) => (T)a! - (T)b!,
        Multiply => (a, b) => (T)a! * (T)b!,
        Divide => (a, b) => (T)a! / (T)b!,
        Remainder => (a, b) => (T)a! % (T)b!,
        BinaryOperatorKind.Equals => (a, b) => (T)a! == (T)b!,
        NotEquals => (a, b) => (T)a! != (T)b!,
        LessThan => (a, b) => (T)a! < (T)b!,
        LessThanOrEqual => (a, b) => (T)a! <= (T)b!,
        GreaterThan => (a, b) => (T)a! > (T)b!,
        GreaterThanOrEqual => (a, b) => (T)a! >= (T)b!,
        _ => null,
    };

    public static object Negate(object? value) => value switch { int n => -n, long n => -n, float n => -n, _ => (object)-(double)value! };

    public static object Complement(object? value) => value switch { int n => ~n, uint n => ~n, long n => ~n, _ => (object)~(ulong)value! };

    /// <summary>Goes through <c>System.Convert</c>, and so faults if the value does not fit.</summary>
    public static object Converted(object? value, TypeCode to)
    {
        bool truncates = value is float or double && !to.IsFloat();
        return Convert.ChangeType(truncates ? Math.Truncate(Convert.ToDouble(value)) : value, to)!;
    }
}
