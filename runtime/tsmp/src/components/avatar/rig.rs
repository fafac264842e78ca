use super::packet::{Entry, Joint, Record};
use crate::components::glide;
use crate::prelude::*;

/// The bones that points 1 to 6 stand for.
const POINT_BONES: [u8; 6] = [10, 17, 18, 0, 5, 6];

/// The transforms of one pooled avatar. It holds the last values received, and writes them each frame.
#[external(name = "K13A.TSMP.Udon.TSMPNetworkVrchatAvatarPoseRig", kind = behaviour)]
pub struct AvatarRig {
    /// What follows the player's origin. The default is its own transform.
    #[inspector]
    root: Option<Link<Transform>>,
    /// The head, the left and right hands, the hips, and the left and right feet.
    #[inspector]
    pub points: Vec<Option<Link<Transform>>>,
    /// The bones, by Unity's numbers.
    #[inspector]
    pub bones: Vec<Option<Link<Transform>>>,

    /// The player whom it shows.
    pub player_id: Option<u16>,
    /// Their name, if the sender gives one.
    pub player_name: String,
    mode: u8,
    held: Vec<Held>,
}

#[derive(Clone, Copy)]
struct Held {
    value: Record,
    target: Record,
}

#[external]
impl AvatarRig {
    fn transform_of(&self, joint: Joint) -> Option<Link<Transform>> {
        let point = |position: usize| *self.points.get(position)?;
        let found = match joint {
            Joint::Root => self.root.or(Some(self.transform())),
            Joint::Point(id) => point(usize::from(id) - 1),
            Joint::Bone(id) => (self.bones.get(usize::from(id)).copied().flatten())
                .or_else(|| point(POINT_BONES.iter().position(|&bone| bone == id)?)),
        };
        found.filter(|&transform| self.is_valid(transform))
    }

    pub(super) fn forget(&mut self) {
        self.held.clear();
    }

    pub(super) fn take(&mut self, entry: Entry, glides: bool) {
        let player = if entry.names_player { Some(entry.player) } else { self.player_id };
        if (
            std::mem::replace(&mut self.player_id, player),
            std::mem::replace(&mut self.mode, entry.mode),
        ) != (player, entry.mode)
        {
            self.forget();
        }
        if let Some(name) = entry.name {
            self.player_name = name;
        }
        if let Some(position) = entry.anchor {
            let hips = self.transform_of(Joint::Bone(0)).map_or(Joint::Root, |_| Joint::Bone(0));
            self.write(Record { joint: hips, position: Some(position), rotation: None });
            self.hold(
                Record { joint: Joint::Root, position: Some(position), rotation: None },
                glides,
            );
        }
        for record in entry.records {
            self.hold(record, glides);
            if !glides {
                self.write(record);
            }
        }
    }

    fn hold(&mut self, record: Record, glides: bool) {
        let nothing = Record { position: None, rotation: None, ..record };
        if self.held.iter().all(|held| held.value.joint != record.joint) {
            // Bones stay in the order in which they first came.
            let place = self
                .held
                .partition_point(|held| held.value.joint.min(Joint::Bone(0)) <= record.joint);
            self.held.insert(place, Held { value: nothing, target: nothing });
        }
        let Some(held) = self.held.iter_mut().find(|held| held.value.joint == record.joint) else {
            return;
        };
        let into = if glides { &mut held.target } else { &mut held.value };
        (into.position, into.rotation) =
            (record.position.or(into.position), record.rotation.or(into.rotation));
        if !glides {
            held.target = nothing;
        }
    }

    fn write(&mut self, Record { joint, position, rotation }: Record) {
        let Some(transform) = self.transform_of(joint) else { return };
        let mut transform = self.at(transform);
        position.into_iter().for_each(|position| transform.set_position(position));
        rotation.into_iter().for_each(|rotation| transform.set_rotation(rotation));
    }

    /// Moves each held value `step` of the way to its target, and writes them all.
    pub(super) fn advance(&mut self, step: f32) {
        for position in 0..self.held.len() {
            let Held { mut value, mut target } = self.held[position];
            let Some(now) = self.transform_of(value.joint).map(|transform| self.peek(transform))
            else {
                continue;
            };
            let is_near = target.position.is_none_or(|to| {
                let moved = *value.position.insert(glide(
                    value.position.unwrap_or_else(|| now.position()),
                    to,
                    step,
                ));
                (moved - to).sqr_magnitude() <= 1e-6
            });
            let is_aligned = target.rotation.is_none_or(|to| {
                let turned = *value.rotation.insert(Quaternion::slerp(
                    value.rotation.unwrap_or_else(|| now.rotation()),
                    to,
                    step,
                ));
                Quaternion::dot(turned, to).abs() >= 0.99995
            });
            // A bone's two halves finish separately, and any other's together.
            let is_bone = matches!(value.joint, Joint::Bone(_));
            if is_near && (is_bone || is_aligned) {
                value.position = target.position.take().or(value.position);
            }
            if is_aligned && (is_bone || is_near) {
                value.rotation = target.rotation.take().or(value.rotation);
            }
            self.held[position] = Held { value, target };
            self.write(value);
        }
    }
}
