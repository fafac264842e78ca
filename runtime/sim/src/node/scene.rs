//! What a frame owes the scene: starts, zones, destruction, and news of the local player's body.

use super::Node;
use crate::context::Context;
use crate::layout::Broadcast;
use crate::message::Up;
use sanuki_core::{ComponentId, ObjectId};
use sanuki_engine::lifecycle;

#[derive(Default)]
pub(super) struct Chores {
    /// Objects switched on or off, or made, since the last frame.
    pub(super) switched: Vec<ObjectId>,
    pub(super) doomed: Vec<ObjectId>,
    pub(super) shares_avatar: bool,
}

impl Node {
    pub(crate) fn owes_starts(&self) -> bool {
        !self.chores.switched.is_empty()
    }

    #[inline]
    pub(super) fn has_chores(&self) -> bool {
        let Chores { switched, doomed, shares_avatar } = &self.chores;
        !switched.is_empty()
            || !doomed.is_empty()
            || *shares_avatar
            || self.storage.has_changed
            || (self.client.scene.has_moved && !self.listeners.colliders.is_empty())
    }

    /// `on_enable` for everything that is on when the world loads.
    pub(super) fn enable(&mut self, cx: &mut Context, id: ComponentId) {
        if cx.layout.interests.wants(&self.client.scene[id], Broadcast::Enable) {
            lifecycle::refresh(&mut self.client, id);
            self.collect(cx);
        } else {
            self.client.scene[id].awake = self.client.scene.is_on(id);
        }
    }

    pub(super) fn start(&mut self, cx: &mut Context, id: ComponentId) {
        let scene = &mut self.client.scene;
        if scene.is_on(id)
            && !std::mem::replace(&mut scene[id].started, true)
            && cx.layout.interests.wants(&scene[id], Broadcast::Start)
        {
            self.raise(cx, id, |events| events.start());
        }
    }

    /// Starts what has been switched on or made, and whatever that switches on in turn.
    pub(crate) fn start_switched(&mut self, cx: &mut Context) {
        // Beyond this the rest waits for the next frame, so that two behaviours cannot spin for ever.
        const ROUNDS: usize = 64;
        for _ in 0..ROUNDS {
            let switched = std::mem::take(&mut self.chores.switched);
            self.listeners.catch_up(&self.client.scene, &cx.layout.interests);
            if switched.is_empty() {
                break;
            }
            for object in switched {
                for component in self.client.scene.components_on(object) {
                    self.start(cx, component);
                }
                self.apply_set_aside(cx, object);
            }
        }
        self.client.scene.has_moved = true;
        self.decide_whether_to_tick();
    }

    pub(super) fn check_zones(&mut self, cx: &mut Context) {
        self.client.scene.has_moved = false;
        // A solid never becomes a zone, so it is looked at once.
        let mut zones = std::mem::take(&mut self.listeners.colliders);
        zones.retain(|&collider| {
            let is_zone = lifecycle::count_heads(&mut self.client, collider);
            self.collect(cx);
            is_zone
        });
        self.listeners.colliders = zones;
    }

    /// The end of a frame, before anything is sent.
    pub(super) fn finish_chores(&mut self, cx: &mut Context) {
        if self.storage.has_changed {
            self.note_save(cx);
        }
        if !self.chores.doomed.is_empty() {
            for object in std::mem::take(&mut self.chores.doomed) {
                lifecycle::destroy(&mut self.client, object);
                self.collect(cx);
            }
            self.listeners.catch_up(&self.client.scene, &cx.layout.interests);
            self.listeners.forget_destroyed(&self.client.scene);
        }
        if std::mem::take(&mut self.chores.shares_avatar)
            && let Some(local) = self.client.session.member(self.id)
        {
            self.send_control(cx, Up::Avatar(Box::new(local.avatar.clone())));
        }
    }
}
