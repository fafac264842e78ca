//! Unity and VRChat types. Each member is declared once, with its C# name beside the Rust that
//! stands in for it in the simulator.
//!
//! Static members, such as `Networking.LocalPlayer`, need the client too, so they are methods of
//! every behaviour: `self.local_player()`. The traits [`Networking`], [`Time`], [`Objects`],
//! [`Random`] and [`Console`] hold them.

// The macros name everything through `::sanuki`, which depends on this crate.
extern crate self as sanuki;

mod animator;
mod audio;
mod bodies;
mod calendar;
mod component;
mod console;
mod data;
mod director;
mod game_object;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod lifecycle;
mod maths;
mod networking;
mod objects;
mod persistence;
mod pickup;
mod player;
mod random;
mod time;
mod transform;
mod udon_behaviour;
mod ui;
mod values;
mod video;
mod zones;

pub use animator::{Animator, Layer, TsAnimator};
pub use audio::{AudioClip, AudioSource, TsAudioClip, TsAudioSource};
pub use bodies::{Rigidbody, SkinnedMeshRenderer, TsRigidbody, TsSkinnedMeshRenderer};
pub use calendar::{DateTime, TimeSpan};
pub use component::{Component, TsComponent, TsUnityBehaviour, UnityBehaviour};
pub use console::Console;
pub use data::*;
pub use director::{PlayableDirector, Playback, TsPlayableDirector, UpdateMode, WrapMode};
pub use game_object::{GameObject, TsGameObject};
pub use maths::{Color, Color32, Mathf, Quaternion, Vector2, Vector3, Vector4};
pub use networking::Networking;
pub use objects::Objects;
pub use persistence::{
    EnablePersistence, Persistence, PlayerDataInfo, PlayerObject, TsEnablePersistence,
    TsPlayerObject,
};
pub use pickup::{Pickup, TsPickup};
pub use player::{Player, PlayerApi, TsPlayerApi};
pub use random::Random;
pub use time::Time;
pub use transform::{Transform, TsTransform};
pub use udon_behaviour::{
    DeserializationResult, SerializationResult, TsUdonBehaviour, UdonBehaviour,
};
pub use ui::*;
pub use values::Url;
pub use video::{Clip, TsVideoPlayer, VideoError, VideoPlayer};
pub use zones::{
    BoxCollider, Collider, SphereCollider, TsBoxCollider, TsCollider, TsSphereCollider,
};

use crate as engine;
use sanuki_macros::external;

mod __private {
    pub use sanuki_core::__private::*;
    pub use sanuki_macros::methods_with_outline;
}
