//! `#[derive(Syncable)]`.

use crate::Errors;
use syn::{Fields, Ident, ItemEnum};

/// An enum that Udon can hold as an integer.
pub struct Enum {
    /// Its name.
    pub name: Ident,
    /// Its variants, as declared.
    pub variants: Vec<Ident>,
}

impl Enum {
    /// Reads an enum. A variant with fields is a mistake, and is left out.
    pub fn read(item: &ItemEnum, errors: &mut Errors) -> Option<Self> {
        if !item.generics.params.is_empty() || item.variants.is_empty() {
            errors.at(
                &item.ident,
                "a synced enum has at least one variant, and no generic parameters",
            );
            return None;
        }
        let mut variants = Vec::new();
        for variant in &item.variants {
            match &variant.fields {
                Fields::Unit => variants.push(variant.ident.clone()),
                fields => errors.at(fields, "Udon syncs an enum as a number, so a variant has no fields; sync the data beside it"),
            }
        }
        Some(Self { name: item.ident.clone(), variants })
    }
}
