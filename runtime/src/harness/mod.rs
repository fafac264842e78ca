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
    let mut out = BufWriter::new(Heedless(io::stdout().lock()));
    let outcome = perform(job, &mut out).and_then(|status| out.flush().map(|()| status));
    outcome.unwrap_or_else(|error| fail(format_args!("error: cannot write the output: {error}")))
}

/// Goes on when its reader has gone, which must not turn a failure that is still to come into a pass.
struct Heedless<W>(W);

fn unless_closed<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    result.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe { Ok(otherwise) } else { Err(error) }
    })
}

impl<W: Write> Write for Heedless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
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
