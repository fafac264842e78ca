//! The macros, as functions from tokens to tokens.

use crate::{
    enums::expand_enum, expand_class, expand_methods, extension::expand_extension, shadow_name,
    shadow_path,
};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use sanuki_syntax::{Class, Enum, Errors, Extension, ImplBlock, Marker, Methods, Outline, cfg};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, Item, ItemStruct, bracketed};

/// `#[behaviour]`.
pub fn behaviour(arguments: TokenStream, input: TokenStream) -> TokenStream {
    on_struct(Marker::Own, arguments, input)
}

/// `#[methods]`.
pub fn methods(arguments: TokenStream, input: TokenStream) -> TokenStream {
    on_impl(Marker::Own, arguments, input)
}

/// `#[external]`.
pub fn external(arguments: TokenStream, input: TokenStream) -> TokenStream {
    let is_impl = input
        .clone()
        .into_iter()
        .any(|token| matches!(token, proc_macro2::TokenTree::Ident(word) if word == "impl"));
    if is_impl {
        on_impl(Marker::External, arguments, input)
    } else {
        on_struct(Marker::External, arguments, input)
    }
}

/// `#[derive(Syncable)]`.
pub fn syncable(input: TokenStream) -> TokenStream {
    reporting(|errors| match errors.take(syn::parse2(input))? {
        Item::Enum(item) => Enum::read(&item, errors).map(|model| expand_enum(&model)),
        Item::Struct(ItemStruct { ident, .. }) => {
            errors.at(ident, "Udon cannot sync a struct; sync its fields, and derive `Syncable` on field-less enums only");
            None
        }
        other => {
            errors.at(other, "derive `Syncable` on a field-less enum");
            None
        }
    })
}

/// A method's attribute that no `#[methods]` has consumed. The item is dropped, since its body would
/// fail in ways that only distract.
pub fn outside_methods(attribute: &str) -> TokenStream {
    let message = format!(
        "`#[{attribute}]` works inside a `#[methods]` block; add that attribute to the `impl`"
    );
    quote!(::core::compile_error!(#message);)
}

fn on_struct(marker: Marker, arguments: TokenStream, input: TokenStream) -> TokenStream {
    reporting(|errors| {
        let mut item = match errors.take(syn::parse2(input.clone())) {
            Some(Item::Struct(item)) => item,
            Some(Item::Enum(item)) if marker == Marker::External => {
                sanuki_syntax::external_enum(arguments, &item, errors);
                let taped = crate::tape::external_enum(&item);
                return Some(quote!(#input #taped));
            }
            Some(other) => {
                sanuki_syntax::not_a_struct(&other, errors);
                return Some(if let Item::Impl(_) = other {
                    methods(TokenStream::new(), input)
                } else {
                    input
                });
            }
            None => return Some(input),
        };
        let attribute = if marker == Marker::Own { quote!(behaviour) } else { quote!(external) };
        if let Some(branches) =
            split_on_cfg(&mut item, cfg::fields, || quote!(#[::sanuki::#attribute(#arguments)]))
        {
            return Some(branches);
        }

        let name = item.ident.clone();
        Some(match Class::read(marker, arguments, item, errors) {
            Some(class) => {
                let outline = class.outline();
                let carrier = carrier(
                    &name,
                    quote!(::sanuki::__private::methods_with_outline! { [#outline] $($block)* }),
                );
                let class = expand_class(&class);
                quote!(#class #carrier)
            }
            // The block's methods would only repeat the struct's mistake.
            None => carrier(&name, TokenStream::new()),
        })
    })
}

/// A macro that shares the shadow's name, and so is in scope wherever the shadow is. `#[methods]`
/// passes its block through it, to learn of the struct.
fn carrier(class: &Ident, expansion: TokenStream) -> TokenStream {
    let (name, shadow) = (format_ident!("__outline_of_{}", class), shadow_name(class));
    quote! {
        #[allow(unused_macros)]
        macro_rules! #name { ($($block:tt)*) => { #expansion } }
        #[allow(unused_imports)]
        pub(crate) use #name as #shadow;
    }
}

fn on_impl(marker: Marker, arguments: TokenStream, input: TokenStream) -> TokenStream {
    reporting(|errors| {
        if let Some(extension) = Extension::read(marker, arguments.clone(), errors) {
            let mut block = errors.take(syn::parse2(input))?;
            return split_on_cfg(
                &mut block,
                cfg::functions,
                || quote!(#[::sanuki::external(#arguments)]),
            )
            .or_else(|| {
                let methods = Methods::read(marker, block, &extension.outline, errors)?;
                Some(expand_extension(&extension, &methods, errors))
            });
        }
        let header = header(input.clone());
        let Some(class) = errors
            .take(syn::parse2::<ImplBlock>(header))
            .and_then(|block| block.class(errors).cloned())
        else {
            return Some(input);
        };
        let (carrier, marker) = (shadow_path(&class), marker_word(marker));
        Some(quote!(#carrier! { #marker { #input } }))
    })
}

/// An item with its last braces emptied.
fn header(item: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = item.into_iter().collect();
    tokens.pop();
    quote!(#(#tokens)* {})
}

fn marker_word(marker: Marker) -> TokenStream {
    if marker == Marker::Own { quote!(methods) } else { quote!(external) }
}

/// The second half of `#[methods]`: `[outline] marker { block }`.
pub fn methods_with_outline(input: TokenStream) -> TokenStream {
    let parser = |input: ParseStream<'_>| {
        let (outline, block);
        bracketed!(outline in input);
        let marker =
            if input.parse::<Ident>()? == "methods" { Marker::Own } else { Marker::External };
        syn::braced!(block in input);
        Ok::<(Outline, Marker, ImplBlock), syn::Error>((outline.parse()?, marker, block.parse()?))
    };
    reporting(|errors| {
        let (outline, marker, mut block) = errors.take(parser.parse2(input))?;
        let attribute = marker_word(marker);
        split_on_cfg(&mut block, cfg::functions, || quote!(#[::sanuki::#attribute])).or_else(|| {
            let methods = Methods::read(marker, block, &outline, errors)?;
            Some(expand_methods(&methods, &outline, errors))
        })
    })
}

/// Only rustc can evaluate a `cfg` inside an item. This offers it the item both ways, under the
/// first predicate and under its opposite, and the macro runs again on the one that is left.
fn split_on_cfg<T: Clone + ToTokens>(
    item: &mut T,
    configure: fn(&mut T, cfg::Decide<'_>),
    attribute: impl Fn() -> TokenStream,
) -> Option<TokenStream> {
    let mut first = None;
    configure(item, &mut |predicate| {
        first.get_or_insert_with(|| predicate.clone());
        None
    });
    let predicate = first?;
    let text = predicate.to_string();
    let [with, without] = [true, false].map(|holds| {
        let mut item = item.clone();
        configure(&mut item, &mut |other| (other.to_string() == text).then_some(holds));
        item
    });
    let attribute = attribute();
    Some(quote! {
        #[cfg(#predicate)] #attribute #with
        #[cfg(not(#predicate))] #attribute #without
    })
}

/// Whatever `expand` gives, followed by its errors.
fn reporting(expand: impl FnOnce(&mut Errors) -> Option<TokenStream>) -> TokenStream {
    let mut errors = Errors::default();
    let mut output = expand(&mut errors).unwrap_or_default();
    output.extend(errors.into_iter().map(syn::Error::into_compile_error));
    output
}
