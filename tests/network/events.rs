use crate::{Probe, plain_but, times};
use sanuki::prelude::*;
use sanuki::sim::{Point, Quirk};
use sanuki_tests::{networks, seat, stage};
use std::collections::BTreeSet;

#[test]
fn each_target_reaches_its_players_and_the_senders_copy_runs_inside_the_call() {
    let cases = [
        (Target::All, [1, 1, 1]),
        (Target::Others, [1, 0, 1]),
        (Target::Owner, [1, 0, 0]),
        (Target::Local, [0, 1, 0]),
    ];
    for (target, expected) in cases {
        let (mut sim, probe, players @ [_, bo, _]) = stage::<Probe, 3>(Options::plain());
        sim.call(bo, probe, |probe| probe.tell(target, "hi"));
        assert_eq!(players.map(|player| sim.logged(player, "Bo says hi")), [0, expected[1], 0]);
        sim.settle();
        assert_eq!(players.map(|player| sim.logged(player, "Bo says hi")), expected, "{target:?}");
    }
}

#[test]
fn an_owners_event_to_the_owner_uses_no_network() {
    let (mut sim, probe, [ann, _]) = stage::<Probe, 2>(Options::plain());
    sim.call(ann, probe, |probe| probe.tell(Target::Owner, "hi"));
    sim.settle();
    assert_eq!((sim.logged(ann, "Ann says hi"), sim.traffic(ann).events_sent), (1, 0));
}

#[test]
fn one_senders_events_keep_their_order_across_behaviours_and_two_senders_have_none() {
    let world = World::parse("[objects.A.Probe]\n[objects.B.Probe]").unwrap();
    let probes = ["A", "B"].map(|path| world.find::<Probe>(path));
    let mut first_speakers = BTreeSet::new();
    for options in networks() {
        let mut sim = Sim::with(&world, options);
        let [ann, bo, cy] = seat(&mut sim);
        sim.take_logs();
        for number in 0..30 {
            for sender in [ann, bo] {
                sim.call(sender, probes[number % 2], |probe| {
                    probe.tell(Target::Others, &number.to_string())
                });
            }
            sim.run_for(ms(7));
        }
        sim.settle();
        let from_ann: Vec<&str> =
            sim.logs(cy).into_iter().filter_map(|line| line.strip_prefix("Ann says ")).collect();
        assert_eq!(from_ann, (0..30).map(|number| number.to_string()).collect::<Vec<_>>());
        first_speakers.insert(sim.logs(cy)[0].to_owned());
    }
    assert_eq!(first_speakers.len(), 2);
}

#[behaviour(sync = events)]
struct Talker;

#[methods]
impl Talker {
    #[network_callable(rate = 3)]
    pub fn a(&mut self, number: i32) {
        self.debug_log(format!("A{number}"));
    }

    #[network_callable]
    pub fn b(&mut self, number: i32) {
        self.debug_log(format!("B{number}"));
    }

    #[network_callable(rate = 100)]
    pub fn bulk(&mut self, bytes: Vec<u8>) {
        self.debug_log(format!("bulk {}", bytes.len()));
    }

    #[network_callable(rate = 100)]
    pub fn outer(&mut self) {
        self.debug_log("outer".to_string());
        if self.calling_player() == Some(self.local_player()) {
            self.send(Target::All, Self::b, (0,));
        }
        self.send(Target::Local, Self::inner, ());
    }

    #[network_callable]
    pub fn inner(&mut self) {
        let caller = self.calling_player().map(|caller| self.player_id(caller));
        self.debug_log(format!("inner from {}", caller.unwrap()));
    }
}

fn sent_times(sim: &Sim, player: Player) -> Vec<u128> {
    let sent = times(sim, player, |step| matches!(step, Happening::SentEvent { .. }));
    sent.iter().map(|time| time - sent[0]).collect()
}

#[test]
fn a_method_over_its_rate_is_passed_by_others_but_not_on_the_sender() {
    for options in networks() {
        let (mut sim, talker, [ann, bo]) =
            stage::<Talker, 2>(options.pin(Point::HitchLength, 0).pin(Point::RateWindows, 0));
        sim.call(ann, talker, |talker| {
            (1..=4).for_each(|number| talker.send(Target::All, Talker::a, (number,)));
            talker.send(Target::All, Talker::b, (1,));
            assert_eq!((talker.queued_calls(Talker::a), talker.all_queued_calls()), (4, 5));
        });
        sim.run_for(ms(100));
        assert_eq!(sim.read(ann, talker).all_queued_calls(), 1);
        sim.settle();
        assert_eq!(sim.logs(ann), ["A1", "A2", "A3", "A4", "B1"]);
        assert_eq!(sim.logs(bo), ["A1", "A2", "A3", "B1", "A4"]);
    }
}

#[test]
fn the_default_rate_is_five_a_second_by_bucket_or_by_window_and_nothing_is_dropped() {
    let send_twenty = |options| {
        let (mut sim, talker, [ann, bo]) = stage::<Talker, 2>(options);
        sim.call(ann, talker, |talker| {
            (0..20).for_each(|number| talker.send(Target::Others, Talker::b, (number,)))
        });
        sim.settle();
        assert_eq!(sim.logs(bo).len(), 20);
        sent_times(&sim, ann)
    };
    let by_bucket = send_twenty(Options::plain());
    assert!(
        by_bucket[4] == 0
            && (5..20).all(|number| by_bucket[number].abs_diff(200 * (number as u128 - 4)) <= 11),
        "{by_bucket:?}"
    );
    let by_window = send_twenty(plain_but(Point::RateWindows));
    assert!(
        by_window.chunks(5).all(|window| window[0] == window[4])
            && by_window[15] - by_window[10] >= 989,
        "{by_window:?}"
    );
}

#[test]
fn rates_are_counted_for_each_behaviour_under_a_cap_of_a_hundred_that_keeps_the_order() {
    let text: String = (0..50).map(|number| format!("[objects.T{number}.Talker]\n")).collect();
    let world = World::parse(&text).unwrap();
    let mut sim = Sim::with(&world, Options::plain());
    let [ann, bo] = seat(&mut sim);
    for number in 0..250 {
        sim.call(ann, world.find::<Talker>(&format!("T{}", number % 50)), |talker| {
            talker.send(Target::Others, Talker::b, (number,))
        });
    }
    sim.settle();
    assert_eq!(sim.logs(bo), (0..250).map(|number| format!("B{number}")).collect::<Vec<_>>());
    let sent = sent_times(&sim, ann);
    assert!(sent[99] == 0 && sent[249].abs_diff(1_500) <= 11, "{sent:?}");
}

#[test]
fn fragments_count_against_the_rate_and_the_handler_runs_once() {
    let mut roomy = Profile::typical();
    roomy.allowance = sanuki::sim::Span::of(10_000_000, 10_000_000);
    let (mut sim, talker, [ann, bo]) = stage::<Talker, 2>(Options::plain().profile(roomy));
    sim.call(ann, talker, |talker| {
        (0..7).for_each(|_| talker.send(Target::Others, Talker::bulk, (vec![0; 16_384],)));
        talker.send(Target::Others, Talker::b, (1,));
    });
    sim.settle();
    assert_eq!(sim.logs(bo).join(","), format!("{}B1,bulk 16384", "bulk 16384,".repeat(6)));
    assert_eq!(sim.traffic(ann).bytes_sent, 7 * (16_384 + 16 * 64) + 4 + 64);
}

#[test]
fn an_inline_call_keeps_the_outer_caller_and_no_caller_remains_afterwards() {
    let (mut sim, talker, [ann, bo]) = stage::<Talker, 2>(Options::plain());
    sim.call(ann, talker, |talker| talker.send(Target::All, Talker::outer, ()));
    sim.settle();
    assert_eq!([ann, bo].map(|player| sim.logged(player, "inner from Ann#1")), [1, 1]);
    assert_eq!(sim.read(bo, talker).calling_player(), None);
}

#[test]
fn an_event_is_queued_before_its_inline_call_or_under_a_quirk_after_it() {
    for (profile, first) in [
        (Profile::typical(), "outer"),
        (Profile::typical().with(Quirk::QueueAfterInlineCall), "B0"),
    ] {
        let (mut sim, talker, [ann, bo]) = stage::<Talker, 2>(Options::plain().profile(profile));
        sim.call(ann, talker, |talker| talker.send(Target::All, Talker::outer, ()));
        sim.settle();
        assert_eq!(sim.logs(bo)[0], first);
    }
}

#[test]
fn an_event_usually_beats_a_snapshot_but_not_always() {
    let mut event_first = 0;
    for seed in 0..200 {
        let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(Options::seed(seed));
        sim.call(ann, probe, |probe| {
            probe.write(1);
            probe.tell(Target::Others, "hi");
        });
        sim.settle();
        event_first += usize::from(sim.logs(bo) == ["Ann says hi", "got 1"]);
    }
    assert!((101..200).contains(&event_first), "{event_first}");
}

#[test]
fn an_event_for_the_owner_is_routed_once_by_the_record_or_by_the_senders_belief() {
    for (options, expected) in
        [(Options::plain(), [0, 1]), (plain_but(Point::RouteByBelief), [1, 0])]
    {
        let (mut sim, probe, [ann, bo, cy]) = stage::<Probe, 3>(options);
        sim.hold(cy, Lane::Control);
        sim.call(bo, probe, |probe| probe.take_ownership());
        sim.settle();
        sim.call(cy, probe, |probe| probe.tell(Target::Owner, "hi"));
        sim.settle();
        assert_eq!([ann, bo].map(|player| sim.logged(player, "says hi")), expected);
    }
}

#[test]
fn an_event_comes_between_its_senders_join_and_leave_except_under_a_quirk() {
    let strangers = |profile: Profile| {
        let heard_from_nobody = |seed: &u64| {
            let (mut sim, probe, [ann]) = stage::<Probe, 1>(
                Options::seed(*seed)
                    .profile(profile.clone())
                    .pin(Point::Loading, 0)
                    .pin(Point::Quirk, 0),
            );
            let bo = sim.admit("Bo");
            sim.run_until(secs(60), |sim| sim.presence(bo) == Presence::Awake);
            sim.call(bo, probe, |probe| probe.tell(Target::Others, "hi"));
            sim.run_until(secs(60), |sim| sim.traffic(bo).events_sent == 1);
            sim.leave(bo);
            sim.settle();
            assert_eq!(sim.logged(ann, "says hi"), 1);
            sim.logged(ann, "nobody says") == 1
        };
        (0..100).filter(heard_from_nobody).count()
    };
    assert_eq!(strangers(Profile::hostile()), 0);
    assert!(strangers(Profile::hostile().with(Quirk::EventsFromStrangers)) > 0);
}

#[test]
fn events_sent_while_a_joiner_loads_reach_it_after_its_join_callbacks_or_not_at_all() {
    for (options, expected) in [
        (Options::plain(), "Ann says hi"),
        (plain_but(Point::MissesEventsWhileLoading), "joined Bo"),
    ] {
        let (mut sim, probe, [ann]) = stage::<Probe, 1>(options);
        let bo = sim.admit("Bo");
        sim.call(ann, probe, |probe| probe.tell(Target::Others, "hi"));
        sim.settle();
        assert_eq!(sim.logs(bo).last(), Some(&expected));
    }
}

#[test]
fn a_disabled_behaviour_gets_events_and_a_held_lane_keeps_their_order() {
    let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(Options::plain());
    sim.call(bo, probe, |probe| probe.set_enabled(false));
    sim.hold(bo, Lane::Events);
    sim.call(ann, probe, |probe| ["1", "2"].map(|text| probe.tell(Target::Others, text)));
    sim.call(ann, probe, |probe| probe.write(1));
    sim.settle();
    sim.release(bo, Lane::Events);
    sim.settle();
    assert_eq!(sim.logs(bo), ["got 1", "Ann says 1", "Ann says 2"]);
}
