//! The fifteen types of value.

use crate::Cursor;

/// A type that a variable can have.
pub trait Wire {
    /// Its type on the wire.
    fn value_type() -> ValueType
    where
        Self: Sized;

    /// The same, for a value whose Rust type is not known.
    fn own_type(&self) -> ValueType;

    /// Appends the value's bytes.
    fn write(&self, out: &mut Vec<u8>);

    /// Replaces the value, keeping its allocation. `bytes` has a length that the type allows.
    fn read(&mut self, bytes: &[u8]);
}

/// A value of fixed size, which also comes in arrays.
pub trait Element: Copy {
    /// Its type alone, and in an array.
    const TYPES: (ValueType, ValueType);
    /// Its size in bytes.
    const SIZE: usize;

    /// Fills `SIZE` bytes.
    fn put(self, bytes: &mut [u8]);

    /// Reads `SIZE` bytes.
    fn take(bytes: &[u8]) -> Self;
}

impl Element for bool {
    const TYPES: (ValueType, ValueType) = (ValueType::Bool, ValueType::BoolArray);
    const SIZE: usize = 1;

    #[inline]
    fn put(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }

    #[inline]
    fn take(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
}

impl Element for i32 {
    const TYPES: (ValueType, ValueType) = (ValueType::Int32, ValueType::Int32Array);
    const SIZE: usize = 4;

    #[inline]
    fn put(self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.to_le_bytes());
    }

    #[inline]
    fn take(bytes: &[u8]) -> Self {
        Self::from_le_bytes(bytes.as_chunks().0[0])
    }
}

impl Element for f32 {
    const TYPES: (ValueType, ValueType) = (ValueType::Float32, ValueType::Float32Array);
    const SIZE: usize = 4;

    #[inline]
    fn put(self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.to_le_bytes());
    }

    /// Infinities and NaNs become the largest float of their sign, and negative zero becomes zero.
    #[inline]
    fn take(bytes: &[u8]) -> Self {
        let raw = Self::from_le_bytes(bytes.as_chunks().0[0]);
        let magnitude = raw.abs();
        (if magnitude < Self::MAX { magnitude } else { Self::MAX }).copysign(raw) + 0.0
    }
}

macro_rules! vectors {
    ($($length:literal $one:ident $many:ident,)*) => {$(
        impl Element for [f32; $length] {
            const TYPES: (ValueType, ValueType) = (ValueType::$one, ValueType::$many);
            const SIZE: usize = 4 * $length;

            #[inline]
            fn put(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(self.map(f32::to_le_bytes).as_flattened());
            }

            #[inline]
            fn take(bytes: &[u8]) -> Self {
                let bytes = &bytes[..Self::SIZE];
                std::array::from_fn(|axis| f32::take(&bytes[4 * axis..]))
            }
        }
    )*};
}

vectors! {
    2 Vector2 Vector2Array,
    3 Vector3 Vector3Array,
    4 Quaternion QuaternionArray,
}

impl<T: Element> Wire for T {
    fn value_type() -> ValueType {
        T::TYPES.0
    }

    fn own_type(&self) -> ValueType {
        Self::value_type()
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        let bytes = &mut [0; 16][..T::SIZE];
        self.put(bytes);
        out.extend_from_slice(bytes);
    }

    #[inline]
    fn read(&mut self, bytes: &[u8]) {
        *self = T::take(bytes);
    }
}

impl<T: Element> Wire for Vec<T> {
    fn value_type() -> ValueType {
        T::TYPES.1
    }

    fn own_type(&self) -> ValueType {
        Self::value_type()
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + self.len() * T::SIZE, 0);
        out[start..].chunks_exact_mut(T::SIZE).zip(self).for_each(|(bytes, item)| item.put(bytes));
    }

    #[inline]
    fn read(&mut self, bytes: &[u8]) {
        self.clear();
        self.extend(bytes.chunks_exact(T::SIZE).map(T::take));
    }
}

impl Wire for Vec<u8> {
    fn value_type() -> ValueType {
        ValueType::RawBytes
    }

    fn own_type(&self) -> ValueType {
        Self::value_type()
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }

    #[inline]
    fn read(&mut self, bytes: &[u8]) {
        bytes.clone_into(self);
    }
}

impl Wire for String {
    fn value_type() -> ValueType {
        ValueType::UTF8String
    }

    fn own_type(&self) -> ValueType {
        Self::value_type()
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }

    /// A bad sequence reads as one `?`, and takes as many bytes as its first one announces.
    fn read(&mut self, mut bytes: &[u8]) {
        self.clear();
        while let Some(chunk) = bytes.utf8_chunks().next() {
            self.push_str(chunk.valid());
            bytes = &bytes[chunk.valid().len()..];
            let announced = match bytes.first() {
                None => return,
                Some(0xC2..=0xDF) => 2,
                Some(0xE0..=0xEF) => 3,
                Some(0xF0..=0xF4) => 4,
                Some(_) => 1,
            };
            self.push('?');
            bytes = bytes.get(announced..).unwrap_or(&bytes[1..]);
        }
    }
}

impl Wire for Vec<String> {
    fn value_type() -> ValueType {
        ValueType::UTF8StringArray
    }

    fn own_type(&self) -> ValueType {
        Self::value_type()
    }

    // A count or a length too large for two bytes makes the whole value too long, which is refused.
    fn write(&self, out: &mut Vec<u8>) {
        out.extend((self.len() as u16).to_le_bytes());
        for text in self {
            out.extend((text.len() as u16).to_le_bytes());
            text.write(out);
        }
    }

    /// An array that overruns its value reads as empty.
    fn read(&mut self, bytes: &[u8]) {
        let mut cursor = Cursor(bytes);
        let count = cursor.u16().unwrap_or(0).into();
        for position in 0..count {
            let Some(bytes) = cursor.counted() else { return self.clear() };
            self.resize_with(self.len().max(position + 1), String::new);
            self[position].read(bytes);
        }
        self.truncate(count);
    }
}

macro_rules! value_types {
    ($($id:literal $(#[$attr:meta])* $name:ident($ty:ty) $least:literal..=$most:literal by $step:literal,)*) => {
        /// A value's type, under TSMP's name for it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ValueType {
            $(#[doc = concat!("`", stringify!($ty), "`")] $name = $id,)*
        }

        impl ValueType {
            #[inline]
            pub(crate) fn from_id(id: u8) -> Option<Self> {
                match id {
                    $($id => Some(Self::$name),)*
                    _ => None,
                }
            }

            #[inline]
            pub(crate) fn allows(self, length: usize) -> bool {
                const LENGTHS: [(u16, u16, u16); 16] = [(0, 0, 1), $(($least, $most, $step),)*];
                let ((least, most, step), length) = (LENGTHS[self as usize], length as u16);
                length == least || ((least..=most).contains(&length) && (step == 1 || length % step == 0))
            }
        }

        /// A value of any type.
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(tag = "type", content = "value"))]
        pub enum Value {
            $(#[doc = concat!("`", stringify!($ty), "`")] $(#[$attr])* $name($ty),)*
        }

        impl Value {
            /// Its type, and itself as something to write.
            pub fn parts(&self) -> (ValueType, &dyn Wire) {
                match self {
                    $(Self::$name(value) => (ValueType::$name, value),)*
                }
            }
        }

        impl RawValue<'_> {
            /// The value, whatever its type.
            pub fn to_value(self) -> Value {
                match self.ty {
                    $(ValueType::$name => Value::$name(self.get().unwrap_or_default()),)*
                }
            }
        }
    };
}

value_types! {
    1 Bool(bool) 1..=1 by 1,
    2 Int32(i32) 4..=4 by 1,
    3 Float32(f32) 4..=4 by 1,
    4 Vector2([f32; 2]) 8..=8 by 1,
    5 Vector3([f32; 3]) 12..=12 by 1,
    6 Quaternion([f32; 4]) 16..=16 by 1,
    7 UTF8String(String) 0..=65_535 by 1,
    8 #[cfg_attr(feature = "serde", serde(with = "hex"))] RawBytes(Vec<u8>) 0..=65_535 by 1,
    9 BoolArray(Vec<bool>) 0..=65_535 by 1,
    10 Int32Array(Vec<i32>) 0..=65_535 by 4,
    11 Float32Array(Vec<f32>) 0..=65_535 by 4,
    12 Vector2Array(Vec<[f32; 2]>) 0..=65_535 by 8,
    13 Vector3Array(Vec<[f32; 3]>) 0..=65_535 by 12,
    14 QuaternionArray(Vec<[f32; 4]>) 0..=65_535 by 16,
    15 UTF8StringArray(Vec<String>) 2..=65_535 by 1,
}

/// A value inside a payload that has been checked.
#[derive(Clone, Copy, Debug)]
pub struct RawValue<'a> {
    pub(crate) ty: ValueType,
    pub(crate) bytes: &'a [u8],
}

impl<'a> RawValue<'a> {
    /// Its type.
    pub fn value_type(self) -> ValueType {
        self.ty
    }

    /// Its bytes.
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// The value, if it is a `T`.
    #[inline]
    pub fn get<T: Wire + Default>(self) -> Option<T> {
        let mut value = T::default();
        self.read_into(&mut value).then_some(value)
    }

    /// Replaces `target`, with no allocation if it has room. Returns whether the value is a `T`.
    #[inline]
    pub fn read_into<T: Wire>(self, target: &mut T) -> bool {
        let fits = self.ty == T::value_type();
        if fits {
            target.read(self.bytes);
        }
        fits
    }
}
