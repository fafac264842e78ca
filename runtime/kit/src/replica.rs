use crate::prelude::*;

/// A client that has just woken may hear nothing for this long.
const CATCH_UP_MS: i32 = 2_100;
const LOOK_MS: i32 = 250;
/// How long an owner has to send its state before it is asked to, and before it is replaced.
const ASK_SECONDS: f64 = 2.0;
const REPLACE_SECONDS: f64 = 5.0;
/// Clients take turns to claim, and this is long enough to hear of the last one's claim.
const TURN_SECONDS: f64 = 2.5;
const LAST_TURN: usize = 3;

/// A behaviour whose synced state comes through changes of owner.
///
/// VRChat hands an object on with no data, so a new owner may have older state than the others, and
/// a former one keeps writes that were never sent. Here every new owner sends its state, and a
/// client that holds newer state puts it back and takes the object.
#[behaviour]
pub struct Replica {
    #[synced]
    epoch: i64,
    /// The changes within the epoch.
    #[synced]
    revision: i32,
    /// The id of the last owner who stood by the state, or 0 if nobody has changed it.
    #[synced]
    keeper: i32,

    /// The epoch and the revision of the newest state that this client has had.
    kept: Option<(i64, i32)>,
    holds_newer: bool,
    was_owner: bool,
    has_charge: bool,
    catch_ups_pending: i32,
    is_review_due: bool,
    doubt: Option<Doubt>,
    /// This client's claims since its last snapshot. Each makes it more patient, or two clients on a
    /// slow network would take the object from each other for ever.
    claims: i32,
}

#[derive(Clone, Copy)]
struct Doubt {
    since: f64,
    has_asked: bool,
}

#[methods]
impl Replica {
    /// Whether this client has the instance's state: it is neither joining nor just awake.
    pub fn is_caught_up(&self) -> bool {
        self.catch_ups_pending == 0 && self.is_network_settled()
    }

    /// Whether this client may change the state: it is constructed, owns the object, and has caught up.
    pub fn is_in_charge(&self) -> bool {
        self.is_constructed() && self.is_owner() && self.is_caught_up()
    }

    /// Counts a change to the synced fields, and sends them. Of two states, that with more changes prevails.
    #[protected]
    #[track_caller]
    fn publish(&mut self) {
        self.revision = self.revision.saturating_add(1);
        self.republish();
    }

    /// Sends the synced fields, and counts no change.
    #[protected]
    #[track_caller]
    fn republish(&mut self) {
        self.keeper = self.peek(self.local_player()).id();
        self.request_serialization();
    }

    /// Publishes a change that no number of changes in a lower epoch can undo, such as a new round.
    #[protected]
    #[track_caller]
    fn publish_epoch(&mut self, epoch: i64) {
        (self.epoch, self.revision) = (epoch, 0);
        self.republish();
    }

    /// The last epoch that was published, or 0.
    #[protected]
    fn epoch(&self) -> i64 {
        self.epoch
    }

    /// Has this client take the object and send, since it has something that the last snapshot lacked.
    #[protected]
    fn defend_state(&mut self) {
        self.holds_newer = !self.is_owner();
        if self.is_owner() {
            self.republish();
        }
        self.watch_owner();
    }

    /// This client has come to be in charge, by a handover or by catching up.
    #[hook]
    fn on_took_charge(&mut self) {}

    /// The state, the owner or this client's grasp of them may have changed. Call the base's too.
    #[hook]
    fn on_reviewed(&mut self) {}

    /// Whether the object should be taken from an owner who is asleep.
    #[hook]
    fn needs_owner(&self) -> bool {
        false
    }

    /// Asks the owner to send the state again.
    #[network_callable(rate = 1)]
    pub fn request_state(&mut self) {
        if self.is_in_charge() {
            self.republish();
        }
    }

    /// Does whatever the news calls for. Every kind of news leads here, and a second call is harmless.
    #[protected]
    fn review(&mut self) {
        // Whatever a former owner wrote last may never have been sent.
        if self.was_owner && !self.is_owner() {
            self.keeper = self.peek(self.local_player()).id();
        }
        self.was_owner = self.is_owner();
        let had_charge = self.has_charge;
        self.has_charge = self.is_in_charge();
        if self.has_charge && !had_charge {
            self.holds_newer = false;
            if self.keeper != 0 {
                self.republish();
            }
            self.on_took_charge();
        }
        self.on_reviewed();
        self.watch_owner();
        // Nothing announces that the network has settled.
        if !self.is_network_settled() && !self.is_review_due {
            self.is_review_due = true;
            self.call_after_frames(1, Self::review_again);
        }
    }

    fn review_again(&mut self) {
        self.is_review_due = false;
        self.review();
    }

    fn catch_up(&mut self) {
        self.catch_ups_pending -= 1;
        self.review();
    }

    /// Whether this client takes the object's owner to be asleep.
    #[protected]
    fn is_owner_suspended(&self) -> bool {
        let owner = self.owner_of(self.game_object());
        self.is_valid(owner) && self.at(owner).is_suspended()
    }

    fn doubts_owner(&self) -> bool {
        let owner = self.owner_of(self.game_object());
        if !self.is_constructed() || !self.is_valid(owner) || self.at(owner).is_local() {
            return false;
        }
        self.holds_newer
            || (self.keeper != 0 && self.keeper != self.at(owner).id())
            || (self.at(owner).is_suspended() && self.needs_owner())
    }

    fn watch_owner(&mut self) {
        if self.doubt.is_none() && self.doubts_owner() {
            self.doubt = Some(Doubt { since: self.time_as_double(), has_asked: false });
            self.call_after_frames(1, Self::look_at_owner);
        }
    }

    fn look_at_owner(&mut self) {
        let (doubts, now) = (self.doubts_owner(), self.time_as_double());
        let Some(mut doubt) = self.doubt.take().filter(|_| doubts) else { return };
        let is_urgent = self.holds_newer || self.is_owner_suspended();
        let patience =
            if is_urgent { 0.0 } else { REPLACE_SECONDS * f64::from(1 + 2 * self.claims) };
        if !self.is_caught_up() {
            doubt.since = now;
        } else if now - doubt.since >= patience + self.turn() as f64 * TURN_SECONDS {
            self.claims += 1;
            return self.take_ownership();
        } else if now - doubt.since >= ASK_SECONDS && !doubt.has_asked && !is_urgent {
            doubt.has_asked = true;
            self.send(Target::Owner, Self::request_state, ());
        }
        self.doubt = Some(doubt);
        self.call_after(LOOK_MS, Self::look_at_owner);
    }

    /// How many who could claim have a lower id.
    fn turn(&self) -> usize {
        let (own_id, owner) =
            (self.at(self.local_player()).id(), self.owner_of(self.game_object()));
        let is_ahead = |player: &Player| {
            *player != owner && self.at(*player).id() < own_id && !self.at(*player).is_suspended()
        };
        self.players().into_iter().filter(is_ahead).take(LAST_TURN).count()
    }

    fn keep(&mut self) {
        self.kept = Some((self.epoch, self.revision));
        self.keep_synced_fields();
    }

    #[overrides]
    fn on_deserialization(&mut self) {
        if Some((self.epoch, self.revision)) < self.kept {
            self.restore_synced_fields();
            self.defend_state();
        } else {
            self.holds_newer = false;
            self.keep();
        }
        self.claims = 0;
        // A former owner's snapshot has come late, and the others may not have had it.
        if self.has_charge && self.is_owner() {
            self.republish();
        }
        self.review();
    }

    #[overrides]
    fn on_pre_serialization(&mut self) {
        self.keeper = self.peek(self.local_player()).id();
        self.keep();
    }

    #[overrides]
    fn on_ownership_transferred(&mut self, _owner: Player) {
        self.keep();
        // The new owner has its full time.
        self.doubt = self.doubt.map(|_| Doubt { since: self.time_as_double(), has_asked: false });
        self.review();
    }

    #[overrides]
    fn on_player_joined(&mut self, _player: Player) {
        if self.is_owner() {
            self.review();
        }
    }

    #[overrides]
    fn on_player_left(&mut self, _player: Player) {
        self.review();
    }

    #[overrides]
    fn on_player_suspend_changed(&mut self, player: Player) {
        if self.peek(player).is_local() {
            self.catch_ups_pending += 1;
            self.call_after(CATCH_UP_MS, Self::catch_up);
        }
        self.review();
    }
}
