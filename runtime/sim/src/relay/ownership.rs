//! Decides claims.
//!
//! Every client ends up with the relay's record, because each change is broadcast in order, and each
//! change that a client makes to its own view is answered by a later message.

use super::Relay;
use crate::Point;
use crate::context::Context;
use crate::message::{ClaimId, Control, Due, RelayDue, Seat};
use crate::node::Node;
use crate::snapshot::Snapshot;
use sanuki_core::{ObjectId, PlayerId};

pub(super) struct Claim {
    id: ClaimId,
    claimant: Seat,
    believed_owner: PlayerId,
    to: PlayerId,
    /// The owner who has been asked, if they were able to hear.
    asked: Option<Seat>,
    /// The claimant's snapshots, which wait for the verdict.
    parked: Vec<Snapshot>,
}

impl Relay {
    pub(super) fn queue_claim(
        &mut self,
        cx: &mut Context,
        nodes: &mut [Node],
        object: ObjectId,
        claimant: Seat,
        believed_owner: PlayerId,
        to: PlayerId,
    ) {
        let claims = &mut self.objects.entry(object).or_default().claims;
        claims.push_back(Claim {
            id: 0,
            claimant,
            believed_owner,
            to,
            asked: None,
            parked: Vec::new(),
        });
        if claims.len() == 1 {
            self.open_next_claim(cx, nodes, object);
        }
    }

    /// Gives the snapshot back if its sender has no claim waiting.
    pub(super) fn park_behind_claim(
        &mut self,
        sender: Seat,
        snapshot: Snapshot,
    ) -> Option<Snapshot> {
        let claims = self.objects.get_mut(&snapshot.object).map(|record| &mut record.claims);
        match claims.and_then(|claims| claims.iter_mut().rfind(|claim| claim.claimant == sender)) {
            Some(claim) => {
                claim.parked.push(snapshot);
                None
            }
            None => Some(snapshot),
        }
    }

    /// Decides the claims at the front that need no answer, and asks the owner about the next.
    pub(super) fn open_next_claim(
        &mut self,
        cx: &mut Context,
        nodes: &mut [Node],
        object: ObjectId,
    ) {
        while let Some(granted) = self.obvious_verdict(cx, nodes, object) {
            self.decide(cx, nodes, object, granted);
        }
        let owner = self
            .owner(object)
            .and_then(|owner| self.seat_of(owner))
            .filter(|_| self.owner_can_answer(nodes, object));
        let Some(claim) =
            self.objects.get_mut(&object).and_then(|record| record.claims.front_mut())
        else {
            return;
        };
        self.last_claim += 1;
        (claim.id, claim.asked) = (self.last_claim, owner);
        if let Some(owner) = owner {
            let request = Control::Request {
                object,
                claim: claim.id,
                requester: nodes[claim.claimant].id,
                to: claim.to,
            };
            nodes[owner].deliver_control(cx, request);
        }
        check_later(cx, object, claim.id);
    }

    fn obvious_verdict(&self, cx: &Context, nodes: &[Node], object: ObjectId) -> Option<bool> {
        let record = self.objects.get(&object)?;
        let (claim, owner) = (record.claims.front()?, self.owner(object)?);
        if claim.to == owner || nodes[claim.claimant].id == owner {
            Some(true)
        } else if self.seat_of(claim.to).is_none()
            || (cx.rules.first_claim_wins && record.was_claimed && claim.believed_owner != owner)
        {
            Some(false)
        } else {
            None
        }
    }

    pub(crate) fn is_open(&self, object: ObjectId, claim: ClaimId) -> bool {
        self.open_claim(object, claim).is_some()
    }

    fn open_claim(&self, object: ObjectId, id: ClaimId) -> Option<&Claim> {
        self.objects.get(&object)?.claims.front().filter(|claim| claim.id == id)
    }

    pub(super) fn take_answer(
        &mut self,
        cx: &mut Context,
        nodes: &mut [Node],
        object: ObjectId,
        claim: ClaimId,
        from: Seat,
        granted: bool,
    ) {
        if self.is_open(object, claim) {
            self.decide(cx, nodes, object, granted);
            self.open_next_claim(cx, nodes, object);
        } else if let Some(owner) = self.owner(object) {
            nodes[from].deliver_control(cx, Control::Owner { object, owner, is_verdict: false });
        }
    }

    pub(super) fn check_claim(
        &mut self,
        cx: &mut Context,
        nodes: &mut [Node],
        object: ObjectId,
        id: ClaimId,
    ) {
        let Some(claim) = self.open_claim(object, id) else { return };
        if claim.asked.is_some() && self.owner_can_answer(nodes, object) {
            return check_later(cx, object, id);
        }
        cx.note_news();
        self.decide(cx, nodes, object, true);
        self.open_next_claim(cx, nodes, object);
    }

    fn decide(&mut self, cx: &mut Context, nodes: &mut [Node], object: ObjectId, granted: bool) {
        let Some(old_owner) = self.owner(object) else { return };
        let Some(claim) = self.objects.entry(object).or_default().claims.pop_front() else {
            return;
        };
        let granted = granted && self.seat_of(claim.to).is_some();
        if granted {
            let record = self.objects.entry(object).or_default();
            (record.owner, record.was_claimed) = (Some(claim.to), true);
        }
        let owner = if granted { claim.to } else { old_owner };
        self.tell_all(cx, nodes, |seat| {
            let is_verdict = seat == claim.claimant;
            // An owner who agreed has let go already, even if the heir has left since.
            (granted || is_verdict || Some(seat) == claim.asked).then_some(Control::Owner {
                object,
                owner,
                is_verdict,
            })
        });
        for snapshot in claim.parked {
            self.accept(cx, nodes, claim.claimant, snapshot);
        }
    }
}

fn check_later(cx: &mut Context, object: ObjectId, claim: ClaimId) {
    let wait = cx.dice.within(Point::ClaimWait, cx.profile.sleep_notice).max(1);
    cx.agenda.add(cx.now + wait, Due::Relay(RelayDue::ClaimCheck(object, claim)));
}
