//! What evaluating something may do, apart from using variables.

use super::{Base, Check, Expr, Module, Op, Stmt, StmtKind, Type};
use crate::tree::Arithmetic;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Effects: u8 {
        const READS_FIELDS = 1;
        const WRITES_FIELDS = 1 << 1;
        const READS_ITEMS = 1 << 2;
        const WRITES_ITEMS = 1 << 3;
        /// It uses the engine, whose calls keep their number and their order.
        const ENGINE = 1 << 4;
        const FAULTS = 1 << 5;
        /// It gives a new array, which is not the same as another with equal items.
        const ALLOCATES = 1 << 6;
        /// It can run behaviours before it returns.
        const REENTERS = 1 << 7;
    }
}

impl Effects {
    const SEEN: Self = Self::WRITES_FIELDS.union(Self::WRITES_ITEMS).union(Self::ENGINE);

    /// Whether it can be left out when its value is not needed.
    pub(crate) fn is_optional(self) -> bool {
        !self.intersects(Self::SEEN | Self::FAULTS)
    }

    /// Whether anything but its value and a fault tells that it ran.
    pub(crate) fn is_seen(self) -> bool {
        self.intersects(Self::SEEN)
    }

    /// Whether two things can swap places.
    pub(crate) fn commutes_with(self, other: Self) -> bool {
        let disturbs = |a: Self, b: Self| {
            (a.contains(Self::WRITES_FIELDS)
                && b.intersects(Self::READS_FIELDS | Self::WRITES_FIELDS))
                || (a.contains(Self::WRITES_ITEMS)
                    && b.intersects(Self::READS_ITEMS | Self::WRITES_ITEMS))
                || (a.intersects(Self::ENGINE | Self::FAULTS) && b.is_seen())
        };
        !disturbs(self, other) && !disturbs(other, self)
    }

    fn of_write(target: &Expr) -> Self {
        match target.op {
            Op::Field(_) if target.operands.is_empty() => Self::WRITES_FIELDS,
            Op::Field(_) => Self::WRITES_FIELDS | Self::FAULTS,
            Op::Index(_) => Self::WRITES_ITEMS | Self::FAULTS,
            _ => Self::empty(),
        }
    }
}

impl Expr {
    /// Those of its own operation.
    pub(crate) fn own_effects(&self, module: &Module) -> Effects {
        let faults_if = |can: bool| if can { Effects::FAULTS } else { Effects::empty() };
        match &self.op {
            Op::Field(_) => Effects::READS_FIELDS | faults_if(!self.operands.is_empty()),
            Op::Index(check) => Effects::READS_ITEMS | faults_if(*check == Check::Own),
            Op::Binary(Arithmetic::Div | Arithmetic::Rem) => faults_if(
                !self.ty.is_float()
                    && self.operands[1].int_value().is_none_or(|divisor| matches!(divisor, -1 | 0)),
            ),
            // Only a division gives a narrow type something that it cannot hold.
            Op::Cast => faults_if(
                self.ty.limits().is_some() && self.operands[0].op == Op::Binary(Arithmetic::Div),
            ),
            Op::NewArray => Effects::ALLOCATES | faults_if(self.operands[0].value().is_none()),
            Op::ArrayOf => Effects::ALLOCATES,
            Op::Call(method) => module[*method].effects | faults_if(self.is_remote_call(module)),
            Op::Ref | Op::Out => Effects::of_write(&self.operands[0]),
            Op::Native(native) => native.effects,
            _ => Effects::empty(),
        }
    }

    pub(crate) fn effects(&self, module: &Module) -> Effects {
        self.operands
            .iter()
            .fold(self.own_effects(module), |all, operand| all | operand.effects(module))
    }

    /// Whether it calls a method of what may be another behaviour.
    pub(crate) fn is_remote_call(&self, module: &Module) -> bool {
        matches!(self.op, Op::Call(method) if !module[method].is_static && !matches!(self.operands[0].op, Op::This | Op::Base))
    }

    /// Whether the engine's type tells null from a destroyed object by asking the engine.
    pub(crate) fn is_object(&self) -> bool {
        matches!(self.ty, Type { base: Base::Class(_), rank: 0 })
    }
}

impl Stmt {
    /// Those of its own expressions.
    pub(crate) fn own_effects(&self, module: &Module) -> Effects {
        let write = match &self.kind {
            StmtKind::Assign(target, _) => Effects::of_write(target),
            _ => Effects::empty(),
        };
        self.inputs().fold(write, |all, input| all | input.effects(module))
    }

    pub(crate) fn effects(&self, module: &Module) -> Effects {
        self.blocks()
            .flatten()
            .fold(self.own_effects(module), |all, inner| all | inner.effects(module))
    }
}
