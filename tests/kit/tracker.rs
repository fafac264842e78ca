use crate::{ids, rates, sent_events, unconstructed};
use sanuki::prelude::*;
use sanuki::sim::Point;
use sanuki_tests::{networks, stage};

/// Logs each hook with its argument, and each event with the list to read in it.
#[behaviour(extends = PlayerTracker)]
struct Roster {
    closed: bool,
    updates: i32,
    snapshots: Vec<&'static str>,
    synced_when_added: bool,
}

macro_rules! recorders {
    ($($hook:ident $listener:ident $event:ident $list:ident,)*) => {
        #[methods]
        impl Roster {
            #[overrides]
            fn ts_start(&mut self) {
                $(self.subscribe(self.this(), PlayerTracker::$event, Self::$listener);)*
                self.subscribe(self.this(), PlayerTracker::DESERIALIZATION, Self::deserialized);
            }

            $(#[overrides]
            fn $hook(&mut self, ids: &[String]) {
                assert_eq!(ids, self.$list());
                self.synced_when_added = ids.iter().all(|id| self.is_tracked_player(id));
                self.debug_log(format!("{} {}", stringify!($listener), ids.join(",")));
            }

            fn $listener(&mut self) {
                self.debug_log(stringify!($event).to_string());
            })*

            #[overrides]
            fn on_tracking_deserialization(&mut self) {
                self.snapshots.push("hook");
            }

            fn deserialized(&mut self) {
                self.snapshots.push("event");
            }

            #[overrides]
            fn can_accept_tracked_player_additions(&self) -> bool {
                !self.closed
            }

            #[overrides]
            fn on_process_update(&mut self) {
                self.updates += 1;
            }
        }
    };
}

recorders! {
    on_tracking_started started STARTED last_player_ids,
    on_tracking_stopped stopped STOPPED last_player_ids,
    on_tracking_completed completed COMPLETED last_player_ids,
    on_tracking_players_added added PLAYERS_ADDED last_added_player_ids,
    on_tracking_players_removed removed PLAYERS_REMOVED last_removed_player_ids,
}

fn hooks(sim: &Sim, player: Player) -> Vec<&str> {
    sim.logs(player).into_iter().filter(|line| line.starts_with(char::is_lowercase)).collect()
}

fn last(sim: &Sim, player: Player, roster: Link<Roster>) -> String {
    sim.read(player, roster).last_player_ids().join(",")
}

/// Ann tracks everyone.
fn tracking<const N: usize>(options: Options) -> (Sim, Link<Roster>, [Player; N]) {
    let (mut sim, roster, players) = stage::<Roster, N>(options.pin(Point::IdGaps, 0));
    let everyone = players.map(|player| sim.player_id(player)).to_vec();
    sim.call(players[0], roster, |roster| roster.start_player_tracking(everyone, false));
    sim.settle();
    sim.take_logs();
    (sim, roster, players)
}

#[test]
fn the_starter_takes_ownership_and_the_list_is_cleaned_before_the_first_broadcast() {
    let (mut sim, roster, players @ [_, bo]) = stage::<Roster, 2>(Options::plain());
    sim.call(bo, roster, |roster| roster.start_player_tracking(ids(&["b", "a", "b"]), true));
    sim.settle();
    assert_eq!(players.map(|player| sim.logs(player)), [["started b,a", "STARTED"]; 2]);
    assert!(sim.owner(roster) == Some(bo) && sim.read(bo, roster).updates > 0);
}

#[test]
fn a_start_while_running_warns_and_cannot_affect_the_next_start() {
    let (mut sim, roster, [ann, bo]) = tracking(Options::plain());
    for player in [ann, bo] {
        sim.call(player, roster, |roster| roster.start_player_tracking(ids(&["x"]), false));
        assert_eq!(sim.logged(player, "running already"), 1);
    }
    sim.call(ann, roster, |roster| (roster.stop_player_tracking(), roster.start_process(false)));
    sim.settle();
    assert_eq!(
        (hooks(&sim, bo), sim.owner(roster)),
        (vec!["stopped Ann#1,Bo#2", "started "], Some(ann))
    );
}

#[test]
fn anyone_can_add_and_remove_and_ids_that_do_not_apply_are_skipped() {
    for options in networks() {
        let (mut sim, roster, players @ [ann, bo, cy]) = tracking(options);
        sim.call(ann, roster, |roster| roster.add_tracked_players(ids(&["x", "Bo#2", "x", "y"])));
        assert_eq!(last(&sim, ann, roster), "Ann#1,Bo#2,Cy#3,x,y");
        sim.call(bo, roster, |roster| {
            roster.remove_tracked_players(ids(&["z", "x", "Ann#1", "x"]))
        });
        sim.settle();
        sim.call(cy, roster, |roster| {
            (roster.add_tracked_players(ids(&["y"])), roster.remove_tracked_players(ids(&["z"])))
        });
        sim.settle();
        sim.call(cy, roster, |roster| roster.add_tracked_players(ids(&["z"])));
        sim.settle();
        for player in players {
            assert_eq!(
                sim.logs(player),
                [
                    "added x,y",
                    "PLAYERS_ADDED",
                    "removed x,Ann#1",
                    "PLAYERS_REMOVED",
                    "added z",
                    "PLAYERS_ADDED"
                ]
            );
            assert_eq!(last(&sim, player, roster), "Bo#2,Cy#3,y,z");
        }
        assert_eq!(sent_events(&sim, bo), ["broadcast_remove_tracked_players"]);
    }
}

#[test]
fn an_empty_list_only_warns() {
    let (mut sim, roster, [_, bo]) = tracking(Options::plain());
    sim.call(bo, roster, |roster| {
        (roster.add_tracked_players(vec![]), roster.remove_tracked_players(vec![]))
    });
    sim.settle();
    assert_eq!((sim.logged(bo, "no players"), sim.traffic(bo).events_sent), (2, 0));
}

#[test]
fn a_change_sent_directly_needs_a_running_tracker_and_its_owner() {
    let (mut sim, roster, players @ [ann, bo]) = tracking(Options::plain());
    sim.call(ann, roster, |roster| {
        roster.send(
            Target::Others,
            PlayerTracker::broadcast_add_tracked_players,
            (ids(&["x"]), 0, 0),
        )
    });
    sim.call(bo, roster, |roster| {
        roster.send(
            Target::All,
            PlayerTracker::broadcast_remove_tracked_players,
            (ids(&["Bo#2"]), 0, 0),
        )
    });
    sim.settle();
    sim.call(ann, roster, |roster| {
        (roster.complete_player_tracking(), roster.add_tracked_players(ids(&["x"])))
    });
    sim.settle();
    assert_eq!(players.map(|player| hooks(&sim, player)), [["removed Bo#2", "completed Ann#1"]; 2]);
}

#[test]
fn the_owners_hook_can_refuse_local_and_remote_additions_but_not_removals() {
    let (mut sim, roster, players @ [ann, bo]) = tracking(Options::plain());
    sim.call(ann, roster, |roster| roster.closed = true);
    players.into_iter().for_each(|player| {
        sim.call(player, roster, |roster| roster.add_tracked_players(ids(&["x"])))
    });
    sim.call(bo, roster, |roster| roster.remove_tracked_players(ids(&["Ann#1"])));
    sim.settle();
    assert_eq!(last(&sim, bo, roster), "Bo#2");
}

#[test]
fn cleanup_empties_the_owners_lists_and_others_keep_their_last_two() {
    let (mut sim, roster, [ann, bo]) = tracking(Options::plain());
    sim.call(ann, roster, |roster| {
        (roster.add_tracked_players(ids(&["x"])), roster.remove_tracked_players(ids(&["Bo#2"])))
    });
    sim.settle();
    sim.call(bo, roster, |roster| roster.stop_player_tracking());
    sim.settle();
    let lists = |player| {
        let roster = sim.read(player, roster);
        [roster.last_player_ids(), roster.last_added_player_ids(), roster.last_removed_player_ids()]
            .map(|list| list.join(","))
    };
    assert_eq!([lists(ann), lists(bo)], [["", "", ""], ["", "x", "Bo#2"]]);
}

#[test]
fn the_owner_removes_those_who_leave_or_sleep_and_waking_changes_nothing() {
    for options in networks() {
        let (mut sim, roster, [ann, bo, cy, di]) = tracking(options);
        sim.leave(cy);
        sim.settle();
        sim.suspend(di);
        sim.settle();
        sim.wake(di);
        sim.settle();
        assert_eq!([hooks(&sim, ann), hooks(&sim, bo)], [["removed Cy#3", "removed Di#4"]; 2]);
        assert_eq!(last(&sim, di, roster), "Ann#1,Bo#2");
    }
}

#[test]
fn a_new_owner_removes_in_one_go_everyone_who_is_absent_or_asleep() {
    let (mut sim, roster, [ann, bo, cy, di]) = tracking(Options::plain());
    sim.call(ann, roster, |roster| roster.add_tracked_players(ids(&["Nobody#9"])));
    sim.settle();
    sim.time_out(ann);
    sim.leave(cy);
    sim.suspend(di);
    sim.run_for(secs(2));
    sim.call(bo, roster, |roster| roster.take_ownership());
    assert_eq!(hooks(&sim, bo), ["added Nobody#9", "removed Cy#3,Di#4,Nobody#9"]);
}

#[test]
fn a_departing_owner_is_removed_once_in_either_callback_order() {
    for order in [0, 1] {
        let (mut sim, _, [ann, bo]) =
            tracking(Options::plain().pin(Point::TransferAfterLeave, order));
        sim.leave(ann);
        sim.settle();
        assert_eq!(hooks(&sim, bo), ["removed Ann#1"]);
    }
}

#[test]
fn a_joiner_who_inherits_the_run_while_loading_removes_the_absent_too() {
    let (mut sim, roster, [ann]) = tracking(Options::plain());
    let bo = sim.admit("Bo");
    sim.leave(ann);
    sim.settle();
    assert_eq!((hooks(&sim, bo), last(&sim, bo, roster)), (vec!["removed Ann#1"], String::new()));
}

#[test]
fn a_late_joiner_gets_the_set_by_deserialization_alone() {
    let (mut sim, roster, [_]) = tracking(Options::plain());
    let bo = sim.join("Bo");
    assert_eq!((sim.logs(bo).len(), last(&sim, bo, roster)), (0, "Ann#1".to_string()));
    assert_eq!(sim.read(bo, roster).snapshots, ["hook", "event"]);
}

#[test]
fn the_snapshot_and_the_event_may_come_in_either_order() {
    for (held, is_synced_by_then) in [(Lane::State, false), (Lane::Events, true)] {
        let (mut sim, roster, [ann, bo]) = tracking(Options::plain());
        sim.hold(bo, held);
        sim.call(ann, roster, |roster| roster.add_tracked_players(ids(&["x"])));
        sim.settle();
        assert_eq!(last(&sim, bo, roster), "Ann#1,Bo#2,x");
        sim.release(bo, held);
        sim.settle();
        assert_eq!(
            (last(&sim, bo, roster), hooks(&sim, bo)),
            ("Ann#1,Bo#2,x".to_string(), vec!["added x"])
        );
        assert_eq!(sim.read(bo, roster).synced_when_added, is_synced_by_then);
    }
}

#[test]
fn a_run_of_changes_cannot_be_overtaken_by_the_stop() {
    for options in networks() {
        let (mut sim, roster, [ann, bo]) = tracking(options);
        sim.call(ann, roster, |roster| {
            (0..40).for_each(|number| roster.add_tracked_players(vec![number.to_string()]));
            roster.stop_player_tracking();
        });
        sim.settle();
        assert_eq!(hooks(&sim, bo), hooks(&sim, ann));
    }
    assert!(
        rates("PlayerTracker")
            .iter()
            .all(|(name, rate)| *rate == if name.starts_with("notify") { 100 } else { 5 })
    );
}

#[test]
fn a_notice_counts_only_from_the_owner_and_is_cleaned_again() {
    let (mut sim, roster, players @ [ann, bo, cy]) = tracking(Options::plain());
    let run = sim.read(ann, roster).process_run();
    let notify = |sim: &mut Sim, player, list: &[&str]| {
        sim.call(player, roster, |roster| {
            roster.send(Target::Others, PlayerTracker::notify_tracked_players_added, (ids(list),));
            roster.send(
                Target::Others,
                PlayerTracker::notify_tracked_players_removed,
                (ids(list),),
            );
            roster.send(
                Target::Others,
                PlayerTracker::notify_tracked_players_process_stopped,
                (ids(list), run),
            );
        });
        sim.settle();
    };
    notify(&mut sim, bo, &["x"]);
    sim.call(ann, roster, |roster| roster.notify_tracked_players_added(ids(&["x"])));
    assert!(players.iter().all(|&player| sim.logs(player).is_empty()));

    notify(&mut sim, ann, &["x", "x"]);
    notify(&mut sim, ann, &[]);
    assert_eq!(hooks(&sim, cy), ["added x", "removed x", "stopped x"]);
}

#[test]
fn a_tracker_placed_by_hand_works_once_it_is_constructed() {
    let (mut sim, tracker, ann) = unconstructed::<PlayerTracker>();
    sim.call(ann, tracker, |tracker: &mut TsPlayerTracker<_>| {
        tracker.start_player_tracking(ids(&["x"]), false)
    });
    assert_eq!(
        (sim.read(ann, tracker).is_process_running(), sim.logged(ann, "before it was constructed")),
        (false, 1)
    );
    sim.call(ann, tracker, |tracker| (tracker.ts_construct(None), tracker.start_process(false)));
    assert!(
        sim.read(ann, tracker).is_process_running()
            && sim.read(ann, tracker).last_player_ids().is_empty()
    );
}
