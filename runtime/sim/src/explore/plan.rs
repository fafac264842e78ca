//! A run as plain data: who does what and when, and how the network behaves.

use super::network::Network;
use sanuki_core::{Callback, ObjectId, Target, Value};
use sanuki_engine::input::Action;
use serde::{Deserialize, Serialize};

/// The name of the player who joins after `number` others.
pub fn player_name(number: usize) -> String {
    const NAMES: [&str; 8] = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"];
    NAMES.get(number).map_or_else(|| format!("Player{}", number + 1), |&name| name.to_owned())
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plan {
    pub(super) network: Network,
    pub(super) moves: Vec<Move>,
}

/// Tells a plan's players apart. Their names go by the order in which they join.
pub(super) type Who = usize;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Move {
    pub(super) cue: Cue,
    /// From the cue to the deed.
    pub(super) wait_ms: u64,
    pub(super) who: Who,
    pub(super) deed: Deed,
    /// Seeds the network's choices from this move to the next, so that they do not depend on the
    /// moves before it. With 0, those that would be random are plain.
    pub(super) luck: u32,
}

/// What a move waits for, after the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cue {
    Now,
    /// The network has nothing more to do, heartbeats aside.
    Rest,
    Moment(Moment),
}

/// A moment at which some client is exposed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Moment {
    /// It runs its first frame, and has no state yet.
    Loaded,
    /// It has asked for a snapshot, which is still to be taken.
    Snapshot,
    /// It has an event to send.
    Event,
    /// Its claim is on the way.
    Claim,
    /// It has been given an object.
    Handover,
    /// It has heard of a departure or a sleep, which others may not have.
    News,
    /// It has woken, and is behind.
    Woke,
}

impl Moment {
    pub(crate) const ALL: [Self; 7] = [
        Self::Loaded,
        Self::Snapshot,
        Self::Event,
        Self::Claim,
        Self::Handover,
        Self::News,
        Self::Woke,
    ];
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Deed {
    Join,
    /// A player who has left joins again, under the same name.
    Return,
    Leave,
    TimeOut,
    Sleep {
        ms: u64,
    },
    Use(ObjectId, Action),
    /// One of the scenario's actions, by position.
    Act {
        action: usize,
        number: u32,
    },
    Forge(Target, Callback, Vec<Value>),
    /// Time passed, and the run failed before anyone could do more.
    Nothing,
}

impl Plan {
    pub(super) fn players(&self) -> Vec<Who> {
        self.moves.iter().filter(|step| step.deed == Deed::Join).map(|step| step.who).collect()
    }

    pub(super) fn name(&self, who: Who) -> String {
        player_name(self.players().iter().position(|&player| player == who).unwrap_or(who))
    }
}
