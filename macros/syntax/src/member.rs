//! `#[member]`: what a function of an external type is in C#.

use crate::Errors;
use crate::attrs::options_of;
use darling::{FromMeta, util::Flag};
use syn::{Attribute, LitStr, Signature};

/// A member of a C# type.
#[derive(Clone, Debug)]
pub struct Member {
    /// How C# writes a use of it.
    pub form: Form,
    /// The full name of the type that has it as a static member, if it is one.
    pub static_of: Option<String>,
    /// Whether using it can run behaviours before it returns.
    pub reenters: bool,
}

/// The kinds of member that C# has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// A method, by name.
    Method(String),
    /// A property or a field, by name. A function with a result reads it; one without writes it.
    Property(String),
    /// A constructor.
    Constructor,
    /// An operator, by symbol.
    Operator(String),
    /// An event that Udon raises, by name. It is a hook in Rust.
    Event(String),
}

#[derive(Default, FromMeta)]
struct Options {
    method: Option<LitStr>,
    property: Option<LitStr>,
    constructor: Flag,
    operator: Option<LitStr>,
    event: Option<LitStr>,
    static_of: Option<LitStr>,
    reenters: Flag,
}

impl Member {
    pub(crate) fn read(attr: &Attribute, sig: &Signature, errors: &mut Errors) -> Option<Self> {
        let before = errors.count();
        let Options { method, property, constructor, operator, event, static_of, reenters } =
            options_of(attr, errors);
        let text = |literal: Option<LitStr>| literal.map(|literal| literal.value());
        let forms = [
            text(method).map(Form::Method),
            text(property).map(Form::Property),
            constructor.is_present().then_some(Form::Constructor),
            text(operator).map(Form::Operator),
            text(event).map(Form::Event),
        ];
        let mut forms = forms.into_iter().flatten();
        let (Some(form), None) = (forms.next(), forms.next()) else {
            if errors.count() == before {
                errors.at(attr.path(), "give one of `method = \"Name\"`, `property = \"name\"`, `constructor`, `operator = \"+\"` and `event = \"Name\"`");
            }
            return None;
        };
        let takes_mut = sig.receiver().is_some_and(|receiver| {
            matches!(receiver.kind, syn::ReceiverKind::Reference(_, _, Some(_)))
        });
        if reenters.is_present() && !takes_mut {
            errors.at(&sig.ident, "a member that can run behaviours takes `&mut self`");
        }
        Some(Self { form, static_of: text(static_of), reenters: reenters.is_present() })
    }
}
