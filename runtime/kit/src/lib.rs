//! The builtins. They follow TsVRC's design, and are written as any world's behaviours are.

// The macros name everything through `::sanuki`, which depends on this crate.
extern crate self as sanuki;

mod arbiter;
mod auto_tracker;
mod behaviour;
mod data_transferer;
mod events;
mod logger;
mod memory;
mod player_ids;
mod player_tracker;
mod process;
mod ready_check;
mod replica;
mod root;
mod session;
mod state_manager;
mod timer;

pub use arbiter::{Arbiter, Request, TsArbiter};
pub use auto_tracker::{AutoPlayerTracker, TsAutoPlayerTracker};
pub use behaviour::{Behaviour, TsBehaviour};
pub use data_transferer::{DataTransferer, TsDataTransferer};
pub use logger::{LogLevel, Logger, TsLogger};
pub use memory::{Memory, MemoryError, TsMemory};
pub use player_ids::numeric_player_id;
pub use player_tracker::{PlayerTracker, TsPlayerTracker};
pub use process::{Process, TsProcess};
pub use ready_check::{ReadyCheckProcess, TsReadyCheckProcess};
pub use replica::{Replica, TsReplica};
pub use root::{Instance, Root, TsInstance, TsRoot};
pub use session::{
    EndReason, PlayerStatus, RankedGameSession, SessionChange, SessionState, TsRankedGameSession,
};
pub use state_manager::{StateManager, TsStateManager};
pub use timer::{Timer, TsTimer};

/// What `sanuki::prelude` has, less this crate.
mod prelude {
    pub(crate) use sanuki_core::{Callback, Class, Event, Link, Target};
    pub(crate) use sanuki_engine::*;
    pub(crate) use sanuki_macros::{behaviour, methods};
}

mod __private {
    pub use sanuki_core::__private::*;
    pub use sanuki_macros::methods_with_outline;
}
