//! `#[behaviour]` and `#[external]` on a struct.

use crate::attrs::{Written, options, word};
use crate::{Errors, Field, Marker};
use darling::{FromMeta, util::Flag};
use proc_macro2::TokenStream;
use sanuki_schema::{ClassKind, SyncMode};
use syn::{Fields, Item, ItemEnum, ItemStruct, LitStr, Path, parse_quote};

/// A struct that is a class, or a value type of the engine.
pub struct Class {
    /// The struct, without sanuki's attributes.
    pub item: ItemStruct,
    /// What its instances are. `None` is a plain value, such as a vector, which has no shadow.
    pub kind: Option<ClassKind>,
    /// Its full name in C#, which an external one always states.
    pub csharp_name: Option<LitStr>,
    /// Whether it is the world's own, or a stand-in.
    pub marker: Marker,
    /// The class that it says it extends.
    pub extends: Option<Path>,
    /// How it shares its state.
    pub sync: SyncMode,
    /// Whether `#[wire_pool]` may ask for it.
    pub pooled: bool,
    /// All its fields.
    pub fields: Vec<Field>,
}

#[derive(Default, FromMeta)]
struct Options {
    extends: Option<Path>,
    sync: Option<Written>,
    pooled: Flag,
    csharp_name: Option<LitStr>,
}

#[derive(Default, FromMeta)]
struct ExternalOptions {
    name: Option<LitStr>,
    kind: Option<Written>,
    extends: Option<Path>,
    sync: Option<Written>,
}

pub(crate) const SYNC_MODES: [(&str, SyncMode); 4] = [
    ("manual", SyncMode::Manual),
    ("continuous", SyncMode::Continuous),
    ("events", SyncMode::Events),
    ("none", SyncMode::None),
];

pub(crate) const KINDS: [(&str, Option<ClassKind>); 5] = [
    ("component", Some(ClassKind::Component)),
    ("behaviour", Some(ClassKind::Behaviour)),
    ("object", Some(ClassKind::Object)),
    ("handle", Some(ClassKind::Handle)),
    ("value", None),
];

const MISSING_NAME: &str =
    "give the type's full C# name, as in `#[external(name = \"UnityEngine.Light\")]`";

impl Class {
    /// Reads a struct, given the arguments of its marker.
    pub fn read(
        marker: Marker,
        arguments: TokenStream,
        mut item: ItemStruct,
        errors: &mut Errors,
    ) -> Option<Self> {
        if !item.generics.params.is_empty() {
            errors.at(&item.generics, "a class cannot be generic in Udon; remove the parameters");
            return None;
        }
        if let Fields::Unnamed(fields) = &item.fields {
            errors.at(fields, "a class has named fields; write them in braces");
            return None;
        }

        let (kind, Options { extends, sync, pooled, csharp_name }) = match marker {
            Marker::Own => (Some(ClassKind::Behaviour), options(arguments, errors)),
            Marker::External => {
                let ExternalOptions { name, kind, extends, sync } = options(arguments, errors);
                let name = name.unwrap_or_else(|| {
                    errors.at(&item.ident, MISSING_NAME);
                    LitStr::new("", item.ident.span())
                });
                let kind = kind
                    .and_then(|kind| word(&kind.0, &KINDS, errors))
                    .unwrap_or(Some(ClassKind::Component));
                (kind, Options { extends, sync, pooled: Flag::default(), csharp_name: Some(name) })
            }
        };

        let unstated = if marker == Marker::Own { SyncMode::Manual } else { SyncMode::None };
        let sync = sync.and_then(|mode| word(&mode.0, &SYNC_MODES, errors)).unwrap_or(unstated);
        let mut fields: Vec<Field> =
            item.fields.iter_mut().filter_map(|field| Field::read(field, sync, errors)).collect();
        crate::trans::resolve_switches(&mut fields, errors);
        Some(Self {
            item,
            kind,
            csharp_name,
            marker,
            extends,
            sync,
            pooled: pooled.is_present(),
            fields,
        })
    }

    /// The class that it extends, as stated or by default.
    pub fn base(&self) -> Option<Path> {
        self.extends.clone().or_else(|| match (self.kind?, &self.csharp_name) {
            _ if self.marker == Marker::Own => Some(parse_quote!(::sanuki::Behaviour)),
            (ClassKind::Behaviour, _) => Some(parse_quote!(::sanuki::engine::UdonBehaviour)),
            (ClassKind::Component, Some(name)) if name.value() != "UnityEngine.Component" => {
                Some(parse_quote!(::sanuki::engine::Component))
            }
            _ => None,
        })
    }
}

/// Checks the arguments of `#[external]` on an enum, and returns its name in C#.
pub fn external_enum(
    arguments: TokenStream,
    item: &ItemEnum,
    errors: &mut Errors,
) -> Option<LitStr> {
    #[derive(Default, FromMeta)]
    struct EnumOptions {
        name: Option<LitStr>,
    }
    let EnumOptions { name } = options(arguments, errors);
    if name.is_none() {
        errors.at(&item.ident, MISSING_NAME);
    }
    name
}

/// Records why `item` cannot be a class.
pub fn not_a_struct(item: &Item, errors: &mut Errors) {
    match item {
        Item::Impl(item) => errors.at(
            item.impl_token,
            "`#[behaviour]` goes on the struct; its `impl` block takes `#[methods]`",
        ),
        Item::Enum(item) => {
            errors.at(item.enum_token, "a class is a struct; keep the enum in one of its fields")
        }
        other => errors.at(other, "this attribute goes on a struct"),
    }
}
