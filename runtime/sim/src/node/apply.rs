//! Receiving snapshots.

use super::Node;
use super::glide::Glide;
use crate::choice::Reordering;
use crate::context::Context;
use crate::message::{Down, First};
use crate::relay::Relay;
use crate::snapshot::{self, Snapshot};
use crate::{Happening, Point, Quirk};
use sanuki_core::{Callback, ComponentId, Link, Micros, ObjectId, SyncedField, Value};
use sanuki_engine::DeserializationResult;
use std::rc::Rc;

pub(super) struct Receiver {
    field_order: Reordering,
    first_snapshots_owed: usize,
    pub(super) glides: Vec<Glide>,
}

impl Receiver {
    pub(super) fn new(cx: &mut Context) -> Self {
        Self {
            field_order: Reordering::draw(&mut cx.dice, Point::FieldOrder),
            first_snapshots_owed: 0,
            glides: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn is_quiet(&self) -> bool {
        self.glides.is_empty()
    }
}

impl Node {
    pub(super) fn expect_first_snapshots(&mut self, cx: &mut Context, relay: &Relay) {
        for position in 0..cx.layout.synced.len() {
            let object = cx.layout.synced[position];
            let snapshot = relay.newest(object).cloned();
            if snapshot.is_some() || cx.rules.has(Quirk::DefaultSnapshots) {
                let at = cx.now
                    + 1
                    + cx.dice.within(Point::FirstSnapshotWait, cx.profile.first_snapshot_wait);
                self.net_state(object).awaits_first = snapshot.is_some();
                self.receiver.first_snapshots_owed += 1;
                self.post(cx, at, Down::First(Box::new(First { object, snapshot })));
            }
        }
    }

    pub(super) fn write_fields_early(&mut self, cx: &mut Context, relay: &Relay) {
        for snapshot in
            cx.layout.synced.clone().into_iter().filter_map(|object| relay.newest(object))
        {
            self.write_fields(cx, snapshot, false);
        }
    }

    pub(super) fn take_first_snapshot(
        &mut self,
        cx: &mut Context,
        First { object, snapshot }: First,
    ) {
        match snapshot {
            Some(_) if cx.strikes(Quirk::LostFirstSnapshots) => {}
            Some(snapshot) if snapshot.version <= self.net_state(object).version => {}
            Some(snapshot) => self.offer_snapshot(cx, snapshot),
            None => self.announce_snapshot(cx, object, cx.now, false),
        }
        self.receiver.first_snapshots_owed -= 1;
        self.settle_if_complete(cx);
    }

    pub(super) fn settle_if_complete(&mut self, cx: &mut Context) {
        if self.receiver.first_snapshots_owed == 0 {
            self.client.session.settled = true;
            cx.trace(self.id, |_| Happening::Settled);
        }
    }

    pub(super) fn offer_snapshot(&mut self, cx: &mut Context, snapshot: Rc<Snapshot>) {
        let object = snapshot.object;
        let is_owner = self.client.session.owns(object);
        let net_state = self.net_state(object);
        let newest =
            net_state.set_aside.as_ref().map_or(0, |aside| aside.version).max(net_state.version);
        let is_refused = snapshot.version <= newest || (is_owner && !net_state.awaits_first);
        if is_refused && cx.strikes(Quirk::StaleSnapshots) {
            self.apply(cx, &snapshot);
        } else if snapshot.version > newest {
            net_state.set_aside = Some(snapshot);
            self.apply_set_aside(cx, object);
        }
    }

    /// Applies the snapshot that is waiting for an object, if the client can take it now.
    pub(super) fn apply_set_aside(&mut self, cx: &mut Context, object: ObjectId) {
        let Some(net_state) = self.net_states.get_mut(&object) else { return };
        let is_listening = self.client.scene[object].active || cx.rules.inactive_receives;
        let can_take =
            is_listening && (net_state.awaits_first || !self.client.session.owns(object));
        if let Some(snapshot) = net_state
            .set_aside
            .take_if(|_| can_take)
            .filter(|snapshot| snapshot.version > net_state.version)
        {
            self.apply(cx, &snapshot);
        }
    }

    pub(super) fn apply(&mut self, cx: &mut Context, snapshot: &Snapshot) {
        let object = snapshot.object;
        let net_state = self.net_state(object);
        let is_first = std::mem::take(&mut net_state.awaits_first);
        net_state.version = net_state.version.max(snapshot.version);
        net_state.times_applied += 1;
        net_state.last_sent = None;
        self.traffic.snapshots_applied += 1;
        cx.trace(self.id, |world| Happening::AppliedSnapshot {
            from: Link::from_id(snapshot.sender.0),
            object: world.path(object).to_owned(),
        });
        cx.annotate(|step| step.cause = snapshot.step);

        self.write_fields(cx, snapshot, !is_first && cx.layout.is_continuous(object));
        self.announce_snapshot(cx, object, snapshot.sent_at, snapshot.is_from_storage);
    }

    /// Writes the fields one by one, so a change callback may find the others still old.
    fn write_fields(&mut self, cx: &mut Context, snapshot: &Snapshot, may_glide: bool) {
        let (object, mut values) = (snapshot.object, &snapshot.values[..]);
        for component in self.client.scene.components_on(object) {
            let fields = self.client.scene[component].class.synced_fields();
            let own = values.split_off(..fields.len()).expect("every client has the same fields");
            for position in 0..fields.len() {
                let index = self.receiver.field_order.source(position, fields.len());
                let (field, value) = (&fields[index], &own[index]);
                if may_glide && field.table.interpolation.is_some() {
                    self.begin_glide(cx, component, field, value);
                } else {
                    self.write(cx, component, field, value);
                }
            }
        }
    }

    pub(super) fn write(
        &mut self,
        cx: &mut Context,
        component: ComponentId,
        field: &SyncedField,
        value: &Value,
    ) {
        // Udon reuses a synced array of the same length, and reports only a new one as a change.
        let is_same_array = field.on_change.is_some()
            && matches!((value, self.client.load(component, field)), (Value::List(new), Value::List(old)) if new.len() == old.len());
        if self.client.store(component, field, value)
            && !is_same_array
            && let Some(method) = field.on_change
        {
            self.client.invoke(Callback { component, method }, &());
            self.collect(cx);
        }
    }

    fn announce_snapshot(
        &mut self,
        cx: &mut Context,
        object: ObjectId,
        sent_at: Micros,
        is_from_storage: bool,
    ) {
        let local_seconds =
            |time: Micros| ((time.cast_signed() + self.frames.clock_offset) as f64 / 1e6) as f32;
        let result = DeserializationResult {
            send_time: local_seconds(sent_at),
            receive_time: local_seconds(cx.now),
            is_from_storage,
        };
        for component in snapshot::synced_on(&self.client.scene, object) {
            self.raise(cx, component, |events| {
                events.on_deserialization_with(result);
                events.on_deserialization();
            });
        }
    }
}
