//! The object model, values, world descriptions and wiring.
//!
//! A behaviour's struct is plain data owned by a [`Client`]. Its methods run on a *shadow*: a borrow
//! of the client and the number of a component. Whatever can run other behaviours needs the client
//! mutably, so the borrow checker proves that no field is borrowed across a call that can re-enter.
//!
//! This crate knows no backend. A backend keeps each client's [`Session`] up to date, calls into the
//! client, and carries out the [`Request`]s that behaviours leave behind.

mod class;
mod client;
mod data;
mod diagnostic;
mod effects;
mod field;
mod inheritance;
#[doc(hidden)]
pub mod job;
mod keeping;
mod link;
mod method;
mod registry;
mod shadow;
mod signals;
#[doc(hidden)]
pub mod tape;
pub mod tsmp;
mod value;
pub mod wiring;
mod world;

pub use class::{Class, Extends, Pooled};
pub use client::*;
pub use data::{Element, Inspectable, Syncable, Transmittable};
pub use diagnostic::{Diagnostic, Place, SourceFile};
pub use effects::{Answer, Answers, Effect, Receiver};
pub use link::Link;
pub use method::{
    Arguments, Callable, Callback, Event, Handler, IntoCallable, IntoHandler, IntoTransRpc,
    MethodId, Payload, Target, TransRpc,
};
pub use registry::{ClassInfo, SyncedField, schema};
pub use sanuki_schema as tables;
pub use sanuki_wire as wire;
pub use shadow::{
    Host, Inside, IsInside, Mut, Open, Outside, Read, Ref, ShadowMut, ShadowRef, Write,
};
pub use value::Value;
pub use world::*;

/// What the macros' output refers to. Not an API.
#[doc(hidden)]
pub mod __private {
    pub use crate::class::{Class, Extends, FieldVisitor, NoBase, Pooled};
    pub use crate::data::{Data, Element, Inspectable, Syncable, enum_type};
    pub use crate::effects::Recorded;
    pub use crate::field::FieldRef;
    pub use crate::inheritance::{Ancestry, Members};
    pub use crate::link::Link;
    pub use crate::method::{Callable, Handler, OrdinaryMethod, TransRpc};
    pub use crate::registry::{ClassIds, Declaration, Hooks, Registration};
    pub use crate::shadow::{
        Host, Inside, IsInside, Mut, MutSelf, Open, Outside, Read, Ref, RefSelf, ShadowMut,
        ShadowRef, Write,
    };
    pub use crate::tape;
    pub use crate::value::Value;
    pub use inventory::submit;
    pub use sanuki_schema::{
        ClassKind, Direction, Interpolation, Kind, Scalar, SyncMode, TransSync, Type,
    };
}
