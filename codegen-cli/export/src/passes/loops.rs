//! Works out before a loop what would be the same in every round.

use super::usage::{Changes, Context};
use crate::ir::{Expr, Op, Stmt, StmtKind};

/// Returns whether anything moved.
pub(super) fn hoist(block: &mut Vec<Stmt>, cx: &mut Context<'_>) -> bool {
    let mut has_moved = false;
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().for_each(|inner| has_moved |= hoist(inner, cx));
        if let StmtKind::Loop(label, ..) = stmt.kind {
            let (changes, at) = (Changes::of(&stmt, cx.module), stmt.at);
            let StmtKind::Loop(_, body, _) = &mut stmt.kind else { continue };
            let repeats = !body
                .last()
                .is_some_and(|last| matches!(last.kind, StmtKind::Break(own) if own == label));
            // Only what every round reaches is sure to be worth it.
            for (position, inner) in body.iter_mut().enumerate().filter(|_| repeats) {
                for input in inner.inputs_mut() {
                    lift(input, position == 0, &changes, cx, &mut |variable, value| {
                        block.push(StmtKind::Assign(variable, value).at(at));
                        has_moved = true;
                    });
                }
                if position > 0
                    && inner.any(&|stmt| {
                        matches!(stmt.kind, StmtKind::Continue(_) | StmtKind::Unreachable)
                    })
                {
                    break;
                }
            }
        }
        block.push(stmt);
    }
    has_moved
}

/// What `is_certain` will be evaluated if the loop is reached. Anything else must be harmless.
fn lift(
    expr: &mut Expr,
    is_certain: bool,
    changes: &Changes,
    cx: &mut Context<'_>,
    define: &mut impl FnMut(Expr, Expr),
) {
    let is_safe = |part: &Expr| match part.op {
        Op::Length => is_certain,
        Op::Binary(_)
        | Op::Negate
        | Op::Complement
        | Op::Var(_)
        | Op::Literal(_)
        | Op::Const(_) => part.own_effects(cx.module).is_empty(),
        _ => part.is_slot(),
    };
    if !expr.operands.is_empty()
        && !expr.is_fixed()
        && !expr.any(&|part| !is_safe(part))
        && !changes.disturb(expr, cx.module)
    {
        let variable = cx.add_variable("", expr.ty);
        return define(variable.clone(), std::mem::replace(expr, variable));
    }
    let reached = match expr.op {
        Op::And | Op::Or | Op::Select => 1,
        Op::Ref | Op::Out => 0,
        _ => usize::MAX,
    };
    expr.operands
        .iter_mut()
        .take(reached)
        .for_each(|operand| lift(operand, is_certain, changes, cx, define));
}
