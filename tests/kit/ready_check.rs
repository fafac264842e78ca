use crate::{ids, rates, sent_events, unconstructed};
use sanuki::prelude::*;
use sanuki::sim::Point;
use sanuki_tests::{networks, stage};

#[behaviour(extends = ReadyCheckProcess)]
struct Gate {
    readies_on_start: bool,
    ticks: i32,
}

macro_rules! recorders {
    ($($hook:ident $listener:ident $tracking:ident $event:ident,)*) => {
        #[methods]
        impl Gate {
            #[overrides]
            fn ts_start(&mut self) {
                $(self.subscribe(self.this(), PlayerTracker::$event, Self::$tracking);
                self.subscribe(self.this(), ReadyCheckProcess::$event, Self::$listener);)*
            }

            $(#[overrides]
            fn $hook(&mut self) {
                self.debug_log(stringify!($listener).to_string());
                if self.readies_on_start {
                    self.set_ready(true);
                }
            }

            fn $listener(&mut self) {
                self.debug_log(stringify!($event).to_string());
            }

            fn $tracking(&mut self) {
                self.debug_log("tracking".to_string());
            })*

            #[overrides]
            fn on_process_update(&mut self) {
                self.ticks += 1;
                self.base().on_process_update();
            }

            /// Runs on the owner with another player as the caller.
            #[network_callable]
            pub fn nudge(&mut self, ready: bool, dropped: Vec<String>) {
                self.set_ready(ready);
                self.broadcast_remove_tracked_players(dropped, 0, 0);
            }
        }
    };
}

recorders! {
    on_ready_check_started started tracking_started STARTED,
    on_ready_check_stopped stopped tracking_stopped STOPPED,
    on_ready_check_completed completed tracking_completed COMPLETED,
}

/// Ann checks everyone.
fn checking<const N: usize>(options: Options) -> (Sim, Link<Gate>, [Player; N]) {
    let (mut sim, gate, players) = stage::<Gate, N>(options.pin(Point::IdGaps, 0));
    let everyone = players.map(|player| sim.player_id(player)).to_vec();
    sim.call(players[0], gate, |gate| gate.start_ready_check(everyone));
    sim.settle();
    sim.take_logs();
    (sim, gate, players)
}

fn set_ready(sim: &mut Sim, player: Player, gate: Link<Gate>, ready: bool) {
    sim.call(player, gate, |gate| gate.set_ready(ready));
    sim.settle();
}

fn marks<const N: usize>(
    sim: &Sim,
    viewer: Player,
    gate: Link<Gate>,
    players: [Player; N],
) -> [bool; N] {
    players.map(|player| sim.read(viewer, gate).is_player_ready(&sim.player_id(player)))
}

#[test]
fn the_starter_owns_and_polls_it_and_each_hook_precedes_its_event_and_the_trackers() {
    let (mut sim, gate, players @ [ann, bo]) = stage::<Gate, 2>(Options::plain());
    sim.call(bo, gate, |gate| gate.start_ready_check(ids(&["Ann#1"])));
    sim.run_for(secs(2));
    assert_eq!(
        (sim.owner(gate), sim.read(bo, gate).ticks, sim.read(ann, gate).last_player_ids()),
        (Some(bo), 4, &ids(&["Ann#1"])[..])
    );
    sim.call(ann, gate, |gate| gate.stop_ready_check());
    sim.settle();
    assert_eq!(
        players.map(|player| sim.logs(player)),
        [["started", "STARTED", "tracking", "stopped", "STOPPED", "tracking"]; 2]
    );
}

#[test]
fn it_completes_everywhere_as_soon_as_the_last_player_is_ready() {
    for options in networks() {
        let (mut sim, gate, players @ [ann, bo, cy]) = checking(options);
        for (player, ready) in
            [(bo, true), (cy, true), (bo, false), (ann, true), (ann, false), (bo, true)]
        {
            set_ready(&mut sim, player, gate, ready);
        }
        assert_eq!(
            (marks(&sim, cy, gate, players), sim.log_lines().len()),
            ([false, true, true], 0)
        );
        sim.call(ann, gate, |gate| gate.set_ready(true));
        assert_eq!(sim.logs(ann), ["completed", "COMPLETED", "tracking"]);
        sim.settle();
        assert_eq!(
            (sim.logs(bo), sim.logs(cy), marks(&sim, bo, gate, players)),
            (sim.logs(ann), sim.logs(ann), [false; 3])
        );
        assert_eq!(
            sent_events(&sim, bo),
            [
                "broadcast_add_ready_player",
                "broadcast_remove_ready_player",
                "broadcast_add_ready_player"
            ]
        );
    }
    assert_eq!(
        rates("ReadyCheckProcess"),
        [("broadcast_add_ready_player", 2), ("broadcast_remove_ready_player", 2)]
    );
}

#[test]
fn completing_by_hand_tests_nobody_and_the_next_check_starts_with_no_marks() {
    let (mut sim, gate, players @ [ann, bo]) = checking(Options::plain());
    set_ready(&mut sim, bo, gate, true);
    sim.call(ann, gate, |gate| {
        (gate.complete_ready_check(), gate.start_ready_check(ids(&["Bo#2"])))
    });
    sim.settle();
    assert_eq!((sim.logged(bo, "COMPLETED"), marks(&sim, bo, gate, players)), (1, [false; 2]));
}

#[test]
fn the_ready_set_has_no_broadcast_and_a_repeat_is_sent_all_the_same() {
    let (mut sim, gate, [ann, bo]) = checking(Options::plain());
    sim.hold(bo, Lane::State);
    sim.call(bo, gate, |gate| gate.set_ready(true));
    sim.run_for(ms(500));
    assert_eq!([marks(&sim, ann, gate, [bo]), marks(&sim, bo, gate, [bo])], [[true], [false]]);
    sim.release(bo, Lane::State);
    set_ready(&mut sim, bo, gate, true);
    assert_eq!(sent_events(&sim, bo), ["broadcast_add_ready_player"; 2]);
    assert_eq!(sent_events(&sim, ann), ["notify_tracked_players_process_started"]);
}

#[test]
fn a_player_can_be_ready_from_the_start_event_before_any_snapshot() {
    let (mut sim, gate, [ann, bo]) = stage::<Gate, 2>(Options::plain());
    sim.call(bo, gate, |gate| gate.readies_on_start = true);
    sim.hold(bo, Lane::State);
    sim.call(ann, gate, |gate| gate.start_ready_check(ids(&["Bo#2"])));
    sim.settle();
    // The flag is false again by the time of the completion hook, which tries too.
    assert_eq!((sim.logged(ann, "COMPLETED"), sim.logged(bo, "no ready check is active")), (1, 1));
    assert!(!sim.read(bo, gate).is_process_running());
}

#[test]
fn with_no_check_active_it_warns_locally_and_sends_nothing() {
    let (mut sim, gate, [ann, bo]) = stage::<Gate, 2>(Options::plain());
    set_ready(&mut sim, bo, gate, true);
    assert_eq!(
        (
            sim.logged(bo, "no ready check is active"),
            sim.logs(ann).len(),
            sim.traffic(bo).events_sent
        ),
        (1, 0, 0)
    );
}

#[test]
fn a_late_joiner_can_mark_itself_and_starts_unready_each_time_it_is_added() {
    let (mut sim, gate, [ann]) = checking(Options::plain());
    let bo = sim.join("Bo");
    sim.call(ann, gate, |gate| gate.add_tracked_players(ids(&["Bo#2"])));
    set_ready(&mut sim, bo, gate, true);
    assert_eq!((marks(&sim, ann, gate, [bo]), sim.logged(bo, "started")), ([true], 0));
    sim.call(ann, gate, |gate| {
        (gate.remove_tracked_players(ids(&["Bo#2"])), gate.add_tracked_players(ids(&["Bo#2"])))
    });
    assert_eq!(marks(&sim, ann, gate, [bo]), [false]);
}

#[test]
fn a_new_owner_whose_flag_is_stale_can_mark_itself() {
    let (mut sim, gate, [ann, bo]) = checking(Options::plain());
    // Bo's flag goes false, while his copy says that the check is running.
    sim.call(ann, gate, |gate| {
        let run = gate.process_run();
        gate.send(
            Target::Others,
            PlayerTracker::notify_tracked_players_process_stopped,
            (vec![], run),
        )
    });
    sim.settle();
    sim.call(bo, gate, |gate| (gate.take_ownership(), gate.set_ready(true)));
    assert_eq!(marks(&sim, bo, gate, [bo]), [true]);
}

#[test]
fn a_player_can_mark_only_themselves_but_a_local_call_skips_that_test() {
    let (mut sim, gate, players @ [ann, bo, cy]) = checking(Options::plain());
    sim.call(ann, gate, |gate| gate.broadcast_add_ready_player("Cy#3".to_string(), 0, 0));
    sim.call(ann, gate, |gate| gate.broadcast_add_ready_player(String::new(), 0, 0));
    sim.call(bo, gate, |gate| {
        gate.send(
            Target::Owner,
            ReadyCheckProcess::broadcast_add_ready_player,
            ("Ann#1".to_string(), 0, 0),
        )
    });
    sim.call(bo, gate, |gate| {
        gate.send(
            Target::Owner,
            ReadyCheckProcess::broadcast_remove_ready_player,
            ("Cy#3".to_string(), 0, 0),
        )
    });
    sim.settle();
    sim.call(cy, gate, |gate| gate.broadcast_add_ready_player("Bo#2".to_string(), 0, 0));
    assert_eq!(
        [marks(&sim, ann, gate, players), marks(&sim, cy, gate, players)],
        [[false, false, true]; 2]
    );
    assert!(sim.log_lines().is_empty());
}

#[test]
fn a_mark_from_a_player_who_is_not_tracked_is_refused_with_a_warning() {
    let (mut sim, gate, [ann]) = checking(Options::plain());
    let bo = sim.join("Bo");
    set_ready(&mut sim, bo, gate, true);
    assert_eq!((marks(&sim, ann, gate, [bo]), sim.logged(ann, "not in the check")), ([false], 1));
}

#[test]
fn the_owner_can_unmark_itself_and_others_inside_another_players_event() {
    let (mut sim, gate, players @ [ann, bo, cy]) = checking(Options::plain());
    set_ready(&mut sim, ann, gate, true);
    set_ready(&mut sim, cy, gate, true);
    sim.call(bo, gate, |gate| gate.send(Target::Owner, Gate::nudge, (false, ids(&["Cy#3"]))));
    sim.settle();
    assert_eq!(marks(&sim, ann, gate, players), [false; 3]);
}

#[test]
fn a_check_with_nobody_in_it_runs_until_it_is_stopped() {
    for list in [ids(&[]), ids(&["Bo#2"])] {
        let (mut sim, gate, [ann, bo]) = stage::<Gate, 2>(Options::plain());
        sim.call(ann, gate, |gate| gate.start_ready_check(list));
        sim.leave(bo);
        sim.run_for(secs(60));
        assert!(sim.read(ann, gate).is_process_running());
        sim.call(ann, gate, |gate| gate.stop_ready_check());
        assert_eq!((sim.logged(ann, "STOPPED"), sim.logged(ann, "COMPLETED")), (1, 0));
    }
}

#[test]
fn removing_the_last_unready_player_completes_it_on_the_spot() {
    let (mut sim, gate, [ann, _]) = checking(Options::plain());
    sim.call(ann, gate, |gate| (gate.set_ready(true), gate.remove_tracked_players(ids(&["Bo#2"]))));
    assert_eq!(sim.logged(ann, "COMPLETED"), 1);
}

#[test]
fn a_takeover_removes_79_players_in_one_broadcast() {
    let (mut sim, gate, [ann, bo]) = stage::<Gate, 2>(Options::plain());
    let absent: Vec<String> = (100..179).map(|number| format!("Gone#{number}")).collect();
    sim.call(ann, gate, |gate| {
        gate.start_ready_check([&absent[..], &ids(&["Bo#2"])].concat());
        absent.iter().for_each(|id| gate.broadcast_add_ready_player(id.clone(), 0, 0));
    });
    sim.run_for(secs(4));
    assert!(sim.read(bo, gate).is_player_ready("Gone#178"));
    sim.call(bo, gate, |gate| gate.take_ownership());
    sim.settle();
    assert!(absent.iter().all(|id| !sim.read(bo, gate).is_player_ready(id)));
    assert_eq!(
        (sim.read(bo, gate).last_removed_player_ids(), sent_events(&sim, bo)),
        (&absent[..], vec!["notify_tracked_players_removed"])
    );
}

#[test]
fn a_check_placed_by_hand_marks_nobody_until_it_is_constructed() {
    let (mut sim, check, ann) = unconstructed::<ReadyCheckProcess>();
    sim.call(ann, check, |check: &mut TsReadyCheckProcess<_>| check.set_ready(true));
    assert_eq!(sim.logged(ann, "call `ts_construct` first"), 1);
    sim.call(ann, check, |check| {
        (
            check.ts_construct(None),
            check.start_ready_check(ids(&["Ann#1", "x"])),
            check.set_ready(true),
        )
    });
    assert!(sim.read(ann, check).is_player_ready("Ann#1"));
}

#[test]
fn a_check_that_a_non_owner_starts_reaches_everyone_and_completes() {
    for seed in 0..200 {
        let (mut sim, gate, players @ [_, bo, _]) = stage::<Gate, 3>(Options::seed(seed));
        players
            .into_iter()
            .for_each(|player| sim.call(player, gate, |gate| gate.readies_on_start = true));
        let everyone = players.map(|player| sim.player_id(player)).to_vec();
        sim.call(bo, gate, |gate| gate.start_ready_check(everyone));
        sim.run_for(secs(8));
        assert_eq!(
            players.map(|player| (sim.logged(player, "STARTED"), sim.logged(player, "COMPLETED"))),
            [(1, 1); 3],
            "seed {seed}"
        );
    }
}
