//! Operators and assignment.

use super::{Infer, binding, read};
use crate::refusal::{At, Result};
use crate::tree::{
    Arithmetic, Comparison, Expr, ExprKind, Instance, Literal, Operator, Pat, PatKind, Stmt,
};
use crate::ty::{Con, Ty};
use syn::{BinOp, UnOp, spanned::Spanned};

impl Arithmetic {
    /// Its symbol, which C# shares, and its method in `std::ops`.
    pub(crate) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Add => ("+", "add"),
            Self::Sub => ("-", "sub"),
            Self::Mul => ("*", "mul"),
            Self::Div => ("/", "div"),
            Self::Rem => ("%", "rem"),
            Self::And => ("&", "bitand"),
            Self::Or => ("|", "bitor"),
            Self::Xor => ("^", "bitxor"),
            Self::Shl => ("<<", "shl"),
            Self::Shr => (">>", "shr"),
        }
    }
}

enum Form {
    Value(Arithmetic),
    Update(Arithmetic),
    Compare(Comparison),
}

fn form(operator: &BinOp) -> Option<Form> {
    use {Arithmetic::*, Form::*};
    Some(match operator {
        BinOp::Add(_) => Value(Add),
        BinOp::Sub(_) => Value(Sub),
        BinOp::Mul(_) => Value(Mul),
        BinOp::Div(_) => Value(Div),
        BinOp::Rem(_) => Value(Rem),
        BinOp::BitAnd(_) => Value(And),
        BinOp::BitOr(_) => Value(Or),
        BinOp::BitXor(_) => Value(Xor),
        BinOp::Shl(_) => Value(Shl),
        BinOp::Shr(_) => Value(Shr),
        BinOp::AddAssign(_) => Update(Add),
        BinOp::SubAssign(_) => Update(Sub),
        BinOp::MulAssign(_) => Update(Mul),
        BinOp::DivAssign(_) => Update(Div),
        BinOp::RemAssign(_) => Update(Rem),
        BinOp::BitAndAssign(_) => Update(And),
        BinOp::BitOrAssign(_) => Update(Or),
        BinOp::BitXorAssign(_) => Update(Xor),
        BinOp::ShlAssign(_) => Update(Shl),
        BinOp::ShrAssign(_) => Update(Shr),
        BinOp::Eq(_) => Compare(Comparison::Eq),
        BinOp::Ne(_) => Compare(Comparison::Ne),
        BinOp::Lt(_) => Compare(Comparison::Lt),
        BinOp::Le(_) => Compare(Comparison::Le),
        BinOp::Gt(_) => Compare(Comparison::Gt),
        BinOp::Ge(_) => Compare(Comparison::Ge),
        _ => return None,
    })
}

fn is_overloaded(operand: &Expr) -> bool {
    matches!(operand.ty.con(), Some(Con::Adt(_) | Con::Str))
}

impl Infer<'_, '_> {
    pub(super) fn unary(&mut self, unary: &syn::ExprUnary) -> Result<Expr> {
        let (operand, at) = (self.expr(&unary.expr)?, self.at(unary.op.span()));
        if let UnOp::Deref(_) = unary.op {
            self.known(&operand.ty, at)?;
            return Ok(if operand.ty.is_reference() { operand.deref_once() } else { operand });
        }
        let (operand, is_not) = (operand.dereferenced(), matches!(unary.op, UnOp::Not(_)));
        if is_overloaded(&operand) {
            let (instance, ty) =
                self.overload(if is_not { ["!", "not"] } else { ["-", "neg"] }, &[&operand], at)?;
            return Ok(ExprKind::Call(instance, vec![operand]).typed(ty, at));
        }
        let ty = operand.ty.clone();
        let kind = match operand.kind {
            _ if is_not => ExprKind::Not(Box::new(operand)),
            ExprKind::Literal(Literal::Int(value)) => ExprKind::Literal(Literal::Int(-value)),
            _ => ExprKind::Negate(Box::new(operand)),
        };
        Ok(kind.typed(ty, at))
    }

    pub(super) fn binary(&mut self, binary: &syn::ExprBinary) -> Result<Expr> {
        let at = self.at(binary.op.span());
        let Some(form) = form(&binary.op) else {
            let (left, right) = (self.condition(&binary.left)?, self.condition(&binary.right)?);
            let join =
                if matches!(binary.op, BinOp::And(_)) { ExprKind::And } else { ExprKind::Or };
            return Ok(join(Box::new(left), Box::new(right)).typed(Con::Bool, at));
        };
        let (left, right) = (self.expr(&binary.left)?, self.expr(&binary.right)?);
        let (arithmetic, is_update) = match form {
            Form::Compare(comparison) => return self.compare(comparison, left, right, at),
            Form::Value(arithmetic) => (arithmetic, false),
            Form::Update(arithmetic) => (arithmetic, true),
        };
        if left.ty.con().is_none() || right.ty.con().is_none() {
            self.solve();
        }
        let (left, right) = (left.dereferenced(), right.dereferenced());
        let (symbol, method) = arithmetic.names();
        let (operator, ty) = if is_overloaded(&left) || is_overloaded(&right) {
            let assigning = format!("{method}_assign");
            if is_update
                && !self.program.associated(&left.ty, &assigning, self.scope.module).is_empty()
            {
                let left = left.borrowed(Con::Mut);
                let (instance, ty) = self.overload([&assigning], &[&left, &right], at)?;
                return Ok(ExprKind::Call(instance, vec![left, right]).typed(ty, at));
            }
            let (instance, ty) = self.overload([symbol, method], &[&left, &right], at)?;
            (Operator::Overloaded(instance), ty)
        } else {
            if !matches!(arithmetic, Arithmetic::Shl | Arithmetic::Shr) {
                self.unify(&right.ty, &left.ty, at)?;
            }
            (Operator::Primitive(arithmetic), left.ty.clone())
        };
        let (left, right) = (Box::new(left), Box::new(right));
        Ok(match is_update {
            true => ExprKind::Update(operator, left, right).typed(Con::Tuple, at),
            false => ExprKind::Binary(operator, left, right).typed(ty, at),
        })
    }

    pub(super) fn condition(&mut self, condition: &syn::Expr) -> Result<Expr> {
        self.coerced(condition, &Con::Bool.into())
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: Expr,
        right: Expr,
        at: At,
    ) -> Result<Expr> {
        let (left, right) = (left.dereferenced(), right.dereferenced());
        self.unify(&right.ty, &left.ty, at)?;
        Ok(ExprKind::Compare(comparison, Box::new(left), Box::new(right)).typed(Con::Bool, at))
    }

    /// The engine's member, or the method of `std::ops`, that takes these operands.
    fn overload<const N: usize>(
        &mut self,
        names: [&str; N],
        operands: &[&Expr],
        at: At,
    ) -> Result<(Instance, Ty)> {
        let mut candidates = Vec::new();
        for (operand, name) in operands.iter().flat_map(|operand| names.map(|name| (operand, name)))
        {
            candidates.extend(self.program.associated(operand.ty.bare(), name, self.scope.module));
        }
        let Some(function) = self.choose(&candidates, operands) else {
            return at.refuse(
                format!(
                    "this operator cannot be exported for `{}`",
                    self.program.spell(&operands[0].ty)
                ),
                "declare it with `#[member(operator = ..)]`, or call a function",
            );
        };
        let call = self.instantiate(function, None, &[], at)?;
        operands
            .iter()
            .zip(&call.parameters)
            .try_for_each(|(operand, ty)| self.unify(&operand.ty, ty, at))?;
        Ok((call.instance, call.result))
    }

    pub(super) fn assign(&mut self, assign: &syn::ExprAssign) -> Result<Expr> {
        let (at, ty) = (self.at(assign.eq_token.span), self.unknown());
        if !matches!(*assign.left, syn::Expr::Tuple(_) | syn::Expr::Array(_) | syn::Expr::Infer(_))
        {
            let place = self.expr(&assign.left)?;
            let value = self.coerced(&assign.right, &place.ty)?;
            return Ok(ExprKind::Assign(Box::new(place), Box::new(value)).typed(Con::Tuple, at));
        }
        let mut steps = Vec::new();
        let pattern = self.assignee(&assign.left, ty.clone(), &mut steps, at)?;
        steps.insert(
            0,
            Stmt::Let { pattern, value: Some(self.coerced(&assign.right, &ty)?), otherwise: None },
        );
        Ok(ExprKind::Block(steps, None).typed(Con::Tuple, at))
    }

    /// The pattern that takes a value apart, for `steps` to assign its parts.
    fn assignee(
        &mut self,
        target: &syn::Expr,
        ty: Ty,
        steps: &mut Vec<Stmt>,
        at: At,
    ) -> Result<Pat> {
        let kind = match target {
            syn::Expr::Infer(_) => PatKind::Any,
            syn::Expr::Tuple(tuple) => {
                let types: Vec<Ty> = tuple.elems.iter().map(|_| self.unknown()).collect();
                self.unify(&ty, &Ty::new(Con::Tuple, types.clone()), at)?;
                let parts = tuple
                    .elems
                    .iter()
                    .zip(types)
                    .map(|(part, ty)| self.assignee(part, ty, steps, at));
                PatKind::Fields(
                    0,
                    parts.collect::<Result<Vec<_>>>()?.into_iter().enumerate().collect(),
                )
            }
            syn::Expr::Array(array) => {
                let item = self.unknown();
                self.unify(
                    &ty,
                    &Ty::new(Con::List, vec![item.clone(), Con::Length(array.elems.len()).into()]),
                    at,
                )?;
                let before = array
                    .elems
                    .iter()
                    .map(|part| self.assignee(part, item.clone(), steps, at))
                    .collect::<Result<_>>()?;
                PatKind::Slice { before, rest: None, after: Vec::new() }
            }
            syn::Expr::Range(_) => {
                return at.refuse(
                    "`..` in an assignment cannot be exported",
                    "write `_` for each part to skip",
                );
            }
            place => {
                let (place, part) = (self.coerced(place, &ty)?, self.hidden("", ty));
                steps.push(Stmt::Expr(
                    ExprKind::Assign(Box::new(place), Box::new(read(&part, at)))
                        .typed(Con::Tuple, at),
                ));
                return Ok(binding(&part));
            }
        };
        Ok(Pat { kind, ty })
    }
}
