//! `sanuki verify`.

use crate::translation::constructs;
use crate::{Outcome, Scratch, checkout, fixture, sanuki};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

pub fn udon_list(name: &str) -> PathBuf {
    Path::new(&env::var_os("UDON_LISTS").unwrap()).join(name)
}

static EXTERNS: LazyLock<tempfile::TempPath> = LazyLock::new(|| {
    let path =
        tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap().into_temp_path();
    fs::write(
        &path,
        Outcome::of(Command::new("xz").arg("-dc").arg(udon_list("externs.txt.xz")), checkout())
            .success(),
    )
    .unwrap();
    path
});

pub fn verify(folder: &Path, options: &[&str]) -> Outcome {
    sanuki(folder, &[&["verify", "--externs", EXTERNS.to_str().unwrap()], options].concat())
}

#[test]
fn it_says_that_it_needs_dotnet() {
    let folders = env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let without = env::join_paths(folders.iter().filter(|folder| {
        !folder.join("dotnet").with_extension(env::consts::EXE_EXTENSION).exists()
    }))
    .unwrap();
    let error = Outcome::of(
        Command::new(env!("CARGO_BIN_EXE_sanuki")).arg("verify").env("PATH", without),
        &fixture("round-clock"),
    )
    .failure();
    assert!(error.contains("needs the .NET SDK") && error.contains("dotnet-sdk"), "{error}");
}

#[test]
#[ignore = "needs the .NET SDK and UDON_LISTS"]
fn every_fixture_does_in_csharp_what_it_does_in_rust() {
    for entry in fs::read_dir(checkout().join("fixtures")).unwrap() {
        let folder = entry.unwrap().path();
        let is_busy = folder.ends_with("stage-stream");
        let report =
            verify(&folder, &["--runs", "2", "--seconds", if is_busy { "15" } else { "120" }])
                .success();
        assert!(
            report.contains("all on the list")
                && report.contains("no difference")
                && !report.contains("faults"),
            "{folder:?}: {report}"
        );
    }
}

#[test]
#[ignore = "needs the .NET SDK and UDON_LISTS"]
fn so_does_every_builtin() {
    let objects = "[objects.Driver]\nDriver = { process = 'Driver' }\nProcess = {}\n[objects.Log]\nglobal = 'log'\nLogger = { prefix = 'う \"<b>' }\n[objects.Spark]\nfactory = 'spark'\nSpark = { life_ms = 300 }\n[objects.Host.Host]\nmemory = 'Memory'\n[objects.Memory.Memory]";
    let world = Scratch::world("builtins", include_str!("worlds/builtins.rs"), objects);
    let report = verify(world.path(), &["--runs", "4", "--seconds", "300"]).success();
    let line = report.lines().find_map(|line| line.strip_prefix("ran ")).unwrap();
    let counts: Vec<f64> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!(counts[0] / counts[1] > 0.85 && !report.contains("faults"), "{report}");
}

#[test]
#[ignore = "needs the .NET SDK and UDON_LISTS"]
fn so_do_the_corners_of_the_subset() {
    let world =
        Scratch::world("system", include_str!("worlds/corners.rs"), "[objects.Corners.Corners]");
    let report = verify(world.path(), &["--runs", "1", "--seconds", "60"]).success();
    assert!(report.contains("no difference") && !report.contains("faults"), "{report}");
}

/// A script, its right code, the planted fault, and what must be said of it.
const PLANTED: [(&str, &str, &str, &str); 12] = [
    ("Runtime/Reentry", "[RecursiveMethod]", "", "`sum` of \"Reentry\" is"),
    ("Runtime/Enums", "(int)_tier < 1", "_tier < Tier.Gold", "an ordering of enums"),
    ("Runtime/Integers", "(byte)(roll & 0xFF)", "(byte)roll", "the C# faults"),
    (
        "Runtime/Floats",
        "share * 10f",
        "System.MathF.Abs(share) * 10f",
        "no extern `SystemMathF.__Abs__SystemSingle__SystemSingle`",
    ),
    (
        "Runtime/Lists",
        "_scores[length2 - 1] - _scores[0]",
        "_scores[0] - _scores[length2 - 1]",
        "`podium`",
    ),
    ("Runtime/Network", "0.5f", "5f", "the C# gives `SendCustomEventDelayedSeconds`"),
    ("Runtime/Network", "(byte)2", "2", "the C# sends (int, int, string)"),
    ("Runtime/Network", "RequestSerialization();", "", "where Rust uses `RequestSerialization`"),
    (
        "Runtime/Network",
        "_points = value; _Announce();",
        "_points = value;",
        "the C# returns where Rust uses",
    ),
    ("Runtime/Names", "private void DoToString", "public void DoToString", "any player could call"),
    ("Runtime/Loops", "_found++;", "try { _found++; } finally { }", "refuses this TryStatement"),
    (
        "Editor/ApplySetup",
        "foreach (Component slot in slotsOf[behaviour]) Add(slot);",
        "order.Add(behaviour);",
        "disagree on the order",
    ),
];

#[test]
#[ignore = "needs the .NET SDK and UDON_LISTS"]
fn the_constructs_pass_and_each_planted_fault_is_caught() {
    let world = constructs("planted");
    world.sanuki(&["export", "--out", "out"]).success();
    let check = || verify(world.path(), &["--package", "out", "--runs", "1", "--seconds", "150"]);
    assert!(!check().success().contains("faults"));
    for (script, right, planted, finding) in PLANTED {
        let path = format!("out/{script}.cs");
        let text = world.read(&path);
        assert!(text.contains(right), "{right} is not in {text}");
        world.write(&path, &text.replacen(right, planted, 1));
        println!("planted `{planted}` in {script}");
        let error = check().failure();
        assert!(error.contains(finding), "{planted}: {error}");
        assert!(script.starts_with("Editor") || error.contains("--> src/lib.rs:"), "{error}");
        world.write(&path, &text);
    }
}
