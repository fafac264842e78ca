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
    /// Whether each use is recorded as an effect, as it is for any member without a body.
    pub recorded: bool,
    /// Whether its `Option` is a `bool` in C#, with the value in a last, `out` parameter.
    pub has_out: bool,
}

/// A member of a value type, or a static one: a function or constant that needs no client.
pub struct PlainMember {
    /// What it is in C#.
    pub member: Member,
    /// Its signature. A constant has that of a function that returns it.
    pub sig: Signature,
    /// The attributes that are Rust's own.
    pub attrs: Vec<Attribute>,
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
    /// An implicit conversion.
    Conversion,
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
    conversion: Flag,
    operator: Option<LitStr>,
    event: Option<LitStr>,
    static_of: Option<LitStr>,
    reenters: Flag,
    recorded: Flag,
    out: Flag,
}

impl Member {
    pub(crate) fn read(attr: &Attribute, sig: &Signature, errors: &mut Errors) -> Option<Self> {
        let before = errors.count();
        let Options {
            method,
            property,
            constructor,
            conversion,
            operator,
            event,
            static_of,
            reenters,
            recorded,
            out,
        } = options_of(attr, errors);
        let text = |literal: Option<LitStr>| literal.map(|literal| literal.value());
        let forms = [
            text(method).map(Form::Method),
            text(property).map(Form::Property),
            constructor.is_present().then_some(Form::Constructor),
            conversion.is_present().then_some(Form::Conversion),
            text(operator).map(Form::Operator),
            text(event).map(Form::Event),
        ];
        let mut forms = forms.into_iter().flatten();
        let (Some(form), None) = (forms.next(), forms.next()) else {
            if errors.count() == before {
                errors.at(attr.path(), "give one of `method = \"Name\"`, `property = \"name\"`, `constructor`, `conversion`, `operator = \"+\"` and `event = \"Name\"`");
            }
            return None;
        };
        let takes_mut = sig.receiver().is_some_and(|receiver| {
            matches!(receiver.kind, syn::ReceiverKind::Reference(_, _, Some(_)))
        });
        if matches!(&form, Form::Operator(symbol) if operator_trait(symbol, sig.inputs.len()).is_none())
        {
            errors.at(
                attr.path(),
                "an operator is `+`, `-`, `*`, `/` or `==` with two operands, or `-` with one",
            );
            return None;
        }
        if reenters.is_present() && !takes_mut {
            errors.at(&sig.ident, "a member that can run behaviours takes `&mut self`");
        }
        let gives_option = matches!(&sig.output, syn::ReturnType::Type(_, ty) if matches!(&**ty, syn::Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Option")));
        if out.is_present()
            && !(gives_option && matches!(form, Form::Method(_)) && sig.receiver().is_some())
        {
            errors
                .at(&sig.ident, "`out` is for a method that takes `self` and returns an `Option`");
        }
        Some(Self {
            has_out: out.is_present(),
            form,
            static_of: text(static_of),
            reenters: reenters.is_present(),
            recorded: recorded.is_present(),
        })
    }
}

/// The Rust trait for a C# operator with this many operands.
pub fn operator_trait(symbol: &str, operands: usize) -> Option<&'static str> {
    Some(match (symbol, operands) {
        ("+", 2) => "Add",
        ("-", 2) => "Sub",
        ("*", 2) => "Mul",
        ("/", 2) => "Div",
        ("-", 1) => "Neg",
        ("==", 2) => "PartialEq",
        _ => return None,
    })
}
