using System.Reflection;

namespace Verifier;

/// <summary>The exported scripts, compiled against the engine's stubs, with their names in Rust.</summary>
sealed class Export
{
    static readonly CSharpParseOptions Language = new(LanguageVersion.CSharp7_3);
    /// <summary>C# only warns of a hidden member, and UdonSharp refuses it.</summary>
    static readonly string[] Hiding = ["CS0108", "CS0114"];

    public readonly JsonElement Map;
    public readonly Problems Problems;
    public readonly CSharpCompilation Compilation;
    /// <summary>The scripts that UdonSharp compiles.</summary>
    public readonly List<SyntaxTree> Scripts;
    public readonly byte[] Assembly;

    readonly HashSet<SyntaxTree> _scripts;
    readonly Dictionary<string, JsonElement> _classes;
    readonly Dictionary<(string Class, string Field), List<IFieldSymbol>> _leaves = [];

    public Export(string folder)
    {
        Map = JsonDocument.Parse(File.ReadAllBytes(Path.Combine(folder, "map.json"))).RootElement;
        _classes = Map.GetProperty("classes").EnumerateObject().ToDictionary(entry => entry.Name, entry => entry.Value);
        Problems = new Problems(Map.GetProperty("lines"));

        string package = Path.Combine(folder, "package");
        IEnumerable<string> files = Directory.GetFiles(package, "*.cs", SearchOption.AllDirectories).Order(StringComparer.Ordinal);
        List<SyntaxTree> trees = files.Select(file => Parse(File.ReadAllText(file), Path.GetRelativePath(package, file).Replace('\\', '/'))).ToList();
        Scripts = trees.Where(tree => !tree.FilePath.StartsWith("Editor/")).ToList();
        _scripts = [.. Scripts];

        string[] libraries = ["System.Private.CoreLib", "System.Runtime", "System.Collections", "System.Linq"];
        string runtime = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
        Compilation = CSharpCompilation.Create(
            "Export",
            [.. trees, .. Stubs(File.ReadAllText(Path.Combine(folder, "stubs.cs")))],
            libraries.Select(name => MetadataReference.CreateFromFile(Path.Combine(runtime, name + ".dll"))),
            new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary));

        var image = new MemoryStream();
        foreach (Diagnostic diagnostic in Compilation.Emit(image).Diagnostics)
        {
            if (diagnostic.Severity == DiagnosticSeverity.Error || (Hiding.Contains(diagnostic.Id) && _scripts.Contains(diagnostic.Location.SourceTree!)))
            {
                Problems.Add(diagnostic.Location, $"the export does not compile: {diagnostic.GetMessage()}");
            }
        }
        Assembly = image.ToArray();
    }

    static SyntaxTree Parse(string text, string path) => CSharpSyntaxTree.ParseText(text, Language, path);

    /// <summary>The stubs that are written by hand, and what the generated ones add to them.</summary>
    static List<SyntaxTree> Stubs(string generated)
    {
        Assembly tool = typeof(Export).Assembly;
        List<SyntaxTree> written = tool.GetManifestResourceNames().Select(name => Parse(new StreamReader(tool.GetManifestResourceStream(name)!).ReadToEnd(), name)).ToList();
        HashSet<string> taken = written.SelectMany(tree => tree.GetRoot().DescendantNodes()).Select(Signature).OfType<string>().ToHashSet();
        SyntaxNode root = Parse(generated, "").GetRoot();
        root = root.RemoveNodes(root.DescendantNodes().Where(node => Signature(node) is string key && taken.Contains(key)), SyntaxRemoveOptions.KeepNoTrivia)!;
        return [.. written, Parse(root.ToFullString(), "the engine's declarations")];
    }

    static string? Signature(SyntaxNode node)
    {
        string? own = node switch
        {
            MethodDeclarationSyntax method => $"{method.Identifier.ValueText}`{method.Arity}({string.Join(",", method.ParameterList.Parameters.Select(parameter => parameter.Type!.GetLastToken().Text))})",
            PropertyDeclarationSyntax property => property.Identifier.ValueText,
            EnumDeclarationSyntax declared => declared.Identifier.ValueText,
            BaseListSyntax => ":",
            _ => null,
        };
        IEnumerable<string?> owners = node.Ancestors().Select(outer => (outer as TypeDeclarationSyntax)?.Identifier.ValueText ?? (outer as NamespaceDeclarationSyntax)?.Name.ToString());
        return own == null ? null : $"{string.Join(" ", owners)} {own}";
    }

    /// <summary>Whether the export declares it, and not the engine or .NET.</summary>
    public bool Owns(ISymbol symbol) => symbol.Locations is [{ SourceTree: SyntaxTree tree }, ..] && _scripts.Contains(tree);

    public IEnumerable<JsonElement> Classes => _classes.Values;

    public INamedTypeSymbol Class(string rustPath) => Compilation.Assembly.GetTypeByMetadataName(_classes[rustPath].GetProperty("name").GetString()!.Replace("@", ""))!;

    public string? MethodName(string rustPath, string method)
    {
        return _classes[rustPath].GetProperty("methods").TryGetProperty(method, out JsonElement name) ? name.GetString()!.TrimStart('@') : null;
    }

    /// <summary>The C# fields that a field has become.</summary>
    public List<IFieldSymbol> Leaves(string rustPath, string field)
    {
        if (_leaves.TryGetValue((rustPath, field), out List<IFieldSymbol>? known)) return known;
        IEnumerable<JsonElement> names = _classes[rustPath].GetProperty("fields").GetProperty(field).EnumerateArray();
        return _leaves[(rustPath, field)] = names.SelectMany(name => Class(rustPath).GetMembers(name.GetString()!.TrimStart('@'))).OfType<IFieldSymbol>().ToList();
    }
}
