//! sanuki as a stranger gets it. Each route builds it again, from a copy that is then taken away.

use crate::{Outcome, Scratch, checkout, sanuki};
use std::path::Path;
use std::process::Command;
use std::{env, fs};
use walkdir::{DirEntry, WalkDir};

fn run(program: impl AsRef<Path>, arguments: &[&str], folder: &Path) -> String {
    Outcome::of(Command::new(program.as_ref()).args(arguments), folder).success()
}

/// A repository with one commit of the working tree.
fn copy_checkout(scratch: &Scratch) -> std::path::PathBuf {
    let copy = scratch.path().join("copy");
    let is_source = |entry: &DirEntry| entry.file_name() != "target" && entry.file_name() != ".git";
    for entry in WalkDir::new(checkout()).into_iter().filter_entry(is_source).map(Result::unwrap) {
        let to = copy.join(entry.path().strip_prefix(checkout()).unwrap());
        if entry.path().is_dir() {
            fs::create_dir_all(to).unwrap();
        } else {
            fs::copy(entry.path(), to).unwrap();
        }
    }
    let author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    for arguments in [&["init", "--quiet"][..], &["add", "."], &["commit", "--quiet", "-m", "Copy"]]
    {
        run("git", &[&author, arguments].concat(), &copy);
    }
    copy
}

/// Installs from `source`, and uses every command on a new world. Gives what `new` said.
fn install_and_use(scratch: &Scratch, source: &[&str]) -> String {
    // In a target folder that has seen an earlier copy, cargo would install that one's build.
    let install = [
        "install",
        "--debug",
        "--locked",
        "--target-dir",
        "installing",
        "--root",
        "道具 box",
        "sanuki-cli",
    ];
    run(env!("CARGO"), &[&install, source].concat(), scratch.path());
    let (program, world) =
        (scratch.path().join("道具 box/bin/sanuki"), scratch.path().join("私の world"));
    let said = run(&program, &["new", "私の world"], scratch.path());
    scratch.pin_versions("私の world");

    assert!(run(&program, &["run"], &world).contains("Visitors so far: 3"));
    assert!(
        run(&program, &["explore", "--runs", "100"], &world).starts_with("No failure in 100 runs")
    );
    assert!(run(&program, &["verify"], &world).contains("with no difference"));
    run(&program, &["export", "--out", "Unity の package"], &world);
    let metadata = run(
        env!("CARGO"),
        &["metadata", "--format-version", "1", "--filter-platform", "host-tuple"],
        &world,
    );
    let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap();
    let is_local = |package: &&serde_json::Value| package["source"].is_null();
    assert_eq!(metadata["packages"].as_array().unwrap().iter().filter(is_local).count(), 1);

    // The export is the same bytes, wherever sanuki's source has come from.
    sanuki(scratch.path(), &["new", "world"]).success();
    scratch.pin_versions("world");
    sanuki(&scratch.path().join("world"), &["export", "--out", "out"]).success();
    for file in scratch.files("world/out") {
        assert_eq!(
            scratch.read(&format!("私の world/Unity の package/{file}")),
            scratch.read(&format!("world/out/{file}"))
        );
    }
    said
}

#[test]
#[ignore = "needs git and the .NET SDK"]
fn from_git() {
    let scratch = Scratch::new();
    let copy = copy_checkout(&scratch);
    run("git", &["clone", "--quiet", "--bare", "copy", "sanuki.git"], scratch.path());
    fs::remove_dir_all(copy).unwrap();
    let url = format!("file://{}", scratch.path().join("sanuki.git").display());
    let said = install_and_use(&scratch, &["--git", &url]);
    assert!(
        said.contains("of the git repository file://") && said.contains("/sanuki.git\n"),
        "{said}"
    );
}

#[test]
#[ignore = "needs git, tar, sha256sum and the .NET SDK"]
fn from_packages_in_a_local_registry() {
    let scratch = Scratch::new();
    let copy = copy_checkout(&scratch);
    run(env!("CARGO"), &["vendor", "--locked", "--versioned-dirs", "../registry"], &copy);
    run(
        env!("CARGO"),
        &["package", "--workspace", "--no-verify", "--target-dir", "../built"],
        &copy,
    );
    fs::remove_dir_all(copy).unwrap();
    let files = scratch.files("built/package");
    for name in files
        .iter()
        .filter_map(|file| file.strip_suffix(".crate"))
        .filter(|name| !name.contains('/'))
    {
        run(
            "tar",
            &["-xzf", &format!("built/package/{name}.crate"), "-C", "registry"],
            scratch.path(),
        );
        let sum = run("sha256sum", &[&format!("built/package/{name}.crate")], scratch.path());
        let checksums = serde_json::json!({ "files": {}, "package": sum[..64] });
        scratch.write(&format!("registry/{name}/.cargo-checksum.json"), &checksums.to_string());
    }
    scratch.write(
        ".cargo/config.toml",
        "source.crates-io.replace-with = 'local'\nsource.local.directory = 'registry'",
    );
    let said = install_and_use(&scratch, &["--offline", "--config", ".cargo/config.toml"]);
    assert!(
        said.contains(&format!("sanuki {} from cargo's registry", env!("CARGO_PKG_VERSION"))),
        "{said}"
    );
}
