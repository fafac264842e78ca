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

use sanuki_engine::Quaternion;
use sanuki_wire::Cursor;

fn packed_rotation(cursor: &mut Cursor<'_>) -> Option<Quaternion> {
    cursor.array().map(crate::pack::unpack_rotation)
}

/// A value that is there only if `is_present`. The outer `None` means that it is cut short.
fn optional<T>(is_present: bool, read: impl FnOnce() -> Option<T>) -> Option<Option<T>> {
    if is_present { read().map(Some) } else { Some(None) }
}
