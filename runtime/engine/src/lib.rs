//! Unity and VRChat types. Each member is declared once, with its C# name beside the Rust that
//! stands in for it in the simulator.
//!
//! Static members, such as `Networking.LocalPlayer`, need the client too, so they are methods of
//! every behaviour: `self.local_player()`. The traits [`Networking`], [`Time`] and [`Console`] hold
//! them.

// The macros name everything through `::sanuki`, which depends on this crate.
extern crate self as sanuki;

mod component;
mod console;
mod game_object;
pub mod lifecycle;
mod networking;
mod player;
mod time;
mod udon_behaviour;
mod values;

pub use component::{Component, TsComponent};
pub use console::Console;
pub use game_object::{GameObject, TsGameObject};
pub use networking::Networking;
pub use player::{Player, PlayerApi, TsPlayerApi};
pub use time::Time;
pub use udon_behaviour::{
    DeserializationResult, SerializationResult, TsUdonBehaviour, UdonBehaviour,
};
pub use values::{Color, Color32, Quaternion, Url, Vector2, Vector3, Vector4};

use sanuki_macros::external;

mod __private {
    pub use sanuki_core::__private::*;
    pub use sanuki_macros::methods_with_outline;
}
