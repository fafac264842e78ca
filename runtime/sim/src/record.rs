//! What a run leaves behind to be read.

use crate::details::Details;
use sanuki_core::{Fault, Level, Value};
use sanuki_engine::Player;
use std::panic::Location;
use std::time::Duration;

pub(crate) struct Record {
    pub(crate) logs: Vec<LogLine>,
    pub(crate) faults: Vec<(Player, Duration, Fault)>,
    pub(crate) trace: Option<Vec<Step>>,
    /// Whether each client lists the calls of its recorded members.
    pub(crate) keeps_effects: bool,
    /// Present if the trace has requests and changes of fields too.
    pub(crate) details: Option<Details>,
    /// The first snapshot that could not be sent, in words.
    pub(crate) failed_snapshot: Option<String>,
}

/// A line that a behaviour logged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogLine {
    /// When.
    pub time: Duration,
    /// On whose client.
    pub player: Player,
    /// How serious it is.
    pub level: Level,
    /// What it says.
    pub text: String,
}

/// One entry of the trace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// When.
    pub time: Duration,
    /// On whose client.
    pub player: Player,
    /// What happened.
    pub what: Happening,
    /// For an event or a snapshot that arrives, the position in the trace of its sending.
    pub cause: Option<usize>,
    /// For one that leaves, what it takes of the allowance.
    pub bytes: u32,
}

/// What a behaviour can ask of the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asked {
    /// To send this method.
    Event(&'static str),
    /// To send a snapshot.
    Snapshot,
    /// To give the object to this player.
    Transfer(Player),
}

/// Something that happened on one client. Objects are given by path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Happening {
    /// The relay let the player in, and their client began to load.
    Admitted,
    /// It finished loading.
    Loaded,
    /// It has all the state that it was owed.
    Settled,
    /// It went to sleep.
    Suspended,
    /// It woke.
    Woke,
    /// It closed, or was removed.
    Left,
    /// It heard that a player joined.
    HeardJoin(Player),
    /// It got a player's saved data.
    HeardRestore(Player),
    /// It heard that a player left.
    HeardLeave(Player),
    /// It heard that a player went to sleep, or woke.
    HeardSuspension(Player, bool),
    /// It heard of a new master.
    HeardMaster(Player),
    /// It came to believe in a new owner.
    Owner {
        /// The object.
        object: String,
        /// The owner.
        owner: Player,
    },
    /// A network event left it.
    SentEvent {
        /// The object.
        object: String,
        /// The method's name.
        method: &'static str,
        /// The arguments.
        arguments: Vec<Value>,
    },
    /// It ran another player's network event.
    ReceivedEvent {
        /// The sender.
        from: Player,
        /// The object.
        object: String,
        /// The method's name.
        method: &'static str,
    },
    /// A snapshot left it.
    SentSnapshot {
        /// The object.
        object: String,
        /// The values of its synced fields.
        values: Vec<Value>,
    },
    /// The relay accepted one of its snapshots, as it does only from the owner on record.
    SnapshotAccepted {
        /// The object.
        object: String,
        /// The values of its synced fields.
        values: Vec<Value>,
    },
    /// A snapshot could not be sent.
    FailedSnapshot {
        /// The object.
        object: String,
    },
    /// It applied another player's snapshot.
    AppliedSnapshot {
        /// The sender.
        from: Player,
        /// The object.
        object: String,
    },
    /// Its player did something to an object.
    Acted {
        /// The object.
        object: String,
        /// What they did.
        action: String,
    },
    /// It called a recorded member of the engine.
    Effect {
        /// What on.
        receiver: String,
        /// The member's name.
        member: &'static str,
        /// The arguments.
        arguments: Vec<String>,
    },
    /// One of its behaviours asked for something. Only a [detailed](crate::Options::detailed) trace has this.
    Asked {
        /// The object.
        object: String,
        /// What for.
        what: Asked,
        /// Where in the source.
        place: &'static Location<'static>,
    },
    /// A field has a new value. Only a [detailed](crate::Options::detailed) trace has this.
    Changed {
        /// The object.
        object: String,
        /// The behaviour's class.
        class: &'static str,
        /// The field's name.
        field: &'static str,
        /// The value, in words.
        value: String,
    },
    /// It logged a line.
    Logged(Level, String),
    /// A behaviour halted.
    Faulted(Box<Fault>),
}

/// What one client has sent and received. Bytes are estimates, and include headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Network events sent, each counted once however many got it.
    pub events_sent: u64,
    /// Snapshots sent.
    pub snapshots_sent: u64,
    /// The bytes of both.
    pub bytes_sent: u64,
    /// Other players' network events run.
    pub events_received: u64,
    /// Other players' snapshots applied.
    pub snapshots_applied: u64,
    /// Frames run. A client with nothing due runs none.
    pub frames: u64,
}
