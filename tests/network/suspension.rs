use crate::{Probe, plain_but, values};
use sanuki::prelude::*;
use sanuki::sim::Point;
use sanuki_tests::{networks, stage};

#[test]
fn a_sleeper_runs_nothing_stays_a_member_and_hears_of_it_only_on_waking() {
    for options in networks() {
        let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(options);
        sim.suspend(bo);
        sim.run_for(ms(99));
        assert!(sim.logs(ann).is_empty());
        sim.call(ann, probe, |probe| probe.write(1));
        sim.settle();
        assert_eq!([sim.logs(ann), sim.logs(bo)], [vec!["asleep Bo"], vec![]]);
        assert_eq!(sim.read(ann, probe).player_count(), 2);

        sim.wake(bo);
        sim.settle();
        assert_eq!(
            [sim.logs(ann), sim.logs(bo)],
            [["asleep Bo", "awake Bo"], ["awake Bo", "got 1"]]
        );
    }
}

#[test]
fn a_waking_client_gets_only_the_newest_snapshot_and_missed_events_in_a_burst_or_never() {
    for (options, heard) in [(Options::plain(), 3), (plain_but(Point::MissesEventsWhileAsleep), 0)]
    {
        let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(options);
        sim.suspend(bo);
        for value in 1..=3 {
            sim.call(ann, probe, |probe| {
                probe.write(value);
                probe.tell(Target::Others, "hi");
            });
            sim.settle();
        }
        sim.wake(bo);
        sim.settle();
        assert_eq!(
            (sim.logged(bo, "says hi"), sim.logged(bo, "got"), sim.logged(bo, "got 3")),
            (heard, 1, 1)
        );
    }
}

#[test]
fn nothing_moves_by_itself_and_a_waking_owner_believes_it_has_what_it_lost() {
    for options in networks() {
        let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(options);
        sim.call(bo, probe, |probe| {
            probe.take_ownership();
            probe.refuses = true;
        });
        sim.settle();
        sim.suspend(bo);
        sim.run_for(secs(100));
        assert_eq!(sim.owner(probe), Some(bo));

        sim.call(ann, probe, |probe| probe.claim_and_write(1));
        sim.settle();
        sim.wake(bo);
        assert!(sim.read(bo, probe).is_owner());
        sim.call(bo, probe, |probe| probe.write(2));
        sim.settle();
        assert_eq!((sim.owner(probe), values(&sim, probe, [ann, bo])), (Some(ann), [1, 1]));
    }
}

#[test]
fn a_sleeping_master_loses_the_role_and_the_unclaimed_objects_without_leaving() {
    for options in networks() {
        let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(options);
        sim.suspend(ann);
        sim.run_for(secs(10));
        assert_eq!(sim.master(), Some(ann));
        sim.run_for(secs(55));
        assert_eq!(sim.logs(bo), ["asleep Ann", "owner Bo", "master Bo"]);
        sim.wake(ann);
        sim.settle();
        assert!(!sim.read(ann, probe).is_master() && !sim.read(ann, probe).is_owner());
    }
}

#[test]
fn a_sleeper_is_removed_after_four_minutes() {
    let (mut sim, _, [ann, bo]) = stage::<Probe, 2>(Options::plain());
    sim.suspend(bo);
    sim.run_for(secs(239));
    assert_eq!(sim.presence(bo), Presence::Asleep);
    sim.run_for(secs(2));
    assert_eq!((sim.presence(bo), sim.logged(ann, "left Bo")), (Presence::Gone, 1));
}

#[behaviour]
struct Alarm {
    rang: bool,
}

#[methods]
impl Alarm {
    fn ring(&mut self) {
        self.rang = true;
    }
}

#[test]
fn delayed_calls_pause_during_sleep_or_fall_due_on_waking() {
    for (options, rings_on_waking) in
        [(Options::plain(), false), (plain_but(Point::DelayedCallsRunOn), true)]
    {
        let (mut sim, alarm, [ann]) = stage::<Alarm, 1>(options);
        sim.call(ann, alarm, |alarm| alarm.call_after(5_000, Alarm::ring));
        sim.suspend(ann);
        sim.run_for(secs(10));
        sim.wake(ann);
        sim.run_for(secs(4));
        assert_eq!(sim.read(ann, alarm).rang, rings_on_waking);
        sim.run_for(secs(2));
        assert!(sim.read(ann, alarm).rang);
    }
}

#[behaviour(sync = events)]
struct Slow {
    heard: i32,
}

#[methods]
impl Slow {
    #[network_callable(rate = 1)]
    pub fn hear(&mut self) {
        self.heard += 1;
    }
}

#[test]
fn time_asleep_earns_no_turns_against_a_rate() {
    let (mut sim, slow, [ann, bo]) = stage::<Slow, 2>(Options::plain());
    sim.call(ann, slow, |slow| (0..30).for_each(|_| slow.send(Target::Others, Slow::hear, ())));
    sim.suspend(ann);
    sim.run_for(secs(60));
    sim.wake(ann);
    sim.run_for(ms(2_500));
    assert_eq!(sim.read(bo, slow).heard, 3);
}

#[test]
fn a_nap_ends_by_itself_and_ends_no_later_sleep() {
    let (mut sim, _, [ann]) = stage::<Slow, 1>(Options::plain());
    sim.nap(ann);
    sim.run_for(secs(2));
    assert_eq!(sim.presence(ann), Presence::Awake);
    sim.nap(ann);
    sim.run_for(ms(100));
    sim.wake(ann);
    sim.suspend(ann);
    sim.run_for(secs(100));
    assert_eq!(sim.presence(ann), Presence::Asleep);
}

#[behaviour]
struct Porter {
    news: Vec<&'static str>,
}

#[methods]
impl Porter {
    #[overrides]
    fn on_player_left(&mut self, _player: Player) {
        self.news.push("left");
    }

    #[overrides]
    fn on_player_suspend_changed(&mut self, player: Player) {
        if !self.is_valid(player) || !self.peek(player).is_local() {
            self.news.push("slept");
        }
    }
}

#[test]
fn news_keeps_its_order_over_two_quick_wakings() {
    for options in sanuki_tests::networks() {
        let (mut sim, porter, [ann, bo]) = sanuki_tests::stage::<Porter, 2>(options);
        sim.suspend(bo);
        sim.suspend(ann);
        sim.run_for(secs(5));
        sim.wake(bo);
        sim.suspend(bo);
        sim.wake(bo);
        sim.leave(ann);
        sim.run_for(secs(20));
        assert_eq!(sim.read(bo, porter).news, ["slept", "left"]);
    }
}
