use crate::component::object_of;
use crate::input::Refusal;
use crate::{Player, external, lifecycle};
use sanuki_core::{Client, Link, ObjectId};

/// Something that a player can hold, as with an object sync beside it: grabbing it takes its object,
/// and every client learns who has it. The object does not follow the hand.
#[doc(alias = "VRCPickup")]
#[external(name = "VRC.SDK3.Components.VRCPickup")]
pub struct Pickup {
    /// Whether it can be grabbed at first.
    #[inspector]
    #[init(true)]
    pickupable: bool,
    /// Whether it is safe from other players while it is held.
    #[inspector]
    disallow_theft: bool,
}

#[external]
impl Pickup {
    /// Whether the local player can grab it.
    #[member(property = "pickupable")]
    pub fn is_pickupable(&self) -> bool {
        self.pickupable
    }

    /// Sets that, on this client only.
    #[member(property = "pickupable")]
    pub fn set_pickupable(&mut self, pickupable: bool) {
        self.pickupable = pickupable;
    }

    /// Whether anyone holds it, as far as this client has heard.
    #[member(property = "IsHeld")]
    pub fn is_held(&self) -> bool {
        self.current_player().is_some()
    }

    /// Who that is. Of rival holders it is the owner.
    #[member(property = "currentPlayer")]
    pub fn current_player(&self) -> Option<Player> {
        let (session, object) = (&self.client().session, object_of(self.client(), self.this()));
        let holders = session.members.iter().filter(|member| member.avatar.held.contains(&object));
        holders
            .max_by_key(|holder| holder.id == session.owner(object))
            .map(|holder| Link::from_id(holder.id.0))
    }

    /// Makes the local player let go, if they hold it. `on_drop` runs before this returns.
    #[member(method = "Drop", reenters)]
    pub fn drop_it(&mut self) {
        let object = object_of(self.client(), self.this());
        let_go(self.client_mut(), object);
    }

    pub(crate) fn refusal(&self) -> Option<Refusal> {
        if !self.pickupable {
            Some(Refusal::Disabled)
        } else {
            let is_in_own_hand = holds(self.client(), object_of(self.client(), self.this()));
            (is_in_own_hand || (self.disallow_theft && self.is_held()))
                .then_some(Refusal::AlreadyHeld)
        }
    }
}

/// Whether the local player holds an object.
pub(crate) fn holds(client: &Client, object: ObjectId) -> bool {
    client
        .session
        .member(client.session.local)
        .is_some_and(|member| member.avatar.held.contains(&object))
}

pub(crate) fn grab(client: &mut Client, object: ObjectId) {
    lifecycle::set_owner(client, object, client.session.local);
    if !client.session.owns(object) {
        return;
    }
    lifecycle::change_avatar(client, |avatar| avatar.held.push(object));
    lifecycle::raise_on(client, object, |events| events.on_pickup());
}

pub(crate) fn let_go(client: &mut Client, object: ObjectId) {
    if holds(client, object) {
        lifecycle::change_avatar(client, |avatar| avatar.held.retain(|&held| held != object));
        lifecycle::raise_on(client, object, |events| events.on_drop());
    }
}
