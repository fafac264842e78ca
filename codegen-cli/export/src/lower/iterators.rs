//! Iterators. A chain of them is a value at export time, and becomes one loop when it is consumed.

use super::numbers::Bounds;
use super::{Lower, Part, Value, single};
use crate::ir::{Expr, Label, Op, StmtKind, Type};
use crate::refusal::Result;
use crate::tree::{self, Arithmetic, Comparison};
use crate::ty::{Con, Int, Ty};
use std::cell::Cell;
use std::rc::Rc;

/// The ends of a range.
#[derive(Clone)]
pub(super) struct Span {
    pub(super) start: Option<Expr>,
    pub(super) end: Option<Expr>,
    pub(super) is_inclusive: bool,
}

/// A closure, with the type of its result.
pub(super) type Function = (Part, Ty);

pub(super) enum Iter {
    Range(Span, Ty),
    /// Items of parallel arrays from one index to another, by mutable reference or by value.
    Items {
        arrays: Value,
        start: Expr,
        end: Expr,
        is_mutable: bool,
    },
    /// What an `Option` of this type holds.
    Optional(Value, Ty),
    Cloned(Rc<Iter>, Ty),
    Map(Rc<Iter>, Function),
    Filter(Rc<Iter>, Function),
    FilterMap(Rc<Iter>, Function),
    FlatMap(Rc<Iter>, Function),
    MapWhile(Rc<Iter>, Function),
    Enumerate(Rc<Iter>),
    Zip(Rc<Iter>, Rc<Iter>),
    Chain(Rc<Iter>, Rc<Iter>),
    Rev(Rc<Iter>),
    Skip(Rc<Iter>, Expr),
    Take(Rc<Iter>, Expr),
    StepBy(Rc<Iter>, Expr),
    /// One in a variable, with the variable that says how far it has come.
    Cursor(Rc<Iter>, Expr),
    /// One in a variable that cannot keep its place, with the depth of loops that it may be used at.
    Once(Rc<Iter>, Cell<Option<usize>>),
}

/// Takes one item.
pub(super) type Consumer<'c, 'p, 's> = &'c mut dyn FnMut(&mut Lower<'p, 's>, Value) -> Result<()>;

impl<'p, 's> Lower<'p, 's> {
    pub(super) fn span(&mut self, ends: &[Part], ty: &Ty) -> Result<Span> {
        let fields = self.program.fields(ty.unshared(), 0)?;
        let end = |name: &str| {
            fields
                .iter()
                .position(|(own, _)| own == name)
                .map(|position| ends[position].leaf().clone())
        };
        Ok(Span {
            start: end("start"),
            end: end("end").or_else(|| end("last")),
            is_inclusive: end("last").is_some(),
        })
    }

    /// `IntoIterator::into_iter`.
    pub(super) fn iterate(&mut self, source: &tree::Expr) -> Result<Rc<Iter>> {
        if let (tree::ExprKind::Borrow(slice), true) = (&source.kind, source.ty.is(Con::Mut))
            && let tree::ExprKind::Slice(list, range) = &slice.kind
        {
            let (arrays, span) = self.sliced(list, range)?;
            return self.iterate_part(arrays, &list.ty, span);
        }
        // Nothing can change an array that is in no variable, so that needs no copy.
        let is_unowned = matches!(source.kind, tree::ExprKind::List(_) | tree::ExprKind::Const(_))
            && source.ty.is(Con::List);
        let is_flat = is_unowned
            && self.layout(&source.ty)?.iter().all(|slot| slot.ty.is_some_and(|ty| ty.rank == 1));
        let (mut value, mut ty) =
            (if is_flat { self.shared(source)? } else { self.value(source)? }, &source.ty);
        while ty.is_reference() {
            value = if ty.is(Con::Mut) { self.referent(&value[0], ty.inner())? } else { value };
            ty = ty.inner();
        }
        let is_mutable = source.ty.is(Con::Mut);
        Ok(Rc::new(match ty.con() {
            Some(Con::List) => {
                let arrays = self.read(&value);
                Iter::Items {
                    start: Expr::size(0),
                    end: self.length(&arrays, ty),
                    arrays,
                    is_mutable,
                }
            }
            Some(con) if con != self.program.library_type("Option") => {
                if is_mutable {
                    return self.refuse(
                        "the export cannot go on with a range from where it stopped",
                        "keep an iterator in the variable: `(start..end).into_iter()`",
                    );
                }
                let ends = self.read(&value);
                Iter::Range(self.span(&ends, ty)?, ty.inner().clone())
            }
            _ if is_mutable => {
                return self.refuse(
                    "iterating over a mutable `Option` cannot be exported",
                    "use `if let`",
                );
            }
            _ => Iter::Optional(self.read(&value), ty.clone()),
        }))
    }

    /// The items of part of a list, by mutable reference.
    pub(super) fn iterate_part(&mut self, arrays: Value, ty: &Ty, span: Span) -> Result<Rc<Iter>> {
        let (start, end) = self.checked_ends(&arrays, ty, span)?;
        Ok(Rc::new(Iter::Items { arrays, start, end, is_mutable: true }))
    }

    pub(super) fn iter_of(&self, part: &Part) -> Result<Rc<Iter>> {
        match part {
            Part::Iter(items) => Ok(Rc::clone(items)),
            Part::Place(place) => self.iter_of(&place[0]),
            _ => self.unknown_referent(),
        }
    }

    /// An iterator as a mutable variable holds it.
    pub(super) fn resumable(&mut self, items: Rc<Iter>) -> Rc<Iter> {
        Rc::new(match *items {
            Iter::Cursor(..) | Iter::Once(..) => return items,
            _ if items.is_indexed() => Iter::Cursor(items, self.counter("position", Expr::size(0))),
            _ => Iter::Once(items, Cell::new(Some(self.unit.loop_depth))),
        })
    }

    pub(super) fn apply(&mut self, (closure, result): &Function, item: Value) -> Result<Value> {
        self.joined(result, |lower, sink| lower.run_closure(closure, vec![item], sink))
    }

    pub(super) fn drive_part(&mut self, items: &Part, consume: Consumer<'_, 'p, 's>) -> Result<()> {
        self.drive(&*self.iter_of(items)?, false, consume)
    }

    /// Emits the loop that gives each item to `consume`.
    fn drive(
        &mut self,
        items: &Iter,
        backwards: bool,
        consume: Consumer<'_, 'p, 's>,
    ) -> Result<()> {
        match items {
            Iter::Range(span, ty) if !backwards || span.end.is_some() => {
                self.count(span, ty, backwards, consume)
            }
            Iter::Optional(value, ty) => self.unwrap(value, ty, consume, |_| Ok(())),
            Iter::Cloned(inner, ty) => self.drive(inner, backwards, &mut |lower, item| {
                lower.duplicate(item, ty, true).and_then(|item| consume(lower, item))
            }),
            Iter::Map(inner, function) => self.drive(inner, backwards, &mut |lower, item| {
                lower.apply(function, item).and_then(|item| consume(lower, item))
            }),
            Iter::Filter(inner, function) => self.drive(inner, backwards, &mut |lower, item| {
                let is_wanted = lower.apply(function, item.clone())?;
                lower.when(is_wanted[0].leaf().clone(), |lower| consume(lower, item))
            }),
            Iter::FilterMap(inner, function) => self.drive(inner, backwards, &mut |lower, item| {
                let found = lower.apply(function, item)?;
                lower.unwrap(&found, &function.1, consume, |_| Ok(()))
            }),
            Iter::FlatMap(inner, function) => self.drive(inner, backwards, &mut |lower, item| {
                let items = lower.apply(function, item)?;
                lower.drive(&*lower.iter_of(&items[0])?, backwards, consume)
            }),
            Iter::Chain(first, second) => {
                let order = if backwards { [second, first] } else { [first, second] };
                order.into_iter().try_for_each(|items| self.drive(items, backwards, consume))
            }
            Iter::Rev(inner) => self.drive(inner, !backwards, consume),
            Iter::Skip(inner, count) | Iter::Take(inner, count)
                if let Some(part) =
                    self.narrowed(inner, count, matches!(items, Iter::Skip(..))) =>
            {
                self.walk(&part, backwards, consume)
            }
            Iter::Once(inner, depth) if depth.take() == Some(self.unit.loop_depth) => {
                self.drive(inner, backwards, consume)
            }
            Iter::Once(..) => self.refuse(
                "the export cannot go on with an iterator like this from where it stopped",
                "collect it into a `Vec` first, and iterate over that",
            ),
            _ if items.is_indexed() => self.walk(items, backwards, consume),
            _ if backwards => self.refuse(
                "this iterator cannot be run backwards in the export",
                "collect it into a `Vec` first",
            ),
            _ => self.labelled(|lower, end| lower.drive_counted(items, end, consume)),
        }
    }

    /// The adaptors that count what an iterator without indexes gives them.
    fn drive_counted(
        &mut self,
        items: &Iter,
        end: Label,
        consume: Consumer<'_, 'p, 's>,
    ) -> Result<()> {
        if let Iter::MapWhile(inner, function) = items {
            return self.drive(inner, false, &mut |lower, item| {
                let found = lower.apply(function, item)?;
                lower.unwrap(&found, &function.1, consume, |lower| {
                    lower.break_if(Expr::bool(true), end)
                })
            });
        }
        let (inner, counter) = match items {
            Iter::Cursor(_, position) => (None, position.clone()),
            Iter::Zip(left, right) if !left.is_indexed() && !right.is_indexed() => {
                return self.refuse(
                    "one side of a `zip` must be a list or a range in the export",
                    "collect one of them into a `Vec` first",
                );
            }
            Iter::Zip(inner, other) | Iter::Zip(other, inner) if other.is_indexed() => {
                (Some(inner), self.counter("index", Expr::size(0)))
            }
            Iter::Enumerate(inner)
            | Iter::Skip(inner, _)
            | Iter::Take(inner, _)
            | Iter::StepBy(inner, _) => (Some(inner), self.counter("count", Expr::size(0))),
            _ => unreachable!("the others are driven without a count"),
        };
        let indexed = match items {
            Iter::Cursor(indexed, _) => Some(indexed),
            Iter::Zip(left, right) => Some(if right.is_indexed() { right } else { left }),
            _ => None,
        };
        let length = indexed.and_then(|indexed| self.count_of(indexed));
        if let Iter::Take(_, limit) = items {
            let is_empty = self.compare_numbers(Comparison::Eq, limit.clone(), Expr::size(0));
            self.break_if(is_empty, end)?;
        }
        let mut step = |lower: &mut Self, item: Value| {
            let count = lower.bounded(counter.clone(), Bounds::LENGTH);
            let is_over = length.clone().map_or(Expr::bool(false), |length| {
                lower.compare_numbers(Comparison::Ge, count.clone(), length)
            });
            lower.break_if(is_over, end)?;
            lower.increment(&counter);
            let other = indexed.map_or(Ok(Vec::new()), |indexed| lower.item_at(indexed, &count))?;
            let is_wanted = match items {
                Iter::Skip(_, skipped) => {
                    lower.compare_numbers(Comparison::Ge, count.clone(), skipped.clone())
                }
                Iter::StepBy(_, step) => lower.temporary(
                    count
                        .clone()
                        .binary(Arithmetic::Rem, step.clone())
                        .compare(Comparison::Eq, Expr::size(0)),
                ),
                _ => Expr::bool(true),
            };
            let item = match items {
                Iter::Enumerate(_) => [single(count), item].concat(),
                Iter::Zip(_, right) if !right.is_indexed() => [other, item].concat(),
                _ => [item, other].concat(),
            };
            lower.when(is_wanted, |lower| consume(lower, item))?;
            match items {
                Iter::Take(_, limit) => {
                    lower.break_if(counter.clone().compare(Comparison::Eq, limit.clone()), end)
                }
                _ => Ok(()),
            }
        };
        match inner {
            Some(inner) => self.drive(inner, false, &mut step),
            None => self.repeat(Vec::new(), |lower, _| step(lower, Vec::new())),
        }
    }

    fn unwrap(
        &mut self,
        option: &[Part],
        ty: &Ty,
        consume: Consumer<'_, 'p, 's>,
        otherwise: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let is_some = self.is_variant(option, ty, 1)?;
        self.branch(
            is_some,
            |lower| lower.project(option, ty, 1, 0).and_then(|item| consume(lower, item)),
            otherwise,
        )
    }

    fn walk(&mut self, items: &Iter, backwards: bool, consume: Consumer<'_, 'p, 's>) -> Result<()> {
        let (start, end) = match items {
            Iter::Items { start, end, .. } => (start.clone(), Some(end.clone())),
            _ => (Expr::size(0), self.count_of(items)),
        };
        self.count(
            &Span { start: Some(start), end, is_inclusive: false },
            &Ty::size(),
            backwards,
            &mut |lower, index| {
                let item = match items {
                    Iter::Items { arrays, is_mutable, .. } => {
                        lower.element(arrays, index[0].leaf(), *is_mutable)
                    }
                    _ => lower.item_at(items, index[0].leaf())?,
                };
                consume(lower, item)
            },
        )
    }

    /// A loop over a range. Its counter never faults, whatever the type.
    fn count(
        &mut self,
        span: &Span,
        ty: &Ty,
        backwards: bool,
        consume: Consumer<'_, 'p, 's>,
    ) -> Result<()> {
        let own = self.leaf_type(ty)?;
        let work = if Bounds::of(own).fits(Type::INT) { Type::INT } else { own };
        let [start, end] =
            [&span.start, &span.end].map(|end| end.clone().map(|end| self.counted(end, own, work)));
        let start = start.unwrap_or(Expr::zero(work));
        let (low, high) =
            (self.bounds(&start), end.as_ref().map_or(Bounds::of(own), |end| self.bounds(end)));
        let (bounds, limits) = (
            Bounds(low.0, (high.1 - i128::from(!span.is_inclusive && end.is_some())).max(low.0)),
            Bounds::of(work),
        );
        let counter = self.fixed_variable(if own == Type::SIZE { "i" } else { "" }, work, bounds);
        let assign = |variable: &Expr, value: Expr| StmtKind::Assign(variable.clone(), value);
        let compare =
            |comparison: Comparison, end: &Expr| counter.clone().compare(comparison, end.clone());
        let mut step = vec![assign(&counter, counter.clone().plus(if backwards { -1 } else { 1 }))];

        let (first, goes_on) = match end {
            None => (start, Expr::bool(true)),
            Some(end) if !backwards && !span.is_inclusive => (start, compare(Comparison::Lt, &end)),
            Some(end) if !backwards && (high.1 < limits.1 || own == Type::SIZE) => {
                (start, compare(Comparison::Le, &end))
            }
            Some(end)
                if backwards && (low.0 > limits.0 && high.0 > limits.0 || own == Type::SIZE) =>
            {
                (end.plus(i128::from(span.is_inclusive) - 1), compare(Comparison::Ge, &start))
            }
            // The counter may wrap after the last item, so the test comes before the step.
            Some(end) => {
                let more = self.counter(
                    "more",
                    start.clone().compare(
                        if span.is_inclusive { Comparison::Le } else { Comparison::Lt },
                        end.clone(),
                    ),
                );
                step.insert(
                    0,
                    assign(
                        &more,
                        if backwards {
                            compare(Comparison::Gt, &start)
                        } else {
                            compare(Comparison::Lt, &end)
                        },
                    ),
                );
                (if backwards { end.plus(i128::from(span.is_inclusive) - 1) } else { start }, more)
            }
        };
        self.emit(assign(&counter, first));
        self.repeat(step, |lower, end| {
            lower.break_if(goes_on.not(), end)?;
            let item = lower.convert_exactly(counter, own.as_int().unwrap_or(Int::I32));
            consume(lower, single(item))
        })
    }

    /// An end of a range, as its loop's counter has it.
    pub(super) fn counted(&mut self, end: Expr, own: Type, work: Type) -> Expr {
        if own != Type::SIZE {
            return self.temporary(end.cast(work));
        }
        let end = self.saturate(end);
        self.temporary(Op::Retype.on(work, [end]))
    }

    /// No loop in Udon lasts for more rounds than an `int` can count.
    pub(super) fn saturate(&mut self, count: Expr) -> Expr {
        let most = Expr::int(i32::MAX.into(), count.ty);
        match count.ty {
            Type::SIZE if self.bounds(&count).0 >= 0 => count,
            Type::SIZE => self.temporary(Op::Saturate.on(Type::SIZE, [count])),
            _ => {
                let least = self.bounded(
                    count.clone().compare(Comparison::Lt, most.clone()).select(count, most),
                    Bounds::LENGTH,
                );
                self.convert_exactly(least, Int::Size)
            }
        }
    }
}
