//! Input and circumstances that no sane world has. Each gets a quick, clear error or the right result.

mod files;
mod output;
mod running;
mod text;

use crate::{Outcome, Scratch};
use std::process::Command;

const DOOR: &str = "#[behaviour] pub struct Door { #[synced] is_open: bool }";
const EXPORT: [&str; 3] = ["export", "--out", "out"];

/// The command, after some lines of shell where there is one. Each process then has a minute of CPU
/// time, and on Linux 4 GB.
fn after(setup: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(if cfg!(unix) { "sh" } else { env!("CARGO_BIN_EXE_sanuki") });
    if cfg!(unix) {
        let memory = if cfg!(target_os = "linux") { "ulimit -v 4000000" } else { "" };
        let script = format!("ulimit -t 60\n{memory}\n{setup}\nexec \"$@\"");
        command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_sanuki")]);
    }
    command.args(arguments);
    command
}

impl Scratch {
    fn capped(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut after("", arguments), self.path())
    }
}

impl Outcome {
    #[track_caller]
    fn refusal(self, cause: &str) {
        let is_clear = self.stderr.contains("error") && self.stderr.contains(cause);
        let is_crash = self.stderr.contains("panicked") || self.stderr.len() > 100_000;
        assert!(
            self.status == 1 && is_clear && !is_crash,
            "{cause}: {:.2000}",
            format!("{self:?}")
        );
    }
}
