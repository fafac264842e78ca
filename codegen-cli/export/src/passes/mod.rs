//! The passes between lowering and printing. They make the code short and cheap, reduce its jumps to
//! C#'s, and protect it from re-entry.

mod branches;
mod dead;
mod graph;
mod inline;
mod jumps;
mod loops;
mod parameters;
mod propagate;
mod polish;
mod reentry;
pub(crate) mod sizes;
mod tables;
mod usage;

use crate::ir::{Effects, MethodId, Module, Op, Stmt, StmtKind};
use graph::CallGraph;

/// Each round undoes a layer of what lowering wrote out. Few methods need all of them.
const MAX_ROUNDS: usize = 12;

pub(crate) fn run(module: &mut Module) {
    // Callees come first, so that a call is known by what it really does and takes.
    for group in CallGraph::direct(module).groups() {
        let is_recursive = group.len() > 1 || calls_itself(module, group[0]);
        for &method in &group {
            parameters::drop_unused_arguments(module, method);
            tidy(module, method);
            jumps::reduce(&mut module[method]);
            tidy(module, method);
        }
        summarise(module, &group, is_recursive);
        if !is_recursive {
            parameters::drop_unused(&mut module[group[0]]);
        }
    }
    parameters::finish(module);
    tables::place(module);
    reentry::guard(module);
    module.methods.iter_mut().for_each(polish::run);
}

fn tidy(module: &mut Module, id: MethodId) {
    for _ in 0..MAX_ROUNDS {
        let mut body = std::mem::take(&mut module[id].body);
        let mut variables = std::mem::take(&mut module[id].variables);
        let before = size(&body);
        let mut cx = usage::Context { module, method: &module[id], variables: &mut variables };
        propagate::run(&mut body, &cx);
        dead::run(&mut body, &cx);
        inline::run(&mut body, &mut cx);
        branches::run(&mut body, &cx);
        let has_moved = loops::hoist(&mut body, &mut cx);
        let is_done = size(&body) == before && !has_moved;
        (module[id].body, module[id].variables) = (body, variables);
        if is_done {
            return;
        }
    }
}

fn size(body: &[Stmt]) -> (usize, usize) {
    let (mut statements, mut exprs) = (0, 0);
    body.iter().for_each(|stmt| stmt.visit(&mut |_| statements += 1));
    body.iter().for_each(|stmt| stmt.visit_exprs(&mut |_| exprs += 1));
    (statements, exprs)
}

fn calls_itself(module: &Module, id: MethodId) -> bool {
    module[id].body.iter().any(|stmt| stmt.any(&|stmt| stmt.exprs().any(|expr| expr.any(&|part| part.op == Op::Call(id)))))
}

fn summarise(module: &mut Module, group: &[MethodId], is_recursive: bool) {
    // A loop or a recursion that never ends is a fault.
    let has_loop = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Loop(_, _, ref step) if step.is_empty());
    let mut all = if is_recursive { Effects::FAULTS } else { Effects::empty() };
    group.iter().for_each(|&method| module[method].effects = Effects::empty());
    for method in group.iter().map(|&method| &module[method]) {
        all |= if method.is_open { Effects::all() } else { Effects::empty() };
        all = method.overriders.iter().fold(all, |all, &overrider| all | module[overrider].effects);
        all = method.body.iter().fold(all, |all, stmt| all | stmt.effects(module) | if stmt.any(&has_loop) { Effects::FAULTS } else { Effects::empty() });
    }
    // The order of calls matters to the guards against re-entry.
    all |= if is_recursive { Effects::REENTERS } else { Effects::empty() };
    group.iter().for_each(|&method| module[method].effects = all);
}
