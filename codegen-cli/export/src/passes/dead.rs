//! Removes what nothing needs: unread variables, empty branches, and returns at the end.

use super::usage::{Context, Usage, reads};
use crate::ir::{Check, Expr, Op, Stmt, StmtKind, Type};

pub(super) fn run(body: &mut Vec<Stmt>, cx: &Context<'_>) {
    let mut usages = cx.usages(body);
    // A counter that only its own step reads is unread too.
    for stmt in &*body {
        stmt.visit(&mut |stmt| {
            if let StmtKind::Assign(target, value) = &stmt.kind
                && let Some(variable) = target.as_var().filter(|_| value.effects(cx.module).is_optional())
            {
                reads(value, &mut |read| usages[read.0].reads -= usize::from(read == variable));
            }
        });
    }
    block(body, &mut usages, cx);
}

/// Goes backwards, so that removing one statement frees those before it.
fn block(body: &mut Vec<Stmt>, usages: &mut [Usage], cx: &Context<'_>) {
    let mut kept: Vec<Stmt> = Vec::with_capacity(body.len());
    while let Some(mut stmt) = body.pop() {
        stmt.blocks_mut().for_each(|inner| block(inner, usages, cx));
        let (target, value) = match &mut stmt.kind {
            StmtKind::Assign(target, value) if target.as_var().is_some_and(|variable| usages[variable.0].reads == 0 || is_overwritten(target, &kept)) => (target.as_var(), value),
            StmtKind::Do(value) => (None, value),
            StmtKind::If(condition, then, otherwise) if then.is_empty() && otherwise.is_empty() => (None, condition),
            _ => {
                kept.push(stmt);
                continue;
            }
        };
        let lends = value.any(&|part| matches!(part.op, Op::Ref) || (part.op == Op::Out && part.operands[0].as_var().is_none_or(|variable| usages[variable.0].reads > 0)));
        if (value.effects(cx.module).is_optional() && !lends) || passes_check(value, &mut kept) {
            reads(value, &mut |read| usages[read.0].reads = usages[read.0].reads.saturating_sub(usize::from(Some(read) != target)));
            continue;
        }
        // Only a call can stand by itself in C#.
        if is_statement(value) {
            stmt.kind = StmtKind::Do(value.take());
        }
        kept.push(stmt);
    }
    body.extend(kept.into_iter().rev());
}

fn is_statement(value: &Expr) -> bool {
    match &value.op {
        Op::Call(_) => true,
        Op::Native(native) => value.ty == Type::VOID || native.is_call(),
        _ => false,
    }
}

/// Whether the statements that follow, which are in reverse, assign a variable before they read it.
fn is_overwritten(variable: &Expr, following: &[Stmt]) -> bool {
    const WINDOW: usize = 8;
    let next = following.iter().rev().take(WINDOW).find(|stmt| !matches!(stmt.kind, StmtKind::Assign(..) | StmtKind::Do(_)) || stmt.mentions(variable));
    matches!(next.map(|stmt| &stmt.kind), Some(StmtKind::Assign(target, value)) if target == variable && !value.any(&|part| part.op == variable.op))
}

/// An item that is read only to check its index need not be, if the next statement reads one of
/// the parallel arrays there.
fn passes_check(read: &Expr, following: &mut [Stmt]) -> bool {
    let Some(StmtKind::Assign(_, next)) = following.last_mut().map(|stmt| &mut stmt.kind) else { return false };
    let is_shared = read.op == Op::Index(Check::Own) && next.op == Op::Index(Check::Shared) && next.operands[1] == read.operands[1];
    if is_shared {
        next.op = read.op.clone();
    }
    is_shared
}
