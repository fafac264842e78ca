//! A marked field, reached without knowing its class.

use crate::data::Data;
use crate::method::{IntoHandler, MethodId};
use crate::registry::ClassIds;
use crate::{Inspectable, Link, Pooled, Syncable, Transmittable, Value};
use sanuki_schema::{FieldTable, Interpolation, Source, TransSync, Type};
use sanuki_wire::Wire;
use std::any::Any;

pub(crate) trait Field: Any {
    fn ty(&self, classes: &ClassIds) -> Type;

    fn load(&self) -> Value;

    /// Returns whether the value changed.
    fn store(&mut self, value: &Value) -> bool;
}

impl<T: Data> Field for T {
    fn ty(&self, classes: &ClassIds) -> Type {
        T::ty(classes)
    }

    fn load(&self) -> Value {
        self.to_value()
    }

    fn store(&mut self, value: &Value) -> bool {
        let changed = !self.is(value);
        if changed {
            *self = T::from_value(value);
        }
        changed
    }
}

/// A field together with what its attributes say. The macros name each field's type in this one
/// place, so that a wrong type is one error.
pub struct FieldRef<'a> {
    name: &'static str,
    source: Source,
    synced: bool,
    interpolation: Option<Interpolation>,
    trans_sync: Option<&'static TransSync<&'static str>>,
    as_wire: fn(&mut dyn Any) -> Option<&mut dyn Wire>,
    pub(crate) on_change: Option<MethodId>,
    pub(crate) data: &'a mut dyn Field,
}

impl<'a> FieldRef<'a> {
    fn new(name: &'static str, source: Source, data: &'a mut dyn Field) -> Self {
        Self {
            name,
            source,
            synced: false,
            interpolation: None,
            trans_sync: None,
            as_wire: |_| None,
            on_change: None,
            data,
        }
    }

    /// A `#[synced]` field.
    pub fn synced<T: Syncable>(name: &'static str, data: &'a mut T) -> Self {
        Self { synced: true, ..Self::new(name, Source::Code, data) }
    }

    /// An `#[inspector]` field.
    pub fn inspector<T: Inspectable>(name: &'static str, data: &'a mut T) -> Self {
        Self::new(name, Source::Inspector, data)
    }

    /// A `#[wire_pool]` field.
    pub fn pooled<C: Pooled>(name: &'static str, data: &'a mut Link<C>) -> Self {
        Self::new(name, Source::Pool, data)
    }

    /// A `#[trans_sync]` field.
    pub fn transmitted<T: Transmittable>(name: &'static str, data: &'a mut T) -> Self {
        Self {
            as_wire: |data| Some(data.downcast_mut::<T>()?),
            ..Self::new(name, Source::Code, data)
        }
    }

    /// Adds its options.
    pub fn with(self, options: &'static TransSync<&'static str>) -> Self {
        Self { trans_sync: Some(options), ..self }
    }

    /// Has rustc check that `on_sent` names a handler.
    pub fn on_sent(self, _: impl IntoHandler) -> Self {
        self
    }

    /// Adds `#[synced]` to it.
    pub fn also_synced(self) -> Self {
        Self { synced: true, ..self }
    }

    pub(crate) fn into_wire(self) -> &'a mut dyn Wire {
        (self.as_wire)(self.data).expect("only `#[trans_sync]` fields are bound")
    }

    /// Adds `#[inspector]` to a field of another kind.
    pub fn in_inspector(self) -> Self {
        Self { source: Source::Inspector, ..self }
    }

    /// Adds `interpolate = ...`.
    pub fn interpolate(self, interpolation: Interpolation) -> Self {
        Self { interpolation: Some(interpolation), ..self }
    }

    /// Adds `on_change = ...`.
    pub fn on_change(self, handler: impl IntoHandler) -> Self {
        Self { on_change: Some(handler.id()), ..self }
    }

    pub(crate) fn table(&self, classes: &ClassIds) -> FieldTable {
        let Self { name, source, synced, interpolation, .. } = *self;
        FieldTable {
            name: name.to_owned(),
            ty: self.data.ty(classes),
            source,
            synced,
            interpolation,
            trans_sync: self.trans_sync.map(TransSync::to_table),
        }
    }
}
