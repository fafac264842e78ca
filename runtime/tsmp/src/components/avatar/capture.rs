//! Writes the poses of players. A root is sent only when it is new, has moved or is stale.

use super::packet::{COMPACT, HAS_FINGERS, HAS_ROOT, PoseMode, VERSION};
use crate::pack;
use crate::prelude::*;
use sanuki_core::{Avatar, Pose};
use std::collections::BTreeMap;

const ROOTS_PER_CAPTURE: usize = 16;
/// A root or a keep-alive is sent again after this many captures.
const STALE_AFTER: u16 = 30;
const LEAST_MOVE: f32 = 0.0025;
/// The dot product of two rotations half a degree apart.
const LEAST_TURN: f32 = 0.999_990_46;
const BODY: [u8; 22] =
    [0, 10, 17, 18, 5, 6, 7, 8, 54, 9, 11, 13, 15, 12, 14, 16, 1, 3, 19, 2, 4, 20];
/// The bones behind points 4 to 6, and how high above the player to put one that is missing.
const LOWER_POINTS: [(u8, f32); 3] = [(0, 1.0), (5, 0.05), (6, 0.05)];

/// What receivers have been told, by player.
#[derive(Clone, Default)]
pub(super) struct History {
    roots: BTreeMap<u16, (Place, u16)>,
    entries: BTreeMap<u16, u16>,
}

#[derive(Clone, Copy, Default)]
struct Place(Vector3, Quaternion);

impl Place {
    /// All zeros for what is not there, as VRChat gives.
    fn of(pose: Option<&Pose>) -> Self {
        pose.map_or(
            Self::default(),
            |&Pose { position: [a, b, c], rotation: [x, y, z, w], .. }| {
                Self(Vector3::new(a, b, c), Quaternion::new(x, y, z, w))
            },
        )
    }

    fn rotation_or(self, other: Quaternion) -> Quaternion {
        if Quaternion::dot(self.1, self.1) == 0.0 { other } else { self.1 }
    }

    fn write(self, out: &mut Vec<u8>) {
        self.0.write(out);
        out.extend(pack::rotation(self.1));
    }
}

impl History {
    /// Makes a packet, and notes what it tells.
    pub(super) fn capture(
        &mut self,
        players: &[(u16, &Avatar)],
        mode: PoseMode,
        has_fingers: bool,
        sequence: u16,
    ) -> Vec<u8> {
        let flags = if has_fingers { HAS_FINGERS } else { 0 }
            | if mode == PoseMode::HumanoidBones { COMPACT } else { 0 };
        let mut out = vec![VERSION, mode as u8, 0, flags];
        out.extend(sequence.to_le_bytes());
        let rooted = self.due_roots(players, sequence);
        for &(id, avatar) in players {
            let (origin, has_root) = (Place::of(Some(&avatar.pose)), rooted.contains(&id));
            if has_root {
                self.roots.insert(id, (origin, sequence));
            }
            let last_root = self.roots.get(&id).map_or(origin, |&(place, _)| place);
            let (count, records) = match mode {
                PoseMode::None => (0, Vec::new()),
                PoseMode::TrackingPoints => points(avatar, origin),
                PoseMode::HumanoidBones => bones(avatar, has_fingers, last_root.1),
            };
            let is_remembered = self
                .entries
                .get(&id)
                .is_some_and(|&last| sequence.wrapping_sub(last) < STALE_AFTER);
            if has_root || count > 0 || !is_remembered {
                self.entries.insert(id, sequence);
                out[2] += 1;
                out.extend(id.to_le_bytes());
                out.extend([count, 0, if has_root { HAS_ROOT } else { 0 }]);
                if has_root {
                    origin.write(&mut out);
                }
                out.extend(records);
            }
        }
        out
    }

    fn due_roots(&self, players: &[(u16, &Avatar)], sequence: u16) -> Vec<u16> {
        let mut due: Vec<u16> =
            players.iter().map(|&(id, _)| id).filter(|id| !self.roots.contains_key(id)).collect();
        let (later, first) =
            players.split_at(usize::from(sequence).checked_rem(players.len()).unwrap_or(0));
        let known = first
            .iter()
            .chain(later)
            .filter_map(|&(id, avatar)| Some((id, avatar, self.roots.get(&id)?)));
        for (id, avatar, &(last, sent_at)) in
            known.take(ROOTS_PER_CAPTURE.saturating_sub(due.len()))
        {
            let now = Place::of(Some(&avatar.pose));
            let has_moved = (now.0 - last.0).sqr_magnitude() > LEAST_MOVE * LEAST_MOVE
                || Quaternion::dot(now.1, last.1).abs() < LEAST_TURN;
            due.extend((has_moved || sequence.wrapping_sub(sent_at) >= STALE_AFTER).then_some(id));
        }
        due
    }
}

fn points(avatar: &Avatar, origin: Place) -> (u8, Vec<u8>) {
    let upper = [0, 1, 2].map(|point| Place::of(avatar.tracked.get(point)));
    let feet = Place::of(avatar.feet.as_ref().or(Some(&avatar.pose))).0;
    let lower = LOWER_POINTS.map(|(bone, height)| {
        let bone = Place::of(avatar.bones.get(&bone));
        Place(
            if bone.0.magnitude() < 1e-5 { feet + Vector3::UP * height } else { bone.0 },
            bone.rotation_or(origin.1),
        )
    });
    let mut out = Vec::new();
    for (id, place) in (1..).zip(upper.into_iter().chain(lower)) {
        out.push(id);
        place.write(&mut out);
    }
    (6, out)
}

fn bones(avatar: &Avatar, has_fingers: bool, root: Quaternion) -> (u8, Vec<u8>) {
    let (mut count, mut out) = (0, Vec::new());
    for id in BODY.into_iter().chain((24..=53).filter(|_| has_fingers)) {
        count += 1;
        out.push(id);
        out.extend(pack::rotation(Place::of(avatar.bones.get(&id)).rotation_or(root)));
    }
    (count, out)
}
