//! Each command's time and memory on ten times its usual job.

use crate::classes::{self, Shape};
use crate::{Arguments, Row, measure};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// Gives a command's folder and arguments, for a job so many times the usual.
type Job = fn(usize) -> (PathBuf, String);

fn arena() -> PathBuf {
    measure::checkout().join("fixtures/arena")
}

/// A folder with so many frames as JSON lines, and as a video.
fn stream(frames: usize) -> PathBuf {
    let folder = measure::scratch(&format!("stream-{frames}"));
    let line = |frame| {
        format!(
            r#"{{"messages":[{{"kind":"VariableState","network_id":3,"variables":[{{"name":"A.b","type":"Int32","value":{frame}}}]}}]}}"#
        ) + "\n"
    };
    fs::create_dir_all(&folder)
        .and_then(|()| {
            fs::write(folder.join("frames.jsonl"), (0..frames).map(line).collect::<String>())
        })
        .expect("a writable folder");
    if !folder.join("video.mkv").exists() {
        let mut encode = Command::new(measure::released_command());
        measure::usage(
            encode
                .args(["tsmp", "encode", "frames.jsonl", "--out", "video.mkv"])
                .current_dir(&folder),
        );
    }
    folder
}

const JOBS: [(&str, Job); 8] = [
    ("check", |times| (classes::for_sanuki(Shape::Flat(20 * times)), "check".into())),
    ("gen", |times| (classes::for_sanuki(Shape::Flat(200 * times)), "gen shadows".into())),
    ("export", |times| {
        (classes::for_sanuki(Shape::Flat(200 * times)), "export --out package".into())
    }),
    ("run", |times| (arena(), format!("run --bots --players 16 --seconds {}", 900 * times))),
    ("explore", |times| (arena(), format!("explore --runs {}", 1_000 * times))),
    ("verify", |times| (arena(), format!("verify --seconds {}", 90 * times))),
    ("encode", |times| (stream(60 * times), "tsmp encode frames.jsonl --out -".into())),
    ("decode", |times| (stream(60 * times), "tsmp decode video.mkv".into())),
];

pub fn rows(arguments: &Arguments) {
    for (name, job) in JOBS.map(|(name, job)| (format!("scale/{name}"), job)) {
        if !arguments.wants(&name) {
            continue;
        }
        let program = measure::released_command();
        let run = |times: usize| {
            let (folder, line) = job(times);
            let mut command = Command::new(&program);
            command.args(line.split(' ')).current_dir(folder).stderr(Stdio::null());
            measure::usage(
                command
                    .env("CARGO_INCREMENTAL", "0")
                    .env("CARGO_TARGET_DIR", measure::scratch("kernels")),
            )
        };
        // The first run builds whatever is needed.
        let [_, usual, large] = [1, 1, 10].map(run);
        let growth =
            (large.seconds / usual.seconds).max(large.peak_bytes as f64 / usual.peak_bytes as f64);
        let detail = [usual, large]
            .map(|usage| format!("{:.2} s and {} MB", usage.seconds, usage.peak_bytes / 1_000_000));
        arguments.print(Row {
            name,
            peer: "the job",
            ratio: 10.0 / growth,
            goal: 1.0,
            detail: detail.join(", then "),
        });
    }
}
