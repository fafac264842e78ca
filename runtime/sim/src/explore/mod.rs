//! Searches schedules for one on which a world goes wrong, and shrinks it to a short story.
//!
//! A pass is evidence and not proof: it covers the runs that were made, on a model of VRChat. See
//! [`Scenario`] for an example.

mod coverage;
mod determinism;
mod finding;
mod forgery;
mod network;
mod plan;
mod play;
mod replay;
mod rest;
mod run;
mod scenario;
mod search;
mod shrink;
mod strategy;
mod testing;

pub use coverage::Coverage;
pub use finding::Finding;
pub use replay::{Replay, ReplayError};
pub use run::{Done, Run};
pub use sanuki_core::job::Shard;
pub use scenario::{Attempt, Disturbance, Scenario};
pub use search::{Outcome, Progress};
#[doc(hidden)]
pub use {finding::printable, plan::player_name, testing::quoted};

pub(crate) use plan::Moment;
