//! Patterns. Testing one and binding its names are separate steps.

use super::iterators::Span;
use super::places::elements;
use super::{Lower, Part, Value, join_names};
use crate::ir::{Check, Expr};
use crate::refusal::Result;
use crate::tree::{self, BindingMode, Comparison, Local, Pat, PatKind};
use crate::ty::Con;
use std::rc::Rc;

/// What a pattern is matched against.
#[derive(Clone)]
pub(super) struct Subject {
    parts: Value,
    /// Whether something else has the same arrays, and may go on using them.
    is_shared: bool,
}

impl From<Value> for Subject {
    fn from(parts: Value) -> Self {
        Self { parts, is_shared: false }
    }
}

impl Pat {
    fn any(&self, is_wanted: &impl Fn(&PatKind) -> bool) -> bool {
        is_wanted(&self.kind) || self.children().into_iter().any(|child| child.any(is_wanted))
    }

    fn children(&self) -> Vec<&Pat> {
        match &self.kind {
            PatKind::Any | PatKind::Compare(_) => Vec::new(),
            PatKind::Bind(_, _, inner) => inner.as_deref().into_iter().collect(),
            PatKind::Deref(inner) => vec![inner],
            PatKind::Fields(_, fields) => fields.iter().map(|(_, field)| field).collect(),
            PatKind::Slice { before, rest, after } => {
                before.iter().chain(rest.as_deref()).chain(after).collect()
            }
            PatKind::Or(cases) => cases.iter().collect(),
        }
    }

    fn locals<'p>(&'p self, found: &mut Vec<&'p Rc<Local>>) {
        if let PatKind::Bind(local, ..) = &self.kind {
            found.push(local);
        }
        let count = if matches!(self.kind, PatKind::Or(_)) { 1 } else { usize::MAX };
        self.children().into_iter().take(count).for_each(|child| child.locals(found));
    }
}

impl Lower<'_, '_> {
    pub(super) fn subject<'t>(
        &mut self,
        expr: &tree::Expr,
        patterns: impl IntoIterator<Item = &'t Pat>,
    ) -> Result<Subject> {
        let borrows = |pattern: &Pat| {
            pattern.any(&|kind| matches!(kind, PatKind::Bind(_, BindingMode::Mut, _)))
        };
        let parts = if patterns.into_iter().any(borrows) {
            self.mutable_place(expr)?
        } else {
            self.shared(expr)?
        };
        // A constant is not moved from, `Copy` or not.
        let is_constant = parts.iter().any(|part| matches!(part, Part::Leaf(leaf) if leaf.ty.rank > 0 && leaf.is_fixed() && !leaf.is_unset()));
        let parts = if is_constant && !self.program.is_copy(&expr.ty)? {
            self.duplicate(parts, &expr.ty, false)?
        } else {
            parts
        };
        Ok(Subject {
            parts,
            is_shared: is_constant
                || (expr.is_place()
                    && !matches!(&expr.kind, tree::ExprKind::Local(local) if local.is_spent())),
        })
    }

    /// Tests a pattern, and binds its names if it holds.
    pub(super) fn matches(&mut self, pattern: &Pat, subject: &Subject) -> Result<Expr> {
        let holds = self.test(pattern, subject)?;
        self.when(holds.clone(), |lower| lower.bind_all(pattern, subject, false))?;
        Ok(holds)
    }

    /// The subpatterns of a pattern, each with its part of the subject. A slice's rest is left out.
    fn parts<'t>(
        &mut self,
        pattern: &'t Pat,
        subject: &Subject,
    ) -> Result<Vec<(&'t Pat, Subject)>> {
        let part = |parts: Value| Subject { parts, ..*subject };
        Ok(match &pattern.kind {
            PatKind::Bind(_, _, Some(inner)) => vec![(inner, subject.clone())],
            PatKind::Deref(inner) if pattern.ty.is(Con::Ref) => {
                vec![(inner, Subject { is_shared: true, ..subject.clone() })]
            }
            PatKind::Deref(inner) => vec![(
                inner,
                Subject { parts: self.referent(&subject.parts[0], &inner.ty)?, is_shared: true },
            )],
            PatKind::Fields(variant, fields) => {
                let project = |(position, field): &'t (usize, Pat)| {
                    Ok((
                        field,
                        part(self.project(&subject.parts, &pattern.ty, *variant, *position)?),
                    ))
                };
                fields.iter().map(project).collect::<Result<_>>()?
            }
            PatKind::Slice { before, after, .. } => {
                let (arrays, mut parts) = (self.read(&subject.parts), Vec::new());
                parts.extend(before.iter().enumerate().map(|(position, item)| {
                    (item, part(elements(&arrays, &Expr::size(position), Check::None)))
                }));
                for (position, item) in after.iter().enumerate() {
                    let index = self
                        .length(&arrays, &pattern.ty)
                        .plus(position as i128 - after.len() as i128);
                    parts
                        .push((item, part(elements(&arrays, &self.temporary(index), Check::None))));
                }
                parts
            }
            _ => Vec::new(),
        })
    }

    pub(super) fn test(&mut self, pattern: &Pat, subject: &Subject) -> Result<Expr> {
        let mut holds = Expr::bool(true);
        match &pattern.kind {
            PatKind::Compare(comparisons) => {
                for (comparison, other) in comparisons {
                    holds = self.and(holds, |lower| {
                        let (own, other) = (lower.read(&subject.parts), lower.shared(other)?);
                        lower.compare(*comparison, &own, &other, &pattern.ty)
                    })?;
                }
            }
            PatKind::Or(cases) => {
                return cases.iter().try_fold(Expr::bool(false), |holds, case| {
                    self.or(holds, |lower| lower.test(case, subject))
                });
            }
            PatKind::Fields(variant, _) => {
                holds = self.is_variant(&subject.parts, &pattern.ty, *variant)?
            }
            PatKind::Slice { before, rest, after } => {
                let (arrays, comparison) = (
                    self.read(&subject.parts),
                    if rest.is_some() { Comparison::Ge } else { Comparison::Eq },
                );
                let length = self.length(&arrays, &pattern.ty);
                holds = self.compare_numbers(
                    comparison,
                    length,
                    Expr::size(before.len() + after.len()),
                );
            }
            _ => {}
        }
        let is_refutable =
            |kind: &PatKind| !matches!(kind, PatKind::Any | PatKind::Bind(..) | PatKind::Deref(_));
        if !pattern.children().iter().any(|child| child.any(&is_refutable)) {
            return Ok(holds);
        }
        self.and(holds, |lower| {
            let parts = lower.parts(pattern, subject)?;
            parts.iter().try_fold(Expr::bool(true), |holds, (pattern, subject)| {
                lower.and(holds, |lower| lower.test(pattern, subject))
            })
        })
    }

    /// Binds the names of a pattern that is known to hold. A reader will look for `declared` ones.
    pub(super) fn bind_all(
        &mut self,
        pattern: &Pat,
        subject: &Subject,
        is_declared: bool,
    ) -> Result<()> {
        match &pattern.kind {
            _ if !pattern.any(&|kind| matches!(kind, PatKind::Bind(..))) => return Ok(()),
            PatKind::Bind(local, mode, _) => {
                let value = match mode {
                    BindingMode::Mut => vec![Part::Place(Rc::new(subject.parts.clone()))],
                    BindingMode::Move if subject.is_shared => {
                        self.take(&subject.parts, &local.ty)?
                    }
                    _ => self.read(&subject.parts),
                };
                self.bind(local, value, is_declared)?;
            }
            PatKind::Or(cases) => return self.bind_either(pattern, cases, subject),
            PatKind::Slice { before, rest: Some(rest), after }
                if !matches!(rest.kind, PatKind::Any) =>
            {
                if matches!(rest.kind, PatKind::Bind(_, BindingMode::Mut, _)) {
                    return self.refuse(
                        "a mutable borrow of the rest of a slice cannot be exported",
                        "use indexes",
                    );
                }
                let arrays = self.read(&subject.parts);
                let end = self.length(&arrays, &pattern.ty).plus(-(after.len() as i128));
                let span = Span {
                    start: Some(Expr::size(before.len())),
                    end: Some(self.temporary(end)),
                    is_inclusive: false,
                };
                let parts = self.part_of(arrays, &pattern.ty, span)?;
                self.bind_all(rest, &Subject { parts, ..*subject }, is_declared)?;
            }
            _ => {}
        }
        self.parts(pattern, subject)?
            .iter()
            .try_for_each(|(pattern, subject)| self.bind_all(pattern, subject, is_declared))
    }

    /// The alternatives bind the same names, so each puts its values in one place.
    fn bind_either(&mut self, pattern: &Pat, cases: &[Pat], subject: &Subject) -> Result<()> {
        let mut locals = Vec::new();
        pattern.locals(&mut locals);
        let places = locals
            .iter()
            .map(|local| self.variables(&local.name, &local.ty))
            .collect::<Result<Vec<_>>>()?;
        self.labelled(|lower, end| {
            for (position, case) in cases.iter().enumerate() {
                let holds = if position + 1 == cases.len() {
                    Expr::bool(true)
                } else {
                    lower.test(case, subject)?
                };
                lower.when(holds, |lower| {
                    lower.bind_all(case, subject, false)?;
                    for (local, place) in locals.iter().zip(&places) {
                        let value = lower.read(&lower.frame.locals[&local.id].clone());
                        lower.store(place, value)?;
                    }
                    lower.break_if(Expr::bool(true), end)
                })?;
            }
            Ok(())
        })?;
        self.frame.locals.extend(locals.iter().map(|local| local.id).zip(places));
        Ok(())
    }

    fn bind(&mut self, local: &Local, mut value: Value, is_declared: bool) -> Result<()> {
        if local.is_mutable {
            value = self.held(&local.name, value, &local.ty)?;
        }
        // The variables that hold the value take the local's name, unless they have a better one.
        for (slot, part) in
            self.layout(&local.ty)?.iter().zip(&value).filter(|_| !local.name.is_empty())
        {
            let Part::Leaf(leaf) = part else { continue };
            let Some(variable) = leaf.as_var().map(|id| &mut self.unit.variables[id.0]) else {
                continue;
            };
            variable.is_mutable |= local.is_mutable;
            let is_declared = is_declared && !self.frame.is_library;
            if !variable.is_declared
                && (variable.name.is_empty() || !self.frame.is_library)
                && &*local.name != "self"
            {
                (variable.name, variable.is_declared) =
                    (join_names(&local.name, &slot.name), is_declared);
            }
        }
        self.frame.locals.insert(local.id, value);
        Ok(())
    }

    /// `let pattern = value;`
    pub(super) fn declare(&mut self, pattern: &Pat, value: &tree::Expr) -> Result<()> {
        let subject = match pattern.kind {
            PatKind::Bind(_, BindingMode::Move, None) => self.value(value)?.into(),
            _ => self.subject(value, [pattern])?,
        };
        // A mutable borrow of an item panics where it is made, whether or not it is used.
        if let (Some(Con::Mut), [Part::Place(place)]) = (value.ty.con(), &subject.parts[..]) {
            self.read(&place[..place.len().min(1)]);
        }
        self.bind_all(pattern, &subject, true)
    }

    /// `let pattern;`
    pub(super) fn declare_unset(&mut self, pattern: &Pat) -> Result<()> {
        let mut locals = Vec::new();
        pattern.locals(&mut locals);
        for local in locals {
            let place = self.variables(&local.name, &local.ty)?;
            self.frame.locals.insert(local.id, place);
        }
        Ok(())
    }
}
