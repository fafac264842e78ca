//! Makes types agree, with the borrows and conversions that Rust leaves unwritten.

use super::Infer;
use crate::program::{Bound, BoundKind};
use crate::refusal::{At, Result};
use crate::tree::{Expr, ExprKind};
use crate::ty::{Con, Ty, Unknown};

impl Expr {
    /// The place behind all its references.
    pub(super) fn dereferenced(mut self) -> Self {
        while self.ty.is_reference() {
            self = self.deref_once();
        }
        self
    }

    pub(super) fn deref_once(self) -> Self {
        let (ty, at) = (self.ty.inner().clone(), self.at);
        ExprKind::Deref(Box::new(self)).typed(ty, at)
    }

    /// `reference` is [`Con::Ref`] or [`Con::Mut`].
    pub(super) fn borrowed(self, reference: Con) -> Self {
        let (ty, at) = (self.ty.within(reference), self.at);
        ExprKind::Borrow(Box::new(self)).typed(ty, at)
    }
}

/// How many of a type's outer references are mutable.
fn mutable_depth(ty: &Ty) -> usize {
    if ty.is_reference() { usize::from(ty.is(Con::Mut)) + mutable_depth(ty.inner()) } else { 0 }
}

impl Infer<'_, '_> {
    pub(super) fn unify(&self, found: &Ty, expected: &Ty, at: At) -> Result<()> {
        if found.unify(expected) {
            return Ok(());
        }
        let (found, expected) = (self.program.spell(found), self.program.spell(expected));
        at.refuse(
            format!("the exporter expected `{expected}` here, and found `{found}`"),
            "convert or borrow the value explicitly",
        )
    }

    pub(super) fn coerce(&mut self, mut expr: Expr, expected: &Ty) -> Result<Expr> {
        if expected.is(Con::Iter) && expr.ty.con().is_some() {
            expr = self.iterator(expr)?;
        } else if expected.is_reference()
            && mutable_depth(&expr.ty) > mutable_depth(expected)
            && expected.bare().con().is_some()
            || expected.is(Con::Ref) && expr.ty.is(Con::Mut)
        {
            expr = expr.dereferenced().borrowed(if expected.is(Con::Mut) {
                Con::Mut
            } else {
                Con::Ref
            });
        }
        if !expected.is(Con::Never) {
            self.unify(&expr.ty, expected, expr.at)?;
        }
        Ok(expr)
    }

    /// A type that must be known by now, as a receiver's must.
    pub(super) fn known(&mut self, ty: &Ty, at: At) -> Result<Con> {
        if ty.bare().unknown_kind() == Some(Unknown::Any) {
            self.solve();
        }
        let refusal = || {
            at.refusal(
                "the exporter cannot tell this value's type",
                "state the type where the value is declared",
            )
        };
        ty.bare().con_or_default().ok_or_else(refusal)
    }

    /// What iterating over a type gives.
    pub(super) fn item_of(&mut self, ty: &Ty) -> Option<Ty> {
        let (bare, reference) = (ty.bare(), ty.con().filter(|_| ty.is_reference()));
        let borrowed =
            || reference.map_or(bare.inner().clone(), |reference| bare.inner().within(reference));
        match bare.con()? {
            Con::Iter => Some(bare.inner().clone()),
            Con::List => Some(borrowed()),
            con if con == self.program.library_type("Option") => Some(borrowed()),
            con if ["Range", "RangeInclusive", "RangeFrom"]
                .iter()
                .any(|name| self.program.library_type(name) == con) =>
            {
                Some(bare.inner().clone())
            }
            _ => None,
        }
    }

    pub(super) fn iterator(&mut self, expr: Expr) -> Result<Expr> {
        let (con, at) = (self.known(&expr.ty, expr.at)?, expr.at);
        match self.item_of(&expr.ty) {
            _ if con == Con::Iter => Ok(expr.dereferenced()),
            Some(item) => Ok(ExprKind::IntoIter(Box::new(expr)).typed(item.within(Con::Iter), at)),
            None => at.refuse(
                format!("iterating over `{}` cannot be exported", self.program.spell(&expr.ty)),
                "iterate over a list or a range, or use a `while` loop",
            ),
        }
    }

    /// Learns what it can from the bounds that were waiting.
    pub(super) fn solve(&mut self) {
        loop {
            let mut pending = std::mem::take(&mut self.pending);
            let before = pending.len();
            pending.retain(|bound| !self.apply(bound));
            self.pending = pending;
            if self.pending.len() == before {
                return;
            }
        }
    }

    pub(super) fn require(&mut self, bound: Bound) {
        if !self.apply(&bound) {
            self.pending.push(bound);
        }
    }

    /// Returns whether the bound has told all that it can. If it fails, a use of the types will too.
    fn apply(&mut self, Bound { kind, subject, other }: &Bound) -> bool {
        match kind {
            BoundKind::Same => _ = subject.unify(other),
            BoundKind::Sum if other.bare().unknown_kind() == Some(Unknown::Any) => return false,
            BoundKind::Sum => _ = subject.unify(other.bare()),
            BoundKind::Fails(name) if subject.con_or_default().is_some() => {
                let found = self.program.associated(subject, name, self.program.library_module());
                let signature = found.first().and_then(|&id| self.program.signature(id).ok());
                let error = signature.as_ref().and_then(|own| own.result.arguments().get(1));
                _ = error.map(|error| error.unify(other));
            }
            _ if subject.bare().con().is_none() => return false,
            BoundKind::Fails(_) => {}
            BoundKind::Range => _ = subject.arguments().first().map(|end| end.unify(other)),
            BoundKind::IntoIterator => {
                _ = self.item_of(subject).map(|item| item.unify(other.inner()))
            }
            BoundKind::FromIterator => {
                match (subject.con(), subject.arguments(), other.arguments()) {
                    (Some(Con::List), ..) => _ = subject.inner().unify(other),
                    (Some(Con::Adt(_)), ..) if other.con().is_none() => return false,
                    (Some(Con::Adt(_)), [collection, errors @ ..], [item, own_errors @ ..]) => {
                        errors.iter().zip(own_errors).for_each(|(a, b)| _ = a.unify(b));
                        return self.apply(&Bound {
                            kind: *kind,
                            subject: collection.clone(),
                            other: item.clone(),
                        });
                    }
                    _ => {}
                }
            }
        }
        true
    }
}
