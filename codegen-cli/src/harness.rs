//! Compiles a world and links it into a program that the CLI can run.
//!
//! cargo builds the world's own library, so its lock file, patches and configuration all hold and
//! `cargo test` shares the work. rustc then links a `main` of a few lines against what cargo made.

use cargo_metadata::Message;
use sanuki_core::job::Job;
use sanuki_schema::Schema;
use sanuki_source::Failure;
use sanuki_source::{CrateId, Project};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs};

const INTERRUPTED: i32 = 130;
#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub struct Harness {
    program: PathBuf,
}

#[derive(Default)]
struct Built {
    libraries: BTreeMap<CrateId, PathBuf>,
    /// Where rustc finds those libraries' own dependencies, as `-L` takes them.
    search_paths: BTreeSet<String>,
}

impl Harness {
    /// Builds the program, and checks that the macros generated the tables that the CLI has read.
    pub fn build(project: &Project, parsed: &Schema) -> Result<Self, Failure> {
        let harness = Self { program: link(project, &compile(project)?)? };
        harness.compare_tables(parsed)?;
        Ok(harness)
    }

    fn command(&self, job: &Job) -> Result<Command, Failure> {
        let job = serde_json::to_string(job).map_err(|error| Failure::new(error.to_string()))?;
        let mut command = Command::new(&self.program);
        command.arg(job).stdin(Stdio::null());
        Ok(command)
    }

    pub fn run(&self, job: &Job) -> Result<(), Failure> {
        conclude(self.command(job)?.status())
    }

    /// Ctrl-C closes the program's stdin, so that it can finish. A second one kills it.
    pub fn run_until_interrupted(&self, job: &Job) -> Result<(), Failure> {
        let mut command = self.command(job)?;
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            CREATE_NEW_PROCESS_GROUP,
        );
        let mut child =
            command.stdin(Stdio::piped()).spawn().map_err(cannot("run the compiled world"))?;
        let (sender, interrupts) = mpsc::channel();
        ctrlc::set_handler(move || _ = sender.send(()))
            .map_err(|error| Failure::new(format!("cannot listen for Ctrl-C: {error}")))?;
        loop {
            if let Some(status) = child.try_wait().transpose() {
                return conclude(status);
            }
            if interrupts.recv_timeout(Duration::from_millis(10)).is_ok()
                && child.stdin.take().is_none()
            {
                _ = child.kill();
                process::exit(INTERRUPTED);
            }
        }
    }

    fn compare_tables(&self, parsed: &Schema) -> Result<(), Failure> {
        const SHOWN: usize = 10;
        let output = self
            .command(&Job::Facts)?
            .stderr(Stdio::inherit())
            .output()
            .map_err(cannot("run the compiled world"))?;
        if !output.status.success() {
            return Err(Failure::with_help(
                "the compiled world could not describe its classes",
                "check the `#[init]` expressions and `Default` impls",
            ));
        }
        let generated: BTreeSet<String> =
            String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect();
        let parsed = parsed.facts();
        let only_generated =
            generated.difference(&parsed).map(|fact| format!("\n  compiled, but not read: {fact}"));
        let only_parsed =
            parsed.difference(&generated).map(|fact| format!("\n  read, but not compiled: {fact}"));
        let differences: String =
            only_generated.take(SHOWN).chain(only_parsed.take(SHOWN)).collect();
        if differences.is_empty() {
            return Ok(());
        }
        Err(Failure::with_help(
            format!("the compiled world's classes differ from those in its source{differences}"),
            "sanuki reads source without expanding macros; write each class and its `#[methods]` directly in a module",
        ))
    }
}

fn conclude(status: io::Result<ExitStatus>) -> Result<(), Failure> {
    let status = status.map_err(cannot("run the compiled world"))?;
    match status.code() {
        Some(0) => Ok(()),
        Some(1) => Err(Failure::REPORTED),
        Some(INTERRUPTED) => process::exit(INTERRUPTED),
        _ => Err(Failure::with_help(
            format!("the world crashed ({status}); the same options will crash it again"),
            "look for a function that recurses without end, or for a list that grows without end",
        )),
    }
}

fn cannot(what: &str) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::new(format!("cannot {what}: {error}"))
}

fn compile(project: &Project) -> Result<Built, Failure> {
    let mut cargo = project.cargo("build");
    cargo.args(["--lib", "--message-format", "json-render-diagnostics"]);
    cargo.args([
        "--config",
        "profile.dev.panic='unwind'",
        "--config",
        "profile.dev.overflow-checks=true",
    ]);
    let class_crates =
        project.class_crates().into_iter().map(|id| project.package(id).name.as_str());
    for package in class_crates.chain(["*"]) {
        cargo.args(["--config", &format!("profile.dev.package.'{package}'.overflow-checks=true")]);
    }
    let mut child = cargo.stdout(Stdio::piped()).spawn().map_err(cannot("run cargo"))?;

    let mut built = Built::default();
    for message in child
        .stdout
        .take()
        .into_iter()
        .flat_map(|stdout| Message::parse_stream(BufReader::new(stdout)))
    {
        match message.map_err(cannot("read cargo's output"))? {
            Message::CompilerArtifact(artifact) => {
                let folders = artifact.filenames.iter().filter_map(|file| file.parent());
                built.search_paths.extend(
                    folders
                        .filter(|_| !artifact.target.is_custom_build())
                        .map(|folder| format!("dependency={folder}")),
                );
                let library =
                    artifact.filenames.into_iter().find(|file| file.extension() == Some("rlib"));
                if let (Some(id), Some(library)) = (project.crate_of(&artifact.package_id), library)
                {
                    built.libraries.insert(id, library.into());
                }
            }
            Message::BuildScriptExecuted(script) => {
                built.search_paths.extend(script.linked_paths.into_iter().map(String::from))
            }
            _ => {}
        }
    }
    if child.wait().map_err(cannot("run cargo"))?.success() {
        Ok(built)
    } else {
        Err(Failure::REPORTED)
    }
}

fn link(project: &Project, built: &Built) -> Result<PathBuf, Failure> {
    // A crate's classes register themselves only if something names the crate.
    let is_named = |id: CrateId| project.package(id).name == "sanuki";
    let class_crates = project.class_crates();
    let (mut source, mut externs) = (String::new(), Vec::new());
    for (&id, library) in
        built.libraries.iter().filter(|(id, _)| is_named(**id) || class_crates.contains(id))
    {
        let name =
            if is_named(id) { "sanuki".to_owned() } else { format!("world{}", externs.len()) };
        source += &format!("extern crate {name};\n");
        externs.push(format!("--extern={name}={}", library.display()));
    }
    source += "fn main() -> std::process::ExitCode { sanuki::__private::harness() }\n";

    let folder = crate::world::work_folder(project);
    let program = folder.join("world").with_extension(env::consts::EXE_EXTENSION);
    let stamp = folder.join("linked-from");
    let inputs = format!(
        "{externs:?}\n{:?}",
        built.libraries.values().map(|library| modified(library)).collect::<Vec<_>>()
    );
    if program.exists() && fs::read_to_string(&stamp).is_ok_and(|linked| linked == inputs) {
        return Ok(program);
    }

    // Linked aside and moved into place, so that another run never starts half a program.
    let unwritable = cannot("write to the target folder");
    let staging = fs::create_dir_all(&folder)
        .and_then(|()| tempfile::tempdir_in(&folder))
        .map_err(&unwritable)?;
    let (main, staged) = (
        staging.path().join("main.rs"),
        staging.path().join("world").with_extension(env::consts::EXE_EXTENSION),
    );
    fs::write(&main, source).map_err(&unwritable)?;
    let mut rustc = project.rustc();
    rustc
        .args(["--edition", "2024", "-C", "strip=debuginfo"])
        .args(externs)
        .args(built.search_paths.iter().flat_map(|path| ["-L", path]));
    if !rustc.arg(main).arg("-o").arg(&staged).status().map_err(cannot("run rustc"))?.success() {
        return Err(Failure::new("cannot link the compiled world"));
    }
    fs::rename(staged, &program).and_then(|()| fs::write(stamp, inputs)).map_err(&unwritable)?;
    Ok(program)
}

fn modified(path: &Path) -> Option<std::time::SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
