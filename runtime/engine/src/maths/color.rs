use super::EPSILON;
use crate::external;

/// A colour with channels from 0 to 1.
#[external(name = "UnityEngine.Color", kind = value)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

#[external]
impl Color {
    /// (1, 1, 1, 1).
    #[member(property = "white")]
    pub const WHITE: Self = Self::new(1.0, 1.0, 1.0, 1.0);

    /// (0, 0, 0, 1).
    #[member(property = "black")]
    pub const BLACK: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    /// (0, 0, 0, 0).
    #[member(property = "clear")]
    pub const CLEAR: Self = Self::new(0.0, 0.0, 0.0, 0.0);

    /// (1, 0, 0, 1).
    #[member(property = "red")]
    pub const RED: Self = Self::new(1.0, 0.0, 0.0, 1.0);

    /// (0, 1, 0, 1).
    #[member(property = "green")]
    pub const GREEN: Self = Self::new(0.0, 1.0, 0.0, 1.0);

    /// (0, 0, 1, 1).
    #[member(property = "blue")]
    pub const BLUE: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// (0, 1, 1, 1).
    #[member(property = "cyan")]
    pub const CYAN: Self = Self::new(0.0, 1.0, 1.0, 1.0);

    /// (1, 0, 1, 1).
    #[member(property = "magenta")]
    pub const MAGENTA: Self = Self::new(1.0, 0.0, 1.0, 1.0);

    /// (0.5, 0.5, 0.5, 1).
    #[member(property = "gray")]
    pub const GRAY: Self = Self::new(0.5, 0.5, 0.5, 1.0);

    /// Unity's yellow, which is a little warm.
    #[member(property = "yellow")]
    pub const YELLOW: Self = Self::new(1.0, 235.0 / 255.0, 4.0 / 255.0, 1.0);

    /// One with these components.
    #[member(constructor)]
    pub const fn new(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// The point `t` of the way from `a` to `b`, with `t` kept from 0 to 1.
    #[member(method = "Lerp")]
    pub fn lerp(a: Self, b: Self, t: f32) -> Self {
        a + (b - a) * t.clamp(0.0, 1.0)
    }

    /// The opaque colour with this hue, saturation and value, each from 0 to 1.
    #[member(method = "HSVToRGB")]
    pub fn hsv_to_rgb(hue: f32, saturation: f32, value: f32) -> Self {
        let channel = |offset: f32| {
            let sector = (offset + hue * 6.0).rem_euclid(6.0);
            value - value * saturation * sector.min(4.0 - sector).clamp(0.0, 1.0)
        };
        Self::new(channel(5.0), channel(3.0), channel(1.0), 1.0)
    }

    /// The same colour from bytes.
    #[member(static_of = "UnityEngine.Color32", conversion)]
    pub fn from_color32(bytes: Color32) -> Self {
        Self::new(bytes.r.into(), bytes.g.into(), bytes.b.into(), bytes.a.into()) / 255.0
    }

    #[member(operator = "*")]
    fn tinted(self, other: Self) -> Self {
        Self::of(self.glam() * other.glam())
    }

    #[member(operator = "+")]
    fn sum(self, other: Self) -> Self {
        Self::of(self.glam() + other.glam())
    }

    #[member(operator = "-")]
    fn difference(self, other: Self) -> Self {
        Self::of(self.glam() - other.glam())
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

/// A colour with channels from 0 to 255.
#[external(name = "UnityEngine.Color32", kind = value)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color32 {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity.
    pub a: u8,
}

#[external]
impl Color32 {
    /// One with these components.
    #[member(constructor)]
    pub const fn new(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// The nearest such colour.
    #[member(conversion)]
    pub fn from_color(color: Color) -> Self {
        let [r, g, b, a] = color
            .glam()
            .to_array()
            .map(|channel| (channel.clamp(0.0, 1.0) * 255.0).round_ties_even() as u8);
        Self { r, g, b, a }
    }
}
