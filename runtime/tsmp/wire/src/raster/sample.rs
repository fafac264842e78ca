//! The brightness of blocks.

use super::{Format, Grid, Shape};

/// A way of looking at a picture's blocks.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) pixels: &'a [u8],
    pub(super) shape: Shape,
    pub(super) grid: Grid,
    pub(super) is_upside_down: bool,
    /// The side of the square in the middle of each block that counts.
    pub(super) window: usize,
}

/// The window that TSMP uses for a header's sample size.
pub(super) fn window(sample_size: u8, block: usize) -> usize {
    let asked = match sample_size {
        0 if block >= 8 => 4,
        0 => 3,
        size => size.into(),
    };
    asked.min(block).min(8)
}

/// Keeps its buffers between pictures.
#[derive(Clone, Debug, Default)]
pub(super) struct Sampler {
    columns: Vec<u16>,
    sums: Vec<u16>,
}

impl Sampler {
    /// The sum of red, green and blue over each of `count` windows, from the start of a row of blocks.
    pub(super) fn sums(&mut self, view: View<'_>, first_row: usize, count: usize) -> &[u16] {
        let View { shape, grid, window, .. } = view;
        let (depth, inset) = (shape.format as usize, (grid.block - window) / 2);
        self.sums.resize(count, 0);
        for (row, sums) in (first_row..).zip(self.sums.chunks_mut(grid.columns)) {
            let line = |offset: usize| {
                let y = row * grid.block + inset + offset;
                let y = if view.is_upside_down { shape.height - 1 - y } else { y };
                &view.pixels[y * shape.stride()..][..sums.len() * grid.block * depth]
            };
            if (grid.block, window) == (8, 4) {
                let lines = [0, 1, 2, 3].map(line);
                match shape.format {
                    Format::Grey => default_windows::<8>(lines, sums),
                    Format::Rgb => default_windows::<24>(lines, sums),
                    Format::Rgba => default_windows::<32>(lines, sums),
                }
                continue;
            }
            self.columns.clear();
            self.columns.resize(line(0).len(), 0);
            for line in (0..window).map(line) {
                self.columns
                    .iter_mut()
                    .zip(line)
                    .for_each(|(sum, &byte)| *sum = sum.wrapping_add(byte.into()));
            }
            for (sum, block) in sums.iter_mut().zip(self.columns.chunks_exact(grid.block * depth)) {
                let pixels = block[inset * depth..][..window * depth].chunks_exact(depth);
                *sum = pixels.flat_map(|pixel| pixel.iter().take(3)).sum();
            }
        }
        &self.sums
    }
}

/// Pixels 2 to 5 of blocks of 8, added in the 16-bit lanes of one word. No lane can overflow.
fn default_windows<const BYTES: usize>(lines: [&[u8]; 4], sums: &mut [u16]) {
    const EVEN: u64 = 0x00FF_00FF_00FF_00FF;
    const COLOUR: u64 = 0x00FF_FFFF_00FF_FFFF;
    let word = |block: &[u8; BYTES], at: usize| u64::from_le_bytes(block[at..].as_chunks().0[0]);
    let spread = |word: u64| (word & EVEN).wrapping_add(word >> 8 & EVEN);
    // Four bytes of one line share a word with the same four of the next.

    let lanes = |[upper, lower]: [&[u8; BYTES]; 2]| match BYTES {
        8 => spread(word(upper, 0) << 16 >> 32 | word(lower, 0) >> 16 << 32),
        24 => [word(upper, 6), word(lower, 6), word(upper, 10) >> 32 | word(lower, 10) >> 32 << 32]
            .map(spread)
            .into_iter()
            .fold(0, u64::wrapping_add),
        _ => [word(upper, 8), word(upper, 16), word(lower, 8), word(lower, 16)]
            .map(|word| spread(word & COLOUR))
            .into_iter()
            .fold(0, u64::wrapping_add),
    };
    let [a, b, c, d] = lines.map(|line| line.as_chunks::<BYTES>().0.iter());
    for (sum, ((a, b), (c, d))) in sums.iter_mut().zip(a.zip(b).zip(c.zip(d))) {
        let lanes = lanes([a, b]).wrapping_add(lanes([c, d]));
        *sum = (lanes.wrapping_mul(0x0001_0001_0001_0001) >> 48) as u16;
    }
}
