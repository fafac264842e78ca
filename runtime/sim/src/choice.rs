//! The one way in which a run can differ from another.

use crate::{Odds, Span};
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

/// What is being decided. For a yes-or-no question, the last option is yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Point {
    /// A client's latency in one direction.
    Latency,
    /// One message's extra delay.
    Jitter,
    /// Whether a message stalls its stream.
    Stall,
    /// For how long.
    StallLength,
    /// A client's frame length.
    FrameLength,
    /// When its frames fall.
    FramePhase,
    /// The time to a client's next hitch.
    HitchGap,
    /// That hitch's length.
    HitchLength,
    /// The order in which a client runs behaviours within one step.
    BehaviourOrder,
    /// The order of delayed calls that fall due in one frame.
    DelayedOrder,

    /// Whether player ids skip numbers.
    IdGaps,
    /// How many one admission skips.
    IdGap,
    /// The time from admission to `start`.
    Loading,
    /// The order of a joiner's `on_player_joined` calls for the others.
    JoinOrder,
    /// The wait for an object's first snapshot.
    FirstSnapshotWait,
    /// Whether a joiner misses the events sent while it loads.
    MissesEventsWhileLoading,
    /// Whether a departure is silent.
    SilentDeparture,
    /// How long the relay takes to notice one.
    Timeout,
    /// Whether player lists leave out the leaver inside `on_player_left`.
    LeaverUnlisted,
    /// Who becomes master: the oldest player, or another.
    Successor,
    /// Whether `on_master_transferred` comes after `on_player_left`.
    MasterAfterLeave,
    /// Whether an inherited object's transfer comes after `on_player_left`.
    TransferAfterLeave,
    /// By how much.
    TransferLag,
    /// Who inherits an object, under [`Quirk::AnyHeir`](crate::Quirk::AnyHeir).
    Heir,

    /// Whether the first of rival claims wins, and not the last.
    FirstClaimWins,
    /// How long a claim waits for an owner who cannot answer.
    ClaimWait,
    /// The time from a request to its snapshot.
    CaptureWait,
    /// How far apart one client's snapshots of an object must be.
    SendGap,
    /// Which waiting object is sent next.
    SendOrder,
    /// A client's period of continuous sync.
    ContinuousPeriod,
    /// Its phase.
    ContinuousPhase,
    /// Whether a receiver misses a continuous snapshot.
    ContinuousLoss,
    /// The order in which a client writes a snapshot's fields.
    FieldOrder,
    /// Whether an inactive object gets snapshots on arrival, and not on activation.
    InactiveReceives,
    /// Whether a pending request waits for activation, and does not lapse.
    InactiveRequestWaits,
    /// A client's send allowance.
    Allowance,
    /// How much of it VRChat's own traffic takes.
    Background,

    /// Whether rates are counted in one-second windows, and not with a token bucket.
    RateWindows,
    /// When a client's windows begin.
    WindowPhase,
    /// How far below the declared rates a client is held.
    RateShortfall,
    /// A client's cap on all its events.
    EventCap,
    /// Whether an event for the owner goes by the sender's belief, and not by the relay's record.
    RouteByBelief,

    /// The length of a nap.
    Sleep,
    /// How late others hear of a suspension.
    SleepNotice,
    /// How long a sleeping master keeps the role.
    MasterSleep,
    /// How long a waking client hears nothing.
    CatchUp,
    /// Whether a sleeper never gets the events that it missed.
    MissesEventsWhileAsleep,
    /// Whether a sleeper's delayed calls all fall due on waking, and do not pause.
    DelayedCallsRunOn,

    /// Whether the server's clock is about to wrap or to pass zero.
    ClockCrosses,
    /// Its origin.
    ClockOrigin,
    /// A client's error in reading it.
    ClockError,
    /// A client's drift from it.
    ClockDrift,
    /// How long a client has been running when it joins.
    Uptime,

    /// The seed of a client's own random numbers.
    RandomSeed,
    /// The time to a bot's next action.
    BotPause,
    /// Which usable thing it uses.
    BotAction,
    /// What it types, or where it slides to.
    BotValue,
    /// Whether a viewer misses a frame of video.
    VideoDrop,
    /// Whether a frame of video is shown twice.
    VideoRepeat,

    /// Whether a quirk is on for the run.
    Quirk,
    /// Whether a quirk that is on strikes this time.
    QuirkStrikes,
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
