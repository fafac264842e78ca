//! Reduces jumps to C#'s, where `break` and `continue` reach only the innermost loop.

use crate::ir::{Expr, Label, Method, Stmt, StmtKind, Type, ends_in_jump};

pub(super) fn reduce(method: &mut Method) {
    let mut body = std::mem::take(&mut method.body);
    dissolve(&mut body, &[Jump::Return]);
    confine(&mut body, method);
    method.body = body;
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(Label),
    Continue(Label),
    Return,
}

impl Jump {
    fn of(stmt: &Stmt) -> Option<Self> {
        match stmt.kind {
            StmtKind::Break(label) => Some(Self::Break(label)),
            StmtKind::Continue(label) => Some(Self::Continue(label)),
            StmtKind::Return(None) => Some(Self::Return),
            _ => None,
        }
    }

    fn kind(self) -> StmtKind {
        match self {
            Self::Break(label) => StmtKind::Break(label),
            Self::Continue(label) => StmtKind::Continue(label),
            Self::Return => StmtKind::Return(None),
        }
    }
}

fn retarget(block: &mut [Stmt], from: Jump, to: Jump) {
    for stmt in block {
        stmt.visit_mut(&mut |stmt| {
            if Jump::of(stmt) == Some(from) {
                stmt.kind = to.kind();
            }
        });
    }
}

/// Removes labelled blocks where it can. Falling off the end of `block` is the same as any of `ends`.
fn dissolve(block: &mut Vec<Stmt>, ends: &[Jump]) {
    let mut done: Vec<Stmt> = Vec::with_capacity(block.len());
    while let Some(mut stmt) = block.pop() {
        let next = done.last().and_then(Jump::of).map(|jump| [jump]);
        let ends = if done.is_empty() { ends } else { next.as_ref().map_or(&[][..], |next| next) };
        if done.is_empty() && Jump::of(&stmt).is_some_and(|jump| ends.contains(&jump)) {
            continue;
        }
        match &mut stmt.kind {
            StmtKind::If(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|branch| dissolve(branch, ends))
            }
            StmtKind::Loop(label, body, _) => {
                // Leaving the loop leads to the same place.
                ends.iter()
                    .filter(|&&jump| jump != Jump::Return)
                    .for_each(|&jump| retarget(body, jump, Jump::Break(*label)));
                dissolve(body, &[Jump::Continue(*label)]);
            }
            StmtKind::Block(label, body) => {
                let (label, own) = (*label, [Jump::Break(*label)]);
                match ends.last() {
                    Some(&jump) => retarget(body, own[0], jump),
                    None => sink(body, label),
                }
                dissolve(body, &[ends, &own].concat());
                if body.iter().any(|stmt| stmt.breaks(label)) {
                    // A loop that runs once can be left from anywhere in it.
                    body.extend((!ends_in_jump(body)).then(|| own[0].kind().at(stmt.at)));
                    stmt.kind = StmtKind::Loop(label, std::mem::take(body), Vec::new());
                } else {
                    done.extend(body.drain(..).rev());
                    continue;
                }
            }
            _ => {}
        }
        done.push(stmt);
    }
    block.extend(done.into_iter().rev());
}

/// Rearranges a labelled block so that as many of its breaks as can be are at its end.
fn sink(block: &mut Vec<Stmt>, label: Label) {
    let Some(position) = block.iter().position(|stmt| stmt.breaks(label)) else { return };
    let (head, rest) = block.split_at(position + 1);
    match &head[position].kind {
        StmtKind::If(_, then, otherwise)
            if rest.is_empty() || ends_in_jump(then) || ends_in_jump(otherwise) =>
        {
            let rest = block.split_off(position + 1);
            let StmtKind::If(_, then, otherwise) = &mut block[position].kind else { return };
            if ends_in_jump(then) { &mut *otherwise } else { &mut *then }.extend(rest);
            sink(then, label);
            sink(otherwise, label);
        }
        // A search's answer for "not found" can be given before it starts.
        _ if !rest.is_empty()
            && rest.iter().all(|stmt| is_preset(stmt, &head[position], label)) =>
        {
            block[position..].rotate_left(1)
        }
        _ => {}
    }
}

/// Whether `stmt` gives a variable a constant, and `search` uses that variable only to assign it
/// just before each break.
fn is_preset(stmt: &Stmt, search: &Stmt, label: Label) -> bool {
    let StmtKind::Assign(variable, value) = &stmt.kind else { return false };
    let (mut mentions, mut answers, mut breaks) = (0, 0, 0);
    search.visit_exprs(&mut |expr| mentions += usize::from(expr.op == variable.op));
    search.visit(&mut |stmt| {
        for block in stmt
            .blocks()
            .filter(|block| block.last().and_then(Jump::of) == Some(Jump::Break(label)))
        {
            let mut assignments = block
                .iter()
                .rev()
                .skip(1)
                .take_while(|stmt| matches!(stmt.kind, StmtKind::Assign(..)));
            answers += usize::from(assignments.any(
                |stmt| matches!(&stmt.kind, StmtKind::Assign(target, _) if target == variable),
            ));
            breaks += 1;
        }
    });
    let is_constant = value.is_fixed() || (value.as_var().is_some() && !search.mentions(value));
    variable.as_var().is_some() && is_constant && mentions == answers && answers == breaks
}

/// Replaces each jump that passes over a loop by a flag, a `break`, and a test after that loop.
fn confine(block: &mut Vec<Stmt>, method: &mut Method) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().for_each(|inner| confine(inner, method));
        let (at, mut after) = (stmt.at, Vec::new());
        if let StmtKind::Loop(label, body, _) = &mut stmt.kind {
            let mut flags: Vec<(Jump, Expr)> = Vec::new();
            flag_jumps(body, *label, &mut flags, method);
            for (jump, flag) in flags {
                block.push(StmtKind::Assign(flag.clone(), Expr::bool(false)).at(at));
                after.push(StmtKind::If(flag, vec![jump.kind().at(at)], Vec::new()).at(at));
            }
        }
        block.push(stmt);
        block.append(&mut after);
    }
}

fn flag_jumps(
    block: &mut Vec<Stmt>,
    own: Label,
    flags: &mut Vec<(Jump, Expr)>,
    method: &mut Method,
) {
    for stmt in block.iter_mut().filter(|stmt| matches!(stmt.kind, StmtKind::If(..))) {
        stmt.blocks_mut().for_each(|branch| flag_jumps(branch, own, flags, method));
    }
    let Some(position) = block.iter().position(|stmt| matches!(Jump::of(stmt), Some(Jump::Break(label) | Jump::Continue(label)) if label != own)) else { return };
    let (at, jump) = (block[position].at, Jump::of(&block[position]).unwrap_or(Jump::Return));
    let flag = flags
        .iter()
        .find(|(known, _)| *known == jump)
        .map(|(_, flag)| flag.clone())
        .unwrap_or_else(|| {
            let flag = method.add_variable(
                if matches!(jump, Jump::Break(_)) { "is_done" } else { "skips_rest" },
                Type::BOOL,
            );
            flags.push((jump, flag.clone()));
            flag
        });
    block.truncate(position);
    block.extend([StmtKind::Assign(flag, Expr::bool(true)).at(at), StmtKind::Break(own).at(at)]);
}
