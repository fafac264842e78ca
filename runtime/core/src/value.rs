use std::fmt;

/// A field's or an argument's value, apart from its Rust type.
///
/// Floats compare by their bits, so that a NaN equals itself and a snapshot of one is no change.
#[derive(Clone, Debug)]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// Any integer, or the position of an enum's variant.
    Int(i128),
    /// An `f32` or an `f64`.
    Float(f64),
    /// A `char`.
    Char(char),
    /// A `String` or a `Url`.
    Text(String),
    /// A vector, quaternion or colour. Unused components are zero.
    Vector([f32; 4]),
    /// The id inside a link, if it is set.
    Link(Option<u32>),
    /// A handler of some behaviour.
    Callback(crate::Callback),
    /// A `Vec` or an array.
    List(Vec<Value>),
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Char(a), Self::Char(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Vector(a), Self::Vector(b)) => a.map(f32::to_bits) == b.map(f32::to_bits),
            (Self::Link(a), Self::Link(b)) => a == b,
            (Self::Callback(a), Self::Callback(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Value {
    /// Whether Udon can hold the value. Its `char` is one UTF-16 unit, narrower than Rust's.
    pub fn fits_udon(&self) -> bool {
        match self {
            Self::Char(char) => char.len_utf16() == 1,
            Self::List(items) => items.iter().all(Self::fits_udon),
            _ => true,
        }
    }

    /// Stops a conversion that the class tables rule out.
    #[doc(hidden)]
    pub fn mismatch(&self, expected: &str) -> ! {
        unreachable!("{self} was given to a field of type {expected}")
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Char(value) => write!(f, "{value:?}"),
            Self::Text(value) => write!(f, "{value:?}"),
            Self::Vector([x, y, z, w]) => write!(f, "({x}, {y}, {z}, {w})"),
            Self::Link(Some(id)) => write!(f, "#{id}"),
            Self::Callback(callback) => write!(f, "a handler of #{}", callback.component.0),
            Self::Link(None) => f.write_str("unset"),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
        }
    }
}
