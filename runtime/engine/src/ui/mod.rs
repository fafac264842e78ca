//! Unity's UI: what a player reads, and what they press.

mod controls;
mod graphics;

pub use controls::*;
pub use graphics::*;
