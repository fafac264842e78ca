use super::{ComponentId, ObjectId, Pose};
use crate::Callback;
use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};
use std::{any::Any, collections::BTreeMap, sync::Arc};

/// A time or a duration in microseconds.
pub type Micros = u64;

/// A player's number in the instance. Numbers are never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub u32);

/// A player as one client knows them.
#[derive(Clone, Debug)]
pub struct Member {
    /// Their number.
    pub id: PlayerId,
    /// Their display name.
    pub name: Arc<str>,
    /// Whether their device is asleep.
    pub suspended: bool,
    /// Whether the instance is theirs.
    pub owns_instance: bool,
    /// Whether player lists count them. One who is leaving may be valid and unlisted.
    pub listed: bool,
    /// Their body, as last heard of.
    pub avatar: Avatar,
}

/// Where a player is, and what they hold.
#[derive(Clone, Debug, Default)]
pub struct Avatar {
    /// The place of their feet, and the way that they face.
    pub pose: Pose,
    /// The objects of the pickups in their hands.
    pub held: Vec<ObjectId>,
    /// Where their head and their left and right hands are, in the world. It is empty unless a test
    /// poses them.
    pub tracked: Vec<Pose>,
    /// Where they stand, if that is away from the origin of their tracking, which `pose` then is.
    pub feet: Option<Pose>,
    /// The same for their avatar's bones, by Unity's numbers.
    pub bones: BTreeMap<u8, Pose>,
}

/// What the engine keeps for a client as a whole.
#[derive(Clone, Debug)]
pub struct Device {
    /// The source of Unity's random numbers.
    pub random: Xoshiro256PlusPlus,
    /// When any video player last asked for a URL, on the clock since launch.
    pub last_video_request: Option<Micros>,
    /// The tags that behaviours have put on players. They never leave the client.
    pub tags: BTreeMap<(PlayerId, String), String>,
    /// The variables that have been set by name on scripts that are not written in Rust.
    pub variables: BTreeMap<(ComponentId, String), Arc<dyn Any + Send + Sync>>,
    /// The contents of the data lists and dictionaries, by their links' numbers.
    pub containers: Vec<Arc<dyn Any + Send + Sync>>,
    /// What players have saved, as far as this client has heard.
    pub player_data: BTreeMap<PlayerId, Arc<super::PlayerData>>,
    /// The top objects of each player's copies.
    pub player_objects: BTreeMap<PlayerId, Vec<ObjectId>>,
}

impl Device {
    /// A device whose random numbers come from `seed`.
    pub fn new(seed: u64) -> Self {
        Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            last_video_request: None,
            tags: BTreeMap::new(),
            variables: BTreeMap::new(),
            containers: Vec::new(),
            player_data: BTreeMap::new(),
            player_objects: BTreeMap::new(),
        }
    }
}

impl Default for Device {
    fn default() -> Self {
        Self::new(0)
    }
}

/// A client's clocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// The time since this client launched.
    pub since_launch: Micros,
    /// What `since_launch` was when the world loaded.
    pub loaded_at: Micros,
    /// This client's estimate of the server's clock when the world loaded.
    pub server_at_load: i64,
    /// How fast that estimate runs, in parts per million.
    pub drift: i64,
    /// The time since the instance opened, when the world loaded.
    pub instance_age_at_load: Micros,
    /// The length of a frame.
    pub frame_length: Micros,
    /// The time from the previous frame to this one.
    pub delta: Micros,
}

impl Clock {
    /// The time between fixed updates.
    pub const FIXED_STEP: Micros = 20_000;

    /// The time since the world loaded.
    pub fn since_load(&self) -> Micros {
        self.since_launch - self.loaded_at
    }

    /// This client's estimate of the server's clock, in microseconds and before it wraps.
    pub fn server_time(&self) -> i64 {
        let elapsed = self.since_load().cast_signed();
        self.server_at_load + elapsed + elapsed / 1_000 * self.drift / 1_000
    }
}

/// What one client believes about the instance. Clients hear of changes at different times, so two
/// sessions may disagree.
#[derive(Clone, Debug, Default)]
pub struct Session {
    /// The player at this client.
    pub local: PlayerId,
    /// The master.
    pub master: PlayerId,
    /// Everyone known to be present, in order of id.
    pub members: Vec<Member>,
    /// The owner of each object of the scene as it was loaded.
    pub owners: Vec<PlayerId>,
    /// The sender of the network event that is running.
    pub calling: Option<PlayerId>,
    /// The clocks.
    pub clock: Clock,
    /// Whether the state that a joiner is owed has all been applied.
    pub settled: bool,
    /// Whether the client is over its send allowance.
    pub clogged: bool,
    /// How many events are waiting to leave, by method.
    pub queued: BTreeMap<Callback, i32>,
    /// The method that last took the waiting events and delayed calls over their limit.
    pub overflowed: Option<Callback>,
    /// Whether the copies of an event for other clients are queued only after the sender's own ran.
    pub queues_after_inline_call: bool,
}

impl Session {
    /// The player with this id, unless they have left or are not known yet.
    pub fn member(&self, id: PlayerId) -> Option<&Member> {
        Some(&self.members[self.position(id)?])
    }

    /// The same, to change what is known of them.
    pub fn member_mut(&mut self, id: PlayerId) -> Option<&mut Member> {
        self.position(id).map(|index| &mut self.members[index])
    }

    fn position(&self, id: PlayerId) -> Option<usize> {
        self.members.binary_search_by_key(&id, |member| member.id).ok()
    }

    /// Who owns an object. One that was made while running exists only here, and so is local.
    pub fn owner(&self, object: ObjectId) -> PlayerId {
        self.owners.get(object.index()).copied().unwrap_or(self.local)
    }

    /// Whether this client believes that it owns an object.
    pub fn owns(&self, object: ObjectId) -> bool {
        self.owner(object) == self.local
    }
}
