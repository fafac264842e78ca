//! Statements. Any loop or block can be left from anywhere inside it, as in Rust, until the jumps
//! are reduced to C#'s.

use super::{Expr, Op};
use crate::refusal::At;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub(crate) usize);

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub(crate) kind: StmtKind,
    pub(crate) at: At,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    /// The target's operands are evaluated first, then the value.
    Assign(Expr, Expr),
    Do(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// A body, and the step that follows it or a `Continue`. It goes on until something leaves it.
    Loop(Label, Vec<Stmt>, Vec<Stmt>),
    Block(Label, Vec<Stmt>),
    Break(Label),
    Continue(Label),
    Return(Option<Expr>),
    /// Follows a call that always faults.
    Unreachable,
}

impl StmtKind {
    pub(crate) fn at(self, at: At) -> Stmt {
        Stmt { kind: self, at }
    }
}

impl Stmt {
    /// Its own expressions, in the order of evaluation.
    pub(crate) fn exprs(&self) -> impl DoubleEndedIterator<Item = &Expr> {
        let exprs = match &self.kind {
            StmtKind::Assign(target, value) => [Some(target), Some(value)],
            StmtKind::Do(expr) | StmtKind::If(expr, ..) | StmtKind::Return(Some(expr)) => {
                [Some(expr), None]
            }
            _ => [None, None],
        };
        exprs.into_iter().flatten()
    }

    pub(crate) fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let exprs = match &mut self.kind {
            StmtKind::Assign(target, value) => [Some(target), Some(value)],
            StmtKind::Do(expr) | StmtKind::If(expr, ..) | StmtKind::Return(Some(expr)) => {
                [Some(expr), None]
            }
            _ => [None, None],
        };
        exprs.into_iter().flatten()
    }

    /// The expressions whose values it needs: all but the target of an assignment itself.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Expr> {
        let (operands, last): (&[Expr], _) = match &self.kind {
            StmtKind::Assign(target, value) => (&target.operands, Some(value)),
            _ => (&[], self.exprs().next()),
        };
        operands.iter().chain(last)
    }

    pub(crate) fn inputs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let (operands, last): (&mut [Expr], _) = match &mut self.kind {
            StmtKind::Assign(target, value) => (&mut target.operands, Some(value)),
            StmtKind::Do(expr) | StmtKind::If(expr, ..) | StmtKind::Return(Some(expr)) => {
                (&mut [], Some(expr))
            }
            _ => (&mut [], None),
        };
        operands.iter_mut().chain(last)
    }

    /// The places that it assigns itself, by `=`, `ref` or `out`.
    pub(crate) fn targets<'s>(&'s self, visit: &mut impl FnMut(&'s Expr)) {
        if let StmtKind::Assign(target, _) = &self.kind {
            visit(target);
        }
        for input in self.inputs() {
            input.visit(&mut |expr| {
                if matches!(expr.op, Op::Ref | Op::Out) {
                    visit(&expr.operands[0]);
                }
            });
        }
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Vec<Stmt>> {
        let blocks = match &self.kind {
            StmtKind::If(_, first, second) | StmtKind::Loop(_, first, second) => {
                [Some(first), Some(second)]
            }
            StmtKind::Block(_, body) => [Some(body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    pub(crate) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Vec<Stmt>> {
        let blocks = match &mut self.kind {
            StmtKind::If(_, first, second) | StmtKind::Loop(_, first, second) => {
                [Some(first), Some(second)]
            }
            StmtKind::Block(_, body) => [Some(body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    /// Visits it and every statement inside it.
    pub(crate) fn visit<'s>(&'s self, visit: &mut impl FnMut(&'s Self)) {
        visit(self);
        self.blocks().flatten().for_each(|inner| inner.visit(visit));
    }

    pub(crate) fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.blocks_mut().flatten().for_each(|inner| inner.visit_mut(visit));
    }

    /// Visits every expression in it, at any depth.
    pub(crate) fn visit_exprs<'s>(&'s self, visit: &mut impl FnMut(&'s Expr)) {
        self.visit(&mut |stmt| stmt.exprs().for_each(|expr| expr.visit(visit)));
    }

    pub(crate) fn rewrite_exprs(&mut self, rewrite: &mut impl FnMut(&mut Expr)) {
        self.visit_mut(&mut |stmt| stmt.exprs_mut().for_each(|expr| expr.rewrite(rewrite)));
    }

    pub(crate) fn any(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        is_wanted(self) || self.blocks().flatten().any(|inner| inner.any(is_wanted))
    }

    pub(crate) fn mentions(&self, slot: &Expr) -> bool {
        self.any(&|stmt| stmt.exprs().any(|expr| expr.any(&|part| part.op == slot.op)))
    }

    pub(crate) fn breaks(&self, label: Label) -> bool {
        self.any(&|stmt| matches!(stmt.kind, StmtKind::Break(own) if own == label))
    }

    /// Whether control never goes on to the next statement.
    pub(crate) fn is_jump(&self) -> bool {
        match &self.kind {
            StmtKind::Assign(..) | StmtKind::Do(_) => false,
            StmtKind::If(_, then, otherwise) => ends_in_jump(then) && ends_in_jump(otherwise),
            StmtKind::Loop(label, ..) => !self.breaks(*label),
            StmtKind::Block(label, body) => ends_in_jump(body) && !self.breaks(*label),
            _ => true,
        }
    }
}

pub(crate) fn ends_in_jump(block: &[Stmt]) -> bool {
    block.last().is_some_and(Stmt::is_jump)
}
