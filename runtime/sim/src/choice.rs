//! The one way in which a run can differ from another.

use crate::{Odds, Point, Span};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sanuki_core::Micros;

/// Decides everything that VRChat leaves open.
///
/// Option 0 is always the plain one: the shortest wait, the expected order, no mishap. Any closure
/// with the same signature is a chooser, so `|_, _| 0` gives the plainest run there is.
pub trait Chooser {
    /// Picks one of `0..options`. There are at least two.
    fn pick(&mut self, point: Point, options: u64) -> u64;
}

impl<F: FnMut(Point, u64) -> u64> Chooser for F {
    fn pick(&mut self, point: Point, options: u64) -> u64 {
        self(point, options)
    }
}

/// Picks uniformly, from a seed.
#[derive(Clone, Debug)]
pub struct Seeded(Xoshiro256PlusPlus);

impl Seeded {
    /// The same seed gives the same picks on every machine.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }
}

impl Chooser for Seeded {
    fn pick(&mut self, _: Point, options: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(options)) >> 64) as u64
    }
}

/// Asks a [`Chooser`] in the terms that the model uses.
pub(crate) struct Dice(pub(crate) Box<dyn Chooser>);

impl Dice {
    #[inline]
    pub(crate) fn pick(&mut self, point: Point, options: u64) -> u64 {
        if options < 2 { 0 } else { self.0.pick(point, options).min(options - 1) }
    }

    pub(crate) fn index(&mut self, point: Point, length: usize) -> usize {
        self.pick(point, length as u64) as usize
    }

    pub(crate) fn flip(&mut self, point: Point) -> bool {
        self.pick(point, 2) == 1
    }

    #[inline]
    pub(crate) fn chance(&mut self, point: Point, Odds(in_a_million): Odds) -> bool {
        match u64::from(in_a_million) {
            0 => false,
            1_000_000.. => true,
            odds => self.pick(point, 1_000_000) >= 1_000_000 - odds,
        }
    }

    #[inline]
    pub(crate) fn within(&mut self, point: Point, span: Span) -> Micros {
        span.least + self.pick(point, span.most.saturating_sub(span.least).saturating_add(1))
    }

    /// The same, where the largest value is the plain one.
    pub(crate) fn within_downward(&mut self, point: Point, span: Span) -> u64 {
        span.most - self.pick(point, span.most.saturating_sub(span.least).saturating_add(1))
    }

    /// A value from `-reach` to `reach`, growing in size with the option.
    pub(crate) fn signed(&mut self, point: Point, reach: u64) -> i64 {
        let option = self.pick(point, 2 * reach + 1);
        let size = option.div_ceil(2).cast_signed();
        if option % 2 == 1 { -size } else { size }
    }

    pub(crate) fn shuffle<T>(&mut self, point: Point, items: &mut [T]) {
        for position in 0..items.len() {
            items.swap(position, position + self.index(point, items.len() - position));
        }
    }
}

/// One of a few cheap reorderings, for lists that are too long or too frequent to shuffle.
#[derive(Clone, Copy)]
pub(crate) struct Reordering(usize);

impl Reordering {
    pub(crate) fn draw(dice: &mut Dice, point: Point) -> Self {
        Self(dice.index(point, 24))
    }

    /// Which of `length` items comes at `position`.
    pub(crate) fn source(self, position: usize, length: usize) -> usize {
        let rotated = (position + self.0 / 2) % length;
        if self.0 % 2 == 1 { length - 1 - rotated } else { rotated }
    }
}
