use crate::external;

/// Unity's functions of `f32`. They give the same bits on every machine, which `f32::sin` need not.
#[external(name = "UnityEngine.Mathf", kind = value)]
pub struct Mathf;

#[external]
impl Mathf {
    /// The smaller.
    #[member(method = "Min")]
    pub fn min(a: f32, b: f32) -> f32 {
        if a < b { a } else { b }
    }

    /// The larger.
    #[member(method = "Max")]
    pub fn max(a: f32, b: f32) -> f32 {
        if a > b { a } else { b }
    }

    /// The size.
    #[member(method = "Abs")]
    pub fn abs(value: f32) -> f32 {
        value.abs()
    }

    /// 1 for zero and above, and -1 below.
    #[member(method = "Sign")]
    pub fn sign(value: f32) -> f32 {
        if value >= 0.0 { 1.0 } else { -1.0 }
    }

    /// The value, kept between two bounds.
    #[member(method = "Clamp")]
    pub fn clamp(value: f32, least: f32, most: f32) -> f32 {
        if value < least {
            least
        } else if value > most {
            most
        } else {
            value
        }
    }

    /// The value, kept from 0 to 1.
    #[member(method = "Clamp01")]
    pub fn clamp01(value: f32) -> f32 {
        value.clamp(0.0, 1.0)
    }

    /// The value `t` of the way from `a` to `b`, with `t` kept from 0 to 1.
    #[member(method = "Lerp")]
    pub fn lerp(a: f32, b: f32, t: f32) -> f32 {
        a + (b - a) * Self::clamp01(t)
    }

    /// How far `value` is from `a` to `b`, from 0 to 1.
    #[member(method = "InverseLerp")]
    pub fn inverse_lerp(a: f32, b: f32, value: f32) -> f32 {
        if a == b { 0.0 } else { Self::clamp01((value - a) / (b - a)) }
    }

    /// As `lerp`, easing in and out.
    #[member(method = "SmoothStep")]
    pub fn smooth_step(a: f32, b: f32, t: f32) -> f32 {
        let t = Self::clamp01(t);
        let eased = t * t * (3.0 - 2.0 * t);
        b * eased + a * (1.0 - eased)
    }

    /// A step of at most `step` from `from` towards `to`.
    #[member(method = "MoveTowards")]
    pub fn move_towards(from: f32, to: f32, step: f32) -> f32 {
        if (to - from).abs() <= step { to } else { from + Self::sign(to - from) * step }
    }

    /// The value, wrapped to lie from 0 to `length`.
    #[member(method = "Repeat")]
    pub fn repeat(value: f32, length: f32) -> f32 {
        Self::clamp(value - (value / length).floor() * length, 0.0, length)
    }

    /// The value, bounced between 0 and `length`.
    #[member(method = "PingPong")]
    pub fn ping_pong(value: f32, length: f32) -> f32 {
        length - (Self::repeat(value, length * 2.0) - length).abs()
    }

    /// The shortest turn between two angles in degrees.
    #[member(method = "DeltaAngle")]
    pub fn delta_angle(from: f32, to: f32) -> f32 {
        let turn = Self::repeat(to - from, 360.0);
        if turn > 180.0 { turn - 360.0 } else { turn }
    }

    /// Whether two values differ by no more than rounding.
    #[member(method = "Approximately")]
    pub fn approximately(a: f32, b: f32) -> bool {
        (b - a).abs() < (1e-6 * a.abs().max(b.abs())).max(f32::from_bits(8))
    }

    /// The nearest whole number, or the even one of two.
    #[member(method = "RoundToInt")]
    pub fn round_to_int(value: f32) -> i32 {
        whole(value.round_ties_even())
    }

    /// The whole number at or below.
    #[member(method = "FloorToInt")]
    pub fn floor_to_int(value: f32) -> i32 {
        whole(value.floor())
    }

    /// The whole number at or above.
    #[member(method = "CeilToInt")]
    pub fn ceil_to_int(value: f32) -> i32 {
        whole(value.ceil())
    }

    /// The square root.
    #[member(method = "Sqrt")]
    pub fn sqrt(value: f32) -> f32 {
        value.sqrt()
    }

    /// A power.
    #[member(method = "Pow")]
    pub fn pow(base: f32, exponent: f32) -> f32 {
        libm::pow(base.into(), exponent.into()) as f32
    }

    /// The sine of an angle in radians.
    #[member(method = "Sin")]
    pub fn sin(radians: f32) -> f32 {
        libm::sin(radians.into()) as f32
    }

    /// Its cosine.
    #[member(method = "Cos")]
    pub fn cos(radians: f32) -> f32 {
        libm::cos(radians.into()) as f32
    }

    /// The angle of a point, in radians.
    #[member(method = "Atan2")]
    pub fn atan2(y: f32, x: f32) -> f32 {
        libm::atan2(y.into(), x.into()) as f32
    }
}

/// C#'s result beyond an `i32` depends on the player's processor.
#[track_caller]
fn whole(value: f32) -> i32 {
    assert!((i32::MIN as f32..i32::MAX as f32).contains(&value), "{value} does not fit an `i32`");
    value as i32
}
