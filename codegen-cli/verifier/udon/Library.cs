using System.Reflection;

namespace Verifier;

/// <summary>The members that need no tape, because they are .NET's own or as good as.</summary>
static class Library
{
    static readonly Type[] Types =
    [
        typeof(object), typeof(Array), typeof(string), typeof(Math), typeof(Convert), typeof(BitConverter), typeof(Buffer),
        typeof(System.Text.Encoding), typeof(System.Text.StringBuilder), typeof(System.Globalization.CultureInfo),
    ];

    /// <summary>The member as a function of its receiver, if it has one, and its arguments.</summary>
    public static Func<object?[], object?>? Find(IMethodSymbol method)
    {
        INamedTypeSymbol owner = method.ContainingType;
        switch (owner.FullName(), method.Name)
        {
            case ("UnityEngine.Mathf", "Floor"): return values => MathF.Floor((float)values[0]!);
            case ("UnityEngine.Mathf", "Ceil"): return values => MathF.Ceiling((float)values[0]!);
            case ("UnityEngine.Mathf", "Sqrt"): return values => MathF.Sqrt((float)values[0]!);
            case ("UnityEngine.Mathf", "Clamp") when method.ReturnType.Code() == TypeCode.Int32:
                return values => (int)values[0]! < (int)values[1]! ? values[1] : Math.Min((int)values[0]!, (int)values[2]!);
            case ("System.ValueType" or "System.Enum", "Equals"): return values => Equals(values[0], values[1]);
            case ("System.Array", "get_Length"): return values => ((Array)values[0]!).Length;
            case (_, ".ctor") when owner.IsStruct() && method.Parameters.Length == owner.Fields().Count: return values => new Struct(values);
        }
        Type? type = owner.Code() == TypeCode.Object ? Array.Find(Types, known => known.FullName == owner.FullName()) : Heap.Holder(owner);
        if (type == null) return null;

        // UdonSharp calls the forms of `Array`'s methods that are not generic.
        bool Fits(MethodBase candidate) => candidate.Name == method.MetadataName && !candidate.IsGenericMethod && candidate.GetParameters() is var parameters
            && parameters.Length == method.Parameters.Length
            && (method.IsGenericMethod || parameters.Zip(method.Parameters).All(pair => pair.First.ParameterType.FullName?.TrimEnd('&') == pair.Second.Type.FullName()));
        MethodBase found = type.GetMethods().Concat<MethodBase>(type.GetConstructors()).First(Fits);
        return values =>
        {
            if (found is ConstructorInfo constructor) return constructor.Invoke(BindingFlags.DoNotWrapExceptions, null, values, null);
            if (found.IsStatic) return found.Invoke(null, BindingFlags.DoNotWrapExceptions, null, values, null);
            return found.Invoke(values[0] ?? throw new NullReferenceException(), BindingFlags.DoNotWrapExceptions, null, values[1..], null);
        };
    }
}
