namespace Verifier;

sealed partial class Translator
{
    /// <summary>Takes the values of an operation's operands.</summary>
    delegate object? Apply(Frame frame, object?[] operands);

    public Code Value(IOperation operation) => operation switch
    {
        { ConstantValue: { HasValue: true, Value: var constant } } => _ => constant,
        IDefaultValueOperation when Heap.Default(operation.Type!) is var zero => _ => zero,
        IInstanceReferenceOperation => frame => frame.Self,
        ILocalReferenceOperation local when _slots[local.Local] is int slot => frame => frame.Slots[slot],
        ILocalReferenceOperation or IParameterReferenceOperation or IFieldReferenceOperation or IPropertyReferenceOperation or IArrayElementReferenceOperation
            when PlaceOf(operation) is Place place => On(place.Operands, place.Read()),
        IAssignmentOperation or IIncrementOrDecrementOperation => Assignment(operation),
        IConditionalOperation choice => Choose(Value(choice.Condition), Value(choice.WhenTrue), Value(choice.WhenFalse!)),
        IBinaryOperation { OperatorKind: BinaryOperatorKind.ConditionalAnd } both => Choose(Value(both.LeftOperand), Value(both.RightOperand), _ => false),
        IBinaryOperation { OperatorKind: BinaryOperatorKind.ConditionalOr } either => Choose(Value(either.LeftOperand), _ => true, Value(either.RightOperand)),
        IBinaryOperation binary => On([binary.LeftOperand, binary.RightOperand], Binary(binary, binary.OperatorKind, binary.OperatorMethod, binary.LeftOperand.Type, binary.RightOperand.Type)),
        IUnaryOperation unary => On([unary.Operand], Unary(unary)),
        IConversionOperation { OperatorMethod: IMethodSymbol method } conversion => On([conversion.Operand], Member(conversion, method, null, [conversion.Operand.Type!])),
        IConversionOperation conversion => On([conversion.Operand], Conversion(conversion, conversion.Operand.Type, conversion.Type.Code())),
        IArrayCreationOperation creation => NewArray(creation),
        IInterpolatedStringOperation text => Interpolate(text),
        IInvocationOperation call => Call(call, call.TargetMethod, call.Instance, call.Arguments),
        IObjectCreationOperation { Initializer: null, Constructor: IMethodSymbol constructor } creation when !export.Owns(constructor) => Call(creation, constructor, null, creation.Arguments),
        _ => Refuse<Code>(operation, _ => null),
    };

    static Code Choose(Code condition, Code then, Code otherwise) => frame => (bool)condition(frame)! ? then(frame) : otherwise(frame);

    Code Counted(int cost, Code code) => frame =>
    {
        machine.Externs += cost;
        return code(frame);
    };

    /// <summary>An extern. Whatever .NET throws in it is a fault.</summary>
    Apply Extern(int cost, Func<object?[], object?> body) => (_, operands) =>
    {
        machine.Externs += cost;
        try
        {
            return body(operands);
        }
        catch (Exception error) when (error is ArithmeticException or IndexOutOfRangeException or NullReferenceException or ArgumentException or FormatException or InvalidCastException)
        {
            throw new UdonFault(error.Message);
        }
    };

    /// <summary>Evaluates operands in order. One that waits for a call does so in a slot, where re-entry can reach it.</summary>
    Code On(IReadOnlyList<IOperation> operands, Apply apply)
    {
        int lastCall = operands.ToList().FindLastIndex(operand => operand.DescendantsAndSelf().Any(part => part is IInvocationOperation));
        (int first, int waiting) = (_slotCount, routine == null ? 0 : Math.Max(lastCall, 0));
        _slotCount += waiting;
        Code[] codes = operands.Select(Value).ToArray();
        return frame =>
        {
            var values = new object?[codes.Length];
            for (int position = 0; position < codes.Length; position++)
            {
                values[position] = codes[position](frame);
                if (position < waiting) frame.Slots[first + position] = values[position];
            }
            if (waiting > 0) Array.Copy(frame.Slots, first, values, 0, waiting);
            return apply(frame, values);
        };
    }

    Apply Binary(IOperation at, BinaryOperatorKind kind, IMethodSymbol? method, ITypeSymbol? left, ITypeSymbol? right)
    {
        bool isEquality = kind is BinaryOperatorKind.Equals or BinaryOperatorKind.NotEquals;
        if (method is { ContainingType.IsValueType: true }) return Member(at, method, null, [left!, right!]);
        if (Numbers.Binary(kind, left.Code()) is not Numbers.Operator apply) return Refuse<Apply>(at, (_, _) => null);

        if (method != null) externs.UseMethod(at, method, null);
        else if (left.IsEnum()) externs.Use(at, "SystemObject.__Equals__SystemObject__SystemBoolean");
        else if (at.Type.Code() == TypeCode.String) externs.Use(at, "SystemString.__Concat__SystemObject_SystemObject__SystemString");
        else externs.UseOperator(at, Numbers.Name(kind), isEquality || at.Type.Code() == TypeCode.Boolean ? TypeCode.Boolean : left.Code(), left.Code(), right.Code());
        // Udon has `Equals` alone for enums.
        return Extern(left.IsEnum() && kind == BinaryOperatorKind.NotEquals ? 2 : 1, operands => apply(operands[0], operands[1]));
    }

    Apply Unary(IUnaryOperation unary)
    {
        TypeCode code = unary.Type.Code();
        switch (unary.OperatorKind)
        {
            case var _ when unary.OperatorMethod is IMethodSymbol method:
                return Member(unary, method, null, [unary.Operand.Type!]);
            case UnaryOperatorKind.Not:
                externs.UseOperator(unary, "UnaryNegation", code, code);
                return Extern(1, operands => !(bool)operands[0]!);
            case UnaryOperatorKind.Minus:
                externs.UseOperator(unary, "UnaryMinus", code, code);
                return Extern(1, operands => Numbers.Negate(operands[0]));
            case UnaryOperatorKind.BitwiseNegation:
                externs.UseOperator(unary, "LogicalXor", code, code, code);
                return Extern(1, operands => Numbers.Complement(operands[0]));
            default:
                return Refuse<Apply>(unary, (_, _) => null);
        }
    }

    /// <summary>Converts the first operand.</summary>
    Apply Conversion(IOperation at, ITypeSymbol? source, TypeCode to)
    {
        TypeCode from = source.Code();
        if (!to.IsNumber() || from == to) return (_, operands) => operands[0];
        externs.UseConversion(at, from.IsFloat() && !to.IsFloat() ? TypeCode.Double : from, to);
        // Unboxing does not truncate.
        if (from == TypeCode.Object) return Extern(1, operands => Convert.ChangeType(operands[0], to));
        return Extern(from.IsFloat() && !to.IsFloat() ? 3 : 1, operands => Numbers.Converted(operands[0], to));
    }

    Code NewArray(IArrayCreationOperation creation)
    {
        var type = (IArrayTypeSymbol)creation.Type!;
        Func<int, Array> make = Heap.Maker(type.ElementType);
        externs.Use(creation, $"{externs.Spell(type)}.__ctor__SystemInt32__{externs.Spell(type)}");
        if (creation.Initializer is not { ElementValues: [_, ..] items }) return On(creation.DimensionSizes, Extern(1, operands => make((int)operands[0]!)));

        externs.UseElement(creation, type, isWrite: true);
        return On(items, Extern(1 + items.Length, operands =>
        {
            Array array = make(operands.Length);
            for (int index = 0; index < operands.Length; index++) array.SetValue(operands[index], index);
            return array;
        }));
    }

    /// <summary>It is one <c>string.Format</c>. More than three values go through an array.</summary>
    Code Interpolate(IInterpolatedStringOperation text)
    {
        List<IOperation> values = [];
        string format = string.Concat(text.Parts.Select(part =>
        {
            if (part is not IInterpolationOperation hole) return ((InterpolatedStringTextSyntax)part.Syntax).TextToken.ValueText;
            values.Add(hole.Expression);
            var syntax = (InterpolationSyntax)hole.Syntax;
            return $"{{{values.Count - 1}{syntax.AlignmentClause}{syntax.FormatClause}}}";
        }));
        externs.Use(text, "SystemString.__Format__SystemString_SystemObjectArray__SystemString");
        return On(values, Extern(values.Count > 3 ? 1 + values.Count : 1, operands => string.Format(format, operands)));
    }
}
