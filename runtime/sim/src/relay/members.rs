//! Admissions, departures, suspensions, and who inherits what.

use super::Relay;
use crate::context::Context;
use crate::message::{Control, Due, RelayDue, Seat};
use crate::node::Node;
use crate::{Point, Quirk};
use sanuki_core::{Avatar, Member, Micros, ObjectId, PlayerId, Pose};

/// Lets a first id lie above any world's capacity.
const LARGEST_ID_GAP: u64 = 100;

impl Relay {
    pub(crate) fn admit(
        &mut self,
        cx: &mut Context,
        nodes: &mut Vec<Node>,
        name: &str,
    ) -> PlayerId {
        let gap = if cx.rules.ids_have_gaps {
            cx.dice.pick(Point::IdGap, LARGEST_ID_GAP + 1) as u32
        } else {
            0
        };
        let id = PlayerId(nodes.last().map_or(0, |node| node.id.0) + 1 + gap);
        let owns_instance = self.instance_owner.as_deref() == Some(name);
        let avatar = Avatar {
            pose: Pose { position: cx.world.wiring().spawn, ..Pose::default() },
            ..Avatar::default()
        };
        let member =
            Member { id, name: name.into(), suspended: false, owns_instance, listed: true, avatar };

        let seat = nodes.len();
        let all_copies = cx.world.player_objects();
        assert!(
            all_copies.is_empty() || seat < all_copies.len(),
            "a world with player objects can be joined {} times in one simulation",
            all_copies.len()
        );
        for object in all_copies.get(seat).into_iter().flat_map(|copies| copies.all.clone()) {
            self.objects.entry(ObjectId(object)).or_default().owner = Some(id);
        }
        for &(other, _) in &self.members {
            nodes[other].deliver_join(cx, seat, &member);
        }
        nodes.push(Node::new(cx, seat, &member, self.members.is_empty()));
        self.master.get_or_insert(id);
        self.members.push((seat, member));
        id
    }

    pub(super) fn remove(&mut self, cx: &mut Context, nodes: &mut [Node], seat: Seat) {
        let leaver = nodes[seat].id;
        cx.note_news();
        self.members.retain(|(other, _)| *other != seat);
        if self.members.is_empty() {
            self.master = None;
            return self.objects.clear();
        }

        // A player's copies go with them, and those that wait belong to nobody.
        let first_copy =
            cx.world.player_objects().first().map_or(u32::MAX, |copies| copies.all.start);
        let mut orphans = self.objects_of(cx, leaver);
        orphans.retain(|object| object.0 < first_copy);
        self.objects.retain(|object, record| object.0 < first_copy || record.owner != Some(leaver));
        let successor = (self.master == Some(leaver)).then(|| self.choose_master(cx, nodes));
        let heirs: Vec<(ObjectId, PlayerId)> =
            orphans.iter().map(|&object| (object, self.bequeath(cx, object))).collect();

        for &(receiver, _) in &self.members {
            let node = &mut nodes[receiver];
            let announces_late = successor.is_some() && cx.dice.flip(Point::MasterAfterLeave);
            if let Some(master) = successor {
                node.deliver_control(cx, Control::Master(master));
                if !announces_late {
                    node.deliver_control(cx, Control::AnnounceMaster);
                }
            }
            let (late, early): (Vec<_>, Vec<_>) = heirs.iter().partition(|(object, _)| {
                cx.world.wiring().objects[object.index()].network_id.is_some()
                    && cx.dice.flip(Point::TransferAfterLeave)
            });
            node.deliver_control(cx, Control::Heirs(early));
            node.deliver_leave(cx, seat, leaver);
            if announces_late {
                node.deliver_control(cx, Control::AnnounceMaster);
            }
            if !late.is_empty() {
                node.delay_control(cx.dice.within(Point::TransferLag, cx.profile.transfer_lag));
                node.deliver_control(cx, Control::Heirs(late));
            }
        }
        for object in orphans {
            self.open_next_claim(cx, nodes, object);
        }
    }

    fn objects_of(&self, cx: &Context, owner: PlayerId) -> Vec<ObjectId> {
        if self.master == Some(owner) {
            cx.world
                .template()
                .scene
                .objects()
                .filter(|&object| self.owner(object) == Some(owner))
                .collect()
        } else {
            self.claimed()
                .filter(|(_, claimant)| *claimant == owner)
                .map(|(object, _)| object)
                .collect()
        }
    }

    fn bequeath(&mut self, cx: &mut Context, object: ObjectId) -> PlayerId {
        let heir = cx
            .rules
            .has(Quirk::AnyHeir)
            .then(|| self.members[cx.dice.index(Point::Heir, self.members.len())].1.id);
        if heir.is_some() || self.objects.contains_key(&object) {
            let record = self.objects.entry(object).or_default();
            (record.owner, record.was_claimed) = (heir, false);
        }
        self.owner(object).expect("an instance with members has a master")
    }

    /// The server goes by its own criteria, so anyone awake may be chosen, even while loading.
    fn choose_master(&mut self, cx: &mut Context, nodes: &[Node]) -> PlayerId {
        let mut candidates: Vec<_> =
            self.members.iter().filter(|(_, member)| !member.suspended).collect();
        if candidates.is_empty() {
            candidates.extend(&self.members);
        }
        let (seat, Member { id, suspended, .. }) =
            *candidates[cx.dice.index(Point::Successor, candidates.len())];
        if suspended {
            check_master_later(cx, seat, nodes[seat].asleep_since);
        }
        *self.master.insert(id)
    }

    pub(super) fn set_suspended(
        &mut self,
        cx: &mut Context,
        nodes: &mut [Node],
        seat: Seat,
        suspended: bool,
    ) {
        let player = nodes[seat].id;
        self.members
            .iter_mut()
            .filter(|(other, _)| *other == seat)
            .for_each(|(_, member)| member.suspended = suspended);
        self.tell_all(cx, nodes, |other| {
            (other != seat).then_some(Control::Suspended(player, suspended))
        });
        if suspended && self.master == Some(player) {
            check_master_later(cx, seat, nodes[seat].asleep_since);
        }
    }

    pub(super) fn set_avatar(
        &mut self,
        cx: &mut Context,
        nodes: &mut [Node],
        seat: Seat,
        mut avatar: Avatar,
    ) {
        let player = nodes[seat].id;
        // An object made while running has its id on one client only.
        avatar.held.retain(|object| object.index() < cx.world.wiring().objects.len());
        self.tell_all(cx, nodes, |other| {
            (other != seat).then(|| Control::Avatar(player, avatar.clone()))
        });
        if let Some((_, member)) = self.members.iter_mut().find(|(other, _)| *other == seat) {
            member.avatar = avatar;
        }
    }

    pub(super) fn check_master(
        &mut self,
        cx: &mut Context,
        nodes: &mut [Node],
        seat: Seat,
        since: Micros,
    ) {
        if self.master != Some(nodes[seat].id) || !nodes[seat].has_slept_since(since) {
            return;
        }
        if self.members.iter().all(|(other, member)| member.suspended || *other == seat) {
            return check_master_later(cx, seat, since);
        }
        cx.note_news();
        let master = self.choose_master(cx, nodes);
        let is_unclaimed = |object: &ObjectId| {
            let is_copy = cx
                .world
                .player_objects()
                .first()
                .is_some_and(|copies| object.0 >= copies.all.start);
            !is_copy && self.objects.get(object).is_none_or(|record| record.owner.is_none())
        };
        let unclaimed: Vec<ObjectId> =
            cx.world.template().scene.objects().filter(is_unclaimed).collect();
        self.tell_all(cx, nodes, |_| Some(Control::Master(master)));
        self.tell_all(cx, nodes, |_| {
            Some(Control::Heirs(unclaimed.iter().map(|&object| (object, master)).collect()))
        });
        self.tell_all(cx, nodes, |_| Some(Control::AnnounceMaster));
        for object in unclaimed {
            self.open_next_claim(cx, nodes, object);
        }
    }
}

fn check_master_later(cx: &mut Context, seat: Seat, asleep_since: Micros) {
    let wait = cx.dice.within(Point::MasterSleep, cx.profile.master_sleep).max(1);
    cx.agenda.add(cx.now + wait, Due::Relay(RelayDue::MasterCheck(seat, asleep_since)));
}
