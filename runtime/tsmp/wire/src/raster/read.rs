use super::recover::{self, Recovery};
use super::sample::{Sampler, View, window};
use super::{CALIBRATION_ROW, Grid, HEADER_ROW, LEAST_COLUMNS, PAYLOAD_ROW, Shape};
use crate::{Error, Frame, Header};

/// The largest blocks that are looked for.
const LARGEST_BLOCK: usize = 128;

/// Reads frames from pictures. It finds the block size and the way up by itself, and allocates
/// nothing once warm unless a frame is damaged.
///
/// Each picture is first read exactly as TSMP does. A frame with a payload checksum that fails then
/// gets a closer look, whose result the checksum must confirm.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    /// Leaves out the closer look.
    pub skips_recovery: bool,
    /// How many frames the closer look has saved.
    pub recovered: u64,
    /// What the last sound header was read with.
    known: Option<Setting>,
    frame: Frame,
    sampler: Sampler,
    /// The symbol for each sum.
    symbols: Vec<u8>,
    recovery: Recovery,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Setting {
    block: usize,
    sample_size: u8,
    is_upside_down: bool,
}

impl Reader {
    /// Reads a picture. The payload has passed its checksum, if it has one, and is not yet parsed.
    pub fn read(&mut self, shape: Shape, pixels: &[u8]) -> Result<&Frame, Error> {
        shape.check(pixels)?;
        let (header, mut view, is_mended) = self.find_header(shape, pixels)?;
        if header.block_size != 0 {
            view.grid =
                Grid::fit(shape, header.block_size.into()).map_err(|_| Error::OutsidePicture)?;
        }
        let columns =
            if header.width_blocks == 0 { view.grid.columns } else { header.width_blocks.into() };
        let size = usize::from(header.payload_size);
        let rows_used = PAYLOAD_ROW + (2 * size).div_ceil(columns);
        if !(LEAST_COLUMNS..=view.grid.columns).contains(&columns) || rows_used > view.grid.rows {
            return Err(Error::OutsidePicture);
        }
        (view.grid.columns, view.window) = (columns, window(header.sample_size, view.grid.block));
        self.known = Some(Setting {
            block: view.grid.block,
            sample_size: header.sample_size,
            is_upside_down: view.is_upside_down,
        });

        self.calibrate(view);
        self.frame.payload.resize(size, 0);
        decide(
            &self.symbols,
            self.sampler.sums(view, PAYLOAD_ROW, 2 * size),
            &mut self.frame.payload,
        );
        let is_damaged = header.payload_damage(&self.frame.payload) != 0;
        if is_damaged
            && (self.skips_recovery
                || !self.recovery.payload(view, &header, &mut self.frame.payload))
        {
            return Err(Error::PayloadChecksum);
        }
        self.recovered += u64::from(is_mended || is_damaged);
        self.recovery.remember(&self.frame);
        Ok(&self.frame)
    }

    /// Also returns whether the header needed mending.
    fn find_header<'a>(
        &mut self,
        shape: Shape,
        pixels: &'a [u8],
    ) -> Result<(Header, View<'a>, bool), Error> {
        let view = |Setting { block, sample_size, is_upside_down }| {
            let grid = Grid::fit(shape, block).ok()?;
            Some(View { pixels, shape, grid, is_upside_down, window: window(sample_size, block) })
        };
        let blocks = [8].into_iter().chain((1..=LARGEST_BLOCK).filter(|&block| block != 8));
        let guesses = blocks.flat_map(|block| {
            [false, true].map(|is_upside_down| Setting { block, sample_size: 0, is_upside_down })
        });
        let mut verdict = Error::NoHeader;
        for view in self.known.into_iter().chain(guesses).filter_map(view) {
            self.calibrate(view);
            let bytes = &mut self.frame.header_bytes;
            decide(&self.symbols, self.sampler.sums(view, HEADER_ROW, 2 * Header::SIZE), bytes);
            let error = match Header::parse(bytes) {
                Ok(header) => return Ok((header, view, false)),
                Err(error) if Header::damage(bytes) == 0 => return Err(error),
                Err(error) => error,
            };
            // Only the first likely view gets the closer look, which keeps the number of tries down.
            if verdict == Error::NoHeader && recover::resembles_header(bytes) {
                verdict = if error == Error::NoHeader { Error::HeaderChecksum } else { error };
                if !self.skips_recovery
                    && self.recovery.header(view, bytes)
                    && let Ok(header @ Header { payload_crc: Some(_), .. }) = Header::parse(bytes)
                {
                    return Ok((header, view, true));
                }
            }
        }
        Err(verdict)
    }

    /// Maps each sum to the symbol whose two calibration blocks are nearest, the lower on a tie.
    fn calibrate(&mut self, view: View<'_>) {
        let pairs = self.sampler.sums(view, CALIBRATION_ROW, 32).as_chunks::<2>().0;
        let mut doubled: [(usize, u8); 16] = std::array::from_fn(|symbol| {
            (usize::from(pairs[symbol][0]) + usize::from(pairs[symbol][1]), symbol as u8)
        });
        doubled.sort_unstable();
        self.symbols.clear();
        let mut below = doubled[0];
        for above in doubled {
            if above.0 > below.0 {
                let is_tie_lost = (below.0 + above.0).is_multiple_of(4) && above.1 < below.1;
                self.symbols.resize((below.0 + above.0) / 4 + usize::from(!is_tie_lost), below.1);
                below = above;
            }
        }
        self.symbols.push(below.1);
    }
}

/// A sum beyond the table has its last symbol.
fn decide(symbols: &[u8], sums: &[u16], bytes: &mut [u8]) {
    let Some(last) = symbols.len().checked_sub(1) else { return };
    let symbol = |sum: u16| symbols[usize::from(sum).min(last)];
    for (byte, &[low, high]) in bytes.iter_mut().zip(sums.as_chunks().0) {
        *byte = symbol(low) | symbol(high) << 4;
    }
}
