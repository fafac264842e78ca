//! Closures and iterators that change as they are used. A copy of one needs variables of its own.

use super::iterators::Iter;
use super::{Lower, Part, Value};
use crate::ir::Expr;
use crate::refusal::Result;
use crate::tree::Arithmetic;
use std::rc::Rc;

impl Part {
    fn has_state(&self) -> bool {
        match self {
            Self::Closure(closure) => {
                closure.0.is_move && closure.0.captures.iter().any(|local| local.is_mutable)
            }
            Self::Iter(items) => items.has_state(),
            _ => false,
        }
    }
}

impl Iter {
    fn has_state(&self) -> bool {
        match self {
            Self::Range(..) | Self::Items { .. } => false,
            Self::Cursor(..) | Self::Once(..) => true,
            Self::Optional(value, _) => value.iter().any(Part::has_state),
            Self::Map(inner, function)
            | Self::Filter(inner, function)
            | Self::FilterMap(inner, function)
            | Self::FlatMap(inner, function)
            | Self::MapWhile(inner, function) => inner.has_state() || function.0.has_state(),
            Self::Zip(left, right) | Self::Chain(left, right) => {
                left.has_state() || right.has_state()
            }
            Self::Cloned(inner, _)
            | Self::Enumerate(inner)
            | Self::Rev(inner)
            | Self::Skip(inner, _)
            | Self::Take(inner, _)
            | Self::StepBy(inner, _) => inner.has_state(),
        }
    }
}

impl Lower<'_, '_> {
    /// A copy whose closures go on by themselves. Iterators are not `Copy`, so only a clone's do.
    pub(super) fn forked(&mut self, value: Value, is_clone: bool) -> Result<Value> {
        value.into_iter().map(|part| self.fork(part, is_clone)).collect()
    }

    fn fork(&mut self, part: Part, is_clone: bool) -> Result<Part> {
        Ok(match &part {
            Part::Closure(closure) if part.has_state() => {
                let (code, mut frame) = (**closure).clone();
                for local in code.captures.iter().filter(|local| local.is_mutable) {
                    let Some(place) = frame.locals.get_mut(&local.id) else { continue };
                    let value = self.read(place);
                    let value = self.duplicate(value, &local.ty, is_clone)?;
                    let value = self.forked(value, is_clone)?;
                    *place = self.held(&local.name, value, &local.ty)?;
                }
                Part::Closure(Rc::new((code, frame)))
            }
            Part::Iter(items) if is_clone && items.has_state() => {
                Part::Iter(Rc::new(match &**items {
                    Iter::Cursor(inner, position) if !inner.has_state() => {
                        Iter::Cursor(Rc::clone(inner), self.counter("position", position.clone()))
                    }
                    Iter::Once(inner, depth) if !inner.has_state() => {
                        Iter::Once(Rc::clone(inner), depth.clone())
                    }
                    _ => {
                        return self.refuse(
                            "an iterator like this cannot be cloned in the export",
                            "collect it into a `Vec` first, and iterate over that",
                        );
                    }
                }))
            }
            _ => part,
        })
    }

    /// How many items an iterator has left. None is taken, and no closure is run.
    pub(super) fn remaining(&mut self, items: &Iter) -> Result<Expr> {
        match items {
            _ if items.is_indexed()
                && let Some(count) = self.count_of(items) =>
            {
                Ok(count)
            }
            Iter::Cursor(inner, position) => {
                let count = self.remaining(inner)?;
                Ok(self.temporary(count.binary(Arithmetic::Sub, position.clone())))
            }
            Iter::Cloned(inner, _)
            | Iter::Map(inner, _)
            | Iter::Enumerate(inner)
            | Iter::Rev(inner) => self.remaining(inner),
            _ => self.refuse(
                "the length of an iterator like this cannot be exported",
                "use `count`, or collect it into a `Vec` first",
            ),
        }
    }
}
