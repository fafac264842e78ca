//! Taking a snapshot, sending it, and hearing that the relay has it.

use super::Node;
use crate::Happening;
use crate::context::Context;
use crate::message::Up;
use crate::snapshot::{self, Snapshot};
use sanuki_core::{Level, Note, ObjectId, Value};
use sanuki_engine::SerializationResult;
use std::rc::Rc;

impl Node {
    /// Takes a snapshot, sends it if it is valid, and returns the bytes sent.
    pub(super) fn serialize(&mut self, cx: &mut Context, object: ObjectId, limit: u32) -> u32 {
        for component in snapshot::synced_on(&self.client.scene, object) {
            self.raise(cx, component, |events| events.on_pre_serialization());
        }
        let (values, size) = snapshot::capture(&mut self.client, object);
        let flaw = if size > limit {
            Some(format!("its synced fields take about {size} bytes, and the limit is {limit}"))
        } else {
            (!values.iter().all(Value::fits_udon))
                .then(|| "a synced `char` is beyond U+FFFF".to_owned())
        };
        let bytes = size.saturating_add(cx.profile.snapshot_header);
        match &flaw {
            None => self.send_snapshot(cx, object, values, bytes),
            Some(flaw) => {
                cx.trace(self.id, |world| Happening::FailedSnapshot {
                    object: world.path(object).to_owned(),
                });
                if !std::mem::replace(&mut self.net_state(object).has_reported_failure, true) {
                    let text = format!("cannot sync \"{}\": {flaw}", cx.world.path(object));
                    cx.record.failed_snapshot.get_or_insert_with(|| text.clone());
                    self.client.note(Note::Log(Level::Error, text));
                }
            }
        }
        self.report(
            cx,
            object,
            SerializationResult {
                success: flaw.is_none(),
                byte_count: bytes.try_into().unwrap_or(i32::MAX),
            },
        );
        if flaw.is_none() { bytes } else { 0 }
    }

    fn send_snapshot(
        &mut self,
        cx: &mut Context,
        object: ObjectId,
        values: Vec<Value>,
        bytes: u32,
    ) {
        cx.trace(self.id, |world| Happening::SentSnapshot {
            object: world.path(object).to_owned(),
            values: values.clone(),
        });
        self.traffic.snapshots_sent += 1;
        let (sender, values) = (self.id, Rc::<[Value]>::from(values));
        let net_state = self.net_state(object);
        net_state.awaits_first = false;
        let is_repeat =
            net_state.last_sent.replace(Rc::clone(&values)).is_some_and(|last| last == values);
        let snapshot = Snapshot {
            object,
            sender,
            sent_at: cx.now,
            values,
            is_repeat,
            applied_before: net_state.times_applied,
            version: 0,
            is_from_storage: false,
            step: Some(cx.annotate(|step| step.bytes = bytes)),
        };
        let last = net_state.outgoing;
        self.net_state(object).outgoing =
            self.send_data(cx, bytes, last, Up::Snapshot(Box::new(snapshot)));
    }

    pub(super) fn report(
        &mut self,
        cx: &mut Context,
        object: ObjectId,
        result: SerializationResult,
    ) {
        for component in snapshot::synced_on(&self.client.scene, object) {
            self.raise(cx, component, |events| events.on_post_serialization(result));
        }
    }

    /// The relay has accepted one of this client's snapshots, so any older one is of no use here.
    pub(crate) fn acknowledge(&mut self, snapshot: &Snapshot) {
        self.net_state(snapshot.object).version = snapshot.version;
    }

    pub(crate) fn times_applied(&self, object: ObjectId) -> u64 {
        self.net_states.get(&object).map_or(0, |net_state| net_state.times_applied)
    }
}
