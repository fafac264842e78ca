namespace Verifier;

/// <summary>Whatever answers for the engine.</summary>
interface IEngine
{
    /// <summary>Uses a member. <c>types</c> are those of the arguments as they are written.</summary>
    object? Use(IMethodSymbol member, object? receiver, object?[] arguments, ITypeSymbol[] types, ITypeSymbol result);
}

/// <summary>A translated method, and what it has cost.</summary>
sealed class Routine(IMethodSymbol symbol)
{
    public readonly IMethodSymbol Symbol = symbol;
    public Step Body = _ => Flow.Next;
    public int Slots;
    public bool IsEmpty;
    public long Calls, Externs;
}

/// <summary>Runs the export as Udon would, and counts its externs.</summary>
sealed class Machine
{
    /// <summary>About what Udon gets through before it ends an event.</summary>
    const long MostExterns = 50_000_000;
    const int DeepestCalls = 5_000;

    public readonly Dictionary<IMethodSymbol, Routine> Routines = new(Symbols.Comparer);
    public IEngine Engine = null!;
    public long Externs;
    /// <summary>The statement that is running.</summary>
    public SyntaxNode? At;
    /// <summary>The behaviours that have been called since this was last cleared.</summary>
    public readonly HashSet<Instance> Called = [];
    /// <summary>The statement that last assigned each field.</summary>
    public readonly Dictionary<IFieldSymbol, SyntaxNode?> Writes = new(ReferenceEqualityComparer.Instance);

    readonly Dictionary<IFieldSymbol, Code> _initialisers = new(Symbols.Comparer);
    long _deadline;
    int _depth;

    public Machine(Export export, Externs externs)
    {
        List<(SyntaxNode Node, SemanticModel Model)> nodes = [];
        foreach (SemanticModel model in export.Scripts.Select(script => export.Compilation.GetSemanticModel(script)))
        {
            nodes.AddRange(model.SyntaxTree.GetRoot().DescendantNodes(node => node is not BlockSyntax).Select(node => (node, model)));
        }
        foreach ((SyntaxNode node, SemanticModel model) in nodes)
        {
            if (node is MethodDeclarationSyntax or AccessorDeclarationSyntax && model.GetOperation(node) is IMethodBodyOperation body)
            {
                new Translator(export, externs, this, Routine((IMethodSymbol)model.GetDeclaredSymbol(node)!)).Define((body.BlockBody ?? body.ExpressionBody)!);
            }
            else if (node is EqualsValueClauseSyntax && model.GetOperation(node) is IFieldInitializerOperation initialiser)
            {
                // These run in the editor, which needs no externs.
                _initialisers[initialiser.InitializedFields[0]] = new Translator(export, new Externs(export, ""), this, null).Value(initialiser.Value);
            }
        }
    }

    public Routine Routine(IMethodSymbol method) => Routines.TryGetValue(method.OriginalDefinition, out Routine? known) ? known : Routines[method.OriginalDefinition] = new Routine(method);

    public Instance Create(int id, INamedTypeSymbol type, string path)
    {
        var instance = new Instance(id, type, path);
        foreach (IFieldSymbol field in type.Ancestry().SelectMany(Symbols.Fields).Where(field => !field.IsStatic))
        {
            instance.Fields[field] = _initialisers.TryGetValue(field, out Code? value) ? value(new Frame(instance, 0)) : Heap.Default(field.Type);
        }
        return instance;
    }

    public Frame FrameOf(Instance self, Routine routine) => self.Frames.TryGetValue(routine, out Frame? frame) ? frame : self.Frames[routine] = new Frame(self, routine.Slots);

    /// <summary>Raises an event.</summary>
    public object? Enter(Instance self, IMethodSymbol method, object?[] arguments)
    {
        if (_depth == 0) _deadline = Externs + MostExterns;
        Routine routine = Routine(method);
        Frame frame = FrameOf(self, routine);
        arguments.CopyTo(frame.Slots, 0);
        return Run(routine, frame);
    }

    /// <summary>Runs a method whose parameters have been written.</summary>
    public object? Run(Routine routine, Frame frame)
    {
        (long before, SyntaxNode? caller) = (Externs, At);
        Called.Add(frame.Self);
        routine.Calls++;
        frame.Depth++;
        try
        {
            if (++_depth > DeepestCalls) throw new UdonFault("calls nest without end");
            routine.Body(frame);
        }
        finally
        {
            _depth--;
            if (--frame.Depth == 0) routine.Externs += Externs - before;
        }
        At = caller ?? At;
        return frame.Result;
    }

    /// <summary>A loop is going round again. One that has no extern must end too.</summary>
    public void Repeat()
    {
        if (Externs > --_deadline) throw new UdonFault("the event runs for too long");
    }
}
