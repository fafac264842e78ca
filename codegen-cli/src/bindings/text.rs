//! The binding tables for reading.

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
