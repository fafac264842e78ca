//! The Rust types that tables can describe, and their conversions to and from [`Value`].

use crate::{Callback, Class, Link, Value, registry::ClassIds};
use sanuki_schema::{EnumTable, Kind, Scalar, Shape, Type};
use sanuki_wire::Wire;

/// A type that has a [`Type`] and converts to a [`Value`].
pub trait Data: Clone + Send + Sync + 'static {
    /// The type's entry in a table.
    fn ty(classes: &ClassIds) -> Type;

    /// A copy of the value.
    fn to_value(&self) -> Value;

    /// The inverse of `to_value`.
    fn from_value(value: &Value) -> Self;

    /// Whether `to_value` would give `value`.
    fn is(&self, value: &Value) -> bool {
        self.to_value() == *value
    }
}

/// A single value that Udon can sync. `#[derive(Syncable)]` makes a field-less enum one.
#[diagnostic::on_unimplemented(
    message = "Udon cannot sync a list of `{Self}`",
    note = "a synced list holds numbers, text, vectors, colours, or field-less enums that have `#[derive(Syncable)]`"
)]
pub trait Element: Data {
    /// What a list adds for each entry in a network event.
    #[doc(hidden)]
    const ENTRY_BYTES: u32 = 0;

    /// The size as an argument of a network event, or `None` if Udon cannot hold the value.
    #[doc(hidden)]
    fn element_bytes(&self) -> Option<u32>;
}

/// A type that a `#[synced]` field or a network parameter can have.
#[diagnostic::on_unimplemented(
    message = "Udon cannot sync `{Self}`",
    label = "not a syncable type",
    note = "sync numbers, text, vectors, colours and flat lists of them; give a field-less enum `#[derive(Syncable)]`, split a struct into fields, and send a player as their id"
)]
pub trait Syncable: Data {
    /// The size as an argument of a network event, or `None` if Udon cannot hold the value.
    #[doc(hidden)]
    fn event_bytes(&self) -> Option<u32>;
}

/// A type that an `#[inspector]` field can have.
#[diagnostic::on_unimplemented(
    message = "the inspector cannot set `{Self}`",
    label = "not an inspector type",
    note = "it sets syncable values, `Link<T>`, `Option<Link<T>>` and `Vec`s of these; give a field-less enum `#[derive(Syncable)]`"
)]
pub trait Inspectable: Data {}

/// A type that a `#[trans_sync]` field can have.
#[diagnostic::on_unimplemented(
    message = "TSMP cannot carry `{Self}`",
    label = "not one of TSMP's types",
    note = "it carries `bool`, `i32`, `f32`, `Vector2`, `Vector3`, `Quaternion`, `String`, a `Vec` of one of these, or a `Vec<u8>`"
)]
pub trait Transmittable: Data + Wire {}

#[diagnostic::do_not_recommend]
impl<T: Data + Wire> Transmittable for T {}

#[diagnostic::do_not_recommend]
impl<T: Element> Syncable for T {
    fn event_bytes(&self) -> Option<u32> {
        self.element_bytes()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element> Syncable for Vec<T> {
    fn event_bytes(&self) -> Option<u32> {
        list_bytes(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, const N: usize> Syncable for [T; N] {
    fn event_bytes(&self) -> Option<u32> {
        list_bytes(self)
    }
}

fn list_bytes<T: Element>(items: &[T]) -> Option<u32> {
    items.iter().try_fold(0_u32, |sum, item| {
        Some(sum.saturating_add(item.element_bytes()?).saturating_add(T::ENTRY_BYTES))
    })
}

#[diagnostic::do_not_recommend]
impl<T: Element> Inspectable for T {}
#[diagnostic::do_not_recommend]
impl<T: Element> Inspectable for Vec<T> {}
#[diagnostic::do_not_recommend]
impl<C: Class> Inspectable for Link<C> {}
#[diagnostic::do_not_recommend]
impl<C: Class> Inspectable for Option<Link<C>> {}
#[diagnostic::do_not_recommend]
impl<C: Class> Inspectable for Vec<Link<C>> {}
#[diagnostic::do_not_recommend]
impl<C: Class> Inspectable for Vec<Option<Link<C>>> {}

#[diagnostic::do_not_recommend]
impl Inspectable for Vec<Callback> {}

macro_rules! primitives {
    ($($ty:ident: $scalar:ident as $variant:ident,)*) => {$(
        impl Data for $ty {
            fn ty(_: &ClassIds) -> Type {
                Type::one(Kind::Scalar(Scalar::$scalar))
            }

            fn to_value(&self) -> Value {
                Value::$variant((*self).into())
            }

            fn from_value(value: &Value) -> Self {
                match *value {
                    Value::$variant(value) => value as Self,
                    _ => value.mismatch(stringify!($ty)),
                }
            }
        }

        impl Element for $ty {
            #[inline]
            fn element_bytes(&self) -> Option<u32> {
                Scalar::$scalar.size().filter(|_| Scalar::$scalar != Scalar::Char || self.to_value().fits_udon())
            }
        }
    )*};
}

primitives! {
    bool: Bool as Bool, char: Char as Char,
    i8: I8 as Int, i16: I16 as Int, i32: I32 as Int, i64: I64 as Int,
    u8: U8 as Int, u16: U16 as Int, u32: U32 as Int, u64: U64 as Int,
    f32: F32 as Float, f64: F64 as Float,
}

impl Data for String {
    fn ty(_: &ClassIds) -> Type {
        Type::one(Kind::Scalar(Scalar::String))
    }

    fn to_value(&self) -> Value {
        Value::Text(self.clone())
    }

    fn from_value(value: &Value) -> Self {
        match value {
            Value::Text(text) => text.clone(),
            _ => value.mismatch("String"),
        }
    }

    fn is(&self, value: &Value) -> bool {
        matches!(value, Value::Text(text) if text == self)
    }
}

impl Element for String {
    const ENTRY_BYTES: u32 = 4;

    fn element_bytes(&self) -> Option<u32> {
        Some(self.len().try_into().unwrap_or(u32::MAX))
    }
}

impl<C: Class> Data for Link<C> {
    fn ty(classes: &ClassIds) -> Type {
        Type::one(Kind::Link(classes.of::<C>()))
    }

    fn to_value(&self) -> Value {
        Value::Link(self.id())
    }

    fn from_value(value: &Value) -> Self {
        Option::from_value(value).unwrap_or_default()
    }
}

impl<C: Class> Data for Option<Link<C>> {
    fn ty(classes: &ClassIds) -> Type {
        Type::one(Kind::OptionalLink(classes.of::<C>()))
    }

    fn to_value(&self) -> Value {
        self.unwrap_or_default().to_value()
    }

    fn from_value(value: &Value) -> Self {
        match value {
            Value::Link(id) => id.map(Link::from_id),
            _ => value.mismatch("Link"),
        }
    }
}

impl Data for Callback {
    fn ty(_: &ClassIds) -> Type {
        Type::one(Kind::Callback)
    }

    fn to_value(&self) -> Value {
        Value::Callback(*self)
    }

    fn from_value(value: &Value) -> Self {
        match value {
            Value::Callback(callback) => *callback,
            _ => value.mismatch("Callback"),
        }
    }
}

impl<T: Data> Data for Vec<T> {
    fn ty(classes: &ClassIds) -> Type {
        Type { shape: Shape::List, ..T::ty(classes) }
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Self {
        items(value).iter().map(T::from_value).collect()
    }

    fn is(&self, value: &Value) -> bool {
        let items = items(value);
        self.len() == items.len() && self.iter().zip(items).all(|(item, value)| item.is(value))
    }
}

impl<T: Data, const N: usize> Data for [T; N] {
    fn ty(classes: &ClassIds) -> Type {
        Type { shape: Shape::Array, ..T::ty(classes) }
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Self {
        std::array::from_fn(|index| T::from_value(&items(value)[index]))
    }
}

fn items(value: &Value) -> &[Value] {
    match value {
        Value::List(items) => items,
        _ => value.mismatch("list"),
    }
}

/// The table entry of an enum.
pub fn enum_type(name: &str, variants: &[&str]) -> Type {
    let variants = variants.iter().map(|&variant| variant.to_owned()).collect();
    Type::one(Kind::Enum(EnumTable { name: name.to_owned(), variants }))
}
