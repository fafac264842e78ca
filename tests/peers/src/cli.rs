//! `sanuki gen bindings` and `sanuki export`, against a bare syn parse of the files that they read.

use crate::classes::Shape::{Deep, Flat, Long};
use crate::{Arguments, Row, classes, measure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, hint, io};

/// Names a file of recorded metadata. This program then answers in cargo's place, at next to no cost.
const RECORDED_METADATA: &str = "SANUKI_PEERS_METADATA";

pub fn stand_in_for_cargo() -> bool {
    let Some(path) = env::var_os(RECORDED_METADATA) else { return false };
    assert_eq!(
        env::args().nth(1).as_deref(),
        Some("metadata"),
        "only the metadata call is set aside"
    );
    io::copy(&mut fs::File::open(path).expect("recorded metadata"), &mut io::stdout())
        .expect("an open pipe");
    true
}

pub fn rows(arguments: &Arguments) {
    for ((job, goal), shape) in [("bindings", 0.25), ("export", 0.1)]
        .into_iter()
        .flat_map(|job| [Flat(20), Flat(200), Flat(2_000), Deep, Long].map(|shape| (job, shape)))
    {
        let name = format!("cli/{job}-{shape}");
        if !arguments.wants(&name) {
            continue;
        }
        let (world, package) = (classes::for_sanuki(shape), measure::scratch("package"));
        let mut command = sanuki(&world);
        match job {
            "export" => command.args(["export", "--out"]).arg(&package),
            _ => command.args(["gen", "bindings"]),
        };
        // Every export is a first one, which writes every file.
        let mut run = || {
            _ = fs::remove_dir_all(&package);
            measure::usage(&mut command).seconds
        };
        let ours = measure::per_run(|runs| (0..runs).map(|_| run()).sum());

        let shipped = ["runtime/src", "runtime/engine/src", "runtime/kit/src"]
            .map(|folder| measure::checkout().join(folder));
        let files: Vec<PathBuf> = shipped
            .into_iter()
            .chain([world.join("src")])
            .flat_map(|folder| files_in(&folder))
            .collect();
        let theirs = measure::per_call(|_| {
            for file in &files {
                hint::black_box(
                    syn::parse_file(&fs::read_to_string(file).expect("a readable file"))
                        .expect("valid Rust"),
                );
            }
        });
        let detail = format!("sanuki {:.1} ms, syn {:.1} ms", ours * 1e3, theirs * 1e3);
        arguments.print(Row { name, peer: "syn", ratio: theirs / ours, goal, detail });
    }
}

/// The released command, in `world`, with cargo's answer recorded.
fn sanuki(world: &Path) -> Command {
    let metadata = measure::cargo(world)
        .args(["metadata", "--format-version", "1", "--filter-platform", "host-tuple"])
        .output();
    let recorded = world.join("metadata.json");
    fs::write(&recorded, metadata.expect("cargo runs").stdout).expect("a writable folder");

    let mut command = Command::new(measure::released_command());
    command
        .current_dir(world)
        .env("CARGO", env::current_exe().expect("a path to this program"))
        .env(RECORDED_METADATA, recorded);
    command
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .expect("a readable folder")
        .map(|entry| entry.expect("a readable folder").path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}
