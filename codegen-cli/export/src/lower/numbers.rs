//! Rust's arithmetic and casts in terms of Udon's, where narrow types are computed as `int`, a
//! conversion faults unless the value fits, and only `int` has `%`.
//!
//! A `usize` is an `int`. One that may not fit is a `ulong` until it is stored.

use super::{Lower, single};
use crate::ir::{Base, Effects, Expr, Literal, Native, Op, Type};
use crate::refusal::Result;
use crate::tree::{Arithmetic, Comparison};
use crate::ty::{Con, Int, Ty};

const ULONG: Type = Type::int(Int::U64);

/// The least and the greatest that a C# integer can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds(pub(super) i128, pub(super) i128);

impl Bounds {
    pub(super) const LENGTH: Self = Self(0, i32::MAX as i128);

    pub(super) fn of(ty: Type) -> Self {
        ty.limits().map_or(Self(0, 0), |(least, most)| Self(least, most))
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    pub(super) fn is_within(self, outer: Self) -> bool {
        self.union(outer) == outer
    }

    pub(super) fn fits(self, ty: Type) -> bool {
        self.is_within(Self::of(ty))
    }

    /// Those of an operation's exact result.
    fn combine(self, arithmetic: Arithmetic, other: Self) -> Option<Self> {
        let corners = |operation: fn(i128, i128) -> Option<i128>| {
            let results =
                [(self.0, other.0), (self.0, other.1), (self.1, other.0), (self.1, other.1)]
                    .map(|(a, b)| operation(a, b).map(|result| Self(result, result)));
            results.into_iter().reduce(|a, b| Some(a?.union(b?)))?
        };
        let is_shift = other.is_within(Self(0, 63));
        match arithmetic {
            Arithmetic::Add => corners(i128::checked_add),
            Arithmetic::Sub => corners(i128::checked_sub),
            Arithmetic::Mul => corners(i128::checked_mul),
            Arithmetic::Div if other.0 > 0 => corners(i128::checked_div),
            Arithmetic::Div if other.0 == 0 => Some(self.union(Self(0, 0))),
            Arithmetic::Rem if other.0 >= 0 => {
                Some(Self(self.0.max(1 - other.1).min(0), self.1.min(other.1 - 1).max(0)))
            }
            Arithmetic::And if self.0 >= 0 || other.0 >= 0 => [self, other]
                .into_iter()
                .filter(|bounds| bounds.0 >= 0)
                .map(|bounds| bounds.1)
                .min()
                .map(|most| Self(0, most)),
            Arithmetic::Or | Arithmetic::Xor if self.0.min(other.0) >= 0 => Some(Self(
                0,
                (self.1.max(other.1) + 1).cast_unsigned().next_power_of_two().cast_signed() - 1,
            )),
            Arithmetic::Shl if is_shift => corners(|value, count| value.checked_mul(1 << count)),
            Arithmetic::Shr if is_shift => corners(|value, count| Some(value >> count)),
            _ => None,
        }
    }
}

/// A literal of the Rust type that `ty` stands for.
pub(super) fn integer(value: i128, ty: Type) -> Expr {
    let value = ty.as_int().map_or(value, |int| int.wrap(value));
    match Int::I64.wrap(value) {
        signed if ty == Type::SIZE && Bounds(signed, signed).fits(ty) => Expr::int(signed, ty),
        _ => Expr::int(value, if ty == Type::SIZE { ULONG } else { ty }),
    }
}

fn int_of(ty: &Ty) -> Option<Int> {
    match ty.unshared().con()? {
        Con::Int(int) => Some(int),
        _ => None,
    }
}

impl Lower<'_, '_> {
    pub(super) fn bounds(&self, expr: &Expr) -> Bounds {
        let operand = |position: usize| self.bounds(&expr.operands[position]);
        let known = match &expr.op {
            _ if expr.ty.limits().is_none() => None,
            _ if let Some(value) = expr.int_value() => Some(Bounds(value, value)),
            Op::Var(variable) => self.unit.fixed[variable.0],
            Op::Length => Some(Bounds::LENGTH),
            Op::Saturate => Some(if operand(0).0 < 0 { Bounds::LENGTH } else { operand(0) }),
            Op::Cast | Op::Retype if expr.operands[0].ty.limits().is_some() => {
                let (own, Bounds(least, most)) = (Bounds::of(expr.ty), operand(0));
                // The greatest `usize`s are negative here, and do not stay so.
                let is_exact = least >= 0 || expr.operands[0].ty != Type::SIZE || own.0 < 0;
                is_exact.then_some(Bounds(least.max(own.0), most.min(own.1)))
            }
            Op::Binary(Arithmetic::Rem) if expr.ty == Type::SIZE && operand(1).0 >= 0 => {
                Some(Bounds(0, operand(1).1.max(1) - 1))
            }
            Op::Binary(Arithmetic::Div | Arithmetic::Rem | Arithmetic::Shr)
                if expr.ty == Type::SIZE && operand(0).0.min(operand(1).0) < 0 =>
            {
                None
            }
            Op::Binary(Arithmetic::Shl | Arithmetic::Shr)
                if operand(1).1 >= 32 && Bounds::of(expr.ty).1 <= u32::MAX.into() =>
            {
                None
            }
            Op::Binary(arithmetic) => operand(0).combine(*arithmetic, operand(1)),
            Op::Negate => Some(Bounds(-operand(0).1, -operand(0).0)),
            Op::Select => Some(operand(1).union(operand(2))),
            _ => None,
        };
        known
            .filter(|bounds| bounds.0 <= bounds.1 && bounds.fits(expr.ty))
            .unwrap_or(Bounds::of(expr.ty))
    }

    /// A value as the C# type of the place that it goes to.
    pub(super) fn fit(&mut self, value: Expr, ty: Type) -> Expr {
        match value.ty {
            own if own == ty => value,
            _ if value.is_unset() || value.op == Op::Literal(Literal::Default) => {
                Expr { ty, ..value }
            }
            ULONG if ty == Type::SIZE && self.bounds(&value).1 > i64::MAX.into() => {
                let signed = self.convert(value, Int::I64);
                let narrow = self.temporary(signed.cast(Type::INT));
                self.temporary(narrow.cast(ty))
            }
            ULONG if ty == Type::SIZE => {
                let narrow = self.temporary(value.cast(Type::INT));
                self.temporary(Op::Retype.on(ty, [narrow]))
            }
            _ if ty.limits().is_some() => self.temporary(value.cast(ty)),
            _ => value,
        }
    }

    /// Rust's `as` between integers.
    pub(super) fn convert(&mut self, value: Expr, to: Int) -> Expr {
        let (ty, bounds) = (Type::int(to), self.bounds(&value));
        if let Some(constant) = value
            .int_value()
            .filter(|&constant| value.ty != ty && (constant < 0 || !bounds.fits(ty)))
        {
            return integer(constant, ty);
        }
        let converted = match to {
            _ if value.ty == ty => value,
            Int::Size if bounds.is_within(Bounds::LENGTH) => {
                Op::Retype.on(ty, [self.convert(value, Int::I32)])
            }
            Int::Size if bounds.fits(ty) => self.convert(value, Int::I32).cast(ty),
            Int::Size => return self.convert(value, Int::U64),
            Int::I32 if value.ty == Type::SIZE => Op::Retype.on(ty, [value]),
            // A later pass knows whether this `usize` can be one of the greatest.
            Int::U32 | Int::U64 if value.ty == Type::SIZE => value.cast(ty),
            _ if bounds.fits(ty) => value.cast(ty),
            Int::I64 | Int::U64 => {
                let wide = if value.ty == ULONG { value } else { self.convert(value, Int::I64) };
                let template = format!(
                    "{{System.BitConverter}}.To{}Int64({{System.BitConverter}}.GetBytes($0), 0)",
                    if to == Int::U64 { "U" } else { "" }
                );
                Native::parse("bits", &template, &[], Effects::empty()).exactly(ty, [wide])
            }
            _ => return self.truncate(value, to),
        };
        self.temporary(converted)
    }

    /// Keeps the low bits of a number, for a type of at most 32.
    fn truncate(&mut self, value: Expr, to: Int) -> Expr {
        let mask = (1 << to.bits()) - 1;
        let value = if value.ty == ULONG {
            self.temporary(value.binary(Arithmetic::And, Expr::int(mask, ULONG)))
        } else {
            value
        };
        let work =
            if to.bits() < 32 && self.bounds(&value).fits(Type::INT) { Int::I32 } else { Int::I64 };
        let kept = if value.ty == ULONG && !to.is_signed() {
            value
        } else if to.is_signed() {
            let count = Expr::int((work.bits() - to.bits()).into(), Type::INT);
            self.convert(value, work)
                .binary(Arithmetic::Shl, count.clone())
                .binary(Arithmetic::Shr, count)
        } else {
            self.convert(value, work).binary(Arithmetic::And, Expr::int(mask, Type::int(work)))
        };
        self.temporary(kept.cast(Type::int(to)))
    }

    pub(super) fn cast(&mut self, value: Option<Expr>, from: &Ty, to: &Ty) -> Result<Expr> {
        let (ty, unfit) = (self.leaf_type(to)?, || {
            format!("casting `{}` cannot be exported", self.program.spell(from))
        });
        let Some(value) = value else { return self.refuse(unfit(), "use `match`") };
        let number = match value.ty.base {
            Base::Bool if ty.is_float() => self.discriminant(value),
            Base::Bool => {
                return Ok(self.temporary(value.select(Expr::int(1, ty), Expr::int(0, ty))));
            }
            Base::Enum(item) if self.module.enums[&item].is_external => {
                return self
                    .refuse("the numbers of the engine's enums are not declared", "use `match`");
            }
            Base::Enum(_) => self.discriminant(value),
            Base::Int(_) | Base::Float | Base::Double => value,
            _ => return self.refuse(unfit(), "use `match`"),
        };
        Ok(match ty.as_int() {
            Some(_) if number.ty.is_float() => {
                self.call_library("to_integer", &[from.clone(), to.clone()], vec![single(number)])?
                    [0]
                .leaf()
                .clone()
            }
            Some(int) => self.convert(number, int),
            None => self.temporary(number.cast(ty)),
        })
    }

    pub(super) fn discriminant(&mut self, tag: Expr) -> Expr {
        let Base::Enum(item) = tag.ty.base else {
            return self.temporary(tag.select(Expr::int(1, Type::INT), Expr::int(0, Type::INT)));
        };
        let variants = &self.module.enums[&item].variants;
        if let Some(Literal::Variant(variant)) = tag.value() {
            return Expr::int(variants[variant].value, Type::INT);
        }
        let bounds = variants
            .iter()
            .map(|variant| Bounds(variant.value, variant.value))
            .reduce(Bounds::union);
        self.bounded(tag.cast(Type::INT), bounds.unwrap_or(Bounds(0, 0)))
    }

    pub(super) fn negate(&mut self, value: Expr, ty: &Ty) -> Expr {
        match int_of(ty) {
            Some(int) if int.bits() < 32 => {
                let negated = self.temporary(Op::Negate.on(Type::INT, [value]));
                self.convert(negated, int)
            }
            _ => self.temporary(Op::Negate.on(value.ty, [value])),
        }
    }

    pub(super) fn complement(&mut self, value: Expr, ty: &Ty) -> Expr {
        match int_of(ty) {
            None => self.temporary(value.not()),
            Some(int) if int.bits() < 32 || value.ty == Type::SIZE => {
                let wide = self.convert(value, Int::I32);
                let inverted = self.temporary(Op::Complement.on(Type::INT, [wide]));
                self.convert(inverted, int)
            }
            Some(_) => self.temporary(Op::Complement.on(value.ty, [value])),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        arithmetic: Arithmetic,
        mut left: Expr,
        mut right: Expr,
        ty: &Ty,
    ) -> Expr {
        let Some(int) = int_of(ty) else { return self.temporary(left.binary(arithmetic, right)) };
        let is_shift = matches!(arithmetic, Arithmetic::Shl | Arithmetic::Shr);
        if is_shift {
            right = self.shift_count(right, int);
        }
        let stays_small = || {
            self.bounds(&left).0 >= 0
                && self
                    .bounds(&left)
                    .combine(arithmetic, self.bounds(&right))
                    .is_some_and(|bounds| bounds.fits(Type::SIZE))
        };
        let is_wide = left.ty == ULONG
            || right.ty == ULONG
            || (is_shift
                && !(stays_small()
                    || (arithmetic == Arithmetic::Shr && self.bounds(&right).1 < 32)));
        let work = match int {
            Int::Size if is_wide => Int::U64,
            _ if int.bits() < 32 => Int::I32,
            _ => int,
        };
        if int == Int::Size {
            left = self.convert(left, work);
            right = if is_shift { right } else { self.convert(right, work) };
        }
        let exact = Op::Binary(arithmetic).exactly(Type::int(work), [left.clone(), right.clone()]);
        let bounds = self.bounds(&exact);
        let is_quotient = arithmetic == Arithmetic::Div
            && self.bounds(&left).0 >= 0
            && right.int_value() > Some(0)
            && left.ty == right.ty;
        let quotient = is_quotient.then(|| (left.clone(), right.clone()));
        let result = match right.int_value() {
            _ if arithmetic != Arithmetic::Rem || matches!(work, Int::I32 | Int::Size) => {
                exact.folded()
            }
            Some(divisor @ 1..) if !work.is_signed() && divisor.count_ones() == 1 => {
                left.binary(Arithmetic::And, Expr::int(divisor - 1, right.ty))
            }
            _ => left.clone().binary(
                Arithmetic::Sub,
                left.binary(Arithmetic::Div, right.clone()).binary(Arithmetic::Mul, right),
            ),
        };
        let keeps_range = matches!(
            arithmetic,
            Arithmetic::Div
                | Arithmetic::Rem
                | Arithmetic::And
                | Arithmetic::Or
                | Arithmetic::Xor
                | Arithmetic::Shr
        );
        if int.bits() < 32 && keeps_range {
            return self.temporary(result.cast(Type::int(int)));
        }
        let result = self.bounded(result, bounds);
        self.unit
            .quotients
            .extend(quotient.and_then(|operands| Some((result.as_var()?, operands))));
        self.convert(result, int)
    }

    /// As in a release build, only the count's low bits matter.
    fn shift_count(&mut self, count: Expr, shifted: Int) -> Expr {
        let most = i128::from(shifted.bits() - 1);
        let is_masked_by_udon =
            shifted.bits() >= 32 && shifted != Int::Size && self.bounds(&count).fits(Type::INT);
        if is_masked_by_udon || self.bounds(&count).is_within(Bounds(0, most)) {
            return self.convert(count, Int::I32);
        }
        let count =
            if self.bounds(&count).fits(Type::INT) { self.convert(count, Int::I32) } else { count };
        let low = self.temporary(count.clone().binary(Arithmetic::And, Expr::int(most, count.ty)));
        self.convert(low, Int::I32)
    }

    pub(super) fn compare_numbers(
        &mut self,
        comparison: Comparison,
        mut left: Expr,
        mut right: Expr,
    ) -> Expr {
        if left.ty != right.ty && [left.ty, right.ty].contains(&ULONG) {
            (left, right) = (self.convert(left, Int::U64), self.convert(right, Int::U64));
        }
        if let Some((dividend, divisor)) =
            left.as_var().and_then(|quotient| self.unit.quotients.get(&quotient)).cloned()
            && comparison.is_equality()
            && right.int_value() == Some(0)
        {
            return self.compare_numbers(
                if comparison == Comparison::Eq { Comparison::Lt } else { Comparison::Ge },
                dividend,
                divisor,
            );
        }
        let unsigned = |bounds: Bounds| {
            if left.ty == Type::SIZE && bounds.0 < 0 { Bounds(0, u64::MAX.into()) } else { bounds }
        };
        let (a, b) = (unsigned(self.bounds(&left)), unsigned(self.bounds(&right)));
        let extremes = [a.0.cmp(&b.1), a.1.cmp(&b.0)];
        let outcomes = extremes.map(|order| comparison.holds(Some(order)));
        if left.ty.limits().is_some()
            && outcomes[0] == outcomes[1]
            && (!comparison.is_equality() || extremes[0] == extremes[1])
        {
            return Expr::bool(outcomes[0]);
        }
        self.temporary(left.compare(comparison, right))
    }

    /// Whether an integer is one of the values of another type.
    pub(super) fn is_within(&mut self, value: Expr, to: Int) -> Result<Expr> {
        let (least, most) = to.limits();
        let own = value.ty.as_int().map_or((0, 0), Int::limits);
        let above = self.compare_numbers(
            Comparison::Ge,
            value.clone(),
            integer(least.max(own.0), value.ty),
        );
        let most = integer(most.min(own.1), value.ty);
        // A `usize` that is held in an `int` is small unless it is one of the greatest.
        if value.ty == Type::SIZE && most.ty != Type::SIZE {
            return Ok(self
                .temporary(value.compare(Comparison::Le, Expr::int(i32::MAX.into(), Type::SIZE))));
        }
        self.and(above, |lower| Ok(lower.compare_numbers(Comparison::Le, value, most)))
    }

    /// Converts a number that is known to fit.
    pub(super) fn convert_exactly(&mut self, value: Expr, to: Int) -> Expr {
        match to {
            Int::Size if value.ty == Type::SIZE => value,
            Int::Size if self.bounds(&value).1 <= i32::MAX.into() && !value.ty.is_float() => {
                let narrow = self.convert_exactly(value, Int::I32);
                let most = self.bounds(&narrow).1;
                self.bounded(Op::Retype.on(Type::SIZE, [narrow]), Bounds(0, most))
            }
            Int::Size => self.temporary(value.cast(ULONG)),
            Int::I32 if value.ty == Type::SIZE => self.convert(value, to),
            _ => self.temporary(value.cast(Type::int(to))),
        }
    }
}
