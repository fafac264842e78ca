//! One method's body and its shim.

use crate::{rewrite::Rewriter, tape};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use sanuki_syntax::{Errors, Function, Method, Receiver, Role};
use syn::{Attribute, FnArg, GenericParam, Ident, Pat, Path, spanned::Spanned};

pub(crate) struct Shim<'a> {
    pub(crate) method: &'a Method,
    class: &'a Path,
    /// A borrow of a field must outlive the shadow that a body runs on, so a body that returns one
    /// runs on the struct itself.
    pub(crate) runs_on_state: bool,
    /// Whether the body cannot work, which has been reported.
    broken: bool,
    /// A plain name for each parameter.
    pub(crate) names: Vec<Ident>,
    /// Each parameter's type, without `Self`.
    pub(crate) types: Vec<TokenStream>,
    output: TokenStream,
    generics: TokenStream,
    predicates: TokenStream,
}

impl<'a> Shim<'a> {
    pub(crate) fn new(
        class: &'a Path,
        method: &'a Method,
        rewriter: &Rewriter<'_>,
        errors: &mut Errors,
    ) -> Self {
        let sig = &method.function.sig;
        let runs_on_state = method.returns_borrow();
        let broken = runs_on_state && !rewriter.uses_only_fields(&method.function);
        if broken {
            errors.at(&sig.output, "a method that returns a borrow may use `self` for fields only; return an owned value, or a `&'static` one");
        }
        let names = sig.inputs.iter().enumerate().filter_map(|(position, input)| match input {
            FnArg::Typed(typed) => Some(match &*typed.pat {
                Pat::Ident(pat) => pat.ident.clone(),
                _ => format_ident!("argument{position}", span = Span::mixed_site()),
            }),
            FnArg::Receiver(_) => None,
        });
        let predicates = sig.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        Self {
            method,
            class,
            runs_on_state,
            broken,
            names: names.collect(),
            types: method
                .parameter_types()
                .map(|ty| rewriter.name_self(ty.to_token_stream()))
                .collect(),
            output: rewriter.name_self(sig.output.to_token_stream()),
            generics: rewriter.name_self(sig.generics.to_token_stream()),
            predicates: rewriter.name_self(quote!(#(#predicates,)*)),
        }
    }

    fn hidden_name(&self) -> Ident {
        let name = self.method.name();
        // At the macro's own span, so that naming lints skip it.
        format_ident!("__{}", name, span = Span::call_site().located_at(name.span()))
    }

    /// The user's function, under its hidden name.
    pub(crate) fn body(&self, rewriter: &Rewriter<'_>) -> TokenStream {
        let Function { attrs, sig, body, .. } = &self.method.function;
        let signature = self.hidden_signature(rewriter.name_self(sig.inputs.to_token_stream()));
        if self.broken {
            return quote!(#[allow(unused)] #signature { ::core::unreachable!() });
        }
        let mut block = TokenStream::new();
        body.as_ref().map_or_else(Default::default, |body| body.brace_token).surround(
            &mut block,
            |inside| {
                if self.method.external && !self.runs_on_state {
                    inside.extend(quote!(
                        #[allow(unused_imports)]
                        use ::sanuki::__private::Host as _;
                    ));
                    inside.extend(self.record());
                }
                let may_rewrite = self.method.receiver == Receiver::Mut && !self.runs_on_state;
                inside.extend(body.iter().map(|body| rewriter.body(body, may_rewrite)));
            },
        );
        let (attrs, track_caller) =
            (attrs.iter().filter(|attr| !is_for_callers(attr)), self.track_caller());
        quote!(#(#attrs)* #track_caller #signature #block)
    }

    /// Records the call as an effect. The test's script gives the result, before any body does.
    fn record(&self) -> Option<TokenStream> {
        let Self { method, names, .. } = self;
        let (this, label) = (method.function.sig.receiver()?.self_token, method.table_name());
        let arguments = quote!(&[#(&#names as &dyn ::core::fmt::Debug),*]);
        match (method.is_recorded(), &method.function.body) {
            (false, _) => None,
            (true, None) if method.returns_value() => Some(quote!(#this.__ask(#label, #arguments))),
            (true, _) if method.returns_value() && !method.returns_borrow() => Some(quote! {
                if let ::core::option::Option::Some(scripted) = #this.__record(#label, #arguments) { return scripted; }
            }),
            (true, _) => Some(quote!(#this.__record::<()>(#label, #arguments);)),
        }
    }

    pub(crate) fn hidden_signature(&self, inputs: TokenStream) -> TokenStream {
        let Self { generics, output, predicates, .. } = self;
        let (fn_token, name) = (self.method.function.sig.fn_token, self.hidden_name());
        quote!(#fn_token #name #generics(#inputs) #output where #predicates)
    }

    /// The receiver, and the parameters under their plain names.
    pub(crate) fn plain_inputs(&self) -> TokenStream {
        let (receiver, Self { names, types, .. }) = (self.method.function.sig.receiver(), self);
        quote!(#receiver, #(#names: #types),*)
    }

    /// A fault in a stand-in is its caller's.
    fn track_caller(&self) -> Option<TokenStream> {
        (self.method.external && self.method.role != Role::Hook).then(|| quote!(#[track_caller]))
    }

    /// The method that callers see. An override has none: callers reach the hook's.
    pub(crate) fn public(&self) -> Option<TokenStream> {
        let (attrs, vis, signature, call) =
            (self.public_attrs(), self.visibility(), self.public_signature(), self.forward());
        (self.method.role != Role::Override).then(|| quote!(#attrs #vis #signature { #call }))
    }

    pub(crate) fn public_attrs(&self) -> TokenStream {
        let attrs = self.method.function.attrs.iter().filter(|attr| {
            is_for_callers(attr)
                || ["allow", "track_caller"].iter().any(|name| attr.path().is_ident(name))
        });
        let track_caller = self.track_caller();
        quote!(#(#attrs)* #track_caller)
    }

    pub(crate) fn public_signature(&self) -> TokenStream {
        let Self { method, generics, output, predicates, .. } = self;
        let is_protected =
            method.role == Role::Protected || (method.role == Role::Hook && !method.is_visible());
        let inside = is_protected.then(|| quote!(__V: ::sanuki::__private::IsInside,));
        let write =
            (method.receiver == Receiver::Mut).then(|| quote!(__B: ::sanuki::__private::Write,));
        let (name, inputs) = (method.name(), self.plain_inputs());
        quote!(fn #name #generics(#inputs) #output where #inside #write #predicates)
    }

    /// What the shim does: call the body, or whatever the hook table has in its place.
    pub(crate) fn forward(&self) -> TokenStream {
        let Self { method, class, names, .. } = self;
        let this =
            method.function.sig.receiver().map(|receiver| receiver.self_token).to_token_stream();
        if method.role != Role::Hook {
            return self.call_body(&this);
        }
        let (pointer, erase) = (self.pointer(), self.either(quote!(__erase_mut), quote!(__erase)));
        let position = crate::tables::hook_constant(method);
        let call = quote!(#this.__hook::<#class, #pointer>(#class::#position)(#this.#erase(), #(#names),*));
        if method.external { tape::hooked(names, call) } else { call }
    }

    /// Hooks and protected methods must be nameable from a subclass in another crate.
    pub(crate) fn visibility(&self) -> TokenStream {
        match self.method.role {
            Role::Hook | Role::Protected => quote!(pub),
            _ => self.method.function.vis.to_token_stream(),
        }
    }

    fn call_body(&self, receiver: &TokenStream) -> TokenStream {
        let Self { class, names, method, .. } = self;
        let hidden = self.hidden_name();
        let arguments =
            method.function.sig.generics.params.iter().filter_map(|param| match param {
                GenericParam::Type(param) => Some(&param.ident),
                GenericParam::Const(param) => Some(&param.ident),
                GenericParam::Lifetime(_) => None,
            });
        let open = if self.runs_on_state {
            let state = self.either(quote!(__state_mut), quote!(__state));
            quote!(#state::<#class>())
        } else {
            let enter = self.either(quote!(__enter_mut), quote!(__enter));
            let class_name =
                class.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
            let label = format!("{class_name}::{}", method.table_name());
            quote!(#enter::<#class>(#label))
        };
        let call = quote!(#receiver.#open.#hidden::<#(#arguments),*>(#(#names),*));
        match &method.member {
            Some(member) => tape::crossing(&member.form, receiver, names, call),
            None => call,
        }
    }

    /// The type of a hook's entry in the hook table.
    pub(crate) fn pointer(&self) -> TokenStream {
        let Self { types, output, .. } = self;
        let receiver = self.either(quote!(MutSelf), quote!(RefSelf));
        quote!(fn(::sanuki::__private::#receiver<'_>, #(#types),*) #output)
    }

    /// The body as an entry for the hook table.
    pub(crate) fn entry(&self) -> TokenStream {
        let this = Ident::new("this", Span::mixed_site());
        let (names, binding) = (&self.names, self.either(quote!(mut #this), quote!(#this)));
        let (call, pointer) = (self.call_body(&this.to_token_stream()), self.pointer());
        quote!((|#binding, #(#names),*| #call) as #pointer)
    }

    /// The parameters' types as a tuple, placed at the user's parentheses.
    pub(crate) fn tuple(&self) -> TokenStream {
        let types = &self.types;
        quote_spanned!(self.method.function.sig.paren_token.span.span()=> (#(#types,)*))
    }

    fn either(&self, if_mut: TokenStream, if_ref: TokenStream) -> TokenStream {
        if self.method.receiver == Receiver::Mut { if_mut } else { if_ref }
    }
}

fn is_for_callers(attr: &Attribute) -> bool {
    ["doc", "must_use", "deprecated"].iter().any(|name| attr.path().is_ident(name))
}
