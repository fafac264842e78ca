//! Turns written types into [`Ty`]s, and back into words.

use super::paths::{Generic, unknown_name};
use super::{Named, Program};
use crate::refusal::{At, Result};
use crate::ty::{Con, Int, Ty, Unknown};
use proc_macro2::Span;
use sanuki_schema::limits::MAX_NESTING;
use sanuki_source::{FileId, ItemKind, ModuleId, Namespace, Origin};
use std::cell::Cell;
use syn::spanned::Spanned;
use syn::{GenericArgument, GenericParam, Generics, Ident, PathArguments, Type, TypeParamBound};

/// What the names in a type or a path are looked up in.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) module: ModuleId,
    pub(crate) file: FileId,
    pub(crate) self_ty: Option<Ty>,
    pub(crate) generics: Vec<(Ident, Ty)>,
    /// The types that an `impl` block names, as in `Self::Output`.
    pub(super) associated: Vec<(Ident, Ty)>,
    /// How many parameters there are, counting each `impl Trait` that has been met.
    pub(super) parameters: Cell<usize>,
}

impl Scope {
    pub(crate) fn new(Origin { module, file }: Origin) -> Self {
        let (generics, associated) = (Vec::new(), Vec::new());
        Self { module, file, self_ty: None, generics, associated, parameters: Cell::new(0) }
    }

    pub(crate) fn at(&self, span: Span) -> At {
        At { file: self.file, span }
    }

    pub(super) fn declare(&mut self, generics: &Generics) {
        for parameter in &generics.params {
            if let GenericParam::Type(syn::TypeParam { ident, .. })
            | GenericParam::Const(syn::ConstParam { ident, .. }) = parameter
            {
                self.generics.push((ident.clone(), self.next_parameter()));
            }
        }
    }

    fn next_parameter(&self) -> Ty {
        Con::Param(self.parameters.replace(self.parameters.get() + 1)).into()
    }

    /// The same scope in one instance of a generic item.
    pub(crate) fn substitute(&self, arguments: &[Ty]) -> Self {
        let [generics, associated] = [&self.generics, &self.associated].map(|named| {
            named.iter().map(|(name, ty)| (name.clone(), ty.substitute(arguments))).collect()
        });
        let self_ty = self.self_ty.as_ref().map(|ty| ty.substitute(arguments));
        Self { generics, associated, self_ty, ..self.clone() }
    }
}

impl Program<'_> {
    pub(crate) fn ty(&mut self, scope: &Scope, ty: &Type) -> Result<Ty> {
        Ok(match ty {
            Type::Paren(inner) => self.ty(scope, &inner.elem)?,
            Type::Group(inner) => self.ty(scope, &inner.elem)?,
            Type::Never(_) => Con::Never.into(),
            Type::Infer(_) => Ty::unknown(Unknown::Any),
            Type::Reference(reference) => self
                .ty(scope, &reference.elem)?
                .within(if reference.mutability.is_some() { Con::Mut } else { Con::Ref }),
            Type::Slice(slice) => self.ty(scope, &slice.elem)?.list(),
            Type::Array(array) => Ty::new(
                Con::List,
                vec![self.ty(scope, &array.elem)?, self.length(scope, &array.len)?],
            ),
            Type::Tuple(tuple) => Ty::new(Con::Tuple, self.types(scope, &tuple.elems)?),
            Type::FnPtr(function) => self.function_type(
                scope,
                function.inputs.iter().map(|input| &input.ty),
                &function.output,
            )?,
            Type::ImplTrait(opaque) => match self.bounded(scope, &opaque.bounds)? {
                Some(ty) => ty,
                None => scope.next_parameter(),
            },
            Type::TraitObject(object) if let Some(ty) = self.bounded(scope, &object.bounds)? => ty,
            Type::Path(path) if path.qself.is_none() => {
                self.path_type(scope, &path.path, path.path.segments.len())?
            }
            _ => {
                return scope.at(ty.span()).refuse(
                    "this kind of type cannot be exported",
                    "use an enum, with a variant for each case",
                );
            }
        })
    }

    fn types<'t>(
        &mut self,
        scope: &Scope,
        types: impl IntoIterator<Item = &'t Type>,
    ) -> Result<Vec<Ty>> {
        types.into_iter().map(|ty| self.ty(scope, ty)).collect()
    }

    pub(crate) fn result_type(&mut self, scope: &Scope, output: &syn::ReturnType) -> Result<Ty> {
        match output {
            syn::ReturnType::Default => Ok(Ty::unit()),
            syn::ReturnType::Type(_, ty) => self.ty(scope, ty),
        }
    }

    fn function_type<'t>(
        &mut self,
        scope: &Scope,
        inputs: impl IntoIterator<Item = &'t Type>,
        output: &syn::ReturnType,
    ) -> Result<Ty> {
        let mut arguments = self.types(scope, inputs)?;
        arguments.push(self.result_type(scope, output)?);
        Ok(Ty::new(Con::Fn, arguments))
    }

    /// The one type that stands for every closure, or every iterator, with these bounds.
    pub(super) fn bounded<'b>(
        &mut self,
        scope: &Scope,
        bounds: impl IntoIterator<Item = &'b TypeParamBound>,
    ) -> Result<Option<Ty>> {
        for bound in bounds {
            let TypeParamBound::Trait(bound) = bound else { continue };
            let Some(last) = bound.path.segments.last() else { continue };
            match &last.arguments {
                PathArguments::Parenthesized(call) => {
                    return self
                        .function_type(
                            scope,
                            call.inputs.iter().map(|input| &input.ty),
                            &call.output,
                        )
                        .map(Some);
                }
                PathArguments::AngleBracketed(list)
                    if let Some(GenericArgument::AssocType(item)) = list.args.first()
                        && item.ident == "Item" =>
                {
                    return Ok(Some(self.ty(scope, &item.ty)?.within(Con::Iter)));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    pub(crate) fn length(&mut self, scope: &Scope, length: &syn::Expr) -> Result<Ty> {
        match length {
            syn::Expr::Infer(_) => Ok(Ty::unknown(Unknown::Any)),
            syn::Expr::Path(path)
                if let Some((_, ty)) =
                    scope.generics.iter().find(|(name, _)| path.path.is_ident(name)) =>
            {
                Ok(ty.clone())
            }
            _ => match i32::try_from(self.evaluate(scope, length)?) {
                Ok(length @ 0..) => Ok(Con::Length(length as usize).into()),
                _ => scope
                    .at(length.span())
                    .refuse("this array is longer than C#'s can be", "make it shorter"),
            },
        }
    }

    /// The types between angle brackets.
    pub(crate) fn generic_arguments(
        &mut self,
        scope: &Scope,
        list: Option<&syn::AngleBracketedGenericArguments>,
    ) -> Result<Vec<Ty>> {
        let arguments = list.into_iter().flat_map(|list| &list.args);
        let resolve = |argument: &GenericArgument| match argument {
            GenericArgument::Type(ty) => Some(self.ty(scope, ty)),
            GenericArgument::Const(length) => Some(self.length(scope, length)),
            _ => None,
        };
        arguments.filter_map(resolve).collect()
    }

    pub(crate) fn segment_arguments(
        &mut self,
        scope: &Scope,
        segment: &syn::PathSegment,
    ) -> Result<Vec<Ty>> {
        match &segment.arguments {
            PathArguments::AngleBracketed(list) => self.generic_arguments(scope, Some(list)),
            _ => Ok(Vec::new()),
        }
    }

    /// The type that the first `length` segments of a path name. Arguments left out are unknown.
    pub(crate) fn path_type(
        &mut self,
        scope: &Scope,
        path: &syn::Path,
        length: usize,
    ) -> Result<Ty> {
        let segment = &path.segments[length - 1];
        let at = scope.at(segment.ident.span());
        let generic = match self.named(scope, path, length, Namespace::Types) {
            Some(Named::Type(ty)) => return Ok(ty),
            Some(Named::Generic(generic)) => generic,
            // A constant as a generic argument parses as a type.
            Some(Named::Function(_)) | None
                if self.named(scope, path, length, Namespace::Values).is_some() =>
            {
                return self.length(
                    scope,
                    &syn::Expr::Path(syn::ExprPath {
                        attrs: Vec::new(),
                        qself: None,
                        path: path.clone(),
                    }),
                );
            }
            _ => return unknown_name(at, path),
        };
        let mut arguments = self.segment_arguments(scope, segment)?;
        let mut take = |count: usize| {
            arguments.resize_with(count, || Ty::unknown(Unknown::Any));
            std::mem::take(&mut arguments)
        };
        let item = match generic {
            Generic::Vec => return Ok(take(1)[0].list()),
            Generic::Wrapper(con) => return Ok(Ty::new(con, take(1))),
            Generic::Item(item) => item,
        };
        let mut own = Scope::new(self.sources.item(item).origin);
        match &self.sources.item(item).kind {
            ItemKind::Alias(alias) => {
                own.declare(&alias.generics);
                let target = self.nested(at, |program| program.ty(&own, &alias.ty))?;
                Ok(target.substitute(&take(own.generics.len())))
            }
            ItemKind::Struct { item: syn::ItemStruct { generics, .. }, .. }
            | ItemKind::Enum { item: syn::ItemEnum { generics, .. }, .. } => {
                own.declare(generics);
                Ok(Ty::new(Con::Adt(item), take(own.generics.len())))
            }
            _ => unknown_name(at, path),
        }
    }

    /// Follows an alias or a constant, which may lead back to itself.
    pub(super) fn nested<T>(
        &mut self,
        at: At,
        follow: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        const MOST_FOLLOWED: usize = 10_000;
        self.followed = if self.depth == 0 { 0 } else { self.followed + 1 };
        if self.depth == MAX_NESTING || self.followed > MOST_FOLLOWED {
            return at.refuse(
                format!("this is defined through over {MAX_NESTING} levels of others, or {MOST_FOLLOWED} in all"),
                "check whether it leads back to itself",
            );
        }
        self.depth += 1;
        let result = follow(self);
        self.depth -= 1;
        result
    }

    /// A type as Rust would write it, for messages.
    pub(crate) fn spell(&self, ty: &Ty) -> String {
        let arguments: Vec<String> = ty.arguments().iter().map(|ty| self.spell(ty)).collect();
        let all = arguments.join(", ");
        let applied =
            |name: &str| if all.is_empty() { name.to_owned() } else { format!("{name}<{all}>") };
        match ty.con_or_default() {
            Some(Con::Bool) => applied("bool"),
            Some(Con::Char) => applied("char"),
            Some(Con::Int(int)) => Int::NAMES
                .iter()
                .find(|(_, own)| *own == int)
                .map(|(name, _)| applied(name))
                .unwrap_or_default(),
            Some(Con::F32) => applied("f32"),
            Some(Con::F64) => applied("f64"),
            Some(Con::Str) => applied("String"),
            Some(Con::Ref) if ty.inner().is(Con::Str) => "&str".to_owned(),
            Some(Con::Ref) => format!("&{all}"),
            Some(Con::Mut) => format!("&mut {all}"),
            Some(Con::Tuple) if arguments.len() == 1 => format!("({all},)"),
            Some(Con::Tuple) => format!("({all})"),
            Some(Con::List) if ty.length().is_some() => format!("[{}]", arguments.join("; ")),
            Some(Con::List) => format!("Vec<{}>", arguments[0]),
            Some(Con::Length(length)) => length.to_string(),
            Some(Con::Adt(item)) => applied(&self.adt_name(item)),
            Some(Con::Class(class)) => self.sources.schema[class].name.clone(),
            Some(Con::Link) => applied("Link"),
            Some(Con::Shadow) => all,
            Some(Con::Iter) => format!("impl Iterator<Item = {all}>"),
            Some(Con::Fn) => "impl Fn".to_owned(),
            Some(Con::Handler) => "Handler".to_owned(),
            Some(Con::Never | Con::Dynamic | Con::Param(_)) | None => "_".to_owned(),
        }
    }
}
