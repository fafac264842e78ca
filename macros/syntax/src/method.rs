//! A method's attributes and signature.

use crate::attrs::{Marks, Written, options_of};
use crate::{Errors, Form, Function, Marker, Member, Spelling};
use darling::FromMeta;
use sanuki_schema::SyncMode;
use sanuki_schema::limits::{DEFAULT_RATE, MAX_PARAMETERS, MAX_RATE};
use syn::visit::Visit;
use syn::{
    Attribute, Expr, FnArg, Ident, Lifetime, Lit, ReceiverKind, ReturnType, Safety, Signature,
    Type, Visibility, ext::IdentExt,
};

/// A function of a class that takes `self`.
pub struct Method {
    /// The function, without sanuki's attributes.
    pub function: Function,
    /// How it takes `self`.
    pub receiver: Receiver,
    /// Who may call it, and how.
    pub role: Role,
    /// Whether it stands in for code that exists in Udon already.
    pub external: bool,
    /// What it is in C#, if it is external and C# has it.
    pub member: Option<Member>,
    /// Its name on the wire, if it is `#[trans_rpc]`.
    pub trans_rpc: Option<String>,
}

/// How a method takes `self`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// `&self`.
    Ref,
    /// `&mut self`.
    Mut,
}

/// What a method's attribute makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// No attribute.
    Plain,
    /// `#[protected]`.
    Protected,
    /// `#[hook]`.
    Hook,
    /// `#[overrides]`.
    Override,
    /// `#[network_callable]`.
    Callable {
        /// Calls a second.
        rate: u8,
    },
    /// `#[network_callable]` with parameters that have been refused. Sending it is no second mistake.
    Refused,
}

#[derive(Default, FromMeta)]
struct CallableOptions {
    rate: Option<Written>,
}

impl Method {
    pub(crate) fn read(
        marker: Marker,
        mut function: Function,
        marks: &Marks,
        mode: SyncMode,
        errors: &mut Errors,
    ) -> Option<Self> {
        let receiver = read_signature(&mut function.sig, errors)?;
        let (sig, external) = (&function.sig, marker == Marker::External);
        if !external && !check_name(&sig.ident, errors) {
            return None;
        }
        if function.body.is_none() && !external {
            errors.at(&sig.ident, "this method needs a body");
            function.body = Some(syn::parse_quote!({ ::core::unreachable!() }));
        }
        let member = marks.get("member").and_then(|attr| {
            if !external {
                errors.at(attr.path(), "`#[member]` goes in an `#[external]` block");
                return None;
            }
            Member::read(attr, sig, errors)
        });

        let mut method =
            Self { function, receiver, role: Role::Plain, external, member, trans_rpc: None };
        method.role = method.read_role(marks, mode, errors);
        if let Some(attr) = marks.get("trans_rpc") {
            if method.is_dispatched() && !matches!(method.role, Role::Callable { .. }) {
                method.trans_rpc = Some(crate::trans::rpc_name(attr, method.name(), errors));
            } else {
                errors.at(attr.path(), "TSMP calls a method that takes only `&mut self`, has no result, and is neither an override nor network callable");
            }
        }
        if method.function.body.is_none() && method.returns_borrow() {
            errors.at(
                &method.function.sig.output,
                "a test scripts this member's result, so it must be an owned value",
            );
            return None;
        }
        Some(method)
    }

    fn read_role(&self, marks: &Marks, mode: SyncMode, errors: &mut Errors) -> Role {
        let [hook, overrides, protected] =
            ["hook", "overrides", "protected"].map(|name| marks.flag(name, errors));
        let is_event = matches!(self.member, Some(Member { form: Form::Event(_), .. }));
        let role = match (hook, overrides, protected) {
            (Some(hook), Some(_), _) => {
                errors.at(
                    hook.path(),
                    "an override can be overridden again without `#[hook]`; remove it",
                );
                Role::Override
            }
            (_, Some(_), _) => Role::Override,
            (Some(_), ..) => Role::Hook,
            _ if is_event => Role::Hook,
            (.., Some(_)) => Role::Protected,
            _ => Role::Plain,
        };

        if let Some(attr) = marks.get("network_callable") {
            let reason = match role {
                Role::Hook => "a hook",
                Role::Override => "an override",
                Role::Protected => "protected",
                _ => return self.read_callable(attr, mode, errors),
            };
            errors.at(attr.path(), format!("a network callable cannot be {reason}; call this method from a separate `pub` callable"));
        } else if protected.is_some() && self.is_visible() {
            errors.at(&self.function.vis, "a method is public or protected; remove one");
        }
        if let Role::Hook | Role::Override = role {
            if self.is_generic() {
                errors.at(self.name(), "a hook cannot be generic in Udon; name its types");
                return Role::Protected;
            }
            if self.returns_borrow() {
                errors.at(
                    &self.function.sig.output,
                    "a hook cannot return a borrow; return an owned value",
                );
                return Role::Protected;
            }
        }
        role
    }

    fn read_callable(&self, attr: &Attribute, mode: SyncMode, errors: &mut Errors) -> Role {
        let CallableOptions { rate } = options_of(attr, errors);
        let rate =
            rate.and_then(|Written(value)| read_rate(&value, errors)).unwrap_or(DEFAULT_RATE);
        let sig = &self.function.sig;
        if mode == SyncMode::None {
            errors.at(
                attr.path(),
                "a class with `sync = none` gets no network events; use `sync = events`",
            );
        }
        if !self.is_visible() {
            errors.at(&sig.ident, "any player can call a network callable, so it must be `pub`");
        }
        if self.returns_value() {
            errors.at(&sig.output, "a network callable has no result; send one back with another callable or a synced field");
        }
        if self.is_generic() {
            errors
                .at(&sig.ident, "a network callable cannot be generic; name its parameters' types");
            return Role::Plain;
        }

        let before = errors.count();
        if let Some(extra) = sig.inputs.iter().nth(MAX_PARAMETERS + 1) {
            errors.at(extra, format!("a network callable takes at most {MAX_PARAMETERS} parameters; put some in a list"));
        }
        for ty in self.parameter_types() {
            if let Some(error) = Spelling::of(ty).sync_error() {
                errors.at(ty, error);
            }
        }
        if errors.count() == before { Role::Callable { rate } } else { Role::Refused }
    }

    /// The method's name.
    pub fn name(&self) -> &Ident {
        &self.function.sig.ident
    }

    /// The method's name as the tables have it.
    pub fn table_name(&self) -> String {
        self.name().unraw().to_string()
    }

    /// The types of the parameters after `self`.
    pub fn parameter_types(&self) -> impl Iterator<Item = &Type> {
        self.function.sig.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(typed) => Some(&*typed.ty),
            FnArg::Receiver(_) => None,
        })
    }

    /// Whether each call is recorded as an effect.
    pub fn is_recorded(&self) -> bool {
        self.function.body.is_none() || self.member.as_ref().is_some_and(|member| member.recorded)
    }

    /// The name by which Udon can call it, if it is a method of a C# type.
    pub fn event_name(&self) -> Option<&str> {
        match &self.member {
            Some(Member { form: Form::Method(name), static_of: None, .. }) => Some(name),
            _ => None,
        }
    }

    /// Whether it has a `pub` of any kind.
    pub fn is_visible(&self) -> bool {
        !matches!(self.function.vis, Visibility::Inherited)
    }

    /// Whether it has an entry in the dispatch table.
    pub fn is_dispatched(&self) -> bool {
        match self.role {
            Role::Callable { .. } => true,
            Role::Override | Role::Refused => false,
            Role::Plain | Role::Protected | Role::Hook => {
                let takes_nothing = self.function.sig.inputs.len() == 1 && !self.is_generic();
                self.receiver == Receiver::Mut && takes_nothing && !self.returns_value()
            }
        }
    }

    /// Whether a subclass's method of the same name would be a mistake. An engine member may be
    /// hidden, so that adding one to the API breaks no world.
    pub fn reserves_name(&self) -> bool {
        match self.role {
            Role::Hook => true,
            Role::Override => false,
            Role::Protected => !self.external,
            _ => !self.external && self.is_visible(),
        }
    }

    /// Whether the result is not `()`.
    pub fn returns_value(&self) -> bool {
        match &self.function.sig.output {
            ReturnType::Default => false,
            ReturnType::Type(_, ty) => {
                !matches!(&**ty, Type::Tuple(tuple) if tuple.elems.is_empty())
            }
        }
    }

    /// Whether the result is spelt as borrowing from `self`.
    pub fn returns_borrow(&self) -> bool {
        let sig = &self.function.sig;
        let of_self = sig.receiver().and_then(|receiver| match &receiver.kind {
            ReceiverKind::Reference(_, lifetime, _) => lifetime.as_ref(),
            _ => None,
        });
        let mut found = Found { of_self, borrow: false, impl_trait: false };
        found.visit_return_type(&sig.output);
        found.borrow || found.impl_trait
    }

    fn is_generic(&self) -> bool {
        let mut found = Found { of_self: None, borrow: false, impl_trait: false };
        self.parameter_types().for_each(|ty| found.visit_type(ty));
        found.impl_trait || !self.function.sig.generics.params.is_empty()
    }
}

/// What a type contains.
struct Found<'a> {
    of_self: Option<&'a Lifetime>,
    borrow: bool,
    impl_trait: bool,
}

impl Visit<'_> for Found<'_> {
    fn visit_type(&mut self, ty: &Type) {
        self.borrow |= matches!(ty, Type::Reference(reference) if reference.lifetime.is_none());
        self.impl_trait |= matches!(ty, Type::ImplTrait(_));
        syn::visit::visit_type(self, ty);
    }

    fn visit_lifetime(&mut self, lifetime: &Lifetime) {
        self.borrow |= lifetime.ident == "_" || self.of_self == Some(lifetime);
    }
}

fn read_signature(sig: &mut Signature, errors: &mut Errors) -> Option<Receiver> {
    if let Some(word) = sig.asyncness.take() {
        errors.at(word, "Udon has no `async`; continue in another method with `call_after`");
    }
    if let Some(word) = sig.constness.take() {
        errors.at(word, "a method runs on a client, so it cannot be `const`");
    }
    if let Safety::Unsafe(word) = std::mem::replace(&mut sig.safety, Safety::Default) {
        errors.at(word, "Udon has no `unsafe`; remove it");
    }
    let receiver = sig.receiver()?;
    match receiver.kind {
        ReceiverKind::Reference(_, _, None) => Some(Receiver::Ref),
        ReceiverKind::Reference(_, _, Some(_)) => Some(Receiver::Mut),
        _ => {
            errors.at(receiver, "the client owns a behaviour; take `&self` or `&mut self`");
            let token = receiver.self_token;
            sig.inputs[0] = syn::parse_quote!(&mut #token);
            Some(Receiver::Mut)
        }
    }
}

fn read_rate(value: &Expr, errors: &mut Errors) -> Option<u8> {
    let rate = match value {
        Expr::Group(group) => return read_rate(&group.expr, errors),
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        _ => None,
    };
    let rate = rate.filter(|rate| (1..=MAX_RATE).contains(rate));
    if rate.is_none() {
        errors.at(
            value,
            format!("the rate is a whole number of calls a second, from 1 to {MAX_RATE}"),
        );
    }
    rate
}

/// Refuses the names whose meaning on `self` the body rewrites depend on.
pub(crate) fn check_name(name: &Ident, errors: &mut Errors) -> bool {
    let reserved = name == "at" || name == "base";
    if reserved {
        errors.at(
            name,
            format!("every behaviour has `self.{name}(..)` already; choose another name"),
        );
    }
    !reserved
}
