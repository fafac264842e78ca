//! Places: reading, writing and borrowing them.
//!
//! Every list has one owner, which may change its arrays in place. A move or a shared borrow hands
//! on the same arrays. Only a clone, or reading a `Copy` value that has arrays, makes new ones.

use super::iterators::Span;
use super::numbers::Bounds;
use super::{Lower, Part, Value, leaves, single};
use crate::ir::{Check, Effects, Expr, Native, Op, StmtKind, Type};
use crate::refusal::Result;
use crate::tree::{self, Arithmetic, ExprKind};
use crate::ty::{Con, Ty};
use heck::ToLowerCamelCase;
use std::rc::Rc;

const UNKNOWN_REFERENT: (&str, &str) = (
    "the exporter must know here which closure, iterator or mutable reference this is",
    "use each in a branch of its own, or keep an index and not a reference",
);

impl Lower<'_, '_> {
    /// The place that an expression names, or its value if it names none.
    pub(super) fn place(&mut self, expr: &tree::Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Local(local) => match self.frame.locals.get(&local.id) {
                Some(value) => Ok(value.clone()),
                None => self.unset(&local.ty),
            },
            ExprKind::Const(instance) => {
                self.locate(expr);
                self.constant(instance, &expr.ty)
            }
            ExprKind::Field(base, position) => {
                let whole = self.place(base)?;
                self.project(&whole, &base.ty, 0, *position)
            }
            ExprKind::ClassField(base, class, field) => {
                let owner = self.scalar(base)?;
                self.locate(expr);
                self.class_field(owner, *class, *field)
            }
            ExprKind::Index(list, index) if let ExprKind::Slice(whole, range) = &list.kind => {
                let (arrays, start, length) = self.window(whole, range)?;
                let index = self.scalar(index)?;
                self.locate(expr);
                let index = self.fit(index, Type::SIZE);
                self.call_library("check_index", &[], vec![single(index.clone()), single(length)])?;
                let index = self.temporary(start.binary(Arithmetic::Add, index));
                Ok(elements(&arrays, &index, Check::Own))
            }
            ExprKind::Index(list, index) => {
                let (arrays, index) = (self.place(list)?, self.scalar(index)?);
                self.locate(expr);
                let (arrays, index) = (self.read(&arrays), self.fit(index, Type::SIZE));
                Ok(elements(&arrays, &index, Check::Own))
            }
            ExprKind::Slice(whole, range) => {
                let (parts, span) = self.sliced(whole, range)?;
                self.part_of(parts, &whole.ty, span)
            }
            ExprKind::Deref(reference) if reference.ty.is(Con::Mut) => {
                let reference = self.place(reference)?;
                self.referent(&reference[0], &expr.ty)
            }
            ExprKind::Deref(reference) => self.place(reference),
            ExprKind::List(items) => {
                let items =
                    items.iter().map(|item| self.value(item)).collect::<Result<Vec<_>>>()?;
                self.list(&items, &expr.ty, true)
            }
            _ => self.value(expr),
        }
    }

    pub(super) fn referent(&mut self, reference: &Part, ty: &Ty) -> Result<Value> {
        match reference {
            Part::Place(place) => Ok(place.to_vec()),
            _ => self.unset(ty),
        }
    }

    /// One field of a struct, a tuple or a variant.
    pub(super) fn project(
        &mut self,
        whole: &[Part],
        ty: &Ty,
        variant: usize,
        position: usize,
    ) -> Result<Value> {
        if let Some(Con::Adt(item)) = ty.con()
            && self.program.adt(item)?.external.is_some()
        {
            let (name, ty) = self.program.fields(ty, 0)?.swap_remove(position);
            return Ok(single(
                Op::Member(name.to_lower_camel_case().into())
                    .exactly(self.leaf_type(&ty)?, [whole[0].leaf().clone()]),
            ));
        }
        Ok(whole[self.fields_of(ty, variant)?.swap_remove(position).0].to_vec())
    }

    /// A place that can be written, even if it has to be made for a temporary.
    pub(super) fn mutable_place(&mut self, expr: &tree::Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Local(_) | ExprKind::ClassField(..) | ExprKind::Deref(_) => self.place(expr),
            ExprKind::Index(list, _) if !is_temporary(list) => self.place(expr),
            ExprKind::Field(base, _) if !is_temporary(base) => self.place(expr),
            ExprKind::Slice(..) => {
                self.locate(expr);
                self.refuse("a mutable slice of part of a list can only be passed to a function or iterated over", "use it where it is made, or keep the range in a variable")
            }
            _ => {
                let value = self.value(expr)?;
                self.held("", value, &expr.ty)
            }
        }
    }

    /// New variables with a value in them. An iterator there keeps its place.
    pub(super) fn held(&mut self, name: &str, value: Value, ty: &Ty) -> Result<Value> {
        let mut place = self.variables(name, ty)?;
        for (slot, part) in place.iter_mut().zip(value) {
            match (&*slot, part) {
                (Part::Leaf(variable), Part::Leaf(leaf)) => self.assign(variable, leaf)?,
                (_, Part::Iter(items)) => *slot = Part::Iter(self.resumable(items)),
                (_, part) => *slot = part,
            }
        }
        Ok(place)
    }

    /// What is in a place now. Arrays are shared with it.
    pub(super) fn read(&mut self, place: &[Part]) -> Value {
        let mut has_checked = false;
        let read = |part: &Part| match part {
            Part::Leaf(leaf) => {
                let mut leaf = leaf.clone();
                // Parallel arrays have one length, so one check serves for all.
                if leaf.op == Op::Index(Check::Own) && std::mem::replace(&mut has_checked, true) {
                    leaf.op = Op::Index(Check::Shared);
                }
                Part::Leaf(self.load(leaf))
            }
            part => part.clone(),
        };
        place.iter().map(read).collect()
    }

    pub(super) fn load(&mut self, mut leaf: Expr) -> Expr {
        leaf.operands = leaf.operands.into_iter().map(|operand| self.load(operand)).collect();
        self.temporary(leaf.folded())
    }

    pub(super) fn store(&mut self, place: &[Part], value: Value) -> Result<()> {
        for (slot, part) in place.iter().zip(value) {
            match (slot, part) {
                (Part::Leaf(target), Part::Leaf(leaf)) => self.assign(target, leaf)?,
                (_, Part::Absent) => {}
                _ => return self.unknown_referent(),
            }
        }
        Ok(())
    }

    pub(super) fn unknown_referent<T>(&self) -> Result<T> {
        self.refuse(UNKNOWN_REFERENT.0, UNKNOWN_REFERENT.1)
    }

    pub(super) fn assign(&mut self, target: &Expr, value: Expr) -> Result<()> {
        if value.is_unset() || target.is_unset() {
            return Ok(());
        }
        let value = self.fit(value, target.ty);
        match &target.op {
            // A struct comes out of an array or a field as a copy, which has to be put back.
            Op::Member(name) => {
                let whole = &target.operands[0];
                let copy = if whole.is_slot() { whole.clone() } else { self.load(whole.clone()) };
                let copy = if whole.is_slot() { copy } else { self.counter("", copy) };
                let set = Native::parse("", &format!("$0.{name} = $1"), &[], Effects::empty());
                self.emit(StmtKind::Do(
                    set.exactly(Type::VOID, [Op::Ref.exactly(copy.ty, [copy.clone()]), value]),
                ));
                if !whole.is_slot() {
                    self.assign(whole, copy)?;
                }
            }
            Op::Cast => self.assign(&target.operands[0], value)?,
            Op::Field(field)
                if !target.operands.is_empty()
                    && self.module.fields[field.0].on_change.is_some() =>
            {
                return self.refuse(
                    "Udon would run this field's `on_change` when another behaviour writes it",
                    "give its class a method that sets it",
                );
            }
            _ => self.emit(StmtKind::Assign(target.clone(), value)),
        }
        Ok(())
    }

    pub(super) fn borrow(&mut self, target: &tree::Expr, ty: &Ty) -> Result<Value> {
        if ty.is(Con::Mut) {
            return Ok(vec![Part::Place(Rc::new(self.mutable_place(target)?))]);
        }
        self.shared(target)
    }

    /// The value of an expression that will only be looked at.
    pub(super) fn shared(&mut self, expr: &tree::Expr) -> Result<Value> {
        let place = self.place(expr)?;
        Ok(self.read(&place))
    }

    /// Reads a place by value. Unless that moves it, its arrays are copied.
    pub(super) fn take(&mut self, place: &[Part], ty: &Ty) -> Result<Value> {
        let value = self.read(place);
        if self.program.is_copy(ty)? { self.duplicate(value, ty, false) } else { Ok(value) }
    }

    /// The place of a list or a string, and the range of it that is wanted.
    pub(super) fn sliced(
        &mut self,
        whole: &tree::Expr,
        range: &tree::Expr,
    ) -> Result<(Value, Span)> {
        let (ExprKind::Slice(list, outer), true) = (&whole.kind, whole.ty.is(Con::List)) else {
            let (place, ends) = (self.place(whole)?, self.value(range)?);
            return Ok((self.read(&place), self.span(&ends, &range.ty)?));
        };
        // A slice is a copy, so a write reaches the list only through the list's own arrays.
        let (arrays, offset, length) = self.window(list, outer)?;
        let ends = self.value(range)?;
        let mut span = self.span(&ends, &range.ty)?;
        span.end.get_or_insert_with(|| length.clone());
        let (start, end) = self.ends(&arrays, &whole.ty, span)?;
        self.check_range([&start, &end, &length])?;
        let [start, end] = [start, end]
            .map(|end| Some(self.temporary(offset.clone().binary(Arithmetic::Add, end))));
        Ok((arrays, Span { start, end, is_inclusive: false }))
    }

    /// The arrays that a slice of a list is in, where it starts there, and its length.
    fn window(&mut self, list: &tree::Expr, range: &tree::Expr) -> Result<(Value, Expr, Expr)> {
        let (arrays, span) = self.sliced(list, range)?;
        let (start, end) = self.checked_ends(&arrays, &list.ty, span)?;
        let length = self.bounded(end.binary(Arithmetic::Sub, start.clone()), Bounds::LENGTH);
        Ok((arrays, start, length))
    }

    /// The ends of a range of a list, which faults unless they are in it.
    pub(super) fn checked_ends(
        &mut self,
        arrays: &[Part],
        ty: &Ty,
        span: Span,
    ) -> Result<(Expr, Expr)> {
        let ((start, end), length) = (self.ends(arrays, ty, span)?, self.length(arrays, ty));
        self.check_range([&start, &end, &length])?;
        Ok((start, end))
    }

    fn check_range(&mut self, start_end_length: [&Expr; 3]) -> Result<()> {
        let arguments = start_end_length.map(|number| single(number.clone()));
        self.call_library("check_range", &[], arguments.into()).map(drop)
    }

    /// A copy of part of a list or a string.
    pub(super) fn part_of(&mut self, whole: Value, ty: &Ty, span: Span) -> Result<Value> {
        if span.start.is_none() && span.end.is_none() {
            return Ok(whole);
        }
        let (start, end) = self.ends(&whole, ty, span)?;
        let (name, types) = if ty.is(Con::Str) {
            ("substring", &[][..])
        } else {
            ("sublist", &ty.arguments()[..1])
        };
        self.call_library(name, types, vec![whole, single(start), single(end)])
    }

    /// Where a range starts in a list or a string, and where it ends.
    pub(super) fn ends(
        &mut self,
        whole: &[Part],
        ty: &Ty,
        Span { start, end, is_inclusive }: Span,
    ) -> Result<(Expr, Expr)> {
        let end = match end.map(|end| self.fit(end, Type::SIZE)) {
            Some(end) => self.temporary(end.plus(is_inclusive.into())),
            None if ty.is(Con::Str) => {
                self.call_library("byte_length", &[], vec![whole.to_vec()])?[0].leaf().clone()
            }
            None => self.length(whole, ty),
        };
        Ok((start.map_or(Expr::size(0), |start| self.fit(start, Type::SIZE)), end))
    }

    pub(super) fn length(&mut self, list: &[Part], ty: &Ty) -> Expr {
        match ty.length() {
            Some(length) => Expr::size(length),
            None => self.temporary(Op::Length.on(Type::SIZE, [list[0].leaf().clone()])),
        }
    }
}

fn is_temporary(expr: &tree::Expr) -> bool {
    match &expr.kind {
        ExprKind::Field(base, _) | ExprKind::Index(base, _) => is_temporary(base),
        ExprKind::Const(_) => true,
        _ => !expr.is_place(),
    }
}

/// The place of one item of a list.
pub(super) fn elements(arrays: &[Part], index: &Expr, check: Check) -> Value {
    leaves(arrays)
        .map(|array| {
            Part::Leaf(Op::Index(check).exactly(array.ty.element(), [array.clone(), index.clone()]))
        })
        .collect()
}
