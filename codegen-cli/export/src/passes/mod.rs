//! The passes between lowering and printing. They make the code short and cheap, reduce its jumps to
//! C#'s, and protect it from re-entry.

mod branches;
mod counted;
mod dead;
mod graph;
mod growth;
mod inline;
mod jumps;
mod liveness;
mod loops;
mod parameters;
mod polish;
mod propagate;
mod reentry;
mod sink;
pub(crate) mod sizes;
mod tables;
mod usage;

use crate::ir::{Effects, MethodId, Module, Op, Stmt, StmtKind};
use graph::CallGraph;
use usage::Context;

/// Each round undoes a layer of what lowering wrote out. Few methods need all of them.
const MAX_ROUNDS: usize = 24;

pub(crate) fn run(module: &mut Module) {
    // Callees come first, so that a call is known by what it really does and takes.
    for group in CallGraph::direct(module).groups() {
        let is_recursive = group.len() > 1 || calls_itself(module, group[0]);
        for &method in &group {
            parameters::drop_unused_arguments(module, method);
            improve(module, method);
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

fn improve(module: &mut Module, id: MethodId) {
    edit(module, id, tidy);
    let before = size(&module[id].body);
    edit(module, id, |body, cx| {
        if counted::rewrite(body, cx, counted::unroll) {
            tidy(body, cx);
        }
    });
    jumps::reduce(&mut module[id]);
    edit(module, id, |body, cx| {
        if size(body) != before {
            tidy(body, cx);
        }
        if counted::rewrite(body, cx, counted::search) | counted::rewrite(body, cx, growth::reserve)
        {
            tidy(body, cx);
        }
    });
}

fn edit(module: &mut Module, id: MethodId, pass: impl FnOnce(&mut Vec<Stmt>, &mut Context<'_>)) {
    let (mut body, mut variables) =
        (std::mem::take(&mut module[id].body), std::mem::take(&mut module[id].variables));
    pass(&mut body, &mut Context { module, method: &module[id], variables: &mut variables });
    (module[id].body, module[id].variables) = (body, variables);
}

fn tidy(body: &mut Vec<Stmt>, cx: &mut Context<'_>) {
    let mut before = size(body);
    for _ in 0..MAX_ROUNDS {
        propagate::run(body, cx);
        dead::run(body, cx);
        inline::run(body, cx);
        branches::merge_all(body);
        // These come last, since each would spoil a merge that is still to be made.
        let is_settled = std::mem::replace(&mut before, size(body)) == before;
        if is_settled
            && !(sink::run(body, cx) | branches::thread_all(body, cx) | loops::hoist(body, cx))
        {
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
    module[id].body.iter().any(|stmt| {
        stmt.any(&|stmt| stmt.exprs().any(|expr| expr.any(&|part| part.op == Op::Call(id))))
    })
}

fn summarise(module: &mut Module, group: &[MethodId], is_recursive: bool) {
    // A loop or a recursion that never ends is a fault.
    let has_loop =
        |stmt: &Stmt| matches!(stmt.kind, StmtKind::Loop(_, _, ref step) if step.is_empty());
    let mut all = if is_recursive { Effects::FAULTS } else { Effects::empty() };
    group.iter().for_each(|&method| module[method].effects = Effects::empty());
    for method in group.iter().map(|&method| &module[method]) {
        all |= if method.is_open { Effects::all() } else { Effects::empty() };
        all = method.overriders.iter().fold(all, |all, &overrider| all | module[overrider].effects);
        all = method.body.iter().fold(all, |all, stmt| {
            all | stmt.effects(module)
                | if stmt.any(&has_loop) { Effects::FAULTS } else { Effects::empty() }
        });
    }
    // The order of calls matters to the guards against re-entry.
    all |= if is_recursive { Effects::REENTERS } else { Effects::empty() };
    group.iter().for_each(|&method| module[method].effects = all);
}
