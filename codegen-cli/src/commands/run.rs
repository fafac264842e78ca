use super::Folder;
use crate::harness::Harness;
use crate::world::{self, World};
use clap::value_parser;
use sanuki_schema::limits::MAX_PLAYERS;
use sanuki_source::Failure;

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
}

impl Run {
    pub fn run(self) -> Result<(), Failure> {
        let project = self.folder.open()?;
        let harness = Harness::build(&project, &World::read(&project)?.sources.schema)?;
        let mut command = harness.command("run");
        command
            .arg(world::file_path(&project))
            .args([self.players, self.seconds, self.seed].map(|number| number.to_string()));
        command.args(self.bots.then_some("bots"));
        let status = command
            .status()
            .map_err(|error| Failure::new(format!("cannot run the compiled world: {error}")))?;
        match status.code() {
            Some(0) => Ok(()),
            Some(1) => Err(Failure::REPORTED),
            _ => Err(Failure::with_help(
                format!("the world crashed with seed {} ({status})", self.seed),
                "look for a function that recurses without end, or for a list that grows without end",
            )),
        }
    }
}
