//! `sanuki run`: plays a world, and prints its logs and traffic.

use super::{fail, player_name, watchdog};
use sanuki_core::{Level, World};
use sanuki_engine::Player;
use sanuki_sim::{LogLine, Options, Sim, ms};
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

struct Run<'a> {
    sim: Sim,
    out: &'a mut dyn Write,
}

pub(super) fn run(
    world: &World,
    players: u64,
    length: Duration,
    seed: u64,
    with_bots: bool,
    out: &mut dyn Write,
) -> io::Result<ExitCode> {
    let mut run =
        Run { sim: Sim::with(world, Options::seed(seed).without_trace().tolerate_faults()), out };
    let gap = ms(1_000.min(4_000 / players)).min(length / 2 / players as u32);
    run.sim.improvise_answers();
    if with_bots {
        run.sim.start_bots();
    }
    let mut admitted = Vec::new();
    for number in 0..players as usize {
        admitted.push(run.sim.admit(&player_name(number)));
        run.play_to(gap * (number as u32 + 1))?;
    }
    run.play_to(length)?;

    watchdog::pause();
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
                watchdog::feed();
                !sim.log_lines().is_empty() || !sim.faults().is_empty()
            });
            watchdog::pause();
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
