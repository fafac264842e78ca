//! `cargo check` of many classes, and of one long method, against gdext.

use crate::classes::{self, Shape};
use crate::{Arguments, Row, measure};
use std::path::PathBuf;

pub fn rows(arguments: &Arguments) {
    for shape in [Shape::Flat(200), Shape::Deep, Shape::Long] {
        let names = ["time", "memory"].map(|what| format!("macros/{what}-{shape}"));
        if !names.iter().any(|name| arguments.wants(name)) {
            continue;
        }
        let [ours, theirs] =
            [classes::for_sanuki, classes::for_gdext].map(|generate| check(|| generate(shape)));
        for (position, (name, (goal, unit))) in
            names.into_iter().zip([(2.0, "s"), (1.0, "GB")]).enumerate()
        {
            let (ours, theirs) = (ours[position], theirs[position]);
            if arguments.wants(&name) {
                let detail = format!("sanuki {ours:.2} {unit}, gdext {theirs:.2} {unit}");
                arguments.print(Row { name, peer: "gdext", ratio: theirs / ours, goal, detail });
            }
        }
    }
}

/// CPU seconds and peak gigabytes, with dependencies built. Writing the crate again makes it stale.
fn check(generate: impl Fn() -> PathBuf) -> [f64; 2] {
    let run = || {
        let mut cargo = measure::cargo(&generate());
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_TARGET_DIR", measure::scratch("checked"));
        measure::usage(cargo.args(["check", "--quiet"]))
    };
    run();
    let (seconds, peaks) =
        (0..3).map(|_| run()).map(|usage| (usage.seconds, usage.peak_bytes as f64 / 1e9)).unzip();
    [measure::median(seconds), measure::median(peaks)]
}
