//! VRChat's server. It runs no Udon: it keeps the record of members, master, owners and newest
//! snapshots, and passes messages on, one at a time.

mod members;
mod ownership;
pub(crate) mod vault;

use crate::context::Context;
use crate::message::{ClaimId, Control, Event, RelayDue, Seat, Up};
use crate::node::Node;
use crate::snapshot::Snapshot;
use crate::{Happening, Point, Presence, Quirk};
use ownership::Claim;
use sanuki_core::{Member, ObjectId, PlayerId};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) struct Relay {
    /// Oldest first.
    members: Vec<(Seat, Member)>,
    master: Option<PlayerId>,
    /// Only objects that have been claimed or sent have an entry.
    objects: BTreeMap<ObjectId, ObjectRecord>,
    last_claim: ClaimId,
    instance_owner: Option<String>,
    /// By name. It outlasts the instance.
    pub(crate) vault: BTreeMap<Arc<str>, vault::Account>,
    restored: BTreeSet<Seat>,
}

#[derive(Default)]
struct ObjectRecord {
    /// `None` follows the master.
    owner: Option<PlayerId>,
    /// Whether the owner got it by a claim, which a rival's could be turned back by.
    was_claimed: bool,
    /// Decided one at a time.
    claims: VecDeque<Claim>,
    newest: Option<Rc<Snapshot>>,
}

impl Relay {
    pub(crate) fn new(instance_owner: Option<String>) -> Self {
        Self {
            members: Vec::new(),
            master: None,
            objects: BTreeMap::new(),
            last_claim: 0,
            instance_owner,
            vault: BTreeMap::new(),
            restored: BTreeSet::new(),
        }
    }

    pub(crate) fn population(&self) -> usize {
        self.members.len()
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().map(|(_, member)| member)
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = (Seat, PlayerId)> {
        self.members.iter().map(|(seat, member)| (*seat, member.id))
    }

    pub(crate) fn master(&self) -> Option<PlayerId> {
        self.master
    }

    pub(crate) fn owner(&self, object: ObjectId) -> Option<PlayerId> {
        self.objects.get(&object).and_then(|record| record.owner).or(self.master)
    }

    /// The objects that do not follow the master, with their owners.
    pub(crate) fn claimed(&self) -> impl Iterator<Item = (ObjectId, PlayerId)> {
        self.objects.iter().filter_map(|(&object, record)| Some((object, record.owner?)))
    }

    pub(crate) fn newest(&self, object: ObjectId) -> Option<&Rc<Snapshot>> {
        self.objects.get(&object)?.newest.as_ref()
    }

    fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        let position = self.members.binary_search_by_key(&player, |(_, member)| member.id).ok()?;
        Some(self.members[position].0)
    }

    pub(crate) fn handle(&mut self, cx: &mut Context, nodes: &mut [Node], due: RelayDue) {
        match due {
            RelayDue::Message { from, sent_at, message } => {
                if sent_at <= nodes[from].closed_at && self.seat_of(nodes[from].id).is_some() {
                    self.receive(cx, nodes, from, message);
                }
            }
            RelayDue::ClaimCheck(object, claim) => self.check_claim(cx, nodes, object, claim),
            RelayDue::MasterCheck(seat, since) => self.check_master(cx, nodes, seat, since),
            RelayDue::Restore(seat) => self.restore(cx, nodes, seat),
            RelayDue::SleepLimit(seat, since) => {
                if nodes[seat].has_slept_since(since) {
                    nodes[seat].shut_down(cx);
                    self.remove(cx, nodes, seat);
                }
            }
        }
    }

    fn receive(&mut self, cx: &mut Context, nodes: &mut [Node], from: Seat, message: Up) {
        match message {
            Up::Event(event) => self.pass_event(cx, nodes, from, &event),
            Up::Snapshot(snapshot) => {
                if let Some(snapshot) = self.park_behind_claim(from, *snapshot) {
                    self.accept(cx, nodes, from, snapshot);
                }
            }
            Up::Claim { object, from: believed_owner, to } => {
                self.queue_claim(cx, nodes, object, from, believed_owner, to)
            }
            Up::Answer { object, claim, granted } => {
                self.take_answer(cx, nodes, object, claim, from, granted)
            }
            Up::Avatar(avatar) => self.set_avatar(cx, nodes, from, *avatar),
            Up::Suspended(suspended) => self.set_suspended(cx, nodes, from, suspended),
            Up::Save(data) => self.save_data(cx, nodes, from, &data),
            Up::Leave => self.remove(cx, nodes, from),
        }
    }

    fn pass_event(&mut self, cx: &mut Context, nodes: &mut [Node], from: Seat, event: &Rc<Event>) {
        let Some(believed_owner) = event.call.owner else {
            for &(seat, _) in self.members.iter().filter(|(seat, _)| *seat != from) {
                nodes[seat].deliver_event(cx, from, event);
            }
            return;
        };
        let object = cx.world.template().scene[event.call.callback.component].object;
        let owner =
            if cx.rules.routes_by_belief { Some(believed_owner) } else { self.owner(object) };
        if let Some(seat) = owner.and_then(|owner| self.seat_of(owner)) {
            nodes[seat].deliver_event(cx, from, event);
        }
    }

    fn accept(&mut self, cx: &mut Context, nodes: &mut [Node], from: Seat, mut snapshot: Snapshot) {
        let object = snapshot.object;
        // A snapshot from before its sender lost the object and got it back is a former owner's too.
        let is_owners = self.owner(object) == Some(snapshot.sender)
            && nodes[from].times_applied(object) == snapshot.applied_before;
        if !is_owners && !cx.strikes(Quirk::StaleSnapshots) {
            return;
        }
        let newest = &mut self.objects.entry(object).or_default().newest;
        snapshot.is_repeat &=
            newest.as_ref().is_some_and(|newest| newest.sender == snapshot.sender);
        snapshot.version =
            newest.as_ref().map_or(0, |newest| newest.version) + u64::from(is_owners);
        let snapshot = Rc::new(snapshot);
        if is_owners {
            *newest = Some(Rc::clone(&snapshot));
            nodes[from].acknowledge(&snapshot);
            self.save_object(cx, &nodes[from], from, &snapshot);
            cx.trace(snapshot.sender, |world| Happening::SnapshotAccepted {
                object: world.path(object).to_owned(),
                values: snapshot.values.to_vec(),
            });
        }

        // A repeat is never lost, so the value that an object comes to rest at always arrives.
        let may_be_lost = !snapshot.is_repeat && cx.layout.is_continuous(object);
        for &(seat, _) in self.members.iter().filter(|(seat, _)| *seat != from) {
            if may_be_lost && cx.dice.chance(Point::ContinuousLoss, cx.profile.continuous_loss) {
                // The repeat that makes up for it is still to come.
                cx.expect_news_at(
                    cx.now + cx.profile.continuous_period.most + cx.profile.stall.most,
                );
            } else {
                nodes[seat].deliver_snapshot(cx, &snapshot);
            }
        }
    }

    fn tell_all(
        &self,
        cx: &mut Context,
        nodes: &mut [Node],
        mut news: impl FnMut(Seat) -> Option<Control>,
    ) {
        for &(seat, _) in &self.members {
            if let Some(news) = news(seat) {
                nodes[seat].deliver_control(cx, news);
            }
        }
    }

    /// Whether no claim is waiting out an owner who cannot answer.
    pub(crate) fn is_quiet(&self, nodes: &[Node]) -> bool {
        self.objects.iter().all(|(&object, record)| {
            record.claims.is_empty() || self.owner_can_answer(nodes, object)
        })
    }

    fn owner_can_answer(&self, nodes: &[Node], object: ObjectId) -> bool {
        self.owner(object)
            .and_then(|owner| self.seat_of(owner))
            .is_some_and(|seat| nodes[seat].presence == Presence::Awake)
    }
}
