//! Applies `#[cfg]` and `#[cfg_attr]`, which rustc leaves in an attribute macro's input.

use crate::{Entry, ImplBlock};
use proc_macro2::{TokenStream, TokenTree};
use syn::parse::Parser;
use syn::{Attribute, Fields, ItemStruct, Meta, Token, punctuated::Punctuated};

/// Says whether a predicate holds, or `None` to leave its attribute alone.
pub type Decide<'a> = &'a mut dyn FnMut(&TokenStream) -> Option<bool>;

/// Resolves the conditions in `attrs`, and returns whether their item is still there.
pub fn attributes(attrs: &mut Vec<Attribute>, decide: Decide<'_>) -> bool {
    let mut index = 0;
    while let Some(attr) = attrs.get(index) {
        let replacement = match &attr.meta {
            Meta::List(list) if list.path.is_ident("cfg") => match decide(&list.tokens) {
                Some(false) => return false,
                holds => holds.map(|_| Vec::new()),
            },
            Meta::List(list) if list.path.is_ident("cfg_attr") => {
                conditional(attr, list.tokens.clone(), decide)
            }
            _ => None,
        };
        match replacement {
            Some(replacement) => drop(attrs.splice(index..=index, replacement)),
            None => index += 1,
        }
    }
    true
}

/// What a `#[cfg_attr]` stands for.
fn conditional(
    attr: &Attribute,
    tokens: TokenStream,
    decide: Decide<'_>,
) -> Option<Vec<Attribute>> {
    let mut tokens = tokens.into_iter();
    let predicate = tokens
        .by_ref()
        .take_while(|token| !matches!(token, TokenTree::Punct(comma) if comma.as_char() == ','))
        .collect();
    let metas = Punctuated::<Meta, Token![,]>::parse_terminated.parse2(tokens.collect()).ok()?;
    let holds = decide(&predicate)?;
    Some(
        metas
            .into_iter()
            .filter(|_| holds)
            .map(|meta| Attribute { meta, ..attr.clone() })
            .collect(),
    )
}

/// Resolves the conditions on a struct's fields.
pub fn fields(item: &mut ItemStruct, decide: Decide<'_>) {
    if let Fields::Named(fields) = &mut item.fields {
        let kept = std::mem::take(&mut fields.named).into_iter();
        fields.named = kept
            .filter_map(|mut field| attributes(&mut field.attrs, decide).then_some(field))
            .collect();
    }
}

/// Resolves the conditions on a block's functions.
pub fn functions(block: &mut ImplBlock, decide: Decide<'_>) {
    block.entries.retain_mut(|entry| match entry {
        Entry::Function(function) => attributes(&mut function.attrs, decide),
        Entry::Other(_) => true,
    });
}
