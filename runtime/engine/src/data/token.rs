use super::{DataDictionary, DataList};
use crate::external;
use sanuki_core::Link;
use sanuki_core::tape::Taped;

/// What a [`DataToken`] holds. The simulator makes only the kinds that it has constructors for.
#[external(name = "VRC.SDK3.Data.TokenType")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is a type's name")]
pub enum TokenType {
    Null,
    Boolean,
    SByte,
    Byte,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Float,
    Double,
    String,
    DataList,
    DataDictionary,
    Reference,
    Error,
}

/// One value of any kind. A list or a dictionary in it is shared, and not copied.
///
/// Reading it as a kind that it does not hold is a fault.
#[external(name = "VRC.SDK3.Data.DataToken", kind = value)]
#[derive(Clone, Debug)]
pub struct DataToken {
    pub(super) held: Held,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Held {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    String(String),
    List(Link<DataList>),
    Dictionary(Link<DataDictionary>),
}

impl Taped for Held {
    fn taped(&self) -> String {
        format!("{self:?}").taped()
    }
}

#[external]
impl DataToken {
    /// A `bool`.
    #[member(constructor)]
    pub fn of_bool(value: bool) -> Self {
        Self { held: Held::Boolean(value) }
    }

    /// An `int`.
    #[member(constructor)]
    pub fn of_int(value: i32) -> Self {
        Self { held: Held::Int(value) }
    }

    /// A `long`.
    #[member(conversion)]
    pub fn of_long(value: i64) -> Self {
        Self { held: Held::Long(value) }
    }

    /// A `float`.
    #[member(constructor)]
    pub fn of_float(value: f32) -> Self {
        Self { held: Held::Float(value) }
    }

    /// A `double`.
    #[member(conversion)]
    pub fn of_double(value: f64) -> Self {
        Self { held: Held::Double(value) }
    }

    /// Text.
    #[member(constructor)]
    pub fn of_string(value: &str) -> Self {
        Self { held: Held::String(value.to_owned()) }
    }

    /// A list.
    #[member(constructor)]
    pub fn of_list(list: Link<DataList>) -> Self {
        Self { held: Held::List(list) }
    }

    /// A dictionary.
    #[member(constructor)]
    pub fn of_dictionary(dictionary: Link<DataDictionary>) -> Self {
        Self { held: Held::Dictionary(dictionary) }
    }

    /// Its kind.
    #[member(property = "TokenType")]
    pub fn token_type(&self) -> TokenType {
        match self.held {
            Held::Null => TokenType::Null,
            Held::Boolean(_) => TokenType::Boolean,
            Held::Int(_) => TokenType::Int,
            Held::Long(_) => TokenType::Long,
            Held::Float(_) => TokenType::Float,
            Held::Double(_) => TokenType::Double,
            Held::String(_) => TokenType::String,
            Held::List(_) => TokenType::DataList,
            Held::Dictionary(_) => TokenType::DataDictionary,
        }
    }

    /// Whether it holds a number of any kind.
    #[member(property = "IsNumber")]
    pub fn is_number(&self) -> bool {
        matches!(self.held, Held::Int(_) | Held::Long(_) | Held::Float(_) | Held::Double(_))
    }

    /// That number. Those from JSON are all doubles.
    #[member(property = "Number")]
    pub fn number(&self) -> f64 {
        match self.held {
            Held::Int(value) => value.into(),
            Held::Long(value) => value as f64,
            Held::Float(value) => value.into(),
            Held::Double(value) => value,
            _ => self.is_not("a number"),
        }
    }

    /// Its `bool`.
    #[member(property = "Boolean")]
    pub fn boolean(&self) -> bool {
        if let Held::Boolean(value) = self.held { value } else { self.is_not("a bool") }
    }

    /// Its `int`.
    #[member(property = "Int")]
    pub fn int(&self) -> i32 {
        if let Held::Int(value) = self.held { value } else { self.is_not("an int") }
    }

    /// Its `long`.
    #[member(property = "Long")]
    pub fn long(&self) -> i64 {
        if let Held::Long(value) = self.held { value } else { self.is_not("a long") }
    }

    /// Its text.
    #[member(property = "String")]
    pub fn string(&self) -> String {
        if let Held::String(value) = &self.held { value.clone() } else { self.is_not("a string") }
    }

    /// Its list.
    #[member(property = "DataList")]
    pub fn data_list(&self) -> Link<DataList> {
        if let Held::List(list) = self.held { list } else { self.is_not("a list") }
    }

    /// Its dictionary.
    #[member(property = "DataDictionary")]
    pub fn data_dictionary(&self) -> Link<DataDictionary> {
        if let Held::Dictionary(entries) = self.held {
            entries
        } else {
            self.is_not("a dictionary")
        }
    }

    fn is_not(&self, kind: &str) -> ! {
        panic!("read a DataToken as {kind}, and its type is {:?}", self.token_type())
    }
}

impl From<bool> for DataToken {
    fn from(value: bool) -> Self {
        Self::of_bool(value)
    }
}

impl From<i32> for DataToken {
    fn from(value: i32) -> Self {
        Self::of_int(value)
    }
}

impl From<f32> for DataToken {
    fn from(value: f32) -> Self {
        Self::of_float(value)
    }
}

impl From<f64> for DataToken {
    fn from(value: f64) -> Self {
        Self::of_double(value)
    }
}

impl From<&str> for DataToken {
    fn from(value: &str) -> Self {
        Self::of_string(value)
    }
}
