//! `sanuki explore`: searches a world that has no scenario, and tells what it finds.

use sanuki_core::World;
use sanuki_core::job::Search;
use sanuki_sim::explore::{Disturbance, Outcome, Progress, Scenario};
use sanuki_sim::{ms, watchdog};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

/// What shells give for a command that was interrupted.
const INTERRUPTED: u8 = 130;

pub(super) fn explore(
    world: &World,
    &Search { runs, seed, players, shard, is_hostile, forges }: &Search,
    folder: &Path,
    out: &mut dyn Write,
) -> io::Result<ExitCode> {
    let disturbances =
        Disturbance::ORDINARY.into_iter().chain(forges.then_some(Disturbance::Forgery));
    let scenario = Scenario::new(world).disturbances(disturbances).players(1..=players);
    let scenario = if is_hostile { scenario.hostile() } else { scenario };
    let scenario = scenario.runs(runs).seed(seed).shard(shard);

    let progress: &Progress = Box::leak(Box::default());
    thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        progress.stop();
    });
    watchdog::start(format!("in a search from seed {seed}"));
    let (searching, is_over) = mpsc::channel();
    let display = thread::spawn(move || show(progress, shard.share(runs), &is_over));
    let outcome = scenario.search_with(progress);
    watchdog::pause();
    drop(searching);
    _ = display.join();

    match outcome {
        Outcome::Passed(coverage) if coverage.runs < shard.share(runs) => {
            writeln!(out, "Stopped early. {coverage}").map(|()| INTERRUPTED.into())
        }
        Outcome::Passed(coverage) => writeln!(out, "{coverage}").map(|()| ExitCode::SUCCESS),
        Outcome::Failed(finding) => {
            // A reader who has gone must not turn a failure into a pass.
            _ = writeln!(out, "{finding}\nRun {} of seed {seed} found it.", finding.run);
            _ = match finding.save(folder, "explore") {
                Ok([replay, report]) => writeln!(
                    out,
                    "Report: {}\nTo play it again: sanuki run --replay {}",
                    report.display(),
                    sanuki_sim::explore::quoted(&replay)
                ),
                Err(error) => writeln!(
                    out,
                    "It could not be saved in {} ({error}). This is its replay:\n{}",
                    folder.display(),
                    finding.replay
                ),
            };
            Ok(ExitCode::FAILURE)
        }
    }
}

/// Keeps one line up to date on a terminal. A log gets a line now and then.
fn show(progress: &Progress, runs: u64, is_over: &Receiver<()>) {
    let is_terminal = io::stderr().is_terminal();
    let (pause, ending) = if is_terminal { (ms(200), '\r') } else { (ms(10_000), '\n') };
    let mut width = 0;
    while is_over.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        let line = match progress.tries() {
            0 => format!("searching: {} of {runs} runs", progress.runs()),
            tries => format!("shrinking a failure: {tries} tries"),
        };
        width = if is_terminal { width.max(line.len()) } else { 0 };
        _ = write!(io::stderr(), "{line:width$}{ending}");
    }
    if width > 0 {
        _ = write!(io::stderr(), "{:width$}\r", "");
    }
}
