namespace Verifier;

enum Flow { Next, Break, Continue, Return }

delegate Flow Step(Frame frame);

delegate object? Code(Frame frame);

/// <summary>
/// Turns one method into closures that do what UdonSharp's output does. On the way it names each extern,
/// and reports whatever Udon has no operation for.
/// </summary>
sealed partial class Translator(Export export, Externs externs, Machine machine, Routine? routine)
{
    readonly Dictionary<ISymbol, int> _slots = new(Symbols.Comparer);
    int _slotCount;
    /// <summary>How many parameters and locals are in scope, all of which a guard saves.</summary>
    int _inScope;

    public void Define(IBlockOperation body)
    {
        routine!.Symbol.Parameters.ToList().ForEach(parameter => Declare(parameter));
        routine.Body = Statement(body);
        (routine.Slots, routine.IsEmpty) = (_slotCount, body.Operations.IsEmpty);
    }

    int Declare(ISymbol variable)
    {
        _inScope++;
        return _slots[variable] = _slotCount++;
    }

    T Refuse<T>(IOperation operation, T otherwise)
    {
        export.Problems.Add(operation.Syntax, $"UdonSharp refuses this {operation.Syntax.Kind()}, or gets it wrong");
        return otherwise;
    }

    Step Statement(IOperation? operation)
    {
        if (operation == null) return _ => Flow.Next;
        int outer = _inScope;
        Step step = operation switch
        {
            IBlockOperation block => Sequence(block.Operations),
            IEmptyOperation => _ => Flow.Next,
            IExpressionStatementOperation statement => Discard(Value(statement.Operation)),
            IVariableDeclarationGroupOperation group => Sequence(group.Declarations.SelectMany(declaration => declaration.Declarators)),
            IVariableDeclaratorOperation declarator => Declarator(declarator),
            IConditionalOperation choice => If(Value(choice.Condition), Statement(choice.WhenTrue), Statement(choice.WhenFalse)),
            IWhileLoopOperation loop => Loop(loop.Condition, loop.Body, [], loop.ConditionIsTop),
            IForLoopOperation loop => Both(Sequence(loop.Before), Loop(loop.Condition, loop.Body, loop.AtLoopBottom, testsFirst: true)),
            IForEachLoopOperation loop => ForEach(loop),
            ISwitchOperation choice => Switch(choice),
            IBranchOperation { BranchKind: BranchKind.Break } => _ => Flow.Break,
            IBranchOperation { BranchKind: BranchKind.Continue } => _ => Flow.Continue,
            IReturnOperation { Kind: OperationKind.Return } exit => Return(exit.ReturnedValue is IOperation value ? Value(value) : _ => null),
            _ => Refuse<Step>(operation, _ => Flow.Next),
        };
        if (operation is IBlockOperation or ILoopOperation) _inScope = outer;
        SyntaxNode syntax = operation.Syntax;
        return operation is IBlockOperation ? step : frame =>
        {
            machine.At = syntax;
            return step(frame);
        };
    }

    Step Sequence(IEnumerable<IOperation> operations)
    {
        Step[] steps = operations.Select(Statement).ToArray();
        return frame =>
        {
            foreach (Step step in steps)
            {
                if (step(frame) is var flow and not Flow.Next) return flow;
            }
            return Flow.Next;
        };
    }

    static Step Both(Step first, Step second) => frame => first(frame) == Flow.Next ? second(frame) : Flow.Return;

    static Step If(Code condition, Step then, Step otherwise) => frame => (bool)condition(frame)! ? then(frame) : otherwise(frame);

    static Step Discard(Code code) => frame =>
    {
        code(frame);
        return Flow.Next;
    };

    static Step Return(Code value) => frame =>
    {
        frame.Result = value(frame);
        return Flow.Return;
    };

    Step Declarator(IVariableDeclaratorOperation declarator)
    {
        Code? value = declarator.Initializer is { Value: IOperation initial } ? Value(initial) : null;
        int slot = Declare(declarator.Symbol);
        return value == null ? _ => Flow.Next : Discard(frame => frame.Slots[slot] = value(frame));
    }

    Step Loop(IOperation? condition, IOperation body, IEnumerable<IOperation> bottom, bool testsFirst)
    {
        return Loop(condition == null ? _ => true : Value(condition), Statement(body), Sequence(bottom), testsFirst);
    }

    Step Loop(Code goesOn, Step body, Step bottom, bool testsFirst) => frame =>
    {
        for (bool tests = testsFirst; !tests || (bool)goesOn(frame)!; tests = true)
        {
            switch (body(frame))
            {
                case Flow.Break: return Flow.Next;
                case Flow.Return: return Flow.Return;
            }
            bottom(frame);
            machine.Repeat();
        }
        return Flow.Next;
    };

    /// <summary>It reads the length once, and a variable or a field in each round. A string is turned into an array first.</summary>
    Step ForEach(IForEachLoopOperation loop)
    {
        IOperation source = loop.Collection.Written();
        if (source.Type is IArrayTypeSymbol type) externs.UseElement(loop, type, isWrite: false);
        else if (source.Type.Code() != TypeCode.String) return Refuse<Step>(loop, _ => Flow.Next);

        Code collection = Value(source);
        (int array, int index, int item) = (_slotCount++, _slotCount++, Declare(((IVariableDeclaratorOperation)loop.LoopControlVariable).Symbol));
        Step start = Discard(Counted(source.Type is IArrayTypeSymbol ? 1 : 2, frame =>
        {
            object items = collection(frame) ?? throw new UdonFault("the array is null");
            return (frame.Slots[array], frame.Slots[index]) = ((items as string)?.ToCharArray() ?? items, 0);
        }));
        Code goesOn = Counted(1, frame => (int)frame.Slots[index]! < ((Array)frame.Slots[array]!).Length);
        bool isSlot = source.Type is IArrayTypeSymbol && (source is ILocalReferenceOperation or IParameterReferenceOperation || (source is IFieldReferenceOperation field && field.Instance.IsThis()));
        Step read = Discard(Counted(1, frame => frame.Slots[item] = ((Array)(isSlot ? collection(frame) : frame.Slots[array])!).GetValue((int)frame.Slots[index]!)));
        Step advance = Discard(Counted(1, frame => frame.Slots[index] = (int)frame.Slots[index]! + 1));
        return Both(start, Loop(goesOn, Both(read, Statement(loop.Body)), advance, testsFirst: true));
    }

    Step Switch(ISwitchOperation choice)
    {
        const int TableLookup = 3;
        Code subject = Value(choice.Value);
        (List<(object? Label, Step Body)> cases, Step otherwise) = ([], _ => Flow.Next);
        foreach (ISwitchCaseOperation section in choice.Cases)
        {
            Step body = Sequence(section.Body);
            foreach (ICaseClauseOperation clause in section.Clauses)
            {
                if (clause is ISingleValueCaseClauseOperation single) cases.Add((single.Value.ConstantValue.Value, body));
                else otherwise = clause is IDefaultCaseClauseOperation ? body : Refuse(clause, otherwise);
            }
        }
        bool isTable = cases.Count >= 4 && cases.All(entry => entry.Label is int and >= 0 and <= 256);
        return frame =>
        {
            object? value = subject(frame);
            int found = cases.FindIndex(entry => Equals(entry.Label, value));
            machine.Externs += isTable ? TableLookup : found < 0 ? cases.Count : found + 1;
            return (found < 0 ? otherwise : cases[found].Body)(frame) is var flow and not Flow.Break ? flow : Flow.Next;
        };
    }
}
