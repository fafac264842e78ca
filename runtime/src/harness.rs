//! The program that the CLI links against a world, to read its tables and to play it.

use sanuki_core::{Level, World};
use sanuki_engine::Player;
use sanuki_sim::{LogLine, Options, Sim, ms, secs};
use std::io::{self, BufWriter, Write};
use std::process::{self, ExitCode};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{env, thread};

/// Udon ends an event that has run for this long.
const LONGEST_EVENT: Duration = secs(10);
const NAMES: [&str; 8] = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"];

/// Goes up with every step of the simulation.
static PROGRESS: AtomicU64 = AtomicU64::new(0);

/// `facts`, or `run WORLD_FILE PLAYERS SECONDS SEED [bots]`.
pub fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let number = |position: usize| arguments.get(position)?.to_str()?.parse::<u64>().ok();
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match (&arguments[..], number(2), number(3), number(4)) {
        ([command], ..) if command == "facts" => {
            watch("making the classes' initial values".to_owned());
            sanuki_core::schema()
                .facts()
                .iter()
                .try_for_each(|fact| writeln!(out, "{fact}"))
                .map(|()| ExitCode::SUCCESS)
        }
        ([command, file, ..], Some(players), Some(seconds), Some(seed)) if command == "run" => {
            watch(format!("seed {seed}"));
            match World::load(file) {
                Ok(world) => {
                    run(&world, players, secs(seconds), seed, arguments.len() > 5, &mut out)
                }
                Err(mistakes) => Ok(fail(format_args!("{mistakes}"))),
            }
        }
        _ => Ok(fail(format_args!(
            "error: the `sanuki` command and the world's `sanuki` dependency are different versions"
        ))),
    };
    match outcome.and_then(|status| out.flush().map(|()| status)) {
        Ok(status) => status,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => fail(format_args!("error: cannot write the output: {error}")),
    }
}

fn fail(message: std::fmt::Arguments<'_>) -> ExitCode {
    eprintln!("{message}");
    ExitCode::FAILURE
}

/// Ends the process if the simulation stops moving, which no counter inside it can notice.
fn watch(activity: String) {
    // Counted in short naps, so that a machine waking from sleep is not taken for a runaway.
    const NAPS: u32 = 20;
    thread::spawn(move || {
        let (mut seen, mut idle_naps) = (0, 0);
        while idle_naps < NAPS {
            thread::sleep(LONGEST_EVENT / NAPS);
            let progress = PROGRESS.load(Ordering::Relaxed);
            idle_naps = if progress == seen && progress != WRITING { idle_naps + 1 } else { 0 };
            seen = progress;
        }
        eprintln!(
            "error: one event has run for {LONGEST_EVENT:?} ({activity}); is a loop endless?"
        );
        process::exit(1);
    });
}

/// The value of [`PROGRESS`] while output is being written, which may block for as long as it likes.
const WRITING: u64 = u64::MAX;

struct Run<'a> {
    sim: Sim,
    steps: u64,
    out: &'a mut dyn Write,
}

fn run(
    world: &World,
    players: u64,
    length: Duration,
    seed: u64,
    with_bots: bool,
    out: &mut dyn Write,
) -> io::Result<ExitCode> {
    let mut run = Run {
        sim: Sim::with(world, Options::seed(seed).without_trace().tolerate_faults()),
        steps: 0,
        out,
    };
    let gap = ms(1_000.min(4_000 / players)).min(length / 2 / players as u32);
    if with_bots {
        run.sim.start_bots();
    }
    let mut admitted = Vec::new();
    for number in 0..players as usize {
        let name = NAMES
            .get(number)
            .map_or_else(|| format!("Player{}", number + 1), |&name| name.to_owned());
        admitted.push(run.sim.admit(&name));
        run.play_to(gap * (number as u32 + 1))?;
    }
    run.play_to(length)?;

    PROGRESS.store(WRITING, Ordering::Relaxed);
    if let Some((player, time, fault)) = run.sim.faults().first() {
        run.out.flush()?;
        return Ok(fail(format_args!(
            "error: fault on {}'s client, at {time:.3?} of seed {seed}\n{fault}",
            run.sim.name(*player)
        )));
    }
    run.summarise(&admitted, seed).map(|()| ExitCode::SUCCESS)
}

impl Run<'_> {
    /// Stops early at a fault.
    fn play_to(&mut self, end: Duration) -> io::Result<()> {
        while self.sim.now() < end && self.sim.faults().is_empty() {
            self.sim.run_until(end - self.sim.now(), |sim| {
                self.steps += 1;
                PROGRESS.store(self.steps, Ordering::Relaxed);
                !sim.log_lines().is_empty() || !sim.faults().is_empty()
            });
            PROGRESS.store(WRITING, Ordering::Relaxed);
            for LogLine { time, player, level, text } in self.sim.take_logs() {
                let level = match level {
                    Level::Info => "",
                    Level::Warning => "warning: ",
                    Level::Error => "error: ",
                };
                writeln!(
                    self.out,
                    "{:8.3} {:<4} {level}{}",
                    time.as_secs_f64(),
                    self.sim.name(player),
                    one_line(&text)
                )?;
            }
            self.out.flush()?;
        }
        Ok(())
    }

    fn summarise(&mut self, players: &[Player], seed: u64) -> io::Result<()> {
        let seconds = self.sim.now().as_secs_f64();
        writeln!(self.out, "\nTraffic over {seconds} s with seed {seed}. Bytes are estimates.")?;
        writeln!(
            self.out,
            "player     events sent  snapshots sent  bytes sent  bytes/s  events run  snapshots applied"
        )?;
        for &player in players {
            let traffic = self.sim.traffic(player);
            writeln!(
                self.out,
                "{:<9}  {:>11}  {:>14}  {:>10}  {:>7.0}  {:>10}  {:>17}",
                self.sim.name(player),
                traffic.events_sent,
                traffic.snapshots_sent,
                traffic.bytes_sent,
                traffic.bytes_sent as f64 / seconds,
                traffic.events_received,
                traffic.snapshots_applied,
            )?;
        }
        Ok(())
    }
}

/// Keeps a line's text from breaking the line or steering the terminal.
fn one_line(text: &str) -> String {
    let is_special = |char: char| char.is_control() || matches!(char, '\u{2028}' | '\u{2029}');
    text.chars()
        .map(
            |char| {
                if is_special(char) { char.escape_default().to_string() } else { char.to_string() }
            },
        )
        .collect()
}
