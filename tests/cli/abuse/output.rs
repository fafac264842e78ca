//! Places that cannot be written, writers that are cut off, and readers that go away.

use super::{DOOR, EXPORT, after};
use crate::{Outcome, Scratch, fixture, prepared, sanuki};
use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

fn package(world: &Scratch, folder: &str) -> BTreeMap<String, String> {
    let read = |file: String| (file.clone(), world.read(&format!("{folder}/{file}")));
    world.files(folder).into_iter().map(read).collect()
}

/// Gives the world so many classes with this prefix.
fn fill(world: &Scratch, prefix: &str, classes: usize) {
    let classes: String =
        (0..classes).map(|number| DOOR.replace("Door", &format!("{prefix}{number}"))).collect();
    world.write("src/lib.rs", &format!("use sanuki::prelude::*;{classes}"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_folder_is_named_and_keeps_what_it_has() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let world = Scratch::world("read-only", DOOR, "");
    world.sanuki(&EXPORT).success();
    let before = package(&world, "out");
    fill(&world, "Gate", 1);
    // Permissions bind root only if it gives up its right to pass them.
    let is_root = fs::metadata(world.path()).unwrap().uid() == 0;
    let setup = if is_root { "set -- setpriv --bounding-set -dac_override \"$@\"" } else { "" };
    for folder in ["out", "out/Runtime"] {
        let permit = |mode| {
            fs::set_permissions(world.path().join(folder), fs::Permissions::from_mode(mode))
                .unwrap()
        };
        permit(0o555);
        let outcome = Outcome::of(&mut after(setup, &EXPORT), world.path());
        permit(0o755);
        outcome.refusal("cannot write to out");
        let is_output = |(file, _): &(String, String)| !file.starts_with('.');
        assert!(
            package(&world, "out")
                .into_iter()
                .filter(is_output)
                .eq(before.clone().into_iter().filter(is_output))
        );
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let world = Scratch::world("full-disk", DOOR, "[objects.Door.Door]");
    let generate = ["gen", "bindings", "--out", "out/bindings.json"];
    world.sanuki(&EXPORT).success();
    world.sanuki(&generate).success();
    let before = package(&world, "out");
    fill(&world, "Gate", 30);
    world.write("world.toml", "[objects.'Gate{0..30}'.Gate0]");
    for command in [&EXPORT[..], &generate] {
        // No file may then grow past one block.
        Outcome::of(&mut after("trap '' XFSZ; ulimit -f 1", command), world.path())
            .refusal("cannot write");
        assert!(package(&world, "out") == before);
    }
}

#[test]
fn an_export_that_is_killed_leaves_whole_files_and_the_next_mends_the_rest() {
    let world = Scratch::world("killed", "", "");
    let mut whole = BTreeMap::new();
    for prefix in ["Old", "New"] {
        fill(&world, prefix, 300);
        world.sanuki(&["export", "--out", prefix]).success();
        whole.insert(prefix, package(&world, prefix));
    }
    let mut unfinished = 0;
    // While files are being staged, while stale ones go, and while new ones are moved in.
    for (sign, is_there) in
        [(".sanuki-staging/5", true), ("Runtime/Old0.cs", false), ("Runtime/New0.cs", true)]
    {
        fill(&world, "Old", 300);
        world.sanuki(&EXPORT).success();
        fill(&world, "New", 300);
        let mut child =
            prepared(&mut after("", &EXPORT), world.path()).stdout(Stdio::null()).spawn().unwrap();
        while world.path().join("out").join(sign).exists() != is_there
            && child.try_wait().unwrap().is_none()
        {}
        child.kill().unwrap();
        child.wait().unwrap();
        unfinished += usize::from(world.path().join("out/.sanuki-staging").exists());
        for (file, text) in package(&world, "out").iter().filter(|(file, _)| !file.starts_with('.'))
        {
            assert!(whole.values().any(|files| files.get(file) == Some(text)), "{file}");
        }
        world.sanuki(&EXPORT).success();
        assert!(package(&world, "out") == whole["New"], "{sign}");
    }
    assert!(unfinished > 0);
}

#[test]
fn of_two_exports_at_once_one_is_left_whole() {
    let (worlds, out) = ([0, 1].map(|_| Scratch::world("twice", "", "")), Scratch::new());
    for (world, prefix) in worlds.iter().zip(["Left", "Right"]) {
        fill(world, prefix, 200);
        world.sanuki(&EXPORT).success();
    }
    // Both wait for a third, and so set off together.
    let lock = fs::File::create(out.path().join(".sanuki-export.lock")).unwrap();
    lock.lock().unwrap();
    thread::scope(|scope| {
        for world in &worlds {
            scope.spawn(|| {
                world.capped(&["export", "--out", out.path().to_str().unwrap()]).success()
            });
        }
        thread::sleep(Duration::from_secs(4));
        let early = out.files(".");
        drop(lock);
        assert_eq!(early.len(), 1);
    });
    assert!(worlds.iter().any(|world| package(world, "out") == package(&out, ".")));
}

#[test]
fn a_folder_that_is_plainly_not_the_packages_own_is_refused() {
    let world = Scratch::world("misplaced", DOOR, "");
    world.write("Unity/Packages/manifest.json", "{}");
    for out in [".", "world.toml", "Unity/Packages", "Unity/Assets"] {
        world.capped(&["export", "--out", out]).refusal("a folder of its own");
    }
    assert_eq!(world.files("Unity").len(), 1);
}

#[test]
fn a_closed_pipe_hides_no_fault() {
    let source = "#[behaviour] pub struct A; #[methods] impl A {
        #[overrides] fn ts_start(&mut self) { self.log_info(\"Hello.\".into()); self.call_after(9_000, Self::fail); }
        fn fail(&mut self) { panic!(\"too late\") }
    }";
    let (world, (reader, writer)) =
        (Scratch::world("unread", source, "[objects.A.A]"), std::io::pipe().unwrap());
    drop(reader);
    world.sanuki(&["check"]).success();
    Outcome::of(after("", &["run"]).stdout(writer), world.path()).refusal("too late");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let commands: [&[&str]; 6] = [
        &["gen", "shadows"],
        &["check"],
        &["run"],
        &["explore", "--runs", "9"],
        &["completions", "zsh"],
        &["--help"],
    ];
    sanuki(&fixture("round-clock"), &["check"]).success();
    for command in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(after("", command).stdout(writer), &fixture("round-clock"));
        assert!(
            outcome.status == 0 && !outcome.stderr.contains("pipe"),
            "{command:?}: {outcome:?}"
        );
    }
}
