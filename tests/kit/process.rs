use crate::{rates, sent_events, unconstructed};
use sanuki::prelude::*;
use sanuki::sim::Point;
use sanuki_tests::{networks, stage};

#[behaviour(extends = Process)]
struct Job {
    #[synced]
    stamp: i32,
    restarts: bool,
    stops_on_update: bool,
    ticks: Vec<f64>,
}

#[methods]
impl Job {
    #[overrides]
    fn on_process_started(&mut self) {
        self.stamp += 1;
        self.debug_log(format!("started {}", self.is_process_running()));
    }

    #[overrides]
    fn on_process_update(&mut self) {
        self.ticks.push(self.time_as_double());
        if self.stops_on_update {
            self.stop_process();
        }
    }

    #[overrides]
    fn on_process_stopped(&mut self) {
        self.debug_log(format!("stopped {}", self.is_process_running()));
        if std::mem::take(&mut self.restarts) {
            self.start_process(true);
        }
    }

    #[overrides]
    fn on_process_completed(&mut self) {
        self.debug_log("completed".to_string());
    }

    #[overrides]
    fn on_process_cleanup(&mut self, completed: bool) {
        self.debug_log(format!("cleanup {completed}"));
    }

    #[overrides]
    fn on_became_process_owner(&mut self) {
        self.debug_log("took over".to_string());
    }
}

fn running<const N: usize>(options: Options) -> (Sim, Link<Job>, [Player; N]) {
    let (mut sim, job, players) = stage::<Job, N>(options);
    sim.call(players[0], job, |job| job.start_process(true));
    sim.settle();
    sim.take_logs();
    (sim, job, players)
}

fn ticks_in(sim: &mut Sim, player: Player, job: Link<Job>, seconds: u64) -> usize {
    let before = sim.read(player, job).ticks.len();
    sim.run_for(secs(seconds));
    sim.read(player, job).ticks.len() - before
}

#[test]
fn hooks_run_on_the_owner_only_and_the_first_snapshot_has_what_the_start_hook_set() {
    let (mut sim, job, [ann, bo]) = stage::<Job, 2>(Options::plain());
    for end in [false, true] {
        sim.call(ann, job, |job| job.start_process(false));
        sim.settle();
        assert!(sim.read(bo, job).is_process_running());
        sim.call(ann, job, |job| if end { job.complete_process() } else { job.stop_process() });
        sim.settle();
    }
    assert_eq!(
        sim.logs(ann),
        [
            "started true",
            "stopped false",
            "cleanup false",
            "started true",
            "completed",
            "cleanup true"
        ]
    );
    assert_eq!(
        (sim.logs(bo).len(), sim.read(bo, job).stamp, sim.traffic(ann).snapshots_sent),
        (0, 2, 4)
    );
    assert!(sim.read(ann, job).ticks.is_empty());
}

#[test]
fn a_non_owner_asks_the_owner_and_changes_nothing_itself() {
    for options in networks() {
        let (mut sim, job, [ann, bo]) = stage::<Job, 2>(options);
        sim.call(bo, job, |job| job.start_process(false));
        assert!(!sim.read(bo, job).is_process_running());
        sim.settle();
        sim.call(bo, job, |job| job.complete_process());
        assert!(
            sim.read(bo, job).is_process_running() && sim.read(bo, job).is_process_owned_by(ann)
        );
        sim.settle();
        assert_eq!(sim.logs(ann), ["started true", "completed", "cleanup true"]);
        assert_eq!(sent_events(&sim, bo), ["request_start_process", "request_complete_process"]);
    }
    assert!(rates("Process").iter().all(|(_, rate)| *rate == 1));
}

#[test]
fn starting_while_running_and_ending_while_idle_only_warn() {
    let (mut sim, job, [ann]) = running(Options::plain());
    sim.call(ann, job, |job| job.start_process(false));
    sim.call(ann, job, |job| job.stop_process());
    sim.call(ann, job, |job| (job.stop_process(), job.complete_process()));
    assert_eq!(
        (sim.logged(ann, "running already"), sim.logged(ann, "not running"), sim.logs(ann).len()),
        (1, 2, 5)
    );
}

#[test]
fn a_request_is_refused_by_a_non_owner_in_the_wrong_state_or_for_another_run() {
    let (mut sim, job, [ann, bo]) = running(Options::plain());
    sim.hold(ann, Lane::Events);
    sim.call(bo, job, |job| job.stop_process());
    sim.call(bo, job, |job| job.send(Target::Owner, Process::request_start_process, (false, 0, 0)));
    sim.call(ann, job, |job| (job.stop_process(), job.start_process(false)));
    sim.call(ann, job, |job| job.send(Target::Others, Process::request_complete_process, (0, 0)));
    sim.settle();
    sim.release(ann, Lane::Events);
    sim.settle();
    assert!(sim.read(ann, job).is_process_running());
    assert_eq!(
        (sim.logged(ann, "does not fit the current run"), sim.logged(bo, "does not own")),
        (2, 1)
    );
}

#[test]
fn an_unconstructed_process_acts_as_a_non_owner_and_says_why() {
    let (mut sim, job, ann) = unconstructed::<Job>();
    assert!(sim.read(ann, job).is_owner() && !sim.read(ann, job).is_process_owner());
    sim.call(ann, job, |job| job.start_process(false));
    assert!(!sim.read(ann, job).is_process_running());
    assert_eq!(
        (sim.logged(ann, "call `ts_construct` first"), sim.logged(ann, "refused a request")),
        (1, 1)
    );
}

#[test]
fn ticks_come_on_the_next_frame_then_every_half_second_even_on_an_inactive_object() {
    let (mut sim, job, [ann]) = stage::<Job, 1>(Options::plain());
    let began = sim.call(ann, job, |job| {
        job.start_process(true);
        let object = job.game_object();
        job.at(object).set_active(false);
        job.time_as_double()
    });
    sim.run_for(secs(3));
    let ticks = &sim.read(ann, job).ticks;
    assert!(ticks.len() == 6 && ticks[0] > began && ticks[0] - began < 0.012, "{ticks:?}");
    assert!(ticks.windows(2).all(|pair| (0.5..0.512).contains(&(pair[1] - pair[0]))));
}

#[test]
fn a_running_process_resyncs_every_five_seconds_and_an_idle_one_sends_nothing() {
    let (mut sim, job, [ann, _]) = stage::<Job, 2>(Options::plain());
    sim.call(ann, job, |job| job.start_process(false));
    sim.run_for(secs(53));
    assert_eq!(sim.traffic(ann).snapshots_sent, 1 + 10);
    sim.call(ann, job, |job| job.stop_process());
    sim.run_for(secs(100));
    assert_eq!((sim.traffic(ann).snapshots_sent, sim.traffic(ann).events_sent), (12, 0));
}

#[test]
fn quick_restarts_leave_one_loop() {
    let (mut sim, job, [ann]) = running(Options::plain());
    for pause in [0, 5, 100, 0, 250] {
        sim.call(ann, job, |job| (job.stop_process(), job.start_process(true)));
        sim.run_for(ms(pause));
    }
    assert_eq!((ticks_in(&mut sim, ann, job, 10), sim.logged(ann, "TsVRC")), (20, 0));
}

#[test]
fn a_restart_from_the_stop_hook_skips_the_cleanup_and_keeps_the_loops_phase() {
    let (mut sim, job, [ann, bo]) = running(Options::plain());
    sim.run_for(ms(200));
    sim.call(ann, job, |job| {
        job.restarts = true;
        job.stop_process();
    });
    sim.settle();
    assert_eq!(sim.logs(ann), ["stopped false", "started true"]);
    assert!(sim.read(ann, job).ticks.windows(2).all(|pair| pair[1] - pair[0] >= 0.5));
    assert_eq!(sim.read(bo, job).stamp, 2);
}

#[test]
fn a_stop_from_a_tick_ends_the_loop() {
    let (mut sim, job, [ann]) = running(Options::plain());
    sim.call(ann, job, |job| job.stops_on_update = true);
    assert_eq!(ticks_in(&mut sim, ann, job, 10), 1);
}

#[test]
fn the_heir_takes_over_once_whichever_callback_comes_first() {
    for order in [0, 1] {
        let (mut sim, job, [ann, bo, cy]) =
            running(Options::plain().pin(Point::TransferAfterLeave, order));
        sim.leave(ann);
        sim.settle();
        sim.leave(cy);
        sim.settle();
        assert_eq!(sim.logs(bo), ["took over"]);
        assert!(
            (19..=20).contains(&ticks_in(&mut sim, bo, job, 10)) && sim.read(bo, job).stamp == 1
        );
    }
}

#[test]
fn a_deliberate_transfer_is_a_takeover_each_way_and_the_starter_gets_none() {
    let (mut sim, job, [ann, bo, cy]) = running(Options::plain());
    sim.leave(cy);
    sim.call(ann, job, |job| job.set_process_owner(bo));
    sim.settle();
    assert_eq!(
        (ticks_in(&mut sim, ann, job, 10), sim.logs(ann).len(), sim.logs(bo)),
        (0, 0, vec!["took over"])
    );
    sim.call(bo, job, |job| job.set_process_owner(ann));
    sim.settle();
    assert_eq!(sim.logs(ann), ["took over"]);
}

#[test]
fn everyone_claims_a_running_process_from_a_sleeping_owner_and_one_ends_up_driving() {
    for options in networks() {
        let (mut sim, job, [ann, bo, cy]) = running(options);
        sim.suspend(ann);
        sim.settle();
        sim.wake(ann);
        sim.settle();
        assert_ne!(sim.owner(job), Some(ann));
        assert_eq!(
            [ann, bo, cy].iter().filter(|&&player| ticks_in(&mut sim, player, job, 2) > 0).count(),
            1
        );
    }
}

#[test]
fn nobody_claims_an_idle_process_or_for_another_players_sleep() {
    let (mut sim, job, [ann, bo, cy]) = running(Options::plain());
    sim.suspend(cy);
    sim.settle();
    sim.call(ann, job, |job| job.stop_process());
    sim.settle();
    sim.suspend(ann);
    sim.settle();
    assert_eq!((sim.owner(job), sim.logs(bo).len()), (Some(ann), 0));
}

#[test]
fn a_snapshot_that_finds_its_receiver_the_owner_is_a_takeover() {
    let (mut sim, job, [ann]) = running(Options::plain());
    let bo = sim.admit("Bo");
    sim.leave(ann);
    sim.settle();
    assert_eq!((ticks_in(&mut sim, bo, job, 10), sim.logs(bo)), (20, vec!["took over"]));
}

#[test]
fn a_run_is_claimed_from_an_owner_who_was_asleep_already() {
    let (mut sim, job, [ann]) = running(Options::plain());
    sim.suspend(ann);
    sim.settle();
    let bo = sim.join("Bo");
    assert!(ticks_in(&mut sim, bo, job, 2) > 0, "by a joiner");

    let (mut sim, job, [ann, bo, cy]) = running(Options::plain());
    sim.call(cy, job, |job| job.take_ownership());
    sim.suspend(ann);
    sim.settle();
    sim.leave(cy);
    assert!(ticks_in(&mut sim, bo, job, 2) > 0, "when it passes to a sleeping master");
}
