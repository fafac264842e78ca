//! `sanuki run`: plays a world, and prints its logs and traffic.

use super::fail;
use sanuki_core::job::Schedule;
use sanuki_core::{Level, World};
use sanuki_engine::Player;
use sanuki_sim::explore::{Replay, Scenario, player_name, printable};
use sanuki_sim::{LogLine, Options, Sim, ms, secs, watchdog};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

struct Run<'a> {
    sim: Sim,
    out: &'a mut dyn Write,
}

pub(super) fn run(
    world: &World,
    schedule: &Schedule,
    report: Option<&Path>,
    out: &mut dyn Write,
) -> io::Result<ExitCode> {
    match *schedule {
        Schedule::Replay(ref path) => replay(world, path, report, out),
        Schedule::Seeded { players, seconds, seed, has_bots } => {
            watchdog::start(format!("seed {seed}"));
            let options = Options::seed(seed).tolerate_faults();
            let options =
                if report.is_some() { options.detailed() } else { options.without_trace() };
            let mut run = Run { sim: Sim::with(world, options), out };
            let admitted = run.play(players, secs(seconds), has_bots)?;
            watchdog::pause();
            let title = format!("{players} players for {seconds} s, from seed {seed}");
            report.map_or(Ok(()), |path| fs::write(path, run.sim.report(&title)))?;
            run.conclude(&admitted, seed)
        }
    }
}

fn replay(
    world: &World,
    path: &Path,
    report: Option<&Path>,
    out: &mut dyn Write,
) -> io::Result<ExitCode> {
    watchdog::start("in the replay".to_owned());
    let played = Replay::load(path).and_then(|replay| Scenario::new(world).play_back(&replay));
    watchdog::pause();
    let (sim, finding) = match played {
        Ok(played) => played,
        Err(error) => return Ok(fail(format_args!("error: {error}"))),
    };
    if let Some(path) = report {
        let page = finding.as_ref().map(|finding| finding.report.clone());
        fs::write(path, page.unwrap_or_else(|| sim.report("The replay passes")))?;
    }
    let mut run = Run { sim, out };
    match finding {
        Some(finding) => {
            _ = write!(run.out, "{finding}");
            Ok(ExitCode::FAILURE)
        }
        None => {
            run.print_logs()?;
            writeln!(run.out, "The replay passes.").map(|()| ExitCode::SUCCESS)
        }
    }
}

impl Run<'_> {
    fn play(&mut self, players: u64, length: Duration, has_bots: bool) -> io::Result<Vec<Player>> {
        let gap = ms(1_000.min(4_000 / players)).min(length / 2 / players as u32);
        self.sim.improvise_answers();
        if has_bots {
            self.sim.start_bots();
        }
        let mut admitted = Vec::new();
        for number in 0..players as usize {
            admitted.push(self.sim.admit(&player_name(number)));
            self.play_to(gap * (number as u32 + 1))?;
        }
        self.play_to(length).map(|()| admitted)
    }

    fn conclude(&mut self, players: &[Player], seed: u64) -> io::Result<ExitCode> {
        let Some((player, time, fault)) = self.sim.faults().first() else {
            return self.summarise(players, seed).map(|()| ExitCode::SUCCESS);
        };
        let name = self.sim.name(*player);
        Ok(fail(format_args!(
            "error: fault on {name}'s client, at {time:.3?} of seed {seed}\n{fault}"
        )))
    }

    /// Stops early at a fault.
    fn play_to(&mut self, end: Duration) -> io::Result<()> {
        while self.sim.now() < end && self.sim.faults().is_empty() {
            self.sim.run_until(end - self.sim.now(), |sim| {
                watchdog::feed();
                !sim.log_lines().is_empty() || !sim.faults().is_empty()
            });
            watchdog::pause();
            self.print_logs()?;
        }
        Ok(())
    }

    fn print_logs(&mut self) -> io::Result<()> {
        for LogLine { time, player, level, text } in self.sim.take_logs() {
            let level = match level {
                Level::Info => "",
                Level::Warning => "warning: ",
                Level::Error => "error: ",
            };
            let (time, name) = (time.as_secs_f64(), self.sim.name(player));
            writeln!(self.out, "{time:8.3} {name:<4} {level}{}", printable(&text))?;
        }
        self.out.flush()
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
