//! Values as JSON. They carry no types, since the C# that reads them knows what it expects.
//!
//! A `char` and an enum's position are numbers, a float is `{"f": bits}`, a link is `{"id": id}`,
//! and a struct is a list of its fields, the public ones first. `{}` could be anything.

use crate::client::inspect::plain;
use crate::{Callback, Client, Link, Payload, Value, schema};
use std::any::Any;
use std::fmt::{self, Display, Write};

const UNKNOWN: &str = "{}";

/// A value that a tape can hold.
pub trait Taped {
    /// It as JSON.
    fn taped(&self) -> String;
}

/// Text as JSON.
pub struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for symbol in self.0.chars() {
            match symbol {
                '"' | '\\' | ..' ' => write!(f, "\\u{:04x}", u32::from(symbol))?,
                _ => f.write_char(symbol)?,
            }
        }
        f.write_char('"')
    }
}

macro_rules! taped {
    ($($($ty:ty),* => |$value:ident| $json:expr;)*) => {$($(
        impl Taped for $ty {
            fn taped(&self) -> String {
                let $value = self;
                $json.to_string()
            }
        }
    )*)*};
}

taped! {
    bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => |value| value;
    char => |value| u32::from(*value);
    f32 => |value| f64::from(*value).taped();
    f64 => |value| format_args!("{{\"f\":{}}}", value.to_bits());
    str, String => |value| Text(value);
    () => |_unit| "null";
}

impl<T: Taped + ?Sized> Taped for &T {
    fn taped(&self) -> String {
        T::taped(self)
    }
}

impl<T: Taped> Taped for [T] {
    fn taped(&self) -> String {
        list(self.iter().map(T::taped))
    }
}

impl<T: Taped> Taped for Vec<T> {
    fn taped(&self) -> String {
        self[..].taped()
    }
}

impl<T: Taped> Taped for Option<T> {
    fn taped(&self) -> String {
        self.as_ref().map_or(().taped(), T::taped)
    }
}

impl<C> Taped for Link<C> {
    fn taped(&self) -> String {
        link(self.id())
    }
}

fn link(id: Option<u32>) -> String {
    id.map_or(().taped(), |id| format!("{{\"id\":{id}}}"))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

impl Client {
    /// An event's arguments, with commas between.
    pub(crate) fn taped_arguments(&self, payload: &dyn Payload) -> String {
        payload.values().iter().map(|value| self.taped(value)).collect::<Vec<_>>().join(",")
    }

    pub(crate) fn taped_option(&self, value: Option<&Value>) -> String {
        value.map_or(().taped(), |value| self.taped(value))
    }

    pub(crate) fn taped(&self, value: &Value) -> String {
        match value {
            Value::Bool(value) => value.taped(),
            Value::Int(value) => value.to_string(),
            Value::Float(value) => value.taped(),
            Value::Char(value) => value.taped(),
            Value::Text(value) => value.taped(),
            Value::Vector(components) => components.taped(),
            Value::Link(id) => link(*id),
            Value::Callback(Callback { component, method }) => {
                let info = self.scene[*component].class;
                let class = schema()[schema().lineage(info.id())[method.position().0]].path();
                let (id, method) = (component.0, &info.method(*method).name);
                format!("{{\"id\":{id},\"class\":\"{class}\",\"method\":\"{method}\"}}")
            }
            Value::List(items) => list(items.iter().map(|item| self.taped(item))),
        }
    }
}

/// Lets generated code tape a value of any type: `(&&&Probe(&value)).json()` finds the best of the
/// three traits below.
pub struct Probe<'a, T: ?Sized>(pub &'a T);

/// For a type that is [`Taped`].
pub trait ViaTaped {
    /// The value as JSON.
    fn json(&self) -> String;
}

impl<T: Taped + ?Sized> ViaTaped for &&Probe<'_, T> {
    fn json(&self) -> String {
        self.0.taped()
    }
}

/// For a generic type, which may turn out to be a plain one.
pub trait ViaAny {
    /// The value as JSON.
    fn json(&self) -> String;
}

impl<T: Any + Send> ViaAny for &Probe<'_, T> {
    fn json(&self) -> String {
        plain(self.0)
            .map_or(UNKNOWN.to_owned(), |value| Client::default().taped_option(value.as_ref()))
    }
}

/// For any other.
pub trait ViaNothing {
    /// The value as JSON.
    fn json(&self) -> String {
        UNKNOWN.to_owned()
    }
}

impl<T: ?Sized> ViaNothing for Probe<'_, T> {}

/// A constant of one of the engine's types. Reading it runs no code that could record it.
pub struct Constant {
    /// The type's name in C#.
    pub owner: &'static str,
    /// Its own.
    pub name: &'static str,
    /// It as JSON.
    pub value: fn() -> String,
}

inventory::collect!(Constant);

impl Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", Text(self.owner), Text(self.name), (self.value)())
    }
}
