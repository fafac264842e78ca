//! What the `sanuki` command asks of a compiled world. It is passed as one argument, in JSON.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

/// The `world.toml` to load, and what to do with it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the command's options document these")]
pub enum Job {
    /// Print the facts of the generated tables.
    Facts,
    Run {
        world: PathBuf,
        schedule: Schedule,
        report: Option<PathBuf>,
    },
    Tape {
        world: PathBuf,
        runs: u64,
        seconds: u64,
        seed: u64,
        players: Option<usize>,
        folder: PathBuf,
    },
    /// Search until stdin is closed, and save any finding in the folder.
    Explore {
        world: PathBuf,
        search: Search,
        folder: PathBuf,
    },
}

/// What happens in a run.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the command's options document these")]
pub enum Schedule {
    Seeded { players: u64, seconds: u64, seed: u64, has_bots: bool },
    Replay(PathBuf),
}

/// The options of a search.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the command's options document these")]
pub struct Search {
    pub runs: u64,
    pub seed: u64,
    pub players: usize,
    pub shard: Shard,
    pub is_hostile: bool,
    pub forges: bool,
}

/// One machine's share of a search, written as `2/8` for the second of eight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// All of it.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// How many of this many runs are its own.
    pub fn share(self, runs: u64) -> u64 {
        runs.saturating_sub(self.index).div_ceil(self.count)
    }

    /// The place among all runs of the one that has this place among its own. Both count from 0.
    pub fn run_at(self, position: u64) -> u64 {
        position * self.count + self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse::<u64>(), count.parse())) {
            Some((Ok(index @ 1..), Ok(count))) if index <= count => {
                Ok(Self { index: index - 1, count })
            }
            _ => Err("a shard is I/N, where I is from 1 to N"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}
