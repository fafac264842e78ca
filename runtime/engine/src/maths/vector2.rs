use super::EPSILON;
use crate::{Vector3, external};

/// A point or direction on a plane.
#[external(name = "UnityEngine.Vector2", kind = value)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Vector2 {
    /// Right.
    pub x: f32,
    /// Up.
    pub y: f32,
}

#[external]
impl Vector2 {
    /// (0, 0).
    #[member(property = "zero")]
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// (1, 1).
    #[member(property = "one")]
    pub const ONE: Self = Self::new(1.0, 1.0);

    /// (1, 0).
    #[member(property = "right")]
    pub const RIGHT: Self = Self::new(1.0, 0.0);

    /// (0, 1).
    #[member(property = "up")]
    pub const UP: Self = Self::new(0.0, 1.0);

    /// One with these components.
    #[member(constructor)]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// Its length.
    #[member(property = "magnitude")]
    pub fn magnitude(self) -> f32 {
        self.glam().length()
    }

    /// The square of that.
    #[member(property = "sqrMagnitude")]
    pub fn sqr_magnitude(self) -> f32 {
        self.glam().length_squared()
    }

    /// The same direction with length 1, or zero if it is too short to have one.
    #[member(property = "normalized")]
    pub fn normalized(self) -> Self {
        if self.magnitude() > EPSILON { self / self.magnitude() } else { Self::ZERO }
    }

    /// The dot product.
    #[member(method = "Dot")]
    pub fn dot(a: Self, b: Self) -> f32 {
        a.glam().dot(b.glam())
    }

    /// The distance between two points.
    #[member(method = "Distance")]
    pub fn distance(a: Self, b: Self) -> f32 {
        (a - b).magnitude()
    }

    /// The point `t` of the way from `a` to `b`, with `t` kept from 0 to 1.
    #[member(method = "Lerp")]
    pub fn lerp(a: Self, b: Self, t: f32) -> Self {
        a + (b - a) * t.clamp(0.0, 1.0)
    }

    /// The product of each pair of components.
    #[member(method = "Scale")]
    pub fn scale(a: Self, b: Self) -> Self {
        Self::of(a.glam() * b.glam())
    }

    /// A step of at most `step` from `from` towards `to`.
    #[member(method = "MoveTowards")]
    pub fn move_towards(from: Self, to: Self, step: f32) -> Self {
        Self::flat(Vector3::move_towards(from.raised(), to.raised(), step))
    }

    /// The vector, shortened to `length` if it is longer.
    #[member(method = "ClampMagnitude")]
    pub fn clamp_magnitude(vector: Self, length: f32) -> Self {
        Self::flat(Vector3::clamp_magnitude(vector.raised(), length))
    }

    /// The angle between two directions, from 0 to 180.
    #[member(method = "Angle")]
    pub fn angle(a: Self, b: Self) -> f32 {
        Vector3::angle(a.raised(), b.raised())
    }

    fn raised(self) -> Vector3 {
        Vector3::new(self.x, self.y, 0.0)
    }

    fn flat(vector: Vector3) -> Self {
        Self::new(vector.x, vector.y)
    }

    #[member(operator = "+")]
    fn sum(self, other: Self) -> Self {
        Self::of(self.glam() + other.glam())
    }

    #[member(operator = "-")]
    fn difference(self, other: Self) -> Self {
        Self::of(self.glam() - other.glam())
    }

    #[member(operator = "-")]
    fn opposite(self) -> Self {
        Self::of(-self.glam())
    }

    #[member(operator = "*")]
    fn times(self, factor: f32) -> Self {
        Self::of(self.glam() * factor)
    }

    #[member(operator = "*")]
    fn multiple(factor: f32, of: Self) -> Self {
        of * factor
    }

    #[member(operator = "/")]
    fn over(self, divisor: f32) -> Self {
        Self::of(self.glam() / divisor)
    }

    #[member(operator = "==")]
    fn is_near(self, other: Self) -> bool {
        self.glam().distance_squared(other.glam()) < EPSILON * EPSILON
    }
}
