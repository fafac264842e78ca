//! The tables that describe a world's classes.
//!
//! The macros fill these tables in a compiled world, and the CLI fills them from source. Wiring
//! reads nothing else, so it gives both the same answer.

mod class;
pub mod limits;
mod suggest;
mod sync;
mod tsmp;
mod types;

pub use class::{
    Callable, ClassId, ClassKind, ClassTable, FieldTable, MethodTable, Schema, Source,
};
pub use suggest::nearest;
pub use sync::{Inherited, Interpolation, SyncMode};
pub use tsmp::{CANNOT_TRANSMIT, Direction, TransSync};
pub use types::{EnumTable, Kind, Scalar, Shape, Type};

/// The error for a method that has the name of an inherited hook.
pub const HIDES_HOOK: &str =
    "this method has the name of an inherited hook; add `#[overrides]`, or rename it";

/// The error for a method that has the name of an inherited method.
pub const HIDES_METHOD: &str = "this method would hide an inherited one; rename it, or make the base's a `#[hook]` and add `#[overrides]` here";

/// The error for a synced list in a class with continuous sync.
pub const LIST_UNDER_CONTINUOUS: &str = "Udon cannot sync a list continuously; use `sync = manual`";

/// The error for `interpolate` on a type that has no values in between.
pub const CANNOT_INTERPOLATE: &str = "Udon interpolates only numbers, `Vector2`, `Vector3`, `Quaternion` and colours; remove `interpolate`";
