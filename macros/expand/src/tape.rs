//! What the engine's declarations add so that a run can be recorded for `sanuki verify`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use sanuki_syntax::{Entry, Field, Form, Function, PlainMember};
use syn::{FnArg, Ident, ItemEnum, ItemStruct, Pat, Path, Visibility, ext::IdentExt};

/// An expression that gives these values as JSON, with commas between.
fn json(values: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    let values = values.into_iter();
    quote!({
        #[allow(unused_imports)]
        use ::sanuki::__private::tape::{Probe, ViaAny as _, ViaNothing as _, ViaTaped as _};
        <[::std::string::String]>::join(&[#((&&&Probe(&#values)).json()),*], ",")
    })
}

fn name(form: &Form) -> &str {
    match form {
        Form::Method(name) | Form::Property(name) | Form::Operator(name) | Form::Event(name) => {
            name
        }
        Form::Constructor => "new",
        Form::Conversion => "as",
    }
}

/// `call`, between `begin` and the `end` of what that gives.
fn between(begin: TokenStream, call: TokenStream) -> TokenStream {
    let [step, result] = ["step", "result"].map(|name| Ident::new(name, Span::mixed_site()));
    let json = json([&result]);
    quote!({
        let #step = ::sanuki::__private::tape::#begin;
        let #result = #call;
        #step.end(|| #json);
        #result
    })
}

/// A call of a stand-in's body. What Udon does with an event that nothing overrides is not a call.
pub(crate) fn crossing(
    form: &Form,
    this: &TokenStream,
    names: &[Ident],
    call: TokenStream,
) -> TokenStream {
    if let Form::Event(_) = form {
        return call;
    }
    let (name, arguments) = (name(form), json(names));
    between(quote!(Crossing::begin(#name, #this.__id(), || #arguments)), call)
}

/// A call of one of the engine's hooks, which the world may have overridden.
pub(crate) fn hooked(names: &[Ident], call: TokenStream) -> TokenStream {
    let arguments = json(names);
    between(quote!(Hooked::begin(|| #arguments)), call)
}

/// An entry of a value type's block, with its uses recorded if it is a member.
pub(crate) fn plain_entry(entry: &Entry, members: &[PlainMember]) -> TokenStream {
    match entry {
        Entry::Function(function) if let Some(body) = pure_body(function, members) => {
            let Function { attrs, vis, sig, .. } = &**function;
            quote!(#(#attrs)* #[allow(clippy::redundant_closure_call)] #vis #sig #body)
        }
        _ => entry.to_token_stream(),
    }
}

pub(crate) fn pure_body(
    Function { sig, body, .. }: &Function,
    members: &[PlainMember],
) -> Option<TokenStream> {
    let plain = members
        .iter()
        .find(|plain| plain.sig.ident == sig.ident)
        .filter(|_| sig.constness.is_none())?;
    let names = sig.inputs.iter().map(|input| match input {
        FnArg::Receiver(receiver) => Some(receiver.self_token.to_token_stream()),
        FnArg::Typed(typed) if let Pat::Ident(pat) = &*typed.pat => {
            Some(pat.ident.to_token_stream())
        }
        FnArg::Typed(_) => None,
    });
    let (name, arguments, output) =
        (name(&plain.member.form), json(names.collect::<Option<Vec<_>>>()?), &sig.output);
    Some(between(quote!(Pure::begin(#name, || #arguments)), quote!((|| #output #body)())))
}

/// Registers the constants among a block's entries, and the properties that stand for one.
pub(crate) fn constants(class: &Path, entries: &[Entry], members: &[PlainMember]) -> TokenStream {
    let is_function = |plain: &PlainMember| {
        entries.iter().any(|entry| matches!(entry, Entry::Function(function) if function.sig.ident == plain.sig.ident))
    };
    let register = |plain @ PlainMember { member, sig, .. }: &PlainMember| {
        let (name, constant) = (name(&member.form), &sig.ident);
        let value = json([match member.form {
            _ if !is_function(plain) => quote!(#class::#constant),
            Form::Property(_) if sig.inputs.is_empty() => quote!(#class::#constant()),
            _ => return None,
        }]);
        Some(
            quote!(::sanuki::__private::submit!(::sanuki::__private::tape::Constant { owner: #class::__CSHARP_NAME, name: #name, value: || #value });),
        )
    };
    members.iter().filter_map(register).collect()
}

pub(crate) fn value_type(
    ItemStruct { ident, fields, .. }: &ItemStruct,
    csharp_name: impl ToTokens,
) -> TokenStream {
    let mut fields: Vec<_> = fields.iter().zip(fields.members()).collect();
    fields.sort_by_key(|(field, _)| !matches!(field.vis, Visibility::Public(_)));
    let json = json(fields.iter().map(|(_, member)| quote!(self.#member)));
    let taped = taped(ident, quote!(::std::format!("[{}]", #json)));
    quote! {
        impl #ident {
            #[doc(hidden)]
            pub const __CSHARP_NAME: &'static str = #csharp_name;
        }

        #taped
    }
}

pub(crate) fn external_enum(ItemEnum { ident, variants, .. }: &ItemEnum) -> TokenStream {
    let (names, positions) = (
        variants.iter().map(|variant| &variant.ident),
        (0..variants.len()).map(|position| position.to_string()),
    );
    taped(
        ident,
        quote!(::std::string::String::from(match *self { #(Self::#names { .. } => #positions,)* })),
    )
}

fn taped(ty: &Ident, json: TokenStream) -> TokenStream {
    quote! {
        impl ::sanuki::__private::tape::Taped for #ty {
            fn taped(&self) -> ::std::string::String {
                #json
            }
        }
    }
}

/// Shows a class's other fields, so that their values can be checked too. An array is shown as a list.
pub(crate) fn unmarked_fields<'f>(fields: impl Iterator<Item = &'f Field>) -> Option<TokenStream> {
    let visit = |Field { name, ty, .. }: &Field| {
        let (label, as_list) = (name.unraw().to_string(), matches!(ty, syn::Type::Array(_)));
        let as_list = as_list.then(|| quote!(.to_vec()));
        quote!(visit(#label, &self.#name #as_list);)
    };
    let visits: Vec<TokenStream> = fields.map(visit).collect();
    (!visits.is_empty()).then(|| {
        quote! {
            fn unmarked_fields(&self, visit: &mut ::sanuki::__private::FieldVisitor<'_>) {
                #(#visits)*
            }
        }
    })
}
