//! TSMP's tables, as its Apply Setup builds them.

use sanuki_core::tsmp::Binding;
use sanuki_core::{ComponentId, wiring::Wiring};
use sanuki_schema::{Direction, Schema};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Serialize)]
pub struct Tables<'a> {
    pub send: Vec<Row<'a>>,
    pub receive: Vec<Row<'a>>,
    pub behaviours: Vec<Behaviour<'a>>,
}

/// Each of these gets its object's calls, whether or not it has rows.
#[derive(Serialize)]
pub struct Behaviour<'a> {
    pub object: &'a str,
    pub class: &'a str,
    pub network_id: u16,
    pub calls: BTreeSet<&'a str>,
}

#[derive(Serialize)]
pub struct Row<'a> {
    pub object: &'a str,
    pub class: &'a str,
    pub network_id: u16,
    pub field: &'a str,
    /// What the hash is of.
    pub name: String,
    pub hash: String,
    #[serde(rename = "type")]
    pub ty: String,
    direction: &'static str,
    priority: i32,
    send_on_change: bool,
    min_interval_ms: u32,
    on_sent: Option<&'a str>,
}

impl<'a> Tables<'a> {
    pub fn new(schema: &'a Schema, wiring: &'a Wiring) -> Self {
        let locate = |id: ComponentId| {
            let component = &wiring.components[id.index()];
            (wiring.objects[component.object.index()].path.as_str(), component.class)
        };
        let row = |Binding { component, network_id, hash, ty, field, options, .. }: &'a Binding| {
            let (object, class) = locate(*component);
            Row {
                object,
                class: &schema[class].name,
                network_id: *network_id,
                field,
                name: format!("{}.{}", schema[class].hashed_name(), options.key),
                hash: format!("{hash:08x}"),
                ty: format!("{ty:?}"),
                direction: match options.direction {
                    Direction::Both => "both",
                    Direction::Send => "send",
                    Direction::Receive => "receive",
                },
                priority: options.priority,
                send_on_change: options.send_on_change,
                min_interval_ms: options.min_interval_ms,
                on_sent: options.on_sent.as_deref(),
            }
        };
        let behaviours = wiring.tsmp.members.iter().map(|&(component, network_id)| {
            let (object, class) = locate(component);
            let methods = schema.ancestry(class).flat_map(|level| &schema[level].methods);
            let calls = methods.filter_map(|method| method.trans_rpc.as_deref()).collect();
            Behaviour { object, class: &schema[class].name, network_id, calls }
        });
        let (send, receive) = (
            wiring.tsmp.send.iter().map(row).collect(),
            wiring.tsmp.receive.iter().map(row).collect(),
        );
        Self { send, receive, behaviours: behaviours.collect() }
    }
}
