//! The program that the CLI links against a world, to read its tables and to play it.

mod explore;
mod run;
mod tape;

use sanuki_core::World;
use sanuki_core::job::Job;
use sanuki_sim::{secs, watchdog};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fmt};

/// Does the job that its argument describes.
pub fn main() -> ExitCode {
    let Some(job) = env::args().nth(1).and_then(|job| serde_json::from_str(&job).ok()) else {
        return fail(
            "error: the `sanuki` command and the world's `sanuki` dependency are different versions",
        );
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = perform(job, &mut out);
    // A reader who has gone must not turn a failure into a pass.
    let status = outcome.as_ref().map_or(ExitCode::SUCCESS, |status| *status);
    match outcome.and_then(|_| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            fail(format_args!("error: cannot write the output: {error}"))
        }
        _ => status,
    }
}

fn perform(job: Job, out: &mut dyn Write) -> io::Result<ExitCode> {
    match job {
        Job::Facts => {
            watchdog::start("making the classes' initial values".to_owned());
            let facts = sanuki_core::schema().facts();
            facts.iter().try_for_each(|fact| writeln!(out, "{fact}")).map(|()| ExitCode::SUCCESS)
        }
        Job::Run { world, schedule, report } => {
            with_world(&world, |world| run::run(world, &schedule, report.as_deref(), out))
        }
        Job::Tape { world, runs, seconds, seed, players, folder } => with_world(&world, |world| {
            watchdog::start(format!("seed {seed}"));
            tape::record(world, runs, secs(seconds), seed, players, &folder)
                .map(|()| ExitCode::SUCCESS)
        }),
        Job::Explore { world, search, folder } => {
            with_world(&world, |world| explore::explore(world, &search, &folder, out))
        }
    }
}

fn with_world(
    path: &Path,
    work: impl FnOnce(&World) -> io::Result<ExitCode>,
) -> io::Result<ExitCode> {
    World::load(path).map_or_else(|mistakes| Ok(fail(mistakes)), |world| work(&world))
}

fn fail(message: impl fmt::Display) -> ExitCode {
    eprintln!("{message}");
    ExitCode::FAILURE
}
