//! What VRChat keeps for each account, and gives back when its player has joined.

use super::Relay;
use crate::Point;
use crate::context::Context;
use crate::message::{Control, Due, RelayDue, Restored, Seat};
use crate::node::Node;
use crate::snapshot::Snapshot;
use sanuki_core::{ObjectId, PlayerData, Value};
use sanuki_engine::EnablePersistence;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Account {
    pub(crate) data: Arc<PlayerData>,
    /// The synced fields of its objects, by their places among a player's copies.
    objects: BTreeMap<u32, Rc<[Value]>>,
}

/// The bytes that a save takes, or `None` if they are over the quota even when they are compressed.
pub(crate) fn saved_size(saved: &impl std::fmt::Debug) -> Option<u32> {
    const QUOTA_BYTES: usize = 100 * 1_024;
    let text = format!("{saved:?}");
    let bytes = match text.len() {
        small @ ..1_024 => small,
        _ => miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 6).len(),
    };
    (bytes <= QUOTA_BYTES).then_some(bytes as u32)
}

impl Relay {
    /// A client has loaded.
    pub(crate) fn restore_later(cx: &mut Context, seat: Seat) {
        let wait = if cx.layout.persists {
            cx.dice.within(Point::RestoreWait, cx.profile.restore)
        } else {
            0
        };
        cx.agenda.add(cx.now + wait, Due::Relay(RelayDue::Restore(seat)));
    }

    /// Tells everyone of a joiner's data, and the joiner of everyone's.
    pub(super) fn restore(&mut self, cx: &mut Context, nodes: &mut [Node], seat: Seat) {
        if self.seat_of(nodes[seat].id).is_none() {
            return;
        }
        let objects = self.saved_snapshots(cx, &nodes[seat], seat);
        let others: Vec<Seat> = self
            .members
            .iter()
            .map(|(other, _)| *other)
            .filter(|other| self.restored.contains(other))
            .collect();
        self.restored.insert(seat);
        for subject in others.into_iter().chain([seat]) {
            let (player, data) = (
                nodes[subject].id,
                self.vault.get(&nodes[subject].name).map(|account| Arc::clone(&account.data)),
            );
            // A world that never asks needs no news of what is empty.
            if data.is_none() && !cx.layout.persists {
                continue;
            }
            let objects = if subject == seat { objects.clone() } else { Vec::new() };
            let restored = Restored { player, data: data.unwrap_or_default(), objects };
            self.tell_all(cx, nodes, |hearer| {
                (subject == seat || hearer == seat).then(|| Control::Restored(restored.clone()))
            });
        }
    }

    /// They replace whatever the joiner has sent meanwhile.
    fn saved_snapshots(&mut self, cx: &Context, node: &Node, seat: Seat) -> Vec<Rc<Snapshot>> {
        let (Some(account), Some(copies)) =
            (self.vault.get(&node.name), cx.world.player_objects().get(seat))
        else {
            return Vec::new();
        };
        let snapshot = |(place, values): (&u32, &Rc<[Value]>)| {
            let object = ObjectId(copies.all.start + place);
            let newest = &mut self.objects.entry(object).or_default().newest;
            let version = newest.as_ref().map_or(0, |newest| newest.version) + 1;
            Rc::clone(newest.insert(Rc::new(Snapshot {
                object,
                sender: node.id,
                sent_at: cx.now,
                values: Rc::clone(values),
                is_repeat: false,
                is_from_storage: true,
                applied_before: 0,
                version,
                step: None,
            })))
        };
        account.objects.iter().map(snapshot).collect()
    }

    pub(super) fn save_data(
        &mut self,
        cx: &mut Context,
        nodes: &mut [Node],
        from: Seat,
        data: &Arc<PlayerData>,
    ) {
        self.vault.entry(Arc::clone(&nodes[from].name)).or_default().data = Arc::clone(data);
        let player = nodes[from].id;
        self.tell_all(cx, nodes, |seat| {
            (seat != from).then(|| Control::PlayerData(player, Arc::clone(data)))
        });
    }

    /// Keeps a snapshot that has been accepted, if it is of one of its sender's objects that persist.
    pub(super) fn save_object(
        &mut self,
        cx: &mut Context,
        node: &Node,
        from: Seat,
        snapshot: &Snapshot,
    ) {
        let Some(copies) = cx.world.player_objects().get(from) else { return };
        let persists =
            cx.world.template().scene.find_on::<EnablePersistence>(snapshot.object).is_some();
        if !persists || !copies.all.contains(&snapshot.object.0) || !self.restored.contains(&from) {
            return;
        }
        let saved = &mut self.vault.entry(Arc::clone(&node.name)).or_default().objects;
        let mut all = saved.clone();
        all.insert(snapshot.object.0 - copies.all.start, Rc::clone(&snapshot.values));
        if saved_size(&all).is_some() {
            *saved = all;
        } else {
            let text =
                format!("cannot save {}'s objects: they are over the quota of 100 KB", node.name);
            cx.record.failed_snapshot.get_or_insert(text);
        }
    }
}
