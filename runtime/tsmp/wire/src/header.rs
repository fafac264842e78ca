//! The 56 bytes before a payload.

use crate::{Cursor, Error, Grid};

const MAGIC: [u8; 4] = *b"TSMP";
const NETWORK_FRAME: u16 = 0x0100;
const HAS_PAYLOAD_CRC: u16 = 1;
/// The bytes that the header's own checksum covers.
const COVERED: usize = 52;

/// The two versions of the header. Every decoder takes both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    /// 0.1, whose payload has no checksum.
    Unchecked,
    /// 0.2, whose payload has one.
    #[default]
    Checked,
}

/// What a frame says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// The payload's checksum, which version 0.1 lacks.
    pub payload_crc: Option<u32>,
    /// 0 for Luma4.
    pub symbol_mode: u8,
    /// Pixels to a block's side.
    pub block_size: u16,
    /// Blocks across.
    pub width_blocks: u16,
    /// Blocks down.
    pub height_blocks: u16,
    /// A number that decoders ignore.
    pub layout_id: u16,
    /// Tells one run of a sender from another.
    pub stream_id: u32,
    /// Counts the stream's frames from 0.
    pub frame_index: u32,
    /// The sender's time.
    pub timestamp_ms: u32,
    /// 0 for Luma4.
    pub codec_id: u16,
    /// At most five bytes, and none for Luma4.
    pub codec_options: Vec<u8>,
    /// The payload's length.
    pub payload_size: u16,
    /// The side of the square that is sampled in each block, or 0 for the default.
    pub sample_size: u8,
}

/// A header and its payload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The header as it is drawn.
    pub header_bytes: [u8; Header::SIZE],
    /// The payload.
    pub payload: Vec<u8>,
}

impl Default for Frame {
    fn default() -> Self {
        Self { header_bytes: [0; Header::SIZE], payload: Vec::new() }
    }
}

impl Frame {
    /// Gives the payload a header, filling in its size and checksum.
    pub fn seal(&mut self, header: Header, version: Version) -> Result<(), Error> {
        let payload_size = self.payload.len().try_into().map_err(|_| Error::TooLong)?;
        let payload_crc = (version == Version::Checked).then(|| crc32fast::hash(&self.payload));
        self.header_bytes = Header { payload_size, payload_crc, ..header }.to_bytes();
        Ok(())
    }

    /// The header, if it is sound.
    pub fn header(&self) -> Result<Header, Error> {
        Header::parse(&self.header_bytes)
    }
}

impl Header {
    /// Its length in bytes.
    pub const SIZE: usize = 56;

    /// A Luma4 header for this grid, with everything else zero.
    pub fn on(grid: Grid) -> Self {
        Self {
            block_size: grid.block as u16,
            width_blocks: grid.columns as u16,
            height_blocks: grid.rows as u16,
            ..Self::default()
        }
    }

    /// Its version.
    pub fn version(&self) -> Version {
        if self.payload_crc.is_some() { Version::Checked } else { Version::Unchecked }
    }

    /// Its bytes, with their checksum.
    pub fn to_bytes(&self) -> [u8; Self::SIZE] {
        let (minor, flags) = if self.payload_crc.is_some() { (2, HAS_PAYLOAD_CRC) } else { (1, 0) };
        let options = &self.codec_options[..self.codec_options.len().min(5)];
        let fields: [&[u8]; 18] = [
            &MAGIC,
            &[0, minor, 0, self.symbol_mode],
            &(Self::SIZE as u16).to_le_bytes(),
            &flags.to_le_bytes(),
            &self.block_size.to_le_bytes(),
            &self.width_blocks.to_le_bytes(),
            &self.height_blocks.to_le_bytes(),
            &self.layout_id.to_le_bytes(),
            &self.stream_id.to_le_bytes(),
            &self.frame_index.to_le_bytes(),
            &self.timestamp_ms.to_le_bytes(),
            &self.codec_id.to_le_bytes(),
            &[options.len() as u8],
            &std::array::from_fn::<u8, 5, _>(|position| *options.get(position).unwrap_or(&0)),
            &NETWORK_FRAME.to_le_bytes(),
            &self.payload_size.to_le_bytes(),
            &self.payload_crc.unwrap_or(0).to_le_bytes(),
            &[0, 0, self.sample_size, 0],
        ];
        let mut bytes = [0; Self::SIZE];
        bytes.iter_mut().zip(fields.into_iter().flatten()).for_each(|(byte, field)| *byte = *field);
        let crc = crc32fast::hash(&bytes[..COVERED]);
        bytes[COVERED..].copy_from_slice(&crc.to_le_bytes());
        bytes
    }

    /// Reads a header, and refuses it for the first thing that a TSMP decoder would.
    pub fn parse(bytes: &[u8; Self::SIZE]) -> Result<Self, Error> {
        let short = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let long = |at: usize| u32::from(short(at)) | u32::from(short(at + 2)) << 16;
        let has_crc = short(10) & HAS_PAYLOAD_CRC != 0;
        let checks = [
            (bytes.starts_with(&MAGIC), Error::NoHeader),
            (usize::from(short(8)) == Self::SIZE && bytes[4] == 0, Error::HeaderVersion),
            (Self::damage(bytes) == 0, Error::HeaderChecksum),
            (!has_crc || bytes[5] >= 2, Error::HeaderVersion),
            (short(32) == 0, Error::Codec(short(32))),
            (short(40) == NETWORK_FRAME, Error::PayloadType),
            (short(42) >= 8, Error::Truncated),
        ];
        if let Some((_, error)) = checks.into_iter().find(|(passes, _)| !passes) {
            return Err(error);
        }
        Ok(Self {
            payload_crc: has_crc.then(|| long(44)),
            symbol_mode: bytes[7],
            block_size: short(12),
            width_blocks: short(14),
            height_blocks: short(16),
            layout_id: short(18),
            stream_id: long(20),
            frame_index: long(24),
            timestamp_ms: long(28),
            codec_id: short(32),
            codec_options: bytes[35..][..usize::from(bytes[34].min(5))].to_vec(),
            payload_size: short(42),
            sample_size: bytes[50],
        })
    }

    /// Zero if the header matches its checksum.
    pub(crate) fn damage(bytes: &[u8]) -> u32 {
        let (covered, stored) = bytes.split_at(COVERED);
        crc32fast::hash(covered) ^ Cursor(stored).u32().unwrap_or(0)
    }

    /// Zero if `payload` matches its checksum, or has none.
    pub(crate) fn payload_damage(&self, payload: &[u8]) -> u32 {
        self.payload_crc.map_or(0, |crc| crc ^ crc32fast::hash(payload))
    }
}
