//! Luma4: a frame as a grid of grey blocks, four bits to a block.

mod paint;
mod read;
mod recover;
mod sample;

pub use paint::{Background, Painter};
pub use read::Reader;

use crate::Error;

const CALIBRATION_ROW: usize = 1;
const HEADER_ROW: usize = 2;
const PAYLOAD_ROW: usize = 5;
/// The fewest columns with which the header fits its three rows.
const LEAST_COLUMNS: usize = 38;
const LONGEST_SIDE: usize = 16_384;

/// The grey of each symbol, as stored in the picture.
const LEVELS: [u8; 16] = [24, 38, 52, 66, 80, 94, 108, 122, 136, 150, 164, 178, 192, 206, 220, 232];

/// The bytes of one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One, of full range.
    Grey = 1,
    /// Red, green and blue.
    Rgb = 3,
    /// The same and alpha.
    Rgba = 4,
}

/// The layout of a buffer of pixels, top row first and with no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    width: usize,
    height: usize,
    format: Format,
}

impl Shape {
    /// Each side is from 1 to 16,384 pixels.
    pub fn new(width: usize, height: usize, format: Format) -> Result<Self, Error> {
        let is_allowed = [width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side));
        is_allowed.then_some(Self { width, height, format }).ok_or(Error::PictureSize)
    }

    /// The buffer's length.
    pub fn bytes(self) -> usize {
        self.stride() * self.height
    }

    /// Its width and height in pixels.
    pub fn size(self) -> (usize, usize) {
        (self.width, self.height)
    }

    fn stride(self) -> usize {
        self.width * self.format as usize
    }

    fn check(self, pixels: &[u8]) -> Result<(), Error> {
        if pixels.len() == self.bytes() { Ok(()) } else { Err(Error::BufferLength) }
    }
}

/// The blocks of a picture, from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(crate) block: usize,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl Grid {
    /// As many blocks as fit. TSMP's default size is 8.
    pub fn fit(shape: Shape, block_size: usize) -> Result<Self, Error> {
        let count = |side: usize| side.checked_div(block_size).unwrap_or(0);
        let grid =
            Self { block: block_size, columns: count(shape.width), rows: count(shape.height) };
        let has_room = grid.columns >= LEAST_COLUMNS && grid.rows >= PAYLOAD_ROW + 2;
        has_room.then_some(grid).ok_or(Error::TooFewBlocks)
    }

    /// The bytes of payload that it can show.
    pub fn capacity(self) -> usize {
        self.columns * (self.rows - PAYLOAD_ROW - 1) / 2
    }
}
