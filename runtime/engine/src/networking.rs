use crate::game_object::object_id;
use crate::{
    DateTime, GameObject, Player, Time, TsUdonBehaviour, UdonBehaviour, external, lifecycle, player,
};
use sanuki_core::{Link, PlayerId};

/// The server's clock in seconds wraps when its milliseconds do.
const SECONDS_PER_WRAP: f64 = 4_294_967.296;

/// Players, ownership and the server's clock, as this client knows them.
#[external(extension = Networking)]
impl UdonBehaviour {
    /// The player at this client.
    #[member(static_of = "VRC.SDKBase.Networking", property = "LocalPlayer")]
    pub fn local_player(&self) -> Player {
        Link::from_id(self.client().session.local.0)
    }

    /// The master, who owns every object that nobody has claimed.
    #[member(static_of = "VRC.SDKBase.Networking", property = "Master")]
    pub fn master(&self) -> Player {
        Link::from_id(self.client().session.master.0)
    }

    /// Whether the local player is the master.
    #[member(static_of = "VRC.SDKBase.Networking", property = "IsMaster")]
    pub fn is_master(&self) -> bool {
        self.master() == self.local_player()
    }

    /// The player whose instance this is, if it has one and they are present.
    #[member(static_of = "VRC.SDKBase.Networking", property = "InstanceOwner")]
    pub fn instance_owner(&self) -> Option<Player> {
        self.client()
            .session
            .members
            .iter()
            .find(|member| member.owns_instance)
            .map(|member| Link::from_id(member.id.0))
    }

    /// Whether the instance is the local player's.
    #[member(static_of = "VRC.SDKBase.Networking", property = "IsInstanceOwner")]
    pub fn is_instance_owner(&self) -> bool {
        self.instance_owner() == Some(self.local_player())
    }

    /// Everyone present, suspended or not.
    #[member(static_of = "VRC.SDKBase.VRCPlayerApi", method = "GetPlayers")]
    pub fn players(&self) -> Vec<Player> {
        self.client()
            .session
            .members
            .iter()
            .filter(|member| member.listed)
            .map(|member| Link::from_id(member.id.0))
            .collect()
    }

    /// How many they are.
    #[member(static_of = "VRC.SDKBase.VRCPlayerApi", method = "GetPlayerCount")]
    pub fn player_count(&self) -> i32 {
        self.client().session.members.iter().filter(|member| member.listed).count() as i32
    }

    /// The player with this number, unless they have left or this client has not heard of them yet.
    #[member(static_of = "VRC.SDKBase.VRCPlayerApi", method = "GetPlayerById")]
    pub fn player_by_id(&self, id: i32) -> Option<Player> {
        self.client()
            .session
            .member(PlayerId(id.try_into().ok()?))
            .map(|member| Link::from_id(member.id.0))
    }

    /// Who this client believes owns an object. Just after its owner leaves, the handle is invalid.
    #[member(static_of = "VRC.SDKBase.Networking", method = "GetOwner")]
    pub fn owner_of(&self, object: Link<GameObject>) -> Player {
        Link::from_id(self.client().session.owner(object_id(object)).0)
    }

    /// Whether this client believes that it owns an object.
    #[member(static_of = "VRC.SDKBase.Networking", method = "IsOwner")]
    pub fn owns(&self, object: Link<GameObject>) -> bool {
        self.client().session.owns(object_id(object))
    }

    /// Gives an object to a player. The transfer holds here at once, but the old owner or a rival
    /// claim may still undo it.
    #[member(static_of = "VRC.SDKBase.Networking", method = "SetOwner", reenters)]
    pub fn set_owner(&mut self, player: Player, object: Link<GameObject>) {
        let to = player::member(self.client(), player).id;
        let object = sanuki_core::ObjectId(self.client().scene.target(object));
        lifecycle::set_owner(self.client_mut(), object, to);
    }

    /// The sender of the network event that is running, in everything that its handler calls.
    #[member(static_of = "VRC.SDK3.UdonNetworkCalling.NetworkCalling", property = "CallingPlayer")]
    pub fn calling_player(&self) -> Option<Player> {
        self.client().session.calling.map(|id| Link::from_id(id.0))
    }

    /// How many network events are waiting to leave this client.
    #[member(
        static_of = "VRC.SDK3.UdonNetworkCalling.NetworkCalling",
        method = "GetAllQueuedEvents"
    )]
    pub fn all_queued_calls(&self) -> i32 {
        self.client().session.queued.values().sum()
    }

    /// Whether the state that others had sent before this client joined has all been applied.
    #[member(static_of = "VRC.SDKBase.Networking", property = "IsNetworkSettled")]
    pub fn is_network_settled(&self) -> bool {
        self.client().session.settled
    }

    /// Whether this client has more to send than VRChat allows.
    #[member(static_of = "VRC.SDKBase.Networking", property = "IsClogged")]
    pub fn is_clogged(&self) -> bool {
        self.client().session.clogged
    }

    /// The server's clock. It may be negative and it wraps, so compare with `wrapping_sub`.
    #[member(static_of = "VRC.SDKBase.Networking", method = "GetServerTimeInMilliseconds")]
    pub fn server_time_ms(&self) -> i32 {
        self.client().session.clock.server_time().div_euclid(1_000) as i32
    }

    /// The same clock in seconds. Compare with `server_delta_time`.
    #[member(static_of = "VRC.SDKBase.Networking", method = "GetServerTimeInSeconds")]
    pub fn server_time_seconds(&self) -> f64 {
        f64::from(self.server_time_ms()) / 1_000.0
    }

    /// The server's date and time.
    #[member(static_of = "VRC.SDKBase.Networking", method = "GetNetworkDateTime")]
    pub fn network_date_time(&self) -> DateTime {
        self.utc_now()
    }

    /// The seconds from `earlier` to `later`, allowing for one wrap in between.
    #[member(static_of = "VRC.SDKBase.Networking", method = "CalculateServerDeltaTime")]
    pub fn server_delta_time(&self, later: f64, earlier: f64) -> f64 {
        let delta = later - earlier;
        if delta < -SECONDS_PER_WRAP / 2.0 { delta + SECONDS_PER_WRAP } else { delta }
    }
}
