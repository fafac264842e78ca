//! What every search looks for, with no property of the user's.

use crate::{bots, coverage, finding, line_of};
use sanuki::prelude::*;
use std::sync::atomic::{AtomicI32, Ordering};

#[behaviour]
pub struct Seats {
    taken: [bool; 2],
    next: usize,
}

#[methods]
impl Seats {
    #[overrides]
    fn interact(&mut self) {
        self.taken[self.next] = true;
        self.next += 1;
    }
}

#[test]
fn a_fault_is_told_with_its_line_and_the_fewest_moves() {
    let found = finding(bots::<Seats>());
    assert!(found.title.contains("index out of bounds"), "{found}");
    let line = line_of(include_str!("checks.rs"), "self.taken[");
    assert!(found.story.contains(&format!("checks.rs:{line}:")), "{found}");
    assert_eq!((found.players, found.moves), (1, 3), "{found}");
    assert!(found.story.contains("on the plainest network"), "{found}");
}

#[behaviour]
pub struct Mute {
    #[synced]
    is_on: bool,
}

#[methods]
impl Mute {
    #[overrides]
    fn interact(&mut self) {
        self.is_on |= self.is_owner();
    }
}

#[test]
fn a_write_that_is_never_sent_is_named() {
    let found = finding(bots::<Mute>());
    assert_eq!(found.title, "Ann owns \"Mute\", and has a value of `is_on` that is never sent");
    assert_eq!((found.players, found.moves), (2, 1), "{found}");
}

#[behaviour]
pub struct Emoji {
    #[synced]
    symbol: char,
}

#[methods]
impl Emoji {
    #[overrides]
    fn interact(&mut self) {
        if self.is_owner() {
            self.symbol = '😀';
            self.request_serialization();
        }
    }
}

#[test]
fn a_snapshot_that_fails_is_found() {
    let found = finding(bots::<Emoji>());
    assert!(found.title.starts_with("cannot sync \"Emoji\""), "{found}");
}

#[behaviour]
pub struct Chatter {
    #[inspector]
    gap_ms: i32,
}

#[methods]
impl Chatter {
    #[overrides]
    fn ts_start(&mut self) {
        self.speak();
    }

    fn speak(&mut self) {
        self.send(Target::Others, Self::hear, ());
        self.call_after(self.gap_ms, Self::speak);
    }

    #[network_callable(rate = 2)]
    pub fn hear(&mut self) {}
}

#[test]
fn a_queue_that_grows_without_end_is_found_and_a_steady_one_is_not() {
    let every = |ms: i32| {
        let world = World::parse(&format!("objects.It.Chatter.gap_ms = {ms}")).unwrap();
        Scenario::new(&world).runs(30)
    };
    let found = finding(every(400));
    assert!(found.title.contains("grow without end") && found.story.contains("`hear`"), "{found}");
    coverage(every(600));
}

#[behaviour]
pub struct Heartbeat {
    #[synced]
    beats: i32,
}

#[methods]
impl Heartbeat {
    #[overrides]
    fn ts_start(&mut self) {
        self.beat();
    }

    fn beat(&mut self) {
        if self.is_owner() {
            self.beats += 1;
            self.request_serialization();
        }
        self.call_after(100, Self::beat);
    }
}

#[behaviour(sync = continuous)]
pub struct Drift {
    #[synced(interpolate = linear)]
    angle: f32,
}

#[methods]
impl Drift {
    #[overrides]
    fn update(&mut self) {
        if self.is_owner() {
            self.angle = self.time();
        }
    }
}

#[test]
fn worlds_that_never_fall_quiet_pass() {
    coverage(bots::<Heartbeat>().runs(60));
    coverage(bots::<Drift>().runs(30));
}

#[behaviour]
pub struct Shelf {
    items: [i32; 4],
}

#[methods]
impl Shelf {
    #[overrides]
    fn interact(&mut self) {
        self.send(Target::All, Self::take, (3,));
    }

    #[network_callable]
    pub fn take(&mut self, place: i32) {
        self.items[place as usize] = 0;
    }

    #[network_callable]
    pub fn restock(&mut self) {}

    #[overrides]
    fn on_drop(&mut self) {}
}

#[test]
fn forged_arguments_are_tried_only_if_they_are_allowed() {
    let passed = coverage(bots::<Shelf>());
    assert_eq!(passed.never_ran, ["Shelf::restock", "Shelf::on_drop"]);
    let found = finding(bots::<Shelf>().disturbances([Disturbance::Forgery]));
    assert!(found.story.contains("forges take("), "{found}");
    assert_eq!(found.moves, 1);
}

#[behaviour]
pub struct Leaky {
    number: i32,
}

#[methods]
impl Leaky {
    #[overrides]
    fn interact(&mut self) {
        static NEXT: AtomicI32 = AtomicI32::new(0);
        self.number = NEXT.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn code_that_is_not_deterministic_is_named() {
    let found = finding(bots::<Leaky>());
    assert_eq!(found.title, "`Leaky::interact` is not deterministic");
    assert!(found.story.contains("`number`"), "{found}");
}

#[test]
fn its_replay_fails_too() {
    let replay = finding(bots::<Leaky>()).replay;
    assert!(
        bots::<Leaky>().try_replay(&replay).unwrap_err().to_string().contains("not deterministic")
    );
}

#[behaviour]
pub struct Stopwatch {
    #[synced]
    seconds: i32,
}

#[methods]
impl Stopwatch {
    #[overrides]
    fn ts_start(&mut self) {
        self.tick();
    }

    fn tick(&mut self) {
        self.seconds += 1;
        self.call_after(1_000, Self::tick);
    }
}

#[test]
fn state_that_moves_on_every_client_and_is_never_sent_is_a_difference() {
    assert!(finding(bots::<Stopwatch>()).title.contains("`seconds`"));
}

#[behaviour]
pub struct Sprinkler;

#[methods]
impl Sprinkler {
    #[overrides]
    fn ts_start(&mut self) {
        self.drip();
    }

    fn drip(&mut self) {
        self.call_after(1_000, Self::drip);
        self.call_after(600_000, Self::dry);
    }

    fn dry(&mut self) {}
}

#[test]
fn calls_with_a_long_delay_level_off() {
    coverage(bots::<Sprinkler>().runs(5));
}
