//! Removes what nothing needs: values that are never read, and empty branches.

use super::liveness::{Backwards, Live, Liveness};
use super::usage::{Context, Usage, reads};
use crate::ir::{Check, Expr, Module, Op, Stmt, StmtKind, Type};

struct Sweep<'s> {
    module: &'s Module,
    liveness: Liveness,
    usages: Vec<Usage>,
}

pub(super) fn run(body: &mut Vec<Stmt>, cx: &Context<'_>) {
    let mut usages = cx.usages(body);
    // A counter that only its own step reads is unread too.
    for stmt in &*body {
        stmt.visit(&mut |stmt| {
            if let StmtKind::Assign(target, value) = &stmt.kind
                && let Some(variable) = target.as_var().filter(|_| {
                    value.any(&|part| part.op == target.op)
                        && value.effects(cx.module).is_optional()
                })
            {
                reads(value, &mut |read| usages[read.0].reads -= usize::from(read == variable));
            }
        });
    }
    let liveness = Liveness::new(cx.method, cx.variables.len());
    let mut live = liveness.returned.clone();
    Sweep { module: cx.module, liveness, usages }.block(body, &mut live);
}

impl Backwards for Sweep<'_> {
    fn liveness(&mut self) -> &mut Liveness {
        &mut self.liveness
    }

    fn block(&mut self, block: &mut Vec<Stmt>, live: &mut Live) {
        let mut kept: Vec<Stmt> = Vec::with_capacity(block.len());
        while let Some(mut stmt) = block.pop() {
            Liveness::pass_blocks(self, &mut stmt, live);
            let is_unread = |place: &Expr| {
                place.as_var().is_some_and(|variable| {
                    !live.contains(variable.0) || self.usages[variable.0].reads == 0
                })
            };
            let unread = match &mut stmt.kind {
                StmtKind::Assign(target, value) if is_unread(target) => Some(value),
                StmtKind::Do(value) => Some(value),
                StmtKind::If(condition, then, otherwise)
                    if then.is_empty() && otherwise.is_empty() =>
                {
                    Some(condition)
                }
                _ => None,
            };
            if let Some(value) = unread {
                let lends = value.any(&|part| {
                    part.op == Op::Ref || (part.op == Op::Out && !is_unread(&part.operands[0]))
                });
                if (value.effects(self.module).is_optional() && !lends)
                    || passes_check(value, &mut kept)
                {
                    continue;
                }
                if is_statement(value) {
                    stmt.kind = StmtKind::Do(value.take());
                }
            }
            Liveness::pass_own(&stmt, live);
            kept.push(stmt);
        }
        block.extend(kept.into_iter().rev());
    }
}

/// Only a call can stand by itself in C#.
fn is_statement(value: &Expr) -> bool {
    match &value.op {
        Op::Call(_) => true,
        Op::Native(native) => value.ty == Type::VOID || native.is_call(),
        _ => false,
    }
}

/// An item that is read only to check its index need not be, if the next statement reads one of
/// the parallel arrays there.
fn passes_check(read: &Expr, following: &mut [Stmt]) -> bool {
    let Some(StmtKind::Assign(_, next)) = following.last_mut().map(|stmt| &mut stmt.kind) else {
        return false;
    };
    let is_shared = read.op == Op::Index(Check::Own)
        && next.op == Op::Index(Check::Shared)
        && next.operands[1] == read.operands[1];
    if is_shared {
        next.op = read.op.clone();
    }
    is_shared
}
