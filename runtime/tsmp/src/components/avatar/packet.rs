//! Reads the poses of players, in any of the format's four versions.

use super::super::{optional, packed_rotation};
use crate::prelude::*;

pub(super) const VERSION: u8 = 4;
pub(super) const MOST_PLAYERS: u8 = 80;
pub(super) const HAS_FINGERS: u8 = 0x01;
pub(super) const COMPACT: u8 = 0x02;
const HAS_NAMES: u8 = 0x04;
pub(super) const HAS_ROOT: u8 = 0x01;

/// How much of each player is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum PoseMode {
    /// Only where they are.
    None,
    /// Also the head, the hands, the hips and the feet.
    TrackingPoints,
    /// Also the rotations of their bones.
    #[default]
    HumanoidBones,
}

/// What went wrong with the last poses received, with TSMP's number for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AvatarError {
    /// There are over 80 entries.
    TooManyEntries = 1,
    /// An entry's head or root is cut short.
    ShortEntry = 2,
    /// Its name is.
    ShortName = 3,
    /// Its records are.
    ShortRecords = 4,
    /// There is no prefab to spawn.
    NoPrefab = 5,
    /// The prefab has no rig.
    NoRig = 7,
}

/// What a rig can hold a value for, in the order in which it writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Joint {
    Root,
    Point(u8),
    Bone(u8),
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(super) joint: Joint,
    pub(super) position: Option<Vector3>,
    pub(super) rotation: Option<Quaternion>,
}

pub(super) struct Entry {
    pub(super) player: u16,
    /// Whether the version tells a rig who it is.
    pub(super) names_player: bool,
    pub(super) name: Option<String>,
    pub(super) mode: u8,
    /// Where version 2 puts the hips.
    pub(super) anchor: Option<Vector3>,
    pub(super) records: Vec<Record>,
}

/// The entry at the cursor, given the packet's head.
pub(super) fn entry(
    cursor: &mut Cursor<'_>,
    [version, mode, _, flags, ..]: [u8; 6],
) -> Result<Entry, AvatarError> {
    use AvatarError::*;
    let is_compact = version > 1 && mode == PoseMode::HumanoidBones as u8 && flags & COMPACT != 0;
    let (player, count) = cursor.u16().zip(cursor.u8()).ok_or(ShortEntry)?;
    let mut entry = Entry {
        player,
        names_player: version > 2,
        name: None,
        mode,
        anchor: None,
        records: Vec::new(),
    };
    if entry.names_player {
        let name_length = cursor.u8().ok_or(ShortEntry)?;
        let has_root = version == 3 || cursor.u8().ok_or(ShortEntry)? & HAS_ROOT != 0;
        let root =
            optional(has_root, || cursor.get().zip(packed_rotation(cursor))).ok_or(ShortEntry)?;
        entry.records.extend(root.map(|(position, rotation)| Record {
            joint: Joint::Root,
            position: Some(position),
            rotation: Some(rotation),
        }));
        let mut name = String::new();
        name.read(cursor.bytes(name_length.into()).ok_or(ShortName)?);
        entry.name = (flags & HAS_NAMES != 0).then_some(name);
    } else {
        entry.anchor = optional(is_compact, || cursor.get()).ok_or(ShortEntry)?;
    }
    for _ in 0..count {
        let id = cursor.u8().ok_or(ShortRecords)?;
        let position = optional(!is_compact, || cursor.get()).ok_or(ShortRecords)?;
        let rotation = Some(packed_rotation(cursor).ok_or(ShortRecords)?);
        let joint = match (mode, id) {
            (1, 0) => Joint::Root,
            (1, 1..=6) => Joint::Point(id),
            (2, ..55) => Joint::Bone(id),
            _ => continue,
        };
        entry.records.push(Record { joint, position, rotation });
    }
    Ok(entry)
}
