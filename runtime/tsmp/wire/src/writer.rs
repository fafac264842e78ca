//! Writes a payload.

use crate::payload::{CALL, MAJOR_VERSION, VARIABLES};
use crate::{Error, Value, ValueType, Wire};

pub(crate) const PAYLOAD_HEAD: usize = 8;
pub(crate) const MESSAGE_HEAD: usize = 8;
/// A message's head and its count of variables.
pub(crate) const VARIABLES_HEAD: usize = MESSAGE_HEAD + 2;
pub(crate) const ENTRY_HEAD: usize = 7;

/// Writes a payload into a buffer, which it clears first and which can be used again.
///
/// ```
/// # use sanuki_wire::*;
/// let mut payload = Vec::new();
/// let mut writer = Writer::new(&mut payload, 7);
/// writer.variable(3, variable_hash("ScoreBoard", "score"), &42);
/// writer.finish()?;
/// assert_eq!(payload.len(), 29);
/// # Ok::<(), Error>(())
/// ```
pub struct Writer<'a> {
    out: &'a mut Vec<u8>,
    sequence: u16,
    messages: u16,
    open: Option<Open>,
    has_long_call: bool,
}

/// A message of variables that can take more.
#[derive(Clone, Copy)]
struct Open {
    network_id: u16,
    start: usize,
    count: u16,
}

// Counts and lengths are cut to two bytes. If that loses anything, `finish` refuses the whole.
impl<'a> Writer<'a> {
    /// Begins the payload of the frame with this index.
    #[inline]
    pub fn new(out: &'a mut Vec<u8>, frame_index: u32) -> Self {
        out.clear();
        out.extend_from_slice(&[MAJOR_VERSION, 0, 0, 0]);
        out.extend_from_slice(&frame_index.to_le_bytes());
        Self { out, sequence: frame_index as u16, messages: 0, open: None, has_long_call: false }
    }

    /// Adds a variable. It shares a message with the last one if their network IDs are the same.
    #[inline]
    pub fn variable<T: Wire>(&mut self, network_id: u16, hash: u32, value: &T) {
        self.entry(network_id, hash, T::value_type(), value);
    }

    /// The same, for a value of any type.
    pub fn value(&mut self, network_id: u16, hash: u32, value: &Value) {
        let (ty, value) = value.parts();
        self.entry(network_id, hash, ty, value);
    }

    #[inline(always)]
    pub(crate) fn entry(
        &mut self,
        network_id: u16,
        hash: u32,
        ty: ValueType,
        value: &(impl Wire + ?Sized),
    ) {
        match &mut self.open {
            Some(open) if open.network_id == network_id => open.count = open.count.wrapping_add(1),
            _ => {
                self.open =
                    Some(Open { network_id, start: self.begin(network_id, VARIABLES), count: 1 })
            }
        }
        let [a, b, c, d] = hash.to_le_bytes();
        self.sized([a, b, c, d, ty as u8, 0, 0], value);
    }

    /// Adds a call, with exactly these arguments.
    pub fn call(&mut self, network_id: u16, hash: u32, arguments: &[Value]) {
        let start = self.begin(network_id, CALL);
        self.out.truncate(start + MESSAGE_HEAD);
        self.out.extend(hash.to_le_bytes());
        self.out.push(arguments.len() as u8);
        self.has_long_call |= arguments.len() > u8::MAX.into();
        for (ty, value) in arguments.iter().map(Value::parts) {
            self.sized([ty as u8, 0, 0], value);
        }
        self.set_length(start + MESSAGE_HEAD);
    }

    /// Makes the next variable begin a message of its own.
    #[inline]
    pub fn end_message(&mut self) {
        if let Some(Open { start, count, .. }) = self.open.take() {
            let length = (self.out.len() - start - MESSAGE_HEAD) as u16;
            let both = u32::from(length) | u32::from(count) << 16;
            self.out[start + MESSAGE_HEAD - 2..][..4].copy_from_slice(&both.to_le_bytes());
        }
    }

    /// Completes the payload, and returns how many messages it has.
    #[inline]
    pub fn finish(mut self) -> Result<u16, Error> {
        self.end_message();
        self.out[2..4].copy_from_slice(&self.messages.to_le_bytes());
        let fits = self.out.len() <= u16::MAX.into() && !self.has_long_call;
        if fits { Ok(self.messages) } else { Err(Error::TooLong) }
    }

    /// The payload's length once a variable of this many bytes is added.
    pub(crate) fn length_with(&self, network_id: u16, value_bytes: usize) -> usize {
        let shares = self.open.is_some_and(|open| open.network_id == network_id);
        self.out.len() + if shares { 0 } else { VARIABLES_HEAD } + ENTRY_HEAD + value_bytes
    }

    /// Writes a head with room for a count, and returns where it starts.
    #[inline(always)]
    fn begin(&mut self, network_id: u16, kind: u8) -> usize {
        self.end_message();
        self.messages = self.messages.wrapping_add(1);
        let (start, [a, b], [c, d]) =
            (self.out.len(), network_id.to_le_bytes(), self.sequence.to_le_bytes());
        self.out.extend_from_slice(&[a, b, kind, 0, c, d, 0, 0, 0, 0]);
        start
    }

    /// Writes a head that ends with room for the value's length, and then the value.
    #[inline(always)]
    fn sized<const N: usize>(&mut self, head: [u8; N], value: &(impl Wire + ?Sized)) {
        self.out.extend_from_slice(&head);
        let start = self.out.len();
        value.write(self.out);
        self.set_length(start);
    }

    #[inline(always)]
    fn set_length(&mut self, start: usize) {
        let length = (self.out.len() - start) as u16;
        self.out[start - 2..start].copy_from_slice(&length.to_le_bytes());
    }
}
