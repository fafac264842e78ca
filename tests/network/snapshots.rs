use crate::{LAST, Probe, plain_but, times, values};
use sanuki::prelude::*;
use sanuki::sim::{Point, Quirk};
use sanuki_tests::{networks, seat, stage};

fn with_quirk(quirk: Quirk) -> Options {
    plain_but(Point::QuirkStrikes).profile(Profile::typical().with(quirk))
}

#[test]
fn many_requests_make_one_snapshot_of_the_values_held_at_capture() {
    for options in networks() {
        let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(options);
        sim.call(ann, probe, |probe| {
            (1..=3).for_each(|value| probe.write(value));
            (probe.value, probe.local_only) = (4, 1);
        });
        assert_eq!(sim.traffic(ann).snapshots_sent, 0);
        sim.settle();
        assert_eq!([sim.logs(ann), sim.logs(bo)], [vec![], vec!["got 4"]]);
        assert_eq!(sim.read(bo, probe).local_only, 0);
    }
}

#[test]
fn manual_snapshots_all_arrive_once_and_in_order() {
    for options in networks() {
        let (mut sim, probe, [ann, bo]) =
            stage::<Probe, 2>(options.profile(Profile::hostile()).pin(Point::Quirk, 0));
        for value in 1..=20 {
            sim.call(ann, probe, |probe| probe.write(value));
            sim.run_until(secs(60), |sim| sim.traffic(ann).snapshots_sent == value as u64);
        }
        sim.settle();
        assert_eq!(sim.logs(bo), (1..=20).map(|value| format!("got {value}")).collect::<Vec<_>>());
    }
}

#[test]
fn a_non_owners_write_stays_local_until_the_next_snapshot_even_an_unchanged_one() {
    let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(Options::plain());
    sim.call(bo, probe, |probe| probe.write(5));
    sim.settle();
    assert_eq!((values(&sim, probe, [ann, bo]), sim.traffic(bo).snapshots_sent), ([0, 5], 0));
    for _ in 0..2 {
        sim.call(ann, probe, |probe| probe.request_serialization());
        sim.settle();
    }
    assert_eq!(sim.logs(bo), ["got 0", "got 0"]);
}

#[test]
fn a_request_lapses_if_the_object_is_lost_before_capture() {
    let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(Options::plain());
    sim.call(ann, probe, |probe| {
        probe.write(5);
        probe.give_to(bo);
    });
    sim.settle();
    assert_eq!(sim.traffic(ann).snapshots_sent, 0);
}

#[test]
fn an_objects_snapshots_are_100_ms_apart_or_more_if_they_are_large() {
    for (size, least, most) in [(0, 100, 111), (5_500, 500, 525)] {
        let (mut sim, probe, [ann]) = stage::<Probe, 1>(Options::plain());
        sim.call(ann, probe, |probe| probe.bytes = vec![0; size]);
        for value in 0..300 {
            sim.call(ann, probe, |probe| probe.write(value));
            sim.run_for(ms(10));
        }
        let sent = times(&sim, ann, |step| matches!(step, Happening::SentSnapshot { .. }));
        assert!(
            sent.len() > 4
                && sent.windows(2).all(|pair| (least..=most).contains(&(pair[1] - pair[0]))),
            "{sent:?}"
        );
    }
}

#[test]
fn a_joiner_gets_the_last_snapshot_sent_and_no_past_events() {
    for options in networks() {
        let (mut sim, probe, [ann]) = stage::<Probe, 1>(options);
        sim.call(ann, probe, |probe| {
            probe.write(1);
            probe.tell(Target::All, "early");
        });
        sim.settle();
        sim.call(ann, probe, |probe| probe.value = 2);
        let bo = sim.join("Bo");
        assert_eq!(
            (sim.read(bo, probe).value, sim.logged(bo, "early"), sim.traffic(ann).snapshots_sent),
            (1, 0, 1)
        );
    }
}

#[test]
fn an_object_never_sent_gives_a_joiner_no_callback_except_under_a_quirk() {
    for (options, expected) in [(Options::plain(), 0), (with_quirk(Quirk::DefaultSnapshots), 1)] {
        let (mut sim, _, [_]) = stage::<Probe, 1>(options);
        let bo = sim.join("Bo");
        assert_eq!(sim.logged(bo, "got 0"), expected);
    }
}

#[test]
fn a_first_snapshot_is_lost_only_on_request() {
    assert!(Profile::hostile().quirks.iter().all(|(quirk, _)| *quirk != Quirk::LostFirstSnapshots));
    let (mut sim, probe, [ann]) = stage::<Probe, 1>(with_quirk(Quirk::LostFirstSnapshots));
    sim.call(ann, probe, |probe| probe.write(1));
    let bo = sim.join("Bo");
    assert_eq!((sim.read(bo, probe).value, sim.quirks()), (0, &[Quirk::LostFirstSnapshots][..]));
}

#[behaviour]
struct Pair {
    #[synced(on_change = report)]
    first: i32,
    #[synced(on_change = report)]
    second: i32,
    #[synced(on_change = report)]
    list: Vec<u8>,
    extra_requests: i32,
    times: Option<DeserializationResult>,
}

#[methods]
impl Pair {
    fn report(&mut self) {
        self.debug_log(format!("{} {} {:?}", self.first, self.second, self.list));
    }

    fn set(&mut self, first: i32, list: Vec<u8>) {
        (self.first, self.list) = (first, list);
        self.request_serialization();
    }

    #[overrides]
    fn start(&mut self) {
        self.debug_log("start".to_string());
    }

    #[overrides]
    fn on_pre_serialization(&mut self) {
        self.second = self.first * 10;
    }

    #[overrides]
    fn on_post_serialization(&mut self, result: SerializationResult) {
        self.debug_log(format!("sent {} {}", result.success, result.byte_count));
        if self.extra_requests > 0 {
            self.extra_requests -= 1;
            self.request_serialization();
        }
    }

    #[overrides]
    fn on_deserialization_with(&mut self, result: DeserializationResult) {
        self.times = Some(result);
    }

    #[overrides]
    fn on_deserialization(&mut self) {
        self.debug_log("applied".to_string());
    }
}

#[test]
fn fields_are_written_one_by_one_with_a_callback_for_each_change() {
    for (option, expected) in
        [(0, ["1 0 []", "1 10 []", "applied"]), (1, ["0 10 []", "1 10 []", "applied"])]
    {
        let (mut sim, pair, [ann, bo]) =
            stage::<Pair, 2>(Options::plain().pin(Point::FieldOrder, option));
        sim.call(ann, pair, |pair| pair.set(1, vec![]));
        sim.settle();
        assert_eq!(sim.logs(bo), expected);
        // Two ints, an empty array and the header.
        assert_eq!(sim.logs(ann), [format!("sent true {}", 4 + 4 + 80 + 32)]);
    }
}

#[test]
fn changed_array_contents_fire_no_callback() {
    let (mut sim, pair, [ann, bo]) = stage::<Pair, 2>(Options::plain());
    for list in [vec![1], vec![2]] {
        sim.call(ann, pair, |pair| pair.set(0, list));
        sim.settle();
    }
    assert_eq!(sim.logs(bo), ["0 0 [1]", "applied", "applied"]);
    assert_eq!(sim.read(bo, pair).list, [2]);
}

#[test]
fn under_a_quirk_change_callbacks_come_before_start() {
    let (mut sim, pair, [ann]) = stage::<Pair, 1>(with_quirk(Quirk::EarlyChangeCallbacks));
    sim.call(ann, pair, |pair| pair.set(1, vec![]));
    let bo = sim.join("Bo");
    assert_eq!(sim.logs(bo), ["1 0 []", "1 10 []", "start", "applied"]);
}

#[test]
fn a_request_made_in_a_callback_earns_another_snapshot() {
    let (mut sim, pair, [ann]) = stage::<Pair, 1>(Options::plain());
    sim.call(ann, pair, |pair| {
        pair.extra_requests = 2;
        pair.request_serialization();
    });
    sim.settle();
    let sent = times(&sim, ann, |step| matches!(step, Happening::SentSnapshot { .. }));
    assert!(sent.len() == 3 && sent.windows(2).all(|pair| pair[1] - pair[0] >= 100), "{sent:?}");
}

#[test]
fn an_oversized_snapshot_fails_and_is_not_retried() {
    const OTHER_FIELDS: usize = 4 + 4 + 80;
    for (size, succeeds) in [(280_496, true), (280_497, false)] {
        let (mut sim, pair, [ann, bo]) = stage::<Pair, 2>(Options::plain());
        sim.call(ann, pair, |pair| pair.set(1, vec![0; size - OTHER_FIELDS]));
        sim.run_for(secs(20));
        assert_eq!(
            (sim.logged(ann, &format!("sent {succeeds}")), sim.logged(bo, "applied")),
            (1, 0)
        );
        sim.run_for(secs(10));
        assert_eq!(
            (sim.logged(ann, "sent"), sim.logged(bo, "applied")),
            (1, usize::from(succeeds))
        );
    }
}

#[test]
fn a_snapshots_times_are_on_the_receivers_clock_and_may_be_negative() {
    let (mut sim, pair, [ann]) = stage::<Pair, 1>(Options::plain());
    sim.call(ann, pair, |pair| pair.request_serialization());
    sim.run_for(secs(100));
    let bo = sim.join("Bo");
    let times = sim.read(bo, pair).times.unwrap();
    assert_eq!(times.receive_time, sim.read(bo, pair).realtime_since_startup());
    assert!(
        times.send_time < 0.0
            && (100.0..101.0).contains(&(times.receive_time - times.send_time))
            && !times.is_from_storage
    );
}

fn set_active(sim: &mut Sim, player: Player, probe: Link<Probe>, active: bool) {
    sim.call(player, probe, |probe| {
        let object = probe.game_object();
        probe.at(object).set_active(active);
    });
}

#[test]
fn an_inactive_object_does_not_send_and_its_request_lapses_or_waits() {
    for (options, expected) in [(Options::plain(), 0), (plain_but(Point::InactiveRequestWaits), 5)]
    {
        let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(options);
        sim.call(ann, probe, |probe| probe.write(5));
        set_active(&mut sim, ann, probe, false);
        sim.settle();
        assert_eq!(sim.read(bo, probe).value, 0);
        set_active(&mut sim, ann, probe, true);
        sim.settle();
        assert_eq!(sim.read(bo, probe).value, expected);
    }
}

#[test]
fn an_object_inactive_at_load_gets_the_newest_snapshot_on_activation_or_on_arrival() {
    for (options, before_activation) in
        [(Options::plain(), 0), (plain_but(Point::InactiveReceives), 5)]
    {
        let world = World::parse("[objects.A]\nactive = false\n[objects.A.Probe]").unwrap();
        let (mut sim, probe) = (Sim::with(&world, options), world.only::<Probe>());
        let ann = sim.join("Ann");
        set_active(&mut sim, ann, probe, true);
        sim.call(ann, probe, |probe| probe.write(5));
        let bo = sim.join("Bo");
        assert_eq!(sim.read(bo, probe).value, before_activation);
        set_active(&mut sim, bo, probe, true);
        sim.settle();
        assert_eq!((sim.read(bo, probe).value, sim.logged(bo, "got 5")), (5, 1));
    }
}

#[behaviour(sync = continuous)]
struct Dial {
    #[synced(interpolate = linear)]
    angle: f32,
    #[synced]
    notch: i32,
    #[synced]
    label: String,
}

#[test]
fn a_continuous_object_sends_ten_times_a_second_unasked_and_still_settles() {
    let (mut sim, dial, [ann, bo]) = stage::<Dial, 2>(Options::plain());
    let before = sim.traffic(ann).snapshots_sent;
    sim.call(ann, dial, |dial| dial.notch = 3);
    sim.run_for(secs(10));
    assert!((99..=101).contains(&(sim.traffic(ann).snapshots_sent - before)));
    assert_eq!((sim.read(bo, dial).notch, sim.traffic(bo).snapshots_sent), (3, 0));
}

#[test]
fn continuous_updates_may_be_lost_but_the_final_value_arrives() {
    let (mut sim, dial, [ann, bo]) =
        stage::<Dial, 2>(Options::plain().pin(Point::ContinuousLoss, LAST));
    for notch in 1..=100 {
        sim.call(ann, dial, |dial| dial.notch = notch);
        sim.run_for(ms(20));
    }
    assert_eq!(sim.read(bo, dial).notch, 0);
    sim.settle();
    assert_eq!(sim.read(bo, dial).notch, 100);
}

#[test]
fn an_interpolated_field_passes_through_values_in_between() {
    let (mut sim, dial, [ann, bo]) = stage::<Dial, 2>(Options::plain());
    sim.call(ann, dial, |dial| dial.angle = 100.0);
    let mut seen = vec![];
    sim.run_until(secs(1), |sim| {
        seen.push(sim.read(bo, dial).angle);
        false
    });
    seen.dedup();
    // Frames of 11 ms over a period of 100 ms.
    assert_eq!(seen, [0.0, 11.0, 22.0, 33.0, 44.0, 55.0, 66.0, 77.0, 88.0, 99.0, 100.0]);
}

#[test]
fn a_continuous_snapshot_holds_200_bytes() {
    for (length, arrives) in [(200 - 4 - 4 - 84, true), (200 - 4 - 4 - 84 + 1, false)] {
        let (mut sim, dial, [ann, bo]) = stage::<Dial, 2>(Options::plain());
        sim.call(ann, dial, |dial| dial.label = "x".repeat(length));
        sim.settle();
        assert_eq!(
            (sim.read(bo, dial).label.is_empty(), sim.logged(ann, "the limit is 200")),
            (!arrives, usize::from(!arrives))
        );
    }
}

#[test]
fn beside_a_manual_behaviour_a_continuous_one_is_manual_and_is_sent_with_it() {
    let world = World::parse("[objects.A.Dial]\n[objects.A.Probe]").unwrap();
    let (mut sim, dial) = (Sim::with(&world, Options::plain()), world.only::<Dial>());
    let [ann, bo] = seat(&mut sim);
    sim.call(ann, dial, |dial| dial.notch = 3);
    sim.settle();
    assert_eq!(sim.read(bo, dial).notch, 0);
    sim.call(ann, world.only::<Probe>(), |probe| probe.request_serialization());
    sim.settle();
    assert_eq!(sim.read(bo, dial).notch, 3);
}

#[test]
fn settling_waits_for_a_continuous_write_on_any_network() {
    for seed in 0..300 {
        let (mut sim, dial, [ann, _]) =
            stage::<Dial, 2>(Options::seed(seed).profile(Profile::hostile()).pin(Point::Quirk, 0));
        sim.call(ann, dial, |dial| dial.notch = 3);
        sim.settle();
        assert_eq!(sim.disagreements(), [""; 0], "seed {seed}");
    }
}
