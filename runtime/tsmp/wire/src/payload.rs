//! Reads a payload. All of it is checked before any is handed out.

use crate::{Cursor, Error, RawValue, ValueType, stable_hash};
use std::iter;

pub(crate) const MAJOR_VERSION: u8 = 1;
pub(crate) const VARIABLES: u8 = 1;
pub(crate) const CALL: u8 = 2;

/// A well-formed payload.
#[derive(Clone, Copy, Debug)]
pub struct Payload<'a> {
    messages: Cursor<'a>,
}

/// What a payload says to one object.
#[derive(Clone, Copy, Debug)]
pub struct Message<'a> {
    /// The object's network ID.
    pub network_id: u16,
    /// What it says.
    pub body: Body<'a>,
}

/// The two kinds of message.
#[derive(Clone, Copy, Debug)]
pub enum Body<'a> {
    /// New values.
    Variables(Variables<'a>),
    /// A call.
    Call(Call<'a>),
}

/// The variables of one message.
#[derive(Clone, Copy, Debug)]
pub struct Variables<'a>(Cursor<'a>);

/// A new value for a field.
#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    /// See [`variable_hash`](crate::variable_hash).
    pub hash: u32,
    /// The value.
    pub value: RawValue<'a>,
}

/// A call of a method.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The [`stable_hash`] of the method's name.
    pub hash: u32,
    arguments: Cursor<'a>,
}

impl<'a> Payload<'a> {
    /// Checks a payload. It allocates nothing.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut cursor = Cursor(bytes);
        let [major, _minor, low, high, ..] = cursor.array::<8>().ok_or(Error::Truncated)?;
        if major != MAJOR_VERSION {
            return Err(Error::PayloadType);
        }
        let messages = cursor;
        for _ in 0..u16::from_le_bytes([low, high]) {
            let (count, Message { body, .. }) = next_message(&mut cursor)?;
            match body {
                Body::Variables(variables) => check_values::<4>(count, variables.0)?,
                Body::Call(call) => check_values::<0>(count, call.arguments)?,
            }
        }
        finished(cursor).map(|()| Self { messages })
    }

    /// The messages, in order.
    #[inline]
    pub fn messages(mut self) -> impl Iterator<Item = Message<'a>> {
        iter::from_fn(move || Some(next_message(&mut self.messages).ok()?.1))
    }

    /// The variables of every message, each with its network ID.
    #[inline]
    pub fn variables(self) -> impl Iterator<Item = (u16, Variable<'a>)> {
        let (mut messages, mut network_id, mut variables) =
            (self.messages(), 0, Variables(Cursor(&[])));
        iter::from_fn(move || {
            while variables.0.0.is_empty() {
                if let Message { network_id: next, body: Body::Variables(body) } =
                    messages.next()?
                {
                    (network_id, variables) = (next, body);
                }
            }
            Some((network_id, variables.next()?))
        })
    }
}

impl<'a> Iterator for Variables<'a> {
    type Item = Variable<'a>;

    #[inline]
    fn next(&mut self) -> Option<Variable<'a>> {
        Some(Variable { hash: self.0.u32()?, value: next_value(&mut self.0).ok()? })
    }
}

impl<'a> Call<'a> {
    /// The arguments as they are on the wire, the name and the event ID included.
    pub fn arguments(mut self) -> impl Iterator<Item = RawValue<'a>> {
        iter::from_fn(move || next_value(&mut self.arguments).ok())
    }

    /// The method's name, if the first argument is that.
    pub fn name(self) -> Option<String> {
        let name: String = self.arguments().next()?.get()?;
        (!name.is_empty() && stable_hash(&name) == self.hash).then_some(name)
    }

    /// The number that repeats of this call share, if the second argument is one.
    pub fn event_id(self) -> Option<i32> {
        self.arguments().nth(1)?.get().filter(|&id| id > 0)
    }
}

/// With the number of its variables or arguments.
#[inline(always)]
fn next_message<'a>(cursor: &mut Cursor<'a>) -> Result<(u16, Message<'a>), Error> {
    let [low, high, kind, .., short, long] = cursor.array::<8>().ok_or(Error::Truncated)?;
    let length = u16::from_le_bytes([short, long]);
    let mut body = Cursor(cursor.bytes(length.into()).ok_or(Error::Truncated)?);
    let (count, body) = match kind {
        VARIABLES => (body.u16().ok_or(Error::Truncated)?, Body::Variables(Variables(body))),
        CALL => {
            let (hash, count) = body.u32().zip(body.u8()).ok_or(Error::Truncated)?;
            (count.into(), Body::Call(Call { hash, arguments: body }))
        }
        _ => return Err(Error::MessageType(kind)),
    };
    Ok((count, Message { network_id: u16::from_le_bytes([low, high]), body }))
}

#[inline(always)]
fn next_value<'a>(cursor: &mut Cursor<'a>) -> Result<RawValue<'a>, Error> {
    let [id, low, high] = cursor.array().ok_or(Error::Truncated)?;
    let ty = ValueType::from_id(id).ok_or(Error::ValueType(id))?;
    let bytes = cursor.bytes(u16::from_le_bytes([low, high]).into()).ok_or(Error::Truncated)?;
    Ok(RawValue { ty, bytes })
}

/// Each value comes after a hash of `KEY` bytes.
#[inline(always)]
fn check_values<const KEY: usize>(count: u16, mut values: Cursor<'_>) -> Result<(), Error> {
    for _ in 0..count {
        values.array::<KEY>().ok_or(Error::Truncated)?;
        let value = next_value(&mut values)?;
        if !value.ty.allows(value.bytes.len()) {
            return Err(Error::ValueLength);
        }
    }
    finished(values)
}

fn finished(cursor: Cursor<'_>) -> Result<(), Error> {
    if cursor.0.is_empty() { Ok(()) } else { Err(Error::TrailingBytes) }
}
