//! The packed numbers that the components use, for your own formats too. Each operation is rounded to
//! `f32` in the order that Udon does them, so the bytes are TSMP's.

use sanuki_engine::{Quaternion, Vector3};
use std::f32::consts::FRAC_1_SQRT_2 as REACH;

const TO_CODE: f32 = f32::from_bits(0x4534_F9A3);
const FROM_CODE: f32 = f32::from_bits(0x39B5_1044);
const LARGEST_CODE: f32 = 4_095.0;

/// A rotation in five bytes: which component is largest, and twelve bits for each of the others.
///
/// ```
/// # use {sanuki_engine::Quaternion, sanuki_tsmp::pack};
/// assert_eq!(pack::rotation(Quaternion::IDENTITY), [0x03, 0x20, 0x00, 0x02, 0x20]);
/// ```
pub fn rotation(Quaternion { x, y, z, w }: Quaternion) -> [u8; 5] {
    let parts = if [x, y, z, w] == [0.0; 4] { [0.0, 0.0, 0.0, 1.0] } else { [x, y, z, w] };
    let largest = (1..4)
        .fold(0, |best, axis| if parts[axis].abs() > parts[best].abs() { axis } else { best });
    let sign = if parts[largest] < 0.0 { -1.0 } else { 1.0 };
    let others = (0..4).filter(|&axis| axis != largest);
    let codes =
        others.map(|axis| ((parts[axis] * sign + REACH) * TO_CODE + 0.5).clamp(0.0, LARGEST_CODE));
    to_bytes(join(codes) << 2 | largest as u64)
}

/// The inverse of [`rotation`]. Any bytes will do.
pub fn unpack_rotation(bytes: [u8; 5]) -> Quaternion {
    let bits = from_bytes(bytes);
    let [a, b, c] = split(bits >> 2).map(|code| code * FROM_CODE - REACH);
    let mut parts = [(1.0 - a * a - b * b - c * c).max(0.0).sqrt(), a, b, c];
    parts[..=(bits & 3) as usize].rotate_left(1);
    let [x, y, z, w] = parts;
    Quaternion { x, y, z, w }
}

/// A vector in five bytes: twelve bits for its place between `least` and `most` on each axis.
pub fn vector(vector: Vector3, least: Vector3, most: Vector3) -> [u8; 5] {
    let codes = axes(vector).into_iter().zip(ranges(least, most)).map(|(value, (least, most))| {
        let share = if most > least { (value - least) / (most - least) } else { 0.0 };
        (share.clamp(0.0, 1.0) * LARGEST_CODE).round_ties_even()
    });
    to_bytes(join(codes))
}

/// The inverse of [`vector`].
pub fn unpack_vector(bytes: [u8; 5], least: Vector3, most: Vector3) -> Vector3 {
    let (codes, ranges) = (split(from_bytes(bytes)), ranges(least, most));
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let (least, most) = ranges[axis];
        least + (most - least) * (codes[axis] / LARGEST_CODE)
    });
    Vector3 { x, y, z }
}

fn axes(Vector3 { x, y, z }: Vector3) -> [f32; 3] {
    [x, y, z]
}

fn ranges(least: Vector3, most: Vector3) -> [(f32, f32); 3] {
    let (least, most) = (axes(least), axes(most));
    [0, 1, 2].map(|axis| {
        (least[axis], if most[axis] > least[axis] { most[axis] } else { least[axis] + 0.0001 })
    })
}

/// A NaN becomes 0.
fn join(codes: impl Iterator<Item = f32>) -> u64 {
    codes.zip([0, 12, 24]).map(|(code, shift)| (code as u64) << shift).sum()
}

fn split(bits: u64) -> [f32; 3] {
    [0, 12, 24].map(|shift| (bits >> shift & 0xFFF) as f32)
}

fn to_bytes(bits: u64) -> [u8; 5] {
    let [a, b, c, d, e, ..] = bits.to_le_bytes();
    [a, b, c, d, e]
}

fn from_bytes([a, b, c, d, e]: [u8; 5]) -> u64 {
    u64::from_le_bytes([a, b, c, d, e, 0, 0, 0])
}
