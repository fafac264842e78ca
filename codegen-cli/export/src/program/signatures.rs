//! The types of a function's parameters and result.

use super::{Code, Function, FunctionId, Head, Named, Owner, Program, Scope};
use crate::refusal::Result;
use crate::ty::{Con, Int, Ty};
use sanuki_source::{Block, Impl, Namespace};
use sanuki_syntax::Entry;
use std::rc::Rc;
use syn::punctuated::Punctuated;
use syn::{FnArg, Generics, ImplItem, ReceiverKind, Type, TypeParamBound, WherePredicate};

/// Its types are in terms of [`Con::Param`]: those of the `impl` block, then the function's own.
pub(crate) struct Signature {
    pub(crate) scope: Scope,
    pub(crate) self_ty: Option<Ty>,
    pub(crate) generics: usize,
    pub(crate) first_own_generic: usize,
    pub(crate) parameters: Vec<Ty>,
    pub(crate) result: Ty,
    pub(crate) bounds: Vec<Bound>,
}

/// The bounds that inference learns from. rustc checks the others.
#[derive(Clone)]
pub(crate) struct Bound {
    pub(crate) kind: BoundKind,
    pub(crate) subject: Ty,
    pub(crate) other: Ty,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BoundKind {
    /// The subject is the other type.
    Same,
    /// The subject can be turned into the other, which is an iterator.
    IntoIterator,
    /// The subject can be collected from items of the other type.
    FromIterator,
    /// The subject is the other without its references.
    Sum,
    /// The subject is a range of the other type.
    Range,
    /// The other type is the error of the subject's function of this name.
    Fails(&'static str),
}

impl<'s> Program<'s> {
    pub(crate) fn signature(&mut self, id: FunctionId) -> Result<Rc<Signature>> {
        if let Some(signature) = self.signatures.get(&id) {
            return Ok(Rc::clone(signature));
        }
        let signature = Rc::new(self.read_signature(self[id])?);
        self.signatures.insert(id, Rc::clone(&signature));
        Ok(signature)
    }

    fn read_signature(&mut self, function: Function<'s>) -> Result<Signature> {
        let mut scope = match function.owner {
            Owner::Module => Scope::new(function.origin),
            Owner::Class(class) => {
                Scope { self_ty: Some(Con::Class(class).into()), ..Scope::new(function.origin) }
            }
            // What a trait provides was written in the trait's module.
            Owner::Impl(block) => Scope {
                module: function.origin.module,
                file: function.origin.file,
                ..self.impl_scope(block)?
            },
        };
        let first_own_generic = scope.generics.len();
        let (mut parameters, mut bounds) = (Vec::new(), Vec::new());
        let result = match function.code {
            Code::Const(ty, _) => self.ty(&scope, ty)?,
            Code::Function(sig, _) => {
                scope.declare(&sig.generics);
                bounds = self.bounds(&scope, &sig.generics)?;
                for input in &sig.inputs {
                    parameters.push(match (input, &scope.self_ty) {
                        (FnArg::Typed(typed), _) => self.ty(&scope, &typed.ty)?,
                        (FnArg::Receiver(_), Some(own))
                            if let Some(Con::Class(class)) = own.con() =>
                        {
                            Ty::shadow(class)
                        }
                        (FnArg::Receiver(receiver), Some(own)) => match &receiver.kind {
                            _ if own.is(Con::Shadow) => own.clone(),
                            ReceiverKind::Reference(_, _, Some(_)) => own.within(Con::Mut),
                            ReceiverKind::Reference(..) => own.within(Con::Ref),
                            ReceiverKind::Typed(_, ty) => self.ty(&scope, ty)?,
                            _ => own.clone(),
                        },
                        (FnArg::Receiver(_), None) => {
                            return function.at().refuse(
                                "only a method takes `self`",
                                "move it into an `impl` block",
                            );
                        }
                    });
                }
                let before = scope.parameters.get();
                let result = self.result_type(&scope, &sig.output)?;
                if scope.parameters.get() > before {
                    return function.at().refuse(
                        "this function's result is opaque",
                        "name the type in place of `impl Trait`",
                    );
                }
                result
            }
        };
        let (self_ty, generics) = (scope.self_ty.clone(), scope.parameters.get());
        Ok(Signature { scope, self_ty, generics, first_own_generic, parameters, result, bounds })
    }

    fn bounds(&mut self, scope: &Scope, generics: &Generics) -> Result<Vec<Bound>> {
        let mut written: Vec<(Ty, &Punctuated<TypeParamBound, _>)> = Vec::new();
        for parameter in generics.type_params() {
            let subject = scope.generics.iter().rfind(|(name, _)| *name == parameter.ident);
            written.extend(subject.map(|(_, ty)| (ty.clone(), &parameter.bounds)));
        }
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let WherePredicate::Type(predicate) = predicate
                && let Ok(subject) = self.ty(scope, &predicate.bounded_ty)
            {
                written.push((subject, &predicate.bounds));
            }
        }
        let mut bounds = Vec::new();
        for (subject, list) in written {
            for bound in list {
                let Some(last) = trait_of(bound) else { continue };
                let kind = match last.ident.to_string().as_str() {
                    "IntoIterator" => BoundKind::IntoIterator,
                    "FromIterator" => BoundKind::FromIterator,
                    "Sum" | "Product" => BoundKind::Sum,
                    "RangeBounds" => BoundKind::Range,
                    "FromStr" => BoundKind::Fails("from_str"),
                    "TryFrom" if scope.module == self.library => BoundKind::Fails("try_from"),
                    _ => BoundKind::Same,
                };
                let other = match kind {
                    BoundKind::Same | BoundKind::IntoIterator => self.bounded(scope, [bound])?,
                    _ => self.segment_arguments(scope, last)?.pop(),
                };
                bounds.extend(other.map(|other| Bound { kind, subject: subject.clone(), other }));
            }
        }
        Ok(bounds)
    }

    fn impl_scope(&mut self, block: &Impl) -> Result<Scope> {
        let mut scope = Scope::new(block.origin);
        scope.self_ty = Some(match &block.block {
            Block::External(methods) => {
                self.path_type(&scope, &methods.class, methods.class.segments.len())?
            }
            Block::Plain(plain) => {
                scope.declare(&plain.generics);
                match self.shadow_named(&scope, &plain.self_ty) {
                    Some(shadow) => shadow,
                    None => self.ty(&scope, &plain.self_ty)?,
                }
            }
        });
        let entries = if let Block::Plain(plain) = &block.block { &plain.entries[..] } else { &[] };
        for entry in entries {
            if let Entry::Other(item) = entry
                && let ImplItem::Type(alias) = &**item
                && let Ok(ty) = self.ty(&scope, &alias.ty)
            {
                scope.associated.push((alias.ident.clone(), ty));
            }
        }
        Ok(scope)
    }

    /// A macro declares each shadow, so its name leads nowhere. That of its class does.
    fn shadow_named(&mut self, scope: &Scope, ty: &Type) -> Option<Ty> {
        let Type::Path(syn::TypePath { path, .. }) = ty else { return None };
        let (mut class, length) = (path.clone(), path.segments.len());
        let name = &mut class.segments.last_mut()?.ident;
        *name = syn::parse_str(name.to_string().strip_prefix("Ts")?).ok()?;
        match (
            self.named(scope, path, length, Namespace::Types),
            self.named(scope, &class, length, Namespace::Types),
        ) {
            (None, Some(Named::Type(class))) => class.class().map(Ty::shadow),
            _ => None,
        }
    }

    pub(super) fn head_of_impl(&mut self, block: &Impl) -> Option<Head> {
        let ty = self.impl_scope(block).ok()?.self_ty?;
        Some(match (ty.bare().con()?, &block.block) {
            (Con::Shadow, _) if let Some(class) = ty.class() => Head::Shadow(class),
            (Con::Param(_), Block::Plain(plain)) => {
                let bounds = plain.generics.type_params().flat_map(|parameter| &parameter.bounds);
                match bounds
                    .filter_map(trait_of)
                    .next()
                    .filter(|_| block.origin.module == self.library)
                {
                    Some(bound) if bound.ident == "Integer" => Head::of(Con::Int(Int::I32)),
                    Some(_) => Head::of(Con::F32),
                    None => Head::Any,
                }
            }
            (con, _) => Head::of(con),
        })
    }
}

fn trait_of(bound: &TypeParamBound) -> Option<&syn::PathSegment> {
    match bound {
        TypeParamBound::Trait(bound) => bound.path.segments.last(),
        _ => None,
    }
}
