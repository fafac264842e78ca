//! Snapshots full of text, and work in every frame, among 80 players.

use crate::backend::{Workload, on_madsim};
use crate::{Arguments, Row, measure};
use sanuki::prelude::*;
use std::hint::black_box;

const PLAYERS: u32 = 80;
const PERIOD_MS: u32 = 500;

fn names(round: u32) -> Vec<String> {
    (0..32).map(|place| format!("Player {place} has {round} points")).collect()
}

#[behaviour]
struct Board {
    #[synced]
    rows: Vec<String>,
    round: u32,
}

#[methods]
impl Board {
    fn rewrite(&mut self) {
        self.round += 1;
        self.rows = names(self.round);
        self.request_serialization();
        self.call_after(PERIOD_MS.cast_signed(), Self::rewrite);
    }
}

#[behaviour(sync = none)]
struct Spinner {
    angle: f32,
    frames: u64,
}

#[methods]
impl Spinner {
    #[overrides]
    fn update(&mut self) {
        self.angle += self.delta_time();
        self.frames += 1;
    }
}

/// Plays a minute, and gives the sum of what each client counts.
fn play<C: sanuki::Class>(
    seed: u64,
    begin: impl Fn(&mut Sim, Player, Link<C>),
    count: impl Fn(&Sim, Player, Link<C>) -> u64,
) -> u64 {
    let world = World::of::<C>().expect("a valid world");
    let mut sim = Sim::with(&world, Options::seed(seed).without_trace());
    let players: Vec<Player> = (0..PLAYERS).map(|_| sim.admit("Host")).collect();
    sim.settle();
    begin(&mut sim, players[0], world.only());
    sim.run_for(secs(60));
    players.iter().map(|&player| count(&sim, player, world.only())).sum()
}

/// The seconds for each thing that `play` counts.
fn each(play: impl Fn(u64) -> u64) -> f64 {
    let (mut runs, mut count) = (0, 0);
    let seconds = measure::per_call(|seed| (runs, count) = (runs + 1, count + play(seed)));
    seconds * f64::from(runs) / count as f64
}

pub fn rows(arguments: &Arguments) {
    let print = |name: &str, what: &str, ours: f64, theirs: f64| {
        let detail = format!("ns for {what}: sanuki {:.0}, madsim {:.0}", ours * 1e9, theirs * 1e9);
        arguments.print(Row {
            name: name.into(),
            peer: "madsim",
            ratio: theirs / ours,
            goal: 2.0,
            detail,
        });
    };
    if arguments.wants("backend/80-strings") {
        let ours = each(|seed| {
            play::<Board>(
                seed,
                |sim, owner, board| sim.call(owner, board, |it| it.rewrite()),
                |sim, player, _| sim.traffic(player).snapshots_applied,
            )
        });
        let (workload, bytes) = (
            Workload { hosts: PLAYERS, senders: 1, period_ms: PERIOD_MS },
            postcard::to_allocvec(&names(1)).expect("strings"),
        );
        let decoding = measure::per_brief_call(&mut || {
            _ = black_box(postcard::from_bytes::<Vec<String>>(&bytes))
        });
        print(
            "backend/80-strings",
            "a snapshot applied",
            ours,
            on_madsim(workload) / workload.deliveries() as f64 + decoding,
        );
    }
    if arguments.wants("backend/80-frames") {
        let ours = each(|seed| {
            play::<Spinner>(seed, |_, _, _| {}, |sim, player, it| sim.read(player, it).frames)
        });
        let workload = Workload { hosts: PLAYERS, senders: 0, period_ms: 20 };
        print(
            "backend/80-frames",
            "a frame",
            ours,
            on_madsim(workload) / f64::from(PLAYERS * workload.sends()),
        );
    }
}
