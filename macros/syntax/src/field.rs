//! A field's attributes.

use crate::attrs::{Marks, ON_FIELDS, Written, bare_name, options_of, word};
use crate::method::check_name;
use crate::{Errors, Spelling, Transmitted};
use darling::FromMeta;
use sanuki_schema::{CANNOT_INTERPOLATE, Interpolation, LIST_UNDER_CONTINUOUS, Source, SyncMode};
use syn::{Attribute, Expr, Ident, LitStr, Meta, Type, Visibility};

/// A field of a class.
pub struct Field {
    /// Its name.
    pub name: Ident,
    /// Its visibility.
    pub vis: Visibility,
    /// Its type.
    pub ty: Type,
    /// The expression in `#[init]`.
    pub init: Option<Expr>,
    /// What fills it.
    pub source: Source,
    /// Present if it is `#[synced]`.
    pub synced: Option<Synced>,
    /// Present if it is `#[trans_sync]`.
    pub transmitted: Option<Transmitted>,
}

/// The options of `#[synced]`.
pub struct Synced {
    /// The method to call when a snapshot changes the field.
    pub on_change: Option<Ident>,
    /// How receivers smooth it.
    pub interpolation: Option<Interpolation>,
}

#[derive(Default, FromMeta)]
struct SyncedOptions {
    on_change: Option<Written>,
    interpolate: Option<Written>,
}

impl Field {
    pub(crate) fn read(
        field: &mut syn::Field,
        mode: SyncMode,
        errors: &mut Errors,
    ) -> Option<Self> {
        let marks = Marks::take(&mut field.attrs, &ON_FIELDS, errors);
        let (name, ty) = (field.ident.clone()?, &field.ty);
        if let Spelling::Link(_) = Spelling::of(ty) {
            check_name(&name, errors);
        }
        let mut read = Self {
            name,
            vis: field.vis.clone(),
            ty: ty.clone(),
            init: None,
            source: Source::Code,
            synced: None,
            transmitted: None,
        };

        if let Some(attr) = marks.get("wire_pool") {
            if is_wirable(attr, &marks, ty, errors) {
                read.source = Source::Pool;
            }
            return Some(read);
        }
        read.init = marks.get("init").and_then(|attr| match &attr.meta {
            Meta::List(list) if !list.tokens.is_empty() => errors.take(list.parse_args()),
            meta => {
                errors.at(meta, "give the initial value in parentheses, as in `#[init(60_000)]`");
                None
            }
        });
        read.synced = marks.get("synced").and_then(|attr| Synced::read(attr, ty, mode, errors));
        read.transmitted = marks
            .get("trans_sync")
            .and_then(|attr| Transmitted::read(attr, &read.name, ty, errors));
        if marks.flag("inspector", errors).is_some() {
            match ty {
                Type::Array(_) => errors.at(ty, "the inspector sets a list's length; use a `Vec`"),
                _ => read.source = Source::Inspector,
            }
        }
        Some(read)
    }

    /// Whether the field has an entry in its class's table.
    pub fn is_marked(&self) -> bool {
        self.source != Source::Code || self.synced.is_some() || self.transmitted.is_some()
    }
}

fn is_wirable(attr: &Attribute, marks: &Marks, ty: &Type, errors: &mut Errors) -> bool {
    // TsVRC's attribute takes a description, which has no effect.
    if !matches!(attr.meta, Meta::Path(_)) && attr.parse_args::<LitStr>().is_err() {
        errors.at(&attr.meta, "`#[wire_pool]` takes no options");
    }
    let clashes = [
        (
            "synced",
            "every client wires the same slot, so a `#[wire_pool]` field is not synced; remove `#[synced]`",
        ),
        ("inspector", "a field is filled from a pool or from the inspector; keep one attribute"),
        ("trans_sync", "TSMP cannot carry a link; remove `#[trans_sync]`"),
        ("init", "the pool fills this field; remove `#[init]`"),
    ];
    for (name, message) in clashes {
        if let Some(clash) = marks.get(name) {
            errors.at(clash.path(), message);
        }
    }
    let is_link = matches!(Spelling::of(ty), Spelling::Link(_));
    if !is_link {
        errors.at(ty, "a `#[wire_pool]` field is a single link, such as `Link<Timer>`");
    }
    is_link
}

impl Synced {
    fn read(attr: &Attribute, ty: &Type, mode: SyncMode, errors: &mut Errors) -> Option<Self> {
        let SyncedOptions { on_change, interpolate } = options_of(attr, errors);
        let spelling = Spelling::of(ty);
        if let SyncMode::Events | SyncMode::None = mode {
            errors.at(
                attr.path(),
                format!(
                    "a class with `sync = {}` has no synced fields; use `sync = manual`",
                    mode.name()
                ),
            );
            return None;
        }
        if let Some(error) = spelling.sync_error() {
            errors.at(ty, error);
            return None;
        }
        if let (Spelling::List(_), SyncMode::Continuous) = (spelling, mode) {
            errors.at(ty, LIST_UNDER_CONTINUOUS);
            return None;
        }

        let on_change = on_change.and_then(|Written(value)| {
            let name = bare_name(&value).cloned();
            if name.is_none() {
                errors.at(value, "give the bare name of a method, as in `on_change = show_score`");
            }
            name
        });
        let interpolation = interpolate.and_then(|Written(value)| {
            let curve = word(
                &value,
                &[("linear", Interpolation::Linear), ("smooth", Interpolation::Smooth)],
                errors,
            )?;
            match spelling {
                _ if mode == SyncMode::Manual => errors.at(
                    value,
                    "only continuous sync interpolates; add `sync = continuous` to `#[behaviour]`",
                ),
                Spelling::Scalar(scalar) if !scalar.interpolates() => {
                    errors.at(value, CANNOT_INTERPOLATE)
                }
                _ => return Some(curve),
            }
            None
        });
        Some(Self { on_change, interpolation })
    }
}
