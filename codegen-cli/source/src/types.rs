//! Turns a written type into a table entry.

use crate::ItemKind;
use crate::modules::{Def, ModuleId, Modules};
use sanuki_schema::limits::MAX_NESTING;
use sanuki_schema::{ClassId, Kind, Scalar, Shape, Type};
use syn::{GenericArgument, PathArguments};

/// Why a type has no table entry.
pub(crate) enum Unfit {
    /// A name in it leads nowhere.
    Unknown(String),
    /// It is no value, link or list of them.
    Unsupported,
    /// It names something whose own mistake has been reported.
    Refused,
}

#[derive(Clone)]
enum Resolved {
    Class(ClassId),
    Type(Type),
}

/// The module that a type is written in, and the parameters of the alias that it is part of.
struct Scope {
    module: ModuleId,
    parameters: Vec<(syn::Ident, Resolved)>,
    aliases: usize,
}

impl Modules {
    /// `own` is the class that `Self` names.
    pub(crate) fn table_type(
        &mut self,
        module: ModuleId,
        own: ClassId,
        ty: &syn::Type,
    ) -> Result<Type, Unfit> {
        let parameters =
            vec![(syn::Ident::new("Self", proc_macro2::Span::call_site()), Resolved::Class(own))];
        match self.resolve_type(&Scope { module, parameters, aliases: 0 }, ty)? {
            Resolved::Type(ty) => Ok(ty),
            Resolved::Class(_) => Err(Unfit::Unsupported),
        }
    }

    pub(crate) fn class(&mut self, module: ModuleId, path: &syn::Path) -> Result<ClassId, Unfit> {
        match self.resolve_named(&Scope { module, parameters: Vec::new(), aliases: 0 }, path)? {
            Resolved::Class(class) => Ok(class),
            Resolved::Type(_) => Err(Unfit::Unsupported),
        }
    }

    fn resolve_type(&mut self, scope: &Scope, ty: &syn::Type) -> Result<Resolved, Unfit> {
        match ty {
            syn::Type::Paren(inner) => self.resolve_type(scope, &inner.elem),
            syn::Type::Array(array) => {
                several(Shape::Array, &self.resolve_type(scope, &array.elem)?)
            }
            syn::Type::Path(path) if path.qself.is_none() => self.resolve_named(scope, &path.path),
            _ => Err(Unfit::Unsupported),
        }
    }

    fn resolve_named(&mut self, scope: &Scope, path: &syn::Path) -> Result<Resolved, Unfit> {
        if let Some((_, argument)) = scope.parameters.iter().find(|(name, _)| path.is_ident(name)) {
            return Ok(argument.clone());
        }
        let last = path.segments.last().ok_or(Unfit::Unsupported)?;
        let def = self
            .resolve(scope.module, path)
            .ok_or_else(|| Unfit::Unknown(last.ident.to_string()))?;
        let mut arguments = Vec::new();
        if let PathArguments::AngleBracketed(list) = &last.arguments {
            for argument in &list.args {
                if let GenericArgument::Type(ty) = argument {
                    arguments.push(self.resolve_type(scope, ty)?);
                }
            }
        }

        let one = |kind| Ok(Resolved::Type(Type::one(kind)));
        match def {
            Def::Class(class) => Ok(Resolved::Class(class)),
            Def::Item(item) => {
                let store = std::rc::Rc::clone(&self.store);
                let item = &store.items[item.0];
                match &item.kind {
                    ItemKind::Struct { scalar: Some(scalar), .. } => one(Kind::Scalar(*scalar)),
                    ItemKind::Enum { table: Some(table), .. } => one(Kind::Enum(table.clone())),
                    ItemKind::Alias(alias) if scope.aliases < MAX_NESTING => {
                        let names =
                            alias.generics.type_params().map(|parameter| parameter.ident.clone());
                        let (module, parameters) =
                            (item.origin.module, names.zip(arguments).collect());
                        self.resolve_type(
                            &Scope { module, parameters, aliases: scope.aliases + 1 },
                            &alias.ty,
                        )
                    }
                    _ => Err(Unfit::Unsupported),
                }
            }
            Def::Opaque(path) => match (path.last().map_or("", String::as_str), &arguments[..]) {
                ("Link", [Resolved::Class(class)]) => one(Kind::Link(*class)),
                (
                    "Option",
                    [Resolved::Type(Type { shape: Shape::One, kind: Kind::Link(class) })],
                ) => one(Kind::OptionalLink(*class)),
                ("Callback", []) => one(Kind::Callback),
                ("Vec", [element]) => several(Shape::List, element),
                (name, _) => one(Kind::Scalar(Scalar::named(name).ok_or(Unfit::Unsupported)?)),
            },
            Def::Refused => Err(Unfit::Refused),
            _ => Err(Unfit::Unsupported),
        }
    }
}

fn several(shape: Shape, element: &Resolved) -> Result<Resolved, Unfit> {
    match element {
        Resolved::Type(Type { shape: Shape::One, kind }) => {
            Ok(Resolved::Type(Type { shape, kind: kind.clone() }))
        }
        _ => Err(Unfit::Unsupported),
    }
}
