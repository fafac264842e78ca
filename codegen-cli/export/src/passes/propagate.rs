//! Uses what is known at each point: copies and constants, expressions that a variable holds
//! already, and the outcome of the conditions that lead there.

use super::usage::{Changes, Context};
use crate::ir::{Effects, Expr, Op, Stmt, StmtKind, Type, VarId, ends_in_jump};

/// Older facts are forgotten, so that a long method costs no more for each statement than a short one.
const MAX_FACTS: usize = 48;

/// The first expression can be replaced by the second, which costs nothing.
#[derive(Clone, PartialEq)]
struct Fact(Expr, Expr);

pub(super) fn run(body: &mut Vec<Stmt>, cx: &Context<'_>) {
    block(body, &mut Vec::new(), cx);
}

fn block(body: &mut Vec<Stmt>, facts: &mut Vec<Fact>, cx: &Context<'_>) {
    let mut pending = std::mem::take(body);
    pending.reverse();
    while let Some(mut stmt) = pending.pop() {
        if stmt.blocks().next().is_none() || matches!(stmt.kind, StmtKind::If(..)) {
            // A call's operands come before it, but what follows one in the same statement does not.
            let has_inner_call = stmt.inputs().enumerate().any(|(position, input)| {
                let parts = if position + 1 == stmt.inputs().count() {
                    &input.operands[..]
                } else {
                    std::slice::from_ref(input)
                };
                parts.iter().any(|part| {
                    !matches!(part.op, Op::Ref | Op::Out)
                        && (part.effects(cx.module).is_seen()
                            || part.any(&|part| matches!(part.op, Op::Ref | Op::Out)))
                })
            });
            if has_inner_call {
                let mut changes = Changes::NONE;
                stmt.inputs().for_each(|input| {
                    changes.add_own(&StmtKind::Do(input.clone()).at(stmt.at), cx.module)
                });
                forget(facts, &changes, cx);
            }
            stmt.inputs_mut().for_each(|input| substitute(input, facts));
            forget(facts, &Changes::of_own(&stmt, cx.module), cx);
        }
        match &mut stmt.kind {
            StmtKind::Assign(target, value) if target == value && target.is_slot() => continue,
            StmtKind::Assign(target, value) => learn(target, value, facts, cx),
            StmtKind::If(condition, then, otherwise)
                if let Some(holds) = condition.bool_value() =>
            {
                pending
                    .extend(std::mem::take(if holds { then } else { otherwise }).into_iter().rev());
                continue;
            }
            StmtKind::If(condition, then, otherwise) => {
                let [mut if_true, mut if_false] = [true, false].map(|holds| {
                    let mut facts = facts.clone();
                    assume(condition, holds, &mut facts, cx);
                    facts
                });
                block(then, &mut if_true, cx);
                block(otherwise, &mut if_false, cx);
                match (ends_in_jump(then), ends_in_jump(otherwise)) {
                    (true, _) => if_true = if_false,
                    (_, true) => {}
                    _ => if_true.retain(|fact| if_false.contains(fact)),
                }
                *facts = if_true;
            }
            StmtKind::Loop(..) => {
                forget(facts, &Changes::of(&stmt, cx.module), cx);
                stmt.blocks_mut().for_each(|inner| block(inner, &mut facts.clone(), cx));
            }
            StmtKind::Block(_, inner) => {
                block(inner, &mut facts.clone(), cx);
                forget(facts, &Changes::of(&stmt, cx.module), cx);
            }
            _ => {}
        }
        if stmt.is_jump() {
            pending.clear();
        }
        body.push(stmt);
    }
}

fn forget(facts: &mut Vec<Fact>, changes: &Changes, cx: &Context<'_>) {
    facts.retain(|Fact(expr, value)| {
        !changes.disturb(expr, cx.module) && !changes.disturb(value, cx.module)
    });
}

fn add(facts: &mut Vec<Fact>, expr: &Expr, value: Expr) {
    if facts.len() >= MAX_FACTS {
        facts.remove(0);
    }
    facts.push(Fact(expr.clone(), value));
}

/// Whether evaluating it again would give the same, and do nothing else.
fn is_repeatable(expr: &Expr, cx: &Context<'_>) -> bool {
    let is_shallow = expr
        .operands
        .iter()
        .all(|operand| operand.operands.iter().all(|inner| inner.operands.is_empty()));
    is_shallow && !expr.any(&|part| matches!(part.op, Op::Ref | Op::Out)) && {
        let effects = expr.effects(cx.module);
        !effects.is_seen() && !effects.intersects(Effects::ALLOCATES | Effects::REENTERS)
    }
}

fn learn(target: &Expr, value: &Expr, facts: &mut Vec<Fact>, cx: &Context<'_>) {
    let Some(variable) = target.as_var().filter(|_| !value.any(&|part| part.op == target.op))
    else {
        return;
    };
    let is_declared = cx.variables[variable.0].is_declared;
    let is_named = |variable: VarId| !cx.variables[variable.0].name.is_empty();
    if value.ty == target.ty
        && is_named(variable)
        && cx.variables[variable.0].is_mutable
        && value.as_var().is_some_and(|source| !is_named(source))
    {
        add(facts, value, target.clone());
    } else if value.is_slot() || value.is_fixed() {
        // A variable that the source declares stays in sight, unless it only steers.
        if (!is_declared || value.bool_value().is_some())
            && (value.ty == target.ty || value.is_object())
        {
            add(facts, target, value.clone());
        }
    } else if is_repeatable(value, cx) && value.ty == target.ty {
        add(facts, value, target.clone());
    } else if let (Op::NewArray, [length]) = (&value.op, &value.operands[..])
        && (length.is_slot() || length.is_fixed())
    {
        add(facts, &Op::Length.exactly(Type::INT, [target.clone()]), length.clone());
    }
}

fn assume(condition: &Expr, holds: bool, facts: &mut Vec<Fact>, cx: &Context<'_>) {
    match condition.op {
        Op::Not => assume(&condition.operands[0], !holds, facts, cx),
        Op::And | Op::Or
            if holds == (condition.op == Op::And)
                && !condition.effects(cx.module).is_seen()
                && !condition.any(&|part| matches!(part.op, Op::Ref | Op::Out)) =>
        {
            condition.operands.iter().for_each(|operand| assume(operand, holds, facts, cx))
        }
        Op::Var(_) | Op::Field(_) | Op::Compare(_) if is_repeatable(condition, cx) => {
            add(facts, condition, Expr::bool(holds));
            let opposite = condition.clone().not();
            if opposite.op != Op::Not {
                add(facts, &opposite, Expr::bool(!holds));
            }
        }
        _ => {}
    }
}

fn substitute(expr: &mut Expr, facts: &[Fact]) {
    if matches!(expr.op, Op::Ref | Op::Out) {
        // UdonSharp evaluates these operands again after the call, so they stay variables.
        return;
    }
    expr.operands.iter_mut().for_each(|operand| substitute(operand, facts));
    if !expr.operands.is_empty() {
        *expr = expr.take().folded();
    }
    if let Some(Fact(_, value)) = facts.iter().rfind(|Fact(known, _)| is_same(known, expr)) {
        *expr = value.clone();
    }
}

fn is_same(a: &Expr, b: &Expr) -> bool {
    (a.op == b.op || matches!((&a.op, &b.op), (Op::Index(_), Op::Index(_))))
        && (a.ty == b.ty || a.is_slot())
        && a.operands == b.operands
}
