//! Structs and enums.

use super::{Program, Scope};
use crate::refusal::{At, Result};
use crate::ty::{Con, Ty};
use sanuki_schema::ClassId;
use sanuki_source::{ItemId, ItemKind, Origin};
use std::rc::Rc;
use syn::punctuated::Punctuated;
use syn::{Attribute, Fields, Ident, Token, Visibility, ext::IdentExt};

/// A struct is an enum with one variant.
pub(crate) struct Adt<'s> {
    pub(crate) name: &'s Ident,
    pub(crate) origin: Origin,
    pub(crate) attrs: &'s [Attribute],
    pub(crate) generics: usize,
    pub(crate) is_enum: bool,
    pub(crate) variants: Vec<Variant<'s>>,
    /// Its full name in C#, if it exists there already.
    pub(crate) external: Option<&'s str>,
    pub(crate) is_copy: bool,
}

pub(crate) struct Variant<'s> {
    pub(crate) name: &'s Ident,
    pub(crate) attrs: &'s [Attribute],
    pub(crate) discriminant: i128,
    pub(crate) fields: Vec<Field>,
}

pub(crate) struct Field {
    /// A number, in a tuple struct.
    pub(crate) name: String,
    pub(crate) ty: Ty,
    pub(crate) is_public: bool,
}

impl Adt<'_> {
    pub(crate) fn at(&self) -> At {
        At { file: self.origin.file, span: self.name.span() }
    }
}

impl<'s> Program<'s> {
    pub(crate) fn adt(&mut self, id: ItemId) -> Result<Rc<Adt<'s>>> {
        if let Some(adt) = self.adts.get(&id) {
            return Ok(Rc::clone(adt));
        }
        let (origin, kind) = (self.sources.item(id).origin, &self.sources.item(id).kind);
        let (name, attrs, generics, external, written) = match kind {
            ItemKind::Struct { item, external, .. } => (
                &item.ident,
                &item.attrs,
                &item.generics,
                external,
                vec![(&item.ident, &item.attrs, &item.fields, None)],
            ),
            ItemKind::Enum { item, external, .. } => {
                let variants = item
                    .variants
                    .iter()
                    .map(|it| (&it.ident, &it.attrs, &it.fields, it.discriminant.as_ref()));
                (&item.ident, &item.attrs, &item.generics, external, variants.collect())
            }
            _ => unreachable!("only structs and enums are given as `Con::Adt`"),
        };
        let mut scope = Scope::new(origin);
        scope.declare(generics);
        scope.self_ty =
            Some(Ty::new(Con::Adt(id), scope.generics.iter().map(|(_, ty)| ty.clone()).collect()));

        let mut variants: Vec<Variant<'s>> = Vec::new();
        for (name, attrs, fields, stated) in written {
            let discriminant = match stated {
                Some((_, value)) => self.evaluate(&scope, value)?,
                None => variants.last().map_or(0, |last| last.discriminant + 1),
            };
            variants.push(Variant {
                name,
                attrs,
                discriminant,
                fields: self.read_fields(&scope, fields, external.is_some())?,
            });
        }
        let derives = attrs.iter().filter(|attr| attr.path().is_ident("derive"));
        let mut derives = derives
            .filter_map(|attr| {
                attr.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated).ok()
            })
            .flatten();
        let adt = Rc::new(Adt {
            name,
            origin,
            attrs,
            generics: scope.generics.len(),
            is_enum: matches!(kind, ItemKind::Enum { .. }),
            variants,
            external: external.as_deref(),
            is_copy: derives
                .any(|path| path.segments.last().is_some_and(|last| last.ident == "Copy")),
        });
        self.adts.insert(id, Rc::clone(&adt));
        Ok(adt)
    }

    fn read_fields(
        &mut self,
        scope: &Scope,
        fields: &Fields,
        is_external: bool,
    ) -> Result<Vec<Field>> {
        let read = |(position, field): (usize, &syn::Field)| {
            let is_public = matches!(field.vis, Visibility::Public(_));
            // A stand-in's own state can have any type, since it is not exported.
            let ty =
                if is_external && !is_public { Ty::unit() } else { self.ty(scope, &field.ty)? };
            let name =
                field.ident.as_ref().map_or(position.to_string(), |name| name.unraw().to_string());
            Ok(Field { name, ty, is_public })
        };
        fields.iter().enumerate().map(read).collect()
    }

    pub(super) fn adt_name(&self, id: ItemId) -> String {
        match &self.sources.item(id).kind {
            ItemKind::Struct { item, .. } => item.ident.unraw().to_string(),
            ItemKind::Enum { item, .. } => item.ident.unraw().to_string(),
            _ => String::new(),
        }
    }

    /// The names and types of the fields of a tuple, a struct or one variant.
    pub(crate) fn fields(&mut self, ty: &Ty, variant: usize) -> Result<Vec<(String, Ty)>> {
        Ok(match ty.con() {
            Some(Con::Adt(item)) => {
                let adt = self.adt(item)?;
                adt.variants[variant]
                    .fields
                    .iter()
                    .map(|field| (field.name.clone(), field.ty.substitute(ty.arguments())))
                    .collect()
            }
            Some(Con::Tuple) => ty
                .arguments()
                .iter()
                .enumerate()
                .map(|(position, ty)| (position.to_string(), ty.clone()))
                .collect(),
            _ => Vec::new(),
        })
    }

    /// The type of a class's field.
    pub(crate) fn class_field(&mut self, class: ClassId, field: usize) -> Result<Ty> {
        let declaration = self.sources.declaration(class);
        let scope =
            Scope { self_ty: Some(Con::Class(class).into()), ..Scope::new(declaration.origin) };
        self.ty(&scope, &declaration.class.fields[field].ty)
    }

    /// Whether reading a value of this type leaves the original in use.
    pub(crate) fn is_copy(&mut self, ty: &Ty) -> Result<bool> {
        Ok(match ty.con() {
            Some(Con::Ref) => true,
            Some(Con::Str | Con::Mut | Con::Iter | Con::Dynamic) => false,
            Some(Con::Adt(item)) if !self.adt(item)?.is_copy => false,
            _ => ty
                .arguments()
                .iter()
                .try_fold(true, |all, ty| self.is_copy(ty).map(|is_copy| all && is_copy))?,
        })
    }
}
