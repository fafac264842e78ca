//! The closer look at a frame that failed its checksum.
//!
//! Blocks are sampled over a wider window, against levels learnt from the picture itself and with the
//! last good frame as a hint. Then the least certain symbols are changed, likeliest combination first,
//! until the checksum holds.

use super::sample::{Sampler, View};
use super::{CALIBRATION_ROW, HEADER_ROW, LEVELS, PAYLOAD_ROW};
use crate::{Frame, Header};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

// Each try passes a 32-bit checksum by chance once in 4,295 million, so with 4,000 of them, and the
// plain readings, a wrong frame stays below one in a million.
const HEADER_TRIES: usize = 500;
const PAYLOAD_TRIES: usize = 3_500;
/// How many of the least certain symbols may change.
const DOUBTS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Recovery {
    last: Frame,
    sampler: Sampler,
}

/// A symbol's second most likely value.
struct Doubt {
    /// How much less likely, in thousandths of a natural logarithm.
    cost: u32,
    block: usize,
    /// The bits in which the two differ.
    change: u8,
}

/// Whether most of the symbols of `TSMP` are there or next to it.
pub(super) fn resembles_header(bytes: &[u8]) -> bool {
    let is_near = |block| {
        symbol(bytes, block).zip(symbol(b"TSMP", block)).is_some_and(|(a, b)| a.abs_diff(b) <= 1)
    };
    (0..8).filter(|&block| is_near(block)).count() >= 7
}

fn symbol(bytes: &[u8], block: usize) -> Option<u8> {
    Some(bytes.get(block / 2)? >> (block % 2 * 4) & 15)
}

fn change(bytes: &mut [u8], block: usize, bits: u8) {
    bytes[block / 2] ^= bits << (block % 2 * 4);
}

impl Recovery {
    pub(super) fn remember(&mut self, frame: &Frame) {
        self.last.header_bytes = frame.header_bytes;
        self.last.payload.clone_from(&frame.payload);
    }

    pub(super) fn header(&mut self, view: View<'_>, bytes: &mut [u8]) -> bool {
        let hint: &[u8] = if self.last.payload.is_empty() { &[] } else { &self.last.header_bytes };
        let doubts = estimate(&mut self.sampler, view, HEADER_ROW, hint, bytes);
        mend(bytes, doubts, HEADER_TRIES, Header::damage)
    }

    pub(super) fn payload(&mut self, view: View<'_>, header: &Header, bytes: &mut [u8]) -> bool {
        let doubts = estimate(&mut self.sampler, view, PAYLOAD_ROW, &self.last.payload, bytes);
        mend(bytes, doubts, PAYLOAD_TRIES, |bytes| header.payload_damage(bytes))
    }
}

/// Fills `bytes` with the likeliest symbols, and returns the doubts about them.
fn estimate(
    sampler: &mut Sampler,
    mut view: View<'_>,
    row: usize,
    hint: &[u8],
    bytes: &mut [u8],
) -> Vec<Doubt> {
    view.window = (view.grid.block - view.grid.block / 4).min(8);
    let calibration = sampler.sums(view, CALIBRATION_ROW, 32).iter().enumerate();
    let known: Vec<(usize, f32)> =
        calibration.map(|(block, &sum)| (block / 2, sum.into())).collect();
    let sums: Vec<f32> =
        sampler.sums(view, row, 2 * bytes.len()).iter().map(|&sum| sum.into()).collect();

    let mut levels = fit_line(&known);
    let mut seen = Vec::new();
    for _ in 0..2 {
        seen = sums.iter().map(|&sum| (neighbours(&levels, sum)[0], sum)).collect();
        levels = fit_line(&[&known[..], &seen].concat());
    }
    let squares = seen.iter().map(|&(symbol, sum)| (sum - levels[symbol]).powi(2));
    let step = (levels[15] - levels[0]) / 15.0;
    let variance = (squares.sum::<f32>() / sums.len() as f32).max((step / 8.0).powi(2));

    // A symbol that is as it was counts for more, the more of them are.
    let hinted = seen
        .iter()
        .enumerate()
        .filter_map(|(block, seen)| Some(usize::from(symbol(hint, block)?) == seen.0));
    let (same, other) = hinted.fold((1.0_f32, 15.0), |(same, other), is_same| {
        if is_same { (same + 1.0, other) } else { (same, other + 1.0) }
    });
    let bonus = (15.0 * same / other).ln().max(0.0);

    bytes.fill(0);
    let mut doubts = Vec::with_capacity(sums.len());
    for (block, &sum) in sums.iter().enumerate() {
        let [first, second] = neighbours(&levels, sum).map(|candidate| {
            let is_hinted = symbol(hint, block) == Some(candidate as u8);
            let cost = (sum - levels[candidate]).powi(2) / (2.0 * variance)
                - if is_hinted { bonus } else { 0.0 };
            (cost, candidate as u8)
        });
        change(bytes, block, if first.0 <= second.0 { first.1 } else { second.1 });
        let cost = ((first.0 - second.0).abs().min(1e4) * 1_000.0) as u32;
        doubts.push(Doubt { cost, block, change: first.1 ^ second.1 });
    }
    doubts
}

/// The sum to expect for each symbol, by least squares through sums whose symbols are known.
fn fit_line(points: &[(usize, f32)]) -> [f32; 16] {
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&(symbol, sum)| of(LEVELS[symbol].into(), sum.into())).sum::<f64>()
            / points.len() as f64
    };
    let (x, y) = (mean(&|level, _| level), mean(&|_, sum| sum));
    let slope = mean(&|level, sum| (level - x) * (sum - y)) / mean(&|level, _| (level - x).powi(2));
    LEVELS.map(|level| (y + slope * (f64::from(level) - x)) as f32)
}

/// The two symbols nearest to a sum, the nearer first.
fn neighbours(levels: &[f32; 16], sum: f32) -> [usize; 2] {
    let above = levels.partition_point(|&level| level < sum).clamp(1, 15);
    if sum - levels[above - 1] <= levels[above] - sum {
        [above - 1, above]
    } else {
        [above, above - 1]
    }
}

/// Changes doubtful symbols until `damage` is zero. It is a CRC, so the effects of changes add up.
fn mend(
    bytes: &mut [u8],
    mut doubts: Vec<Doubt>,
    tries: usize,
    damage: impl Fn(&[u8]) -> u32,
) -> bool {
    let before = damage(bytes);
    if before == 0 {
        return true;
    }
    doubts.sort_unstable_by_key(|doubt| (doubt.cost, doubt.block));
    doubts.truncate(DOUBTS);
    let effects: Vec<u32> = (doubts.iter())
        .map(|doubt| {
            change(bytes, doubt.block, doubt.change);
            let effect = damage(bytes) ^ before;
            change(bytes, doubt.block, doubt.change);
            effect
        })
        .collect();

    // Every set follows from one that costs no more, by adding the doubt after its last or by moving
    // its last up one.
    let mut sets = BinaryHeap::from([Reverse((doubts[0].cost, 1_u64, before ^ effects[0]))]);
    for _ in 1..tries {
        let Some(Reverse((cost, set, left))) = sets.pop() else { break };
        if left == 0 {
            let chosen = doubts.iter().enumerate().filter(|(position, _)| set >> position & 1 == 1);
            chosen.for_each(|(_, doubt)| change(bytes, doubt.block, doubt.change));
            return true;
        }
        let last = set.ilog2() as usize;
        if let Some(next) = doubts.get(last + 1) {
            let (cost, set, left) = (cost + next.cost, set | 2 << last, left ^ effects[last + 1]);
            sets.push(Reverse((cost, set, left)));
            sets.push(Reverse((cost - doubts[last].cost, set ^ 1 << last, left ^ effects[last])));
        }
    }
    false
}
