//! TSMP's behaviours. They exist in C# already, so these are stand-ins that put the same bytes on the
//! wire. [`wire`] makes and reads frames without any behaviour.

// The macros name everything through `::sanuki`, which depends on this crate.
extern crate self as sanuki;

mod behaviour;
mod components;
mod decoder;
mod encoder;
pub mod pack;
mod stage;

pub use behaviour::{
    NetworkBehaviour, Outcome, ReceiveMode, RpcTarget, SendMode, TsNetworkBehaviour,
};
pub use components::*;
pub use decoder::{Decoder, DecoderStatus, TsDecoder, show_picture};
pub use encoder::{Encoder, EncoderStatus, TsEncoder};
pub use sanuki_wire as wire;
pub use stage::Stage;

use sanuki_engine as engine;

mod prelude {
    pub(crate) use crate::{NetworkBehaviour, Outcome, ReceiveMode};
    pub(crate) use sanuki_core::{Class, ComponentId, Link};
    pub(crate) use sanuki_engine::*;
    pub(crate) use sanuki_macros::{Syncable, external};
    pub(crate) use sanuki_wire::{Cursor, Wire};
}

mod __private {
    pub use sanuki_core::__private::*;
    pub use sanuki_macros::methods_with_outline;
}
