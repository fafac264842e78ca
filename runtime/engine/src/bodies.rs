//! Components whose state is kept, and on which no physics or skinning runs.

use crate::{Quaternion, Vector3, external};

/// Keeps velocities, and moves nothing by itself.
#[external(name = "UnityEngine.Rigidbody")]
pub struct Rigidbody {
    /// Its velocity at first.
    #[inspector]
    velocity: Vector3,
    /// Its angular velocity at first.
    #[inspector]
    angular_velocity: Vector3,
}

#[external]
impl Rigidbody {
    /// In metres a second.
    #[member(property = "velocity")]
    pub fn velocity(&self) -> Vector3 {
        self.velocity
    }

    /// Sets that.
    #[member(property = "velocity")]
    pub fn set_velocity(&mut self, velocity: Vector3) {
        self.velocity = velocity;
    }

    /// In radians a second.
    #[member(property = "angularVelocity")]
    pub fn angular_velocity(&self) -> Vector3 {
        self.angular_velocity
    }

    /// Sets that.
    #[member(property = "angularVelocity")]
    pub fn set_angular_velocity(&mut self, velocity: Vector3) {
        self.angular_velocity = velocity;
    }

    /// Moves its object at once, where Unity waits for the next physics step.
    #[member(property = "position")]
    pub fn set_position(&mut self, position: Vector3) {
        self.at(self.transform()).set_position(position);
    }

    /// Turns its object, likewise.
    #[member(property = "rotation")]
    pub fn set_rotation(&mut self, rotation: Quaternion) {
        self.at(self.transform()).set_rotation(rotation);
    }
}

/// Keeps the weights of a mesh's blend shapes.
#[external(name = "UnityEngine.SkinnedMeshRenderer")]
pub struct SkinnedMeshRenderer {
    /// One weight for each shape, usually from 0 to 100.
    #[inspector]
    pub blend_shapes: Vec<f32>,
}

#[external]
impl SkinnedMeshRenderer {
    /// A shape's weight. An index out of range is a fault.
    #[member(method = "GetBlendShapeWeight")]
    pub fn blend_shape_weight(&self, index: i32) -> f32 {
        self.blend_shapes[index as usize]
    }

    /// Sets that.
    #[member(method = "SetBlendShapeWeight")]
    pub fn set_blend_shape_weight(&mut self, index: i32, weight: f32) {
        self.blend_shapes[index as usize] = weight;
    }
}
