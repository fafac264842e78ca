//! Unity's maths, on glam. Space is left-handed with y up, angles are in degrees, `lerp` clamps, and
//! `==` on vectors, rotations and colours allows for rounding.

mod color;
mod mathf;
mod quaternion;
mod vector2;
mod vector3;
mod vector4;

pub use color::{Color, Color32};
pub use mathf::Mathf;
pub use quaternion::Quaternion;
pub use vector2::Vector2;
pub use vector3::Vector3;
pub use vector4::Vector4;

/// Unity takes a vector shorter than this for zero.
const EPSILON: f32 = 1e-5;

macro_rules! on_glam {
    ($($name:ident $glam:ident { $($field:ident),* })*) => {$(
        impl $name {
            pub(crate) fn glam(self) -> glam::$glam {
                glam::$glam::from_array([$(self.$field),*])
            }

            pub(crate) fn of(value: glam::$glam) -> Self {
                let [$($field),*] = value.to_array();
                Self { $($field),* }
            }
        }
    )*};
}

on_glam! {
    Vector2 Vec2 { x, y }
    Vector3 Vec3 { x, y, z }
    Vector4 Vec4 { x, y, z, w }
    Quaternion Quat { x, y, z, w }
    Color Vec4 { r, g, b, a }
}
