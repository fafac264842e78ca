use crate::prelude::*;

const TICK_MS: i32 = 500;
const RESYNC_SECONDS: f64 = 5.0;
const ASK_AGAIN_MS: i32 = 1_000;

/// Something that runs, stops or completes, driven by its object's owner and taken over by the next.
#[behaviour]
pub struct Process {
    #[synced]
    running: bool,
    #[synced]
    wants_updates: bool,
    /// Counts runs, so that a request meant for one cannot end the next.
    #[synced]
    generation: i32,

    /// Whether this client has started or taken over the run that it owns.
    in_charge: bool,
    ticking: Ticking,
    /// Delayed ticks that have not fired. They cannot be cancelled, so only the last one counts.
    ticks_pending: i32,
    resynced_at: f64,
    held_start: Option<HeldStart>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Ticking {
    #[default]
    No,
    FromNextFrame,
    Yes,
}

/// A start asked for before this client knew the state of the instance.
#[derive(Clone, Copy)]
struct HeldStart {
    wants_updates: bool,
    runs_here: bool,
    /// Whether it is part of the world's start-up, and so is meant for the instance's first run only.
    is_first_only: bool,
}

#[methods]
impl Process {
    /// Starts a run on the owner. With `use_process_update`, the owner gets `on_process_update`
    /// twice a second. Warns if one is running already.
    ///
    /// A client that is still joining holds the start until it has the instance's state. One made in
    /// `ts_start` is then dropped if the process has ever run there.
    pub fn start_process(&mut self, use_process_update: bool) {
        self.start_or_hold(use_process_update, false);
    }

    /// Takes ownership, and starts a run on this client. It is held as in `start_process`.
    #[protected]
    fn start_process_here(&mut self, use_process_update: bool) {
        self.start_or_hold(use_process_update, true);
    }

    /// Ends the run early, through the owner. Warns if none is running.
    pub fn stop_process(&mut self) {
        self.end_or_forward(false);
    }

    /// Ends the run as a success, through the owner. Warns if none is running.
    pub fn complete_process(&mut self) {
        self.end_or_forward(true);
    }

    /// Whether a run is going, as far as this client knows.
    pub fn is_process_running(&self) -> bool {
        self.running
    }

    /// Whether this client is holding a start until it has the instance's state.
    pub fn is_process_starting(&self) -> bool {
        self.held_start.is_some()
    }

    /// Whether a start would be taken up. One that a player asks for replaces one held from start-up.
    #[protected]
    fn can_start_process(&self) -> bool {
        !self.running
            && self.held_start.is_none_or(|held| held.is_first_only && !self.is_world_starting())
    }

    /// Whether this client owns the process. It never does before the process is constructed.
    pub fn is_process_owner(&self) -> bool {
        self.is_constructed() && self.is_owner()
    }

    /// Whether this client believes that `player` owns the process.
    pub fn is_process_owned_by(&self, player: Player) -> bool {
        self.owner_of(self.game_object()) == player
    }

    /// Hands the process to a player, who takes over any run.
    pub fn set_process_owner(&mut self, player: Player) {
        self.set_owner(player, self.game_object());
    }

    /// A run began. Owner only. Synced fields set here are in the run's first snapshot.
    #[hook]
    fn on_process_started(&mut self) {}

    /// A tick of a run that asked for updates. Owner only.
    #[hook]
    fn on_process_update(&mut self) {}

    /// The run ended early. Owner only.
    #[hook]
    fn on_process_stopped(&mut self) {}

    /// The run completed. Owner only.
    #[hook]
    fn on_process_completed(&mut self) {}

    /// The run is over, and neither hook above began another. Owner only.
    #[hook]
    fn on_process_cleanup(&mut self, _completed: bool) {}

    /// This client has taken over a run that another began.
    #[hook]
    fn on_became_process_owner(&mut self) {}

    /// A start from this client will not happen here, so whatever was prepared for it can go.
    #[hook]
    fn on_process_start_dropped(&mut self) {}

    /// Warns, and says why, if the process has not been constructed.
    #[protected]
    fn warn_if_unconstructed(&self) {
        if !self.is_constructed() {
            self.log_warning("used before it was constructed, so it acts as a non-owner; call `ts_construct` first".to_string());
        }
    }

    /// Asks the owner to start a run.
    #[network_callable(rate = 1)]
    pub fn request_start_process(&mut self, use_process_update: bool) {
        if self.accepts_request("start", !self.running && self.is_network_settled()) {
            self.begin(use_process_update);
        }
    }

    /// Asks the owner to stop the run of this generation.
    #[network_callable(rate = 1)]
    pub fn request_stop_process(&mut self, generation: i32) {
        if self.accepts_request("stop", self.running && generation == self.generation) {
            self.end(false);
        }
    }

    /// Asks the owner to complete the run of this generation.
    #[network_callable(rate = 1)]
    pub fn request_complete_process(&mut self, generation: i32) {
        if self.accepts_request("complete", self.running && generation == self.generation) {
            self.end(true);
        }
    }

    /// Asks the owner of a process that has never run to hand it over for a held start. Only the
    /// owner knows that no first run is on its way, so a joiner that claimed it could reset one.
    #[network_callable(rate = 1)]
    pub fn request_first_run(&mut self) {
        let is_unused =
            self.is_network_settled() && self.generation == 0 && self.held_start.is_none();
        if let Some(caller) = self.calling_player()
            && is_unused
            && self.is_owner()
            && self.is_valid(caller)
        {
            self.set_process_owner(caller);
        }
    }

    fn accepts_request(&self, verb: &str, fits: bool) -> bool {
        if !self.is_process_owner() {
            self.log_warning(format!(
                "refused a request to {verb}: this client does not own the process"
            ));
        } else if !fits {
            self.log_warning(format!(
                "refused a request to {verb}: it does not fit the current run"
            ));
        }
        self.is_process_owner() && fits
    }

    fn start_or_hold(&mut self, wants_updates: bool, runs_here: bool) {
        self.warn_if_unconstructed();
        let is_first_only = self.is_world_starting();
        let start = HeldStart { wants_updates, runs_here, is_first_only };
        if !self.can_start_process() {
            self.log_warning("cannot start: it is running already".to_string());
        } else if (self.is_network_settled() && self.held_start.is_none()) || !self.is_constructed()
        {
            self.start_now(start);
        } else {
            if self.held_start.is_none() {
                self.call_after(0, Self::pursue_held_start);
            }
            self.held_start = Some(start);
        }
    }

    fn is_world_starting(&self) -> bool {
        self.ts().is_some_and(|root| self.at(root).is_starting())
    }

    fn start_now(&mut self, start: HeldStart) {
        if start.runs_here {
            self.take_ownership();
        }
        if !self.is_process_owner() {
            self.on_process_start_dropped();
            self.send(Target::Owner, Self::request_start_process, (start.wants_updates,));
        } else if !self.running {
            self.begin(start.wants_updates);
        }
    }

    fn pursue_held_start(&mut self) {
        self.resolve_held_start();
        if self.held_start.is_none() {
            return;
        }
        if self.is_network_settled() {
            self.send(Target::Owner, Self::request_first_run, ());
            self.call_after(ASK_AGAIN_MS, Self::pursue_held_start);
        } else {
            self.call_after_frames(1, Self::pursue_held_start);
        }
    }

    fn resolve_held_start(&mut self) {
        let Some(start) = self.held_start else { return };
        let has_run = self.generation != 0;
        let is_uncontested =
            has_run || !start.runs_here || self.is_owner() || self.is_owner_suspended();
        if self.running || (has_run && start.is_first_only) {
            self.drop_held_start();
        } else if self.is_network_settled() && is_uncontested {
            self.held_start = None;
            self.start_now(start);
        }
    }

    fn drop_held_start(&mut self) {
        self.held_start = None;
        self.on_process_start_dropped();
    }

    fn is_owner_suspended(&self) -> bool {
        let owner = self.owner_of(self.game_object());
        self.is_valid(owner) && self.at(owner).is_suspended()
    }

    fn begin(&mut self, wants_updates: bool) {
        self.running = true;
        self.wants_updates = wants_updates;
        self.generation = self.generation.wrapping_add(1);
        self.in_charge = true;
        self.held_start = None;
        self.on_process_started();
        self.request_serialization();
        self.start_ticking();
    }

    fn end_or_forward(&mut self, completed: bool) {
        self.warn_if_unconstructed();
        if self.held_start.is_some() {
            self.drop_held_start();
        } else if !self.running {
            self.log_warning("cannot end: it is not running".to_string());
        } else if self.is_process_owner() {
            self.end(completed);
        } else if completed {
            self.send(Target::Owner, Self::request_complete_process, (self.generation,));
        } else {
            self.send(Target::Owner, Self::request_stop_process, (self.generation,));
        }
    }

    fn end(&mut self, completed: bool) {
        let generation = self.generation;
        self.running = false;
        if completed {
            self.on_process_completed();
        } else {
            self.on_process_stopped();
        }
        if self.generation == generation {
            self.wants_updates = false;
            self.stand_down();
            self.on_process_cleanup(completed);
        }
        self.request_serialization();
    }

    fn drives_run(&self) -> bool {
        self.running && self.is_process_owner()
    }

    fn take_over(&mut self) {
        if self.drives_run() && !self.in_charge {
            self.in_charge = true;
            self.on_became_process_owner();
            self.start_ticking();
        }
    }

    fn claim_from_sleeper(&mut self) {
        if self.running && self.is_owner_suspended() {
            self.take_ownership();
        }
    }

    fn stand_down(&mut self) {
        self.in_charge = false;
        self.ticking = Ticking::No;
    }

    fn start_ticking(&mut self) {
        if self.drives_run() && self.ticking == Ticking::No {
            self.ticking = Ticking::FromNextFrame;
            self.resynced_at = self.time_as_double();
            self.call_after_frames(1, Self::first_tick);
        }
    }

    fn first_tick(&mut self) {
        if self.ticking == Ticking::FromNextFrame {
            self.ticking = Ticking::Yes;
            self.tick();
        }
    }

    fn later_tick(&mut self) {
        self.ticks_pending -= 1;
        if self.ticks_pending == 0 && self.ticking == Ticking::Yes {
            self.tick();
        }
    }

    fn tick(&mut self) {
        if self.drives_run() && self.wants_updates {
            self.on_process_update();
        }
        if !self.drives_run() {
            self.stand_down();
        } else if self.ticking == Ticking::Yes {
            if self.time_as_double() - self.resynced_at >= RESYNC_SECONDS {
                self.resynced_at = self.time_as_double();
                self.request_serialization();
            }
            self.ticks_pending += 1;
            self.call_after(TICK_MS, Self::later_tick);
        }
    }

    #[overrides]
    fn on_ownership_transferred(&mut self, _owner: Player) {
        if !self.is_owner() {
            self.stand_down();
        }
        self.take_over();
        self.resolve_held_start();
        self.claim_from_sleeper();
    }

    #[overrides]
    fn on_player_left(&mut self, _player: Player) {
        self.take_over();
    }

    #[overrides]
    fn on_player_suspend_changed(&mut self, _player: Player) {
        self.claim_from_sleeper();
    }

    #[overrides]
    fn on_deserialization(&mut self) {
        self.resolve_held_start();
        self.start_ticking();
        // After the subclasses have seen the snapshot, since a claim is a takeover.
        if self.running && self.is_owner_suspended() {
            self.call_after(0, Self::claim_from_sleeper);
        }
    }

    #[overrides]
    fn is_ts_internal(&self) -> bool {
        true
    }
}
