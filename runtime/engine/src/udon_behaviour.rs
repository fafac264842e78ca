use crate::game_object::object_id;
use crate::{Component, Player, external};
use sanuki_core::{ComponentId, Request};

/// What Udon gives every behaviour. Its events are hooks: override them with `#[overrides]`.
#[doc(alias = "UdonSharpBehaviour")]
#[external(name = "UdonSharp.UdonSharpBehaviour", kind = behaviour, extends = Component)]
pub struct UdonBehaviour;

/// How an attempt to send a snapshot went. It is no receipt from anyone.
#[external(name = "VRC.Udon.Common.SerializationResult", kind = value)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SerializationResult {
    /// Whether the snapshot left this client.
    pub success: bool,
    /// An estimate of its size.
    pub byte_count: i32,
}

/// When a snapshot was sent and received, on this client's `realtime_since_startup` clock.
#[external(name = "VRC.Udon.Common.DeserializationResult", kind = value)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeserializationResult {
    /// Negative if that was before this client launched.
    pub send_time: f32,
    /// Now.
    pub receive_time: f32,
    /// Whether it comes from saved data, not from a player.
    pub is_from_storage: bool,
}

#[external]
#[allow(unused_variables)]
impl UdonBehaviour {
    /// Asks for a snapshot of every synced behaviour on this object. It is taken later, with the
    /// values of that moment, so many requests can make one. Only the owner's request counts.
    #[member(method = "RequestSerialization")]
    pub fn request_serialization(&mut self) {
        let object = object_id(self.game_object());
        if self.client().session.owns(object) {
            self.client_mut().request(Request::Serialize(object));
        }
    }

    /// The name of the behaviour's most derived class.
    #[member(method = "GetUdonTypeName")]
    pub fn type_name(&self) -> String {
        self.client().scene[ComponentId(self.this().target())].class.table().name.clone()
    }

    /// The behaviour has become enabled on an active object.
    #[member(event = "OnEnable")]
    fn on_enable(&mut self) {}

    /// It is no longer so.
    #[member(event = "OnDisable")]
    fn on_disable(&mut self) {}

    /// Runs once, before the first update, in no set order. Wired setup belongs in `ts_start`.
    #[member(event = "Start")]
    fn start(&mut self) {}

    /// Runs every 20 ms of game time.
    #[member(event = "FixedUpdate")]
    fn fixed_update(&mut self) {}

    /// Runs every frame.
    #[member(event = "Update")]
    fn update(&mut self) {}

    /// Runs every frame, after all `update`s.
    #[member(event = "LateUpdate")]
    fn late_update(&mut self) {}

    /// Runs every frame, after all `late_update`s.
    #[member(event = "PostLateUpdate")]
    fn post_late_update(&mut self) {}

    /// The local player used the object.
    #[member(event = "Interact")]
    fn interact(&mut self) {}

    /// A player joined. A joiner hears this of everyone present, themselves included.
    #[member(event = "OnPlayerJoined")]
    fn on_player_joined(&mut self, player: Player) {}

    /// A player left. Their objects may get their new owner before this or after it.
    #[member(event = "OnPlayerLeft")]
    fn on_player_left(&mut self, player: Player) {}

    /// A player's device went to sleep or woke. A sleeper hears only of their own waking.
    #[member(event = "OnPlayerSuspendChanged")]
    fn on_player_suspend_changed(&mut self, player: Player) {}

    /// There is a new master. The first player of an instance hears this of themselves.
    #[member(event = "OnMasterTransferred")]
    fn on_master_transferred(&mut self, master: Player) {}

    /// Whether to let the object go to `new_owner`. The requester is asked first, then the owner.
    #[member(event = "OnOwnershipRequest")]
    fn on_ownership_request(&mut self, requester: Player, new_owner: Player) -> bool {
        true
    }

    /// This client now believes that `owner` has the object. A rival claim may yet prevail.
    #[member(event = "OnOwnershipTransferred")]
    fn on_ownership_transferred(&mut self, owner: Player) {}

    /// A snapshot is about to be taken. What is written here is in it.
    #[member(event = "OnPreSerialization")]
    fn on_pre_serialization(&mut self) {}

    /// A snapshot was taken, or could not be.
    #[member(event = "OnPostSerialization")]
    fn on_post_serialization(&mut self, result: SerializationResult) {}

    /// A snapshot has been applied, whether or not it changed anything. Its sender never gets this.
    #[member(event = "OnDeserialization")]
    fn on_deserialization(&mut self) {}

    /// Runs just before `on_deserialization`, with the snapshot's times.
    #[member(event = "OnDeserialization")]
    fn on_deserialization_with(&mut self, result: DeserializationResult) {}
}
