//! Puts each expression that is used once where it is used, as far as the order of evaluation allows.

use super::usage::{Changes, Context, Usage};
use crate::ir::{Effects, Expr, Op, Stmt, StmtKind, VarId};

/// How many statements an expression may move past.
const WINDOW: usize = 40;
/// A larger expression is easier to read under a name.
const MAX_NODES: usize = 28;

pub(super) fn run(body: &mut Vec<Stmt>, cx: &mut Context<'_>) {
    block(body, &mut cx.usages(body), cx);
}

fn block(body: &mut Vec<Stmt>, usages: &mut [Usage], cx: &mut Context<'_>) {
    let mut done: Vec<Stmt> = Vec::with_capacity(body.len());
    for mut stmt in body.drain(..) {
        stmt.blocks_mut().for_each(|inner| block(inner, usages, cx));
        hand_over_name(&stmt, usages, cx);
        if !lend_directly(&stmt, &mut done, usages, cx) && !coalesce(&stmt, &mut done, usages, cx) {
            while absorb(&mut stmt, &mut done, usages, cx) {}
            done.push(stmt);
        }
    }
    *body = done;
}

/// In `x = t;`, where `x` is never assigned again, `t` can have its name and then its place.
fn hand_over_name(copy: &Stmt, usages: &[Usage], cx: &mut Context<'_>) {
    if let StmtKind::Assign(target, source) = &copy.kind
        && let (Some(to), Some(from)) = (target.as_var(), source.as_var())
        && let Ok([to_variable, from_variable]) = cx.variables.get_disjoint_mut([to.0, from.0])
        && to_variable.is_declared
        && !from_variable.is_declared
        && target.ty == source.ty
        && usages[to.0].writes == 1
        && (usages[from.0].writes == 1
            || &*from_variable.name == "i"
            || from_variable.name.is_empty())
    {
        std::mem::swap(to_variable, from_variable);
    }
}

/// Turns `F(x, out t); x = t;` into `F(x, out x);`.
fn lend_directly(copy: &Stmt, before: &mut [Stmt], usages: &[Usage], cx: &Context<'_>) -> bool {
    let (StmtKind::Assign(target, source), Some(Stmt { kind: StmtKind::Do(call), .. })) =
        (&copy.kind, before.last_mut())
    else {
        return false;
    };
    let is_lent = |place: &Expr| {
        call.any(&|part| {
            matches!(part.op, Op::Ref | Op::Out)
                && part.operands[0].any(&|inner| inner.op == place.op)
        })
    };
    let is_private = target.as_var().is_some()
        || !call.own_effects(cx.module).intersects(Effects::READS_FIELDS | Effects::WRITES_FIELDS);
    let is_single = source.as_var().is_some_and(|variable| usages[variable.0] == Usage::ONCE);
    if !is_single || !target.is_slot() || target.ty != source.ty || !is_private || is_lent(target) {
        return false;
    }
    let out = call
        .operands
        .iter_mut()
        .find(|operand| operand.op == Op::Out && operand.operands[0] == *source);
    out.map(|out| out.operands[0] = target.clone()).is_some()
}

/// Turns `t = ..; x = t;` into `x = ..;`, where `t` is built up over several statements.
fn coalesce(copy: &Stmt, before: &mut [Stmt], usages: &mut [Usage], cx: &mut Context<'_>) -> bool {
    let StmtKind::Assign(target, source) = &copy.kind else { return false };
    let (Some(to), Some(from)) = (target.as_var(), source.as_var()) else { return false };
    if usages[from.0] == Usage::ONCE
        && before
            .last()
            .is_some_and(|last| matches!(&last.kind, StmtKind::Assign(own, _) if own == source))
    {
        return false;
    }
    if cx.variables[from.0].is_declared || target.ty != source.ty || to == from {
        return false;
    }
    let (mut mentions, mut first) = (1, before.len());
    while mentions < usages[from.0].reads + usages[from.0].writes {
        let is_in_reach = first > 0 && before.len() - first < WINDOW;
        // A jump in between would leave the variable changed too soon.
        let leaves = |stmt: &Stmt| {
            stmt.any(&|inner| match inner.kind {
            StmtKind::Break(label) | StmtKind::Continue(label) => !stmt.any(&|outer| matches!(outer.kind, StmtKind::Loop(own, ..) | StmtKind::Block(own, _) if own == label)),
            _ => matches!(inner.kind, StmtKind::Return(_)) && cx.method.parameters.iter().any(|(parameter, _)| *parameter == to),
        })
        };
        if !is_in_reach || before[first - 1].mentions(target) || leaves(&before[first - 1]) {
            return false;
        }
        first -= 1;
        before[first].visit_exprs(&mut |expr| mentions += usize::from(expr.op == source.op));
    }
    // What is read before it is surely written may be left from the round before.
    if usages[from.0].reads > 1
        && !matches!(&before[first].kind, StmtKind::Assign(own, value) if own == source && !value.any(&|part| part.op == source.op))
    {
        return false;
    }
    let Usage { reads, writes } = std::mem::take(&mut usages[from.0]);
    usages[to.0] =
        Usage { reads: usages[to.0].reads + reads - 1, writes: usages[to.0].writes + writes - 1 };
    if cx.variables[to.0].name.is_empty() {
        cx.variables[to.0].name = cx.variables[from.0].name.clone();
    }
    before[first..].iter_mut().for_each(|stmt| {
        stmt.rewrite_exprs(&mut |expr| {
            expr.op = if expr.op == source.op { target.op.clone() } else { expr.op.clone() }
        })
    });
    true
}

/// Moves one earlier definition into a statement, and returns whether there was one to move.
fn absorb(stmt: &mut Stmt, before: &mut Vec<Stmt>, usages: &[Usage], cx: &Context<'_>) -> bool {
    let mut wanted: Vec<VarId> = Vec::new();
    stmt.inputs().for_each(|input| {
        input.visit(&mut |part| {
            wanted.extend(part.as_var().filter(|variable| {
                usages[variable.0] == Usage::ONCE && !cx.variables[variable.0].is_declared
            }))
        })
    });
    let (mut changes, mut effects) = (Changes::NONE, Effects::empty());
    for position in
        (before.len().saturating_sub(WINDOW)..before.len()).rev().take_while(|_| !wanted.is_empty())
    {
        let earlier = &before[position];
        if let StmtKind::Assign(target, value) = &earlier.kind
            && target.as_var().is_some_and(|variable| wanted.contains(&variable))
            && (value.ty == target.ty || value.is_object())
            && !changes.disturb(value, cx.module)
            && (position + 1 == before.len()
                || !value.any(&|part| matches!(part.op, Op::Ref | Op::Out)))
            && can_pass(value, effects, cx)
            && fits(stmt, target, value, cx)
        {
            let StmtKind::Assign(target, value) = before.remove(position).kind else {
                return false;
            };
            stmt.inputs_mut().for_each(|input| {
                input.rewrite(&mut |part| {
                    *part = if part.op == target.op { value.clone() } else { part.take().folded() }
                })
            });
            return true;
        }
        // What may not be reached must not take a fault or an effect with it.
        let jumps = earlier.any(&|inner| {
            matches!(inner.kind, StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Return(_))
        });
        effects |=
            earlier.effects(cx.module) | if jumps { Effects::ENGINE } else { Effects::empty() };
        earlier.visit(&mut |inner| changes.add_own(inner, cx.module));
    }
    false
}

fn can_pass(value: &Expr, passed: Effects, cx: &Context<'_>) -> bool {
    let own = value.effects(cx.module);
    // Which fields are written is known more exactly, and has been checked.
    let own = if own.is_seen() { own } else { own - Effects::READS_FIELDS };
    own.commutes_with(passed)
        && !(own.contains(Effects::REENTERS) && passed.contains(Effects::REENTERS))
}

/// Whether a value can be evaluated in a statement where a variable is.
fn fits(stmt: &Stmt, variable: &Expr, value: &Expr, cx: &Context<'_>) -> bool {
    let mut nodes = 0;
    stmt.inputs().chain([value]).for_each(|expr| expr.visit(&mut |_| nodes += 1));
    let is_whole = stmt.inputs().last() == Some(variable) && stmt.inputs().count() == 1;
    if nodes > MAX_NODES
        && !value.operands.is_empty()
        && !is_whole
        && value.ty != crate::ir::Type::BOOL
        && !matches!(value.op, Op::ArrayOf | Op::NewArray)
    {
        return false;
    }
    let mut path = Path {
        variable,
        value,
        cx,
        effects: Effects::empty(),
        is_disturbed: false,
        is_alone: stmt.inputs().count() == 1,
    };
    stmt.inputs().find_map(|input| path.find(input, false)).unwrap_or(false)
}

/// The way through a statement's evaluation to one variable.
struct Path<'p> {
    variable: &'p Expr,
    value: &'p Expr,
    cx: &'p Context<'p>,
    /// Of what is evaluated first.
    effects: Effects,
    /// Whether that uses a variable which the value assigns, or the reverse.
    is_disturbed: bool,
    /// Whether no other value waits while this one is evaluated.
    is_alone: bool,
}

impl Path<'_> {
    fn find(&mut self, expr: &Expr, is_conditional: bool) -> Option<bool> {
        if expr.op == self.variable.op {
            let (own, lends) = (
                self.value.effects(self.cx.module),
                self.value.any(&|part| matches!(part.op, Op::Ref | Op::Out)),
            );
            // Udon keeps a waiting value in a slot, which re-entry would overwrite.
            let must_be_alone = own.contains(Effects::REENTERS) || lends;
            return Some(
                !self.is_disturbed
                    && own.commutes_with(self.effects)
                    && (!is_conditional || (own.is_optional() && !must_be_alone))
                    && (self.is_alone || !must_be_alone),
            );
        }
        if matches!(expr.op, Op::Ref | Op::Out) {
            return expr.any(&|part| part.op == self.variable.op).then_some(false);
        }
        let (was_alone, branches) =
            (self.is_alone, matches!(expr.op, Op::And | Op::Or | Op::Select));
        for (position, operand) in expr.operands.iter().enumerate() {
            self.is_alone = was_alone
                && (branches
                    || expr.op == Op::Not
                    || expr
                        .operands
                        .iter()
                        .enumerate()
                        .all(|(other, operand)| other == position || operand.is_fixed()))
                && expr.op != Op::ArrayOf;
            if let Some(fits) = self.find(operand, is_conditional || (branches && position > 0)) {
                return Some(fits);
            }
        }
        self.is_alone = was_alone;
        self.effects |= expr.own_effects(self.cx.module);
        for lent in expr.operands.iter().filter(|operand| matches!(operand.op, Op::Ref | Op::Out)) {
            self.effects |= lent.own_effects(self.cx.module);
            self.is_disturbed |= self.value.any(&|part| part.op == lent.operands[0].op);
        }
        None
    }
}
