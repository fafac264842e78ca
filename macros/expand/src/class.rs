//! What a struct expands to: itself, its shadow, its `Class` impl and its link accessors.

use crate::{optional, shadow_name, tape};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use sanuki_schema::{ClassKind, Source, SyncMode, TransSync};
use sanuki_syntax::{Class, Field, Marker, Spelling, Synced, Transmitted};
use syn::{
    Ident, ItemStruct, Path, Token, ext::IdentExt, punctuated::Punctuated, spanned::Spanned,
};

/// Expands a class's struct.
pub fn expand_class(class: &Class) -> TokenStream {
    let Some(kind) = class.kind else {
        let item = &class.item;
        let taped = class.csharp_name.iter().map(|name| tape::value_type(item, name));
        return quote!(#item #(#taped)*);
    };
    let ItemStruct { vis, ident: name, .. } = &class.item;
    let shadow = shadow_name(name);
    let base = class.base().map_or(quote!(::sanuki::__private::NoBase), Path::into_token_stream);
    let shadow_doc =
        format!("The shadow of [`{name}`], which has its methods and those that it inherits.");

    let state = state(class);
    let class_impl = class_impl(class, kind, &base);
    let accessors = accessors(class);
    let pooled = class.pooled.then(|| quote!(impl ::sanuki::__private::Pooled for #name {}));
    let base_shadow =
        quote_spanned!(base.span()=> <#base as ::sanuki::__private::Class>::Shadow<__R>);
    quote! {
        #state

        #[doc = #shadow_doc]
        #vis struct #shadow<__R>(#base_shadow);

        impl<__R> ::core::ops::Deref for #shadow<__R> {
            type Target = #base_shadow;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<__R> ::core::ops::DerefMut for #shadow<__R> {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.0
            }
        }

        #class_impl
        #accessors
        #pooled
        impl ::sanuki::__private::Extends<#name> for #name {}
        #[diagnostic::do_not_recommend]
        impl<__A> ::sanuki::__private::Extends<__A> for #name where #base: ::sanuki::__private::Extends<__A> {}
        ::sanuki::__private::submit!(::sanuki::__private::Registration::of::<#name>());
    }
}

/// The struct, with `Clone` and `Default`.
fn state(class: &Class) -> TokenStream {
    let mut item = class.item.clone();
    for attr in item.attrs.iter_mut().filter(|attr| attr.path().is_ident("derive")) {
        if let Ok(derives) = attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated) {
            let others =
                derives.iter().filter(|path| !path.is_ident("Clone") && !path.is_ident("Default"));
            attr.meta = syn::parse_quote!(derive(#(#others),*));
        }
    }
    let name = &item.ident;
    let values = class.fields.iter().map(|Field { name, ty, init, .. }| match init {
        Some(init) => quote!(#name: #init),
        None => quote_spanned!(ty.span()=> #name: ::core::default::Default::default()),
    });
    quote! {
        #[derive(::core::clone::Clone)]
        #item

        impl ::core::default::Default for #name {
            fn default() -> Self {
                Self { #(#values),* }
            }
        }
    }
}

fn class_impl(class: &Class, kind: ClassKind, base: &TokenStream) -> TokenStream {
    let name = &class.item.ident;
    let (shadow, label) = (shadow_name(name), name.unraw().to_string());
    let mode = variant(class.sync);
    let has_synced_fields = class.fields.iter().any(|field| field.synced.is_some());
    let inherited = quote_spanned!(base.span()=> <#base as ::sanuki::__private::Class>);

    let kind = (kind != ClassKind::Behaviour).then(|| variant(kind)).into_iter();
    let sync = (class.sync != SyncMode::Manual).then_some(&mode).into_iter();
    let csharp_name = class.csharp_name.iter();
    let external = (class.marker == Marker::External).then_some(true).into_iter();
    let pooled = class.pooled.then(|| {
        quote!(
            const POOLED: bool = true;
        )
    });
    let (positions, fields): (Vec<usize>, Vec<TokenStream>) = class
        .fields
        .iter()
        .filter(|field| field.is_marked())
        .map(|field| field_entry(name, field))
        .enumerate()
        .unzip();
    let field_table = (!fields.is_empty()).then(|| {
        quote! {
            fn field(&mut self, index: usize) -> ::core::option::Option<::sanuki::__private::FieldRef<'_>> {
                ::core::option::Option::Some(match index {
                    #(#positions => #fields,)*
                    _ => return ::core::option::Option::None,
                })
            }
        }
    });
    let unmarked =
        class.fields.iter().filter(|field| !field.is_marked() && class.marker == Marker::Own);
    let unmarked = tape::unmarked_fields(unmarked);
    // The classes that others extend by default have nothing for a mode to conflict with.
    let mode_check = class.extends.as_ref().map(|_| {
        quote_spanned!(name.span()=> const _: () = ::sanuki::__private::Ancestry::allow_mode(#inherited::ANCESTRY, ::sanuki::__private::SyncMode::#mode);)
    });

    quote! {
        impl ::sanuki::__private::Class for #name {
            type Base = #base;
            type Shadow<__R> = #shadow<__R>;
            const NAME: &'static str = #label;
            const MODULE: &'static str = ::core::module_path!();
            #(const KIND: ::sanuki::__private::ClassKind = ::sanuki::__private::ClassKind::#kind;)*
            #(const SYNC: ::sanuki::__private::SyncMode = ::sanuki::__private::SyncMode::#sync;)*
            #(const CSHARP_NAME: ::core::option::Option<&'static str> = ::core::option::Option::Some(#csharp_name);)*
            #(const IS_EXTERNAL: bool = #external;)*
            #pooled
            const ANCESTRY: &'static ::sanuki::__private::Ancestry =
                &#inherited::ANCESTRY.extend(#name::__MEMBERS, ::sanuki::__private::SyncMode::#mode, #has_synced_fields);

            fn shadow<__R>(inner: __R) -> #shadow<__R> {
                #shadow(#inherited::shadow(inner))
            }

            fn declare(class: &mut ::sanuki::__private::Declaration<'_>) {
                #name::__declare_methods(class)
            }

            #field_table
            #unmarked
        }

        #mode_check
    }
}

fn variant(value: impl std::fmt::Debug) -> Ident {
    format_ident!("{}", format!("{value:?}"))
}

fn field_entry(
    class: &Ident,
    Field { name, ty, source, synced, transmitted, .. }: &Field,
) -> TokenStream {
    let label = name.unraw().to_string();
    let constructor = match (synced, source) {
        _ if transmitted.is_some() => quote!(transmitted),
        (Some(_), _) => quote!(synced),
        (None, Source::Pool) => quote!(pooled),
        (None, _) => quote!(inspector),
    };
    // Stating the type makes rustc point at it if the attribute cannot take it.
    let checked = match (source, Spelling::of(ty)) {
        (Source::Pool, Spelling::Link(target)) => target,
        _ => ty,
    };
    let mut entry =
        quote!(::sanuki::__private::FieldRef::#constructor::<#checked>(#label, &mut self.#name));
    let handler = |method: &Ident| {
        let mut class = class.clone();
        class.set_span(method.span());
        quote!(#class::#method)
    };
    if let Some(Transmitted { table, on_sent, .. }) = transmitted {
        let options = trans_sync(table);
        let check = on_sent.iter().map(handler);
        entry.extend(quote!(.with(&#options) #(.on_sent(#check))*));
        entry.extend(synced.as_ref().map(|_| quote!(.also_synced())));
    }
    if *source == Source::Inspector && (synced.is_some() || transmitted.is_some()) {
        entry.extend(quote!(.in_inspector()));
    }
    if let Some(Synced { on_change, interpolation }) = synced {
        entry.extend(
            interpolation
                .map(variant)
                .map(|curve| quote!(.interpolate(::sanuki::__private::Interpolation::#curve))),
        );
        entry.extend(on_change.iter().map(handler).map(|handler| quote!(.on_change(#handler))));
    }
    entry
}

fn trans_sync(options: &TransSync) -> TokenStream {
    let TransSync { key, priority, send_on_change, min_interval_ms, .. } = options;
    let direction = variant(options.direction);
    let enabled_by =
        optional(options.enabled_by.as_ref().map(|(name, initial)| quote!((#name, #initial))));
    let on_sent = optional(options.on_sent.as_ref());
    quote! {
        ::sanuki::__private::TransSync {
            key: #key,
            direction: ::sanuki::__private::Direction::#direction,
            priority: #priority,
            send_on_change: #send_on_change,
            min_interval_ms: #min_interval_ms,
            enabled_by: #enabled_by,
            on_sent: #on_sent,
        }
    }
}

/// For each `Link` field, a method of the same name that opens it.
fn accessors(class: &Class) -> Option<TokenStream> {
    let name = &class.item.ident;
    let shadow = shadow_name(name);
    let (mut on_mut, mut on_ref) = (Vec::new(), Vec::new());
    for Field { name, vis, ty, .. } in &class.fields {
        let Spelling::Link(target) = Spelling::of(ty) else { continue };
        let doc = format!("Opens the link `{name}`.");
        let accessor = |receiver: TokenStream, shadow: TokenStream| {
            quote! {
                #[doc = #doc]
                #[track_caller]
                #vis fn #name(#receiver self) -> ::sanuki::__private::#shadow<'_, #target> {
                    let link = self.#name;
                    self.at(link)
                }
            }
        };
        on_mut.push(accessor(quote!(&mut), quote!(ShadowMut)));
        on_ref.push(accessor(quote!(&), quote!(ShadowRef)));
    }
    (!on_mut.is_empty()).then(|| {
        quote! {
            #[allow(dead_code)]
            impl<__V> #shadow<::sanuki::__private::Mut<'_, #name, __V>> { #(#on_mut)* }
            #[allow(dead_code)]
            impl<__V> #shadow<::sanuki::__private::Ref<'_, #name, __V>> { #(#on_ref)* }
        }
    })
}
