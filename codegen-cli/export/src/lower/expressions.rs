//! Expressions that give a value without any jump.

use super::control::Sink;
use super::{Frame, Lower, Part, Value, single};
use crate::ir::{Base, Expr, Literal, Op, Type};
use crate::refusal::Result;
use crate::tree::{self, Closure, ExprKind, Instance, Operator};
use crate::ty::{Con, Ty};
use std::rc::Rc;

impl Lower<'_, '_> {
    pub(super) fn locate(&mut self, expr: &tree::Expr) {
        if !self.frame.is_library {
            self.at = expr.at;
        }
    }

    /// The value of an expression whose type has one leaf.
    pub(super) fn scalar(&mut self, expr: &tree::Expr) -> Result<Expr> {
        let value = self.shared(expr)?;
        self.only_leaf(value, &expr.ty)
    }

    fn only_leaf(&self, mut value: Value, ty: &Ty) -> Result<Expr> {
        match value.pop() {
            Some(Part::Leaf(leaf)) if value.is_empty() => Ok(leaf),
            _ => self.refuse(
                format!("this cannot be exported for `{}`", self.program.spell(ty)),
                "call a method, or work on its fields",
            ),
        }
    }

    pub(super) fn value(&mut self, expr: &tree::Expr) -> Result<Value> {
        self.locate(expr);
        let ty = &expr.ty;
        let leaf = match &expr.kind {
            _ if expr.is_place() => return self.place_value(expr),
            ExprKind::Literal(literal) => self.literal(literal, ty.unshared())?,
            ExprKind::Handler(function) => {
                Op::NameOf(self.method(&Instance { function: *function, arguments: Vec::new() })?)
                    .leaf(Type::STRING)
            }
            ExprKind::Base => Op::Base.leaf(self.leaf_type(ty)?),
            ExprKind::Borrow(target) => return self.borrow(target, ty),
            ExprKind::Not(operand) => {
                let operand = self.scalar(operand)?;
                self.complement(operand, ty)
            }
            ExprKind::Negate(operand) => {
                let operand = self.scalar(operand)?;
                self.negate(operand, ty)
            }
            ExprKind::Cast(operand) => {
                let value = self.shared(operand)?;
                self.locate(expr);
                self.cast(
                    value[..].first().map(|part| part.leaf().clone()),
                    operand.ty.unshared(),
                    ty,
                )?
            }
            ExprKind::Binary(operator, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.locate(expr);
                return self.operate(operator, left, right, ty);
            }
            ExprKind::Compare(comparison, left, right) => {
                let (a, b) = (self.shared(left)?, self.shared(right)?);
                self.locate(expr);
                let ty = if right.ty.length().is_none() && right.ty.is(Con::List) {
                    &right.ty
                } else {
                    &left.ty
                };
                self.compare(*comparison, &a, &b, ty)?
            }
            ExprKind::And(left, right) => {
                let left = self.scalar(left)?;
                self.and(left, |lower| lower.scalar(right))?
            }
            ExprKind::Or(left, right) => {
                let left = self.scalar(left)?;
                self.or(left, |lower| lower.scalar(right))?
            }
            ExprKind::Let(pattern, subject) => {
                let subject = self.subject(subject, [&**pattern])?;
                self.matches(pattern, &subject)?
            }
            ExprKind::Assign(target, value) => {
                let (value, place) = (self.value(value)?, self.mutable_place(target)?);
                self.locate(expr);
                return self.store(&place, value).map(|()| Vec::new());
            }
            ExprKind::Update(operator, target, operand) => {
                let (operand, place) = (self.value(operand)?, self.mutable_place(target)?);
                self.locate(expr);
                let old = self.read(&place);
                let new = self.operate(operator, old, operand, &target.ty)?;
                return self.store(&place, new).map(|()| Vec::new());
            }
            ExprKind::Build { variant, fields, rest } => {
                return self.construct(ty, *variant, fields, rest.as_deref());
            }
            ExprKind::List(items) => {
                let items =
                    items.iter().map(|item| self.value(item)).collect::<Result<Vec<_>>>()?;
                return self.list(&items, ty, false);
            }
            ExprKind::Closure(closure) => return self.close(closure),
            ExprKind::IntoIter(source) => return Ok(vec![Part::Iter(self.iterate(source)?)]),
            ExprKind::Format(pieces, arguments) => self.format(pieces, arguments)?,
            _ => return self.joined(ty, |lower, sink| lower.flow(expr, sink)),
        };
        Ok(single(leaf))
    }

    fn place_value(&mut self, expr: &tree::Expr) -> Result<Value> {
        let (place, mut root) = (self.place(expr)?, expr);
        while let ExprKind::Field(base, _) | ExprKind::Index(base, _) = &root.kind {
            root = base;
        }
        match root.kind {
            // Each use of a constant is a value of its own, `Copy` or not.
            ExprKind::Const(_) => {
                let value = self.read(&place);
                self.duplicate(value, &expr.ty, false)
            }
            ExprKind::Local(ref local)
                if local.is_spent() || self.frame.returned.contains(&local.id) =>
            {
                Ok(self.read(&place))
            }
            _ if !root.is_place() => Ok(self.read(&place)),
            _ if self.frame.is_library => self.take(&place, &expr.ty),
            _ => self.take(&place, &expr.ty).and_then(|value| self.forked(value, false)),
        }
    }

    fn literal(&mut self, literal: &tree::Literal, ty: &Ty) -> Result<Expr> {
        let leaf = self.leaf_type(ty)?;
        Ok(match literal {
            tree::Literal::Bool(value) => Expr::bool(*value),
            tree::Literal::Char(symbol) => Literal::Char(*symbol).typed(leaf),
            tree::Literal::Int(value) => super::numbers::integer(*value, leaf),
            tree::Literal::Float(digits) => {
                let value = if leaf.base == Base::Float {
                    digits.parse::<f32>().map(f64::from)
                } else {
                    digits.parse()
                };
                Literal::Float(value.unwrap_or(f64::NAN).to_bits()).typed(leaf)
            }
            tree::Literal::Text(text) => Expr::text(text),
        })
    }

    fn operate(
        &mut self,
        operator: &Operator,
        left: Value,
        right: Value,
        ty: &Ty,
    ) -> Result<Value> {
        match operator {
            Operator::Overloaded(instance) => self.call(instance, vec![left, right]),
            Operator::Primitive(arithmetic) => {
                let (left, right) = (self.only_leaf(left, ty)?, self.only_leaf(right, ty)?);
                Ok(single(self.arithmetic(*arithmetic, left, right, ty)))
            }
        }
    }

    fn construct(
        &mut self,
        ty: &Ty,
        variant: usize,
        given: &[(usize, tree::Expr)],
        rest: Option<&tree::Expr>,
    ) -> Result<Value> {
        let types = self.program.fields(ty, variant)?;
        let mut fields = vec![None; types.len()];
        for (position, field) in given {
            fields[*position] = Some(self.value(field)?);
        }
        let is_rest_kept = rest.is_some_and(tree::Expr::is_place);
        let rest = rest.map_or(Ok(Vec::new()), |rest| self.place(rest))?;
        let mut values = Vec::new();
        for (position, field) in fields.into_iter().enumerate() {
            values.push(match field {
                Some(field) => field,
                None => {
                    let place = self.project(&rest, ty, variant, position)?;
                    let value = self.read(&place);
                    match is_rest_kept {
                        true => self.duplicate(value, &types[position].1, false)?,
                        false => value,
                    }
                }
            });
        }
        if !self.is_engine_value(ty)? {
            return self.build(ty, variant, values);
        }
        let zero = Expr::zero(self.leaf_type(ty)?);
        let whole = single(self.counter("", zero));
        for (position, value) in values.into_iter().enumerate() {
            let field = self.project(&whole, ty, 0, position)?;
            self.store(&field, value)?;
        }
        Ok(self.read(&whole))
    }

    /// Whether a type is one of the engine's structs.
    pub(super) fn is_engine_value(&mut self, ty: &Ty) -> Result<bool> {
        let Some(Con::Adt(item)) = ty.con() else { return Ok(false) };
        self.program.adt(item).map(|adt| adt.external.is_some() && !adt.is_enum)
    }

    /// A list of these items. One that will only be looked at may be a table.
    pub(super) fn list(&mut self, items: &[Value], ty: &Ty, is_shared: bool) -> Result<Value> {
        let mut arrays = Vec::new();
        for (position, slot) in self.layout(ty)?.iter().enumerate() {
            let Some(ty) = slot.ty else { continue };
            let column: Vec<Expr> = items
                .iter()
                .map(|item| self.fit(item[position].leaf().clone(), ty.element()))
                .collect();
            let is_table = is_shared
                && !column.is_empty()
                && !self.unit.is_constant
                && column.iter().all(|item| item.value().is_some() || item.is_unset());
            let array = Op::ArrayOf.exactly(ty, column);
            arrays.push(Part::Leaf(if is_table {
                self.table(&super::join_names("table", &slot.name), array)
            } else {
                self.temporary(array)
            }));
        }
        Ok(arrays)
    }

    fn close(&mut self, closure: &Rc<Closure>) -> Result<Value> {
        let mut frame = Frame { is_library: self.frame.is_library, ..Frame::default() };
        for local in &closure.captures {
            let Some(mut captured) = self.frame.locals.get(&local.id).cloned() else { continue };
            if closure.is_move && local.is_mutable {
                let value = self.take(&captured, &local.ty)?;
                captured = self.held(&local.name, value, &local.ty)?;
            }
            frame.locals.insert(local.id, captured);
        }
        Ok(vec![Part::Closure(Rc::new((Rc::clone(closure), frame)))])
    }

    /// Evaluates an expression for what it does.
    pub(super) fn discard(&mut self, expr: &tree::Expr) -> Result<()> {
        self.flow(expr, &Sink::Discard)
    }
}
