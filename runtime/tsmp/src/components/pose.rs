use super::{glide, optional, packed_rotation, swing};
use crate::pack;
use crate::prelude::*;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const VERSION: u8 = 4;
const PARENT_LOCAL: u8 = 0x01;
const HAS_ROOT: u8 = 0x02;
const ANIMATOR_LOCAL: u8 = 0x04;
const WORLD_ROOT: u8 = 0x08;

const BONES: u8 = 55;
const HIPS: u8 = 0;
/// The left hand and its fingers, then the right.
const HANDS: [(u8, RangeInclusive<u8>); 2] = [(17, 24..=38), (18, 39..=53)];

/// The space of a pose's root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum RootSpace {
    /// Relative to the animator.
    #[default]
    Local,
    /// The world's.
    World,
}

/// Sends the rotations of chosen humanoid bones, and the place of the hips.
#[external(name = "K13A.TSMP.Udon.TSMPNetworkHumanoidPoseSync", kind = behaviour, extends = NetworkBehaviour)]
pub struct HumanoidPoseSync {
    /// The animator whose `bones` are the rig. The default is the one on its own object.
    #[inspector]
    pub animator: Option<Link<Animator>>,
    /// The bones to send or to take, by Unity's numbers. The default is all but the eyes and the jaw.
    #[inspector]
    #[init(default_bones())]
    pub bone_ids: Vec<i32>,
    /// Whether a chosen hand brings its fingers.
    #[inspector]
    #[init(true)]
    include_finger_bones: bool,
    /// The space of the hips.
    #[inspector]
    root_sync_space: RootSpace,
    /// Nothing at or below these is sent.
    #[inspector]
    excluded_send_bone_roots: Vec<Link<Transform>>,
    /// Whether a receiver updates the fingers of one hand at a time.
    #[inspector]
    alternate_hand_updates: bool,
    /// Whether that goes for the hand itself.
    #[inspector]
    alternate_include_wrists: bool,

    #[trans_sync(key = "humanoid.pose")]
    packed: Vec<u8>,
    /// Local rotations.
    targets: BTreeMap<u8, Quaternion>,
    root_target: Option<Root>,
    /// The chosen bones as of the last pose, and the mode then.
    last_rig: (Vec<(u8, Link<Transform>)>, ReceiveMode),
    last_animator: Option<Link<Animator>>,
    last_bones: Vec<Option<Link<Transform>>>,
    poses_taken: usize,
    snaps_next: bool,
}

fn default_bones() -> Vec<i32> {
    let (left, right) = ([0, 7, 8, 54, 9, 10, 11, 13, 15, 17], [12, 14, 16, 18]);
    left.into_iter()
        .chain(24..=38)
        .chain(right)
        .chain(39..=53)
        .chain([1, 3, 5, 19, 2, 4, 6, 20])
        .collect()
}

struct Packet {
    flags: u8,
    bones: Vec<(u8, Quaternion)>,
    root: Option<Root>,
}

#[derive(Clone, Copy)]
struct Root {
    flags: u8,
    position: Vector3,
    rotation: Option<Quaternion>,
}

fn parse(bytes: &[u8]) -> Option<Packet> {
    let mut cursor = Cursor(bytes);
    let [version @ 1..=VERSION, flags @ ..0x10, count @ ..=BONES, 0] = cursor.array()? else {
        return None;
    };
    let mut bones: Vec<(u8, Quaternion)> = Vec::new();
    for _ in 0..count {
        let id =
            cursor.u8().filter(|&id| id < BONES && bones.iter().all(|(other, _)| *other != id))?;
        bones.push((id, packed_rotation(&mut cursor)?));
    }
    let root = optional(flags & HAS_ROOT != 0, || {
        let mut raw = cursor;
        let is_finite =
            (0..3).all(|_| raw.u32().is_some_and(|bits| f32::from_bits(bits).is_finite()));
        let position = cursor.get().filter(|_| is_finite && version > 1)?;
        Some(Root {
            flags,
            position,
            rotation: optional(version == VERSION, || packed_rotation(&mut cursor))?,
        })
    })?;
    cursor.0.is_empty().then_some(Packet { flags, bones, root })
}

#[external]
impl HumanoidPoseSync {
    /// Drops what it is gliding towards, and makes it jump to the next pose.
    #[member(method = "ResetReceiveState")]
    pub fn reset_receive_state(&mut self) {
        self.drop_targets();
        (self.poses_taken, self.snaps_next) = (0, true);
    }

    fn drop_targets(&mut self) {
        (self.targets, self.root_target) = (BTreeMap::new(), None);
    }

    fn bone(&self, id: u8) -> Option<Link<Transform>> {
        let bone = (*self.at(self.or_own(self.animator)?).bones.get(usize::from(id))?)?;
        self.is_valid(bone).then_some(bone)
    }

    /// The chosen bones that the rig has, in the order in which they are sent.
    fn rig(&self) -> Vec<(u8, Link<Transform>)> {
        let mut ids: Vec<u8> = self.bone_ids.iter().filter_map(|&id| id.try_into().ok()).collect();
        for (hand, fingers) in HANDS {
            if !(self.include_finger_bones && ids.contains(&hand)) {
                ids.retain(|id| !fingers.contains(id));
            } else if !(ids.contains(fingers.start()) && ids.contains(fingers.end())) {
                ids.extend(fingers);
            }
        }
        let mut is_taken = [false; BONES as usize];
        ids.retain(|&id| {
            is_taken.get_mut(usize::from(id)).is_some_and(|taken| !std::mem::replace(taken, true))
        });
        ids.into_iter().filter_map(|id| Some((id, self.bone(id)?))).collect()
    }

    /// The animator's place in the world.
    fn origin(&self) -> Option<(Vector3, Quaternion)> {
        let transform = self.at(self.at(self.or_own(self.animator)?).transform());
        Some((transform.position(), transform.rotation()))
    }

    /// A transform and those above it.
    fn lineage(&self, transform: Link<Transform>) -> Vec<Link<Transform>> {
        std::iter::successors(Some(transform), |&below| self.at(below).parent()).collect()
    }

    #[overrides]
    fn before_encode(&mut self) {
        let Some((position, rotation)) = self.origin() else {
            return self.packed = vec![VERSION, PARENT_LOCAL, 0, 0];
        };
        let (inverse, hips) = (Quaternion::inverse(rotation), self.bone(HIPS));
        let mut excluded = self.excluded_send_bone_roots.clone();
        excluded.retain(|&root| {
            self.is_valid(root) && hips.is_some_and(|hips| self.lineage(root)[1..].contains(&hips))
        });
        let mut rig = self.rig();
        rig.retain(|&(_, bone)| {
            excluded.is_empty() || !self.lineage(bone).iter().any(|above| excluded.contains(above))
        });

        let mut out = vec![VERSION, ANIMATOR_LOCAL, rig.len() as u8, 0];
        for (id, bone) in rig {
            out.push(id);
            out.extend(pack::rotation(inverse * self.peek(bone).rotation()));
        }
        if let Some(hips) = hips.map(|hips| self.peek(hips)) {
            let (flags, position, rotation) = match self.root_sync_space {
                RootSpace::Local => {
                    (HAS_ROOT, inverse * (hips.position() - position), inverse * hips.rotation())
                }
                RootSpace::World => (HAS_ROOT | WORLD_ROOT, hips.position(), hips.rotation()),
            };
            out[1] |= flags;
            position.write(&mut out);
            out.extend(pack::rotation(rotation));
        }
        self.packed = out;
    }

    #[overrides]
    fn on_variable_received(&mut self) {
        let Some(Packet { flags, bones, root }) = parse(&self.packed) else {
            return self.conclude(Outcome::Rejected);
        };
        self.follow_animator();
        let rig = (self.rig(), self.receive_interpolation());
        if std::mem::replace(&mut self.last_rig, rig.clone()) != rig {
            self.poses_taken = 0;
        }
        let resting = self.resting_bones();
        self.poses_taken += 1;
        self.targets
            .retain(|id, _| resting.contains(id) && bones.iter().any(|(listed, _)| listed == id));

        let glides = self.glides() && !self.snaps_next;
        // With both flags, a jump goes by the animator and a glide by the parent.
        let flags = if glides && flags & PARENT_LOCAL != 0 { PARENT_LOCAL } else { flags };
        let turn =
            self.origin().filter(|_| flags & ANIMATOR_LOCAL != 0).map(|(_, rotation)| rotation);
        let is_local = turn.is_none() && flags & PARENT_LOCAL != 0;
        let taken: Vec<_> = (bones.into_iter().filter(|(id, _)| !resting.contains(id)))
            .filter_map(|(id, rotation)| {
                let &(_, bone) = rig.0.iter().find(|(chosen, _)| *chosen == id)?;
                Some((id, bone, turn.map_or(rotation, |turn| turn * rotation)))
            })
            .collect();
        self.snaps_next &= taken.is_empty() && root.is_none();
        if glides {
            self.aim(taken, is_local, root);
        } else {
            self.drop_targets();
            for (_, bone, rotation) in taken {
                if is_local {
                    self.at(bone).set_local_rotation(rotation)
                } else {
                    self.at(bone).set_rotation(rotation)
                }
            }
            self.approach_root(root, 1.0);
        }
        self.conclude(Outcome::Applied);
    }

    /// After the first pose, the right hand rests, then the left, and so on.
    fn resting_bones(&self) -> Vec<u8> {
        if !self.alternate_hand_updates || self.poses_taken == 0 {
            return Vec::new();
        }
        let (hand, fingers) = HANDS[self.poses_taken % 2].clone();
        fingers.chain(self.alternate_include_wrists.then_some(hand)).collect()
    }

    /// Turns each rotation into a local one, as it will be once the bones above it have arrived.
    fn aim(
        &mut self,
        mut taken: Vec<(u8, Link<Transform>, Quaternion)>,
        is_local: bool,
        root: Option<Root>,
    ) {
        self.root_target = root;
        let hips = self.bone(HIPS).zip(root).and_then(|(hips, root)| {
            let parent = self
                .peek(hips)
                .parent()
                .map_or(Quaternion::IDENTITY, |parent| self.peek(parent).rotation());
            let through_parent = root.rotation.map(|rotation| parent * rotation);
            Some((hips, self.root_in_world(root).map_or(through_parent, |(_, rotation)| rotation)?))
        });
        if root.is_some_and(|root| root.rotation.is_some()) {
            taken.retain(|&(id, ..)| id != HIPS);
        }
        let ends: BTreeMap<_, _> =
            taken.iter().map(|&(_, bone, rotation)| (bone, rotation)).chain(hips).collect();
        for (id, bone, rotation) in taken {
            let above = self.lineage(bone).split_off(1);
            let now =
                above.first().filter(|_| !is_local).map(|&parent| self.peek(parent).rotation());
            let parent = now.map(|now| {
                match above.iter().find_map(|ancestor| ends.get_key_value(ancestor)) {
                    Some((&ancestor, &end)) => {
                        end * Quaternion::inverse(self.peek(ancestor).rotation()) * now
                    }
                    None => now,
                }
            });
            self.targets.insert(
                id,
                parent.map_or(rotation, |parent| Quaternion::inverse(parent) * rotation),
            );
        }
    }

    /// `None` if it was sent relative to the hips' parent.
    fn root_in_world(
        &self,
        Root { flags, position, rotation }: Root,
    ) -> Option<(Vector3, Option<Quaternion>)> {
        if flags & WORLD_ROOT != 0 {
            return Some((position, rotation));
        }
        let (origin, turn) = self.origin().filter(|_| flags & ANIMATOR_LOCAL != 0)?;
        Some((origin + turn * position, rotation.map(|rotation| turn * rotation)))
    }

    fn approach_root(&mut self, root: Option<Root>, step: f32) {
        let Some((root, hips)) = root.zip(self.bone(HIPS)) else { return };
        let in_world = self.root_in_world(root);
        let mut hips = self.at(hips);
        let towards = |from: (Vector3, Quaternion),
                       (position, rotation): (Vector3, Option<Quaternion>)| {
            (glide(from.0, position, step), swing(from.1, rotation.unwrap_or(from.1), step))
        };
        if let Some(target) = in_world {
            let (position, rotation) = towards((hips.position(), hips.rotation()), target);
            hips.set_position_and_rotation(position, rotation);
        } else {
            let (position, rotation) = towards(
                (hips.local_position(), hips.local_rotation()),
                (root.position, root.rotation),
            );
            hips.set_local_position(position);
            hips.set_local_rotation(rotation);
        }
    }

    fn follow_animator(&mut self) {
        let animator = self.or_own(self.animator);
        let bones = animator.map(|animator| self.peek(animator).bones.clone()).unwrap_or_default();
        if (animator, &bones) != (self.last_animator, &self.last_bones) {
            (self.last_animator, self.last_bones) = (animator, bones);
            self.drop_targets();
        }
    }

    #[overrides]
    fn late_update(&mut self) {
        self.follow_animator();
        if !self.glides() {
            return;
        }
        let step = self.interpolation_step();
        for (id, target) in self.targets.clone() {
            if let Some(bone) = self.bone(id) {
                let rotation = Quaternion::slerp(self.peek(bone).local_rotation(), target, step);
                self.at(bone).set_local_rotation(rotation);
            }
        }
        self.approach_root(self.root_target, step);
    }

    #[overrides]
    fn on_disable(&mut self) {
        self.poses_taken = 0;
    }
}
