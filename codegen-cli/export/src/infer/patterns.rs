//! Patterns, with Rust's default binding modes.

use super::Infer;
use super::calls::Callee;
use crate::program::Named;
use crate::refusal::{At, Result};
use crate::tree::{BindingMode, Comparison, Local, Pat, PatKind};
use crate::ty::{Con, Ty};
use sanuki_source::Namespace;
use std::rc::Rc;
use syn::{ext::IdentExt, spanned::Spanned};

impl Infer<'_, '_> {
    /// Checks a pattern against a type, and declares its names.
    pub(super) fn pattern(&mut self, pattern: &syn::Pat, ty: &Ty) -> Result<Pat> {
        self.subpattern(pattern, ty, BindingMode::Move, &mut Vec::new())
    }

    /// `bound` has the names so far, which the alternatives of an or-pattern share.
    fn subpattern(
        &mut self,
        pattern: &syn::Pat,
        ty: &Ty,
        mode: BindingMode,
        bound: &mut Vec<Rc<Local>>,
    ) -> Result<Pat> {
        let kind = match pattern {
            syn::Pat::Paren(inner) => return self.subpattern(&inner.pat, ty, mode, bound),
            syn::Pat::Type(typed) => {
                let stated = self.written(&typed.ty)?;
                self.unify(ty, &stated, self.at(typed.colon_token.span))?;
                return self.subpattern(&typed.pat, ty, mode, bound);
            }
            syn::Pat::Wild(_) | syn::Pat::Rest(_) => PatKind::Any,
            syn::Pat::Or(cases) => PatKind::Or(
                cases
                    .cases
                    .iter()
                    .map(|case| self.subpattern(case, ty, mode, bound))
                    .collect::<Result<_>>()?,
            ),
            syn::Pat::Ident(name) if !self.is_constant(name) => self.bind(name, ty, mode, bound)?,
            syn::Pat::Reference(reference) => {
                if ty.con().is_none() {
                    ty.unify(&self.unknown().within(if reference.mutability.is_some() {
                        Con::Mut
                    } else {
                        Con::Ref
                    }));
                }
                let inner = self.subpattern(
                    &reference.pat,
                    if ty.is_reference() { ty.inner() } else { ty },
                    BindingMode::Move,
                    bound,
                )?;
                return Ok(behind(ty, inner));
            }
            _ if ty.is_reference() => {
                let mode = if ty.is(Con::Mut) && mode != BindingMode::Ref {
                    BindingMode::Mut
                } else {
                    BindingMode::Ref
                };
                return Ok(behind(ty, self.subpattern(pattern, ty.inner(), mode, bound)?));
            }
            syn::Pat::Ident(name) => self.constant(
                &syn::ExprPath { attrs: Vec::new(), qself: None, path: name.ident.clone().into() },
                ty,
            )?,
            syn::Pat::Path(path) => self.constant(path, ty)?,
            syn::Pat::Lit(literal) => {
                let value = self.literal(&literal.lit)?;
                PatKind::Compare(vec![(Comparison::Eq, self.coerce(value, ty)?)])
            }
            syn::Pat::Range(range) => {
                let upper = if matches!(range.limits, syn::RangeLimits::Closed(_)) {
                    Comparison::Le
                } else {
                    Comparison::Lt
                };
                let ends = range
                    .start
                    .iter()
                    .map(|start| (Comparison::Ge, start))
                    .chain(range.end.iter().map(|end| (upper, end)));
                PatKind::Compare(
                    ends.map(|(comparison, end)| Ok((comparison, self.coerced(end, ty)?)))
                        .collect::<Result<_>>()?,
                )
            }
            syn::Pat::Tuple(tuple) => {
                if ty.con().is_none() {
                    ty.unify(&Ty::new(
                        Con::Tuple,
                        tuple.elems.iter().map(|_| self.unknown()).collect(),
                    ));
                }
                self.positional(
                    tuple.elems.iter().collect(),
                    ty,
                    0,
                    mode,
                    bound,
                    self.at(tuple.paren_token.span.join()),
                )?
            }
            syn::Pat::TupleStruct(tuple) => {
                let ((own, variant), at) = (
                    self.constructor(tuple.qself.as_ref(), &tuple.path)?,
                    self.path_at(&tuple.path),
                );
                self.unify(&own, ty, at)?;
                self.positional(tuple.elems.iter().collect(), ty, variant, mode, bound, at)?
            }
            syn::Pat::Struct(record) => {
                let (own, variant) = self.constructor(record.qself.as_ref(), &record.path)?;
                self.unify(&own, ty, self.path_at(&record.path))?;
                let mut fields = Vec::new();
                for field in &record.fields {
                    let (name, at) = self.member(&field.member);
                    let (position, field_ty) = self.named_field(ty, variant, &name, at)?;
                    fields.push((position, self.subpattern(&field.pat, &field_ty, mode, bound)?));
                }
                PatKind::Fields(variant, fields)
            }
            syn::Pat::Slice(slice) => self.slice(slice, ty, mode, bound)?,
            _ => {
                return self.at(pattern.span()).refuse(
                    "this kind of pattern cannot be exported",
                    "bind a name, and test it in a guard",
                );
            }
        };
        Ok(Pat { kind, ty: ty.clone() })
    }

    /// Whether a lone name is that of a constant or a variant, and so binds nothing.
    fn is_constant(&mut self, name: &syn::PatIdent) -> bool {
        if name.by_ref.is_some() || name.mutability.is_some() || name.subpat.is_some() {
            return false;
        }
        match self.program.named(&self.scope, &name.ident.clone().into(), 1, Namespace::Values) {
            Some(Named::Function(function)) => self.program[function].is_const(),
            Some(Named::Variant(..) | Named::Generic(_)) => true,
            _ => false,
        }
    }

    fn bind(
        &mut self,
        name: &syn::PatIdent,
        ty: &Ty,
        mode: BindingMode,
        bound: &mut Vec<Rc<Local>>,
    ) -> Result<PatKind> {
        let own_mode = match (name.by_ref, name.mutability) {
            (Some(_), Some(_)) => BindingMode::Mut,
            (Some(_), None) => BindingMode::Ref,
            (None, Some(_)) => BindingMode::Move,
            (None, None) => mode,
        };
        let local_ty = match own_mode {
            BindingMode::Move => ty.clone(),
            BindingMode::Ref => ty.within(Con::Ref),
            BindingMode::Mut => ty.within(Con::Mut),
        };
        let text = name.ident.unraw().to_string();
        let local = match bound.iter().find(|local| *local.name == text) {
            Some(local) => Rc::clone(local),
            None => {
                self.declare(&text, local_ty, name.by_ref.is_none() && name.mutability.is_some())
            }
        };
        bound.push(Rc::clone(&local));
        let inner = name
            .subpat
            .as_ref()
            .map(|(_, inner)| self.subpattern(inner, ty, mode, bound).map(Box::new))
            .transpose()?;
        Ok(PatKind::Bind(local, own_mode, inner))
    }

    fn constant(&mut self, path: &syn::ExprPath, ty: &Ty) -> Result<PatKind> {
        if let Callee::Constructor(own, variant) =
            self.callee(path.qself.as_ref(), &path.path, Namespace::Values)?
        {
            self.unify(&own, ty, self.path_at(&path.path))?;
            return Ok(PatKind::Fields(variant, Vec::new()));
        }
        let value = self.path(path)?;
        Ok(PatKind::Compare(vec![(Comparison::Eq, self.coerce(value, ty)?)]))
    }

    fn positional(
        &mut self,
        written: Vec<&syn::Pat>,
        ty: &Ty,
        variant: usize,
        mode: BindingMode,
        bound: &mut Vec<Rc<Local>>,
        at: At,
    ) -> Result<PatKind> {
        let types = self.field_types(ty, variant)?;
        let rest = written.iter().position(|pattern| matches!(pattern, syn::Pat::Rest(_)));
        if written.len() - usize::from(rest.is_some()) > types.len() {
            return at.refuse(
                format!("this pattern does not fit `{}`", self.program.spell(ty)),
                "give it one part for each field",
            );
        }
        let mut fields = Vec::new();
        for (place, pattern) in written.iter().enumerate().filter(|(place, _)| Some(*place) != rest)
        {
            let position = if rest.is_some_and(|rest| place > rest) {
                place + types.len() - written.len()
            } else {
                place
            };
            fields.push((position, self.subpattern(pattern, &types[position], mode, bound)?));
        }
        Ok(PatKind::Fields(variant, fields))
    }

    fn slice(
        &mut self,
        slice: &syn::PatSlice,
        ty: &Ty,
        mode: BindingMode,
        bound: &mut Vec<Rc<Local>>,
    ) -> Result<PatKind> {
        let is_rest = |pattern: &syn::Pat| match pattern {
            syn::Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => {
                matches!(**inner, syn::Pat::Rest(_))
            }
            pattern => matches!(pattern, syn::Pat::Rest(_)),
        };
        let (item, count) =
            (self.unknown(), slice.elems.iter().filter(|pattern| !is_rest(pattern)).count());
        let length = if count == slice.elems.len() { Con::Length(count) } else { Con::Dynamic };
        self.unify(
            &Ty::new(Con::List, vec![item.clone(), length.into()]),
            ty,
            self.at(slice.bracket_token.span.join()),
        )?;
        let rest_length =
            ty.length().map_or(Con::Dynamic, |length| Con::Length(length.saturating_sub(count)));
        let rest_ty = Ty::new(Con::List, vec![item.clone(), rest_length.into()]);

        let (mut before, mut rest, mut after) = (Vec::new(), None, Vec::new());
        for pattern in &slice.elems {
            match (is_rest(pattern), &rest) {
                (true, _) => {
                    rest = Some(Box::new(self.subpattern(pattern, &rest_ty, mode, bound)?))
                }
                (false, None) => before.push(self.subpattern(pattern, &item, mode, bound)?),
                (false, Some(_)) => after.push(self.subpattern(pattern, &item, mode, bound)?),
            }
        }
        Ok(PatKind::Slice { before, rest, after })
    }
}

/// A pattern for what a reference of type `ty` points at.
fn behind(ty: &Ty, inner: Pat) -> Pat {
    if ty.is_reference() {
        Pat { kind: PatKind::Deref(Box::new(inner)), ty: ty.clone() }
    } else {
        inner
    }
}
