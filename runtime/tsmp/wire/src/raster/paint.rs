use super::{CALIBRATION_ROW, Format, Grid, HEADER_ROW, LEVELS, PAYLOAD_ROW, Shape};
use crate::{Error, Frame};

/// The symbol of a block that shows nothing.
const BLANK: u8 = 16;

/// The colour of the blocks that show nothing. Decoders never look at them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Background {
    /// As TSMP's native encoder draws it.
    #[default]
    Grey = 128,
    /// As its Udon encoder does.
    Black = 0,
}

/// Draws frames. It allocates nothing once warm.
#[derive(Clone, Debug, Default)]
pub struct Painter {
    /// The background.
    pub background: Background,
    symbols: Vec<u8>,
}

impl Painter {
    /// Sets every pixel. The picture has the grid that the frame's header states.
    pub fn draw(&mut self, frame: &Frame, shape: Shape, pixels: &mut [u8]) -> Result<(), Error> {
        shape.check(pixels)?;
        let header = frame.header()?;
        let grid = Grid::fit(shape, header.block_size.into())?;
        if grid.columns != header.width_blocks.into() || frame.payload.len() > grid.capacity() {
            return Err(Error::OutsidePicture);
        }
        let blank_rows = self.lay_out(frame, grid);

        let mut levels = [self.background as u8; 32];
        levels[..16].copy_from_slice(&LEVELS);
        let (stride, block_bytes) = (shape.stride(), grid.block * shape.format as usize);
        let (blocks, margin) = pixels.split_at_mut(stride * grid.block * grid.rows);
        let bands = blocks
            .chunks_exact_mut(stride * grid.block)
            .zip(self.symbols.chunks_exact(grid.columns));
        let palette: [[u8; 32]; 32] = levels.map(|level| {
            let mut block = [0; 32];
            fill(&mut block, level, shape.format);
            block
        });
        for (row, (band, symbols)) in bands.enumerate() {
            if blank_rows.contains(&row) {
                fill(band, self.background as u8, shape.format);
                continue;
            }
            let (line, right) = band[..stride].split_at_mut(block_bytes * grid.columns);
            // The default block size gets loops of a fixed width, in each format.
            match block_bytes {
                8 => stamp::<8>(line, symbols, &palette),
                24 => stamp::<24>(line, symbols, &palette),
                32 => stamp::<32>(line, symbols, &palette),
                _ => (line.chunks_exact_mut(block_bytes).zip(symbols)).for_each(
                    |(block, &symbol)| fill(block, levels[usize::from(symbol)], shape.format),
                ),
            }
            fill(right, self.background as u8, shape.format);
            repeat_first(band, stride);
        }
        fill(margin, self.background as u8, shape.format);
        Ok(())
    }

    /// Gives each block its symbol, and returns the rows that show nothing.
    fn lay_out(
        &mut self,
        frame: &Frame,
        Grid { columns, rows, .. }: Grid,
    ) -> std::ops::Range<usize> {
        self.symbols.clear();
        self.symbols.resize(columns * rows, BLANK);
        let last = columns * (rows - 1);
        let calibration: [u8; 16] = std::array::from_fn(|symbol| symbol as u8 * 0x11);
        let parts: [(usize, &[u8]); 7] = [
            (0, &[0x0F; 4]),
            (columns - 8, &[0xF0; 4]),
            (CALIBRATION_ROW * columns, &calibration),
            (HEADER_ROW * columns, &frame.header_bytes),
            (PAYLOAD_ROW * columns, &frame.payload),
            (last, &[0x0F; 8]),
            (last + columns - 8, &[0x00, 0xFF, 0x00, 0xFF]),
        ];
        for (start, bytes) in parts {
            let pairs = self.symbols[start..].as_chunks_mut::<2>().0;
            pairs.iter_mut().zip(bytes).for_each(|(pair, byte)| *pair = [byte & 15, byte >> 4]);
        }
        PAYLOAD_ROW + (2 * frame.payload.len()).div_ceil(columns)..rows - 1
    }
}

/// By doubling, since a few long copies are quicker than many short ones.
fn repeat_first(bytes: &mut [u8], mut filled: usize) {
    while filled < bytes.len() {
        bytes.copy_within(..filled.min(bytes.len() - filled), filled);
        filled *= 2;
    }
}

fn stamp<const BYTES: usize>(line: &mut [u8], symbols: &[u8], palette: &[[u8; 32]; 32]) {
    for (block, symbol) in line.as_chunks_mut::<BYTES>().0.iter_mut().zip(symbols) {
        block.copy_from_slice(&palette[usize::from(symbol % 32)][..BYTES]);
    }
}

#[inline]
fn fill(pixels: &mut [u8], level: u8, format: Format) {
    match format {
        Format::Grey | Format::Rgb => pixels.fill(level),
        Format::Rgba => pixels.as_chunks_mut().0.fill([level, level, level, u8::MAX]),
    }
}
