//! Records runs for `sanuki verify`, with bots, joins, departures and sleeps.

use sanuki_core::{World, tape};
use sanuki_sim::{Chooser, Options, Point, Presence, Seeded, Sim, ms};
use sanuki_sim::{explore::player_name, watchdog};
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

const FEWEST_PLAYERS: usize = 3;
const MOST_PLAYERS: usize = 5;

pub(super) fn record(
    world: &World,
    runs: u64,
    length: Duration,
    first_seed: u64,
    players: Option<usize>,
    folder: &Path,
) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    (0..runs).map(|run| first_seed.wrapping_add(run)).try_for_each(|seed| {
        let tape = tape::record(|| play(world, length, seed, players));
        watchdog::pause();
        fs::write(folder.join(format!("seed {seed}.jsonl")), tape)
    })
}

fn play(world: &World, length: Duration, seed: u64, players: Option<usize>) {
    let mut sim = Sim::with(world, Options::seed(seed).without_trace().tolerate_faults());
    sim.improvise_answers();
    sim.start_bots();
    match players {
        Some(count) => {
            (0..count).for_each(|number| _ = sim.admit(&player_name(number)));
            wait(&mut sim, length);
        }
        None => come_and_go(&mut sim, length, seed),
    }
}

fn come_and_go(sim: &mut Sim, length: Duration, seed: u64) {
    let (mut dice, mut admitted) = (Seeded::new(!seed), 0);
    let mut roll = |options: usize| dice.pick(Point::BotAction, options as u64) as usize;
    while sim.now() < length {
        let players = sim.players();
        let is_few = players.len() < FEWEST_PLAYERS;
        match (roll(3), players.get(roll(players.len()))) {
            (0, Some(&player)) if !is_few => sim.depart(player),
            (1, Some(&player)) if !is_few && sim.presence(player) == Presence::Awake => {
                sim.nap(player)
            }
            _ if players.len() < MOST_PLAYERS => {
                sim.admit(&player_name(admitted));
                admitted += 1;
            }
            _ => {}
        }
        let pause = ms(roll(if is_few { 3_000 } else { 20_000 }) as u64);
        wait(sim, pause.min(length - sim.now()));
    }
}

fn wait(sim: &mut Sim, time: Duration) {
    sim.run_until(time, |_| {
        watchdog::feed();
        false
    });
}
