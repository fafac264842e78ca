//! The eight built-in components. Each packs one `Vec<u8>`, but for the toggle and the canvas.

mod animator;
mod avatar;
mod blend_shapes;
mod debug;
mod pose;
mod timeline;
mod toggle;
mod transform;

pub use animator::{AnimatorSync, ParameterType, TsAnimatorSync};
pub use avatar::{AvatarError, AvatarPoseSync, AvatarRig, PoseMode, TsAvatarPoseSync, TsAvatarRig};
pub use blend_shapes::{BlendShapesSync, TsBlendShapesSync};
pub use debug::{DebugCanvas, TsDebugCanvas};
pub use pose::{HumanoidPoseSync, RootSpace, TsHumanoidPoseSync};
pub use timeline::{Build, TimelineSync, TsTimelineSync};
pub use toggle::{ObjectToggle, TsObjectToggle};
pub use transform::{Compression, TransformSync, TsTransformSync};

use sanuki_engine::{Quaternion, Vector3};
use sanuki_wire::Cursor;

fn packed_rotation(cursor: &mut Cursor<'_>) -> Option<Quaternion> {
    cursor.array().map(crate::pack::unpack_rotation)
}

/// A value that is there only if `is_present`. The outer `None` means that it is cut short.
fn optional<T>(is_present: bool, read: impl FnOnce() -> Option<T>) -> Option<Option<T>> {
    if is_present { read().map(Some) } else { Some(None) }
}

/// `step` of the way. It jumps where the way is too long for an `f32`, which would leave a NaN for good.
fn glide(from: Vector3, to: Vector3, step: f32) -> Vector3 {
    let near = Vector3::lerp(from, to, step);
    if step < 1.0 && [near.x, near.y, near.z].iter().all(|part| part.is_finite()) {
        near
    } else {
        to
    }
}

/// The same for rotations. One too long to normalise is no rotation, and is ignored.
fn swing(from: Quaternion, to: Quaternion, step: f32) -> Quaternion {
    match Quaternion::dot(to, to).is_finite() {
        true if step < 1.0 => Quaternion::slerp(from, to, step),
        true => to,
        false => from,
    }
}
