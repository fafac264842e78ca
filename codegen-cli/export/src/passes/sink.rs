//! Moves the working out of a value past the tests that may make it needless.

use super::usage::{Changes, Context, Usage};
use crate::ir::{Effects, Expr, Op, Stmt, StmtKind};

/// How many statements a value may move past.
const WINDOW: usize = 12;

/// Returns whether anything moved.
pub(super) fn run(body: &mut Vec<Stmt>, cx: &Context<'_>) -> bool {
    block(body, &cx.usages(body), cx)
}

fn block(body: &mut Vec<Stmt>, usages: &[Usage], cx: &Context<'_>) -> bool {
    let mut has_moved = false;
    for position in (0..body.len()).rev() {
        match destination(&body[position..], usages, cx) {
            Some((distance, Some(branch))) => {
                let definition = body.remove(position);
                body[position + distance - 1]
                    .blocks_mut()
                    .nth(branch)
                    .into_iter()
                    .for_each(|inner| inner.insert(0, definition.clone()));
            }
            Some((distance, None)) => body[position..position + distance].rotate_left(1),
            None => continue,
        }
        has_moved = true;
    }
    body.iter_mut()
        .flat_map(Stmt::blocks_mut)
        .fold(has_moved, |has_moved, inner| block(inner, usages, cx) | has_moved)
}

fn mentions(block: &[Stmt], variable: &Expr) -> usize {
    let mut count = 0;
    block.iter().for_each(|stmt| {
        stmt.visit_exprs(&mut |expr| count += usize::from(expr.op == variable.op))
    });
    count
}

/// The statement that the first of these should come just before, or into which branch of it.
fn destination(
    statements: &[Stmt],
    usages: &[Usage],
    cx: &Context<'_>,
) -> Option<(usize, Option<usize>)> {
    let StmtKind::Assign(variable, value) = &statements[0].kind else { return None };
    let usage = usages[variable.as_var()?.0];
    let window = &statements[1..statements.len().min(WINDOW)];
    let is_costly = !value.operands.is_empty() && !value.is_fixed();
    if usage.writes != 1
        || !is_costly
        || !window.iter().any(|stmt| matches!(stmt.kind, StmtKind::If(..)))
    {
        return None;
    }
    let effects = value.effects(cx.module);
    if !effects.is_optional()
        || effects.contains(Effects::REENTERS)
        || value.any(&|part| matches!(part.op, Op::Ref | Op::Out))
    {
        return None;
    }
    let (mut changes, mut has_passed_exit) = (Changes::NONE, false);
    for (stmt, distance) in window.iter().zip(1..) {
        if stmt.mentions(variable) {
            changes.add_own(stmt, cx.module);
            let is_sole_user = |branch: &Vec<Stmt>| {
                matches!(stmt.kind, StmtKind::If(..)) && mentions(branch, variable) == usage.reads
            };
            return match stmt
                .blocks()
                .position(is_sole_user)
                .filter(|_| !changes.disturb(value, cx.module))
            {
                Some(branch) => Some((distance, Some(branch))),
                None => (has_passed_exit
                    && mentions(&window[distance - 1..], variable) == usage.reads)
                    .then_some((distance, None)),
            };
        }
        stmt.visit(&mut |inner| changes.add_own(inner, cx.module));
        if changes.disturb(value, cx.module) {
            return None;
        }
        has_passed_exit |= matches!(stmt.kind, StmtKind::If(..))
            && stmt.blocks().any(|branch| crate::ir::ends_in_jump(branch));
    }
    None
}
