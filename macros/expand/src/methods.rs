//! What a block of methods expands to.
//!
//! Each body is emitted once, under a hidden name, on the class's own shadow. The real name goes to a
//! shim that any subclass's shadow can reach, and to a constant that events can hold.

use crate::rewrite::Rewriter;
use crate::shim::Shim;
use crate::{operators, shadow_path, tables, tape};
use proc_macro2::TokenStream;
use quote::quote;
use sanuki_syntax::{Errors, Methods, Outline, Receiver};

/// Expands a class's methods. A body that cannot work is added to `errors`.
pub fn expand_methods(block: &Methods, outline: &Outline, errors: &mut Errors) -> TokenStream {
    let Methods { attrs, class, methods, rest, plain_members } = block;
    if outline.kind.is_none() {
        let operators = plain_members.iter().map(|member| operators::expand(class, member));
        let constants = tape::constants(class, rest, plain_members);
        let rest = rest.iter().map(|entry| tape::plain_entry(entry, plain_members));
        return quote!(#(#attrs)* impl #class { #(#rest)* } #(#operators)* #constants);
    }
    let shadow = shadow_path(class);
    let rewriter = Rewriter::new(block, outline);
    let shims: Vec<Shim<'_>> =
        methods.iter().map(|method| Shim::new(class, method, &rewriter, errors)).collect();

    let (mut on_state, mut on_mut, mut on_ref) = (Vec::new(), Vec::new(), Vec::new());
    for shim in &shims {
        let home = match shim.method.receiver {
            _ if shim.runs_on_state => &mut on_state,
            Receiver::Mut => &mut on_mut,
            Receiver::Ref => &mut on_ref,
        };
        home.push(shim.body(&rewriter));
    }
    on_mut.extend(rewriter.shortcuts());
    let bodies = |borrow: TokenStream, bodies: &[TokenStream]| {
        (!bodies.is_empty()).then(|| quote!(#(#attrs)* impl #shadow<::sanuki::__private::#borrow<'_, #class>> { #(#bodies)* }))
    };
    let (on_mut, on_ref) = (bodies(quote!(Mut), &on_mut), bodies(quote!(Ref), &on_ref));

    let rest = rest.iter().map(|entry| tape::plain_entry(entry, plain_members));
    let public = shims.iter().filter_map(Shim::public);
    let (tables, recorded) = (tables::expand(block, &shims), tables::recorded(block));
    quote! {
        #(#attrs)*
        impl #class {
            #(#rest)*
            #(#on_state)*
        }

        #on_mut
        #on_ref

        #[allow(dead_code, private_interfaces)]
        impl<__B: ::sanuki::__private::Read, __C, __V> #shadow<::sanuki::__private::Open<__B, __C, __V>> {
            #(#public)*
        }

        #tables
        #recorded
    }
}
