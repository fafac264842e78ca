//! TSMP carries variables and calls in video frames. This crate makes and reads those frames, and
//! knows nothing of behaviours.
//!
//! ```
//! # use sanuki_wire::*;
//! let shape = Shape::new(1280, 720, Format::Rgb)?;
//! let score = Row::new::<i32>(3, variable_hash("ScoreBoard", "score"));
//! let mut sender = Sender::new(Settings::new(Grid::fit(shape, 8)?), vec![score]);
//! let frame = sender.encode(0.0, |_, out| out.if_changed(&42))?.unwrap();
//!
//! let mut pixels = vec![0; shape.bytes()];
//! Painter::default().draw(frame, shape, &mut pixels)?;
//!
//! let mut reader = Reader::default();
//! let frame = reader.read(shape, &pixels)?;
//! let (network_id, variable) = Payload::parse(&frame.payload)?.variables().next().unwrap();
//! assert_eq!((network_id, variable.hash, variable.value.get()), (3, score.hash, Some(42)));
//! # Ok::<(), Error>(())
//! ```

mod cursor;
mod error;
mod header;
mod payload;
mod raster;
mod receiver;
mod sender;
mod value;
mod writer;

pub use cursor::Cursor;
pub use error::Error;
pub use header::{Frame, Header, Version};
pub use payload::{Body, Call, Message, Payload, Variable, Variables};
pub use raster::{Background, Format, Grid, Painter, Reader, Shape};
pub use receiver::{Receiver, Skip};
pub use sender::{Offer, Offered, Row, Sender, SenderCounts, Settings};
pub use value::{Element, RawValue, Value, ValueType, Wire};
pub use writer::Writer;

/// TSMP's hash of a name: 32-bit FNV-1a, except that the empty string gives 0.
pub fn stable_hash(name: &str) -> u32 {
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    if name.is_empty() { 0 } else { name.bytes().fold(2_166_136_261, mix) }
}

/// The hash of a field, from the full C# name of its concrete class and from its key.
pub fn variable_hash(class: &str, key: &str) -> u32 {
    stable_hash(&format!("{class}.{key}"))
}
