//! Uses one builtin over and over, so that its cost can be counted.

use sanuki::prelude::*;

/// Everyone has joined, and has been put on the roster, by then.
pub const START_MS: i32 = 40_000;
/// Long enough for the slowest operation among 80 players.
pub const GAP_MS: i32 = 30_000;
pub const REPEATS: i32 = 3;

/// What the newest player, who owns nothing at first, does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Syncable)]
pub enum Operation {
    #[default]
    Nothing,
    /// Starts a process, and completes it.
    Process,
    /// Runs a timer of a second.
    Timer,
    /// Leaves a roster of everyone, and joins it again.
    PlayerTracker,
    /// Starts tracking everyone, and stops.
    AutoPlayerTracker,
    /// Starts a check of everyone, who all mark themselves.
    ReadyCheckProcess,
    /// Sends 10,000 characters to everyone.
    DataTransferer,
    /// Changes a state.
    StateManager,
    /// Writes one shared key.
    Memory,
    /// Starts a session of everyone, who all get ready and then complete it.
    RankedGameSession,
}

#[behaviour(extends = Process, pooled)]
pub struct Job;

#[behaviour]
pub struct Driver {
    #[inspector]
    operation: Operation,
    #[inspector]
    memory: Link<Memory>,
    #[wire_pool]
    job: Link<Job>,
    #[wire_pool]
    timer: Link<Timer>,
    #[wire_pool]
    roster: Link<PlayerTracker>,
    #[wire_pool]
    auto: Link<AutoPlayerTracker>,
    #[wire_pool]
    check: Link<ReadyCheckProcess>,
    #[wire_pool]
    courier: Link<DataTransferer>,
    #[wire_pool]
    states: Link<StateManager>,
    #[wire_pool]
    session: Link<RankedGameSession>,
    done: i32,
    /// The checks, transfers and sessions that this client has seen to their end.
    pub completions: i32,
}

#[methods]
impl Driver {
    #[overrides]
    fn ts_start(&mut self) {
        self.memory().register("score", false, true);
        self.subscribe(self.check, ReadyCheckProcess::STARTED, Self::mark);
        self.subscribe(self.check, ReadyCheckProcess::COMPLETED, Self::count);
        self.subscribe(self.courier, DataTransferer::COMPLETED, Self::count);
        self.subscribe(self.session, RankedGameSession::LOADING, Self::get_ready);
        self.subscribe(self.session, RankedGameSession::STARTED, Self::finish);
        self.subscribe(self.session, RankedGameSession::ENDED, Self::count);
        self.call_after(START_MS / 2, Self::fill_roster);
        self.call_after(START_MS, Self::operate);
    }

    fn is_newest(&self) -> bool {
        let id = self.at(self.local_player()).id();
        self.players().iter().all(|&player| self.at(player).id() <= id)
    }

    fn fill_roster(&mut self) {
        if self.is_master() {
            self.roster().start_player_tracking(self.all_player_ids(), false);
        }
    }

    fn operate(&mut self) {
        if !self.is_newest() || self.done == REPEATS {
            return;
        }
        self.done += 1;
        self.call_after(GAP_MS, Self::operate);
        match self.operation {
            Operation::Nothing => {}
            Operation::Process => {
                self.job().start_process(false);
                self.job().call_after(1_000, Process::complete_process);
            }
            Operation::Timer => self.timer().start_timer(1_000),
            Operation::PlayerTracker => {
                self.roster().remove_tracked_players(vec![self.local_player_id()]);
                self.roster().add_tracked_players(vec![self.local_player_id()]);
            }
            Operation::AutoPlayerTracker => {
                self.auto().start_auto_tracking();
                self.auto().call_after(1_000, AutoPlayerTracker::stop_auto_tracking);
            }
            Operation::ReadyCheckProcess => self.check().start_ready_check(self.all_player_ids()),
            Operation::DataTransferer => {
                self.courier().transfer_data("0123456789".repeat(1_000), self.all_player_ids())
            }
            Operation::StateManager => self.states().set_state(self.done),
            Operation::Memory => self.memory().set("score", DataToken::of_int(self.done)),
            Operation::RankedGameSession => self.session().start_session(self.all_player_ids()),
        }
    }

    fn mark(&mut self) {
        self.check().set_ready(true);
    }

    fn get_ready(&mut self) {
        self.session().set_ready(true);
    }

    fn finish(&mut self) {
        self.session().add_completed_player(&self.local_player_id());
    }

    fn count(&mut self) {
        self.completions += 1;
    }
}
