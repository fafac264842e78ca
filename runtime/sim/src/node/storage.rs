//! A client's side of saved data and of player objects.

use super::Node;
use crate::agenda::NEVER;
use crate::context::Context;
use crate::layout::Broadcast;
use crate::message::{Restored, Seat, Up};
use crate::relay::vault::saved_size;
use crate::{Happening, Point};
use sanuki_core::{Level, Link, Micros, Note, ObjectId, PlayerData, PlayerId};
use sanuki_engine::{PlayerDataInfo, lifecycle};
use std::sync::Arc;

pub(super) struct Storage {
    is_restored: bool,
    /// Whether the local player's data has changed in this frame.
    pub(super) has_changed: bool,
    /// When it is next sent.
    pub(super) due: Micros,
    last_arrival: Micros,
}

impl Default for Storage {
    fn default() -> Self {
        Self { is_restored: false, has_changed: false, due: NEVER, last_arrival: 0 }
    }
}

impl Node {
    /// The end of a frame in which the local player's data was written.
    pub(super) fn note_save(&mut self, cx: &mut Context) {
        self.storage.has_changed = false;
        if self.storage.is_restored && self.storage.due == NEVER {
            self.storage.due = cx.now + cx.dice.within(Point::CaptureWait, cx.profile.capture_wait);
        }
        self.announce_data(cx, self.id);
    }

    /// Any change sends the whole store.
    pub(super) fn send_save(&mut self, cx: &mut Context) {
        self.storage.due = NEVER;
        let data = Arc::clone(self.client.device.player_data.entry(self.id).or_default());
        let Some(bytes) = saved_size(&data) else {
            let text = format!("cannot save {}'s data: it is over the quota of 100 KB", self.name);
            cx.record.failed_snapshot.get_or_insert_with(|| text.clone());
            self.client.note(Note::Log(Level::Error, text));
            return self.collect(cx);
        };
        let (bytes, last) = (bytes + cx.profile.snapshot_header, self.storage.last_arrival);
        self.storage.last_arrival = self.send_data(cx, bytes, last, Up::Save(data));
    }

    pub(super) fn hear_data(&mut self, cx: &mut Context, player: PlayerId, data: Arc<PlayerData>) {
        if self.knows(player) {
            self.client.device.player_data.insert(player, data);
            self.announce_data(cx, player);
        }
    }

    fn announce_data(&mut self, cx: &mut Context, player: PlayerId) {
        let keys =
            self.client.device.player_data.get(&player).into_iter().flat_map(|data| data.keys());
        let infos: Vec<PlayerDataInfo> = keys.cloned().map(PlayerDataInfo::new).collect();
        if !infos.is_empty() {
            self.broadcast(cx, Broadcast::PlayerDataUpdated, |events| {
                events.on_player_data_updated(Link::from_id(player.0), &infos)
            });
        }
    }

    pub(super) fn hear_restore(
        &mut self,
        cx: &mut Context,
        Restored { player, mut data, objects }: Restored,
    ) {
        if !self.knows(player) {
            return;
        }
        for snapshot in objects {
            if snapshot.version > self.net_state(snapshot.object).version {
                self.apply(cx, &snapshot);
            }
        }
        if player == self.id {
            self.storage.is_restored = true;
            let early = self.client.device.player_data.remove(&player).unwrap_or_default();
            // With nothing saved, there is nothing for an early write to lose to.
            if !early.is_empty() && (data.is_empty() || cx.dice.flip(Point::EarlySaveSurvives)) {
                Arc::make_mut(&mut data).extend(PlayerData::clone(&early));
                self.storage.due = cx.now;
            }
        }
        cx.trace(self.id, |_| Happening::HeardRestore(Link::from_id(player.0)));
        self.hear_data(cx, player, data);
        self.broadcast(cx, Broadcast::PlayerRestored, |events| {
            events.on_player_restored(Link::from_id(player.0))
        });
    }

    pub(super) fn is_storage_quiet(&self) -> bool {
        self.storage.due == NEVER && !self.storage.has_changed
    }

    /// Switches on the copies that belong to a seat.
    pub(super) fn create_player_objects(&mut self, cx: &mut Context, seat: Seat, player: PlayerId) {
        let Some(copies) = cx.world.player_objects().get(seat).cloned() else { return };
        copies.all.for_each(|object| self.client.session.owners[object as usize] = player);
        self.client.device.player_objects.insert(player, copies.tops.clone());
        for top in copies.tops {
            lifecycle::set_active(&mut self.client, top, true);
        }
        self.collect(cx);
        self.start_switched(cx);
    }

    pub(super) fn destroy_player_objects(&mut self, cx: &mut Context, player: PlayerId) {
        let tops: Vec<ObjectId> =
            self.client.device.player_objects.remove(&player).unwrap_or_default();
        for &top in &tops {
            lifecycle::destroy(&mut self.client, top);
            self.collect(cx);
        }
        if !tops.is_empty() {
            self.listeners.forget_destroyed(&self.client.scene);
        }
    }
}
