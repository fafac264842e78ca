//! Simplifies one operation whose operands are simple already.
//!
//! This is more than tidiness. C# refuses a constant expression that overflows or divides by zero,
//! so none may be left for it to find.

use super::{Effects, Expr, Literal, Native, Op, Type};
use crate::tree::{Arithmetic, Comparison};
use crate::ty::Int;
use std::cmp::Ordering;

impl Comparison {
    /// The comparison that holds when this one does not, NaNs aside.
    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }

    pub(crate) fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    pub(crate) fn holds(self, order: Option<Ordering>) -> bool {
        order.map_or(self == Self::Ne, |order| match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        })
    }
}

fn float(value: f64, ty: Type) -> Literal {
    Literal::Float(
        if ty.base == super::Base::Float { f64::from(value as f32) } else { value }.to_bits(),
    )
}

impl Expr {
    /// Its value, if C# would take it for a constant.
    pub(crate) fn value(&self) -> Option<Literal> {
        match &self.op {
            Op::Literal(Literal::Unset) => None,
            Op::Literal(Literal::Char(symbol)) => Some(Literal::Int(u32::from(*symbol).into())),
            Op::Literal(literal) => Some(literal.clone()),
            Op::Const(constant) if self.ty.rank == 0 => constant.value.value(),
            Op::Binary(_) | Op::Negate | Op::Complement | Op::Cast | Op::Retype => {
                self.evaluate().ok().flatten()
            }
            _ => None,
        }
    }

    pub(crate) fn int_value(&self) -> Option<i128> {
        match self.value()? {
            Literal::Int(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn bool_value(&self) -> Option<bool> {
        match self.value()? {
            Literal::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// The exact result of an operation on constants, or `Err` if it faults.
    fn evaluate(&self) -> Result<Option<Literal>, ()> {
        use Literal::{Bool, Float, Int as Whole};
        let mut operands = self.operands.iter().map(Self::value);
        let (Some(Some(first)), second) = (operands.next(), operands.next()) else {
            return Ok(None);
        };
        Ok(Some(match (&self.op, first, second) {
            (Op::Negate, Whole(value), _) => Whole(-value),
            (Op::Negate, Float(bits), _) => Float((-f64::from_bits(bits)).to_bits()),
            (Op::Complement, Whole(value), _) => Whole(self.wrap(!value)),
            (Op::Cast | Op::Retype, Whole(value), _) => match self.ty.limits() {
                Some((least, most)) => {
                    Whole(Some(value).filter(|value| (least..=most).contains(value)).ok_or(())?)
                }
                None if !self.ty.is_float() => return Ok(None),
                None => {
                    let value = if self.operands[0].ty == Type::SIZE {
                        Int::Size.wrap(value)
                    } else {
                        value
                    };
                    float(
                        if self.ty.base == super::Base::Float {
                            (value as f32).into()
                        } else {
                            value as f64
                        },
                        self.ty,
                    )
                }
            },
            (Op::Cast, Float(bits), _) => match (self.ty.limits(), f64::from_bits(bits)) {
                (Some((least, most)), value)
                    if !value.is_nan() && (least..=most).contains(&(value as i128)) =>
                {
                    Whole(value as i128)
                }
                (Some(_), _) => return Err(()),
                (None, value) => float(value, self.ty),
            },
            (Op::Binary(arithmetic), Whole(left), Some(Some(Whole(right)))) => {
                match self.whole(*arithmetic, left, right)? {
                    Some(value) => Whole(value),
                    None => return Ok(None),
                }
            }
            (Op::Binary(arithmetic), Float(left), Some(Some(Float(right)))) => {
                let (left, right) = (f64::from_bits(left), f64::from_bits(right));
                let value = match arithmetic {
                    Arithmetic::Add => left + right,
                    Arithmetic::Sub => left - right,
                    Arithmetic::Mul => left * right,
                    Arithmetic::Div => left / right,
                    _ => left % right,
                };
                float(value, self.ty)
            }
            (Op::Binary(arithmetic), Bool(left), Some(Some(Bool(right)))) => {
                Bool(match arithmetic {
                    Arithmetic::And => left & right,
                    Arithmetic::Or => left | right,
                    _ => left ^ right,
                })
            }
            _ => return Ok(None),
        }))
    }

    fn whole(&self, arithmetic: Arithmetic, left: i128, right: i128) -> Result<Option<i128>, ()> {
        let (least, most) = self.ty.limits().ok_or(())?;
        let shift = right as u32 % if most > u32::MAX.into() { 64 } else { 32 };
        Ok(Some(match arithmetic {
            Arithmetic::Add => left + right,
            Arithmetic::Sub => left - right,
            Arithmetic::Mul => left.wrapping_mul(right),
            Arithmetic::Div | Arithmetic::Rem | Arithmetic::Shr
                if self.ty == Type::SIZE && left.min(right) < 0 =>
            {
                return Ok(None);
            }
            Arithmetic::Div | Arithmetic::Rem if right == 0 || (right == -1 && left == least) => {
                return Err(());
            }
            Arithmetic::Div => left / right,
            Arithmetic::Rem => left % right,
            Arithmetic::And => left & right,
            Arithmetic::Or => left | right,
            Arithmetic::Xor => left ^ right,
            Arithmetic::Shl => self.wrap(left.wrapping_shl(shift)),
            Arithmetic::Shr => left >> shift,
        }))
    }

    fn wrap(&self, value: i128) -> i128 {
        match self.ty.as_int() {
            Some(Int::Size) | None => Int::I32.wrap(value),
            Some(int) => int.wrap(value),
        }
    }

    /// The same number, where C# does not see a constant.
    fn opaque(self) -> Self {
        Native::parse("", "{System.Math}.Min($0, $1)", &[], Effects::FAULTS)
            .exactly(self.ty, [self.clone(), self])
    }

    pub(crate) fn folded(mut self) -> Self {
        match &self.op {
            Op::Binary(_) | Op::Negate | Op::Complement | Op::Cast | Op::Retype => {
                self.fold_arithmetic()
            }
            Op::Not => self.fold_not(),
            Op::Compare(comparison) => {
                let comparison = *comparison;
                self.fold_comparison(comparison)
            }
            Op::And | Op::Or => {
                let decisive = self.op == Op::Or;
                match (self.operands[0].bool_value(), self.operands[1].bool_value()) {
                    (Some(left), _) => self.operands.swap_remove(usize::from(left != decisive)),
                    (_, Some(right)) if right != decisive => self.operands.swap_remove(0),
                    (_, Some(_)) if self.operands[0].is_inert() => self.operands.swap_remove(1),
                    _ => self,
                }
            }
            Op::Select => self.fold_select(),
            Op::Saturate
                if self.operands[0].op == Op::Length
                    || self.operands[0].int_value().is_some_and(|value| value >= 0) =>
            {
                self.operands.swap_remove(0)
            }
            Op::NewArray if self.operands[0].int_value().is_some_and(|length| length < 0) => {
                self.operands[0] = self.operands[0].take().opaque();
                self
            }
            Op::Length if let Some(items) = self.operands[0].table() => Self::size(items.len()),
            Op::Index(_) => {
                let position = self.operands[1]
                    .int_value()
                    .and_then(|position| usize::try_from(position).ok());
                let item = position
                    .and_then(|position| self.operands[0].table()?.get(position))
                    .filter(|item| item.is_fixed());
                item.cloned().unwrap_or(self)
            }
            Op::Format(_) => self.fold_format(),
            _ => self,
        }
    }

    fn table(&self) -> Option<&[Self]> {
        match &self.op {
            Op::Const(constant) if constant.value.op == Op::ArrayOf => {
                Some(&constant.value.operands)
            }
            _ => None,
        }
    }

    /// Whether it only looks, and cannot fault.
    fn is_inert(&self) -> bool {
        self.is_fixed()
            || self.is_slot()
            || (matches!(self.op, Op::Compare(_) | Op::Not | Op::And | Op::Or | Op::Length)
                && self.operands.iter().all(Self::is_inert))
    }

    fn fold_arithmetic(mut self) -> Self {
        let is_named = self.any(&|part| matches!(part.op, Op::Const(_)));
        let divides = matches!(self.op, Op::Binary(Arithmetic::Div | Arithmetic::Rem));
        match self.evaluate() {
            Ok(Some(Literal::Int(value))) if !is_named || value != self.wrap(value) => {
                return Self::int(self.wrap(value), self.ty);
            }
            // C# may keep more digits between the steps of a constant than Udon would.
            Ok(Some(literal @ (Literal::Float(_) | Literal::Bool(_)))) => {
                return literal.typed(self.ty);
            }
            Ok(_) if !divides || self.operands[1].int_value() != Some(0) => {}
            _ => {
                let last = self.operands.len() - 1;
                self.operands[last] = self.operands[last].take().opaque();
                return self;
            }
        }
        let literal =
            |operand: &Self| operand.int_value().filter(|_| matches!(operand.op, Op::Literal(_)));
        let kept =
            match (&self.op, literal(&self.operands[0]), self.operands.get(1).and_then(literal)) {
                (Op::Cast | Op::Retype, ..) => 0,
                (
                    Op::Binary(
                        Arithmetic::Add
                        | Arithmetic::Sub
                        | Arithmetic::Or
                        | Arithmetic::Xor
                        | Arithmetic::Shl
                        | Arithmetic::Shr,
                    ),
                    _,
                    Some(0),
                ) => 0,
                (Op::Binary(Arithmetic::Mul | Arithmetic::Div), _, Some(1)) => 0,
                (Op::Binary(Arithmetic::Add | Arithmetic::Or), Some(0), _)
                | (Op::Binary(Arithmetic::Mul), Some(1), _) => 1,
                (Op::Binary(Arithmetic::Mul), ..)
                    if let Some(zero) = (0..2).find(|&side| {
                        literal(&self.operands[side]) == Some(0)
                            && self.operands[1 - side].is_inert()
                    }) =>
                {
                    zero
                }
                // A shift of 32 bits uses only the low five of its count.
                (Op::Binary(Arithmetic::Shl | Arithmetic::Shr), ..)
                    if self.ty == Type::INT
                        && matches!(self.operands[1].op, Op::Binary(Arithmetic::Rem))
                        && self.operands[1].operands[1].int_value() == Some(32) =>
                {
                    self.operands[1] = self.operands[1].operands.swap_remove(0);
                    return self;
                }
                (Op::Binary(Arithmetic::Mul), Some(-1), _)
                    if self.ty == Type::INT && self.operands[1].ty == self.ty =>
                {
                    return Op::Negate.on(self.ty, [self.operands.swap_remove(1)]);
                }
                (Op::Binary(Arithmetic::Add), ..)
                    if self.operands[1].op == Op::Negate
                        && self.operands[1].operands[0].ty == self.ty =>
                {
                    self.operands[1] = self.operands[1].operands.swap_remove(0);
                    return Self { op: Op::Binary(Arithmetic::Sub), ..self };
                }
                (Op::Binary(Arithmetic::Add), _, Some(negative @ -1_000_000..0))
                    if self.ty != Type::SIZE && self.operands[0].ty == self.ty =>
                {
                    return self.operands.swap_remove(0).plus(negative);
                }
                _ => return self,
            };
        if self.operands[kept].ty == self.ty { self.operands.swap_remove(kept) } else { self }
    }

    fn fold_not(mut self) -> Self {
        let operand = &mut self.operands[0];
        if let Some(value) = operand.bool_value() {
            return Self::bool(!value);
        }
        let has_opposite = |expr: &Self| match expr.op {
            Op::Compare(comparison) => comparison.is_equality() || !expr.operands[0].ty.is_float(),
            _ => expr.op == Op::Not,
        };
        // Udon has `Equals` alone for enums and the engine's structs.
        let is_cheap = |expr: &Self| {
            has_opposite(expr) && !matches!(expr.operands[0].ty.base, super::Base::Enum(_))
        };
        match operand.op {
            Op::Not => operand.operands.swap_remove(0),
            Op::Compare(comparison) if has_opposite(operand) => {
                Self { op: Op::Compare(comparison.negated()), ..operand.take() }
            }
            Op::And | Op::Or
                if operand.operands.iter().all(|part| {
                    is_cheap(part) || part.op == operand.op && part.operands.iter().all(is_cheap)
                }) =>
            {
                let op = if operand.op == Op::And { Op::Or } else { Op::And };
                op.on(Type::BOOL, operand.operands.drain(..).map(Self::not).collect::<Vec<_>>())
            }
            _ => self,
        }
    }

    fn fold_comparison(mut self, comparison: Comparison) -> Self {
        let [left, right] = &mut self.operands[..] else { return self };
        let unsigned = |value: i128, expr: &Self| {
            if expr.ty == Type::SIZE { Int::Size.wrap(value) } else { value }
        };
        let order = match (left.value(), right.value()) {
            (Some(Literal::Int(a)), Some(Literal::Int(b))) => {
                Some(unsigned(a, left).cmp(&unsigned(b, right)))
            }
            (Some(Literal::Float(a)), Some(Literal::Float(b))) => {
                f64::from_bits(a).partial_cmp(&f64::from_bits(b))
            }
            (Some(a), Some(b)) if comparison.is_equality() => (a == b).then_some(Ordering::Equal),
            (None, Some(Literal::Bool(value))) if comparison.is_equality() => {
                return if value == (comparison == Comparison::Eq) {
                    left.take()
                } else {
                    left.take().not()
                };
            }
            (Some(Literal::Bool(_)), None) if comparison.is_equality() => {
                return right.take().compare(comparison, left.take());
            }
            (None, Some(Literal::Default)) if left.op == Op::This => None,
            (None, Some(_)) if left.is_choice_of_constants() => {
                let [condition, then, otherwise] =
                    [0, 1, 2].map(|position| left.operands[position].take());
                return condition.select(
                    then.compare(comparison, right.clone()),
                    otherwise.compare(comparison, right.clone()),
                );
            }
            _ => return self,
        };
        Self::bool(comparison.holds(order))
    }

    fn is_choice_of_constants(&self) -> bool {
        self.op == Op::Select
            && self.operands[1..]
                .iter()
                .all(|branch| branch.value().is_some() || branch.is_choice_of_constants())
    }

    fn fold_select(mut self) -> Self {
        let [condition, then, otherwise] = [0, 1, 2].map(|position| self.operands[position].take());
        match (condition.bool_value(), then.bool_value(), otherwise.bool_value()) {
            (Some(holds), ..) => {
                if holds {
                    then
                } else {
                    otherwise
                }
            }
            _ if then == otherwise && condition.is_inert() => then,
            (_, Some(false), Some(true)) => condition.not(),
            (_, Some(true), _) => Op::Or.on(self.ty, [condition, otherwise]),
            (_, _, Some(false)) => Op::And.on(self.ty, [condition, then]),
            (_, Some(false), _) => Op::And.on(self.ty, [condition.not(), otherwise]),
            (_, _, Some(true)) => Op::Or.on(self.ty, [condition.not(), then]),
            _ if condition.op == Op::Not => {
                Op::Select.exactly(self.ty, [condition.not(), otherwise, then])
            }
            _ => Op::Select.exactly(self.ty, [condition, then, otherwise]),
        }
    }

    fn fold_format(self) -> Self {
        let Op::Format(written) = &self.op else { return self };
        let (mut formats, mut operands) = (Vec::new(), Vec::<Self>::new());
        for (format, operand) in written.iter().zip(self.operands) {
            let parts = match &operand.op {
                Op::Format(inner) if format.is_empty() => {
                    inner.iter().cloned().zip(operand.operands).collect()
                }
                Op::Literal(Literal::Int(value))
                    if format.is_empty() && operand.ty != Type::SIZE =>
                {
                    vec![(format.clone(), Self::text(&value.to_string()))]
                }
                _ => vec![(format.clone(), operand)],
            };
            for (format, part) in parts {
                match (operands.last_mut().map(|last| &mut last.op), &part.op) {
                    (_, Op::Literal(Literal::Text(text))) if text.is_empty() => {}
                    (
                        Some(Op::Literal(Literal::Text(before))),
                        Op::Literal(Literal::Text(text)),
                    ) => *before = format!("{before}{text}").into(),
                    _ => {
                        formats.push(format);
                        operands.push(part);
                    }
                }
            }
        }
        match &operands[..] {
            [] => Self::text(""),
            [only] if only.ty == Type::STRING => operands.swap_remove(0),
            _ => Op::Format(formats.into()).exactly(Type::STRING, operands),
        }
    }
}
