use crate::prelude::*;
use crate::{Arbiter, Request};

const TICK_MS: i32 = 500;
const RESYNC_SECONDS: f64 = 5.0;
const ASK_AGAIN_MS: i32 = 1_000;

// The epoch orders every state of every run. From the top it has the count of runs; the start's
// time and player, inverted, so that the first of two rivals prevails; and the run's stage.
// The time is the date's, which wraps once a year, since the server's count may do so at any moment.
const COUNT_SHIFT: i32 = 39;
const START_SHIFT: i32 = 4;
const START_MASK: i64 = (1 << (COUNT_SHIFT - START_SHIFT)) - 1;
const PLAYER_MASK: i32 = 127;
const STAGE_MASK: i64 = 15;
const STOPPED: i64 = 14;
const COMPLETED: i64 = 15;

/// Something that runs, stops or completes, driven by its object's owner and taken over by the next.
#[behaviour(extends = Arbiter)]
pub struct Process {
    #[synced]
    wants_updates: bool,
    /// A bit for each earlier run, the latest lowest, which is set if it completed.
    #[synced]
    outcomes: i32,

    /// Whether this client has started or taken over the run that it owns.
    in_charge: bool,
    ticking: Ticking,
    /// Delayed ticks that have not fired. They cannot be cancelled, so only the last one counts.
    ticks_pending: i32,
    resynced_at: f64,
    held_start: Option<HeldStart>,
    /// Whether this client is claiming the object for a start.
    is_starting_now: bool,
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
    /// A client that is joining, or has just woken, holds the start until it has the instance's state.
    /// One made in `ts_start` is then dropped if the process has ever run there.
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
        self.epoch() != 0 && self.epoch() & STAGE_MASK < STOPPED
    }

    /// Tells the latest run from every other. It is 0 before the first, and a higher one prevails.
    pub fn process_run(&self) -> i64 {
        self.epoch() & !STAGE_MASK
    }

    /// The run that this client knows to be going, or 0.
    #[hook]
    fn known_run(&self) -> i64 {
        if self.is_process_running() { self.process_run() } else { 0 }
    }

    /// Whether a run is known to have completed. The last 32 are remembered.
    pub fn has_run_completed(&self, run: i64) -> bool {
        match (self.epoch() >> COUNT_SHIFT) - (run >> COUNT_SHIFT) {
            0 => self.epoch() == run + COMPLETED,
            age @ 1..32 => self.outcomes >> (age - 1) & 1 == 1,
            _ => false,
        }
    }

    /// Whether a player may be the one who started a run. Only the low seven bits of ids are compared.
    #[protected]
    fn is_run_started_by(&self, run: i64, player: Player) -> bool {
        self.is_valid(player)
            && (!(run >> START_SHIFT) as i32 ^ self.at(player).id()) & PLAYER_MASK == 0
    }

    /// Publishes a change that the run must never go back on. A run has room for thirteen.
    #[protected]
    fn publish_milestone(&mut self) {
        self.publish_epoch((self.epoch() + 1).min(self.process_run() + STOPPED - 1));
    }

    /// Whether this client is holding a start until it has the instance's state.
    pub fn is_process_starting(&self) -> bool {
        self.held_start.is_some()
    }

    /// Whether a start would be taken up. One that a player asks for replaces one held from start-up.
    #[hook]
    fn can_start_process(&self) -> bool {
        !self.is_process_running()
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

    /// Whether the owner should heed another player who asks to start, end or change a run.
    #[hook]
    fn may_control(&self, _player: Player) -> bool {
        true
    }

    /// Whether every run gets `on_process_update`, whatever its start asked for.
    #[hook]
    fn needs_updates(&self) -> bool {
        false
    }

    /// Whether the run can count as a success now. If not, a request to complete it stops it.
    #[hook]
    fn can_complete_process(&self) -> bool {
        true
    }

    /// Warns, and says why, if the process has not been constructed.
    #[protected]
    fn warn_if_unconstructed(&self) {
        if !self.is_constructed() {
            self.log_warning("used before it was constructed, so it acts as a non-owner; call `ts_construct` first".to_string());
        }
    }

    /// Asks the owner to start the run after this one.
    #[network_callable(rate = 1)]
    pub fn request_start_process(&mut self, use_process_update: bool, run: i64, number: i32) {
        if self.accepts_request("start", false, run, number) {
            self.begin(use_process_update);
        }
    }

    /// Asks the owner to stop a run.
    #[network_callable(rate = 1)]
    pub fn request_stop_process(&mut self, run: i64, number: i32) {
        if self.accepts_request("stop", true, run, number) {
            self.end(false);
        }
    }

    /// Asks the owner to complete a run.
    #[network_callable(rate = 1)]
    pub fn request_complete_process(&mut self, run: i64, number: i32) {
        if self.accepts_request("complete", true, run, number) {
            self.end(self.can_complete_process());
        }
    }

    fn send_start(&mut self) {
        let Request { about, number, .. } = self.request();
        let (wants_updates, run) = (about & 1 == 1, about & !STAGE_MASK);
        self.send(Target::Owner, Self::request_start_process, (wants_updates, run, number));
    }

    fn send_stop(&mut self) {
        let Request { about, number, .. } = self.request();
        self.send(Target::Owner, Self::request_stop_process, (about, number));
    }

    fn send_complete(&mut self) {
        let Request { about, number, .. } = self.request();
        self.send(Target::Owner, Self::request_complete_process, (about, number));
    }

    /// Asks the owner of a process that has never run to hand it over for a held start. Only the
    /// owner knows that no first run is on its way, so a joiner that claimed it could reset one.
    #[network_callable(rate = 1)]
    pub fn request_first_run(&mut self) {
        let is_unused = self.is_caught_up() && self.epoch() == 0 && self.held_start.is_none();
        if let Some(caller) = self.calling_player()
            && is_unused
            && self.is_owner()
            && self.is_valid(caller)
        {
            self.set_process_owner(caller);
        }
    }

    /// Whether a request is for the run that is going. One that names the run 0 is for any.
    #[protected]
    fn is_current_run(&self, run: i64) -> bool {
        self.is_process_running() && (run == 0 || run == self.process_run())
    }

    /// Admits a request to control the process, if its player may.
    #[protected]
    fn admit_control(&mut self, number: i32) -> bool {
        self.admit(number)
            .is_some_and(|player| self.peek(player).is_local() || self.may_control(player))
    }

    fn accepts_request(&mut self, verb: &str, needs_run: bool, run: i64, number: i32) -> bool {
        let mistake = if !self.is_process_owner() {
            "this client does not own the process"
        } else if !self.admit_control(number) {
            return false;
        } else if self.is_process_running() == needs_run && (run == 0 || run == self.process_run())
        {
            return true;
        } else {
            "it does not fit the current run"
        };
        self.log_warning(format!("refused a request to {verb}: {mistake}"));
        false
    }

    fn start_or_hold(&mut self, wants_updates: bool, runs_here: bool) {
        self.warn_if_unconstructed();
        let is_first_only = self.is_world_starting();
        let start = HeldStart { wants_updates, runs_here, is_first_only };
        if !self.can_start_process() {
            self.log_warning("cannot start: it is running already".to_string());
        } else if (self.is_caught_up() && self.held_start.is_none()) || !self.is_constructed() {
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
            self.is_starting_now = true;
            self.take_ownership();
            self.is_starting_now = false;
        }
        if !self.is_process_owner() {
            self.on_process_start_dropped();
            let about = self.process_run() + i64::from(start.wants_updates);
            self.ask(self.callback(Self::send_start), about, Vec::new());
        } else if !self.is_process_running() {
            self.begin(start.wants_updates);
        }
    }

    fn pursue_held_start(&mut self) {
        self.review();
        if self.held_start.is_none() {
            return;
        }
        if self.is_caught_up() {
            self.send(Target::Owner, Self::request_first_run, ());
            self.call_after(ASK_AGAIN_MS, Self::pursue_held_start);
        } else {
            self.call_after_frames(1, Self::pursue_held_start);
        }
    }

    fn resolve_held_start(&mut self) {
        let Some(start) = self.held_start else { return };
        let has_run = self.epoch() != 0;
        let is_uncontested =
            has_run || !start.runs_here || self.is_owner() || self.is_owner_suspended();
        if self.is_process_running() || (has_run && start.is_first_only) {
            self.drop_held_start();
        } else if self.is_caught_up() && is_uncontested {
            self.held_start = None;
            self.start_now(start);
        }
    }

    fn drop_held_start(&mut self) {
        self.held_start = None;
        self.on_process_start_dropped();
    }

    fn begin(&mut self, wants_updates: bool) {
        let now_ms = self.network_date_time().ticks() / 10_000;
        let id = self.peek(self.local_player()).id() & PLAYER_MASK;
        let start = !((now_ms & !i64::from(PLAYER_MASK)) | i64::from(id)) & START_MASK;
        let count = (self.epoch() >> COUNT_SHIFT) + 1;
        self.outcomes = (self.outcomes << 1) | i32::from(self.epoch() & STAGE_MASK == COMPLETED);
        self.wants_updates = wants_updates || self.needs_updates();
        (self.in_charge, self.held_start) = (true, None);
        self.publish_epoch((count << COUNT_SHIFT) | (start << START_SHIFT));
        self.on_process_started();
        self.start_ticking();
    }

    fn end_or_forward(&mut self, completed: bool) {
        self.warn_if_unconstructed();
        if self.held_start.is_some() {
            self.drop_held_start();
            self.review();
        } else if self.known_run() == 0 {
            self.log_warning("cannot end: it is not running".to_string());
        } else if completed {
            self.ask(self.callback(Self::send_complete), self.known_run(), Vec::new());
        } else {
            self.ask(self.callback(Self::send_stop), self.known_run(), Vec::new());
        }
    }

    fn end(&mut self, completed: bool) {
        let run = self.process_run();
        self.publish_epoch(run + if completed { COMPLETED } else { STOPPED });
        if completed {
            self.on_process_completed();
        } else {
            self.on_process_stopped();
        }
        if self.process_run() == run {
            self.wants_updates = false;
            self.stand_down();
            self.on_process_cleanup(completed);
        }
    }

    /// Whether this client owns a run that is going.
    #[protected]
    fn drives_run(&self) -> bool {
        self.is_process_running() && self.is_process_owner()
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
        if self.drives_run() && self.wants_updates && self.is_caught_up() {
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
    fn on_reviewed(&mut self) {
        if !self.is_owner() {
            self.stand_down();
        } else if self.is_process_running() && !self.in_charge && self.is_in_charge() {
            self.in_charge = true;
            self.on_became_process_owner();
            self.start_ticking();
        }
        self.resolve_held_start();
        self.base().on_reviewed();
    }

    #[overrides]
    fn needs_owner(&self) -> bool {
        self.is_process_running() || self.base().needs_owner()
    }

    /// What follows a held start is meant for whichever run there turns out to be.
    #[overrides]
    fn may_send_requests(&self) -> bool {
        self.held_start.is_none() && !self.is_starting_now
    }

    #[overrides]
    fn is_ts_internal(&self) -> bool {
        true
    }
}
