//! An object's synced fields at one moment, and what they weigh.

use sanuki_core::tables::{Kind, Type};
use sanuki_core::{Client, ComponentId, Micros, ObjectId, PlayerId, Scene, Value};

const ARRAY_OVERHEAD: u64 = 80;
const STRING_OVERHEAD: u64 = 84;

pub(crate) struct Snapshot {
    pub(crate) object: ObjectId,
    pub(crate) sender: PlayerId,
    pub(crate) sent_at: Micros,
    /// Every synced field of every behaviour on the object, in order.
    pub(crate) values: std::rc::Rc<[Value]>,
    /// Whether it holds what its sender's last one did.
    pub(crate) is_repeat: bool,
    /// How many snapshots its sender had applied to the object.
    pub(crate) applied_before: u64,
    /// Its place among those that the relay has accepted for the object, from 1.
    pub(crate) version: u64,
    pub(crate) is_from_storage: bool,
    /// The position of its sending in the trace.
    pub(crate) step: Option<usize>,
}

/// The behaviours on an object that have synced fields.
pub(crate) fn synced_on(scene: &Scene, object: ObjectId) -> Vec<ComponentId> {
    scene
        .components_on(object)
        .filter(|&component| !scene[component].class.synced_fields().is_empty())
        .collect()
}

/// The values of an object's synced fields, and an estimate of their bytes.
pub(crate) fn capture(client: &mut Client, object: ObjectId) -> (Vec<Value>, u32) {
    let (mut values, mut bytes) = (Vec::new(), 0);
    for component in client.scene.components_on(object) {
        for field in client.scene[component].class.synced_fields() {
            let value = client.load(component, field);
            bytes += weight(&field.table.ty, &value).max(2);
            values.push(value);
        }
    }
    (values, bytes.next_multiple_of(4).try_into().unwrap_or(u32::MAX))
}

fn weight(ty: &Type, value: &Value) -> u64 {
    match (value, &ty.kind) {
        (Value::List(items), _) => {
            ARRAY_OVERHEAD + items.iter().map(|item| weight(ty, item)).sum::<u64>()
        }
        (Value::Text(text), _) => STRING_OVERHEAD + text.len() as u64,
        (_, Kind::Scalar(scalar)) => scalar.size().unwrap_or(0).into(),
        _ => size_of::<i32>() as u64,
    }
}
