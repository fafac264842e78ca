//! The engine's syncable values.

use crate::external;
use sanuki_core::__private::{ClassIds, Data, Element, Kind, Scalar, Type};
use sanuki_core::Value;

/// A point or direction on a plane.
#[external(name = "UnityEngine.Vector2", kind = value)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector2 {
    /// Right.
    pub x: f32,
    /// Up.
    pub y: f32,
}

/// A point or direction in space, which is left-handed.
#[external(name = "UnityEngine.Vector3", kind = value)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector3 {
    /// Right.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// Forward.
    pub z: f32,
}

/// Four numbers.
#[external(name = "UnityEngine.Vector4", kind = value)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector4 {
    /// The first.
    pub x: f32,
    /// The second.
    pub y: f32,
    /// The third.
    pub z: f32,
    /// The fourth.
    pub w: f32,
}

/// A rotation. The default is all zeros, as in C#, which is not the identity.
#[external(name = "UnityEngine.Quaternion", kind = value)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quaternion {
    /// The first imaginary part.
    pub x: f32,
    /// The second.
    pub y: f32,
    /// The third.
    pub z: f32,
    /// The real part.
    pub w: f32,
}

/// A colour with channels from 0 to 1.
#[external(name = "UnityEngine.Color", kind = value)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

/// A colour with channels from 0 to 255.
#[external(name = "UnityEngine.Color32", kind = value)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color32 {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity.
    pub a: u8,
}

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

/// A URL. Udon cannot build one from a string, so it comes from the inspector, an input field or
/// another player. The default is empty.
#[doc(alias = "VRCUrl")]
#[external(name = "VRC.SDKBase.VRCUrl", kind = value)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
