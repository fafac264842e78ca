//! The network's choices in a plan. Each point has a stream of its own, so that changing one leaves
//! the others as they were.

use crate::{Chooser, Point};
use serde::{Deserialize, Serialize};

const POINTS: usize = Point::ALL.len();

/// The points at which VRChat does one thing or the other and does not say which, each with its
/// first option and its second.
pub(super) const ASSUMED: [(Point, [&str; 2]); 20] = [
    (
        Point::EarlySaveSurvives,
        [
            "a write before the restore is replaced",
            "a write before the restore replaces what was saved",
        ],
    ),
    (
        Point::PlayerObjectsAfterJoin,
        [
            "a player's objects are made before `on_player_joined`",
            "a player's objects are made after `on_player_joined`",
        ],
    ),
    (
        Point::PlayerObjectsBeforeLeave,
        [
            "a player's objects go after `on_player_left`",
            "a player's objects go before `on_player_left`",
        ],
    ),
    (
        Point::FieldOrder,
        [
            "a snapshot's fields are written as declared",
            "a snapshot's fields are written in another order",
        ],
    ),
    (
        Point::BehaviourOrder,
        ["behaviours run in the scene's order", "behaviours run in another order"],
    ),
    (
        Point::DelayedOrder,
        [
            "delayed calls of one frame run oldest first",
            "delayed calls of one frame run in another order",
        ],
    ),
    (
        Point::JoinOrder,
        [
            "a joiner hears of the others oldest first",
            "a joiner hears of the others in another order",
        ],
    ),
    (
        Point::MissesEventsWhileLoading,
        [
            "a joiner gets the events sent while it loads",
            "a joiner misses the events sent while it loads",
        ],
    ),
    (
        Point::LeaverUnlisted,
        [
            "player lists have a leaver during `on_player_left`",
            "player lists lack a leaver during `on_player_left`",
        ],
    ),
    (Point::Successor, ["the oldest player becomes master", "a newer player becomes master"]),
    (
        Point::MasterAfterLeave,
        [
            "`on_master_transferred` comes before `on_player_left`",
            "`on_master_transferred` comes after `on_player_left`",
        ],
    ),
    (
        Point::TransferAfterLeave,
        [
            "a leaver's objects change hands before `on_player_left`",
            "a leaver's objects change hands after `on_player_left`",
        ],
    ),
    (Point::FirstClaimWins, ["the last of rival claims wins", "the first of rival claims wins"]),
    (
        Point::InactiveReceives,
        [
            "an inactive object gets snapshots on activation",
            "an inactive object gets snapshots on arrival",
        ],
    ),
    (
        Point::InactiveRequestWaits,
        ["a request on an inactive object lapses", "a request on an inactive object waits"],
    ),
    (
        Point::RateWindows,
        ["rates are counted with a token bucket", "rates are counted in windows of a second"],
    ),
    (
        Point::RouteByBelief,
        [
            "an event for the owner goes by the relay's record",
            "an event for the owner goes by its sender's belief",
        ],
    ),
    (
        Point::MissesEventsWhileAsleep,
        [
            "a sleeper gets the events that it missed",
            "a sleeper never gets the events that it missed",
        ],
    ),
    (
        Point::DelayedCallsRunOn,
        ["delayed calls pause during sleep", "delayed calls fall due during sleep"],
    ),
    (Point::IdGaps, ["player ids have no gaps", "player ids have gaps"]),
];

/// How the choices at one point are made. Each stays within the profile's range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mode {
    /// The shortest wait, the expected order, no mishap.
    Plain,
    /// Always the last option.
    Last,
    /// Always the second, which for an order is the reverse.
    Second,
    Random,
    /// The first or the last option, more often than not.
    Extreme,
}

impl Mode {
    pub(super) fn is_random(self) -> bool {
        matches!(self, Self::Random | Self::Extreme)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Network {
    pub(super) is_hostile: bool,
    pub(super) seed: u64,
    pub(super) modes: [Mode; POINTS],
}

/// SplitMix64's finaliser. Replay files depend on it.
pub(super) const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

pub(super) const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// By name, so that a new point does not change what an old replay means.
const KEYS: [u64; POINTS] = {
    let (mut keys, mut point) = ([0; POINTS], 0);
    while point < POINTS {
        let mut name = Point::ALL[point].name().as_bytes();
        while let [byte, rest @ ..] = name {
            (keys[point], name) = (mix(keys[point] ^ *byte as u64), rest);
        }
        point += 1;
    }
    keys
};

impl Network {
    pub(super) fn plain(is_hostile: bool, seed: u64) -> Self {
        Self { is_hostile, seed, modes: [Mode::Plain; POINTS] }
    }

    pub(super) fn with(&self, point: Point, mode: Mode) -> Self {
        let mut changed = self.clone();
        changed.modes[point as usize] = mode;
        changed
    }

    /// The points that are not plain.
    pub(super) fn varied(&self) -> impl Iterator<Item = (Point, Mode)> {
        Point::ALL.iter().copied().zip(self.modes).filter(|(_, mode)| *mode != Mode::Plain)
    }

    pub(super) fn chooser(&self, luck: u32) -> impl Chooser + use<> {
        let calmed = |mode: Mode| if luck == 0 && mode.is_random() { Mode::Plain } else { mode };
        let (modes, seed) = (self.modes.map(calmed), mix(mix(self.seed) ^ u64::from(luck)));
        let mut streams = KEYS.map(|key| key ^ seed);
        move |point: Point, options: u64| {
            let stream = &mut streams[point as usize];
            *stream = stream.wrapping_add(GOLDEN);
            let bits = mix(*stream);
            match (modes[point as usize], bits % 8) {
                (Mode::Plain, _) | (Mode::Extreme, 0..3) => 0,
                (Mode::Last, _) | (Mode::Extreme, 3..6) => options - 1,
                (Mode::Second, _) => 1,
                _ => ((u128::from(bits) * u128::from(options)) >> 64) as u64,
            }
        }
    }
}
