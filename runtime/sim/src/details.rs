//! What a detailed trace adds: each request with its line, and each change of a field.

use crate::context::Context;
use crate::{Asked, Happening, node};
use sanuki_core::tables::{FieldTable, Kind, Source};
use sanuki_core::{Client, ComponentId, Link, PlayerId, Reading, Request, Value, World, schema};
use std::collections::BTreeMap;

/// The fields of the behaviours that the world starts with.
type Fields = Vec<(ComponentId, Vec<Reading>)>;

pub(crate) struct Details {
    pub(crate) initial: Fields,
    /// Each client's values as they were last traced, in the same order.
    known: BTreeMap<PlayerId, Vec<Option<Value>>>,
}

pub(crate) fn spell(Reading { table, value, .. }: &Reading) -> String {
    value.as_ref().map_or("None".to_owned(), |value| spell_value(*table, value))
}

/// A field's value as its type would be written.
pub(crate) fn spell_value(table: Option<&FieldTable>, value: &Value) -> String {
    match (table.map(|table| &table.ty.kind), value) {
        (_, Value::List(items)) => {
            let items: Vec<String> = items.iter().map(|item| spell_value(table, item)).collect();
            format!("[{}]", items.join(", "))
        }
        (Some(Kind::Enum(table)), Value::Int(position)) => {
            table.variants[*position as usize].clone()
        }
        _ => value.to_string(),
    }
}

/// Links that wiring fills, and what every behaviour keeps of its own set-up, would only be noise.
fn readings(client: &mut Client, id: ComponentId) -> Vec<Reading> {
    let mut readings = client.readings(id);
    readings.retain(|reading| {
        let class = &schema()[reading.class];
        !(class.is_shipped() && class.name == "Behaviour")
    });
    readings.retain(|reading| {
        reading.table.is_none_or(|table| {
            table.source == Source::Code || matches!(table.ty.kind, Kind::Scalar(_) | Kind::Enum(_))
        })
    });
    readings
}

impl Details {
    pub(crate) fn new(world: &World) -> Self {
        let mut client = world.template().clone();
        let initial = client.scene.components().map(|id| (id, readings(&mut client, id)));
        Self {
            initial: initial.filter(|(_, readings)| !readings.is_empty()).collect(),
            known: BTreeMap::new(),
        }
    }
}

impl Context {
    #[cold]
    pub(crate) fn trace_details(&mut self, player: PlayerId, client: &mut Client) {
        let Some(Details { initial, known }) = &mut self.record.details else { return };
        let known = known.entry(player).or_insert_with(|| {
            initial
                .iter()
                .flat_map(|(_, readings)| readings)
                .map(|reading| reading.value.clone())
                .collect()
        });
        let (mut known, mut news) = (known.iter_mut(), Vec::new());
        for &(id, _) in &*initial {
            for (reading, old) in readings(client, id)
                .into_iter()
                .zip(&mut known)
                .filter(|(reading, old)| reading.value != **old)
            {
                let (object, class) = (
                    self.world.path(client.scene[id].object).to_owned(),
                    &schema()[reading.class].name,
                );
                news.push(Happening::Changed {
                    object,
                    class,
                    field: reading.name,
                    value: spell(&reading),
                });
                *old = reading.value;
            }
        }
        let places = client.request_places.iter_mut().flat_map(|places| places.drain(..));
        for (place, request) in places.zip(&client.requests) {
            let (object, what) = match *request {
                Request::Send(ref call) => {
                    let (object, method) = node::describe(&self.world, call.callback);
                    (object, Asked::Event(method))
                }
                Request::Serialize(object) => (client.scene.path(object), Asked::Snapshot),
                Request::Transfer { object, to, .. } => {
                    (client.scene.path(object), Asked::Transfer(Link::from_id(to.0)))
                }
                _ => continue,
            };
            news.push(Happening::Asked { object, what, place });
        }
        news.into_iter().for_each(|what| self.trace(player, |_| what));
    }
}
