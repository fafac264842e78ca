//! A block's dispatch table, hook table and method constants.

use crate::shadow_path;
use crate::shim::Shim;
use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use sanuki_syntax::{Method, Methods, Role};
use std::hash::Hasher;
use syn::{Ident, Path};

pub(crate) fn expand(block: &Methods, shims: &[Shim<'_>]) -> TokenStream {
    let class = &block.class;
    let with_role = |role| shims.iter().filter(move |shim| shim.method.role == role);
    let dispatched: Vec<&Shim<'_>> =
        shims.iter().filter(|shim| shim.method.is_dispatched()).collect();

    let constants =
        dispatched.iter().zip(0..).map(|(shim, index)| dispatched_constant(class, shim, index));
    let inert = shims
        .iter()
        .filter(|shim| !shim.method.is_dispatched())
        .map(|shim| inert_constant(class, shim));
    let dispatch = dispatch(class, &dispatched);

    let (hooks, positions): (Vec<TokenStream>, Vec<TokenStream>) = with_role(Role::Hook)
        .enumerate()
        .map(|(position, shim)| {
            let constant = hook_constant(shim.method);
            (shim.entry(), quote!(const #constant: usize = #position;))
        })
        .unzip();
    let replacers = replacers(class, with_role(Role::Hook));
    let overrides = overrides(class, with_role(Role::Override));
    let (members, name_check) = (members(block), name_check(block));

    quote! {
        #[doc(hidden)]
        #[allow(dead_code, deprecated, non_upper_case_globals, private_interfaces)]
        impl #class {
            #(#constants)*
            #(#inert)*
            #(#positions)*
            #members

            pub(crate) fn __declare_methods(_class: &mut ::sanuki::__private::Declaration<'_>) {
                #dispatch
                #(_class.hook(#hooks);)*
                #overrides
            }
        }

        #replacers
        #name_check
    }
}

/// Registers the members whose calls are recorded, so that a test cannot misspell one unnoticed.
pub(crate) fn recorded(block: &Methods) -> Option<TokenStream> {
    let class = &block.class;
    let names: Vec<String> = block
        .methods
        .iter()
        .filter(|method| method.is_recorded())
        .map(Method::table_name)
        .collect();
    (!names.is_empty()).then(|| quote!(::sanuki::__private::submit!(::sanuki::__private::Recorded::of::<#class>(&[#(#names),*]));))
}

/// The constant that holds a hook's position in its class's table.
pub(crate) fn hook_constant(method: &Method) -> Ident {
    format_ident!("__hook_{}", method.name(), span = Span::call_site())
}

fn dispatched_constant(class: &Path, shim: &Shim<'_>, index: u16) -> TokenStream {
    let (vis, name) = (shim.visibility(), shim.method.name());
    if let Role::Callable { .. } = shim.method.role {
        let tuple = shim.tuple();
        quote!(#vis const #name: ::sanuki::__private::Callable<#class, #tuple> = ::sanuki::__private::Callable::new::<#tuple>(#index);)
    } else if let Some(wire_name) = &shim.method.trans_rpc {
        quote!(#vis const #name: ::sanuki::__private::TransRpc<#class> = ::sanuki::__private::TransRpc::new(#index, #wire_name);)
    } else {
        quote!(#vis const #name: ::sanuki::__private::Handler<#class> = ::sanuki::__private::Handler::new(#index);)
    }
}

/// Naming a method that no event can call then gets an error that says why.
fn inert_constant(class: &Path, shim: &Shim<'_>) -> TokenStream {
    let (vis, name) = (shim.visibility(), shim.method.name());
    if shim.method.role == Role::Refused {
        // The build has failed already, so this is type-checked and never evaluated.
        let tuple = shim.tuple();
        quote!(#vis const #name: ::sanuki::__private::Callable<#class, #tuple> = ::core::unreachable!();)
    } else {
        quote!(#vis const #name: ::sanuki::__private::OrdinaryMethod = ::sanuki::__private::OrdinaryMethod;)
    }
}

fn dispatch(class: &Path, dispatched: &[&Shim<'_>]) -> Option<TokenStream> {
    let [this, arguments] = ["this", "_arguments"].map(|name| Ident::new(name, Span::mixed_site()));
    let (entries, arms): (Vec<TokenStream>, Vec<TokenStream>) = dispatched
        .iter()
        .zip(0_u16..)
        .map(|(Shim { method, names, .. }, index)| {
            let (name, label) = (method.name(), method.table_name());
            match method.role {
                Role::Callable { rate } => (
                    quote!(_class.callable(#label, #class::#name, #rate);),
                    quote!(#index => {
                        let (#(#names,)*) = #class::#name.unpack(#arguments);
                        #this.#name(#(#names),*);
                    }),
                ),
                _ => {
                    let [event, rpc] =
                        [method.event_name(), method.trans_rpc.as_deref()].map(crate::optional);
                    (
                        quote!(_class.handler(#label, #event, #rpc);),
                        quote!(#index => #this.#name(),),
                    )
                }
            }
        })
        .unzip();
    (!arms.is_empty()).then(|| {
        quote! {
            _class.dispatch(|mut #this, index, #arguments| {
                #[allow(unused_mut)]
                let mut #this = #this.__open_mut::<#class>();
                match index {
                    #(#arms)*
                    _ => {}
                }
            });
            #(#entries)*
        }
    })
}

/// For each hook, a method of the same name with which a subclass replaces it.
fn replacers<'a>(class: &Path, hooks: impl Iterator<Item = &'a Shim<'a>>) -> Option<TokenStream> {
    let replacers: Vec<TokenStream> = hooks
        .map(|shim| {
            let (name, pointer, position) = (shim.method.name(), shim.pointer(), hook_constant(shim.method));
            quote!(pub fn #name(&mut self, body: #pointer) { self.__replace::<#class, _>(#class::#position, body) })
        })
        .collect();
    let shadow = shadow_path(class);
    (!replacers.is_empty()).then(|| {
        quote! {
            #[doc(hidden)]
            #[allow(dead_code, private_interfaces)]
            impl #shadow<::sanuki::__private::Hooks<'_>> { #(#replacers)* }
        }
    })
}

fn overrides<'a>(
    class: &Path,
    overrides: impl Iterator<Item = &'a Shim<'a>>,
) -> Option<TokenStream> {
    let (labels, calls): (Vec<String>, Vec<TokenStream>) = overrides
        .map(|shim| {
            let (name, entry) = (shim.method.name(), shim.entry());
            // At the user's name, so that a wrong signature is reported there.
            let body = Ident::new("__override", name.span());
            (shim.method.table_name(), quote!(let #body = #entry; hooks.#name(#body);))
        })
        .unzip();
    (!calls.is_empty())
        .then(|| quote!(let mut hooks = _class.overrides::<#class>(&[#(#labels),*]); #(#calls)*))
}

fn hash(method: &Method) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(method.table_name().as_bytes());
    hasher.finish()
}

/// What subclasses are checked against.
fn members(block: &Methods) -> TokenStream {
    let hashes = |of_hooks: bool| {
        let reserved = block
            .methods
            .iter()
            .filter(|method| method.reserves_name() && (method.role == Role::Hook) == of_hooks);
        let mut hashes: Vec<u64> = reserved.map(hash).collect();
        hashes.sort_unstable();
        hashes.into_iter().map(Literal::u64_unsuffixed)
    };
    let (hooks, methods) = (hashes(true), hashes(false));
    let has_callables =
        block.methods.iter().any(|method| matches!(method.role, Role::Callable { .. }));
    quote! {
        pub(crate) const __MEMBERS: ::sanuki::__private::Members =
            ::sanuki::__private::Members { hooks: &[#(#hooks),*], methods: &[#(#methods),*], has_callables: #has_callables };
    }
}

/// Without this, a forgotten `#[overrides]` would silently hide the hook.
fn name_check(block: &Methods) -> TokenStream {
    let class = &block.class;
    let checks =
        block.methods.iter().filter(|method| method.role != Role::Override).map(|method| {
            let (span, mut hash) = (method.name().span(), Literal::u64_unsuffixed(hash(method)));
            hash.set_span(span);
            quote_spanned!(span=> INHERITED.allow_name(#hash);)
        });
    quote! {
        const _: () = {
            #[allow(dead_code)]
            const INHERITED: &::sanuki::__private::Ancestry =
                <<#class as ::sanuki::__private::Class>::Base as ::sanuki::__private::Class>::ANCESTRY;
            #(#checks)*
        };
    }
}
