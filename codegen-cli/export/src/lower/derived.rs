//! `Clone` and `Default`, as Rust derives them.

use super::layout::Tag;
use super::{Lower, Part, Value, leaves, single};
use crate::ir::{Effects, Expr, Native, Op};
use crate::refusal::Result;
use crate::tree::Instance;
use crate::ty::{Con, Ty};

/// A new array with the same items.
pub(super) fn array_copy(array: &Expr) -> Expr {
    Native::parse("copy", "({0})$0.Clone()", &[array.ty], Effects::READS_ITEMS | Effects::ALLOCATES)
        .exactly(array.ty, [array.clone()])
}

impl Lower<'_, '_> {
    /// Whether a copy of a type's leaves is not yet a value of its own.
    pub(super) fn needs_duplicating(&mut self, ty: &Ty, is_clone: bool) -> Result<bool> {
        Ok(match ty.con() {
            Some(Con::List) => true,
            Some(Con::Adt(_)) if is_clone && self.written_impl(ty, "Clone", "clone").is_some() => {
                true
            }
            Some(Con::Tuple | Con::Adt(_)) => {
                for variant in self.variants_with_data(ty)? {
                    for (_, field) in self.program.fields(ty, variant)? {
                        if self.needs_duplicating(&field, is_clone)? {
                            return Ok(true);
                        }
                    }
                }
                false
            }
            _ => false,
        })
    }

    /// A value that shares no array with this one. A clone also runs hand-written `Clone` impls.
    pub(super) fn duplicate(&mut self, mut value: Value, ty: &Ty, is_clone: bool) -> Result<Value> {
        self.layout(ty)?;
        if !self.needs_duplicating(ty, is_clone)? || self.is_engine_value(ty)? {
            return Ok(value);
        }
        if let Some(instance) = self.written_impl(ty, "Clone", "clone").filter(|_| is_clone) {
            return self.call(&instance, vec![value]);
        }
        if ty.is(Con::List)
            && self.needs_duplicating(ty.inner(), is_clone)?
            && !self.unit.is_constant
        {
            return self.call_library("deep_copy", &ty.arguments()[..1], vec![value]);
        }
        if ty.is(Con::List) {
            let copy = |array: &Expr| match &array.op {
                // An initial value is built anew for each field.
                Op::Const(table) if self.unit.is_constant => table.value.clone(),
                _ if self.unit.is_constant => array.clone(),
                _ => array_copy(array),
            };
            let copies: Vec<Expr> = leaves(&value).map(copy).collect();
            return Ok(copies.into_iter().map(|copy| Part::Leaf(self.temporary(copy))).collect());
        }
        if self.tag(ty)? == Tag::None {
            return self.duplicate_fields(value, ty, 0, is_clone);
        }
        for variant in self.variants_with_data(ty)? {
            let is_variant = self.is_variant(&value, ty, variant)?;
            value = self.joined(ty, |lower, sink| {
                let copy = |lower: &mut Self| {
                    lower
                        .duplicate_fields(value.clone(), ty, variant, is_clone)
                        .and_then(|copy| lower.deliver(copy, sink))
                };
                lower.branch(is_variant, copy, |lower| lower.deliver(value.clone(), sink))
            })?;
        }
        Ok(value)
    }

    fn duplicate_fields(
        &mut self,
        mut value: Value,
        ty: &Ty,
        variant: usize,
        is_clone: bool,
    ) -> Result<Value> {
        for (leaves, field) in self.fields_of(ty, variant)? {
            let copy = self.duplicate(value[leaves.clone()].to_vec(), &field, is_clone)?;
            value.splice(leaves, copy);
        }
        Ok(value)
    }

    pub(super) fn default(&mut self, ty: &Ty) -> Result<Value> {
        let ty = ty.unshared();
        if let Some(instance) = self
            .written_impl(ty, "Default", "default")
            .or_else(|| self.engine_operator(ty, "default"))
        {
            return self.call(&instance, Vec::new());
        }
        let variant = match ty.con() {
            Some(Con::Str) => return Ok(single(Expr::text(""))),
            Some(Con::List) => {
                return match ty.length() {
                    None | Some(0) => self.list(&[], ty, false),
                    Some(length) => self
                        .default(ty.inner())
                        .and_then(|item| self.filled(item, Expr::size(length), ty)),
                };
            }
            Some(Con::Adt(item)) if !self.is_engine_value(ty)? => {
                let is_default = |attrs: &[syn::Attribute]| {
                    attrs.iter().any(|attr| attr.path().is_ident("default"))
                };
                self.program
                    .adt(item)?
                    .variants
                    .iter()
                    .position(|variant| is_default(variant.attrs))
                    .unwrap_or(0)
            }
            Some(Con::Tuple) => 0,
            _ => return Ok(single(Expr::zero(self.leaf_type(ty)?))),
        };
        let fields = self
            .program
            .fields(ty, variant)?
            .iter()
            .map(|(_, field)| self.default(field))
            .collect::<Result<_>>()?;
        self.build(ty, variant, fields)
    }

    /// `[item; count]`.
    pub(super) fn filled(&mut self, item: Value, count: Expr, ty: &Ty) -> Result<Value> {
        const WRITTEN_OUT: i128 = 4_096;
        let is_zero = |leaf: &Expr| {
            leaf.is_unset()
                || (leaf.value().is_some() && leaf.value() == Expr::zero(leaf.ty).value())
        };
        if leaves(&item).all(is_zero) {
            return self.new_list(count, ty);
        }
        if let Some(count @ 0..=WRITTEN_OUT) = count.int_value().filter(|_| self.unit.is_constant) {
            return self.list(&vec![item; count as usize], ty, false);
        }
        let name = if self.needs_duplicating(ty.inner(), true)? { "clones" } else { "repeated" };
        let instance = Instance {
            function: self.program.library_function(name),
            arguments: vec![ty.inner().clone()],
        };
        self.call(&instance, vec![item, single(count)])
    }

    /// A list whose items are all still to be written.
    pub(super) fn new_list(&mut self, count: Expr, ty: &Ty) -> Result<Value> {
        let (count, layout) = (self.fit(count, crate::ir::Type::SIZE), self.layout(ty)?);
        Ok(layout
            .iter()
            .filter_map(|slot| slot.ty)
            .map(|ty| Part::Leaf(self.temporary(Op::NewArray.on(ty, [count.clone()]))))
            .collect())
    }
}
