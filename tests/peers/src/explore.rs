//! The search: how soon it finds the hazards, and how it uses cores and memory.

use crate::measure::{median, usage};
use crate::{Arguments, Row};
use hazards::scenarios::HAZARDS;
use sanuki::prelude::*;
use std::env;
use std::process::Command;
use std::time::Instant;

const SEEDS: u64 = 100;
/// A search that needs more counts as needing this many.
const MOST_RUNS: u64 = 20_000;
/// A hazard that uniform timing finds sooner says little about aim.
const FEWEST_RUNS: f64 = 20.0;
const CHILD_RUNS: &str = "SANUKI_PEERS_RUNS";

fn geometric_mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = numbers.len() as f64;
    (numbers.map(f64::ln).sum::<f64>() / count).exp()
}

fn runs_to_failure(scenario: impl Fn() -> Scenario<'static>) -> f64 {
    let runs =
        |seed: u64| scenario().seed(seed).runs(MOST_RUNS).runs_to_failure().unwrap_or(MOST_RUNS);
    // Not the seeds that the tests use.
    geometric_mean((0..SEEDS as u32).map(|seed| runs(1_000 + u64::from(seed)) as f64))
}

/// Searches one of the fixed hazards, which passes.
fn search(runs: u64, threads: usize) {
    let hazard = HAZARDS.iter().find(|hazard| hazard.name == "state_in_events").expect("it exists");
    assert_eq!((hazard.fixed)().runs(runs).threads(threads).runs_to_failure(), None);
}

/// Memory is measured in a process of its own.
pub fn search_as_child() -> bool {
    env::var(CHILD_RUNS).is_ok_and(|runs| runs.parse().map(|runs| search(runs, 2)).is_ok())
}

pub fn rows(arguments: &Arguments) {
    if arguments.wants("explore/aim") {
        let (mut ratios, mut detail) = (Vec::new(), String::new());
        for hazard in &HAZARDS {
            let ours = runs_to_failure(hazard.faulty);
            let uniform = runs_to_failure(|| (hazard.faulty)().unaimed());
            ratios.extend((uniform >= FEWEST_RUNS).then_some(uniform / ours));
            detail += &format!("{} {ours:.1} against {uniform:.1}; ", hazard.name);
        }
        let ratio = geometric_mean(ratios.into_iter());
        arguments.print(Row {
            name: "explore/aim".into(),
            peer: "uniform",
            ratio,
            goal: 2.0,
            detail,
        });
    }
    if arguments.wants("explore/cores") {
        const RUNS: u64 = 40_000;
        let seconds = |threads: usize| {
            let start = Instant::now();
            search(RUNS, threads);
            start.elapsed().as_secs_f64()
        };
        let (one, two) = (0..5).map(|_| (seconds(1), seconds(2))).unzip();
        let [one, two] = [one, two].map(|samples| RUNS as f64 / median(samples));
        let detail = format!("{two:.0} runs a second on two threads, {one:.0} on one");
        arguments.print(Row {
            name: "explore/cores".into(),
            peer: "one core",
            ratio: two / one,
            goal: 1.8,
            detail,
        });
    }
    if arguments.wants("explore/memory") {
        let program = env::current_exe().expect("this program has a path");
        let megabytes = |runs: &str| {
            usage(Command::new(&program).env(CHILD_RUNS, runs)).peak_bytes as f64 / 1e6
        };
        let (few, many) = (megabytes("10000"), megabytes("1000000"));
        let detail = format!("{many:.1} MB at most in a million runs, {few:.1} in ten thousand");
        arguments.print(Row {
            name: "explore/memory".into(),
            peer: "10,000",
            ratio: few / many,
            goal: 0.9,
            detail,
        });
    }
}
