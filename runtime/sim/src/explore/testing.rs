//! A scenario as a test: it panics, saves what it found, and says how to see that again.

use super::{Coverage, Finding, Outcome, Replay, Scenario, Shard};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fmt, fs, io, thread};

#[track_caller]
fn setting<T: FromStr<Err: fmt::Display>>(name: &str) -> Option<T> {
    Some(env::var(name).ok()?.parse().unwrap_or_else(|error| panic!("{name} is wrong: {error}")))
}

impl Scenario<'_> {
    /// Searches, and prints what that covered. `SANUKI_RUNS`, `SANUKI_SEED` and `SANUKI_SHARD` override
    /// the scenario's own, and `SANUKI_REPLAY` names a file to play in place of the search that saved it.
    ///
    /// # Panics
    ///
    /// If a run fails, with its story; or if a `sometimes` property never holds, unless the runs are
    /// shared with other machines.
    #[track_caller]
    pub fn check(mut self) -> Coverage {
        thread_local!(static CHECKS: Cell<u32> = const { Cell::new(0) });
        let name = thread::current().name().filter(|name| *name != "main").unwrap_or("").to_owned();
        // One test may check several scenarios.
        let test = match CHECKS.replace(CHECKS.get() + 1) {
            _ if name.is_empty() => None,
            0 => Some(name.clone()),
            earlier => Some(format!("{name}.{}", earlier + 1)),
        };
        if let Some(path) = env::var_os("SANUKI_REPLAY")
            && Replay::load(&path)
                .map_or(true, |replay| replay.test.is_none() || replay.test == test)
        {
            self.replay(path);
            self.runs = 0;
        } else {
            self.runs = setting("SANUKI_RUNS").unwrap_or(self.runs);
        }
        (self.seed, self.shard) = (
            setting("SANUKI_SEED").unwrap_or(self.seed),
            setting("SANUKI_SHARD").unwrap_or(self.shard),
        );
        match self.search() {
            Outcome::Passed(coverage) => {
                assert!(
                    coverage.never_held.is_empty() || self.runs == 0 || self.shard != Shard::WHOLE,
                    "no run reached {:?}\n{coverage}",
                    coverage.never_held
                );
                println!("{coverage}");
                coverage
            }
            Outcome::Failed(mut finding) => {
                finding.replay.test.clone_from(&test);
                let test = test.unwrap_or_default();
                let again = match finding
                    .save(&folder(), if test.is_empty() { "scenario" } else { &test })
                {
                    Ok([replay, report]) => {
                        format!(
                            "Report: {}\nTo play it again: SANUKI_REPLAY={} cargo test {}",
                            report.display(),
                            quoted(&replay),
                            quoted(name.as_ref())
                        )
                    }
                    Err(error) => format!(
                        "It could not be saved ({error}). This is its replay:\n{}",
                        finding.replay
                    ),
                };
                panic!("{finding}\nRun {} of seed {} found it.\n{again}\n", finding.run, self.seed);
            }
        }
    }

    /// Plays a saved schedule, as a regression test.
    ///
    /// # Panics
    ///
    /// If it fails, or if it no longer fits the world or the scenario.
    #[track_caller]
    pub fn replay(&self, path: impl AsRef<Path>) {
        if let Err(error) = Replay::load(path).and_then(|replay| self.try_replay(&replay)) {
            panic!("{error}");
        }
    }
}

/// A path as one word of a shell command.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned()
}

/// A test's program is in `target/PROFILE/deps`.
fn folder() -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    let target = program
        .parent()
        .filter(|folder| folder.ends_with("deps"))
        .and_then(|deps| deps.ancestors().nth(2));
    target
        .map_or_else(env::temp_dir, Path::to_owned)
        .join("sanuki")
        .join(env::var_os("CARGO_PKG_NAME").unwrap_or_default())
}

impl Finding {
    /// Writes the replay and the report into a folder, in place of any with that name, and gives their paths.
    pub fn save(&self, folder: &Path, name: &str) -> io::Result<[PathBuf; 2]> {
        let name = name.replace("::", ".");
        let [replay, report] =
            ["replay.toml", "html"].map(|ending| folder.join(format!("{name}.{ending}")));
        fs::create_dir_all(folder)?;
        fs::write(&replay, self.replay.to_string())?;
        fs::write(&report, &self.report)?;
        Ok([replay, report])
    }
}
