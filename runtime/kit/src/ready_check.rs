use crate::PlayerTracker;
use crate::prelude::*;

/// A [`PlayerTracker`] that completes once every tracked player has said that they are ready.
///
/// With nobody tracked it never completes by itself. Each event has a hook of the same name; both
/// fire on every client, the hook first, and before the tracker's matching event.
#[behaviour(extends = PlayerTracker, pooled)]
pub struct ReadyCheckProcess {
    #[synced]
    ready: Vec<String>,
    /// Whether `set_ready` may act. The running flag will not do: the start event can come first.
    active: bool,
    /// What the local player last asked for, until the owner's set shows it. A mark that is sent
    /// while the owner changes is lost, so it is repeated.
    wish: Option<bool>,
    /// Delayed repeats that have not fired. They cannot be cancelled, so only the last one counts.
    repeats_pending: i32,
}

const REPEAT_MS: i32 = 2_000;

#[methods]
impl ReadyCheckProcess {
    /// A check started. A late joiner does not get this, but can still mark itself.
    #[doc(alias = "OnReadyCheckStartedEvent")]
    pub const STARTED: Event<ReadyCheckProcess> = Event::new("OnReadyCheckStarted");
    /// It was stopped early.
    #[doc(alias = "OnReadyCheckStoppedEvent")]
    pub const STOPPED: Event<ReadyCheckProcess> = Event::new("OnReadyCheckStopped");
    /// It completed.
    #[doc(alias = "OnReadyCheckCompletedEvent")]
    pub const COMPLETED: Event<ReadyCheckProcess> = Event::new("OnReadyCheckCompleted");

    /// Takes ownership and starts a check of these players.
    #[doc(alias = "StartReadyCheck")]
    pub fn start_ready_check(&mut self, ids: Vec<String>) {
        self.start_player_tracking(ids, true);
    }

    /// Ends the check early, through the owner.
    #[doc(alias = "StopReadyCheck")]
    pub fn stop_ready_check(&mut self) {
        self.stop_process();
    }

    /// Completes the check, through the owner, whoever is ready.
    #[doc(alias = "CompleteReadyCheck")]
    pub fn complete_ready_check(&mut self) {
        self.complete_process();
    }

    /// Marks the local player ready, or takes the mark back. Warns, and sends nothing, unless this
    /// client knows of a check.
    #[doc(alias = "SetReady")]
    pub fn set_ready(&mut self, ready: bool) {
        if !self.is_constructed() {
            self.log_warning(
                "cannot mark anyone before it is constructed; call `ts_construct` first"
                    .to_string(),
            );
        } else if self.active {
            self.make_wish(ready);
        } else if self.is_process_starting() {
            self.wish = Some(ready);
        } else {
            self.log_warning("cannot mark the local player: no ready check is active".to_string());
        }
    }

    /// Whether a player is ready. Off the owner, this is as of the last snapshot.
    #[doc(alias = "IsPlayerReady")]
    pub fn is_player_ready(&self, id: &str) -> bool {
        self.ready.iter().any(|ready| ready == id)
    }

    /// See [`ReadyCheckProcess::STARTED`].
    #[hook]
    fn on_ready_check_started(&mut self) {}

    /// See [`ReadyCheckProcess::STOPPED`].
    #[hook]
    fn on_ready_check_stopped(&mut self) {}

    /// See [`ReadyCheckProcess::COMPLETED`].
    #[hook]
    fn on_ready_check_completed(&mut self) {}

    /// Asks the owner to mark the calling player ready.
    #[network_callable(rate = 2)]
    pub fn broadcast_add_ready_player(&mut self, id: String) {
        if self.may_speak_for(&id) {
            self.mark(id, true);
        }
    }

    /// Asks the owner to take the calling player's mark back.
    #[network_callable(rate = 2)]
    pub fn broadcast_remove_ready_player(&mut self, id: String) {
        if self.may_speak_for(&id) {
            self.mark(id, false);
        }
    }

    fn make_wish(&mut self, ready: bool) {
        let id = self.local_player_id();
        if self.is_process_owner() {
            self.wish = None;
            return self.mark(id, ready);
        }
        self.wish = Some(ready);
        self.repeats_pending += 1;
        self.call_after(REPEAT_MS, Self::repeat_wish);
        if ready {
            self.send(Target::Owner, Self::broadcast_add_ready_player, (id,));
        } else {
            self.send(Target::Owner, Self::broadcast_remove_ready_player, (id,));
        }
    }

    fn repeat_wish(&mut self) {
        self.repeats_pending -= 1;
        let Some(ready) = self.wish.filter(|_| self.repeats_pending == 0) else { return };
        let id = self.local_player_id();
        if self.active && self.last_player_ids().contains(&id) && self.is_player_ready(&id) != ready
        {
            self.make_wish(ready);
        } else {
            self.wish = None;
        }
    }

    /// Also makes a wish that waited for a held start.
    fn set_active(&mut self, active: bool) {
        let has_begun = active && !self.active;
        self.active = active;
        match self.wish {
            Some(_) if has_begun => {
                self.repeats_pending += 1;
                self.call_after(0, Self::repeat_wish);
            }
            _ if !active && !self.is_process_starting() => self.wish = None,
            _ => {}
        }
    }

    fn may_speak_for(&self, id: &str) -> bool {
        self.calling_player()
            .is_none_or(|caller| self.is_valid(caller) && self.player_id(caller) == id)
    }

    /// Has no test of the caller, who inside another player's event is that player.
    fn mark(&mut self, id: String, ready: bool) {
        if !self.keeps_marks() || id.is_empty() || self.is_player_ready(&id) == ready {
            return;
        }
        if !ready {
            self.ready.retain(|marked| *marked != id);
        } else if self.is_tracked_player(&id) {
            self.ready.push(id);
        } else {
            return self.log_warning(format!("cannot mark {id} ready: they are not in the check"));
        }
        self.request_serialization();
        self.complete_if_all_ready();
    }

    fn keeps_marks(&self) -> bool {
        self.is_process_running() && self.is_process_owner()
    }

    fn complete_if_all_ready(&mut self) {
        let tracked = self.tracked_player_ids();
        if self.keeps_marks()
            && !tracked.is_empty()
            && tracked.iter().all(|id| self.is_player_ready(id))
        {
            self.complete_ready_check();
        }
    }

    #[overrides]
    fn on_process_started(&mut self) {
        self.ready.clear();
        self.base().on_process_started();
    }

    #[overrides]
    fn on_process_update(&mut self) {
        self.complete_if_all_ready();
    }

    #[overrides]
    fn on_process_cleanup(&mut self, completed: bool) {
        self.ready.clear();
        self.base().on_process_cleanup(completed);
    }

    /// A new owner may have had neither the start event nor a snapshot since, and will get none.
    #[overrides]
    fn on_became_process_owner(&mut self) {
        self.set_active(self.is_process_running());
        self.base().on_became_process_owner();
    }

    /// Events are not replayed, so this is all that a late joiner has.
    #[overrides]
    fn on_tracking_deserialization(&mut self) {
        self.set_active(self.is_process_running());
    }

    #[overrides]
    fn on_tracking_started(&mut self, _ids: &[String]) {
        self.set_active(true);
        self.on_ready_check_started();
        self.emit(Self::STARTED);
    }

    #[overrides]
    fn on_tracking_stopped(&mut self, _ids: &[String]) {
        self.set_active(false);
        self.on_ready_check_stopped();
        self.emit(Self::STOPPED);
    }

    #[overrides]
    fn on_tracking_completed(&mut self, _ids: &[String]) {
        self.set_active(false);
        self.on_ready_check_completed();
        self.emit(Self::COMPLETED);
    }

    #[overrides]
    fn on_tracking_players_removed(&mut self, ids: &[String]) {
        if ids.contains(&self.local_player_id()) {
            self.wish = None;
        }
        if self.keeps_marks() {
            self.ready.retain(|id| !ids.contains(id));
            self.complete_if_all_ready();
        }
    }
}
