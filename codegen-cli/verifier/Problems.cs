namespace Verifier;

/// <summary>What is wrong, each with its line of C# and the Rust that this came from.</summary>
sealed class Problems(JsonElement lines)
{
    const int Shown = 10;
    readonly List<string> _found = [];

    public void Add(SyntaxNode node, string message) => Add(node.GetLocation(), message);

    public void Add(Location? location, string message, params string[] notes)
    {
        List<string> text = [$"error: {message}"];
        if (location?.SourceTree is SyntaxTree tree)
        {
            int line = location.GetLineSpan().StartLinePosition.Line;
            if (lines.TryGetProperty(tree.FilePath, out JsonElement places) && line < places.GetArrayLength() && places[line].GetString() is string rust)
            {
                text.Add($"  --> {rust}");
            }
            text.Add($"   = {tree.FilePath}:{line + 1}: {tree.GetText().Lines[line].ToString().Trim()}");
        }
        text.AddRange(notes.Select(note => $"   = {note}"));
        _found.Add(string.Join('\n', text));
    }

    /// <summary>Prints them, and returns whether there are any.</summary>
    public bool Report()
    {
        List<string> found = _found.Distinct().ToList();
        found.Take(Shown).ToList().ForEach(problem => Console.Error.WriteLine(problem + "\n"));
        if (found.Count > Shown) Console.Error.WriteLine($"and {found.Count - Shown} more");
        return found.Count > 0;
    }
}
