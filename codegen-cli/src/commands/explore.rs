use super::Folder;
use crate::harness::Harness;
use crate::world::{self, World};
use clap::value_parser;
use sanuki_core::job::{Job, Search, Shard};
use sanuki_schema::limits::MAX_PLAYERS;
use sanuki_source::Failure;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Explore {
    #[command(flatten)]
    folder: Folder,
    /// How many runs to make, on all machines together
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = value_parser!(u64).range(1..))]
    runs: u64,
    /// Which runs those are
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// The most players at one time
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=MAX_PLAYERS as i64))]
    players: u16,
    /// Use bad connections, and the quirks that creators have reported
    #[arg(long)]
    hostile: bool,
    /// Have players send any network callable with any arguments, as a modified client can
    #[arg(long)]
    forge: bool,
    /// Make only the I-th of N machines' share of the runs
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Where to save a finding's replay and report [default: target/sanuki/PACKAGE]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

impl Explore {
    pub fn run(self) -> Result<(), Failure> {
        let Self { runs, seed, players, hostile: is_hostile, forge: forges, shard, .. } = self;
        let project = self.folder.open()?;
        let harness = Harness::build(&project, &World::read(&project)?.sources.schema)?;
        harness.run_until_interrupted(&Job::Explore {
            world: world::file_path(&project),
            search: Search { runs, seed, players: players.into(), shard, is_hostile, forges },
            folder: self.out.unwrap_or_else(|| world::work_folder(&project)),
        })
    }
}
