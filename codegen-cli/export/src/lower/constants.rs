//! Constants and initial values, which C# must be able to write as one expression.

use super::emit::Unit;
use super::{Frame, Lower, Part, Value, join_names};
use crate::ir::{Constant, Effects, Expr, Host, Literal, Op, StmtKind};
use crate::refusal::Result;
use crate::tree::Instance;
use crate::ty::{Con, Ty};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use syn::ext::IdentExt;

/// A number that takes more than this to say by other constants is written as a literal.
const MOST_NODES: usize = 200;

fn written_out_size(expr: &Expr) -> usize {
    let mut size = 0;
    expr.visit(&mut |part| {
        size +=
            if let Op::Const(constant) = &part.op { written_out_size(&constant.value) } else { 1 }
    });
    size
}

impl Lower<'_, '_> {
    /// Each leaf of what `value` gives as one expression, unless that takes a branch or a loop.
    pub(super) fn evaluate(
        &mut self,
        value: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Option<Value>> {
        let inner =
            Unit { is_constant: true, inlining_depth: self.unit.inlining_depth, ..Unit::default() };
        let (outer, frame, at) =
            (std::mem::replace(&mut self.unit, inner), std::mem::take(&mut self.frame), self.at);
        let value = value(self);
        let unit = std::mem::replace(&mut self.unit, outer);
        (self.frame, self.at) = (frame, at);

        let mut known = FxHashMap::<_, Expr>::default();
        let resolve = |mut expr: Expr, known: &FxHashMap<_, Expr>| {
            expr.rewrite(&mut |part| {
                *part = part
                    .as_var()
                    .and_then(|id| known.get(&id).cloned())
                    .unwrap_or_else(|| part.take().folded())
            });
            expr
        };
        for stmt in unit.block {
            match stmt.kind {
                StmtKind::Assign(target, value)
                    if let Some(id) = target.as_var()
                        && (value.effects(&self.module) & !Effects::ALLOCATES).is_empty() =>
                {
                    _ = known.insert(id, resolve(value, &known))
                }
                _ => return Ok(None),
            }
        }
        let leaf = |part: Part| match part {
            Part::Leaf(leaf) => Some(Part::Leaf(resolve(leaf, &known))),
            _ => None,
        };
        Ok(value?.into_iter().map(leaf).collect())
    }

    /// Lowers the expression of a constant where it is used.
    pub(super) fn expand(&mut self, instance: &Instance, ty: &Ty) -> Result<Value> {
        let (body, is_library) = (self.body(instance)?, self.program.is_library(instance.function));
        self.joined(ty, |lower, sink| {
            lower.inline(&body, Frame { is_library, ..Frame::default() }, Vec::new(), sink)
        })
    }

    /// The place of a constant: a `const` for a number, a table for an array.
    pub(super) fn constant(&mut self, instance: &Instance, ty: &Ty) -> Result<Value> {
        if self.program[instance.function].member.is_some() {
            return self.engine_call(instance, Vec::new(), &[], ty);
        }
        if self.program.is_library(instance.function) && !ty.is(Con::List) {
            return self.expand(instance, ty);
        }
        if !self.constants.contains_key(instance) {
            // A constant that calls a function with a loop in it is worked out at each use.
            let value = self.evaluate(|lower| lower.expand(instance, ty)).unwrap_or(None);
            let value = value.map(|value| self.name_leaves(value, instance, ty)).transpose()?;
            self.constants.insert(instance.clone(), value.map(Rc::new));
        }
        match self.constants[instance].clone() {
            Some(value) => Ok(self.read(&value)),
            None => self.expand(instance, ty),
        }
    }

    fn name_leaves(&mut self, value: Value, instance: &Instance, ty: &Ty) -> Result<Value> {
        let (name, layout) = (
            self.program[instance.function].name.unraw().to_string().to_lowercase(),
            self.layout(ty)?,
        );
        let (host, mut named) = (self.host(instance.function)?, Vec::new());
        for (slot, part) in layout.iter().zip(value) {
            let value = part.leaf().clone();
            // Each constant may use an earlier one twice.
            let value = match value.value() {
                Some(literal)
                    if matches!(value.op, Op::Binary(_))
                        && written_out_size(&value) > MOST_NODES =>
                {
                    literal.typed(value.ty)
                }
                _ => value,
            };
            let is_named = value.ty.rank > 0
                || (layout.len() == 1
                    && value.value().is_some_and(|value| {
                        value != Literal::Default && value != Literal::Float((-0.0_f64).to_bits())
                    }));
            let (name, source) =
                (join_names(&name, &slot.name).to_string(), Some(instance.function));
            named.push(Part::Leaf(if is_named && !value.is_unset() {
                self.named(Constant { id: 0, name, host: host.clone(), source, value })
            } else {
                value
            }));
        }
        Ok(named)
    }

    /// An array that is built once, for a literal that is only looked at.
    pub(super) fn table(&mut self, name: &str, value: Expr) -> Expr {
        self.named(Constant {
            id: 0,
            name: name.to_owned(),
            host: Host::Static("".into()),
            source: None,
            value,
        })
    }

    fn named(&mut self, constant: Constant) -> Expr {
        self.constants_made += 1;
        let ty = constant.value.ty;
        Op::Const(Rc::new(Constant { id: self.constants_made, ..constant })).leaf(ty)
    }
}
