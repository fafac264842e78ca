use crate::prelude::*;
use crate::{Process, Request};

const REFRESH_MS: i32 = 250;

/// A pausable timer that every client can read.
///
/// Clients share a server time and work out the rest, so running sends nothing but a resync every
/// five seconds. Each event has a hook of the same name; both fire on every client, the hook first.
#[doc(alias = "TsvrcTimer")]
#[behaviour(extends = Process, pooled)]
pub struct Timer {
    /// The server time at which counting last began.
    #[synced]
    anchor_ms: i32,
    /// The time that had elapsed by then.
    #[synced]
    offset_ms: i32,
    #[synced]
    duration_ms: i32,
    #[synced]
    paused: bool,
    #[synced]
    was_completed: bool,
    /// The run's pauses, so that one which falls between two snapshots is not missed.
    #[synced]
    pauses: i32,

    next_duration_ms: i32,
    next_starts_paused: bool,
    /// What this client has last announced.
    seen: Phase,
    seen_run: i64,
    seen_pauses: i32,
    /// Listeners may change the timer, and what they cause must come after what is owed.
    unfired: Vec<Transition>,
    last_refresh: Option<(i32, Phase)>,
    /// Delayed refreshes that have not fired. They cannot be cancelled, so only the last one counts.
    refreshes_pending: i32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Counting,
    Paused,
}

#[derive(Clone, Copy)]
enum Transition {
    Started,
    Stopped,
    Completed,
    Paused,
    Resumed,
}

#[methods]
impl Timer {
    /// The timer started. A late joiner gets this for a run in progress.
    #[doc(alias = "OnTimerStartedEvent")]
    pub const STARTED: Event<Timer> = Event::new("OnTimerStarted");
    /// It was stopped early.
    #[doc(alias = "OnTimerStoppedEvent")]
    pub const STOPPED: Event<Timer> = Event::new("OnTimerStopped");
    /// It reached its duration, or `complete_process` was called.
    #[doc(alias = "OnTimerCompletedEvent")]
    pub const COMPLETED: Event<Timer> = Event::new("OnTimerCompleted");
    /// It was paused. A late joiner gets this right after `STARTED` for a paused run.
    #[doc(alias = "OnTimerPausedEvent")]
    pub const PAUSED: Event<Timer> = Event::new("OnTimerPaused");
    /// It was resumed.
    #[doc(alias = "OnTimerResumedEvent")]
    pub const RESUMED: Event<Timer> = Event::new("OnTimerResumed");
    /// The elapsed time or the state changed, at most four times a second while counting. A display
    /// should read `remaining_ms` every frame instead.
    #[doc(alias = "OnTimerUpdatedEvent")]
    pub const UPDATED: Event<Timer> = Event::new("OnTimerUpdated");
    /// A snapshot arrived, whether or not it changed anything.
    #[doc(alias = "OnTimerDeserializationEvent")]
    pub const DESERIALIZATION: Event<Timer> = Event::new("OnTimerDeserialization");

    /// Takes ownership and starts a run that completes after `duration_ms`. Zero or less counts up
    /// without end. Does nothing while a run is going.
    ///
    /// It is safe in `ts_start`: a joiner's call is dropped if the timer has ever run in the instance.
    #[doc(alias = "StartTimer")]
    pub fn start_timer(&mut self, duration_ms: i32) {
        if self.can_start_process() {
            self.next_duration_ms = duration_ms.max(0);
            self.start_process_here(duration_ms > 0);
        }
    }

    /// Stops the run, through the owner.
    #[doc(alias = "StopTimer")]
    pub fn stop_timer(&mut self) {
        self.stop_process();
    }

    /// Freezes the elapsed time, through the owner. Paused time never counts.
    #[doc(alias = "PauseTimer")]
    pub fn pause_timer(&mut self) {
        self.warn_if_unconstructed();
        self.next_starts_paused = self.is_process_starting();
        if self.may_be(Phase::Counting) {
            self.ask(self.callback(Self::send_pause), self.process_run(), Vec::new());
        }
    }

    /// Lets the elapsed time go on, through the owner.
    #[doc(alias = "ResumeTimer")]
    pub fn resume_timer(&mut self) {
        self.warn_if_unconstructed();
        self.next_starts_paused = false;
        if self.may_be(Phase::Paused) {
            self.ask(self.callback(Self::send_resume), self.process_run(), Vec::new());
        }
    }

    /// A request of this client's that is still open may be about to change the phase.
    fn may_be(&self, phase: Phase) -> bool {
        self.phase() == phase || (self.is_process_running() && self.has_open_requests())
    }

    fn send_pause(&mut self) {
        let Request { about, number, .. } = self.request();
        self.send(Target::Owner, Self::request_pause_timer, (about, number));
    }

    fn send_resume(&mut self) {
        let Request { about, number, .. } = self.request();
        self.send(Target::Owner, Self::request_resume_timer, (about, number));
    }

    /// Asks the owner to pause a run.
    #[network_callable(rate = 2)]
    pub fn request_pause_timer(&mut self, run: i64, number: i32) {
        if self.admit_control(number) && self.is_current_run(run) && !self.paused {
            self.offset_ms = self.elapsed_ms();
            (self.paused, self.pauses) = (true, self.pauses.wrapping_add(1));
            self.publish();
            self.announce();
        }
    }

    /// Asks the owner to resume a run.
    #[network_callable(rate = 2)]
    pub fn request_resume_timer(&mut self, run: i64, number: i32) {
        if self.admit_control(number) && self.is_current_run(run) && self.paused {
            self.anchor_ms = self.server_time_ms();
            self.paused = false;
            self.publish();
            self.announce();
        }
    }

    /// Whether a run is going and is paused.
    pub fn is_paused(&self) -> bool {
        self.phase() == Phase::Paused
    }

    /// The length of the run, or 0 if it has no end or none is going.
    #[doc(alias = "DurationMs")]
    pub fn duration_ms(&self) -> i32 {
        self.duration_ms
    }

    /// The server time at which the run last started or resumed.
    #[doc(alias = "StartServerTimeMs")]
    pub fn start_server_time_ms(&self) -> i32 {
        self.anchor_ms
    }

    /// The time counted so far, or in all by the last run. It is never negative.
    #[doc(alias = "GetElapsedMilliseconds")]
    pub fn elapsed_ms(&self) -> i32 {
        if self.phase() == Phase::Counting { self.counted_ms() } else { self.offset_ms }
    }

    /// The same in seconds.
    #[doc(alias = "GetElapsedSeconds")]
    pub fn elapsed_seconds(&self) -> f32 {
        seconds(self.elapsed_ms())
    }

    /// The time left: 0 if the run has no end, is past it, or has completed.
    #[doc(alias = "GetRemainingMilliseconds")]
    pub fn remaining_ms(&self) -> i32 {
        if self.was_completed { 0 } else { (self.duration_ms - self.elapsed_ms()).max(0) }
    }

    /// The same in seconds.
    #[doc(alias = "GetRemainingSeconds")]
    pub fn remaining_seconds(&self) -> f32 {
        seconds(self.remaining_ms())
    }

    /// The elapsed time that the timer last worked out for itself: at a transition, a snapshot, or
    /// one of its four refreshes a second.
    #[doc(alias = "LastElapsedMilliseconds")]
    pub fn last_elapsed_ms(&self) -> i32 {
        self.last_refresh.map_or(0, |(elapsed_ms, _)| elapsed_ms)
    }

    /// The same in seconds.
    #[doc(alias = "LastElapsedSeconds")]
    pub fn last_elapsed_seconds(&self) -> f32 {
        seconds(self.last_elapsed_ms())
    }

    /// See [`Timer::STARTED`].
    #[hook]
    fn on_timer_started(&mut self) {}

    /// See [`Timer::STOPPED`].
    #[hook]
    fn on_timer_stopped(&mut self) {}

    /// See [`Timer::COMPLETED`].
    #[hook]
    fn on_timer_completed(&mut self) {}

    /// See [`Timer::PAUSED`].
    #[hook]
    fn on_timer_paused(&mut self) {}

    /// See [`Timer::RESUMED`].
    #[hook]
    fn on_timer_resumed(&mut self) {}

    /// See [`Timer::UPDATED`].
    #[hook]
    fn on_timer_updated(&mut self) {}

    /// See [`Timer::DESERIALIZATION`].
    #[hook]
    fn on_timer_deserialization(&mut self) {}

    fn phase(&self) -> Phase {
        match (self.is_process_running(), self.paused) {
            (false, _) => Phase::Idle,
            (true, false) => Phase::Counting,
            (true, true) => Phase::Paused,
        }
    }

    /// The anchor may lie in this client's future, and the clock wraps.
    fn counted_ms(&self) -> i32 {
        let since_anchor = self.server_time_ms().wrapping_sub(self.anchor_ms).max(0);
        self.offset_ms.wrapping_add(since_anchor).max(0)
    }

    /// Fires whatever leads from what was last announced to the synced state. The owner's changes
    /// and other clients' snapshots both come through here.
    fn announce(&mut self) {
        self.fire_transitions();
        let now = self.phase();
        self.unfired = self.transitions_to(now);
        if now == Phase::Counting && !self.unfired.is_empty() {
            self.schedule_refresh();
        }
        (self.seen, self.seen_pauses) = (now, self.pauses);
        self.seen_run = self.process_run();
        self.refresh();
        self.fire_transitions();
    }

    fn transitions_to(&self, now: Phase) -> Vec<Transition> {
        let outcome =
            |completed: bool| if completed { Transition::Completed } else { Transition::Stopped };
        let (was_idle, is_other_run) =
            (self.seen == Phase::Idle, self.process_run() != self.seen_run);
        let has_paused = self.pauses != self.seen_pauses;
        match (self.seen, now) {
            (_, Phase::Counting) if was_idle || is_other_run => vec![Transition::Started],
            (_, Phase::Paused) if was_idle || is_other_run => {
                vec![Transition::Started, Transition::Paused]
            }
            // A joiner hears nothing of a run that is over.
            (Phase::Idle, _) if !is_other_run || !self.is_network_settled() => Vec::new(),
            (Phase::Idle, _) => vec![Transition::Started, outcome(self.was_completed)],
            (_, Phase::Idle) if is_other_run => {
                let earlier = outcome(self.has_run_completed(self.seen_run));
                vec![earlier, Transition::Started, outcome(self.was_completed)]
            }
            (_, Phase::Idle) => vec![outcome(self.was_completed)],
            (Phase::Counting, Phase::Paused) => vec![Transition::Paused],
            (Phase::Paused, Phase::Counting) => vec![Transition::Resumed],
            (_, Phase::Counting) if has_paused => vec![Transition::Paused, Transition::Resumed],
            (_, Phase::Paused) if has_paused => vec![Transition::Resumed, Transition::Paused],
            _ => Vec::new(),
        }
    }

    fn fire_transitions(&mut self) {
        while !self.unfired.is_empty() {
            match self.unfired.remove(0) {
                Transition::Started => {
                    self.on_timer_started();
                    self.emit(Self::STARTED);
                }
                Transition::Stopped => {
                    self.on_timer_stopped();
                    self.emit(Self::STOPPED);
                }
                Transition::Completed => {
                    self.on_timer_completed();
                    self.emit(Self::COMPLETED);
                }
                Transition::Paused => {
                    self.on_timer_paused();
                    self.emit(Self::PAUSED);
                }
                Transition::Resumed => {
                    self.on_timer_resumed();
                    self.emit(Self::RESUMED);
                }
            }
        }
    }

    fn refresh(&mut self) {
        let current = Some((self.elapsed_ms(), self.phase()));
        if self.last_refresh != current {
            self.last_refresh = current;
            self.on_timer_updated();
            self.emit(Self::UPDATED);
        }
    }

    fn schedule_refresh(&mut self) {
        self.refreshes_pending += 1;
        self.call_after(REFRESH_MS, Self::refresh_tick);
    }

    fn refresh_tick(&mut self) {
        self.refreshes_pending -= 1;
        if self.refreshes_pending == 0 && self.phase() == Phase::Counting {
            self.schedule_refresh();
            self.refresh();
        }
    }

    fn finish(&mut self, completed: bool) {
        if !self.paused {
            self.offset_ms = self.counted_ms();
        }
        self.was_completed = completed;
        self.announce();
    }

    #[overrides]
    fn on_process_started(&mut self) {
        let starts_paused = self.next_starts_paused;
        self.anchor_ms = self.server_time_ms();
        self.offset_ms = 0;
        self.duration_ms = self.next_duration_ms;
        self.paused = starts_paused;
        (self.was_completed, self.pauses) = (false, 0);
        self.forget_next_run();
        self.announce();
    }

    #[overrides]
    fn on_process_start_dropped(&mut self) {
        self.forget_next_run();
    }

    fn forget_next_run(&mut self) {
        self.next_duration_ms = 0;
        self.next_starts_paused = false;
    }

    #[overrides]
    fn on_process_update(&mut self) {
        if self.duration_ms > 0 && self.elapsed_ms() >= self.duration_ms {
            self.complete_process();
        }
    }

    #[overrides]
    fn on_process_stopped(&mut self) {
        self.finish(false);
    }

    #[overrides]
    fn on_process_completed(&mut self) {
        self.finish(true);
    }

    /// The anchors stay, so that every client can still show the final time.
    #[overrides]
    fn on_process_cleanup(&mut self, _completed: bool) {
        self.paused = false;
        self.duration_ms = 0;
    }

    #[overrides]
    fn on_deserialization(&mut self) {
        self.base().on_deserialization();
        self.announce();
        self.on_timer_deserialization();
        self.emit(Self::DESERIALIZATION);
    }
}

fn seconds(ms: i32) -> f32 {
    ms as f32 * 0.001
}
