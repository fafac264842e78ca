use crate::component::component_id;
use crate::game_object::object_id;
use crate::{Player, PlayerDataInfo, UnityBehaviour, VideoError, external};
use sanuki_core::{Callback, Request, schema};
use std::fmt::Debug;

/// What Udon gives every behaviour. Its events are hooks: override them with `#[overrides]`.
#[doc(alias = "UdonSharpBehaviour")]
#[external(name = "UdonSharp.UdonSharpBehaviour", kind = behaviour, extends = UnityBehaviour)]
pub struct UdonBehaviour {
    /// What a player sees when they point at the object. Empty stands for VRChat's "Use".
    #[inspector]
    interaction_text: String,
    /// Whether players are kept from using it.
    #[inspector]
    disable_interactive: bool,
}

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

    /// The name of its class. In Udon, and not here, the namespace comes first.
    #[member(method = "GetUdonTypeName")]
    pub fn full_type_name(&self) -> String {
        self.client().scene[component_id(self.this())].class.table().name.clone()
    }

    /// What a player sees when they point at the object.
    #[member(property = "InteractionText")]
    pub fn interaction_text(&self) -> String {
        if self.interaction_text.is_empty() {
            "Use".to_owned()
        } else {
            self.interaction_text.clone()
        }
    }

    /// Sets that.
    #[member(property = "InteractionText")]
    pub fn set_interaction_text(&mut self, text: String) {
        self.interaction_text = text;
    }

    /// Whether the local player is kept from using it.
    #[member(property = "DisableInteractive")]
    pub fn disable_interactive(&self) -> bool {
        self.disable_interactive
    }

    /// Sets that.
    #[member(property = "DisableInteractive")]
    pub fn set_disable_interactive(&mut self, disabled: bool) {
        self.disable_interactive = disabled;
    }

    /// Calls a method by its name in C#, for scripts that are not written in Rust. If the script is
    /// declared with `#[external]` and has that method, its stand-in runs. To call a behaviour that
    /// is written in Rust, use `invoke`.
    #[member(method = "SendCustomEvent", reenters, recorded)]
    pub fn send_custom_event(&mut self, name: &str) {
        let component = component_id(self.this());
        let class = self.client().scene[component].class;
        if let Some(method) = class.event_named(name) {
            return self.invoke(Callback { component, method });
        }
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let mut methods = schema().ancestry(class.id()).flat_map(|class| &schema()[class].methods);
        assert!(
            !methods
                .any(|method| method.event_name.is_none() && plain(&method.name) == plain(name)),
            "`{name}` is written in Rust, so it has no name in C#; call it directly, or with `invoke`"
        );
    }

    /// Reads a variable of such a script by name. It is a fault unless it was set to a `T`, or a
    /// test scripts it.
    #[member(method = "GetProgramVariable", recorded)]
    pub fn get_program_variable<T: Clone + 'static>(&self, name: &str) -> T {
        let value =
            self.client().device.variables.get(&(component_id(self.this()), name.to_owned()));
        match value.and_then(|value| value.downcast_ref::<T>()) {
            Some(value) => value.clone(),
            None => panic!(
                "nothing has set the variable {name:?} to a `{}`; set it first, or script `get_program_variable`",
                std::any::type_name::<T>()
            ),
        }
    }

    /// Writes one.
    #[member(method = "SetProgramVariable", reenters, recorded)]
    pub fn set_program_variable<T: Debug + Send + Sync + 'static>(&mut self, name: &str, value: T) {
        let key = (component_id(self.this()), name.to_owned());
        self.client_mut().device.variables.insert(key, std::sync::Arc::new(value));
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

    /// A player's saved data and objects have arrived, even if there are none. It comes after their join.
    #[member(event = "OnPlayerRestored")]
    fn on_player_restored(&mut self, player: Player) {}

    /// A player's saved data has arrived or changed. There is an entry for each of its keys.
    #[member(event = "OnPlayerDataUpdated")]
    fn on_player_data_updated(&mut self, player: Player, infos: &[PlayerDataInfo]) {}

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

    /// The object is being destroyed. `on_disable` has run.
    #[member(event = "OnDestroy")]
    fn on_destroy(&mut self) {}

    /// The local player picked the object up.
    #[member(event = "OnPickup")]
    fn on_pickup(&mut self) {}

    /// They let go of it, or it was taken from them.
    #[member(event = "OnDrop")]
    fn on_drop(&mut self) {}

    /// They squeezed the trigger while holding it.
    #[member(event = "OnPickupUseDown")]
    fn on_pickup_use_down(&mut self) {}

    /// They released the trigger.
    #[member(event = "OnPickupUseUp")]
    fn on_pickup_use_up(&mut self) {}

    /// A player, local or not, came into a zone on this object.
    #[member(event = "OnPlayerTriggerEnter")]
    fn on_player_trigger_enter(&mut self, player: Player) {}

    /// A player went out of it. One who leaves the instance inside it raises no exit.
    #[member(event = "OnPlayerTriggerExit")]
    fn on_player_trigger_exit(&mut self, player: Player) {}

    /// This object's video player has loaded a video.
    #[member(event = "OnVideoReady")]
    fn on_video_ready(&mut self) {}

    /// The video began from a stop.
    #[member(event = "OnVideoStart")]
    fn on_video_start(&mut self) {}

    /// It ended, or was stopped.
    #[member(event = "OnVideoEnd")]
    fn on_video_end(&mut self) {}

    /// It ended and began again.
    #[member(event = "OnVideoLoop")]
    fn on_video_loop(&mut self) {}

    /// It could not be loaded.
    #[member(event = "OnVideoError")]
    fn on_video_error(&mut self, error: VideoError) {}
}
