using System.Collections;
using System.Reflection;

namespace Verifier;

/// <summary>Runs Apply Setup on an empty scene of stubs, twice, and compares what it builds with the simulator's world.</summary>
sealed class SetupCheck(Export export)
{
    const BindingFlags Any = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

    readonly Assembly _assembly = Assembly.Load(export.Assembly);

    Type ApplySetup => _assembly.GetType($"{export.Map.GetProperty("namespace")}.Editor.ApplySetup")!;

    /// <summary>Gives a summary.</summary>
    public string Run(List<Setting> settings)
    {
        object first = Apply(), second = Apply();
        Compare("slots", Items(second, "Slots").Select(slot => $"{Describe(Get(slot, "Key"))} for {Describe(Get(slot, "Value"))}"));
        Compare("order", Items(Get(second, "_root"), "_startOrder").Select(Describe));
        foreach (object change in Items(Get(second, "Report"), "Changes")) export.Problems.Add(Location.None, $"a second Apply Setup changes the scene: {change}");

        // The others are the players' copies, which VRChat makes.
        int described = export.Map.GetProperty("components").GetArrayLength();
        ILookup<string, object> behaviours = ((IEnumerable)ApplySetup.GetMethod("Behaviours", Any)!.Invoke(second, [])!).Cast<object>().ToLookup(Describe);
        foreach ((Instance owner, IFieldSymbol field, object? value) in settings.Where(setting => setting.Owner.Id < described))
        {
            object? placed = behaviours[$"{owner.Class.FullName()} on {owner.Path}"].FirstOrDefault();
            string built = placed == null ? "nothing" : Show(Get(placed, field.Name)), tested = Show(value, field.Type);
            if (built != tested) export.Problems.Add(Location.None, $"Apply Setup gives `{field.Name}` of \"{owner.Path}\" {built}, and the simulator gave it {tested}");
        }
        int changes = Items(Get(first, "Report"), "Changes").Count();
        return $"{changes} changes to an empty scene, and then none; {settings.Count} fields, the slots and the order are the simulator's";
    }

    object Apply() => ApplySetup.GetMethod("Run", Any)!.Invoke(null, BindingFlags.DoNotWrapExceptions, null, [], null)!;

    void Compare(string what, IEnumerable<string> built)
    {
        string ours = string.Join(", ", built), theirs = string.Join(", ", export.Map.GetProperty(what).EnumerateArray()).Replace("@", "");
        if (ours.Replace("@", "") != theirs) export.Problems.Add(Location.None, $"Apply Setup and the simulator disagree on the {what}", $"Apply Setup: {ours}", $"simulator:   {theirs}");
    }

    static object Get(object owner, string name)
    {
        for (Type? type = owner.GetType(); type != null; type = type.BaseType)
        {
            if (type.GetField(name, Any) is FieldInfo field) return field.GetValue(owner)!;
            if (type.GetProperty(name, Any | BindingFlags.DeclaredOnly) is PropertyInfo property) return property.GetValue(owner)!;
        }
        throw new MissingMemberException(owner.GetType().Name, name);
    }

    static IEnumerable<object> Items(object owner, string name) => ((IEnumerable)Get(owner, name)).Cast<object>();

    string PathOf(object placed) => (string)ApplySetup.GetMethod("PathOf", Any)!.Invoke(null, [Get(placed, "transform")])!;

    string Describe(object component) => $"{component.GetType().FullName} on {PathOf(component)}";

    /// <summary>A value in the scene. A link is shown as the path of its object.</summary>
    string Show(object? value) => value switch
    {
        Enum variant => Heap.Show(Convert.ToInt32(variant)),
        Array items => $"[{string.Join(", ", items.Cast<object?>().Select(Show))}]",
        null or IConvertible => Heap.Show(value),
        ValueType => $"({string.Join(", ", value.GetType().GetFields(Any).Select(field => field.GetValue(value)).Where(part => part is not (null or "")).Select(Show))})",
        _ => PathOf(value),
    };

    /// <summary>The same for a value from the tape.</summary>
    string Show(object? value, ITypeSymbol type) => value switch
    {
        Array items => $"[{string.Join(", ", items.Cast<object?>().Select(item => Show(item, ((IArrayTypeSymbol)type).ElementType)))}]",
        Instance behaviour => behaviour.Path,
        Handle handle => export.Map.GetProperty(type.Name is "GameObject" or "Transform" ? "objects" : "components")[handle.Id].GetString()!,
        Struct { Fields: [], Hidden: ['"', ..] text } => $"({Heap.Show(JsonElement.Parse(text).GetString())})",
        _ => Heap.Show(value),
    };
}
