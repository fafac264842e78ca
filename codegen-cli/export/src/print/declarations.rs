//! Where each variable is declared, and whether C# would see that it is assigned before it is read.

use crate::ir::{Expr, Label, Method, Op, Passing, Stmt, StmtKind, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Declarations {
    /// The variables to declare at a statement, by its address.
    before: FxHashMap<*const Stmt, Vec<VarId>>,
    /// For each variable, the position of the last statement of its block that uses it.
    spans: Vec<usize>,
    pub(super) needs_default: FxHashSet<VarId>,
    /// Whether C# thinks that control can reach the end of the method.
    pub(super) reaches_end: bool,
}

/// The statements that lead down to a place in the body, each with the block that it is in.
type Path<'b> = Vec<(&'b [Stmt], usize)>;

impl Declarations {
    pub(super) fn of(method: &Method) -> Self {
        let outs: Vec<VarId> = method
            .parameters
            .iter()
            .filter(|(_, passing)| *passing == Passing::Out)
            .map(|(variable, _)| *variable)
            .collect();
        let given = method
            .parameters
            .iter()
            .filter(|(_, passing)| *passing != Passing::Out)
            .map(|(variable, _)| *variable)
            .collect();
        let mut flow = Flow {
            outs,
            at_breaks: FxHashMap::default(),
            at_steps: FxHashMap::default(),
            unassigned: FxHashSet::default(),
        };
        let end = flow.block(&method.body, Some(given));
        flow.leave(end.as_ref());

        let mut homes: Vec<Option<(Path<'_>, usize)>> = vec![None; method.variables.len()];
        find_homes(&method.body, &mut Vec::new(), &mut homes);
        method.parameters.iter().for_each(|(variable, _)| homes[variable.0] = None);
        let (mut before, mut spans) = (FxHashMap::<_, Vec<_>>::default(), vec![0; homes.len()]);
        for (variable, home) in homes.iter_mut().enumerate() {
            // What is read before it is surely assigned may be left from the round before.
            if let Some((path, last)) =
                home.as_mut().filter(|_| flow.unassigned.contains(&VarId(variable)))
                && let Some(depth) = path[..path.len() - 1].iter().position(|(block, position)| {
                    matches!(block[*position].kind, StmtKind::Loop(..))
                })
            {
                path.truncate(depth + 1);
                *last = path[depth].1;
            }
            if let Some((&(block, first), last)) =
                home.as_ref().and_then(|(path, last)| Some((path.last()?, last)))
            {
                before.entry(std::ptr::from_ref(&block[first])).or_default().push(VarId(variable));
                spans[variable] = last - first;
            }
        }

        Self { before, spans, needs_default: flow.unassigned, reaches_end: end.is_some() }
    }

    pub(super) fn at(&self, stmt: &Stmt) -> &[VarId] {
        self.before.get(&std::ptr::from_ref(stmt)).map_or(&[], Vec::as_slice)
    }

    /// How many statements after its first use a variable's last is.
    pub(super) fn span(&self, variable: VarId) -> usize {
        self.spans[variable.0]
    }
}

fn find_homes<'b>(block: &'b [Stmt], path: &mut Path<'b>, homes: &mut [Option<(Path<'b>, usize)>]) {
    for (position, stmt) in block.iter().enumerate() {
        path.push((block, position));
        for expr in stmt.exprs() {
            expr.visit(&mut |part| {
                let Some(variable) = part.as_var() else { return };
                let (home, last) =
                    homes[variable.0].get_or_insert_with(|| (path.clone(), position));
                let shared = home
                    .iter()
                    .zip(&*path)
                    .take_while(|((a, _), (b, _))| std::ptr::eq(*a, *b))
                    .count();
                home.truncate(shared);
                *last = path[shared - 1].1;
            });
        }
        stmt.blocks().for_each(|inner| find_homes(inner, path, homes));
        path.pop();
    }
}

/// The variables that are surely assigned, or `None` where control does not reach.
type Assigned = Option<FxHashSet<VarId>>;

fn meet(a: Assigned, b: Assigned) -> Assigned {
    match (a, b) {
        (Some(mut a), Some(b)) => {
            a.retain(|variable| b.contains(variable));
            Some(a)
        }
        (a, b) => a.or(b),
    }
}

struct Flow {
    outs: Vec<VarId>,
    at_breaks: FxHashMap<Label, Assigned>,
    at_steps: FxHashMap<Label, Assigned>,
    unassigned: FxHashSet<VarId>,
}

impl Flow {
    fn leave(&mut self, assigned: Option<&FxHashSet<VarId>>) {
        self.unassigned.extend(
            self.outs.iter().filter(|out| assigned.is_some_and(|assigned| !assigned.contains(out))),
        );
    }

    fn expr(&mut self, expr: &Expr, assigned: &mut FxHashSet<VarId>, is_certain: bool) {
        match expr.op {
            Op::Var(variable) if !assigned.contains(&variable) => {
                _ = self.unassigned.insert(variable)
            }
            Op::Out => {}
            _ => {
                let branches = matches!(expr.op, Op::And | Op::Or | Op::Select);
                expr.operands.iter().enumerate().for_each(|(position, operand)| {
                    self.expr(operand, assigned, is_certain && (position == 0 || !branches))
                });
                assigned.extend(
                    expr.operands
                        .iter()
                        .filter(|operand| operand.op == Op::Out && is_certain)
                        .filter_map(|out| out.operands[0].as_var()),
                );
            }
        }
    }

    fn block(&mut self, block: &[Stmt], mut state: Assigned) -> Assigned {
        for stmt in block {
            let mut assigned = state?;
            stmt.inputs().for_each(|input| self.expr(input, &mut assigned, true));
            let jump = |targets: &mut FxHashMap<Label, Assigned>, label: Label, assigned| {
                let earlier = targets.remove(&label).flatten();
                targets.insert(label, meet(earlier, Some(assigned)));
                None
            };
            state = match &stmt.kind {
                StmtKind::Assign(target, _) => {
                    assigned.extend(target.as_var());
                    Some(assigned)
                }
                StmtKind::If(_, then, otherwise) => meet(
                    self.block(then, Some(assigned.clone())),
                    self.block(otherwise, Some(assigned)),
                ),
                StmtKind::Loop(label, body, step) => {
                    if body
                        .first()
                        .is_some_and(|first| first.exprs().any(|expr| expr.op == Op::Each))
                    {
                        jump(&mut self.at_breaks, *label, assigned.clone());
                    }
                    let end = self.block(body, Some(assigned));
                    let at_step = meet(end, self.at_steps.remove(label).flatten());
                    self.block(step, at_step);
                    self.at_breaks.remove(label).flatten()
                }
                StmtKind::Break(label) => jump(&mut self.at_breaks, *label, assigned),
                StmtKind::Continue(label) => jump(&mut self.at_steps, *label, assigned),
                StmtKind::Return(_) => {
                    self.leave(Some(&assigned));
                    None
                }
                StmtKind::Do(_) | StmtKind::Block(..) | StmtKind::Unreachable => Some(assigned),
            };
        }
        state
    }
}
