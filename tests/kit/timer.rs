use crate::{rates, sent_events, unconstructed};
use sanuki::prelude::*;
use sanuki::sim::Point;
use sanuki_tests::{networks, stage};

/// Records each hook in lower case and each event in capitals.
#[behaviour(extends = Timer)]
struct Watch {
    fired: Vec<&'static str>,
    restarts: bool,
    remaining_when_completed: Option<i32>,
}

macro_rules! recorders {
    ($($hook:ident $listener:ident $event:ident $name:literal,)*) => {
        #[methods]
        impl Watch {
            #[overrides]
            fn ts_start(&mut self) {
                $(self.subscribe(self.this(), Timer::$event, Self::$listener);)*
            }

            $(#[overrides]
            fn $hook(&mut self) {
                self.fired.push($name);
            }

            fn $listener(&mut self) {
                self.fired.push(stringify!($event));
                self.after($name);
            })*

            fn after(&mut self, name: &str) {
                if name == "completed" {
                    self.remaining_when_completed = Some(self.remaining_ms());
                }
                if matches!(name, "stopped" | "completed") && std::mem::take(&mut self.restarts) {
                    self.start_timer(9_000);
                }
            }
        }
    };
}

recorders! {
    on_timer_started started STARTED "started",
    on_timer_stopped stopped STOPPED "stopped",
    on_timer_completed completed COMPLETED "completed",
    on_timer_paused paused PAUSED "paused",
    on_timer_resumed resumed RESUMED "resumed",
    on_timer_updated updated UPDATED "updated",
    on_timer_deserialization deserialized DESERIALIZATION "deserialization",
}

/// The transitions that a client has had events for.
fn transitions(sim: &Sim, player: Player, watch: Link<Watch>) -> Vec<&'static str> {
    let wanted =
        |name: &&str| ["STARTED", "STOPPED", "COMPLETED", "PAUSED", "RESUMED"].contains(name);
    sim.read(player, watch).fired.iter().copied().filter(wanted).collect()
}

fn take_fired(sim: &mut Sim, player: Player, watch: Link<Watch>) -> Vec<&'static str> {
    sim.call(player, watch, |watch| std::mem::take(&mut watch.fired))
}

fn started<const N: usize>(options: Options, duration_ms: i32) -> (Sim, Link<Watch>, [Player; N]) {
    let (mut sim, watch, players) = stage::<Watch, N>(options);
    sim.call(players[0], watch, |watch| watch.start_timer(duration_ms));
    sim.settle();
    (sim, watch, players)
}

#[test]
fn a_timer_that_never_started_reads_zero() {
    let (sim, timer, [ann]) = stage::<Timer, 1>(Options::seed(1));
    let timer: TsTimer<_> = sim.read(ann, timer);
    assert_eq!(
        [
            timer.elapsed_ms(),
            timer.remaining_ms(),
            timer.duration_ms(),
            timer.last_elapsed_ms(),
            timer.start_server_time_ms()
        ],
        [0; 5]
    );
    assert_eq!(
        [timer.elapsed_seconds(), timer.remaining_seconds(), timer.last_elapsed_seconds()],
        [0.0; 3]
    );
}

#[test]
fn every_client_works_out_the_time_and_only_the_resync_is_sent() {
    for options in networks() {
        let (mut sim, watch, players @ [ann, _, _]) = stage::<Watch, 3>(options);
        sim.call(ann, watch, |watch| watch.start_timer(60_000));
        sim.run_for(secs(24));
        for watch in players.map(|player| sim.read(player, watch)) {
            assert!(
                (watch.elapsed_ms() - 24_000).abs() < 70
                    && watch.remaining_ms() == 60_000 - watch.elapsed_ms()
            );
            assert!(
                (watch.elapsed_seconds() - 24.0).abs() < 0.07
                    && (watch.remaining_seconds() - 36.0).abs() < 0.07
            );
        }
        assert_eq!((sim.traffic(ann).snapshots_sent, sim.traffic(ann).events_sent), (1 + 4, 0));
    }
}

#[test]
fn it_completes_on_the_first_tick_past_its_duration_and_everyone_keeps_the_final_time() {
    let (mut sim, watch, players) = started::<2>(Options::plain(), 1_100);
    sim.run_for(secs(10));
    for watch in players.map(|player| sim.read(player, watch)) {
        assert!((1_500..1_550).contains(&watch.elapsed_ms()) && watch.start_server_time_ms() != 0);
        assert_eq!(
            (watch.remaining_ms(), watch.duration_ms(), watch.is_process_running()),
            (0, 0, false)
        );
    }
}

#[test]
fn remaining_time_is_zero_once_past_the_duration() {
    let (mut sim, watch, [ann]) = stage::<Watch, 1>(Options::plain());
    sim.call(ann, watch, |watch| watch.start_timer(1_100));
    sim.run_for(ms(1_300));
    assert!(sim.read(ann, watch).is_process_running() && sim.read(ann, watch).remaining_ms() == 0);
}

#[test]
fn zero_or_a_negative_duration_counts_up_without_end() {
    for duration_ms in [0, -5] {
        let (mut sim, watch, [_, bo]) = started(Options::plain(), duration_ms);
        sim.run_for(secs(1_000));
        let watch = sim.read(bo, watch);
        assert!(watch.is_process_running() && watch.elapsed_ms() > 1_000_000);
        assert_eq!((watch.duration_ms(), watch.remaining_ms()), (0, 0));
    }
}

#[test]
fn a_start_while_running_is_silent_and_changes_nothing() {
    let (mut sim, watch, players @ [ann, bo]) = started(Options::plain(), 60_000);
    sim.call(ann, watch, |watch| watch.start_timer(5));
    sim.call(bo, watch, |watch| watch.start_timer(0));
    sim.settle();
    assert_eq!((sim.owner(watch), sim.log_lines().len()), (Some(ann), 0));
    for player in players {
        assert!(
            sim.read(player, watch).duration_ms() == 60_000
                && sim.read(player, watch).elapsed_ms() > 2_000
        );
    }
}

#[test]
fn any_player_can_drive_it_and_every_client_gets_each_transition() {
    for options in networks() {
        let (mut sim, watch, players @ [ann, bo, cy]) = stage::<Watch, 3>(options);
        sim.call(bo, watch, |watch| watch.start_timer(60_000));
        sim.settle();
        assert_eq!(sim.owner(watch), Some(bo));
        for (player, step) in [(cy, 0), (ann, 1), (bo, 0), (bo, 1), (cy, 2), (bo, 3), (ann, 4)] {
            sim.call(player, watch, |watch| match step {
                0 => watch.pause_timer(),
                1 => watch.resume_timer(),
                2 => watch.stop_timer(),
                3 => watch.start_timer(60_000),
                _ => watch.complete_process(),
            });
            sim.settle();
        }
        for player in players {
            let expected = [
                "STARTED",
                "PAUSED",
                "RESUMED",
                "PAUSED",
                "RESUMED",
                "STOPPED",
                "STARTED",
                "COMPLETED",
            ];
            assert_eq!(transitions(&sim, player, watch), expected);
            assert_eq!(sim.read(player, watch).remaining_when_completed, Some(0));
        }
        assert_eq!(sent_events(&sim, cy), ["request_pause_timer", "request_stop_process"]);
        assert_eq!(sent_events(&sim, ann), ["request_resume_timer", "request_complete_process"]);
        assert!(sent_events(&sim, bo).is_empty());
    }
    assert_eq!(rates("Timer"), [("request_pause_timer", 2), ("request_resume_timer", 2)]);
}

#[test]
fn the_refresh_comes_first_each_hook_before_its_event_and_deserialization_last() {
    let (mut sim, watch, [ann, bo]) = stage::<Watch, 2>(Options::plain());
    sim.call(ann, watch, |watch| watch.start_timer(0));
    sim.run_for(ms(200));
    assert_eq!(take_fired(&mut sim, ann, watch), ["updated", "UPDATED", "started", "STARTED"]);
    assert_eq!(
        take_fired(&mut sim, bo, watch),
        ["updated", "UPDATED", "started", "STARTED", "deserialization", "DESERIALIZATION"]
    );
}

#[test]
fn paused_time_never_counts_and_resyncs_go_on_without_updates() {
    let (mut sim, watch, [ann, bo]) = started(Options::plain(), 5_000);
    let frozen = sim.call(ann, watch, |watch| {
        watch.pause_timer();
        watch.elapsed_ms()
    });
    sim.settle();
    take_fired(&mut sim, bo, watch);
    sim.run_for(secs(101));
    assert_eq!(take_fired(&mut sim, bo, watch), ["deserialization", "DESERIALIZATION"].repeat(20));
    assert_eq!([ann, bo].map(|player| sim.read(player, watch).elapsed_ms()), [frozen; 2]);

    sim.call(ann, watch, |watch| watch.resume_timer());
    sim.run_for(ms(5_000 - frozen as u64 - 10));
    assert!(sim.read(ann, watch).is_process_running());
    sim.run_for(secs(1));
    assert_eq!(transitions(&sim, bo, watch), ["RESUMED", "COMPLETED"]);
}

#[test]
fn a_pause_or_resume_that_does_not_apply_is_ignored_silently() {
    let (mut sim, watch, players @ [ann, bo]) = stage::<Watch, 2>(Options::plain());
    players.into_iter().for_each(|player| {
        sim.call(player, watch, |watch| [watch.pause_timer(), watch.resume_timer()][0])
    });
    sim.call(ann, watch, |watch| watch.start_timer(0));
    sim.settle();
    players.into_iter().for_each(|player| sim.call(player, watch, |watch| watch.resume_timer()));
    sim.call(ann, watch, |watch| watch.send(Target::Others, Timer::request_pause_timer, (0, 0)));
    sim.settle();
    assert_eq!(players.map(|player| transitions(&sim, player, watch)), [["STARTED"]; 2]);
    assert!(sim.log_lines().is_empty() && sent_events(&sim, bo).is_empty());
}

#[test]
fn a_stop_while_paused_keeps_the_frozen_time_and_the_next_run_starts_clean() {
    let (mut sim, watch, [ann, bo]) = started(Options::plain(), 60_000);
    sim.call(ann, watch, |watch| watch.pause_timer());
    let (frozen, anchor) =
        (sim.read(ann, watch).elapsed_ms(), sim.read(ann, watch).start_server_time_ms());
    sim.run_for(secs(3));
    sim.call(ann, watch, |watch| (watch.stop_timer(), watch.stop_timer()));
    sim.settle();
    assert_eq!(
        (sim.read(bo, watch).elapsed_ms(), sim.read(bo, watch).start_server_time_ms()),
        (frozen, anchor)
    );
    assert_eq!(sim.logged(ann, "not running"), 1);

    sim.call(ann, watch, |watch| watch.start_timer(500));
    let watch = sim.read(ann, watch);
    assert_eq!((watch.elapsed_ms(), watch.remaining_ms(), watch.is_paused()), (0, 500, false));
}

#[test]
fn the_last_elapsed_time_is_refreshed_four_times_a_second_by_one_loop_on_each_client() {
    let (mut sim, watch, players @ [ann, _]) = started(Options::plain(), 0);
    for _ in 0..4 {
        sim.call(ann, watch, |watch| (watch.pause_timer(), watch.resume_timer()));
        sim.run_for(ms(50));
    }
    sim.run_for(ms(200));
    players.into_iter().for_each(|player| drop(take_fired(&mut sim, player, watch)));
    sim.run_for(ms(2_530));
    for player in players {
        assert_eq!(take_fired(&mut sim, player, watch), ["updated", "UPDATED"].repeat(10));
        let watch = sim.read(player, watch);
        assert!((1..=253).contains(&(watch.elapsed_ms() - watch.last_elapsed_ms())));
    }
    sim.call(ann, watch, |watch| watch.stop_timer());
    sim.settle();
    assert!(
        players.iter().all(|&player| sim.read(player, watch).last_elapsed_ms()
            == sim.read(ann, watch).elapsed_ms())
    );
}

#[test]
fn a_late_joiner_gets_started_then_paused_in_one_call_and_nothing_for_a_finished_run() {
    let (mut sim, watch, [ann]) = started(Options::plain(), 60_000);
    let bo = sim.join("Bo");
    assert_eq!(transitions(&sim, bo, watch), ["STARTED"]);
    sim.call(ann, watch, |watch| watch.pause_timer());
    let cy = sim.join("Cy");
    assert_eq!(
        take_fired(&mut sim, cy, watch)[2..],
        ["started", "STARTED", "paused", "PAUSED", "deserialization", "DESERIALIZATION"]
    );
    sim.call(ann, watch, |watch| watch.stop_timer());
    let di = sim.join("Di");
    assert_eq!(
        take_fired(&mut sim, di, watch),
        ["updated", "UPDATED", "deserialization", "DESERIALIZATION"]
    );
}

#[test]
fn a_restart_from_a_listener_shows_elsewhere_as_a_fresh_start_with_no_outcome() {
    for (options, stops) in networks().zip([true, false].into_iter().cycle()) {
        let (mut sim, watch, [ann, bo]) = started(options, 60_000);
        sim.call(ann, watch, |watch| {
            watch.restarts = true;
            if stops { watch.stop_timer() } else { watch.complete_process() }
        });
        sim.settle();
        assert_eq!(
            transitions(&sim, ann, watch),
            ["STARTED", if stops { "STOPPED" } else { "COMPLETED" }, "STARTED"]
        );
        assert_eq!(transitions(&sim, bo, watch), ["STARTED", "STARTED"]);
        assert_eq!(sim.read(bo, watch).duration_ms(), 9_000);
    }
}

#[test]
fn handing_a_run_over_does_not_look_like_a_restart() {
    let (mut sim, watch, players @ [ann, bo]) = started(Options::plain(), 20_000);
    sim.call(ann, watch, |watch| watch.set_process_owner(bo));
    sim.run_for(secs(25));
    assert_eq!(
        players.map(|player| transitions(&sim, player, watch)),
        [["STARTED", "COMPLETED"]; 2]
    );
}

#[test]
fn it_counts_across_the_wrap_of_the_servers_clock() {
    let (mut sim, watch, [_, bo]) = started(
        Options::plain().pin(Point::ClockCrosses, u64::MAX).pin(Point::ClockOrigin, u64::MAX),
        100_000,
    );
    sim.run_for(secs(80));
    let watch = sim.read(bo, watch);
    assert!(
        watch.start_server_time_ms() > 0
            && watch.server_time_ms() < 0
            && (81_000..82_000).contains(&watch.elapsed_ms())
    );
}

#[test]
fn elapsed_time_is_zero_when_the_anchor_lies_in_a_clients_future() {
    // Ann's clock is 500 ms ahead of the server's, and Bo's is right.
    let mut first = true;
    let chooser = move |point, options: u64| {
        if point == Point::ClockError && std::mem::take(&mut first) { options - 1 } else { 0 }
    };
    let mut profile = Profile::typical();
    profile.clock_error = 500_000;
    let (mut sim, watch, [ann, bo]) = stage::<Watch, 2>(Options::chooser(chooser).profile(profile));
    sim.call(ann, watch, |watch| watch.start_timer(5_000));
    sim.run_for(ms(300));
    assert_eq!((sim.read(bo, watch).elapsed_ms(), sim.read(bo, watch).remaining_ms()), (0, 5_000));
}

#[test]
fn elapsed_time_that_overflows_is_zero() {
    // Asleep, the client runs none of the ticks of these 24 days.
    let mut profile = Profile::typical();
    profile.sleep_limit = 1 << 50;
    let (mut sim, watch, [ann]) = started(Options::plain().profile(profile), 0);
    sim.suspend(ann);
    sim.run_for(ms(2_147_483_000 - sim.read(ann, watch).elapsed_ms() as u64));
    sim.wake(ann);
    sim.call(ann, watch, |watch| (watch.pause_timer(), watch.resume_timer()));
    assert_eq!(sim.read(ann, watch).elapsed_ms(), 2_147_483_000);
    sim.run_for(secs(1));
    assert_eq!(sim.read(ann, watch).elapsed_ms(), 0);
}

#[test]
fn a_timer_placed_by_hand_acts_as_a_non_owner_until_it_is_constructed() {
    let (mut sim, timer, ann) = unconstructed::<Timer>();
    sim.call(ann, timer, |timer| {
        (timer.start_timer(1_000), timer.stop_timer(), timer.pause_timer())
    });
    assert!(!sim.read(ann, timer).is_process_running() && !sim.read(ann, timer).is_process_owner());
    assert_eq!(sim.logged(ann, "before it was constructed"), 3);

    sim.call(ann, timer, |timer| (timer.ts_construct(None), timer.start_timer(1_000)));
    assert_eq!(sim.read(ann, timer).remaining_ms(), 1_000);
}

#[behaviour(extends = Watch)]
struct Eager;

#[methods]
impl Eager {
    #[overrides]
    fn on_timer_updated(&mut self) {
        if !self.is_process_running() {
            self.start_timer(0);
        }
    }
}

#[test]
fn transitions_stay_in_order_when_an_update_listener_restarts_the_timer() {
    let (mut sim, eager, [ann]) = stage::<Eager, 1>(Options::plain());
    sim.call(ann, eager, |eager| (eager.start_timer(0), eager.complete_process()));
    assert_eq!(transitions(&sim, ann, eager.upcast()), ["STARTED", "COMPLETED", "STARTED"]);
}
