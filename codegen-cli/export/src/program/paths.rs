//! What a path stands for.

use super::{FunctionId, Program, Scope};
use crate::refusal::{At, Result};
use crate::ty::{Con, Int, Ty, Unknown};
use sanuki_source::{Def, ItemId, ItemKind, Namespace};
use syn::ext::IdentExt;

/// The meaning of a path, without its generic arguments.
#[derive(Clone)]
pub(crate) enum Named {
    Type(Ty),
    /// A struct, an enum or an alias, or a type that is built in and takes arguments.
    Generic(Generic),
    Function(FunctionId),
    Variant(ItemId, usize),
    Static,
}

#[derive(Clone, Copy)]
pub(crate) enum Generic {
    Item(ItemId),
    Vec,
    Wrapper(Con),
}

impl Program<'_> {
    /// Resolves the first `length` segments of a path, unless they go through a type.
    pub(crate) fn named(
        &mut self,
        scope: &Scope,
        path: &syn::Path,
        length: usize,
        namespace: Namespace,
    ) -> Option<Named> {
        let last = &path.segments[length - 1].ident;
        if length == 1 {
            let parameter = scope.generics.iter().find(|(name, _)| name == last).map(|(_, ty)| ty);
            if let Some(ty) = parameter.or(scope.self_ty.as_ref().filter(|_| last == "Self")) {
                return Some(Named::Type(ty.clone()));
            }
        }
        if length == 2
            && path.segments[0].ident == "Self"
            && let Some((_, ty)) = scope.associated.iter().find(|(name, _)| name == last)
        {
            return Some(Named::Type(ty.clone()));
        }
        match self.sources.resolve(scope.module, path, length, namespace) {
            Some(Def::Opaque(path)) => match &path[..] {
                [.., float, consts, name] if consts == "consts" => {
                    self.standard(&format!("{}_{name}", float.to_uppercase()))
                }
                [.., module, name]
                    if module.starts_with(char::is_lowercase) && built_in(module).is_none() =>
                {
                    self.standard(name)
                }
                [.., name] if path.len() == 1 || length == 1 => self.standard(name),
                _ => None,
            },
            Some(def) => self.define(def),
            // The standard prelude, or a glob from the standard library.
            None if length == 1 => self.standard(&last.unraw().to_string()),
            None => None,
        }
    }

    fn define(&mut self, def: Def) -> Option<Named> {
        Some(match def {
            Def::Class(class) => Named::Type(Con::Class(class).into()),
            Def::Variant(item, position) => Named::Variant(item, position),
            Def::Item(item) => match (self.item_function(item), &self.sources.item(item).kind) {
                (Some(function), _) => Named::Function(function),
                (None, ItemKind::Static) => Named::Static,
                (None, _) => Named::Generic(Generic::Item(item)),
            },
            _ => return None,
        })
    }

    /// An item of the language, or of the library that stands in for Rust's.
    fn standard(&mut self, name: &str) -> Option<Named> {
        if let Some(named) = self.library_names.get(name) {
            return named.clone();
        }
        let named = built_in(name).or_else(|| {
            let path = syn::parse_str(name).ok()?;
            let find = |namespace| self.sources.resolve(self.library, &path, 1, namespace);
            self.define(find(Namespace::Types).or_else(|| find(Namespace::Values))?)
        });
        self.library_names.insert(name.to_owned(), named.clone());
        named
    }

    /// One of the library's functions, which the compiler calls by itself.
    pub(crate) fn library_function(&mut self, name: &str) -> FunctionId {
        match self.standard(name) {
            Some(Named::Function(function)) => function,
            _ => unreachable!("the library has no function `{name}`"),
        }
    }

    /// One of the library's structs or enums.
    pub(crate) fn library_type(&mut self, name: &str) -> Con {
        match self.standard(name) {
            Some(Named::Generic(Generic::Item(item))) => Con::Adt(item),
            _ => unreachable!("the library has no type `{name}`"),
        }
    }

    /// The type in which the last segment of a path is to be looked for. For a trait of the
    /// standard library, as in `Default::default`, that is left to inference.
    pub(crate) fn parent_type(
        &mut self,
        scope: &Scope,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Result<Ty> {
        const TRAITS: [&str; 5] = ["Default", "Clone", "ToString", "ToOwned", "Into"];
        if let Some(qself) = qself {
            return self.ty(scope, &qself.ty);
        }
        match path.segments.len() - 1 {
            0 => unknown_name(scope.at(path.segments[0].ident.span()), path),
            1 if TRAITS.iter().any(|name| path.segments[0].ident == name) => {
                Ok(Ty::unknown(Unknown::Any))
            }
            length if self.named(scope, path, length, Namespace::Types).is_none() => {
                unknown_name(scope.at(path.segments[length].ident.span()), path)
            }
            length => self.path_type(scope, path, length),
        }
    }
}

fn built_in(name: &str) -> Option<Named> {
    let con = match name {
        "bool" => Con::Bool,
        "char" => Con::Char,
        "f32" => Con::F32,
        "f64" => Con::F64,
        "str" | "String" => Con::Str,
        "Vec" => return Some(Named::Generic(Generic::Vec)),
        "Link" => return Some(Named::Generic(Generic::Wrapper(Con::Link))),
        "Iter" => return Some(Named::Generic(Generic::Wrapper(Con::Iter))),
        "Open" => return Some(Named::Generic(Generic::Wrapper(Con::Shadow))),
        "Method" => return Some(Named::Generic(Generic::Wrapper(Con::Handler))),
        name => Con::Int(Int::NAMES.iter().find(|(own, _)| *own == name)?.1),
    };
    Some(Named::Type(con.into()))
}

pub(super) fn unknown_name<T>(at: At, path: &syn::Path) -> Result<T> {
    let names: Vec<String> =
        path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    let advice = names.iter().find_map(|name| match name.as_str() {
        "HashMap" | "BTreeMap" => Some("keep the entries in a `Vec` of pairs"),
        "HashSet" | "BTreeSet" | "VecDeque" | "BinaryHeap" => Some("use a `Vec`"),
        "Box" | "Rc" | "Arc" | "Cell" | "RefCell" | "Mutex" => {
            Some("hold the value itself, or its index in a `Vec`")
        }
        "u128" | "i128" => Some("use a 64-bit integer"),
        "Duration" | "Instant" | "SystemTime" => {
            Some("keep times as numbers, from `self.time()` or `self.server_time_ms()`")
        }
        _ => None,
    });
    at.refuse(
        format!("`{}` cannot be exported", names.join("::")),
        advice.unwrap_or("write it in plain Rust, outside any macro; docs/subset.md lists what can be used of the standard library"),
    )
}
