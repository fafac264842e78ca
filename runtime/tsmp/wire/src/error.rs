use std::{error, fmt};

/// Why a frame could not be made or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Error {
    /// A side of the picture is zero, or over 16,384 pixels.
    PictureSize,
    /// The buffer is not as long as its shape says.
    BufferLength,
    /// The picture has too few blocks for a header and a payload.
    TooFewBlocks,
    /// The header does not begin with `TSMP`.
    NoHeader,
    /// The header has a size or a version that is unknown.
    HeaderVersion,
    /// The header is damaged.
    HeaderChecksum,
    /// The payload is drawn with a codec other than Luma4.
    Codec(u16),
    /// The payload is of an unknown type or version.
    PayloadType,
    /// The payload does not fit in the picture.
    OutsidePicture,
    /// The payload is damaged.
    PayloadChecksum,
    /// The payload has no checksum, and the receiver requires one.
    NoChecksum,
    /// Something in the payload runs past its end.
    Truncated,
    /// Bytes remain after the last thing that was counted.
    TrailingBytes,
    /// A message is of an unknown type.
    MessageType(u8),
    /// A value is of an unknown type.
    ValueType(u8),
    /// A value has a length that its type cannot have.
    ValueLength,
    /// A value was offered for a row of another type.
    WrongType,
    /// A value or a payload is over 65,535 bytes, or a call has over 255 arguments.
    TooLong,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PictureSize => "each side of a picture is from 1 to 16,384 pixels",
            Self::BufferLength => "the buffer does not match the picture's size and format",
            Self::TooFewBlocks => "the picture is under 38 blocks wide or 7 high",
            Self::NoHeader => "there is no TSMP header",
            Self::HeaderVersion => "the header is of an unknown version",
            Self::HeaderChecksum => "the header fails its checksum",
            Self::Codec(id) => return write!(f, "codec {id} is not supported; only Luma4 is"),
            Self::PayloadType => "the payload is of an unknown type or version",
            Self::OutsidePicture => "the payload does not fit in the picture",
            Self::PayloadChecksum => "the payload fails its checksum",
            Self::NoChecksum => "the payload has no checksum",
            Self::Truncated => "the payload is cut short",
            Self::TrailingBytes => "the payload has bytes left over",
            Self::MessageType(id) => return write!(f, "message type {id} is unknown"),
            Self::ValueType(id) => return write!(f, "value type {id} is unknown"),
            Self::ValueLength => "a value has the wrong length for its type",
            Self::WrongType => "a value was offered for a row of another type",
            Self::TooLong => {
                "a value or a payload is over 65,535 bytes, or a call has over 255 arguments"
            }
        })
    }
}

impl error::Error for Error {}
