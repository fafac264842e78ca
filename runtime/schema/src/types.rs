use crate::{ClassId, Schema};
use std::ops::RangeInclusive;

macro_rules! scalars {
    ($($variant:ident $name:literal,)*) => {
        /// A type that Udon can sync.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Scalar {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Scalar {
            /// The type's name in Rust.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The type with this name in Rust.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

scalars! {
    Bool "bool", Char "char", String "String", Url "Url",
    I8 "i8", I16 "i16", I32 "i32", I64 "i64", U8 "u8", U16 "u16", U32 "u32", U64 "u64",
    F32 "f32", F64 "f64",
    Vector2 "Vector2", Vector3 "Vector3", Vector4 "Vector4", Quaternion "Quaternion",
    Color "Color", Color32 "Color32",
}

impl Scalar {
    /// The size in bytes, for every type but text.
    pub const fn size(self) -> Option<u32> {
        Some(match self {
            Self::String | Self::Url => return None,
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::Char | Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 | Self::Color32 => 4,
            Self::I64 | Self::U64 | Self::F64 | Self::Vector2 => 8,
            Self::Vector3 => 12,
            Self::Vector4 | Self::Quaternion | Self::Color => 16,
        })
    }

    /// The values of an integer type.
    pub const fn range(self) -> Option<RangeInclusive<i128>> {
        let Some(size) = self.size() else { return None };
        let values = 256_i128.saturating_pow(size);
        match self {
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => Some(-values / 2..=values / 2 - 1),
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => Some(0..=values - 1),
            _ => None,
        }
    }

    /// Whether Udon can interpolate the type.
    pub const fn interpolates(self) -> bool {
        !matches!(self, Self::Bool | Self::Char | Self::String | Self::Url | Self::Vector4)
    }
}

/// A field-less enum. Its values travel as positions in `variants`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnumTable {
    /// The enum's name.
    pub name: String,
    /// The variants' names, as declared.
    pub variants: Vec<String>,
}

/// The type of one value, or of each element of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A built-in value.
    Scalar(Scalar),
    /// A field-less enum.
    Enum(EnumTable),
    /// `Link<T>`.
    Link(ClassId),
    /// `Option<Link<T>>`.
    OptionalLink(ClassId),
    /// A handler of some behaviour.
    Callback,
}

/// How many values a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `T`.
    One,
    /// `Vec<T>`.
    List,
    /// `[T; N]`.
    Array,
}

/// The type of a field or of a network parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    /// One value or several.
    pub shape: Shape,
    /// What each value is.
    pub kind: Kind,
}

impl Type {
    /// A single value of `kind`.
    pub const fn one(kind: Kind) -> Self {
        Self { shape: Shape::One, kind }
    }

    /// The type as Rust spells it, without an array's length.
    pub fn spelling(&self, schema: &Schema) -> String {
        let element = match &self.kind {
            Kind::Scalar(scalar) => scalar.name().to_owned(),
            Kind::Enum(table) => table.name.clone(),
            Kind::Callback => "Callback".to_owned(),
            Kind::Link(class) => format!("Link<{}>", schema[*class].name),
            Kind::OptionalLink(class) => format!("Option<Link<{}>>", schema[*class].name),
        };
        match self.shape {
            Shape::One => element,
            Shape::List => format!("Vec<{element}>"),
            Shape::Array => format!("[{element}; _]"),
        }
    }
}
