//! Equality and order, as Rust derives them.

use super::layout::Tag;
use super::places::elements;
use super::{Lower, Part, single};
use crate::ir::{Base, Check, Expr, Literal, Type};
use crate::refusal::Result;
use crate::tree::{Comparison, Instance};
use crate::ty::{Con, Ty};

/// Arrays this short are compared item by item, without a loop.
const UNROLLED: usize = 4;

/// The variants of `Ordering`.
const LESS: usize = 0;
const EQUAL: usize = 1;
const GREATER: usize = 2;

/// Two values of one type.
type Pair = (Vec<Part>, Vec<Part>, Ty);

impl Lower<'_, '_> {
    /// The function that a hand-written `impl` of a standard trait gives a type.
    pub(super) fn written_impl(&mut self, ty: &Ty, name: &str, method: &str) -> Option<Instance> {
        let function = self
            .program
            .trait_method(ty, name, method)
            .filter(|_| matches!(ty.con(), Some(Con::Adt(_))))?;
        let signature = self.program.signature(function).ok()?;
        let arguments: Vec<Ty> =
            (0..signature.generics).map(|_| Ty::unknown(crate::ty::Unknown::Any)).collect();
        signature
            .self_ty
            .as_ref()?
            .substitute(&arguments)
            .unify(ty)
            .then_some(Instance { function, arguments })
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: &[Part],
        right: &[Part],
        ty: &Ty,
    ) -> Result<Expr> {
        let ty = ty.unshared();
        if ty.is(Con::Mut) {
            let (left, right) =
                (self.referent(&left[0], ty.inner())?, self.referent(&right[0], ty.inner())?);
            let (left, right) = (self.read(&left), self.read(&right));
            return self.compare(comparison, &left, &right, ty.inner());
        }
        if ty.is_number() || ty.is(Con::Char) {
            return Ok(self.compare_numbers(
                comparison,
                left[0].leaf().clone(),
                right[0].leaf().clone(),
            ));
        }
        if comparison.is_equality() {
            let are_equal = self.equal(left, right, ty)?;
            return Ok(self.temporary(if comparison == Comparison::Eq {
                are_equal
            } else {
                are_equal.not()
            }));
        }
        if let Some(instance) = self.written_impl(ty, "PartialOrd", "partial_cmp") {
            let order = self.call(&instance, vec![left.to_vec(), right.to_vec()])?;
            return self.and(order[0].leaf().clone(), |lower| {
                Ok(lower.is_ordered(comparison, order[1].leaf().clone()))
            });
        }
        if let Some(pairs) = self.ordered_parts(left, right, ty)? {
            return self.compare_in_turn(comparison, &pairs);
        }
        if ty.contains(&|part| matches!(part.con(), Some(Con::F32 | Con::F64))) {
            return self.refuse(
                format!(
                    "ordering `{}` cannot be exported, since it holds floats",
                    self.program.spell(ty)
                ),
                "compare the floats themselves",
            );
        }
        let order = self.order(left, right, ty)?;
        Ok(self.is_ordered(comparison, order))
    }

    fn compare_in_turn(&mut self, comparison: Comparison, pairs: &[Pair]) -> Result<Expr> {
        match pairs {
            [] => Ok(Expr::bool(comparison.holds(Some(std::cmp::Ordering::Equal)))),
            [(left, right, ty)] => self.compare(comparison, left, right, ty),
            [(left, right, ty), others @ ..] => {
                let is_tie = self.compare(Comparison::Eq, left, right, ty)?;
                self.choose(
                    is_tie,
                    Type::BOOL,
                    |lower| lower.compare_in_turn(comparison, others),
                    |lower| lower.compare(comparison, left, right, ty),
                )
            }
        }
    }

    fn is_ordered(&mut self, comparison: Comparison, order: Expr) -> Expr {
        let (test, variant) = match comparison {
            Comparison::Lt => (Comparison::Eq, LESS),
            Comparison::Ge => (Comparison::Ne, LESS),
            Comparison::Gt => (Comparison::Eq, GREATER),
            _ => (Comparison::Ne, GREATER),
        };
        self.temporary(order.clone().compare(test, Literal::Variant(variant).typed(order.ty)))
    }

    fn field_pairs(
        &mut self,
        left: &[Part],
        right: &[Part],
        ty: &Ty,
        variant: usize,
    ) -> Result<Vec<Pair>> {
        let mut pairs = Vec::new();
        for (position, (_, field)) in self.program.fields(ty, variant)?.into_iter().enumerate() {
            let (left, right) = (
                self.project(left, ty, variant, position)?,
                self.project(right, ty, variant, position)?,
            );
            pairs.push((self.read(&left), self.read(&right), field));
        }
        Ok(pairs)
    }

    /// What the order of a type without variants goes by, in turn.
    fn ordered_parts(
        &mut self,
        left: &[Part],
        right: &[Part],
        ty: &Ty,
    ) -> Result<Option<Vec<Pair>>> {
        Ok(match ty.con() {
            Some(Con::Adt(_)) if self.is_engine_value(ty)? => None,
            Some(con) if con == self.program.library_type("Reverse") => {
                Some(self.field_pairs(right, left, ty, 0)?)
            }
            Some(Con::Tuple | Con::Adt(_)) if self.tag(ty)? == Tag::None => {
                Some(self.field_pairs(left, right, ty, 0)?)
            }
            _ => None,
        })
    }

    fn all_equal(&mut self, pairs: &[Pair]) -> Result<Expr> {
        pairs.iter().try_fold(Expr::bool(true), |all, (left, right, ty)| {
            self.and(all, |lower| lower.compare(Comparison::Eq, left, right, ty))
        })
    }

    fn equal(&mut self, left: &[Part], right: &[Part], ty: &Ty) -> Result<Expr> {
        if let Some(instance) =
            self.written_impl(ty, "PartialEq", "eq").or_else(|| self.engine_operator(ty, "=="))
        {
            return Ok(self.call(&instance, vec![left.to_vec(), right.to_vec()])?[0]
                .leaf()
                .clone());
        }
        self.expect_transparent(ty)?;
        let same_first = || left[0].leaf().clone().compare(Comparison::Eq, right[0].leaf().clone());
        match (ty.con(), self.tag(ty)?) {
            (Some(Con::List), _) if let Some(length @ ..=UNROLLED) = ty.length() => (0..length)
                .try_fold(Expr::bool(true), |all, position| {
                    self.and(all, |lower| {
                        let [left, right] = [left, right].map(|list| {
                            lower.read(&elements(list, &Expr::size(position), Check::None))
                        });
                        lower.compare(Comparison::Eq, &left, &right, ty.inner())
                    })
                }),
            (Some(Con::List), _) => Ok(self.call_library(
                "are_equal",
                &ty.arguments()[..1],
                vec![left.to_vec(), right.to_vec()],
            )?[0]
                .leaf()
                .clone()),
            (Some(Con::Adt(item)), _)
                if self.is_engine_value(ty)?
                    && self.program.adt(item)?.variants[0]
                        .fields
                        .iter()
                        .any(|field| !field.is_public) =>
            {
                self.refuse(
                    format!("no `==` is declared for `{}`", self.program.spell(ty)),
                    "compare what its members give",
                )
            }
            (Some(Con::Tuple | Con::Adt(_)), Tag::None) => {
                self.field_pairs(left, right, ty, 0).and_then(|pairs| self.all_equal(&pairs))
            }
            (_, Tag::Null) if ty.inner().unshared().is(Con::List) => {
                let is_null = |list: &[Part]| {
                    list[0].leaf().clone().compare(Comparison::Eq, Expr::zero(list[0].leaf().ty))
                };
                let has_null = crate::ir::Op::Or.on(Type::BOOL, [is_null(left), is_null(right)]);
                self.choose(
                    has_null,
                    Type::BOOL,
                    |_| Ok(same_first()),
                    |lower| lower.compare(Comparison::Eq, left, right, ty.inner()),
                )
            }
            (_, Tag::Bool | Tag::Enum(_)) => {
                let mut are_equal = self.temporary(same_first());
                for variant in self.variants_with_data(ty)? {
                    // If one side's variant is known, the other's is the same by now.
                    let known = if right[0].leaf().value().is_some() { right } else { left };
                    are_equal = self.and(are_equal, |lower| {
                        let is_other = lower.is_variant(known, ty, variant)?.not();
                        lower.or(is_other, |lower| {
                            lower
                                .field_pairs(left, right, ty, variant)
                                .and_then(|pairs| lower.all_equal(&pairs))
                        })
                    })?;
                }
                Ok(are_equal)
            }
            (Some(Con::Fn | Con::Iter), _) => self.unknown_referent(),
            _ => Ok(same_first()),
        }
    }

    /// Refuses to look inside one of the standard library's errors.
    pub(super) fn expect_transparent(&mut self, ty: &Ty) -> Result<()> {
        match ty.con() {
            Some(Con::Adt(item))
                if self
                    .program
                    .adt(item)?
                    .attrs
                    .iter()
                    .any(|attr| attr.path().is_ident("opaque"))
                    && !self.unit.is_unreachable =>
            {
                self.refuse(
                    "the export does not keep why a conversion failed",
                    "use `ok()`, `is_err()` or a message of your own",
                )
            }
            _ => Ok(()),
        }
    }

    pub(super) fn variants_with_data(&mut self, ty: &Ty) -> Result<Vec<usize>> {
        let mut variants = Vec::new();
        for variant in 0..self.variant_count(ty)? {
            variants.extend((!self.program.fields(ty, variant)?.is_empty()).then_some(variant));
        }
        Ok(variants)
    }

    /// `Ord::cmp`.
    pub(super) fn order(&mut self, left: &[Part], right: &[Part], ty: &Ty) -> Result<Expr> {
        let (ty, ordering) = (ty.unshared(), self.program.library_type("Ordering").into());
        let result = self.leaf_type(&ordering)?;
        let variant = |variant: usize| Literal::Variant(variant).typed(result);
        if let Some(instance) = self.written_impl(ty, "Ord", "cmp") {
            return Ok(self.call(&instance, vec![left.to_vec(), right.to_vec()])?[0]
                .leaf()
                .clone());
        }
        if let Some(pairs) = self.ordered_parts(left, right, ty)? {
            return self.order_in_turn(&pairs, variant(EQUAL));
        }
        let (name, types) = match (ty.con(), left[0].clone()) {
            (Some(Con::Str), _) => ("compare_text", &[][..]),
            (Some(Con::List), _) => ("compare_lists", &ty.arguments()[..1]),
            (Some(Con::Int(_) | Con::Char), _) => {
                let (a, b) = (left[0].leaf().clone(), right[0].leaf().clone());
                let is_greater = self.compare_numbers(Comparison::Gt, a.clone(), b.clone());
                let at_most = |lower: &mut Self| {
                    Ok(lower
                        .compare_numbers(Comparison::Lt, a, b)
                        .select(variant(LESS), variant(EQUAL)))
                };
                return self.choose(is_greater, result, |_| Ok(variant(GREATER)), at_most);
            }
            (Some(Con::Bool | Con::Adt(_)), Part::Leaf(first))
                if !matches!(first.ty.base, Base::Value(_))
                    && !matches!(first.ty.base, Base::Enum(item) if self.module.enums[&item].is_external) =>
            {
                let mut ranks = Vec::new();
                for value in [left, right] {
                    let tag = if self.tag(ty)? == Tag::Null {
                        self.is_variant(value, ty, 1)?
                    } else {
                        value[0].leaf().clone()
                    };
                    ranks.push(single(self.discriminant(tag)));
                }
                let mut order =
                    self.order(&ranks[0], &ranks[1], &Con::Int(crate::ty::Int::I32).into())?;
                for case in self.variants_with_data(ty)? {
                    let is_tie =
                        self.temporary(order.clone().compare(Comparison::Eq, variant(EQUAL)));
                    let applies = self.and(is_tie, |lower| lower.is_variant(left, ty, case))?;
                    let by_fields = |lower: &mut Self| {
                        lower
                            .field_pairs(left, right, ty, case)
                            .and_then(|pairs| lower.order_in_turn(&pairs, variant(EQUAL)))
                    };
                    order = self.choose(applies, result, by_fields, |_| Ok(order.clone()))?;
                }
                return Ok(order);
            }
            _ => {
                return self.refuse(
                    format!("Udon has no order for `{}`", self.program.spell(ty)),
                    "compare a number or a name that it gives, such as a player's id",
                );
            }
        };
        Ok(self.call_library(name, types, vec![left.to_vec(), right.to_vec()])?[0].leaf().clone())
    }

    fn order_in_turn(&mut self, pairs: &[Pair], equal: Expr) -> Result<Expr> {
        match pairs {
            [] => Ok(equal),
            [(left, right, ty)] => self.order(left, right, ty),
            [(left, right, ty), others @ ..] if ty.is_number() => {
                let is_tie = self.compare(Comparison::Eq, left, right, ty)?;
                self.choose(
                    is_tie,
                    equal.ty,
                    |lower| lower.order_in_turn(others, equal.clone()),
                    |lower| lower.order(left, right, ty),
                )
            }
            [(left, right, ty), others @ ..] => {
                let order = self.order(left, right, ty)?;
                let is_tie = self.temporary(order.clone().compare(Comparison::Eq, equal.clone()));
                self.choose(
                    is_tie,
                    equal.ty,
                    |lower| lower.order_in_turn(others, equal.clone()),
                    |_| Ok(order),
                )
            }
        }
    }
}
