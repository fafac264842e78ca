//! The control lane, and the client's side of a transfer.

use super::Node;
use crate::Happening;
use crate::context::Context;
use crate::explore::Moment;
use crate::message::{ClaimId, Control, Up};
use crate::relay::Relay;
use sanuki_core::{Link, ObjectId, PlayerId};
use sanuki_engine::lifecycle;

impl Node {
    pub(super) fn hear(&mut self, cx: &mut Context, relay: &Relay, news: Control) {
        match news {
            Control::Joined(seat, member) => self.hear_join(cx, seat, member),
            Control::Restored(restored) => self.hear_restore(cx, restored),
            Control::PlayerData(player, data) => self.hear_data(cx, player, data),
            Control::Left(player) => self.hear_leave(cx, player),
            Control::Suspended(player, suspended) => self.hear_suspension(cx, player, suspended),
            Control::Avatar(player, avatar) => {
                if let Some(member) = self.client.session.member_mut(player) {
                    (member.avatar, self.client.scene.has_moved) = (avatar, true);
                }
            }
            Control::Master(master) => {
                cx.trace(self.id, |_| Happening::HeardMaster(Link::from_id(master.0)));
                self.client.session.master = master;
            }
            Control::AnnounceMaster => self.announce_master(cx),
            Control::Owner { object, owner, is_verdict } => {
                self.net_state(object).open_claims -= u32::from(is_verdict);
                self.hear_owner(cx, object, owner);
            }
            Control::Heirs(heirs) => {
                heirs.into_iter().for_each(|(object, heir)| self.hear_owner(cx, object, heir))
            }
            // A claim that has been decided without this owner is no longer theirs to refuse.
            Control::Request { object, claim, .. } if !relay.is_open(object, claim) => {}
            Control::Request { object, claim, requester, to } => {
                self.answer(cx, object, claim, requester, to)
            }
        }
    }

    /// Tells the relay of a transfer that the client already treats as done.
    pub(super) fn claim(
        &mut self,
        cx: &mut Context,
        object: ObjectId,
        from: PlayerId,
        to: PlayerId,
    ) {
        cx.mark(Moment::Claim, self.id);
        self.note_owner(cx, object, to);
        let arrival = self.send_control(cx, Up::Claim { object, from, to });
        let net_state = self.net_state(object);
        net_state.open_claims += 1;
        net_state.outgoing = net_state.outgoing.max(arrival);
    }

    fn answer(
        &mut self,
        cx: &mut Context,
        object: ObjectId,
        claim: ClaimId,
        requester: PlayerId,
        to: PlayerId,
    ) {
        let granted = lifecycle::allows_transfer(&mut self.client, object, requester, to);
        self.collect(cx);
        self.send_control(cx, Up::Answer { object, claim, granted });
        if granted && !self.has_open_claims(object) {
            self.adopt_owner(cx, object, to);
        }
    }

    fn hear_owner(&mut self, cx: &mut Context, object: ObjectId, owner: PlayerId) {
        if !self.has_open_claims(object) {
            self.adopt_owner(cx, object, owner);
            self.apply_set_aside(cx, object);
        }
    }

    fn has_open_claims(&self, object: ObjectId) -> bool {
        self.net_states.get(&object).is_some_and(|net_state| net_state.open_claims > 0)
    }

    fn adopt_owner(&mut self, cx: &mut Context, object: ObjectId, owner: PlayerId) {
        if self.client.session.owner(object) != owner {
            if owner == self.id {
                cx.mark(Moment::Handover, owner);
            }
            self.note_owner(cx, object, owner);
            lifecycle::adopt_owner(&mut self.client, object, owner);
            self.collect(cx);
        }
    }

    fn note_owner(&mut self, cx: &mut Context, object: ObjectId, owner: PlayerId) {
        if cx.world.wiring().objects[object.index()].network_id.is_some() {
            cx.trace(self.id, |world| Happening::Owner {
                object: world.path(object).to_owned(),
                owner: Link::from_id(owner.0),
            });
        }
        if owner != self.id {
            self.drop_request(object);
        }
    }
}
