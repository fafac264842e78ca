//! The program that the CLI links against a world, to read its tables and to play it.

mod run;
mod tape;
mod watchdog;

use sanuki_core::World;
use sanuki_sim::secs;
use std::env;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// `facts`, `run WORLD_FILE PLAYERS SECONDS SEED [bots]` or `tape WORLD_FILE RUNS SECONDS SEED FOLDER`.
pub fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let number = |position: usize| arguments.get(position)?.to_str()?.parse::<u64>().ok();
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match (&arguments[..], number(2), number(3), number(4)) {
        ([command], ..) if command == "facts" => {
            watchdog::start("making the classes' initial values".to_owned());
            sanuki_core::schema()
                .facts()
                .iter()
                .try_for_each(|fact| writeln!(out, "{fact}"))
                .map(|()| ExitCode::SUCCESS)
        }
        ([command, file, ..], Some(count), Some(seconds), Some(seed)) => {
            watchdog::start(format!("seed {seed}"));
            match (World::load(file), arguments.get(5)) {
                (Err(mistakes), _) => Ok(fail(format_args!("{mistakes}"))),
                (Ok(world), Some(folder)) if command == "tape" => {
                    tape::record(&world, count, secs(seconds), seed, folder.as_ref())
                        .map(|()| ExitCode::SUCCESS)
                }
                (Ok(world), bots) => {
                    run::run(&world, count, secs(seconds), seed, bots.is_some(), &mut out)
                }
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

fn player_name(number: usize) -> String {
    const NAMES: [&str; 8] = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"];
    NAMES.get(number).map_or_else(|| format!("Player{}", number + 1), |&name| name.to_owned())
}
