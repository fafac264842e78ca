use crate::{Vector3, external};
use glam::{EulerRot, Mat3, Quat};
use sanuki_core::Pose;

/// A rotation. The default is all zeros, as in C#, which is not [`Quaternion::IDENTITY`].
#[external(name = "UnityEngine.Quaternion", kind = value)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Quaternion {
    /// The first imaginary part.
    pub x: f32,
    /// The second.
    pub y: f32,
    /// The third.
    pub z: f32,
    /// The real part.
    pub w: f32,
}

/// Unity takes two rotations whose dot product is above this for one.
const NEAR: f32 = 1.0 - 1e-6;

#[external]
impl Quaternion {
    /// No rotation.
    #[member(property = "identity")]
    pub const IDENTITY: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    /// One with these components.
    #[member(constructor)]
    pub const fn new(x: f32, y: f32, z: f32, w: f32) -> Self {
        Self { x, y, z, w }
    }

    /// A turn about z, then about x, then about y.
    #[member(method = "Euler")]
    pub fn euler(x: f32, y: f32, z: f32) -> Self {
        Self::of(Quat::from_array(Pose::rotation_from_euler([x, y, z])))
    }

    /// Such angles for this rotation, each from 0 up to 360.
    #[member(property = "eulerAngles")]
    pub fn euler_angles(self) -> Vector3 {
        let (y, x, z) = self.normalized().glam().to_euler(EulerRot::YXZ);
        // Rounding noise just below zero would otherwise read as nearly a full turn.
        let [x, y, z] = [x, y, z]
            .map(f32::to_degrees)
            .map(|angle| if angle < -1e-4 { angle + 360.0 } else { angle.abs() });
        Vector3::new(x, y, z)
    }

    /// A turn about an axis, clockwise as seen from its tip.
    #[member(method = "AngleAxis")]
    pub fn angle_axis(degrees: f32, axis: Vector3) -> Self {
        axis.glam().try_normalize().map_or(Self::IDENTITY, |axis| {
            Self::of(Quat::from_axis_angle(axis, degrees.to_radians()))
        })
    }

    /// The rotation whose z axis is `forward`, with its y axis as near `up` as can be.
    #[member(method = "LookRotation")]
    pub fn look_rotation(forward: Vector3, up: Vector3) -> Self {
        let z = forward.normalized();
        match up.glam().cross(z.glam()).try_normalize() {
            Some(x) => Self::of(Quat::from_mat3(&Mat3::from_cols(x, z.glam().cross(x), z.glam()))),
            None => Self::from_to_rotation(Vector3::FORWARD, z),
        }
    }

    /// The shortest turn from one direction to another.
    #[member(method = "FromToRotation")]
    pub fn from_to_rotation(from: Vector3, to: Vector3) -> Self {
        let directions = from.glam().try_normalize().zip(to.glam().try_normalize());
        directions.map_or(Self::IDENTITY, |(from, to)| Self::of(Quat::from_rotation_arc(from, to)))
    }

    /// The opposite rotation.
    #[member(method = "Inverse")]
    pub fn inverse(rotation: Self) -> Self {
        Self::of(rotation.glam().conjugate())
    }

    /// The same rotation with length 1, or the identity if it has no length.
    #[member(property = "normalized")]
    pub fn normalized(self) -> Self {
        if self.glam().length() < f32::MIN_POSITIVE {
            Self::IDENTITY
        } else {
            Self::of(self.glam().normalize())
        }
    }

    /// The dot product.
    #[member(method = "Dot")]
    pub fn dot(a: Self, b: Self) -> f32 {
        a.glam().dot(b.glam())
    }

    /// The angle between two rotations, from 0 to 180.
    #[member(method = "Angle")]
    pub fn angle(a: Self, b: Self) -> f32 {
        let closeness = Self::dot(a, b).abs();
        if closeness > NEAR { 0.0 } else { (libm::acosf(closeness) * 2.0).to_degrees() }
    }

    /// The rotation `t` of the shorter way from `a` to `b`, at an even rate, with `t` kept from 0 to 1.
    #[member(method = "Slerp")]
    pub fn slerp(a: Self, b: Self, t: f32) -> Self {
        Self::of(a.normalized().glam().slerp(b.normalized().glam(), t.clamp(0.0, 1.0)))
    }

    /// The same, cheaper and less even.
    #[member(method = "Lerp")]
    pub fn lerp(a: Self, b: Self, t: f32) -> Self {
        Self::of(a.normalized().glam().lerp(b.normalized().glam(), t.clamp(0.0, 1.0)))
    }

    /// A turn of at most `degrees` from `from` towards `to`.
    #[member(method = "RotateTowards")]
    pub fn rotate_towards(from: Self, to: Self, degrees: f32) -> Self {
        let angle = Self::angle(from, to);
        if angle == 0.0 {
            to
        } else {
            Self::of(from.glam().slerp(to.glam(), (degrees / angle).min(1.0)))
        }
    }

    #[member(operator = "*")]
    fn after(self, first: Self) -> Self {
        Self::of(self.glam() * first.glam())
    }

    #[member(operator = "*")]
    fn turn(self, vector: Vector3) -> Vector3 {
        // Unity's formula, which differs from glam's unless the length is 1.
        let (axis, vector) = (self.glam().xyz(), vector.glam());
        let twice = axis.cross(vector) * 2.0;
        Vector3::of(vector + twice * self.w + axis.cross(twice))
    }

    #[member(operator = "==")]
    fn is_near(self, other: Self) -> bool {
        Self::dot(self, other) > NEAR
    }
}
