use crate::game_object::object_id;
use crate::{GameObject, Quaternion, Vector3, external, lifecycle};
use sanuki_core::{Client, Link, Member, PlayerId};

/// A handle to a player. Open it with `self.at(player)`.
///
/// It turns invalid once the player has left, and using it then is a fault; `self.is_valid(player)`
/// tells. Handles compare equal if they are to the same player.
pub type Player = Link<PlayerApi>;

/// What a [`Player`] opens to.
#[doc(alias = "VRCPlayerApi")]
#[external(name = "VRC.SDKBase.VRCPlayerApi", kind = handle)]
pub struct PlayerApi;

#[track_caller]
pub(crate) fn member(client: &Client, player: Player) -> &Member {
    let id = player.target();
    match client.session.member(PlayerId(id)) {
        Some(member) => member,
        None => panic!(
            "used player {id}, who is not in the instance; check `self.is_valid(player)` first"
        ),
    }
}

#[external]
impl PlayerApi {
    /// Their number, which no other player of this instance has had.
    #[member(property = "playerId")]
    pub fn id(&self) -> i32 {
        member(self.client(), self.this()).id.0.cast_signed()
    }

    /// Their name.
    #[member(property = "displayName")]
    pub fn display_name(&self) -> String {
        member(self.client(), self.this()).name.to_string()
    }

    /// Whether this is their client.
    #[member(property = "isLocal")]
    pub fn is_local(&self) -> bool {
        member(self.client(), self.this()).id == self.client().session.local
    }

    /// Whether they are the master.
    #[member(property = "isMaster")]
    pub fn is_master(&self) -> bool {
        member(self.client(), self.this()).id == self.client().session.master
    }

    /// Whether the instance is theirs.
    #[member(property = "isInstanceOwner")]
    pub fn is_instance_owner(&self) -> bool {
        member(self.client(), self.this()).owns_instance
    }

    /// Whether their device is asleep. The local player never is.
    #[member(property = "isSuspended")]
    pub fn is_suspended(&self) -> bool {
        member(self.client(), self.this()).suspended
    }

    /// Where their feet are, as this client last heard.
    #[member(method = "GetPosition")]
    pub fn position(&self) -> Vector3 {
        Vector3::of(member(self.client(), self.this()).avatar.pose.position.into())
    }

    /// The way that they face.
    #[member(method = "GetRotation")]
    pub fn rotation(&self) -> Quaternion {
        Quaternion::of(glam::Quat::from_array(
            member(self.client(), self.this()).avatar.pose.rotation,
        ))
    }

    /// Moves them. As in VRChat, this does nothing for anyone but the local player.
    #[member(method = "TeleportTo", recorded)]
    pub fn teleport_to(&mut self, position: Vector3, rotation: Quaternion) {
        if self.is_local() {
            lifecycle::change_avatar(self.client_mut(), |avatar| {
                (avatar.pose.position, avatar.pose.rotation) =
                    (position.glam().into(), rotation.normalized().glam().into());
            });
        }
    }

    /// Whether they wear a headset. Nobody does, unless a test scripts it.
    #[member(method = "IsUserInVR", recorded)]
    pub fn is_user_in_vr(&self) -> bool {
        member(self.client(), self.this());
        false
    }

    /// A tag that this client has put on them.
    #[member(method = "GetPlayerTag")]
    pub fn tag(&self, name: &str) -> Option<String> {
        self.client()
            .device
            .tags
            .get(&(member(self.client(), self.this()).id, name.to_owned()))
            .cloned()
    }

    /// Sets one, on this client only.
    #[member(method = "SetPlayerTag")]
    pub fn set_tag(&mut self, name: &str, value: &str) {
        let id = member(self.client(), self.this()).id;
        self.client_mut().device.tags.insert((id, name.to_owned()), value.to_owned());
    }

    /// Whether this client believes that they own `object`.
    #[member(method = "IsOwner")]
    pub fn owns(&self, object: Link<GameObject>) -> bool {
        member(self.client(), self.this()).id == self.client().session.owner(object_id(object))
    }
}
