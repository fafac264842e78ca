//! Separates sanuki's attributes from Rust's own.

use crate::Errors;
use darling::{FromMeta, ast::NestedMeta};
use proc_macro2::TokenStream;
use syn::{Attribute, Expr, Ident, Meta};

/// The attribute on a struct or an `impl` block that makes it sanuki's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// `#[behaviour]` or `#[methods]`: code that runs in Udon.
    Own,
    /// `#[external]`: a stand-in for code that exists there already.
    External,
}

pub(crate) const ON_FIELDS: [&str; 5] = ["synced", "trans_sync", "wire_pool", "inspector", "init"];
pub(crate) const ON_METHODS: [&str; 6] =
    ["network_callable", "trans_rpc", "hook", "overrides", "protected", "member"];

/// The sanuki attributes of one field or method.
pub(crate) struct Marks(Vec<(&'static str, Attribute)>);

impl Marks {
    /// Takes them out of `attrs`. Those not in `allowed` are mistakes.
    pub(crate) fn take(attrs: &mut Vec<Attribute>, allowed: &[&str], errors: &mut Errors) -> Self {
        let mut marks = Self(Vec::new());
        for attr in std::mem::take(attrs) {
            let Some(name) = recognise(&attr, errors) else {
                attrs.push(attr);
                continue;
            };
            if !allowed.contains(&name) {
                let home = if ON_FIELDS.contains(&name) { "a field" } else { "a method" };
                errors.at(attr.path(), format!("`#[{name}]` goes on {home}"));
            } else if marks.get(name).is_some() {
                errors.at(attr.path(), format!("`#[{name}]` is given twice; keep one"));
            } else {
                marks.0.push((name, attr));
            }
        }
        marks
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|(mark, _)| *mark == name).map(|(_, attr)| attr)
    }

    /// The same, for an attribute that takes no arguments.
    pub(crate) fn flag(&self, name: &str, errors: &mut Errors) -> Option<&Attribute> {
        let attr = self.get(name)?;
        if !matches!(attr.meta, Meta::Path(_)) {
            errors.at(&attr.meta, format!("`#[{name}]` takes no arguments"));
        }
        Some(attr)
    }

    pub(crate) fn first(&self) -> Option<&(&'static str, Attribute)> {
        self.0.first()
    }
}

/// Which of sanuki's attributes this is, or is a misspelling of.
fn recognise(attr: &Attribute, errors: &mut Errors) -> Option<&'static str> {
    let segments = &attr.path().segments;
    let name = segments.last()?.ident.to_string();
    if name == "doc" || (segments.len() > 1 && segments[0].ident != "sanuki") {
        return None;
    }
    let near = sanuki_schema::nearest(&name, ON_FIELDS.into_iter().chain(ON_METHODS))?;
    if near != name {
        errors.at(attr.path(), format!("unknown attribute `{name}`; did you mean `{near}`?"));
    }
    Some(near)
}

/// The options in an attribute's parentheses. Those that are wrong keep their defaults.
pub(crate) fn options<T: FromMeta + Default>(tokens: TokenStream, errors: &mut Errors) -> T {
    let mut items = errors.take(NestedMeta::parse_meta_list(tokens)).unwrap_or_default();
    errors.take(T::from_list(&items)).unwrap_or_else(|| {
        items.retain(|item| T::from_list(std::slice::from_ref(item)).is_ok());
        T::from_list(&items).unwrap_or_default()
    })
}

/// The same, for an attribute that may have no parentheses.
pub(crate) fn options_of<T: FromMeta + Default>(attr: &Attribute, errors: &mut Errors) -> T {
    match &attr.meta {
        Meta::Path(_) => T::default(),
        Meta::List(list) => options(list.tokens.clone(), errors),
        Meta::NameValue(pair) => {
            errors.at(pair, "put the options in parentheses, as `key = value` pairs");
            T::default()
        }
    }
}

/// The value of an option that is one of a few bare words.
pub(crate) fn word<T: Copy>(value: &Expr, words: &[(&str, T)], errors: &mut Errors) -> Option<T> {
    let written = bare_name(value).map(Ident::to_string).unwrap_or_default();
    let names = || words.iter().map(|(name, _)| *name);
    let near = sanuki_schema::nearest(&written, names());
    match near {
        Some(near) if near == written => {}
        Some(near) => {
            errors.at(value, format!("unknown value `{written}`; did you mean `{near}`?"))
        }
        None => errors.at(
            value,
            format!(
                "expected one of `{}`, without quotes",
                names().collect::<Vec<_>>().join("`, `")
            ),
        ),
    }
    words.iter().find(|(name, _)| Some(*name) == near).map(|(_, value)| *value)
}

pub(crate) fn bare_name(value: &Expr) -> Option<&Ident> {
    match value {
        Expr::Path(path) => path.path.get_ident(),
        Expr::Group(group) => bare_name(&group.expr),
        _ => None,
    }
}

/// An option's value exactly as written. darling's own `Expr` looks inside string literals.
pub(crate) struct Written(pub(crate) Expr);

impl FromMeta for Written {
    fn from_expr(expr: &Expr) -> darling::Result<Self> {
        Ok(Self(expr.clone()))
    }

    fn from_word() -> darling::Result<Self> {
        Err(darling::Error::custom("this option needs a value, as in `key = value`"))
    }
}
