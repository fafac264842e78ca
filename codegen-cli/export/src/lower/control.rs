//! Blocks, branches, loops and jumps. Each is told where its value is to go.

use super::numbers::Bounds;
use super::patterns::Subject;
use super::{Lower, Part, Value};
use crate::ir::{Expr, Label, StmtKind};
use crate::refusal::Result;
use crate::tree::{self, Arm, ExprKind, Stmt};
use crate::ty::Ty;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone)]
pub(super) enum Sink {
    Discard,
    /// Out of the method.
    Return,
    Join(Rc<RefCell<Join>>),
}

/// Where the branches of an expression leave their values.
pub(super) struct Join {
    place: Value,
    delivered: Vec<Value>,
}

/// Where a `break`, or a `return` from inlined code, goes.
#[derive(Clone)]
pub(super) struct Exit {
    pub(super) end: Label,
    /// The end of one round of a loop.
    pub(super) next: Label,
    pub(super) sink: Sink,
}

impl Lower<'_, '_> {
    /// The value that `inside` delivers, by whichever path.
    pub(super) fn joined(
        &mut self,
        ty: &Ty,
        inside: impl FnOnce(&mut Self, &Sink) -> Result<()>,
    ) -> Result<Value> {
        let join =
            Rc::new(RefCell::new(Join { place: self.variables("", ty)?, delivered: Vec::new() }));
        inside(self, &Sink::Join(Rc::clone(&join)))?;
        let Join { place, delivered } = &*join.borrow();
        let mut value = Vec::new();
        for (position, slot) in place.iter().enumerate() {
            let mut parts =
                delivered.iter().map(|value| &value[position]).filter(|part| match part {
                    Part::Leaf(leaf) => !leaf.is_unset(),
                    part => !matches!(part, Part::Absent),
                });
            value.push(match (slot, parts.next(), parts.next()) {
                (Part::Leaf(variable), None, _) => Part::Leaf(Expr::unset(variable.ty)),
                // What only one path gives is the only thing that can be read.
                (_, Some(only), None) => only.clone(),
                (Part::Leaf(variable), ..) => {
                    let bounds = delivered
                        .iter()
                        .map(|value| value[position].leaf())
                        .filter(|leaf| !leaf.is_unset())
                        .map(|leaf| self.bounds(leaf));
                    let bounds =
                        bounds.reduce(Bounds::union).filter(|bounds| bounds.fits(variable.ty));
                    self.unit.fixed[variable.as_var().map_or(0, |id| id.0)] =
                        Some(bounds.unwrap_or(Bounds::of(variable.ty)));
                    slot.clone()
                }
                (_, None, _) => Part::Absent,
                _ => return self.unknown_referent(),
            });
        }
        Ok(value)
    }

    pub(super) fn deliver(&mut self, value: Value, sink: &Sink) -> Result<()> {
        match sink {
            _ if self.unit.is_unreachable => {}
            Sink::Discard => {}
            Sink::Return => {
                let mut leaves = value.iter().map(|part| part.leaf().clone());
                let returned = self.unit.returned.and_then(|ty| Some(self.fit(leaves.next()?, ty)));
                for (result, leaf) in self.unit.results.clone().iter().zip(leaves) {
                    self.assign(result, leaf)?;
                }
                self.emit(StmtKind::Return(returned));
            }
            Sink::Join(join) => {
                let place = join.borrow().place.clone();
                for (slot, part) in place.iter().zip(&value) {
                    if let (Part::Leaf(variable), Part::Leaf(leaf)) = (slot, part) {
                        self.assign(variable, leaf.clone())?;
                    }
                }
                join.borrow_mut().delivered.push(value);
            }
        }
        Ok(())
    }

    fn deliver_nothing(&mut self, ty: &Ty, sink: &Sink) -> Result<()> {
        let value = self.unset(ty)?;
        self.deliver(value, sink)
    }

    pub(super) fn flow(&mut self, expr: &tree::Expr, sink: &Sink) -> Result<()> {
        if self.unit.is_unreachable {
            return Ok(());
        }
        self.locate(expr);
        match &expr.kind {
            ExprKind::Block(statements, last) => {
                statements.iter().try_for_each(|statement| self.statement(statement))?;
                match last {
                    Some(last) => self.flow(last, sink),
                    None => self.deliver_nothing(&expr.ty, sink),
                }
            }
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.scalar(condition)?;
                self.locate(expr);
                let otherwise = |lower: &mut Self| match otherwise {
                    Some(otherwise) => lower.flow(otherwise, sink),
                    None => lower.deliver_nothing(&expr.ty, sink),
                };
                self.branch(condition, |lower| lower.flow(then, sink), otherwise)
            }
            ExprKind::Match(subject, arms) => {
                let subject = self.subject(subject, arms.iter().map(|arm| &arm.pattern))?;
                self.arms(&subject, arms, sink)
            }
            ExprKind::Labelled(label, body) => self.labelled(|lower, end| {
                lower.leavable(*label, Exit { end, next: end, sink: sink.clone() }, body, sink)
            }),
            ExprKind::Loop(label, body) => self.repeat(Vec::new(), |lower, end| {
                lower.labelled(|lower, next| {
                    lower.leavable(
                        *label,
                        Exit { end, next, sink: sink.clone() },
                        body,
                        &Sink::Discard,
                    )
                })
            }),
            ExprKind::For(label, pattern, items, body) => {
                let items = self.value(items)?;
                self.locate(expr);
                self.labelled(|lower, end| {
                    lower.drive_part(&items[0], &mut |lower, item| {
                        lower.bind_all(pattern, &item.into(), true)?;
                        lower.labelled(|lower, next| {
                            lower.leavable(
                                *label,
                                Exit { end, next, sink: Sink::Discard },
                                body,
                                &Sink::Discard,
                            )
                        })
                    })
                })?;
                self.deliver_nothing(&expr.ty, sink)
            }
            ExprKind::Break(label, value) => {
                let exit = self.exit(*label);
                self.leave(value, Some(exit))
            }
            ExprKind::Continue(label) => {
                self.emit(StmtKind::Break(self.exit(*label).next));
                Ok(())
            }
            ExprKind::Return(value) => self.leave(value, self.frame.inlined.clone()),
            ExprKind::Call(instance, arguments) => self.call_with(instance, arguments, expr, sink),
            ExprKind::CallClosure(closure, arguments) => {
                let closure = self.shared(closure)?;
                let arguments =
                    arguments.iter().map(|argument| self.value(argument)).collect::<Result<_>>()?;
                self.run_closure(&closure[0], arguments, sink)
            }
            _ => {
                let mut locals = Vec::new();
                if matches!(sink, Sink::Return)
                    && self.frame.inlined.is_none()
                    && only_locals(expr, &mut locals)
                {
                    self.frame.returned = locals;
                }
                let value = self.value(expr)?;
                self.frame.returned.clear();
                self.deliver(value, sink)
            }
        }
    }

    fn leavable(
        &mut self,
        label: tree::Label,
        exit: Exit,
        body: &tree::Expr,
        sink: &Sink,
    ) -> Result<()> {
        self.frame.exits.push((label, exit));
        self.flow(body, sink)?;
        self.frame.exits.pop();
        Ok(())
    }

    fn exit(&self, label: tree::Label) -> Exit {
        let found = self.frame.exits.iter().rfind(|(own, _)| *own == label);
        found.expect("a jump is inside what it leaves").1.clone()
    }

    fn leave(&mut self, value: &tree::Expr, exit: Option<Exit>) -> Result<()> {
        let Some(Exit { end, sink, .. }) = exit else { return self.flow(value, &Sink::Return) };
        self.flow(value, &sink)?;
        self.emit(StmtKind::Break(end));
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt) -> Result<()> {
        match statement {
            _ if self.unit.is_unreachable => Ok(()),
            Stmt::Expr(expr) => self.discard(expr),
            Stmt::Let { pattern, value: None, .. } => self.declare_unset(pattern),
            Stmt::Let { pattern, value: Some(value), otherwise: None } => {
                self.declare(pattern, value)
            }
            Stmt::Let { pattern, value: Some(value), otherwise: Some(otherwise) } => {
                let subject = self.subject(value, [pattern])?;
                let matches = self.test(pattern, &subject)?;
                self.branch(matches, |_| Ok(()), |lower| lower.discard(otherwise))?;
                self.bind_all(pattern, &subject, true)
            }
        }
    }

    /// rustc has seen that the arms cover every value, so the last needs no test.
    fn arms(&mut self, subject: &Subject, arms: &[Arm], sink: &Sink) -> Result<()> {
        let Some((Arm { pattern, guard, value }, others)) = arms.split_first() else {
            self.emit(StmtKind::Unreachable);
            return Ok(());
        };
        let mut holds =
            if others.is_empty() { Expr::bool(true) } else { self.test(pattern, subject)? };
        if let Some(guard) = guard {
            holds = self.and(holds, |lower| {
                lower.bind_all(pattern, subject, false).and_then(|()| lower.scalar(guard))
            })?;
        }
        let then = |lower: &mut Self| {
            if guard.is_none() {
                lower.bind_all(pattern, subject, false)?;
            }
            lower.flow(value, sink)
        };
        self.branch(holds, then, |lower| lower.arms(subject, others, sink))
    }
}

/// Whether a value is put together from nothing but literals and locals, each used once.
fn only_locals(expr: &tree::Expr, locals: &mut Vec<usize>) -> bool {
    match &expr.kind {
        ExprKind::Literal(_) => true,
        ExprKind::Local(local) if !locals.contains(&local.id) => {
            locals.push(local.id);
            true
        }
        ExprKind::Build { fields, rest: None, .. } => {
            fields.iter().all(|(_, field)| only_locals(field, locals))
        }
        _ => false,
    }
}
