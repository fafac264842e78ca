//! Interpolation of continuous fields.

use super::Node;
use crate::context::Context;
use sanuki_core::tables::{Interpolation, Kind, Scalar};
use sanuki_core::{ComponentId, Micros, ObjectId, SyncedField, Value};

/// An interpolated field on its way to a new value.
pub(super) struct Glide {
    object: ObjectId,
    component: ComponentId,
    field: &'static SyncedField,
    from: Value,
    to: Value,
    began_at: Micros,
}

impl Node {
    pub(super) fn begin_glide(
        &mut self,
        cx: &Context,
        component: ComponentId,
        field: &'static SyncedField,
        to: &Value,
    ) {
        let glides = &mut self.receiver.glides;
        let current = glides
            .iter()
            .position(|glide| glide.component == component && std::ptr::eq(glide.field, field));
        if current.is_some_and(|current| glides[current].to == *to) {
            return;
        }
        if let Some(current) = current {
            glides.remove(current);
        }
        let (object, from) =
            (self.client.scene[component].object, self.client.load(component, field));
        if from != *to {
            glides.push(Glide { object, component, field, from, to: to.clone(), began_at: cx.now });
        }
    }

    /// Moves each interpolated field on by a frame. It takes one period to arrive.
    pub(super) fn glide(&mut self, cx: &mut Context) {
        for glide in std::mem::take(&mut self.receiver.glides) {
            // A new owner has the field to itself from now on.
            if self.client.session.owns(glide.object) {
                continue;
            }
            let progress =
                (cx.now - glide.began_at) as f64 / self.captures.continuous_period as f64;
            if progress >= 1.0 {
                self.write(cx, glide.component, glide.field, &glide.to);
            } else {
                self.write(cx, glide.component, glide.field, &glide.value_at(progress));
                self.receiver.glides.push(glide);
            }
        }
    }
}

impl Glide {
    fn value_at(&self, progress: f64) -> Value {
        let share = match self.field.table.interpolation {
            Some(Interpolation::Smooth) => progress * progress * (3.0 - 2.0 * progress),
            _ => progress,
        };
        let mix = |from: f64, to: f64| from + (to - from) * share;
        match (&self.from, &self.to) {
            (Value::Int(from), Value::Int(to)) => {
                Value::Int(from + mix(0.0, (to - from) as f64) as i128)
            }
            (Value::Float(from), Value::Float(to)) => Value::Float(mix(*from, *to)),
            (Value::Vector(from), Value::Vector(to)) => {
                let is_rotation = self.field.table.ty.kind == Kind::Scalar(Scalar::Quaternion);
                // A rotation takes the shorter way round, and keeps its unit length.
                let side = if is_rotation && dot(from, to) < 0.0 { -1.0 } else { 1.0 };
                let mixed = std::array::from_fn(|axis| {
                    mix(from[axis].into(), (to[axis] * side).into()) as f32
                });
                let length = if is_rotation {
                    dot(&mixed, &mixed).sqrt().max(f32::MIN_POSITIVE)
                } else {
                    1.0
                };
                Value::Vector(mixed.map(|component| component / length))
            }
            _ => self.to.clone(),
        }
    }
}

fn dot(a: &[f32; 4], b: &[f32; 4]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
