//! What travels between the clients and the relay.

use crate::snapshot::Snapshot;
use crate::video::Picture;
use sanuki_core::{Avatar, Member, Micros, ObjectId, Outgoing, PlayerData, PlayerId};
use std::rc::Rc;
use std::sync::Arc;

/// A node's position in the simulation. A player who rejoins gets a new one.
pub(crate) type Seat = usize;

/// A kind of traffic. Each keeps its own order, and none waits for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// Joins, departures, suspensions, the master, owners, and where players are and what they hold.
    Control,
    /// Snapshots of synced fields.
    State,
    /// Network events.
    Events,
}

/// A network event that has left its sender.
pub(crate) struct Event {
    pub(crate) sender: PlayerId,
    pub(crate) call: Outgoing,
    /// The position of its sending in the trace.
    pub(crate) step: usize,
}

/// Tells one claim from the others.
pub(crate) type ClaimId = u64;

/// From a client to the relay.
pub(crate) enum Up {
    Event(Rc<Event>),
    Snapshot(Box<Snapshot>),
    Claim { object: ObjectId, from: PlayerId, to: PlayerId },
    Answer { object: ObjectId, claim: ClaimId, granted: bool },
    Avatar(Box<Avatar>),
    Suspended(bool),
    Save(Arc<PlayerData>),
    Leave,
}

/// From the relay to a client.
pub(crate) enum Down {
    Event(Rc<Event>),
    Snapshot(Rc<Snapshot>),
    /// What a joiner is owed for one object.
    First(Box<First>),
    Control(Box<Control>),
}

pub(crate) struct First {
    pub(crate) object: ObjectId,
    /// `None` if the object has never been sent.
    pub(crate) snapshot: Option<Rc<Snapshot>>,
}

/// What a player had saved.
#[derive(Clone)]
pub(crate) struct Restored {
    pub(crate) player: PlayerId,
    pub(crate) data: Arc<PlayerData>,
    pub(crate) objects: Vec<Rc<Snapshot>>,
}

pub(crate) enum Control {
    Joined(Seat, Member),
    Left(PlayerId),
    Suspended(PlayerId, bool),
    Avatar(PlayerId, Avatar),
    Restored(Restored),
    PlayerData(PlayerId, Arc<PlayerData>),
    Master(PlayerId),
    /// Raises the callback for the last `Master`.
    AnnounceMaster,
    Owner {
        object: ObjectId,
        owner: PlayerId,
        /// Whether this is the verdict on a claim of the receiver's.
        is_verdict: bool,
    },
    /// The new owners of a leaver's objects, or of the unclaimed ones.
    Heirs(Vec<(ObjectId, PlayerId)>),
    Request {
        object: ObjectId,
        claim: ClaimId,
        requester: PlayerId,
        to: PlayerId,
    },
}

impl Down {
    pub(crate) fn lane(&self) -> Lane {
        match self {
            Self::Event(_) => Lane::Events,
            Self::Snapshot(_) | Self::First(_) => Lane::State,
            Self::Control(_) => Lane::Control,
        }
    }

    /// Whether it could go on for ever in a world at rest.
    pub(crate) fn is_routine(&self) -> bool {
        matches!(self, Self::Snapshot(snapshot) if snapshot.is_repeat)
    }
}

/// Something on the simulation's agenda.
pub(crate) enum Due {
    Frame(Seat),
    /// The end of the nap that began then.
    Wake(Seat, Micros),
    Bot(Seat, u32),
    Picture(Rc<Picture>),
    Relay(RelayDue),
}

pub(crate) enum RelayDue {
    Message {
        from: Seat,
        /// When its last byte left the client.
        sent_at: Micros,
        message: Up,
    },
    /// Time to see whether an owner who was asked can still answer.
    ClaimCheck(ObjectId, ClaimId),
    /// Time to replace the master, if they have been asleep since then.
    MasterCheck(Seat, Micros),
    /// Time to give a joiner their saved data.
    Restore(Seat),
    /// Time to remove a player, if they have been asleep since then.
    SleepLimit(Seat, Micros),
}

impl Due {
    /// Whether it is a departure that the relay has yet to learn of.
    pub(crate) fn is_departure(&self) -> bool {
        matches!(self, Self::Relay(RelayDue::Message { message: Up::Leave, .. }))
    }

    pub(crate) fn is_routine(&self) -> bool {
        match self {
            Self::Relay(RelayDue::Message { message: Up::Snapshot(snapshot), .. }) => {
                snapshot.is_repeat
            }
            Self::Relay(RelayDue::Message { .. } | RelayDue::Restore(_)) => false,
            Self::Frame(_)
            | Self::Wake(..)
            | Self::Bot(..)
            | Self::Picture(..)
            | Self::Relay(_) => true,
        }
    }
}
