//! The last changes, which are for UdonSharp's sake and the reader's.

use super::usage::{self, Usage};
use crate::ir::{Check, Expr, Method, Op, Stmt, StmtKind};
use crate::tree::Comparison;

pub(super) fn run(method: &mut Method) {
    let mut body = std::mem::take(&mut method.body);
    let usages = usage::count(&body, method.variables.len());
    // A loop that ends its method can have its first test as its condition.
    if let Some(Stmt { kind: StmtKind::Loop(label, round, _), .. }) = body.last_mut()
        && let Some(Stmt { kind: StmtKind::If(_, then, _), .. }) = round.first_mut()
        && let [Stmt { kind: exit @ StmtKind::Return(None), .. }] = &mut then[..]
    {
        *exit = StmtKind::Break(*label);
    }
    block(&mut body, &usages, method);
    method.body = body;
}

fn block(body: &mut Vec<Stmt>, usages: &[Usage], method: &mut Method) {
    for mut stmt in std::mem::take(body) {
        stmt.blocks_mut().for_each(|inner| block(inner, usages, method));
        match &mut stmt.kind {
            // UdonSharp stores a new array in its variable before it works out the items.
            StmtKind::Assign(target, value)
                if target.is_slot() && value.any(&|part| reads_target(part, target)) =>
            {
                let whole = method.add_variable("next", value.ty);
                body.push(
                    StmtKind::Assign(whole.clone(), std::mem::replace(value, whole)).at(stmt.at),
                );
            }
            StmtKind::Loop(_, _, step)
                if let Some(StmtKind::Assign(counter, _)) = step.last().map(|last| &last.kind) =>
            {
                bring_down(&counter.clone(), body);
                // The slots of a `foreach` are hidden, and nothing says that a guard saves them.
                if !method.is_guarded {
                    for_each(&mut stmt, body, usages, method);
                }
            }
            _ => {}
        }
        body.push(stmt);
    }
}

fn reads_target(creation: &Expr, target: &Expr) -> bool {
    let may_read = |part: &Expr| {
        part.op == target.op
            || (matches!(target.op, Op::Field(_)) && matches!(part.op, Op::Call(_)))
    };
    matches!(creation.op, Op::ArrayOf | Op::NewArray) && creation.any(&may_read)
}

/// Moves a counter's first value next to its loop, where it can be part of a `for`.
fn bring_down(counter: &Expr, before: &mut [Stmt]) {
    let is_plain = |stmt: &&Stmt| {
        matches!(&stmt.kind, StmtKind::Assign(target, _) if target.as_var().is_some())
            && !stmt.mentions(counter)
    };
    let Some(position) =
        before.len().checked_sub(1 + before.iter().rev().take(8).take_while(is_plain).count())
    else {
        return;
    };
    if matches!(&before[position].kind, StmtKind::Assign(target, value) if target == counter && value.is_fixed())
    {
        before[position..].rotate_left(1);
    }
}

/// Turns a loop whose counter does nothing but pick each item of one array into a `foreach`.
fn for_each(looped: &mut Stmt, before: &mut Vec<Stmt>, usages: &[Usage], method: &mut Method) {
    let StmtKind::Loop(label, body, step) = &mut looped.kind else { return };
    let ([test, first, ..], [Stmt { kind: StmtKind::Assign(counter, next), .. }]) =
        (&body[..], &step[..])
    else {
        return;
    };
    let StmtKind::If(Expr { op: Op::Compare(Comparison::Ge), operands: ends, .. }, leave, stay) =
        &test.kind
    else {
        return;
    };
    let starts_at_zero = matches!(before.last().map(|last| &last.kind), Some(StmtKind::Assign(target, start)) if target == counter && start.int_value() == Some(0));
    let usage =
        |variable: &Expr| variable.as_var().and_then(|variable| usages.get(variable.0)).copied();
    let leaves = matches!(leave[..], [Stmt { kind: StmtKind::Break(own), .. }] if own == *label)
        && stay.is_empty();
    if !starts_at_zero
        || !leaves
        || ends[0] != *counter
        || *next != counter.clone().plus(1)
        || usage(counter) != Some(Usage { reads: 3, writes: 2 })
    {
        return;
    }
    let is_length = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Assign(target, value) if *target == ends[1] && value.op == Op::Length && value.operands[0].is_slot());
    let Some(position) =
        before.iter().rev().take(4).position(is_length).map(|back| before.len() - 1 - back)
    else {
        return;
    };
    let StmtKind::Assign(_, length) = &before[position].kind else { return };
    let array = length.operands[0].clone();
    let read = Op::Index(Check::None).exactly(array.ty.element(), [array.clone(), counter.clone()]);

    // The item must be the first thing that a round reads, from an array that stays the same.
    let mut leading = first.inputs().next();
    while let Some(inner) = leading.filter(|expr| **expr != read) {
        leading = inner
            .operands
            .iter()
            .take(if matches!(inner.op, Op::And | Op::Or | Op::Select) { 1 } else { usize::MAX })
            .find(|operand| !operand.is_fixed() && !operand.is_slot());
    }
    let mut is_assigned = false;
    body.iter().chain(&before[position..]).for_each(|stmt| {
        stmt.visit(&mut |stmt| stmt.targets(&mut |target| is_assigned |= target.op == array.op))
    });
    if leading.is_none() || is_assigned || usage(&ends[1]).is_none_or(|length| length.writes != 1) {
        return;
    }

    let (each, at) = (Op::Each.exactly(read.ty, [array]), test.at);
    let inside = usage::count(body, method.variables.len());
    let is_length_needed = usage(&ends[1]) != Some(Usage::ONCE);
    match &mut body[1].kind {
        StmtKind::Assign(item, value)
            if *value == read
                && item.as_var().is_some_and(|item| {
                    !method.variables[item.0].name.is_empty()
                        && method.parameters.iter().all(|(parameter, _)| *parameter != item)
                        && usages[item.0].writes == 1
                        && usages[item.0] == inside[item.0]
                }) =>
        {
            *value = each;
            body.remove(0);
        }
        _ => {
            let item = method.add_variable("item", read.ty);
            body[1].inputs_mut().for_each(|input| {
                input.rewrite(&mut |part| {
                    *part = if *part == read { item.clone() } else { part.take() }
                })
            });
            body[0] = StmtKind::Assign(item, each).at(at);
        }
    }
    step.clear();
    before.pop();
    if !is_length_needed {
        before.remove(position);
    }
}
