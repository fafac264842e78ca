use super::{ObjectId, PlayerId};
use crate::{Callback, Payload};
use std::sync::Arc;

/// Something that a behaviour asked for and only a backend can do.
#[derive(Clone)]
pub enum Request {
    /// Deliver a network event to other clients.
    Send(Outgoing),
    /// Call a handler later.
    Later(Callback, Delay),
    /// Send a snapshot of an object that the client believes it owns.
    Serialize(ObjectId),
    /// Make good a transfer that the client already treats as done.
    Transfer {
        /// What changes hands.
        object: ObjectId,
        /// Who the client believed owned it.
        from: PlayerId,
        /// Who is to own it.
        to: PlayerId,
    },
    /// Take note that an object, or a behaviour on it, was switched on or off.
    Switched(ObjectId),
    /// Destroy an object and all below it at the end of the frame.
    Destroy(ObjectId),
    /// Tell the other clients where the local player is, and what they hold.
    ShareAvatar,
    /// Send the local player's data, which has changed.
    Save,
    /// Show a TSMP frame in the client's video output.
    Picture(Arc<sanuki_wire::Frame>),
}

/// A network event that has not left its client yet.
#[derive(Clone)]
pub struct Outgoing {
    /// The method and its behaviour.
    pub callback: Callback,
    /// The arguments.
    pub payload: Arc<dyn Payload>,
    /// Their size.
    pub bytes: u32,
    /// For an event to the owner, whom the sender took that to be. Otherwise all others get it.
    pub owner: Option<PlayerId>,
}

/// How long a delayed call waits.
#[derive(Clone, Copy, Debug)]
pub enum Delay {
    /// For a time.
    Millis(u32),
    /// For a number of frames.
    Frames(u32),
}
