//! Merges branches into `&&`, `||` and `?:`, and joins a branch that sets a flag with the one that
//! tests it, as every chain of `Option`s leaves them.

use super::usage::{Context, Usage};
use crate::ir::{Expr, Op, Stmt, StmtKind, Type, ends_in_jump};

/// A `?:` with more than this in it reads better as an `if`.
const MAX_NODES: usize = 24;

pub(super) fn merge_all(body: &mut Vec<Stmt>) {
    if body.iter().any(|stmt| stmt.blocks().next().is_some()) {
        for mut stmt in std::mem::replace(body, Vec::with_capacity(body.len())) {
            stmt.blocks_mut().for_each(merge_all);
            merge(stmt, body);
        }
    }
}

/// Returns whether any test moved.
pub(super) fn thread_all(body: &mut Vec<Stmt>, cx: &Context<'_>) -> bool {
    thread_within(body, &cx.usages(body))
}

fn thread_within(body: &mut Vec<Stmt>, usages: &[Usage]) -> bool {
    let mut has_moved = false;
    for mut stmt in std::mem::take(body) {
        stmt.blocks_mut().for_each(|inner| has_moved |= thread_within(inner, usages));
        let test = as_branch(&stmt);
        if let Some(copies) = flattened(&stmt, usages) {
            body.extend(copies);
        } else if !body
            .last_mut()
            .is_some_and(|setter| thread(setter, test.as_ref().unwrap_or(&stmt), usages))
        {
            body.push(stmt);
            continue;
        }
        has_moved = true;
    }
    has_moved
}

/// `x = flag ? a : b`, or such a `return`, as an `if`.
fn as_branch(stmt: &Stmt) -> Option<Stmt> {
    let choice = stmt
        .inputs()
        .last()
        .filter(|value| value.op == Op::Select && value.operands[0].as_var().is_some())?;
    let branch = |value: &Expr| match &stmt.kind {
        StmtKind::Assign(target, _) if target.is_slot() => {
            Some(vec![StmtKind::Assign(target.clone(), value.clone()).at(stmt.at)])
        }
        StmtKind::Return(_) => Some(vec![StmtKind::Return(Some(value.clone())).at(stmt.at)]),
        _ => None,
    };
    Some(
        StmtKind::If(
            choice.operands[0].clone(),
            branch(&choice.operands[1])?,
            branch(&choice.operands[2])?,
        )
        .at(stmt.at),
    )
}

/// A branch that only makes an `Option` of what is at hand needs no branch: the flag is the condition,
/// and a payload that nothing else assigns can be copied either way.
fn flattened(stmt: &Stmt, usages: &[Usage]) -> Option<Vec<Stmt>> {
    let StmtKind::If(condition, then, otherwise) = &stmt.kind else { return None };
    let is_payload = |stmt: &&Stmt| matches!(&stmt.kind, StmtKind::Assign(target, value) if target.as_var().is_some_and(|variable| usages[variable.0].writes == 1) && (value.as_var().is_some() || value.is_fixed()));
    let (payloads, flags): (Vec<&Stmt>, Vec<&Stmt>) =
        then.iter().chain(otherwise).partition(is_payload);
    let [
        Stmt { kind: StmtKind::Assign(flag, a), .. },
        Stmt { kind: StmtKind::Assign(same, b), .. },
    ] = flags[..]
    else {
        return None;
    };
    let is_split = [then, otherwise]
        .iter()
        .all(|branch| branch.iter().filter(|stmt| !is_payload(stmt)).count() == 1);
    if !is_split
        || flag != same
        || flag.as_var().is_none()
        || a.bool_value()? == b.bool_value()?
        || payloads.iter().any(|payload| payload.mentions(flag))
    {
        return None;
    }
    let flag =
        StmtKind::Assign(flag.clone(), condition.clone().select(a.clone(), b.clone())).at(stmt.at);
    Some([flag].into_iter().chain(payloads.into_iter().cloned()).collect())
}

fn same(a: &Stmt, b: &Stmt) -> bool {
    match (&a.kind, &b.kind) {
        (StmtKind::Break(a), StmtKind::Break(b))
        | (StmtKind::Continue(a), StmtKind::Continue(b)) => a == b,
        (StmtKind::Return(a), StmtKind::Return(b)) => a == b,
        (StmtKind::Assign(a, first), StmtKind::Assign(b, second)) => a == b && first == second,
        _ => false,
    }
}

fn same_blocks(a: &[Stmt], b: &[Stmt]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
}

fn is_small(exprs: [&Expr; 3]) -> bool {
    let mut nodes = 0;
    exprs.iter().for_each(|expr| expr.visit(&mut |_| nodes += 1));
    let is_chain = exprs[1..].iter().any(|branch| branch.bool_value().is_some());
    let lends = exprs[1..].iter().any(|expr| expr.any(&|part| part.op == Op::Out));
    let calls =
        exprs[1..].iter().filter(|expr| expr.any(&|part| matches!(part.op, Op::Call(_)))).count();
    let nodes = nodes * calls.max(1);
    !lends
        && exprs[1].ty == exprs[2].ty
        && (is_chain
            || (nodes <= MAX_NODES
                && exprs[1].op != Op::Select
                && !exprs[1].is_unset()
                && !exprs[2].is_unset()))
}

/// Adds a statement to `done`, in its simplest form.
fn merge(stmt: Stmt, done: &mut Vec<Stmt>) {
    let Stmt { kind: StmtKind::If(mut condition, mut then, mut otherwise), at } = stmt else {
        return merge_return(stmt, done);
    };
    if then.is_empty() || (condition.op == Op::Not && !otherwise.is_empty() && !ends_in_jump(&then))
    {
        (condition, then, otherwise) = (condition.not(), otherwise, then);
    }
    // Two tests of one flag in a row are one.
    if let Some(Stmt { kind: StmtKind::If(earlier, first, second), .. }) = done.last_mut()
        && *earlier == condition
        && condition.as_var().is_some()
        && !first.iter().chain(&*second).any(|stmt| stmt.mentions(&condition))
    {
        first.append(&mut then);
        return second.append(&mut otherwise);
    }
    let kind = match (&mut then[..], &mut otherwise[..]) {
        (
            [Stmt { kind: StmtKind::Assign(target, a), .. }],
            [Stmt { kind: StmtKind::Assign(other, b), .. }],
        ) if target == other && target.is_slot() && is_small([&condition, a, b]) => {
            StmtKind::Assign(target.take(), condition.select(a.take(), b.take()))
        }
        ([Stmt { kind: StmtKind::If(inner, a, b), .. }], rest) if same_blocks(b, rest) => {
            return merge(
                StmtKind::If(
                    Op::And.on(Type::BOOL, [condition, inner.take()]),
                    std::mem::take(a),
                    otherwise,
                )
                .at(at),
                done,
            );
        }
        ([Stmt { kind: StmtKind::If(inner, a, b), .. }], rest)
            if !rest.is_empty() && same_blocks(a, rest) =>
        {
            return merge(
                StmtKind::If(
                    Op::And.on(Type::BOOL, [condition, inner.take().not()]),
                    std::mem::take(b),
                    otherwise,
                )
                .at(at),
                done,
            );
        }
        (first, [Stmt { kind: StmtKind::If(inner, a, b), .. }]) if same_blocks(first, a) => {
            return merge(
                StmtKind::If(
                    Op::Or.on(Type::BOOL, [condition, inner.take()]),
                    then,
                    std::mem::take(b),
                )
                .at(at),
                done,
            );
        }
        // A branch that ends in a jump needs no `else`.
        (first, second) if !second.is_empty() && (ends_in_jump(first) || ends_in_jump(second)) => {
            if !ends_in_jump(first) || (ends_in_jump(second) && weight(second) * 2 < weight(first))
            {
                (condition, then, otherwise) = (condition.not(), otherwise, then);
            }
            merge(StmtKind::If(condition, then, Vec::new()).at(at), done);
            return otherwise.into_iter().for_each(|stmt| merge_return(stmt, done));
        }
        ([jump], [])
            if let Some(Stmt { kind: StmtKind::If(earlier, a, b), .. }) = done.last_mut()
                && b.is_empty()
                && jump.is_jump()
                && same_blocks(a, std::slice::from_ref(jump)) =>
        {
            return *earlier = Op::Or.on(Type::BOOL, [earlier.take(), condition]);
        }
        // `flag = false; if (c) flag = true;`
        ([Stmt { kind: StmtKind::Assign(flag, a), .. }], [])
            if a.bool_value().is_some()
                && let Some(position) = preset(flag, &condition, done) =>
        {
            let before =
                done.remove(position).inputs().next().cloned().unwrap_or(Expr::bool(false));
            StmtKind::Assign(flag.take(), condition.select(a.take(), before))
        }
        _ => StmtKind::If(condition, then, otherwise),
    };
    done.push(kind.at(at));
}

/// The statement, shortly before a test, that gives a flag a constant which nothing has read yet.
fn preset(flag: &Expr, test: &Expr, done: &[Stmt]) -> Option<usize> {
    let mut recent = done
        .iter()
        .enumerate()
        .rev()
        .take(4)
        .take_while(|(_, stmt)| matches!(stmt.kind, StmtKind::Assign(..)));
    let (position, stmt) = recent.find(|(_, stmt)| stmt.mentions(flag))?;
    let is_preset = matches!(&stmt.kind, StmtKind::Assign(target, value) if target == flag && value.bool_value().is_some());
    (is_preset && flag.as_var().is_some() && !test.any(&|part| part.op == flag.op))
        .then_some(position)
}

/// Turns `if (c) return a; return b;` into one `return`.
fn merge_return(mut stmt: Stmt, done: &mut Vec<Stmt>) {
    while let StmtKind::Return(Some(second)) = &mut stmt.kind
        && let Some(Stmt { kind: StmtKind::If(condition, then, otherwise), .. }) = done.last_mut()
        && let ([Stmt { kind: StmtKind::Return(Some(first)), .. }], []) =
            (&mut then[..], &otherwise[..])
        && is_small([condition, first, second])
        && !condition.any(&|part| part.op == Op::Out)
    {
        *second = condition.take().select(first.take(), second.take());
        done.pop();
    }
    done.push(stmt);
}

fn weight(block: &[Stmt]) -> usize {
    let mut count = 0;
    block.iter().for_each(|stmt| stmt.visit(&mut |_| count += 1));
    count
}

/// The ends of a branch from which control goes on, each with what it last put in a flag.
fn exits<'b>(
    block: &'b mut Vec<Stmt>,
    flag: &Expr,
    found: &mut Vec<(&'b mut Vec<Stmt>, Option<Expr>)>,
) {
    if ends_in_jump(block) {
        return;
    }
    if block.last().is_some_and(|last| matches!(last.kind, StmtKind::If(..)) && last.mentions(flag))
    {
        return block
            .last_mut()
            .into_iter()
            .flat_map(Stmt::blocks_mut)
            .for_each(|inner| exits(inner, flag, found));
    }
    let value = match block.iter().rfind(|stmt| stmt.mentions(flag)).map(|stmt| &stmt.kind) {
        Some(StmtKind::Assign(target, value)) if target == flag && value.value().is_some() => {
            Some(value.clone())
        }
        _ => None,
    };
    found.push((block, value));
}

/// Moves the branches of `test` to the ends of `setter` that decide between them.
fn thread(setter: &mut Stmt, test: &Stmt, usages: &[Usage]) -> bool {
    let (StmtKind::If(..), StmtKind::If(condition, then, otherwise)) = (&setter.kind, &test.kind)
    else {
        return false;
    };
    let flag = if condition.op == Op::Not { &condition.operands[0] } else { condition };
    if flag.as_var().is_none_or(|variable| usages[variable.0].reads != 1) || !setter.mentions(flag)
    {
        return false;
    }
    let mut found = Vec::new();
    setter.blocks_mut().for_each(|branch| exits(branch, flag, &mut found));
    let takes = |value: &Option<Expr>| {
        value.as_ref().and_then(Expr::bool_value).map(|value| value != (condition.op == Op::Not))
    };
    let is_cheap = |branch: &[Stmt], holds: bool| {
        let uses = found.iter().filter(|(_, value)| takes(value) != Some(!holds)).count();
        uses <= 1
            || (weight(branch) <= 2
                && branch.iter().all(|stmt| {
                    stmt.exprs().all(|expr| expr.operands.is_empty())
                        && stmt.blocks().next().is_none()
                }))
    };
    if found.iter().all(|(_, value)| value.is_none())
        || !is_cheap(then, true)
        || !is_cheap(otherwise, false)
    {
        return false;
    }
    for (end, value) in found {
        match takes(&value) {
            Some(holds) => end.extend(if holds { then } else { otherwise }.iter().cloned()),
            None => {
                let mut test = test.clone();
                if let Some(Stmt { kind: StmtKind::Assign(_, value), .. }) = end.pop_if(
                    |last| matches!(&last.kind, StmtKind::Assign(target, _) if target == flag),
                ) {
                    test.inputs_mut().for_each(|own| {
                        *own = if own.op == Op::Not { value.clone().not() } else { value.clone() }
                    });
                }
                end.push(test);
            }
        }
    }
    true
}
