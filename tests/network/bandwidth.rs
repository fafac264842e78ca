use crate::{Probe, plain_but};
use sanuki::prelude::*;
use sanuki::sim::{Point, Quirk};
use sanuki_tests::{networks, seat, stage};

#[behaviour]
struct Hog {
    #[synced]
    bytes: Vec<u8>,
    sent: i32,
    failed: i32,
}

#[methods]
impl Hog {
    fn begin(&mut self) {
        self.bytes = vec![0; 2_000];
        self.request_serialization();
    }

    #[overrides]
    fn on_post_serialization(&mut self, result: SerializationResult) {
        self.sent += i32::from(result.success);
        self.failed += i32::from(!result.success);
        self.request_serialization();
    }
}

#[behaviour(sync = continuous)]
struct Stream {
    #[synced]
    level: f32,
    failed: i32,
}

#[methods]
impl Stream {
    #[overrides]
    fn on_post_serialization(&mut self, result: SerializationResult) {
        self.failed += i32::from(!result.success);
    }
}

/// Ten objects that each want to send all the time, for a minute.
fn overload(options: Options) -> (Sim, World, Vec<Link<Hog>>, [Player; 2]) {
    let hogs: String = (0..10).map(|number| format!("[objects.H{number}.Hog]\n")).collect();
    let world = World::parse(&(hogs + "[objects.P.Probe]\n[objects.S.Stream]")).unwrap();
    let hogs: Vec<Link<Hog>> = (0..10).map(|number| world.find(&format!("H{number}"))).collect();
    let mut sim = Sim::with(&world, options);
    let players @ [ann, _] = seat(&mut sim);
    hogs.iter().for_each(|&hog| sim.call(ann, hog, |hog| hog.begin()));
    sim.run_for(secs(60));
    (sim, world, hogs, players)
}

#[test]
fn a_client_sends_about_11_kb_a_second_and_is_clogged_beyond_that() {
    let (sim, world, _, [ann, bo]) = overload(Options::plain());
    // A minute of allowance and a second of burst, give or take a snapshot and the seconds before.
    assert!(sim.traffic(ann).bytes_sent.abs_diff(61 * 11_000) < 4_000, "{:?}", sim.traffic(ann));
    assert_eq!(
        [ann, bo].map(|player| sim.read(player, world.only::<Probe>()).is_clogged()),
        [true, false]
    );
}

#[test]
fn clogged_manual_sends_wait_and_continuous_ones_fail() {
    let (sim, world, hogs, [ann, _]) = overload(Options::plain());
    assert!(hogs.iter().all(|&hog| sim.read(ann, hog).failed == 0));
    assert!(sim.read(ann, world.only::<Stream>()).failed > 100);
}

#[test]
fn under_a_quirk_a_clogged_send_reports_failure_first() {
    let (sim, _, hogs, [ann, _]) = overload(
        Options::plain().profile(Profile::typical().with(Quirk::CloggedSendsReportFailure)),
    );
    assert!(hogs.iter().all(|&hog| sim.read(ann, hog).failed > 0 && sim.read(ann, hog).sent > 0));
}

#[test]
fn objects_are_served_in_any_order_and_neither_they_nor_events_starve() {
    for options in [plain_but(Point::SendOrder), Options::seed(1)] {
        let (mut sim, world, hogs, [ann, bo]) = overload(options);
        assert!(hogs.iter().all(|&hog| sim.read(ann, hog).sent >= 5));
        sim.call(ann, world.only::<Probe>(), |probe| probe.tell(Target::Others, "hi"));
        sim.run_for(secs(2));
        assert_eq!(sim.logged(bo, "says hi"), 1);
    }
}

#[test]
fn events_share_the_allowance_and_the_clog_clears() {
    for options in networks() {
        let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(options);
        sim.call(ann, probe, |probe| {
            (0..100).for_each(|_| probe.tell(Target::Others, &"x".repeat(1_000)))
        });
        sim.run_for(secs(5));
        assert!(
            (45..65).contains(&sim.logs(bo).len()) && sim.read(ann, probe).is_clogged(),
            "{}",
            sim.logs(bo).len()
        );
        sim.settle();
        assert!(sim.logs(bo).len() == 100 && !sim.read(ann, probe).is_clogged());
    }
}

#[test]
fn a_large_snapshot_that_has_not_finished_leaving_is_lost_with_its_sender() {
    let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(Options::plain());
    sim.call(ann, probe, |probe| {
        probe.bytes = vec![0; 110_000];
        probe.write(1);
    });
    sim.run_for(secs(5));
    sim.time_out(ann);
    sim.settle();
    assert_eq!(sim.read(bo, probe).value, 0);
}
