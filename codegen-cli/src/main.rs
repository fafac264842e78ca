//! The `sanuki` command.

mod bindings;
mod commands;
mod harness;
mod origin;
mod output;
mod package;
mod tsmp;
mod verifier;
mod world;

use clap::{Parser, Subcommand};
use sanuki_source::Failure;
use std::{process::ExitCode, thread};

/// Checks, plays, searches and exports VRChat worlds written in Rust.
#[derive(Parser)]
#[command(name = "sanuki", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a world with a behaviour, a world.toml and a test
    New(commands::New),
    /// Report every mistake in the attributes, the wiring and the export
    Check(commands::Check),
    /// Print what sanuki generates for a world
    #[command(subcommand)]
    Gen(commands::Gen),
    /// Play a world on simulated clients, and print their logs and traffic
    Run(commands::Run),
    /// Search for a schedule on which a world goes wrong, and tell its story
    Explore(commands::Explore),
    /// Translate a world to an UdonSharp package
    Export(commands::Export),
    /// Check that the exported C# does what the simulator did (needs the .NET SDK)
    Verify(commands::Verify),
    /// Read or write TSMP streams
    #[command(subcommand)]
    Tsmp(tsmp::Tsmp),
    /// Print a script that completes sanuki's arguments in a shell
    Completions(commands::Completions),
}

fn main() -> ExitCode {
    // syn recurses once for each level of the code that it reads.
    const STACK_BYTES: usize = 256 << 20;
    let Arguments { command } = Arguments::parse();
    let work = move || match command {
        Command::New(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Gen(command) => command.run(),
        Command::Run(command) => command.run(),
        Command::Explore(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Tsmp(command) => command.run(),
        Command::Completions(command) => command.run(),
    };
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    match worker
        .map_err(|error| Failure::new(format!("cannot start: {error}")))
        .and_then(|worker| worker.join().unwrap_or(Err(Failure::REPORTED)))
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.print();
            ExitCode::FAILURE
        }
    }
}
