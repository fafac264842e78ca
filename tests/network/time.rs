use crate::{LAST, plain_but};
use sanuki::prelude::*;
use sanuki::sim::Point;
use sanuki_tests::{networks, seat, stage, world_of};

#[behaviour]
struct Idle {
    #[synced]
    value: i32,
}

#[methods]
impl Idle {
    fn first(&mut self) {
        self.debug_log(format!("first {}", self.frame_count()));
    }

    fn second(&mut self) {
        self.debug_log(format!("second {}", self.frame_count()));
    }
}

#[test]
fn the_servers_clock_wraps_and_the_delta_allows_for_it() {
    // The origin is a minute before the wrap.
    let (mut sim, idle, [ann]) =
        stage::<Idle, 1>(plain_but(Point::ClockCrosses).pin(Point::ClockOrigin, LAST));
    let before = (sim.read(ann, idle).server_time_ms(), sim.read(ann, idle).server_time_seconds());
    sim.run_for(secs(60));
    let idle = sim.read(ann, idle);
    assert!(before.0 > 0 && idle.server_time_ms() < 0);
    assert_eq!(idle.server_time_ms().wrapping_sub(before.0), 60_000);
    assert!((idle.server_delta_time(idle.server_time_seconds(), before.1) - 60.0).abs() < 1e-6);
}

#[test]
fn clients_read_the_servers_clock_with_their_own_error_and_drift() {
    let (mut errors, mut drifts, mut signs) = (vec![], vec![], std::collections::BTreeSet::new());
    for options in networks() {
        let (mut sim, idle, [ann, bo]) = stage::<Idle, 2>(options);
        let gap = |sim: &Sim| {
            sim.read(ann, idle).server_time_ms().wrapping_sub(sim.read(bo, idle).server_time_ms())
        };
        let early = gap(&sim);
        sim.run_for(secs(10_000));
        errors.push(early.abs());
        drifts.push((gap(&sim) - early).abs());
        signs.insert(sim.read(ann, idle).server_time_ms().signum());
    }
    assert!((20..=62).contains(errors.iter().max().unwrap()), "{errors:?}");
    assert!((300..=1_002).contains(drifts.iter().max().unwrap()), "{drifts:?}");
    assert_eq!(signs.len(), 2);
}

#[test]
fn idle_time_runs_no_frames() {
    let (mut sim, _, [ann, _]) = stage::<Idle, 2>(Options::seed(1));
    let before = sim.traffic(ann).frames;
    sim.run_for(secs(100 * 24 * 3_600));
    assert_eq!(sim.traffic(ann).frames, before);
}

#[test]
fn delayed_calls_are_local_never_inline_and_fire_on_inactive_objects() {
    let (mut sim, idle, [ann, bo]) = stage::<Idle, 2>(Options::plain());
    let frame = sim.call(ann, idle, |idle| {
        idle.call_after(0, Idle::first);
        idle.call_after_frames(0, Idle::first);
        idle.call_after_frames(3, Idle::second);
        let object = idle.game_object();
        idle.at(object).set_active(false);
        idle.frame_count()
    });
    assert!(sim.logs(ann).is_empty());
    sim.settle();
    let fired_at: Vec<i32> = sim
        .logs(ann)
        .iter()
        .map(|line| line.split(' ').nth(1).unwrap().parse::<i32>().unwrap() - frame)
        .collect();
    assert!(
        fired_at[0] == fired_at[1] && fired_at[0] <= 1 && fired_at[2] == fired_at[0] + 2,
        "{fired_at:?}"
    );
    assert!(sim.logs(bo).is_empty());
}

#[test]
fn calls_due_in_one_frame_run_in_any_order() {
    for (options, first) in
        [(Options::plain(), "first"), (plain_but(Point::DelayedOrder), "second")]
    {
        let (mut sim, idle, [ann]) = stage::<Idle, 1>(options);
        sim.call(ann, idle, |idle| {
            [Idle::first, Idle::second].map(|handler| idle.call_after(100, handler))
        });
        sim.settle();
        assert!(sim.logs(ann)[0].starts_with(first));
    }
}

#[behaviour]
struct Busy {
    #[synced]
    value: i32,
    steps: Vec<&'static str>,
    updated: f64,
    fixed: i32,
    longest: f32,
}

#[methods]
impl Busy {
    #[network_callable]
    pub fn nudge(&mut self) {
        self.steps = vec!["network"];
        self.call_after(0, Self::delayed);
        self.request_serialization();
    }

    fn delayed(&mut self) {
        self.steps.push("delayed");
    }

    #[overrides]
    fn fixed_update(&mut self) {
        self.steps.push("fixed");
        self.fixed += 1;
    }

    #[overrides]
    fn update(&mut self) {
        self.steps.push("update");
        self.updated += f64::from(self.delta_time());
        self.longest = self.longest.max(self.delta_time());
    }

    #[overrides]
    fn late_update(&mut self) {
        self.steps.push("late");
    }

    #[overrides]
    fn post_late_update(&mut self) {
        self.steps.push("post");
    }

    #[overrides]
    fn on_pre_serialization(&mut self) {
        self.steps.push("capture");
    }
}

#[test]
fn a_frame_runs_its_steps_in_order() {
    let (mut sim, busy, [ann, bo]) =
        stage::<Busy, 2>(Options::plain().pin(Point::FrameLength, 9_000));
    sim.call(bo, busy, |busy| busy.send(Target::Owner, Busy::nudge, ()));
    sim.settle();
    assert_eq!(
        sim.read(ann, busy).steps[..7],
        ["network", "fixed", "update", "delayed", "late", "post", "capture"]
    );
}

#[test]
fn frames_and_fixed_steps_add_up_to_the_time_and_some_frames_hitch() {
    let (mut sim, busy, [ann]) = stage::<Busy, 1>(Options::seed(1));
    sim.run_for(secs(600));
    let busy = sim.read(ann, busy);
    let elapsed = f64::from(busy.time_since_level_load());
    assert!(
        (busy.updated - elapsed).abs() < 0.3
            && (f64::from(busy.fixed) * 0.02 - elapsed).abs() < 0.3
    );
    assert!((0.05..0.3).contains(&busy.longest), "{}", busy.longest);
}

#[test]
fn a_disabled_behaviour_gets_no_updates_and_costs_no_frames() {
    let (mut sim, busy, [ann]) = stage::<Busy, 1>(Options::plain());
    sim.call(ann, busy, |busy| busy.set_enabled(false));
    sim.settle();
    let before = (sim.traffic(ann).frames, sim.read(ann, busy).fixed);
    sim.run_for(secs(10));
    assert_eq!((sim.traffic(ann).frames, sim.read(ann, busy).fixed), before);
}

#[test]
fn every_choice_goes_through_the_chooser() {
    let (world, idle) = world_of::<Idle>();
    let play = |options| {
        let mut sim = Sim::with(&world, options);
        let [ann, _] = seat(&mut sim);
        sim.call(ann, idle, |idle| idle.request_serialization());
        sim.settle();
        sim.trace().to_vec()
    };
    let (sender, receiver) = std::sync::mpsc::channel();
    let mut seeded = sanuki::sim::Seeded::new(9);
    let recorded = play(Options::chooser(move |point, options| {
        let option = sanuki::sim::Chooser::pick(&mut seeded, point, options);
        sender.send(option).unwrap();
        option
    }));
    assert_eq!(play(Options::chooser(move |_, _| receiver.try_recv().unwrap())), recorded);
    assert_ne!(play(Options::seed(10)), recorded);
}
