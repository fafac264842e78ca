//! Which variables hold a value that may still be read.

use super::usage::reads;
use crate::ir::{Label, Method, Passing, Stmt, StmtKind};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

/// A bit for each variable.
pub(super) type Live = FixedBitSet;

pub(super) struct Liveness {
    /// What the caller reads back.
    pub(super) returned: Live,
    /// What is live where a `Break` of each label leads, and a `Continue`.
    targets: FxHashMap<Label, (Live, Live)>,
}

/// A pass that goes through a method backwards.
pub(super) trait Backwards {
    fn liveness(&mut self) -> &mut Liveness;

    /// Takes what is live after a block, and leaves what is live before it.
    fn block(&mut self, block: &mut Vec<Stmt>, live: &mut Live);
}

impl Liveness {
    pub(super) fn new(method: &Method, variables: usize) -> Self {
        let mut returned = Live::with_capacity(variables);
        returned.extend(
            method
                .parameters
                .iter()
                .filter(|(_, passing)| *passing != Passing::Value)
                .map(|(variable, _)| variable.0),
        );
        Self { returned, targets: FxHashMap::default() }
    }

    /// Takes what is live once a statement's own expressions are over, and leaves what is live before them.
    pub(super) fn pass_own(stmt: &Stmt, live: &mut Live) {
        if let StmtKind::Assign(target, _) = &stmt.kind {
            target.as_var().into_iter().for_each(|variable| live.remove(variable.0));
        }
        stmt.inputs().for_each(|input| reads(input, &mut |variable| live.insert(variable.0)));
    }

    /// Takes what is live after a statement, and leaves what is live once its own expressions are
    /// over. `pass` is given each of its blocks, once.
    pub(super) fn pass_blocks(pass: &mut impl Backwards, stmt: &mut Stmt, live: &mut Live) {
        let own = pass.liveness();
        match &mut stmt.kind {
            StmtKind::If(_, then, otherwise) => {
                let mut other = live.clone();
                pass.block(then, live);
                pass.block(otherwise, &mut other);
                live.union_with(&other);
            }
            StmtKind::Loop(label, body, step) => {
                // Whatever a loop reads before it writes is found in one round.
                let (mut start, mut rehearsal) = (Live::with_capacity(live.len()), Rehearsal(own));
                rehearsal.round(*label, body, step, live, &mut start);
                pass.round(*label, body, step, live, &mut start);
                *live = start;
            }
            StmtKind::Block(label, body) => {
                own.targets.insert(*label, (live.clone(), Live::new()));
                pass.block(body, live);
            }
            StmtKind::Break(label) => live.clone_from(&own.targets[label].0),
            StmtKind::Continue(label) => live.clone_from(&own.targets[label].1),
            StmtKind::Return(_) => live.clone_from(&own.returned),
            StmtKind::Unreachable => live.clear(),
            StmtKind::Assign(..) | StmtKind::Do(_) => {}
        }
    }
}

trait Round: Backwards {
    fn round(
        &mut self,
        label: Label,
        body: &mut Vec<Stmt>,
        step: &mut Vec<Stmt>,
        after: &Live,
        start: &mut Live,
    ) {
        self.block(step, start);
        self.liveness().targets.insert(label, (after.clone(), start.clone()));
        self.block(body, start);
    }
}

impl<T: Backwards> Round for T {}

/// A pass that only looks, and so needs to go round each loop just once.
struct Rehearsal<'r>(&'r mut Liveness);

impl Backwards for Rehearsal<'_> {
    fn liveness(&mut self) -> &mut Liveness {
        self.0
    }

    fn block(&mut self, block: &mut Vec<Stmt>, live: &mut Live) {
        for stmt in block.iter_mut().rev() {
            if let StmtKind::Loop(label, body, step) = &mut stmt.kind {
                let after = std::mem::replace(live, Live::with_capacity(live.len()));
                self.round(*label, body, step, &after, live);
            } else {
                Liveness::pass_blocks(self, stmt, live);
                Liveness::pass_own(stmt, live);
            }
        }
    }
}
