//! The binding tables for reading.

use super::tsmp::{Behaviour, Row};
use super::{Bindings, Callable, NetworkId, Placed, Slot};
use crate::output::MARK;

impl Bindings<'_> {
    pub fn to_text(&self) -> String {
        let placed = |Placed { object, class }: &Placed<'_>| format!("{class} on {object:?}");
        let mut text = format!("{MARK}.\n");
        let mut section = |title: &str, lines: &mut dyn Iterator<Item = String>| {
            let lines: String = lines.map(|line| format!("  {line}\n")).collect();
            text += &format!("\n{title}\n{}", if lines.is_empty() { "  none\n" } else { &lines });
        };

        let pools = self.pools.iter().map(|pool| format!("{} x {}", pool.slots, pool.class));
        let slots = self.slots.iter().map(|Slot { slot, holder, field }| {
            format!("{:?} fills `{field}` of {}", slot.object, placed(holder))
        });
        let ids = self
            .network_ids
            .iter()
            .map(|NetworkId { object, id, .. }| format!("{id:>10}  {object:?}"));
        section("Pools", &mut { pools });
        section("Slots", &mut { slots });
        section(
            "Start order",
            &mut (1..)
                .zip(&self.start_order)
                .map(|(number, entry)| format!("{number}. {}", placed(entry))),
        );
        section("Network ids", &mut { ids });
        if !self.tsmp.behaviours.is_empty() {
            let row = |Row { network_id, hash, ty, field, class, object, .. }: &Row<'_>| {
                format!("{network_id:>5}  {hash}  {ty} `{field}` of {class} on {object:?}")
            };
            let behaviours = self.tsmp.behaviours.iter().map(
                |Behaviour { network_id, class, object, calls }| {
                    format!("{network_id:>5}  {class} on {object:?}, with the calls {calls:?}")
                },
            );
            section("TSMP behaviours", &mut { behaviours });
            section("TSMP sends", &mut self.tsmp.send.iter().map(row));
            section("TSMP receives", &mut self.tsmp.receive.iter().map(row));
        }
        for class in &self.classes {
            let fields =
                class.synced.iter().map(|field| format!("synced {}: {}", field.name, field.ty));
            let callables =
                (class.network_callables.iter()).map(|Callable { name, rate, params }| {
                    format!("callable {name}({}), {rate} a second", params.join(", "))
                });
            section(
                &format!("{} (sync = {})", class.name, class.sync),
                &mut fields.chain(callables),
            );
        }
        text
    }
}
