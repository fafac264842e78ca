use super::Folder;
use crate::harness::Harness;
use crate::verifier::Verifier;
use crate::world::{self, World};
use clap::value_parser;
use sanuki_core::job::Job;
use sanuki_export::{Evidence, Export};
use sanuki_schema::limits::MAX_PLAYERS;
use sanuki_source::Failure;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    folder: Folder,
    /// A list of Udon's externs, one on each line, that every use must be on
    #[arg(long, value_name = "FILE")]
    externs: Option<PathBuf>,
    /// Check the scripts that were exported to this folder, as they are now
    #[arg(long, value_name = "FOLDER")]
    package: Option<PathBuf>,
    /// How many runs to record and replay
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(1..=1_000))]
    runs: u64,
    /// How long each is, in simulated time
    #[arg(long, value_name = "S", default_value_t = 90, value_parser = value_parser!(u64).range(1..=3_600))]
    seconds: u64,
    /// The seed of the first
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// Have this many players join at once and stay, in place of a few who come and go
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_PLAYERS as i64))]
    players: Option<u16>,
    /// Print how many externs each method and each client ran
    #[arg(long)]
    costs: bool,
}

impl Verify {
    pub fn run(self) -> Result<(), Failure> {
        let project = self.folder.open()?;
        let verifier = Verifier::find(project.target_folder())?;
        let World { sources, wiring } = World::read(&project)?;
        let harness = Harness::build(&project, &sources.schema)?;
        let evidence = Export::new(&sources, &wiring)?.evidence(&world::manifest(&project)?);

        let folder = tempfile::tempdir()
            .map_err(|error| Failure::new(format!("cannot make a temporary folder: {error}")))?;
        self.lay_out(evidence, folder.path())?;
        let Self { runs, seconds, seed, .. } = self;
        let players = self.players.map(usize::from);
        let (world, tapes) = (world::file_path(&project), folder.path().join("tapes"));
        harness.run(&Job::Tape { world, runs, seconds, seed, players, folder: tapes })?;
        finish(
            verifier.command(folder.path())?.args(self.costs.then_some("--costs")),
            "the verifier",
        )
    }

    fn lay_out(
        &self,
        Evidence { package, stubs, map }: Evidence,
        folder: &Path,
    ) -> Result<(), Failure> {
        let read = |path: &Path| {
            fs::read(path)
                .map_err(|error| Failure::new(format!("cannot read {}: {error}", path.display())))
        };
        let mut files = vec![
            ("stubs.cs".to_owned(), stubs.into_bytes()),
            ("map.json".to_owned(), map.into_bytes()),
        ];
        if let Some(externs) = &self.externs {
            let list = String::from_utf8(read(externs)?).map_err(|_| {
                Failure::with_help(
                    format!("{} is not UTF-8 text", externs.display()),
                    "if it is compressed, unpack it first",
                )
            })?;
            files.push(("externs.txt".to_owned(), list.into_bytes()));
        }
        for file in package.files.into_iter().filter(|file| file.path.ends_with(".cs")) {
            let fresh = file.text.into_bytes();
            let text = self
                .package
                .as_ref()
                .map_or(Ok(fresh.clone()), |package| read(&package.join(&file.path)))?;
            if String::from_utf8_lossy(&text).lines().ne(String::from_utf8_lossy(&fresh).lines()) {
                anstream::eprintln!("note: {} is not what an export would write now", file.path);
            }
            files.push((format!("package/{}", file.path), text));
        }
        let write = |(path, contents): &(String, Vec<u8>)| -> io::Result<()> {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, contents)
        };
        files
            .iter()
            .try_for_each(write)
            .map_err(|error| Failure::new(format!("cannot write to {}: {error}", folder.display())))
    }
}

fn finish(command: &mut Command, what: &str) -> Result<(), Failure> {
    let status =
        command.status().map_err(|error| Failure::new(format!("cannot run {what}: {error}")))?;
    match status.code() {
        Some(0) => Ok(()),
        Some(1) => Err(Failure::REPORTED),
        _ => Err(Failure::new(format!("{what} crashed ({status})"))),
    }
}
