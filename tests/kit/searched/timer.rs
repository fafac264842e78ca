use super::process_scenario;
use sanuki::prelude::*;

#[behaviour(extends = Timer)]
struct Stopwatch {
    #[inspector]
    starts_itself: bool,
    /// As the events tell it: whether it runs, and whether it is paused.
    told: (bool, bool),
    anchor_ms: Option<i32>,
    was_reset: bool,
    completions: i32,
}

#[methods]
impl Stopwatch {
    #[overrides]
    fn ts_start(&mut self) {
        if self.starts_itself {
            self.start_timer(0);
        }
    }

    #[overrides]
    fn on_timer_started(&mut self) {
        let anchor_ms = self.start_server_time_ms();
        // Rival starts are ordered in steps of 128 ms, by clocks that are each up to 30 ms out.
        self.was_reset |=
            self.anchor_ms.is_some_and(|before| anchor_ms.wrapping_sub(before) > 128 + 60);
        (self.told, self.anchor_ms) = ((true, false), Some(anchor_ms));
    }

    #[overrides]
    fn on_timer_paused(&mut self) {
        assert_eq!(std::mem::replace(&mut self.told, (true, true)), (true, false));
    }

    #[overrides]
    fn on_timer_resumed(&mut self) {
        assert_eq!(std::mem::replace(&mut self.told, (true, false)), (true, true));
    }

    #[overrides]
    fn on_timer_stopped(&mut self) {
        assert!(std::mem::take(&mut self.told).0, "it stopped without a start");
    }

    #[overrides]
    fn on_timer_completed(&mut self) {
        assert!(std::mem::take(&mut self.told).0, "it completed without a start");
        self.completions += 1;
    }
}

#[test]
fn a_timer_that_nobody_stops_completes_and_its_events_tell_its_state() {
    let (world, clock) = sanuki_tests::world_of::<Stopwatch>();
    process_scenario(&world, clock)
        .action_with("start", 4, |sim, player, seconds| {
            sim.call(player, clock, |it| it.start_timer(seconds as i32 * 2_000))
        })
        .action("stop", |sim, player| sim.call(player, clock, |it| it.stop_timer()))
        .action("pause", |sim, player| sim.call(player, clock, |it| it.pause_timer()))
        .action("resume", |sim, player| sim.call(player, clock, |it| it.resume_timer()))
        .at_rest("a timed run completes", |run| {
            run.copies(clock).all(|copy| copy.duration_ms() == 0 || copy.is_paused())
        })
        .at_rest("the events tell the state", |run| {
            run.copies(clock).all(|copy| copy.told == (copy.is_process_running(), copy.is_paused()))
        })
        .sometimes("all see it complete", |run| {
            run.copies(clock).filter(|copy| copy.completions > 0).count() > 2
        })
        .check();
}

#[test]
fn a_join_never_restarts_a_timer() {
    let world = World::parse("[objects.Clock.Stopwatch]\nstarts_itself = true").unwrap();
    let clock = world.only::<Stopwatch>();
    process_scenario(&world, clock)
        .always("no client sees a later start", |run| run.copies(clock).all(|copy| !copy.was_reset))
        .at_rest("it runs", |run| run.copies(clock).all(|copy| copy.is_process_running()))
        .check();
}
