//! Schedules on which the design that the builtins follow goes wrong.

use crate::ids;
use sanuki::prelude::*;
use sanuki_tests::{networks, stage};

#[behaviour(extends = Timer)]
struct Clock {
    fired: Vec<&'static str>,
}

#[methods]
impl Clock {
    #[overrides]
    fn on_timer_started(&mut self) {
        self.fired.push("started");
    }

    #[overrides]
    fn on_timer_stopped(&mut self) {
        self.fired.push("stopped");
    }

    #[overrides]
    fn on_timer_completed(&mut self) {
        self.fired.push("completed");
    }

    #[overrides]
    fn on_timer_paused(&mut self) {
        self.fired.push("paused");
    }

    #[overrides]
    fn on_timer_resumed(&mut self) {
        self.fired.push("resumed");
    }
}

#[behaviour(extends = ReadyCheckProcess)]
struct Check {
    fired: Vec<&'static str>,
    restarts: bool,
}

#[methods]
impl Check {
    fn start_for_all(&mut self) {
        self.start_ready_check(self.all_player_ids());
    }

    #[overrides]
    fn on_ready_check_started(&mut self) {
        self.fired.push("started");
    }

    #[overrides]
    fn on_ready_check_stopped(&mut self) {
        self.fired.push("stopped");
    }

    #[overrides]
    fn on_ready_check_completed(&mut self) {
        self.fired.push("completed");
        if std::mem::take(&mut self.restarts) {
            self.start_for_all();
        }
    }

    #[overrides]
    fn on_became_process_owner(&mut self) {
        self.fired.push("took over");
        self.base().on_became_process_owner();
    }
}

fn checking<const N: usize>(options: Options) -> (Sim, Link<Check>, [Player; N]) {
    let (mut sim, check, players) = stage::<Check, N>(options);
    sim.call(players[0], check, |it| it.start_for_all());
    sim.settle();
    (sim, check, players)
}

fn is_ready(sim: &Sim, check: Link<Check>, player: Player) -> bool {
    sim.read(sim.owner(check).unwrap(), check).is_player_ready(&sim.player_id(player))
}

#[test]
fn of_two_starts_at_once_one_prevails_and_the_other_reports_a_stop() {
    for options in networks() {
        let (mut sim, check, [_, bo, cy]) = stage::<Check, 3>(options);
        sim.call(bo, check, |it| it.start_ready_check(ids(&["from Bo"])));
        sim.call(cy, check, |it| it.start_ready_check(ids(&["from Cy"])));
        sim.run_for(secs(15));
        assert_eq!(sim.disagreements(), [""; 0]);
        let stops = |player| sim.read(player, check).fired.contains(&"stopped");
        assert!(stops(bo) || stops(cy));
    }
}

#[behaviour]
struct Early {
    #[wire_pool]
    timer: Link<Timer>,
}

#[methods]
impl Early {
    #[overrides]
    fn ts_start(&mut self) {
        self.timer().start_timer(0);
    }
}

#[test]
fn a_global_can_start_its_own_timer_while_it_is_constructed() {
    let world = World::parse("[objects.Early]\nglobal = true\nEarly = {}").unwrap();
    let mut sim = Sim::new(&world, 1);
    let ann = sim.join("Ann");
    assert!(sim.read(ann, world.only::<Early>()).timer().is_process_running());
}

#[test]
fn transitions_within_one_snapshot_all_fire() {
    let (mut sim, clock, [ann, bo]) = stage::<Clock, 2>(Options::plain());
    let mut seen_after = |acts: fn(&mut sanuki::ShadowMut<'_, Clock>)| {
        sim.call(ann, clock, acts);
        sim.settle();
        sim.call(bo, clock, |it| std::mem::take(&mut it.fired))
    };
    let start_and_stop = seen_after(|it| {
        it.start_timer(0);
        it.stop_timer();
    });
    assert_eq!(start_and_stop, ["started", "stopped"]);
    assert_eq!(seen_after(|it| it.start_timer(0)), ["started"]);
    let pause_and_resume = seen_after(|it| {
        it.pause_timer();
        it.resume_timer();
    });
    assert_eq!(pause_and_resume, ["paused", "resumed"]);
    let two_endings = seen_after(|it| {
        it.complete_process();
        it.start_timer(0);
        it.stop_timer();
    });
    assert_eq!(two_endings, ["completed", "started", "stopped"]);
}

#[test]
fn a_resume_straight_after_a_pause_is_not_lost() {
    for options in networks() {
        let (mut sim, clock, [ann, bo]) = stage::<Clock, 2>(options);
        sim.call(ann, clock, |it| it.start_timer(0));
        sim.settle();
        sim.call(bo, clock, |it| {
            it.pause_timer();
            it.resume_timer();
        });
        sim.run_for(secs(5));
        assert_eq!(sim.read(ann, clock).fired, ["started", "paused", "resumed"]);
    }
}

#[test]
fn a_pause_in_flight_does_not_pause_the_next_run() {
    let (mut sim, clock, [ann, bo]) = stage::<Clock, 2>(Options::plain());
    sim.call(ann, clock, |it| it.start_timer(0));
    sim.settle();
    sim.call(bo, clock, |it| it.pause_timer());
    sim.call(ann, clock, |it| {
        it.stop_timer();
        it.start_timer(0);
    });
    sim.settle();
    assert!(!sim.read(ann, clock).is_paused());
}

#[test]
fn a_withdrawal_does_not_pass_the_marks_before_it() {
    for options in networks() {
        let (mut sim, check, [_, bo]) = checking(options);
        sim.call(bo, check, |it| [true, true, true, false].map(|ready| it.set_ready(ready)));
        sim.run_for(secs(10));
        assert!(!is_ready(&sim, check, bo));
    }
}

#[test]
fn a_mark_in_flight_does_not_count_for_the_next_check() {
    let (mut sim, check, [ann, bo]) = checking(Options::plain());
    sim.call(bo, check, |it| it.set_ready(true));
    sim.call(ann, check, |it| {
        it.stop_ready_check();
        it.start_for_all();
    });
    sim.run_for(secs(10));
    assert!(!is_ready(&sim, check, bo));
}

#[test]
fn a_removal_does_not_pass_the_additions_before_it() {
    for options in networks() {
        let (mut sim, tracker, [ann, bo]) = stage::<PlayerTracker, 2>(options);
        sim.call(ann, tracker, |it| it.start_player_tracking(Vec::new(), false));
        sim.settle();
        sim.call(bo, tracker, |it| {
            "abcdef".chars().for_each(|id| it.add_tracked_players(vec![id.to_string()]));
            it.remove_tracked_players(ids(&["f"]));
        });
        sim.run_for(secs(15));
        assert_eq!(sim.read(ann, tracker).last_player_ids(), ["a", "b", "c", "d", "e"]);
    }
}

#[test]
fn an_old_snapshot_does_not_undo_a_newer_start() {
    let (mut sim, check, [ann, bo]) = checking(Options::plain());
    sim.hold(bo, Lane::State);
    sim.call(ann, check, |it| it.stop_ready_check());
    sim.run_for(ms(20));
    sim.call(ann, check, |it| it.start_for_all());
    sim.run_for(ms(60));
    assert_eq!(sim.read(bo, check).fired, ["started", "stopped", "started"]);
    sim.release(bo, Lane::State);
    sim.run_for(ms(15));
    sim.hold(bo, Lane::State);
    assert!(!sim.read(bo, check).is_process_running());
    assert_eq!(sim.read(bo, check).last_player_ids().len(), 2);
    sim.call(bo, check, |it| it.set_ready(true));
    sim.run_for(secs(1));
    assert!(is_ready(&sim, check, bo));
}

#[test]
fn a_start_that_beats_the_news_of_its_owner_still_fires() {
    let (mut sim, check, [_, bo, cy]) = stage::<Check, 3>(Options::plain());
    sim.hold(cy, Lane::Control);
    sim.call(bo, check, |it| it.start_for_all());
    sim.run_for(ms(500));
    sim.release(cy, Lane::Control);
    sim.settle();
    assert_eq!(sim.read(cy, check).fired, ["started"]);
}

#[test]
fn a_run_that_the_heir_never_heard_of_gets_a_driver() {
    let (mut sim, clock, [ann, bo, cy]) = stage::<Clock, 3>(Options::plain());
    sim.hold(bo, Lane::State);
    sim.call(ann, clock, |it| it.start_timer(20_000));
    sim.run_for(ms(300));
    sim.leave(ann);
    sim.run_for(secs(40));
    assert_eq!(sim.read(cy, clock).fired, ["started", "completed"]);
}

#[test]
fn a_sleepers_run_is_taken_over_by_one_client() {
    let (mut sim, check, [ann, bo, cy]) = checking(Options::plain());
    sim.suspend(ann);
    sim.run_for(secs(10));
    let took_over = |player| sim.read(player, check).fired.contains(&"took over");
    assert_ne!(took_over(bo), took_over(cy));
}

#[test]
fn an_object_that_comes_straight_back_is_taken_over_again() {
    let (mut sim, check, [ann, bo]) = checking(Options::plain());
    sim.call(ann, check, |it| {
        it.set_process_owner(bo);
        it.set_process_owner(ann);
    });
    sim.settle();
    assert_eq!(sim.read(ann, check).fired, ["started", "took over"]);
}

#[test]
fn a_check_does_not_wait_for_someone_who_had_gone_before_it_began() {
    for options in networks() {
        let (mut sim, check, [ann, bo, cy]) = stage::<Check, 3>(options);
        let everyone = sim.read(ann, check).all_player_ids();
        sim.leave(bo);
        sim.suspend(cy);
        sim.run_for(secs(5));
        sim.call(ann, check, |it| it.start_ready_check(everyone));
        sim.call(ann, check, |it| it.set_ready(true));
        sim.run_for(secs(5));
        assert_eq!(sim.read(ann, check).fired, ["started", "completed"]);
    }
}

#[test]
fn a_restart_from_a_completion_listener_arrives_in_order() {
    for options in networks() {
        let (mut sim, check, [ann, bo]) = checking(options);
        sim.call(ann, check, |it| {
            it.restarts = true;
            it.complete_ready_check();
        });
        sim.run_until(secs(5), |sim| sim.read(bo, check).fired.len() == 3);
        assert_eq!(sim.read(bo, check).fired, ["started", "completed", "started"]);
        sim.call(bo, check, |it| it.set_ready(true));
        sim.run_for(secs(5));
        assert!(is_ready(&sim, check, bo));
    }
}

#[test]
fn the_starter_whose_timer_gives_way_is_told_of_the_other() {
    for options in networks() {
        let (mut sim, clock, [_, bo, cy]) = stage::<Clock, 3>(options);
        sim.call(bo, clock, |it| it.start_timer(100_000));
        sim.call(cy, clock, |it| it.start_timer(600_000));
        sim.run_for(secs(20));
        let loser = if sim.read(bo, clock).duration_ms() == 100_000 { cy } else { bo };
        assert_eq!(sim.read(loser, clock).fired, ["started", "started"]);
    }
}

#[test]
fn a_set_never_outgrows_the_event_that_tells_of_its_end() {
    let (mut sim, tracker, [ann, bo]) = stage::<PlayerTracker, 2>(Options::plain());
    sim.call(ann, tracker, |it| it.start_player_tracking(Vec::new(), false));
    sim.settle();
    sim.call(bo, tracker, |it| {
        it.add_tracked_players(vec!["a".repeat(20_000)]);
        for letter in ["b", "c"] {
            it.add_tracked_players((0..700).map(|number| format!("{letter}{number:04}")).collect());
        }
        it.stop_player_tracking();
    });
    sim.run_for(secs(20));
    assert_eq!([ann, bo].map(|player| sim.logged(player, "too long for an event")), [1, 1]);
    assert!(!sim.read(bo, tracker).is_process_running());
}
