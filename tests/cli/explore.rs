use crate::{Scratch, checkout, sanuki};
use std::fs;

const DOOR: &str = "
    #[behaviour] pub struct Door { #[synced] is_open: bool }
    #[methods] impl Door { #[overrides] fn interact(&mut self) { self.is_open = true; } }";

#[test]
fn every_fixture_passes() {
    for entry in fs::read_dir(checkout().join("fixtures")).unwrap() {
        let folder = entry.unwrap().path();
        let runs = if folder.ends_with("stage-stream") { "4" } else { "300" };
        let outcome = sanuki(&folder, &["explore", "--runs", runs]);
        assert!(
            outcome.stdout.starts_with(&format!("No failure in {runs} runs")),
            "{folder:?}: {outcome:?}"
        );
    }
}

#[test]
fn a_finding_is_saved_and_its_replay_fails_until_the_bug_is_fixed() {
    let world = Scratch::world("door", DOOR, "[objects.Door.Door]");
    let found = world.sanuki(&["explore", "--out", "my finds"]);
    assert_eq!(found.status, 1);
    assert!(found.stdout.contains("uses \"Door\"."), "{found:?}");
    assert!(found.stdout.contains("sanuki run --replay 'my finds"), "{found:?}");
    assert!(world.read("my finds/explore.html").starts_with("<!doctype html>"));

    let replay = ["run", "--replay", "my finds/explore.replay.toml", "--report", "again.html"];
    let again = world.sanuki(&replay);
    assert!(again.status == 1 && found.stdout.starts_with(&again.stdout), "{again:?}");
    assert_eq!(world.read("again.html"), world.read("my finds/explore.html"));

    let fixed =
        DOOR.replace("= true;", "= true; self.take_ownership(); self.request_serialization();");
    world.write("src/lib.rs", &format!("use sanuki::prelude::*;{fixed}"));
    assert_eq!(world.sanuki(&replay).success(), "The replay passes.\n");

    world.write("world.toml", "[objects.Gate.Door]");
    assert!(world.sanuki(&replay).failure().contains("no longer fits"));
    world.write("mine.html", "my page");
    assert!(
        world.sanuki(&["run", "--report", "mine.html"]).failure().contains("did not generate it")
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_search_with_what_it_has_covered() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    let mut command = Command::new(env!("CARGO_BIN_EXE_sanuki"));
    command.args(["explore", "--runs", "1000000000"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = crate::prepared(&mut command, &crate::fixture("round-clock")).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(
        progress
            .any(|line| line.starts_with("searching: ") && line.ends_with("of 1000000000 runs"))
    );
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(output.stdout.starts_with(b"Stopped early. No failure in "));
}
