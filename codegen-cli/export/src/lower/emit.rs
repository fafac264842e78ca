//! Writes statements and variables into the method under way.

use super::numbers::Bounds;
use super::{Lower, Part, Value, join_names};
use crate::ir::{Expr, Label, Op, Stmt, StmtKind, Type, VarId, Variable};
use crate::refusal::Result;
use crate::ty::Ty;

/// The method under way.
#[derive(Default)]
pub(super) struct Unit {
    pub(super) variables: Vec<Variable>,
    /// For each variable that is assigned only once, what is known of its value.
    pub(super) fixed: Vec<Option<Bounds>>,
    /// The variables that hold a number, which is not negative, over a constant; with those two.
    pub(super) quotients: rustc_hash::FxHashMap<VarId, (Expr, Expr)>,
    pub(super) block: Vec<Stmt>,
    /// Whether the block has ended in a jump.
    pub(super) is_unreachable: bool,
    pub(super) labels: usize,
    /// The labels that something breaks to.
    pub(super) used_labels: rustc_hash::FxHashSet<Label>,
    /// The `out` parameters that take the result's leaves, after the one that is returned.
    pub(super) results: Vec<Expr>,
    pub(super) returned: Option<Type>,
    pub(super) inlining_depth: usize,
    pub(super) loop_depth: usize,
    /// Whether this is a constant's value, in which every call is inlined.
    pub(super) is_constant: bool,
}

impl Lower<'_, '_> {
    pub(super) fn emit(&mut self, kind: StmtKind) {
        if self.unit.is_unreachable {
            return;
        }
        if let StmtKind::Break(label) = kind {
            self.unit.used_labels.insert(label);
        }
        self.unit.is_unreachable = matches!(
            kind,
            StmtKind::Break(_)
                | StmtKind::Continue(_)
                | StmtKind::Return(_)
                | StmtKind::Unreachable
        );
        self.unit.block.push(kind.at(self.at));
    }

    /// The statements that `inside` emits, and whether control goes on after them.
    pub(super) fn nested(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<(Vec<Stmt>, bool)> {
        let (outer, was_unreachable, at) =
            (std::mem::take(&mut self.unit.block), self.unit.is_unreachable, self.at);
        inside(self)?;
        self.at = at;
        let goes_on = !std::mem::replace(&mut self.unit.is_unreachable, was_unreachable);
        Ok((std::mem::replace(&mut self.unit.block, outer), goes_on))
    }

    /// Lowers only the branch that is taken, if the condition is constant.
    pub(super) fn branch(
        &mut self,
        condition: Expr,
        then: impl FnOnce(&mut Self) -> Result<()>,
        otherwise: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        match condition.bool_value() {
            Some(true) => return then(self),
            Some(false) => return otherwise(self),
            None => {}
        }
        let ((then, then_goes_on), (otherwise, otherwise_goes_on)) =
            (self.nested(then)?, self.nested(otherwise)?);
        self.emit(StmtKind::If(condition, then, otherwise));
        self.unit.is_unreachable |= !then_goes_on && !otherwise_goes_on;
        Ok(())
    }

    pub(super) fn when(
        &mut self,
        condition: Expr,
        then: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.branch(condition, then, |_| Ok(()))
    }

    pub(super) fn break_if(&mut self, condition: Expr, label: Label) -> Result<()> {
        self.when(condition, |lower| {
            lower.emit(StmtKind::Break(label));
            Ok(())
        })
    }

    /// `condition ? then : otherwise`, where the branches emit what they need.
    pub(super) fn choose(
        &mut self,
        condition: Expr,
        ty: Type,
        then: impl FnOnce(&mut Self) -> Result<Expr>,
        otherwise: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        match condition.bool_value() {
            Some(true) => return then(self),
            Some(false) => return otherwise(self),
            None => {}
        }
        let result = self.fixed_variable("", ty, Bounds::of(ty));
        let give =
            |lower: &mut Self, value: Expr| lower.emit(StmtKind::Assign(result.clone(), value));
        self.branch(
            condition,
            |lower| then(lower).map(|value| give(lower, value)),
            |lower| otherwise(lower).map(|value| give(lower, value)),
        )?;
        Ok(result)
    }

    pub(super) fn and(
        &mut self,
        left: Expr,
        right: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        self.choose(left, Type::BOOL, right, |_| Ok(Expr::bool(false)))
    }

    pub(super) fn or(
        &mut self,
        left: Expr,
        right: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        self.choose(left, Type::BOOL, |_| Ok(Expr::bool(true)), right)
    }

    fn label(&mut self) -> Label {
        self.unit.labels += 1;
        Label(self.unit.labels)
    }

    /// A block that `inside` can break out of.
    pub(super) fn labelled(
        &mut self,
        inside: impl FnOnce(&mut Self, Label) -> Result<()>,
    ) -> Result<()> {
        let (label, start) = (self.label(), self.unit.block.len());
        inside(self, label)?;
        if self.unit.used_labels.contains(&label) {
            let body = self.unit.block.split_off(start);
            self.unit.is_unreachable = false;
            self.emit(StmtKind::Block(label, body));
        }
        Ok(())
    }

    pub(super) fn repeat(
        &mut self,
        step: Vec<StmtKind>,
        body: impl FnOnce(&mut Self, Label) -> Result<()>,
    ) -> Result<()> {
        let label = self.label();
        self.unit.loop_depth += 1;
        let (body, _) = self.nested(|lower| body(lower, label))?;
        self.unit.loop_depth -= 1;
        self.emit(StmtKind::Loop(
            label,
            body,
            step.into_iter().map(|kind| kind.at(self.at)).collect(),
        ));
        self.unit.is_unreachable |= !self.unit.used_labels.contains(&label);
        Ok(())
    }

    pub(super) fn variable(&mut self, name: &str, ty: Type) -> Expr {
        self.unit.variables.push(Variable::new(name, ty));
        self.unit.fixed.push(None);
        Op::Var(VarId(self.unit.variables.len() - 1)).leaf(ty)
    }

    /// A variable that keeps its value for as long as anything reads it.
    pub(super) fn fixed_variable(&mut self, name: &str, ty: Type, bounds: Bounds) -> Expr {
        let variable = self.variable(name, ty);
        self.unit.fixed[self.unit.variables.len() - 1] = Some(bounds);
        variable
    }

    pub(super) fn counter(&mut self, name: &str, start: Expr) -> Expr {
        let counter = self.variable(name, start.ty);
        self.emit(StmtKind::Assign(counter.clone(), start));
        counter
    }

    pub(super) fn increment(&mut self, counter: &Expr) {
        self.emit(StmtKind::Assign(counter.clone(), counter.clone().plus(1)));
    }

    /// A new place for a value of this type.
    pub(super) fn variables(&mut self, name: &str, ty: &Ty) -> Result<Value> {
        let layout = self.layout(ty)?;
        Ok(layout
            .iter()
            .map(|slot| {
                slot.ty.map_or(Part::Absent, |ty| {
                    Part::Leaf(self.variable(&join_names(name, &slot.name), ty))
                })
            })
            .collect())
    }

    pub(super) fn is_fixed(&self, expr: &Expr) -> bool {
        expr.as_var()
            .map_or_else(|| expr.is_fixed(), |variable| self.unit.fixed[variable.0].is_some())
    }

    /// Evaluates an expression now, and gives something that keeps its value.
    pub(super) fn temporary(&mut self, expr: Expr) -> Expr {
        let bounds = self.bounds(&expr);
        self.bounded(expr, bounds)
    }

    /// The same, for a number that is known to be within bounds.
    pub(super) fn bounded(&mut self, expr: Expr, bounds: Bounds) -> Expr {
        if self.is_fixed(&expr) {
            return expr;
        }
        if expr.ty == Type::VOID {
            self.emit(StmtKind::Do(expr));
            return Expr::unset(Type::VOID);
        }
        let variable = self.fixed_variable("", expr.ty, bounds);
        self.emit(StmtKind::Assign(variable.clone(), expr));
        variable
    }
}
