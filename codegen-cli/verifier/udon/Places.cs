namespace Verifier;

sealed partial class Translator
{
    /// <summary>
    /// Something that can be read or assigned. Both take the values of its operands, and a write has the
    /// new value after those. Each is made only if it is needed, since making it names its extern.
    /// </summary>
    sealed record Place(IOperation[] Operands, Func<Apply> Read, Func<Apply> Write);

    Place? PlaceOf(IOperation operation) => operation switch
    {
        ILocalReferenceOperation local => Slot(_slots[local.Local]),
        IParameterReferenceOperation parameter => Slot(_slots[parameter.Parameter]),
        IDeclarationExpressionOperation { Expression: ILocalReferenceOperation local } => Slot(Declare(local.Local)),
        IArrayElementReferenceOperation element => Element(element),
        IFieldReferenceOperation { Instance: IOperation owner } field when export.Owns(field.Field) => Field(field.Field, owner),
        IFieldReferenceOperation { Instance.Type.IsValueType: true } field => StructField(field),
        IPropertyReferenceOperation property => Property(property),
        _ => null,
    };

    static Place Slot(int slot) => new([], () => (frame, _) => frame.Slots[slot], () => (frame, operands) => frame.Slots[slot] = operands[^1]);

    Place Element(IArrayElementReferenceOperation element)
    {
        Apply Access(bool isWrite, Func<object?[], object?> body)
        {
            externs.UseElement(element, (IArrayTypeSymbol)element.ArrayReference.Type!, isWrite);
            return Extern(1, body);
        }
        return new(
            [element.ArrayReference, element.Indices[0]],
            () => Access(isWrite: false, operands => ((Array)operands[0]!).GetValue((int)operands[1]!)),
            () => Access(isWrite: true, operands =>
            {
                ((Array)operands[0]!).SetValue(operands[^1], (int)operands[1]!);
                return operands[^1];
            }));
    }

    Place Field(IFieldSymbol field, IOperation owner)
    {
        object? Write(Instance self, object? value)
        {
            machine.Writes[field] = machine.At;
            return self.Fields[field] = value;
        }
        if (owner.IsThis()) return new([], () => (frame, _) => frame.Self.Fields[field], () => (frame, operands) => Write(frame.Self, operands[^1]));
        return new(
            [owner],
            () => Extern(field.Type.Code().IsNumber() ? 2 : 1, operands => ((Instance)operands[0]!).Fields[field]),
            () => Extern(1, operands => Write((Instance)operands[0]!, operands[^1])));
    }

    Place StructField(IFieldReferenceOperation member)
    {
        int position = member.Field.ContainingType.Fields().FindIndex(field => field.Name == member.Field.Name);
        IOperation owner = member.Instance!;
        Apply Read()
        {
            externs.UseField(member, member.Field, isWrite: false);
            return Extern(1, operands => ((Struct)operands[0]!).Fields[position]);
        }
        Apply Write()
        {
            externs.UseField(member, member.Field, isWrite: true);
            // Anything but a slot gives a copy, and the write would be lost.
            if (PlaceOf(owner) is not { Operands: [] } whole) return Refuse<Apply>(member, (_, _) => null);
            (Apply changed, Apply store) = (Extern(1, operands => ((Struct)operands[0]!).With(position, operands[^1])), whole.Write());
            return (frame, operands) => store(frame, [changed(frame, operands)]);
        }
        return new([owner], Read, Write);
    }

    Place Property(IPropertyReferenceOperation use)
    {
        IOperation[] indexes = use.Arguments.Select(argument => argument.Value).ToArray();
        ITypeSymbol[] types = indexes.Select(index => index.Type!).ToArray();
        return new(
            use.Instance == null ? indexes : [use.Instance, .. indexes],
            () => Invoke(use, use.Property.GetMethod!, use.Instance, types),
            () => Invoke(use, use.Property.SetMethod!, use.Instance, [.. types, use.Type!]));
    }

    Code Assignment(IOperation operation)
    {
        IOperation target = (operation as IAssignmentOperation)?.Target ?? ((IIncrementOrDecrementOperation)operation).Target;
        if (operation is ICoalesceAssignmentOperation or IDeconstructionAssignmentOperation || PlaceOf(target) is not Place place) return Refuse<Code>(operation, _ => null);
        Apply write = place.Write();
        if (operation is ISimpleAssignmentOperation simple) return On([.. place.Operands, simple.Value], write);

        // Narrow numbers are worked on as `int`s, and converted back.
        var compound = operation as ICompoundAssignmentOperation;
        TypeCode own = target.Type.Code();
        ITypeSymbol work = own.IsNumber() && own < TypeCode.Int32 ? export.Compilation.GetSpecialType(SpecialType.System_Int32) : target.Type!;
        BinaryOperatorKind kind = compound?.OperatorKind ?? (operation.Kind == OperationKind.Increment ? BinaryOperatorKind.Add : BinaryOperatorKind.Subtract);
        (Apply read, Apply widen, Apply narrow) = (place.Read(), Conversion(operation, target.Type, work.Code()), Conversion(operation, work, own));
        Apply operate = Binary(operation, kind, compound?.OperatorMethod, work, compound?.Value.Type ?? work);
        Code operand = compound != null ? Value(compound.Value) : _ => Convert.ChangeType(1, work.Code());
        int old = _slotCount++;
        return On(place.Operands, (frame, operands) =>
        {
            frame.Slots[old] = widen(frame, [read(frame, operands)]);
            object? right = operand(frame);
            return write(frame, [.. operands, narrow(frame, [operate(frame, [frame.Slots[old], right])])]);
        });
    }
}
