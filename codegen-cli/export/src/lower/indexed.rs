//! Iterators whose length is known, and whose items can be had by position.

use super::iterators::{Iter, Span};
use super::numbers::Bounds;
use super::places::elements;
use super::{Lower, Part, Value, single};
use crate::ir::{Check, Expr, Type};
use crate::refusal::Result;
use crate::tree::{Arithmetic, Comparison};
use crate::ty::Int;
use std::rc::Rc;

impl Iter {
    pub(super) fn is_indexed(&self) -> bool {
        match self {
            Self::Range(..) | Self::Items { .. } => true,
            Self::Cloned(inner, _)
            | Self::Map(inner, _)
            | Self::Enumerate(inner)
            | Self::Take(inner, _) => inner.is_indexed(),
            Self::Zip(left, right) => left.is_indexed() && right.is_indexed(),
            // A long range's length is cut short, so its last item cannot be found from it.
            Self::Rev(inner) => {
                inner.is_indexed() && !matches!(**inner, Self::Range(Span { end: None, .. }, _))
            }
            // Rust runs closures on the items that these pass over.
            Self::Skip(inner, _) | Self::StepBy(inner, _) => inner.is_plain(),
            _ => false,
        }
    }

    /// Whether it is indexed, and runs none of the user's code.
    pub(super) fn is_plain(&self) -> bool {
        match self {
            Self::Map(..) => false,
            Self::Cloned(inner, _)
            | Self::Enumerate(inner)
            | Self::Take(inner, _)
            | Self::Rev(inner) => self.is_indexed() && inner.is_plain(),
            Self::Zip(left, right) => left.is_plain() && right.is_plain(),
            _ => self.is_indexed(),
        }
    }
}

impl Lower<'_, '_> {
    fn least(&mut self, left: Expr, right: Expr) -> Expr {
        let (is_less, (a, b)) = (
            self.compare_numbers(Comparison::Lt, left.clone(), right.clone()),
            (self.bounds(&left), self.bounds(&right)),
        );
        self.bounded(is_less.select(left, right), Bounds(a.0.min(b.0), a.1.min(b.1)))
    }

    /// How many items an indexed iterator has, unless they are endless.
    pub(super) fn count_of(&mut self, items: &Iter) -> Option<Expr> {
        let count = match items {
            Iter::Range(Span { start, end, is_inclusive }, _) => {
                let (mut start, mut end) = (start.clone()?, end.clone()?);
                let difference = Bounds(
                    self.bounds(&end).0 - self.bounds(&start).1,
                    self.bounds(&end).1 - self.bounds(&start).0 + i128::from(*is_inclusive),
                );
                let is_small = start.ty == Type::SIZE
                    || end.ty == Type::SIZE
                    || (difference.1 <= i32::MAX.into()
                        && self.bounds(&start).union(self.bounds(&end)).fits(Type::INT));
                let has_items = self.compare_numbers(
                    if *is_inclusive { Comparison::Le } else { Comparison::Lt },
                    start.clone(),
                    end.clone(),
                );
                (start, end) = match is_small {
                    true if start.ty == Type::SIZE || end.ty == Type::SIZE => {
                        (self.saturate(start), self.saturate(end))
                    }
                    true => (self.convert(start, Int::I32), self.convert(end, Int::I32)),
                    false => (self.convert(start, Int::U64), self.convert(end, Int::U64)),
                };
                let count = end.binary(Arithmetic::Sub, start);
                let count = if is_small { count } else { self.temporary(count) };
                let count = if is_small { count } else { self.saturate(count) };
                let count = self.temporary(count);
                let is_at_limit = *is_inclusive && difference.1 >= i32::MAX.into();
                let count = if is_at_limit {
                    self.least(count.clone(), Expr::int((i32::MAX - 1).into(), count.ty))
                } else {
                    count
                };
                let count = self.temporary(count.plus(i128::from(*is_inclusive)));
                let count = if count.ty == Type::INT {
                    crate::ir::Op::Retype.on(Type::SIZE, [count])
                } else {
                    count
                };
                if difference.0 >= 0 && is_small {
                    count
                } else {
                    has_items.select(count, Expr::size(0))
                }
            }
            Iter::Items { start, end, .. } => end.clone().binary(Arithmetic::Sub, start.clone()),
            Iter::Cloned(inner, _)
            | Iter::Map(inner, _)
            | Iter::Enumerate(inner)
            | Iter::Rev(inner) => self.count_of(inner)?,
            Iter::Zip(left, right) => [self.count_of(left), self.count_of(right)]
                .into_iter()
                .flatten()
                .reduce(|a, b| self.least(a, b))?,
            Iter::Take(inner, limit) => {
                self.count_of(inner).map_or(limit.clone(), |count| self.least(count, limit.clone()))
            }
            Iter::Skip(inner, skipped) => {
                let count = self.count_of(inner)?;
                let has_more = self.compare_numbers(Comparison::Gt, count.clone(), skipped.clone());
                has_more.select(count.binary(Arithmetic::Sub, skipped.clone()), Expr::size(0))
            }
            Iter::StepBy(inner, step) => {
                let count = self.count_of(inner)?;
                let has_items = self.compare_numbers(Comparison::Gt, count.clone(), Expr::size(0));
                has_items.select(
                    count.plus(-1).binary(Arithmetic::Div, step.clone()).plus(1),
                    Expr::size(0),
                )
            }
            _ => unreachable!("only indexed iterators are counted"),
        };
        let bounds = Some(self.bounds(&count)).filter(|bounds| bounds.0 >= 0);
        Some(self.bounded(count, bounds.unwrap_or(Bounds::LENGTH)))
    }

    /// The most items that an iterator can have, if that is known and worth making room for.
    pub(super) fn room_for(&mut self, items: &Iter) -> Option<Expr> {
        const WORTH_IT: i128 = 4_096;
        match items {
            _ if items.is_indexed() => self.count_of(items),
            Iter::Filter(inner, _) | Iter::FilterMap(inner, _) | Iter::MapWhile(inner, _) => {
                let room = self.room_for(inner)?;
                (inner.reads_a_list() || self.bounds(&room).1 <= WORTH_IT).then_some(room)
            }
            Iter::Cloned(inner, _)
            | Iter::Map(inner, _)
            | Iter::Enumerate(inner)
            | Iter::Rev(inner)
            | Iter::Skip(inner, _)
            | Iter::Take(inner, _)
            | Iter::StepBy(inner, _) => self.room_for(inner),
            _ => None,
        }
    }

    pub(super) fn item_at(&mut self, items: &Iter, index: &Expr) -> Result<Value> {
        let (inner, index) = match items {
            Iter::Range(span, ty) => {
                let (own, start) = (
                    self.leaf_type(ty)?.as_int().unwrap_or(Int::I32),
                    span.start.clone().unwrap_or(Expr::size(0)),
                );
                let offset = self.convert(index.clone(), own);
                let ty = if ty.is_number() { ty.clone() } else { crate::ty::Con::Int(own).into() };
                return Ok(single(self.arithmetic(Arithmetic::Add, start, offset, &ty)));
            }
            Iter::Items { arrays, start, is_mutable, .. } => {
                let index = self
                    .bounded(start.clone().binary(Arithmetic::Add, index.clone()), Bounds::LENGTH);
                return Ok(self.element(arrays, &index, *is_mutable));
            }
            Iter::Cloned(inner, ty) => {
                return self.item_at(inner, index).and_then(|item| self.duplicate(item, ty, true));
            }
            Iter::Map(inner, function) => {
                return self.item_at(inner, index).and_then(|item| self.apply(function, item));
            }
            Iter::Enumerate(inner) => {
                return Ok([single(index.clone()), self.item_at(inner, index)?].concat());
            }
            Iter::Zip(left, right) => {
                return Ok([self.item_at(left, index)?, self.item_at(right, index)?].concat());
            }
            Iter::Take(inner, _) => (inner, index.clone()),
            Iter::Skip(inner, skipped) => {
                (inner, index.clone().binary(Arithmetic::Add, skipped.clone()))
            }
            Iter::StepBy(inner, step) => {
                (inner, index.clone().binary(Arithmetic::Mul, step.clone()))
            }
            Iter::Rev(inner)
                if let Iter::Range(Span { end: Some(end), is_inclusive, .. }, ty) = &**inner
                    && ty.is_number() =>
            {
                let own = self.leaf_type(ty)?.as_int().unwrap_or(Int::I32);
                let offset =
                    self.bounded(index.clone().plus(i128::from(!is_inclusive)), Bounds::LENGTH);
                let offset = self.convert(offset, own);
                return Ok(single(self.arithmetic(Arithmetic::Sub, end.clone(), offset, ty)));
            }
            Iter::Rev(inner) => (
                inner,
                self.count_of(inner)
                    .unwrap_or(Expr::size(0))
                    .plus(-1)
                    .binary(Arithmetic::Sub, index.clone()),
            ),
            _ => unreachable!("only indexed iterators have items by position"),
        };
        let index = self.bounded(index, Bounds::LENGTH);
        self.item_at(inner, &index)
    }

    pub(super) fn element(&mut self, arrays: &[Part], index: &Expr, is_mutable: bool) -> Value {
        let place = elements(arrays, index, Check::None);
        if is_mutable { vec![Part::Place(Rc::new(place))] } else { self.read(&place) }
    }

    /// What is left of a list's items after `skip` or `take`, so that no index need be adjusted.
    pub(super) fn narrowed(&mut self, items: &Iter, count: &Expr, is_skip: bool) -> Option<Iter> {
        let Iter::Items { arrays, start, end, is_mutable } = items else { return None };
        if start.int_value() != Some(0) {
            return None;
        }
        let (start, end) = if is_skip {
            (count.clone(), end.clone())
        } else {
            (start.clone(), self.least(end.clone(), count.clone()))
        };
        Some(Iter::Items { arrays: arrays.clone(), start, end, is_mutable: *is_mutable })
    }
}

impl Iter {
    fn reads_a_list(&self) -> bool {
        match self {
            Self::Items { .. } => true,
            Self::Zip(left, right) => left.reads_a_list() || right.reads_a_list(),
            Self::Cloned(inner, _)
            | Self::Map(inner, _)
            | Self::Filter(inner, _)
            | Self::FilterMap(inner, _)
            | Self::Enumerate(inner)
            | Self::Rev(inner)
            | Self::Skip(inner, _) => inner.reads_a_list(),
            _ => false,
        }
    }
}
