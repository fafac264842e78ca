use crate::prelude::*;
use crate::{PlayerTracker, Request, numeric_player_id};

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
    /// Those who were awaited, and were not there, at the last look.
    missing: Vec<String>,
    ticks: i32,
}

/// Longer than the news of a join takes.
const TICKS_BETWEEN_LOOKS: i32 = 4;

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
        } else if self.active || self.is_process_starting() {
            // The start event can come before any snapshot of its run. 0 is for whichever run there is.
            let is_only_announced = self.known_run() == 0 && !self.is_process_starting();
            self.set_ready_in(
                if is_only_announced { self.announced_run() } else { self.known_run() },
                ready,
            );
        } else {
            self.log_warning("cannot mark the local player: no ready check is active".to_string());
        }
    }

    /// The same for one run, and with no warning.
    #[protected]
    fn set_ready_in(&mut self, run: i64, ready: bool) {
        let send =
            if ready { self.callback(Self::send_mark) } else { self.callback(Self::send_unmark) };
        self.ask(send, run, Vec::new());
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

    /// Asks the owner to mark the calling player ready in a run.
    #[network_callable(rate = 2)]
    pub fn broadcast_add_ready_player(&mut self, id: String, run: i64, number: i32) {
        if self.admits_mark(&id, run, number) {
            self.mark(id, true);
        }
    }

    /// Asks the owner to take the calling player's mark in a run back.
    #[network_callable(rate = 2)]
    pub fn broadcast_remove_ready_player(&mut self, id: String, run: i64, number: i32) {
        if self.admits_mark(&id, run, number) {
            self.mark(id, false);
        }
    }

    fn send_mark(&mut self) {
        let Request { about, number, .. } = self.request();
        self.send(
            Target::Owner,
            Self::broadcast_add_ready_player,
            (self.local_player_id(), about, number),
        );
    }

    fn send_unmark(&mut self) {
        let Request { about, number, .. } = self.request();
        self.send(
            Target::Owner,
            Self::broadcast_remove_ready_player,
            (self.local_player_id(), about, number),
        );
    }

    fn admits_mark(&mut self, id: &str, run: i64, number: i32) -> bool {
        let is_local_call = self.calling_player().is_none();
        let Some(player) = self.admit(number) else { return false };
        self.is_current_run(run) && (is_local_call || self.player_id(player) == id)
    }

    #[doc(alias = "RemoveReadyPlayerInternal")]
    fn mark(&mut self, id: String, ready: bool) {
        if id.is_empty() || self.is_player_ready(&id) == ready {
            return;
        }
        if !ready {
            self.ready.retain(|marked| *marked != id);
        } else if self.is_tracked_player(&id) {
            self.ready.push(id);
        } else {
            return self.log_warning(format!("cannot mark {id} ready: they are not in the check"));
        }
        self.publish();
        self.check_all_players_ready();
    }

    /// No callback will come for a player who had gone before they were listed. An ID that names no
    /// player at all is the world's own business.
    fn drop_missing_players(&mut self) {
        let mut missing = self.tracked_player_ids().to_vec();
        missing.retain(|id| {
            !self.is_player_ready(id) && numeric_player_id(id) > 0 && !self.is_present_and_awake(id)
        });
        let mut still_missing = std::mem::replace(&mut self.missing, missing);
        still_missing.retain(|id| self.missing.contains(id));
        self.remove_here(&still_missing);
    }

    /// Whether someone is tracked, and all who are tracked are ready.
    #[protected]
    fn are_all_players_ready(&self) -> bool {
        let tracked = self.tracked_player_ids();
        (1..=self.ready.len()).contains(&tracked.len())
            && tracked.iter().all(|id| self.is_player_ready(id))
    }

    /// Completes the check if so, and this client is in charge of it.
    #[doc(alias = "CheckAllPlayersReady")]
    #[protected]
    fn check_all_players_ready(&mut self) {
        if self.is_process_running() && self.is_in_charge() && self.are_all_players_ready() {
            self.complete_ready_check();
        }
    }

    #[overrides]
    fn on_process_started(&mut self) {
        self.ready.clear();
        (self.missing, self.ticks) = (Vec::new(), 0);
        self.base().on_process_started();
    }

    #[overrides]
    fn on_process_update(&mut self) {
        self.ticks = (self.ticks + 1) % TICKS_BETWEEN_LOOKS;
        if self.ticks == 1 {
            self.drop_missing_players();
        }
        self.check_all_players_ready();
    }

    #[overrides]
    fn on_process_cleanup(&mut self, completed: bool) {
        self.ready.clear();
        self.base().on_process_cleanup(completed);
    }

    /// A new owner may have had neither the start event nor a snapshot since, and will get none.
    #[overrides]
    fn on_became_process_owner(&mut self) {
        self.active = self.is_process_running();
        self.base().on_became_process_owner();
    }

    /// Events are not replayed, so this is all that a late joiner has.
    #[overrides]
    fn on_tracking_deserialization(&mut self) {
        self.active = self.known_run() != 0;
    }

    #[overrides]
    fn on_tracking_started(&mut self, _ids: &[String]) {
        self.active = true;
        self.on_ready_check_started();
        self.emit(Self::STARTED);
    }

    #[overrides]
    fn on_tracking_stopped(&mut self, _ids: &[String]) {
        self.active = false;
        self.on_ready_check_stopped();
        self.emit(Self::STOPPED);
    }

    #[overrides]
    fn on_tracking_completed(&mut self, _ids: &[String]) {
        self.active = false;
        self.on_ready_check_completed();
        self.emit(Self::COMPLETED);
    }

    #[overrides]
    fn on_tracking_players_removed(&mut self, ids: &[String]) {
        if self.drives_run() {
            self.ready.retain(|id| !ids.contains(id));
            self.check_all_players_ready();
        }
    }
}
