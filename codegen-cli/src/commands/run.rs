use super::Folder;
use crate::harness::Harness;
use crate::output;
use crate::world::{self, World};
use clap::value_parser;
use sanuki_core::job::{Job, Schedule};
use sanuki_schema::limits::MAX_PLAYERS;
use sanuki_source::Failure;
use std::path::PathBuf;
use std::{fs, process};

const LONGEST_RUN_SECONDS: u64 = 7 * 24 * 60 * 60;

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    folder: Folder,
    /// How many players join, all in the first seconds
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(1..=MAX_PLAYERS as u64))]
    players: u64,
    /// How long to play, in simulated time
    #[arg(long, value_name = "S", default_value_t = 90, value_parser = value_parser!(u64).range(1..=LONGEST_RUN_SECONDS))]
    seconds: u64,
    /// Decides latencies, frame rates and all else that VRChat leaves open
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// Have the players use whatever is usable
    #[arg(long)]
    bots: bool,
    /// Play a schedule that `sanuki explore` saved, and fail if it still goes wrong
    #[arg(long, value_name = "FILE", conflicts_with_all = ["players", "seconds", "seed", "bots"])]
    replay: Option<PathBuf>,
    /// Write the run as a page of HTML
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Run {
    pub fn run(self) -> Result<(), Failure> {
        let project = self.folder.open()?;
        let harness = Harness::build(&project, &World::read(&project)?.sources.schema)?;
        let Self { players, seconds, seed, bots: has_bots, .. } = self;
        let schedule = self
            .replay
            .map_or(Schedule::Seeded { players, seconds, seed, has_bots }, Schedule::Replay);
        let draft = world::work_folder(&project).join(format!("report-{}.html", process::id()));
        let report = self.report.as_ref().map(|_| draft.clone());
        let outcome =
            harness.run(&Job::Run { world: world::file_path(&project), schedule, report });
        // A run that ends in a fault has a report too.
        if let (Some(path), Ok(page)) = (&self.report, fs::read_to_string(&draft)) {
            _ = fs::remove_file(draft);
            output::write(&page, Some(path))?;
        }
        outcome
    }
}
