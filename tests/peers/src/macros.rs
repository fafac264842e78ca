//! `cargo check` of 200 classes, against gdext.

use crate::{Arguments, Row, classes, measure};
use std::path::PathBuf;

const CLASSES: usize = 200;
const NAMES: [&str; 2] = ["macros/check-time", "macros/check-memory"];

pub fn rows(arguments: &Arguments) {
    if !NAMES.iter().any(|name| arguments.wants(name)) {
        return;
    }
    let (ours, theirs) = (check(classes::for_sanuki), check(classes::for_gdext));
    for (position, (goal, unit)) in [(2.0, "s"), (1.0, "GB")].into_iter().enumerate() {
        let (name, ours, theirs) = (NAMES[position], ours[position], theirs[position]);
        if arguments.wants(name) {
            let detail = format!("sanuki {ours:.2} {unit}, gdext {theirs:.2} {unit}");
            arguments.print(Row {
                name: name.into(),
                peer: "gdext",
                ratio: theirs / ours,
                goal,
                detail,
            });
        }
    }
}

/// CPU seconds and peak gigabytes, with dependencies built. Writing the crate again makes it stale.
fn check(generate: fn(usize) -> PathBuf) -> [f64; 2] {
    let run = || {
        measure::usage(
            measure::cargo(&generate(CLASSES))
                .env("CARGO_INCREMENTAL", "0")
                .args(["check", "--quiet"]),
        )
    };
    run();
    let (seconds, peaks) =
        (0..3).map(|_| run()).map(|usage| (usage.seconds, usage.peak_bytes as f64 / 1e9)).unzip();
    [measure::median(seconds), measure::median(peaks)]
}
