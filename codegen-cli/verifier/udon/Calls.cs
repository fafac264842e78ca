namespace Verifier;

sealed partial class Translator
{
    const int GuardCost = 3, SavedSlotCost = 4;

    /// <summary>What <c>[RecursiveMethod]</c> keeps across a call.</summary>
    enum Saved { Nothing, Locals, All }

    /// <summary>A <c>ref</c> or an <c>out</c> is copied in, and its place is evaluated again to copy it back.</summary>
    Code Call(IOperation at, IMethodSymbol method, IOperation? receiver, IEnumerable<IArgumentOperation> arguments)
    {
        List<IOperation> operands = receiver == null ? [] : [receiver];
        List<(int Position, Func<Frame, object?, object?> Store)> lent = [];
        List<int> outs = [];
        List<ITypeSymbol> types = [];
        foreach (IArgumentOperation argument in arguments.Where(argument => argument.ArgumentKind != ArgumentKind.DefaultValue || export.Owns(method)))
        {
            if (argument.Parameter!.RefKind != RefKind.None && PlaceOf(argument.Value) is Place place)
            {
                (Code locate, Apply write) = (On(place.Operands, (_, parts) => parts), place.Write());
                lent.Add((operands.Count + outs.Count, (frame, value) => write(frame, [.. (object?[])locate(frame)!, value])));
            }
            if (argument.Parameter.RefKind == RefKind.Out) outs.Add(operands.Count + outs.Count);
            else operands.Add(argument.Value);
            types.Add(argument.Parameter.Type.SpecialType == SpecialType.System_Object ? argument.Value.Written().Type ?? argument.Parameter.Type : argument.Parameter.Type);
        }
        Apply invoke = Invoke(at, method, receiver, [.. types]);
        if (Symbols.Comparer.Equals(method, routine?.Symbol) && receiver.IsThis() && !method.Has("RecursiveMethod")) invoke = OneByOne(operands, invoke);
        if (lent.Count == 0) return On(operands, invoke);

        return On(operands, (frame, given) =>
        {
            List<object?> all = [.. given];
            outs.ForEach(position => all.Insert(position, null));
            object?[] values = [.. all];
            object? result = invoke(frame, values);
            lent.ForEach(place => place.Store(frame, values[place.Position]));
            return result;
        });
    }

    /// <summary>An unmarked method that calls itself assigns its parameters in turn, so a later argument can see an earlier one.</summary>
    Apply OneByOne(List<IOperation> operands, Apply invoke) => (frame, values) =>
    {
        int first = routine!.Symbol.IsStatic ? 0 : 1;
        for (int position = first; position < operands.Count; position++)
        {
            if (operands[position] is IParameterReferenceOperation { Parameter.Ordinal: int source } && first + source < position) values[position] = values[first + source];
        }
        return invoke(frame, values);
    };

    /// <summary>The operands are the receiver, if there is one, and then the arguments.</summary>
    Apply Invoke(IOperation at, IMethodSymbol method, IOperation? receiver, ITypeSymbol[] types)
    {
        bool isBase = receiver?.Syntax is BaseExpressionSyntax, isRemote = !receiver.IsThis();
        bool isSend = method.Name is "SendCustomEvent" or "SendCustomNetworkEvent";
        Apply? engines = export.Owns(method) ? null : Member(at, method, receiver, types);
        if (engines != null && (isBase || !(method.IsVirtual && method.ContainingType.IsBehaviour()))) return Guarded(isSend ? Saved.Locals : Saved.Nothing, engines);

        int first = receiver == null ? 0 : 1;
        int cost = !isRemote ? 0 : 1 + types.Length + (method.ReturnsVoid ? 0 : method.ReturnType.Code().IsNumber() ? 2 : 1);
        bool isVirtual = !isBase && (method.IsVirtual || method.IsOverride || method.IsAbstract);
        IMethodSymbol root = method.Overridden().Last();
        Dictionary<INamedTypeSymbol, Routine?> overrides = new(Symbols.Comparer);
        Routine? Resolve(INamedTypeSymbol type)
        {
            if (overrides.TryGetValue(type, out Routine? known)) return known;
            IMethodSymbol found = isVirtual ? type.Find(method.Name, candidate => Symbols.Comparer.Equals(candidate.Overridden().Last(), root))! : method;
            return overrides[type] = export.Owns(found) ? machine.Routine(found) : null;
        }
        return Guarded(isRemote && types.Length == 0 ? Saved.Locals : Saved.All, (frame, operands) =>
        {
            if ((receiver == null ? frame.Self : operands[0]) is not Instance self || Resolve(self.Class) is not Routine callee)
            {
                return engines != null ? engines(frame, operands) : throw new UdonFault("the behaviour is null");
            }
            machine.Externs += cost;
            Frame own = machine.FrameOf(self, callee);
            if (self.IsHalted && self != frame.Self) return own.Result ?? Heap.Default(method.ReturnType);
            Array.Copy(operands, first, own.Slots, 0, types.Length);
            object? result = machine.Run(callee, own);
            Array.Copy(own.Slots, 0, operands, first, types.Length);
            return result;
        });
    }

    Apply Guarded(Saved saved, Apply call)
    {
        if (saved == Saved.Nothing || routine?.Symbol.Has("RecursiveMethod") != true) return call;
        int first = saved == Saved.All ? 0 : routine.Symbol.Parameters.Length, cost = GuardCost + SavedSlotCost * (_inScope - first);
        return (frame, operands) =>
        {
            object?[] kept = frame.Slots[first..];
            machine.Externs += cost;
            object? result = call(frame, operands);
            kept.CopyTo(frame.Slots, first);
            return result;
        };
    }

    /// <summary>A member of .NET's or of the engine's.</summary>
    Apply Member(IOperation at, IMethodSymbol method, IOperation? receiver, ITypeSymbol[] types)
    {
        // What nothing overrides does nothing, and has no extern.
        if (method is { IsVirtual: true, ContainingType.Name: "UdonSharpBehaviour" }) return (_, _) => true;
        bool isThirdParty = method.ContainingType.BaseType.IsBehaviour(), isCharacter = method is { Name: "get_Chars", ContainingType.Name: "String" };
        if (!isThirdParty && !isCharacter) externs.UseMethod(at, method, receiver?.Type);
        if (Library.Find(method) is Func<object?[], object?> known) return Extern(isCharacter ? 2 : 1, known);
        // The simulator reports a panic as a fault, and not as a log line.
        if (routine?.Symbol is { Name: "Fail", ContainingType.Name: "Std" }) return Extern(1, _ => null);

        ITypeSymbol result = method.MethodKind == MethodKind.Constructor ? method.ContainingType
            : method.ReturnType.SpecialType == SpecialType.System_Object && at.Parent is IConversionOperation cast ? cast.Type! : method.ReturnType;
        return (_, operands) =>
        {
            machine.Externs++;
            if (receiver != null && operands[0] == null) throw new UdonFault($"`{method.Name}` is used on null");
            (object? self, object?[] arguments) = receiver == null ? (null, operands) : (operands[0], operands[1..]);
            if (method.Parameters is not [.., { RefKind: RefKind.Out } last]) return machine.Engine.Use(method, self, arguments, types, result);
            // Rust has an `Option` for the flag and the value together.
            object? given = machine.Engine.Use(method, self, arguments[..^1], types[..^1], last.Type);
            operands[^1] = given ?? Heap.Default(last.Type);
            return given != null;
        };
    }
}
