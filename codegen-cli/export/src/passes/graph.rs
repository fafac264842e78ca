//! Which methods can lead to which.

use crate::ir::{Effects, Expr, Literal, Method, MethodId, Module, Op};
use crate::lower::SEND;
use petgraph::graph::{DiGraph, NodeIndex};

/// The variant of `Target` that leaves the sender out.
const OTHERS: usize = 1;

/// Where an operation can send control.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Callee {
    /// This very body, as by `base`.
    Body(MethodId),
    /// The method, or an override of it.
    Method(MethodId),
    /// Any method that Udon can call by name or raise as an event.
    Anything,
}

pub(super) fn callee(module: &Module, expr: &Expr) -> Option<Callee> {
    match (&expr.op, &expr.operands[..]) {
        (Op::Call(method), [Expr { op: Op::Base, .. }, ..]) => Some(Callee::Body(*method)),
        (Op::Call(method), _) => Some(Callee::Method(*method)),
        (Op::Native(native), [_, target, Expr { op: Op::NameOf(method), .. }, ..])
            if native.name == SEND =>
        {
            (target.value() != Some(Literal::Variant(OTHERS))).then_some(Callee::Method(*method))
        }
        _ => expr.own_effects(module).contains(Effects::REENTERS).then_some(Callee::Anything),
    }
}

/// A node for each [`Callee`].
pub(super) struct CallGraph(DiGraph<(), ()>);

impl CallGraph {
    /// With the calls that are written in the code. A hook leads to its overrides.
    pub(super) fn direct(module: &Module) -> Self {
        let mut graph = Self::new(module, |expr| {
            if let Op::Call(method) = expr.op { Some(Callee::Body(method)) } else { None }
        });
        for method in module.method_ids() {
            module[method]
                .overriders
                .iter()
                .for_each(|&overrider| graph.link(Callee::Body(method), Callee::Body(overrider)));
        }
        graph
    }

    /// With everything that can run while a method waits.
    pub(super) fn whole(module: &Module) -> Self {
        let mut graph = Self::new(module, |expr| callee(module, expr));
        module
            .named_methods()
            .into_iter()
            .for_each(|method| graph.link(Callee::Anything, Callee::Method(method)));
        for method in module.method_ids() {
            let Method { is_interface, is_open, overriders, .. } = &module[method];
            let leads_to = overriders
                .iter()
                .copied()
                .map(Callee::Method)
                .chain([Callee::Body(method)])
                .chain(is_open.then_some(Callee::Anything));
            leads_to.for_each(|callee| graph.link(Callee::Method(method), callee));
            if *is_interface {
                graph.link(Callee::Anything, Callee::Method(method));
            }
        }
        graph
    }

    fn new(module: &Module, callee: impl Fn(&Expr) -> Option<Callee>) -> Self {
        let mut graph = Self(DiGraph::new());
        (0..=2 * module.methods.len()).for_each(|_| _ = graph.0.add_node(()));
        for method in module.method_ids() {
            for stmt in &module[method].body {
                stmt.visit_exprs(&mut |expr| {
                    callee(expr)
                        .into_iter()
                        .for_each(|callee| graph.link(Callee::Body(method), callee))
                });
            }
        }
        graph
    }

    fn link(&mut self, from: Callee, to: Callee) {
        self.0.add_edge(node(from), node(to), ());
    }

    /// The methods that can each lead to the others. A group comes after all that it leads to.
    pub(super) fn groups(&self) -> Vec<Vec<MethodId>> {
        let methods = |nodes: Vec<NodeIndex>| {
            nodes
                .into_iter()
                .filter(|node| node.index() % 2 == 1)
                .map(|node| MethodId(node.index() / 2))
                .collect::<Vec<_>>()
        };
        petgraph::algo::kosaraju_scc(&self.0)
            .into_iter()
            .map(methods)
            .filter(|group| !group.is_empty())
            .collect()
    }

    /// Gives a function that tells whether a callee can lead back to a method that calls it.
    pub(super) fn cycles(self) -> impl Fn(MethodId, Callee) -> bool {
        let mut group_of = vec![0; self.0.node_count()];
        for (group, nodes) in petgraph::algo::kosaraju_scc(&self.0).into_iter().enumerate() {
            nodes.into_iter().for_each(|node| group_of[node.index()] = group);
        }
        move |caller, callee| {
            group_of[node(Callee::Body(caller)).index()] == group_of[node(callee).index()]
        }
    }
}

fn node(callee: Callee) -> NodeIndex {
    NodeIndex::new(match callee {
        Callee::Anything => 0,
        Callee::Body(method) => 2 * method.0 + 1,
        Callee::Method(method) => 2 * method.0 + 2,
    })
}
