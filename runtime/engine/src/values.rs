//! How the engine's values are synced, and URLs.

use crate::{Color, Color32, Quaternion, Vector2, Vector3, Vector4, external};
use sanuki_core::__private::{ClassIds, Data, Element, Kind, Scalar, Type};
use sanuki_core::{Value, wire};
use std::fmt;

macro_rules! syncable {
    ($($name:ident { $($field:ident $index:literal),* })*) => {$(
        impl Data for $name {
            fn ty(_: &ClassIds) -> Type {
                Type::one(Kind::Scalar(Scalar::$name))
            }

            fn to_value(&self) -> Value {
                let mut components = [0.0; 4];
                $(components[$index] = self.$field.into();)*
                Value::Vector(components)
            }

            fn from_value(value: &Value) -> Self {
                match value {
                    Value::Vector(components) => Self { $($field: components[$index] as _),* },
                    _ => value.mismatch(stringify!($name)),
                }
            }
        }

        impl Element for $name {
            fn element_bytes(&self) -> Option<u32> {
                Scalar::$name.size()
            }
        }
    )*};
}

syncable! {
    Vector2 { x 0, y 1 }
    Vector3 { x 0, y 1, z 2 }
    Vector4 { x 0, y 1, z 2, w 3 }
    Quaternion { x 0, y 1, z 2, w 3 }
    Color { r 0, g 1, b 2, a 3 }
    Color32 { r 0, g 1, b 2, a 3 }
}

macro_rules! transmittable {
    ($($name:ident $length:literal { $($field:ident),* })*) => {$(
        impl wire::Element for $name {
            const TYPES: (wire::ValueType, wire::ValueType) = <[f32; $length]>::TYPES;
            const SIZE: usize = <[f32; $length]>::SIZE;

            fn put(self, bytes: &mut [u8]) {
                [$(self.$field),*].put(bytes);
            }

            fn take(bytes: &[u8]) -> Self {
                let [$($field),*] = wire::Element::take(bytes);
                Self { $($field),* }
            }
        }
    )*};
}

transmittable! {
    Vector2 2 { x, y }
    Vector3 3 { x, y, z }
    Quaternion 4 { x, y, z, w }
}

/// A URL. Udon cannot build one from a string, so it comes from the inspector, an input field or
/// another player. The default is empty.
#[doc(alias = "VRCUrl")]
#[external(name = "VRC.SDKBase.VRCUrl", kind = value)]
#[derive(Clone, Default, Eq)]
pub struct Url {
    text: String,
}

#[external]
impl Url {
    /// The URL as text.
    #[member(method = "Get")]
    pub fn get(&self) -> String {
        self.text.clone()
    }

    /// No URL, as a field has until it is set.
    #[allow(clippy::should_implement_trait, reason = "the export needs a member for `Default`")]
    #[member(property = "Empty")]
    pub fn default() -> Self {
        Default::default()
    }

    pub(crate) fn typed(text: String) -> Self {
        Self { text }
    }
}

// By a member and not derived, so that comparing can be exported.
impl PartialEq for Url {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl fmt::Debug for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl Data for Url {
    fn ty(_: &ClassIds) -> Type {
        Type::one(Kind::Scalar(Scalar::Url))
    }

    fn to_value(&self) -> Value {
        self.text.to_value()
    }

    fn from_value(value: &Value) -> Self {
        Self { text: String::from_value(value) }
    }
}

impl Element for Url {
    const ENTRY_BYTES: u32 = String::ENTRY_BYTES;

    fn element_bytes(&self) -> Option<u32> {
        self.text.element_bytes()
    }
}
