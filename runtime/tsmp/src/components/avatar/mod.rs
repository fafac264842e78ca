mod capture;
mod packet;
mod rig;

pub use packet::{AvatarError, PoseMode};
pub use rig::{AvatarRig, TsAvatarRig};

use crate::prelude::*;
use capture::History;
use packet::{MOST_PLAYERS, VERSION};

/// A slot that has not been in a packet for this many seconds is freed.
const RETIRE_AFTER: f64 = 3.0;
/// But not for this many after a join or a departure.
const GRACE: f64 = 5.0;

/// Sends the poses of the players in the instance, and shows received ones on a pool of avatars.
#[external(name = "K13A.TSMP.Udon.TSMPNetworkVrchatAvatarPoseSync", kind = behaviour, extends = NetworkBehaviour)]
pub struct AvatarPoseSync {
    /// How much of each player is sent.
    #[inspector]
    pose_mode: PoseMode,
    /// Whether fingers are among the bones.
    #[inspector]
    include_finger_bones: bool,
    /// The most players to send or to show, from 1 to 80.
    #[inspector]
    #[init(16)]
    max_players: u8,
    /// What is copied for each slot. It has an [`AvatarRig`].
    #[inspector]
    avatar_prefab: Option<Link<GameObject>>,
    /// The parent of the copies. Nothing below it takes part in setup.
    #[inspector]
    avatar_pool_root: Option<Link<Transform>>,

    #[trans_sync(key = "vrchat.avatar_pose", on_sent = commit)]
    packed: Vec<u8>,
    sequence: u16,
    history: History,
    /// What the history becomes if the last capture is sent.
    draft: Option<History>,
    slots: Vec<Slot>,
    keeps_slots_until: f64,
    /// What went wrong with the last packet.
    pub last_error: Option<AvatarError>,
    /// How many of its entries were shown.
    pub decoded_players: u8,
    /// How many found no slot.
    pub failed_slots: u8,
}

#[derive(Clone, Copy)]
struct Slot {
    avatar: Link<GameObject>,
    rig: Link<AvatarRig>,
    /// The player in it, and when they were last in a packet.
    tenant: Option<(u16, f64)>,
}

#[external]
impl AvatarPoseSync {
    /// The rig in a slot, unless the slot is free.
    pub fn rig_in_slot(&self, slot: usize) -> Option<Link<AvatarRig>> {
        self.slots.get(slot).filter(|slot| slot.tenant.is_some()).map(|slot| slot.rig)
    }

    fn capacity(&self) -> usize {
        self.max_players.clamp(1, MOST_PLAYERS).into()
    }

    #[overrides]
    fn before_encode(&mut self) {
        let members = self
            .client()
            .session
            .members
            .iter()
            .filter(|member| member.listed)
            .take(self.capacity());
        let players: Vec<_> = members
            .filter_map(|member| Some((member.id.0.try_into().ok()?, &member.avatar)))
            .collect();
        let mut draft = self.history.clone();
        let packed =
            draft.capture(&players, self.pose_mode, self.include_finger_bones, self.sequence);
        (self.packed, self.draft, self.sequence) =
            (packed, Some(draft), self.sequence.wrapping_add(1));
    }

    fn commit(&mut self) {
        if let Some(draft) = self.draft.take() {
            self.history = draft;
        }
    }

    #[overrides]
    fn on_variable_received(&mut self) {
        let packed = self.packed.clone();
        let outcome = self.show(Cursor(&packed));
        self.conclude(outcome);
    }

    fn show(&mut self, mut cursor: Cursor<'_>) -> Outcome {
        let Some(head @ [version, _, count, ..]) = cursor.array::<6>() else {
            return Outcome::Ignored;
        };
        (self.last_error, self.decoded_players, self.failed_slots) = (None, 0, 0);
        if !(1..=VERSION).contains(&version) {
            return Outcome::Rejected;
        } else if count > MOST_PLAYERS {
            self.last_error = Some(AvatarError::TooManyEntries);
            return Outcome::Rejected;
        }
        for _ in 0..count {
            let entry = match packet::entry(&mut cursor, head) {
                Ok(entry) => entry,
                Err(error) => {
                    self.last_error = Some(error);
                    return Outcome::Partial;
                }
            };
            let glides = self.glides();
            match self.seat(entry.player) {
                Some(rig) => {
                    self.at(rig).take(entry, glides);
                    self.decoded_players += 1;
                }
                None => self.failed_slots += 1,
            }
        }
        Outcome::Applied
    }

    /// The player's slot, or else the lowest free one.
    fn seat(&mut self, player: u16) -> Option<Link<AvatarRig>> {
        self.slots = self.slots.iter().copied().filter(|slot| self.is_valid(slot.rig)).collect();
        let find =
            |wanted| self.slots.iter().position(|slot| slot.tenant.map(|(id, _)| id) == wanted);
        let position = find(Some(player)).or(find(None)).or_else(|| self.spawn())?;
        self.slots[position].tenant = Some((player, self.time_as_double()));
        let Slot { avatar, rig, .. } = self.slots[position];
        self.at(avatar).set_active(true);
        Some(rig)
    }

    fn spawn(&mut self) -> Option<usize> {
        if self.slots.len() >= self.capacity() {
            return None;
        }
        let prefab = self.avatar_prefab.filter(|&prefab| self.is_valid(prefab));
        let Some(prefab) = prefab.filter(|&prefab| {
            self.peek(prefab).get_component_in_children::<AvatarRig>(true).is_some()
        }) else {
            self.last_error = Some(prefab.map_or(AvatarError::NoPrefab, |_| AvatarError::NoRig));
            return None;
        };
        let (avatar, parent) =
            (self.instantiate(prefab), self.avatar_pool_root.filter(|&root| self.is_valid(root)));
        let (transform, rig) =
            (self.peek(avatar).transform(), self.peek(avatar).get_component_in_children(true)?);
        self.at(transform).set_parent(parent, false);
        self.slots.push(Slot { avatar, rig, tenant: None });
        Some(self.slots.len() - 1)
    }

    #[overrides]
    fn late_update(&mut self) {
        let (now, step) = (self.time_as_double(), self.interpolation_step());
        for (position, Slot { avatar, rig, tenant }) in self.slots.clone().into_iter().enumerate() {
            match tenant.filter(|_| self.is_valid(rig)) {
                Some((_, seen_at))
                    if now - seen_at > RETIRE_AFTER && now >= self.keeps_slots_until =>
                {
                    self.slots[position].tenant = None;
                    self.at(rig).forget();
                    self.at(avatar).set_active(false);
                }
                Some(_) => self.at(rig).advance(step),
                None => {}
            }
        }
    }

    #[overrides]
    fn on_player_joined(&mut self, _player: Player) {
        self.start_over();
    }

    #[overrides]
    fn on_player_left(&mut self, _player: Player) {
        self.start_over();
    }

    fn start_over(&mut self) {
        (self.history, self.draft, self.keeps_slots_until) =
            (History::default(), None, self.time_as_double() + GRACE);
    }
}
