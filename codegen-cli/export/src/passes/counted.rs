//! Loops that count up from zero, and the cheaper things that some of them can become.

use super::usage::{self, Changes, Context, Usage};
use crate::ir::{Base, Check, Effects, Expr, Label, Native, Op, Stmt, StmtKind, Type, VarId};
use crate::tree::Comparison;
use rustc_hash::FxHashSet;

/// How far before a loop its counter and its end are looked for.
const WINDOW: usize = 12;

/// `for (counter = 0; counter < end; counter++)`, where nothing else assigns either.
pub(super) struct Counted<'u> {
    /// How the whole method uses its variables.
    usages: &'u [Usage],
    pub(super) label: Label,
    pub(super) counter: Expr,
    pub(super) end: Expr,
    /// The array whose length the end is.
    pub(super) array: Option<Expr>,
}

/// What a variable holds after these statements, if that is still what it was assigned.
pub(super) fn last_value<'b>(
    before: &'b [Stmt],
    variable: &Expr,
    cx: &Context<'_>,
) -> Option<(usize, &'b Expr)> {
    let mut changes = Changes::NONE;
    for (position, stmt) in before.iter().enumerate().rev().take(WINDOW) {
        match &stmt.kind {
            StmtKind::Assign(target, value) if target == variable => {
                return (!changes.disturb(variable, cx.module)
                    && !changes.disturb(value, cx.module))
                .then_some((position, value));
            }
            _ => stmt.visit(&mut |inner| changes.add_own(inner, cx.module)),
        }
    }
    None
}

impl<'u> Counted<'u> {
    pub(super) fn of(
        looped: &Stmt,
        before: &[Stmt],
        usages: &'u [Usage],
        cx: &Context<'_>,
    ) -> Option<Self> {
        let StmtKind::Loop(label, body, step) = &looped.kind else { return None };
        let (StmtKind::If(test, leave, stay), [Stmt { kind: StmtKind::Assign(counter, next), .. }]) =
            (&body.first()?.kind, &step[..])
        else {
            return None;
        };
        let (Op::Compare(Comparison::Ge), [tested, end]) = (&test.op, &test.operands[..]) else {
            return None;
        };
        let leaves = matches!(leave[..], [Stmt { kind: StmtKind::Break(own), .. }] if own == *label)
            && stay.is_empty();
        let counts = tested == counter
            && counter.ty == Type::INT
            && *next == counter.clone().plus(1)
            && usages.get(counter.as_var()?.0)?.writes == 2;
        if !leaves || !counts || last_value(before, counter, cx)?.1.int_value() != Some(0) {
            return None;
        }
        let is_steady = end.is_fixed()
            || (end.as_var().is_some() && !Changes::of(looped, cx.module).disturb(end, cx.module));
        let length = last_value(before, end, cx).filter(|(_, value)| value.op == Op::Length);
        is_steady.then(|| Self {
            usages,
            label: *label,
            counter: counter.clone(),
            end: end.clone(),
            array: length.map(|(_, length)| length.operands[0].clone()),
        })
    }
}

/// Offers each counted loop to `replace`, with the statements before it. That gives what follows
/// them in its place, if it changes the loop.
pub(super) fn rewrite(block: &mut Vec<Stmt>, cx: &mut Context<'_>, replace: Replace) -> bool {
    fn inside(
        block: &mut Vec<Stmt>,
        usages: &[Usage],
        cx: &mut Context<'_>,
        replace: Replace,
    ) -> bool {
        let mut has_changed = false;
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut().for_each(|inner| has_changed |= inside(inner, usages, cx, replace));
            let replaced = Counted::of(&stmt, block, usages, cx)
                .and_then(|counted| replace(&counted, &stmt, block, cx));
            has_changed |= replaced.is_some();
            block.extend(replaced.unwrap_or_else(|| vec![stmt]));
        }
        has_changed
    }
    block.iter().any(|stmt| stmt.any(&|stmt| matches!(stmt.kind, StmtKind::Loop(..))))
        && inside(block, &cx.usages(block), cx, replace)
}

type Replace = fn(&Counted<'_>, &Stmt, &[Stmt], &mut Context<'_>) -> Option<Vec<Stmt>>;

/// A round, without its test.
pub(super) fn round(looped: &Stmt) -> &[Stmt] {
    looped.blocks().next().map_or(&[], |body| &body[1..])
}

/// A loop that only looks for a value is `Array.IndexOf`.
pub(super) fn search(
    counted: &Counted<'_>,
    looped: &Stmt,
    _: &[Stmt],
    cx: &mut Context<'_>,
) -> Option<Vec<Stmt>> {
    let Counted { label, counter, end, array, .. } = counted;
    let (Stmt { kind: StmtKind::If(test, found, otherwise), at }, copies) =
        round(looped).split_last()?
    else {
        return None;
    };
    // Such a copy is read only if there is a match.
    let is_copy = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Assign(target, value) if value == counter && target.as_var().is_some_and(|variable| !cx.variables[variable.0].is_declared));
    let is_item = |side: &&Expr| {
        side.op == Op::Index(Check::None)
            && side.operands[1] == *counter
            && (side.operands[0].is_slot() || side.operands[0].is_fixed())
    };
    let item =
        test.operands.iter().find(is_item).filter(|_| test.op == Op::Compare(Comparison::Eq))?;
    let wanted = test.operands.iter().find(|side| {
        (side.is_slot() || side.is_fixed()) && side.ty == item.ty && *side != counter
    })?;
    let is_searchable = item.ty.rank == 0
        && matches!(item.ty.base, Base::Bool | Base::Int(_) | Base::String | Base::Enum(_));
    let (exit, steps) = found.split_last()?;
    let stays = |stmt: &Stmt| {
        stmt.any(&|inner| matches!(inner.kind, StmtKind::Break(own) | StmtKind::Continue(own) if own == *label))
    };
    let leaves = matches!(exit.kind, StmtKind::Break(own) if own == *label);
    if !is_searchable
        || !otherwise.is_empty()
        || !copies.iter().all(is_copy)
        || steps.iter().any(stays)
        || !(leaves || (exit.is_jump() && !stays(exit)))
    {
        return None;
    }
    let mut operands = vec![item.operands[0].clone(), wanted.clone()];
    let is_whole = array.as_ref() == Some(&operands[0]);
    if !is_whole && end.int_value().is_none_or(|end| end < 0) {
        return None;
    }
    operands.extend((!is_whole).then(|| end.clone()));
    let template = if is_whole {
        "{System.Array}.IndexOf($0, $1)"
    } else {
        "{System.Array}.IndexOf($0, $1, 0, $2)"
    };
    let position =
        Native::parse("index", template, &[], Effects::READS_ITEMS).exactly(Type::INT, operands);
    counter
        .as_var()
        .map(|counter| &mut cx.variables[counter.0])
        .filter(|counter| &*counter.name == "i")
        .into_iter()
        .for_each(|counter| counter.name = "index".into());

    let mut statements = vec![StmtKind::Assign(counter.clone(), position).at(*at)];
    statements.extend_from_slice(copies);
    let found = if leaves { steps } else { found }.to_vec();
    statements.push(
        StmtKind::If(
            counter.clone().compare(Comparison::Ge, Expr::int(0, Type::INT)),
            found,
            Vec::new(),
        )
        .at(*at),
    );
    Some(statements)
}

/// A short loop over a few constants is written out, so that they can be folded.
pub(super) fn unroll(
    counted: &Counted<'_>,
    looped: &Stmt,
    _: &[Stmt],
    cx: &mut Context<'_>,
) -> Option<Vec<Stmt>> {
    const MOST_ROUNDS: i128 = 4;
    const MOST_STATEMENTS: usize = 32;
    let (rounds, body) = (
        counted.end.int_value().filter(|rounds| (1..=MOST_ROUNDS).contains(rounds))?,
        round(looped),
    );
    let (mut statements, mut counts, mut lookups, mut continues) = (0, 0, 0, false);
    for stmt in body {
        stmt.visit(&mut |stmt| {
            statements += 1;
            continues |= matches!(stmt.kind, StmtKind::Continue(own) if own == counted.label);
        });
        stmt.visit_exprs(&mut |expr| {
            counts += usize::from(*expr == counted.counter);
            let is_literal =
                |table: &Expr| matches!(&table.op, Op::Const(table) if table.source.is_none());
            lookups += usize::from(
                matches!(expr.op, Op::Index(_))
                    && is_literal(&expr.operands[0])
                    && expr.operands[1] == counted.counter,
            );
        });
    }
    if statements > MOST_STATEMENTS || lookups == 0 || lookups != counts || continues {
        return None;
    }
    let own = own_variables(body, counted, cx);
    let mut all = Vec::new();
    for number in 0..rounds {
        let first = cx.variables.len();
        cx.variables.extend(
            own.iter().map(|variable| cx.variables[variable.0].clone()).collect::<Vec<_>>(),
        );
        for mut stmt in body.iter().cloned() {
            let was_fixed = stmt.inputs().all(Expr::is_fixed);
            stmt.rewrite_exprs(&mut |expr| match own
                .iter()
                .position(|variable| expr.as_var() == Some(*variable))
            {
                Some(position) => expr.op = Op::Var(VarId(first + position)),
                None => {
                    *expr = if *expr == counted.counter {
                        Expr::int(number, Type::INT)
                    } else {
                        expr.take().folded()
                    }
                }
            });
            // The constants take the place of the variables that held them.
            if let StmtKind::Assign(Expr { op: Op::Var(variable), .. }, value) = &stmt.kind {
                cx.variables[variable.0].is_declared &= was_fixed || !value.is_fixed();
            }
            all.push(stmt);
        }
    }
    Some(vec![StmtKind::Block(counted.label, all).at(looped.at)])
}

/// The variables that a round assigns before it reads them, and that nothing else uses.
fn own_variables(body: &[Stmt], counted: &Counted<'_>, cx: &Context<'_>) -> Vec<VarId> {
    let (inside, mut seen, mut own) =
        (usage::count(body, cx.variables.len()), FxHashSet::default(), Vec::new());
    for stmt in body {
        stmt.visit(&mut |stmt| {
            stmt.inputs()
                .for_each(|input| usage::reads(input, &mut |variable| _ = seen.insert(variable)));
            stmt.targets(&mut |target| {
                own.extend(target.as_var().filter(|&variable| seen.insert(variable)))
            });
        });
    }
    own.retain(|variable| counted.usages.get(variable.0) == Some(&inside[variable.0]));
    own
}
