//! How a method uses its variables.

use crate::ir::{Effects, Expr, Method, Module, Op, Passing, Stmt, Type, VarId, Variable};

/// What a pass over one method's body needs beside it.
pub(super) struct Context<'c> {
    pub(super) module: &'c Module,
    pub(super) method: &'c Method,
    pub(super) variables: &'c mut Vec<Variable>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Usage {
    pub(super) reads: usize,
    pub(super) writes: usize,
}

impl Usage {
    pub(super) const ONCE: Self = Self { reads: 1, writes: 1 };
}

/// Visits the variables whose values an expression needs.
pub(super) fn reads(expr: &Expr, visit: &mut impl FnMut(VarId)) {
    match expr.op {
        Op::Var(variable) => visit(variable),
        Op::Out => expr.operands[0].operands.iter().for_each(|operand| reads(operand, visit)),
        _ => expr.operands.iter().for_each(|operand| reads(operand, visit)),
    }
}

pub(super) fn count(body: &[Stmt], variables: usize) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); variables];
    for stmt in body {
        stmt.visit(&mut |stmt| {
            stmt.inputs()
                .for_each(|input| reads(input, &mut |variable| usages[variable.0].reads += 1));
            stmt.targets(&mut |target| {
                target.as_var().into_iter().for_each(|variable| usages[variable.0].writes += 1)
            });
        });
    }
    usages
}

impl Context<'_> {
    pub(super) fn add_variable(&mut self, name: &str, ty: Type) -> Expr {
        self.variables.push(Variable::new(name, ty));
        Op::Var(VarId(self.variables.len() - 1)).leaf(ty)
    }

    /// Counts the caller too: it writes the parameters, and reads those that go back to it.
    pub(super) fn usages(&self, body: &[Stmt]) -> Vec<Usage> {
        let mut usages = count(body, self.variables.len());
        for (variable, passing) in &self.method.parameters {
            usages[variable.0].writes += 1;
            usages[variable.0].reads += if *passing == Passing::Value { 0 } else { 2 };
        }
        usages
    }
}

/// What running some statements may change.
pub(super) struct Changes {
    slots: Vec<Op>,
    effects: Effects,
}

impl Changes {
    pub(super) const NONE: Self = Self { slots: Vec::new(), effects: Effects::empty() };

    /// Adds what a statement's own expressions change.
    pub(super) fn add_own(&mut self, stmt: &Stmt, module: &Module) {
        stmt.targets(&mut |target| match target.op {
            Op::Index(_) => self.effects |= Effects::WRITES_ITEMS,
            _ => self.slots.push(target.op.clone()),
        });
        for input in stmt.inputs() {
            input.visit(&mut |expr| {
                self.effects |= if matches!(expr.op, Op::Call(_) | Op::Native(_)) {
                    expr.own_effects(module)
                } else {
                    Effects::empty()
                }
            });
        }
    }

    pub(super) fn of_own(stmt: &Stmt, module: &Module) -> Self {
        let mut changes = Self::NONE;
        changes.add_own(stmt, module);
        changes
    }

    pub(super) fn of(stmt: &Stmt, module: &Module) -> Self {
        let mut changes = Self::NONE;
        stmt.visit(&mut |stmt| changes.add_own(stmt, module));
        changes
    }

    /// Whether an expression could have another value afterwards.
    pub(super) fn disturb(&self, expr: &Expr, module: &Module) -> bool {
        let written = |effects: Effects| {
            (effects.contains(Effects::READS_FIELDS)
                && self.effects.contains(Effects::WRITES_FIELDS))
                || (effects.contains(Effects::READS_ITEMS)
                    && self.effects.contains(Effects::WRITES_ITEMS))
        };
        expr.any(&|part| match part.op {
            Op::Var(_) | Op::Field(_) if self.slots.contains(&part.op) => true,
            Op::Call(_)
                if part.own_effects(module).contains(Effects::READS_FIELDS)
                    && self.slots.iter().any(|slot| matches!(slot, Op::Field(_))) =>
            {
                true
            }
            _ => written(part.own_effects(module)),
        })
    }
}
