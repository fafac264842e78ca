//! Write a VRChat world's logic in Rust, and play it on many simulated clients.
//!
//! ```
//! use sanuki::prelude::*;
//!
//! #[behaviour]
//! pub struct RoundClock {
//!     #[wire_pool]
//!     timer: Link<Timer>,
//! }
//!
//! #[methods]
//! impl RoundClock {
//!     #[overrides]
//!     fn ts_start(&mut self) {
//!         self.subscribe(self.timer, Timer::COMPLETED, Self::on_round_ended);
//!         self.timer().start_timer(60_000);
//!     }
//!
//!     fn on_round_ended(&mut self) {
//!         self.log_info("Round over.".to_string());
//!     }
//! }
//!
//! let world = World::of::<RoundClock>()?;
//! let mut sim = Sim::new(&world, 1);
//! let (ann, bo) = (sim.join("Ann"), sim.join("Bo"));
//! sim.run_for(secs(61));
//! assert_eq!((sim.logged(ann, "Round over."), sim.logged(bo, "Round over.")), (1, 1));
//! # Ok::<(), sanuki::WorldError>(())
//! ```
//!
//! A class's methods are documented on its *shadow*: those of [`Timer`] on [`TsTimer`], and those
//! that every behaviour has on [`TsBehaviour`], [`engine::TsUdonBehaviour`] and [`Open`].

mod harness;

pub use sanuki_core::{
    Callable, Callback, Class, ComponentSpec, Description, Diagnostic, Event, Extends, Fault,
    Handler, Inspectable, Level, Link, ObjectSpec, Open, Pooled, Setting, ShadowMut, ShadowRef,
    Syncable, Target, TransRpc, Transmittable, Value, World, WorldError,
};
pub use sanuki_engine as engine;
pub use sanuki_kit::*;
pub use sanuki_macros::{
    Syncable, behaviour, external, hook, methods, network_callable, overrides, protected, trans_rpc,
};
pub use sanuki_sim as sim;
pub use sanuki_sim::explore;
pub use sanuki_tsmp as tsmp;

/// Everything that a world and its tests need.
pub mod prelude {
    pub use crate::explore::{Disturbance, Run, Scenario};
    pub use crate::sim::{
        Happening, Lane, Options, Presence, Profile, Refusal, Saved, Sim, ms, secs,
    };
    pub use crate::{Callback, Description, Event, Link, Syncable, Target, World};
    pub use crate::{
        behaviour, external, hook, methods, network_callable, overrides, protected, trans_rpc,
    };
    pub use sanuki_engine::*;
    pub use sanuki_kit::*;
}

/// What the macros' output and the CLI refer to. Not an API.
#[doc(hidden)]
pub mod __private {
    pub use crate::harness::main as harness;
    pub use sanuki_core::__private::*;
    pub use sanuki_macros::methods_with_outline;
}
