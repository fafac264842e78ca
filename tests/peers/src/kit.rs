//! What the builtins cost, in simulated time, bytes and externs. These figures are exact.

use crate::{Arguments, Row, measure};
use operations::{Driver, GAP_MS, Operation, REPEATS, START_MS};
use sanuki::prelude::*;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

const ROSTERS: [usize; 2] = [8, 80];
const SECONDS: u64 = (START_MS + GAP_MS * REPEATS + 10_000) as u64 / 1_000;
/// What TsVRC's acknowledgements allow.
const TSVRC_CHARACTERS_A_SECOND: f64 = 5_000.0;

pub fn rows(arguments: &Arguments) {
    if arguments.wants("kit/transfer") {
        transfer_rows(arguments);
    }
    use Operation::*;
    let mut idle = BTreeMap::new();
    for operation in [
        Process,
        Timer,
        PlayerTracker,
        AutoPlayerTracker,
        ReadyCheckProcess,
        DataTransferer,
        StateManager,
        Memory,
        RankedGameSession,
    ] {
        let name = format!("kit/{operation:?}");
        if !arguments.wants(&name) {
            continue;
        }
        let [few, many] = ROSTERS.map(|players| {
            let idle = idle.entry(players).or_insert_with(|| Cost::of(Nothing, players));
            Cost::of(operation, players).each_beyond(idle)
        });
        let growth = |part: usize| (many[part] / few[part].max(1.0)).max(1.0);
        arguments.print(Row {
            name,
            peer: "roster",
            ratio: 10.0 / growth(0).max(growth(1)),
            goal: 1.0,
            detail: format!(
                "{:.0} bytes and {:.0} externs among 8, {:.0} and {:.0} among 80",
                few[0], few[1], many[0], many[1]
            ),
        });
    }
}

/// What each client spends in a run.
struct Cost {
    bytes: Vec<f64>,
    externs: Vec<f64>,
}

impl Cost {
    fn of(operation: Operation, players: usize) -> Self {
        let world =
            format!("{}operation = '{operation:?}'\n", include_str!("../operations/world.toml"));
        Self { bytes: bytes(operation, &world, players), externs: externs(&world, players) }
    }

    /// The bytes of all clients, and the externs of the busiest, for one operation.
    fn each_beyond(&self, idle: &Self) -> [f64; 2] {
        let bytes = self.bytes.iter().sum::<f64>() - idle.bytes.iter().sum::<f64>();
        let externs = self.externs.iter().zip(&idle.externs).map(|(busy, idle)| busy - idle);
        [bytes, externs.fold(0.0, f64::max)].map(|total| total / f64::from(REPEATS))
    }
}

fn bytes(operation: Operation, world: &str, players: usize) -> Vec<f64> {
    let world = World::parse(world).expect("a good world");
    let mut sim = Sim::with(&world, Options::seed(1).without_trace());
    let players: Vec<Player> =
        (0..players).map(|number| sim.admit(&format!("Player{number:02}"))).collect();
    sim.run_for(secs(SECONDS));
    use Operation::*;
    if matches!(operation, ReadyCheckProcess | DataTransferer | RankedGameSession) {
        let completions = |&player: &Player| sim.read(player, world.only::<Driver>()).completions;
        assert!(
            players.iter().all(|player| completions(player) == REPEATS),
            "{operation:?} is unfinished"
        );
    }
    players.iter().map(|&player| sim.traffic(player).bytes_sent as f64).collect()
}

fn externs(world: &str, players: usize) -> Vec<f64> {
    let (source, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("operations"), measure::scratch("operations"));
    let manifest = format!(
        "[package]\nname = 'driven'\nedition = '2024'\n[lib]\npath = {:?}\n[dependencies]\nsanuki.path = {:?}\n[workspace]",
        source.join("src/lib.rs"),
        measure::checkout().join("runtime"),
    );
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(folder.join("Cargo.toml"), manifest))
        .and_then(|()| fs::write(folder.join("world.toml"), world))
        .expect("a writable folder");
    let output = Command::new(measure::released_command())
        .args([
            "verify",
            "--costs",
            "--runs=1",
            &format!("--seconds={SECONDS}"),
            &format!("--players={players}"),
        ])
        .arg(folder)
        .env("CARGO_TARGET_DIR", measure::scratch("kernels"))
        .stderr(Stdio::inherit())
        .output()
        .expect("sanuki starts");
    assert!(output.status.success(), "verify failed");
    let cost = |line: &str| line.split_once("  player ")?.0.trim().parse().ok();
    String::from_utf8_lossy(&output.stdout).lines().filter_map(cost).collect()
}

/// Sends a message, and a small event every half second beside it.
#[behaviour]
struct Sender {
    #[wire_pool]
    courier: Link<DataTransferer>,
    /// The longest that one of those events has taken to get here.
    worst_wait_ms: i32,
}

#[methods]
impl Sender {
    fn chat(&mut self) {
        self.send(Target::Others, Self::hear, (self.server_time_ms(),));
        self.call_after(500, Self::chat);
    }

    #[network_callable]
    pub fn hear(&mut self, sent_at: i32) {
        self.worst_wait_ms = self.worst_wait_ms.max(self.server_time_ms().wrapping_sub(sent_at));
    }
}

/// How long eight targets take to get so many characters, and the longest wait of any other event.
fn transfer(characters: usize, seed: u64) -> (Duration, i32) {
    let world = World::of::<Sender>().expect("a good world");
    let (sender, mut sim) =
        (world.only::<Sender>(), Sim::with(&world, Options::seed(seed).without_trace()));
    let players: Vec<Player> = (0..9).map(|number| sim.join(&format!("Player{number}"))).collect();
    let (ids, start) =
        (players[1..].iter().map(|&player| sim.player_id(player)).collect(), sim.now());
    sim.call(players[0], sender, |it| {
        it.chat();
        it.courier().transfer_data("x".repeat(characters), ids);
    });
    let has_it =
        |sim: &Sim, player| sim.read(player, sender).courier().last_data().len() == characters;
    assert!(sim.run_until(secs(600), |sim| players[1..].iter().all(|&player| has_it(sim, player))));
    let taken = sim.now() - start;
    sim.run_for(secs(60).saturating_sub(taken));
    let waits = players.iter().map(|&player| sim.read(player, sender).worst_wait_ms);
    (taken, waits.max().unwrap_or(0))
}

fn transfer_rows(arguments: &Arguments) {
    let medians = |characters: usize| {
        let runs = (1..=21).map(|seed| transfer(characters, seed));
        let (seconds, waits) =
            runs.map(|(taken, wait)| (taken.as_secs_f64(), f64::from(wait))).unzip();
        (characters as f64 / measure::median(seconds), measure::median(waits))
    };
    let quiet_wait = medians(1).1;
    for characters in [50_000, 500_000] {
        let (speed, wait) = medians(characters);
        arguments.print(Row {
            name: format!("kit/transfer-{characters}"),
            peer: "TsVRC",
            ratio: speed / TSVRC_CHARACTERS_A_SECOND,
            goal: 1.8,
            detail: format!("{speed:.0} characters a second; another event waits {wait} ms at worst, and {quiet_wait} with no transfer"),
        });
    }
}
