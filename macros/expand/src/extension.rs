//! Members added to an external type from another module or crate, as a trait on its shadow.

use crate::rewrite::Rewriter;
use crate::shadow_path;
use crate::shim::Shim;
use proc_macro2::TokenStream;
use quote::quote;
use sanuki_syntax::{Entry, Errors, Extension, Function, Methods, Receiver, Role};

pub(crate) fn expand_extension(
    extension: &Extension,
    block: &Methods,
    errors: &mut Errors,
) -> TokenStream {
    if extension.outline.kind.is_none() {
        return on_value(extension, block);
    }
    let (Extension { name, outline }, Methods { attrs, class, methods, rest, .. }) =
        (extension, block);
    for entry in rest {
        errors.at(entry, "an extension holds methods only; a static member takes `&self` and names its type in `static_of`");
    }
    let rewriter = Rewriter::new(block, outline);
    let mut shims = Vec::new();
    for method in methods {
        if method.role == Role::Plain && !method.returns_borrow() {
            shims.push(Shim::new(class, method, &rewriter, errors));
        } else {
            errors.at(method.name(), "an extension adds plain methods that return owned values");
        }
    }

    let shadow = shadow_path(class);
    let bodies = [
        (Receiver::Mut, quote!(Mut), quote!(__OnMut)),
        (Receiver::Ref, quote!(Ref), quote!(__OnRef)),
    ]
    .map(|(receiver, borrow, home)| {
        let shims = || shims.iter().filter(|shim| shim.method.receiver == receiver);
        let signatures = shims().map(|shim| shim.hidden_signature(shim.plain_inputs()));
        let bodies = shims().map(|shim| shim.body(&rewriter));
        quote! {
            #[allow(dead_code)]
            trait #home { #(#signatures;)* }
            impl #home for #shadow<::sanuki::__private::#borrow<'_, #class>> { #(#bodies)* }
        }
    });
    let (docs, calls) = (shims.iter().map(Shim::public_attrs), shims.iter().map(Shim::forward));
    let signatures: Vec<TokenStream> = shims.iter().map(Shim::public_signature).collect();
    let recorded = crate::tables::recorded(block);
    quote! {
        #(#attrs)*
        pub trait #name<__B> { #(#docs #signatures;)* }

        #recorded

        const _: () = {
            #(#bodies)*

            impl<__B: ::sanuki::__private::Read, __C, __V> #name<__B> for #shadow<::sanuki::__private::Open<__B, __C, __V>> {
                #(#signatures { #calls })*
            }
        };
    }
}

fn on_value(
    Extension { name, .. }: &Extension,
    Methods { attrs, class, rest, plain_members, .. }: &Methods,
) -> TokenStream {
    let (declared, defined): (Vec<TokenStream>, Vec<TokenStream>) = rest
        .iter()
        .map(|entry| match entry {
            Entry::Function(function) => {
                let Function { attrs, sig, body, .. } = &**function;
                let body = crate::tape::pure_body(function, plain_members).unwrap_or(quote!(#body));
                (
                    quote!(#(#attrs)* #sig;),
                    quote!(#[allow(clippy::redundant_closure_call)] #sig #body),
                )
            }
            Entry::Other(item) => (quote!(), quote!(#item)),
        })
        .unzip();
    quote! {
        #(#attrs)*
        pub trait #name: Sized { #(#declared)* }

        impl #name for #class { #(#defined)* }
    }
}
