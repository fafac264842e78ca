//! CPU time, user plus system, of this process and of others.

use cpu_time::ProcessTime;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use wait4::Wait4;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in tests/peers")
}

/// A folder for generated crates and their builds.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target").join(name)
}

pub fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).env_remove("CARGO_TARGET_DIR");
    cargo
}

/// Builds the `sanuki` command, and gives its path.
pub fn released_command() -> PathBuf {
    usage(cargo(checkout()).args(["build", "--release", "--quiet", "--package", "sanuki-cli"]));
    checkout().join("target/release/sanuki")
}

pub struct Usage {
    pub seconds: f64,
    pub peak_bytes: u64,
}

/// Runs a program to its end. Its children count too.
pub fn usage(command: &mut Command) -> Usage {
    let used = command
        .stdout(Stdio::null())
        .spawn()
        .and_then(|mut child| child.wait4())
        .expect("the program starts");
    assert!(used.status.success(), "{command:?} failed");
    Usage {
        seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        peak_bytes: used.rusage.maxrss,
    }
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = ProcessTime::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The seconds that one run takes, given the seconds for a number of them: the median of five samples
/// of a second or more, or a single run if that takes over five.
pub fn per_run(mut sample: impl FnMut(u32) -> f64) -> f64 {
    let first = sample(1);
    if first > 5.0 {
        return first;
    }
    let runs = (1.0 / first.max(1e-4)).ceil() as u32;
    median((0..5).map(|_| sample(runs) / f64::from(runs)).collect())
}

/// The same, for work in this process. It is given the number of the run.
pub fn per_call(mut work: impl FnMut(u64)) -> f64 {
    per_run(|runs| seconds(|| (0..runs.into()).for_each(&mut work)))
}

/// The same for work of microseconds: the median of five samples of 50 ms or more.
pub fn per_brief_call(work: &mut impl FnMut()) -> f64 {
    let mut sample = |runs: u32| seconds(|| (0..runs).for_each(|_| work()));
    let runs = (0..30)
        .map(|power| 1 << power)
        .find(|&runs| sample(runs) >= 0.05)
        .expect("the work takes time");
    median((0..5).map(|_| sample(runs) / f64::from(runs)).collect())
}
