//! The choices that hold for a whole run, since VRChat does one thing or the other.

use crate::choice::Dice;
use crate::{Odds, Point, Profile, Quirk};

pub(crate) struct Rules {
    pub(crate) ids_have_gaps: bool,
    pub(crate) leaver_is_unlisted: bool,
    pub(crate) first_claim_wins: bool,
    pub(crate) inactive_receives: bool,
    pub(crate) inactive_request_waits: bool,
    pub(crate) rates_use_windows: bool,
    pub(crate) routes_by_belief: bool,
    /// The server's clock at time zero, in microseconds.
    pub(crate) server_origin: i64,
    pub(crate) quirks: Vec<Quirk>,
}

impl Rules {
    pub(crate) fn draw(dice: &mut Dice, profile: &Profile) -> Self {
        const MINUTE_MS: u64 = 60_000;
        const PLAIN_ORIGIN_MS: u64 = 1_000_000;
        let origin_ms = if dice.chance(Point::ClockCrosses, profile.clock_crossing_odds) {
            let crossing = if dice.flip(Point::ClockOrigin) { 1 << 31 } else { 1 << 32 };
            crossing - 1 - dice.pick(Point::ClockOrigin, MINUTE_MS)
        } else {
            PLAIN_ORIGIN_MS + dice.pick(Point::ClockOrigin, 1 << 32)
        };
        Self {
            ids_have_gaps: dice.chance(Point::IdGaps, Odds::percent(25)),
            leaver_is_unlisted: dice.flip(Point::LeaverUnlisted),
            first_claim_wins: dice.flip(Point::FirstClaimWins),
            inactive_receives: dice.flip(Point::InactiveReceives),
            inactive_request_waits: dice.flip(Point::InactiveRequestWaits),
            rates_use_windows: dice.flip(Point::RateWindows),
            routes_by_belief: dice.flip(Point::RouteByBelief),
            server_origin: (origin_ms * 1_000).cast_signed(),
            quirks: profile
                .quirks
                .iter()
                .filter(|(_, odds)| dice.chance(Point::Quirk, *odds))
                .map(|(quirk, _)| *quirk)
                .collect(),
        }
    }

    pub(crate) fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }
}
