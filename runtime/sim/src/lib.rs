//! The reference sync backend: VRChat's networking, in one process and on virtual time.
//!
//! A [`Sim`] holds a relay and one node for each player, and an agenda of what happens next. A node
//! runs a frame only when something is due, so idle time costs nothing. Whatever the platform leaves
//! open is drawn from a [`Chooser`], and nothing else is random: a seed gives one run.

mod agenda;
mod bots;
mod choice;
mod context;
mod details;
mod differences;
pub mod explore;
mod layout;
mod message;
mod narrate;
mod node;
mod observe;
mod options;
mod players;
mod point;
mod profile;
mod record;
mod relay;
mod report;
mod rules;
mod saves;
mod script;
mod snapshot;
mod story;
mod video;
#[doc(hidden)]
pub mod watchdog;

pub use choice::{Chooser, Seeded};
pub use message::Lane;
pub use node::Presence;
pub use options::Options;
pub use players::Locate;
pub use point::Point;
pub use profile::{Odds, Profile, Quirk, Span};
pub use record::{Asked, Happening, LogLine, Step, Traffic};
pub use sanuki_core::Saved;
pub use sanuki_engine::input::Refusal;
pub use story::Sim;
pub use video::{BodyPart, VideoLink};

use std::time::Duration;

/// That many milliseconds.
pub const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// That many seconds.
pub const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}
