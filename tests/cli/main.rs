//! The `sanuki` command, run on worlds in temporary folders.

mod abuse;
mod against;
mod check;
mod discovery;
mod explore;
mod export;
mod generate;
mod install;
mod manual;
mod new;
mod programs;
mod run;
mod translation;
mod tsmp;
mod verify;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn fixture(name: &str) -> PathBuf {
    checkout().join("fixtures").join(name)
}

#[derive(Debug)]
struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

/// The worlds share one target folder, so sanuki's crates are built once.
fn prepared<'c>(command: &'c mut Command, folder: &Path) -> &'c mut Command {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("worlds");
    command
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", target)
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
}

impl Outcome {
    fn of(command: &mut Command, folder: &Path) -> Self {
        let output = prepared(command, folder).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn success(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    fn failure(self) -> String {
        assert_eq!(self.status, 1, "{self:?}");
        self.stderr.replace('\\', "/")
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.success()).unwrap()
    }
}

fn sanuki(folder: &Path, arguments: &[&str]) -> Outcome {
    Outcome::of(Command::new(env!("CARGO_BIN_EXE_sanuki")).args(arguments), folder)
}

/// A folder outside the checkout, with an awkward name.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("うどん world ").tempdir().unwrap())
    }

    /// A crate of its own with this source and `world.toml`. Give each a different name.
    fn world(name: &str, source: &str, world: &str) -> Self {
        let scratch = Self::new();
        scratch.write("Cargo.toml", &manifest(name, "[workspace]"));
        scratch.write("src/lib.rs", &format!("use sanuki::prelude::*;\n{source}"));
        scratch.write("world.toml", world);
        scratch.pin_versions(".");
        scratch
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path().join(path)).unwrap()
    }

    /// The files below a folder, in order, with `/` in their paths.
    fn files(&self, folder: &str) -> Vec<String> {
        let top = self.path().join(folder);
        let entries =
            walkdir::WalkDir::new(&top).sort_by_file_name().into_iter().map(Result::unwrap);
        let path = |entry: walkdir::DirEntry| {
            entry.path().strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/")
        };
        entries.filter(|entry| entry.file_type().is_file()).map(path).collect()
    }

    /// Keeps cargo to the versions that the checkout has downloaded.
    fn pin_versions(&self, folder: &str) {
        fs::copy(checkout().join("Cargo.lock"), self.path().join(folder).join("Cargo.lock"))
            .unwrap();
    }

    fn sanuki(&self, arguments: &[&str]) -> Outcome {
        sanuki(self.path(), arguments)
    }
}

/// `rest` follows the dependency on sanuki.
fn manifest(name: &str, rest: &str) -> String {
    let runtime = toml::Value::from(checkout().join("runtime").to_str().unwrap());
    format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\nsanuki = {{ path = {runtime} }}\n{rest}\n"
    )
}

#[test]
fn bad_usage_is_status_2() {
    for arguments in [
        &[][..],
        &["chek"],
        &["run", "--players", "0"],
        &["run", "--players", "129"],
        &["gen", "bindings", "--format", "xml"],
    ] {
        let outcome = sanuki(checkout(), arguments);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""), "{arguments:?}");
    }
}

#[test]
fn a_folder_that_is_no_world_is_explained() {
    assert!(Scratch::new().sanuki(&["check"]).failure().contains("sanuki new"));
    assert!(sanuki(checkout(), &["check"]).failure().contains("is a workspace, not a world"));
    assert!(
        sanuki(checkout(), &["check", "macros/syntax"])
            .failure()
            .contains("does not depend on sanuki")
    );
}

#[test]
fn it_tells_its_version_and_completes_its_arguments() {
    assert_eq!(
        sanuki(checkout(), &["--version"]).success(),
        format!("sanuki {}\n", env!("CARGO_PKG_VERSION"))
    );
    for shell in ["bash", "fish", "powershell", "zsh"] {
        let script = sanuki(checkout(), &["completions", shell]).success();
        assert!(script.contains("explore") && script.contains("hostile"), "{shell}");
    }
}

#[test]
fn colour_can_be_forced_and_forbidden() {
    let has_colour = |variables: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sanuki"));
        command
            .arg("check")
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .envs(variables.iter().map(|name| (name, "1")));
        Outcome::of(&mut command, Scratch::new().path()).failure().contains('\u{1b}')
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_colour),
        [false, true, false]
    );
}
