//! Keeps a tape's reader up to date with the behaviours' fields.

use super::{TAPE, Tape, Taped, Text};
use crate::{Client, ComponentId, PlayerId, Reading, schema};
use sanuki_schema::{ClassId, Source};
use std::collections::{BTreeSet, HashMap};

/// A behaviour, the position of a class in its lineage, and that of a field in the class's table.
type Marked = (ComponentId, u8, usize);

/// What the tape has said of one client.
#[derive(Default)]
pub(super) struct Known {
    components: usize,
    values: HashMap<(ComponentId, ClassId, &'static str), String>,
    /// The fields that the engine has reached for, and may have written.
    accessed: BTreeSet<Marked>,
}

impl Known {
    /// Returns whether the value is news.
    fn learn(&mut self, field: (ComponentId, ClassId, &'static str), value: &str) -> bool {
        self.values.insert(field, value.to_owned()).is_none_or(|old| old != value)
    }
}

pub(crate) fn note_access(client: PlayerId, field: Marked) {
    TAPE.with_borrow_mut(|tape| tape.clients.entry(client).or_default().accessed.insert(field));
}

impl Client {
    /// Records the behaviours that are new and, between events, the fields that the engine has written.
    #[cold]
    pub(crate) fn tape_stores(&mut self) {
        TAPE.with_borrow_mut(|tape| {
            let player = self.session.local;
            if tape.client.replace(player) != Some(player) {
                tape.write(format_args!("\"client\",{}", player.0));
            }
            let mut known = tape.clients.remove(&player).unwrap_or_default();
            let mut stores =
                if tape.depth == 0 { std::mem::take(&mut known.accessed) } else { BTreeSet::new() };
            for id in self.scene.components().skip(known.components) {
                self.tape_behaviour(tape, id, &mut stores);
                known.components += 1;
            }
            stores.into_iter().for_each(|field| self.tape_store(tape, &mut known, field));
            tape.clients.insert(player, known);
        });
    }

    fn tape_behaviour(&self, tape: &mut Tape, id: ComponentId, stores: &mut BTreeSet<Marked>) {
        let (table, path) = (self.scene[id].class.table(), self.scene.path(self.scene[id].object));
        if !table.is_external {
            tape.write(format_args!("\"new\",{},\"{}\",{}", id.0, table.path(), Text(&path)));
        }
        for (level, class) in self.own_levels(id) {
            let wired = schema()[class]
                .fields
                .iter()
                .enumerate()
                .filter(|(_, field)| field.source != Source::Code);
            stores.extend(wired.map(|(index, _)| (id, level, index)));
        }
    }

    fn tape_store(&mut self, tape: &mut Tape, known: &mut Known, (id, level, index): Marked) {
        let Some((_, class)) = self.own_levels(id).find(|(own, _)| *own == level) else { return };
        let (table, info) = (&schema()[class], self.scene[id].class);
        let field = self.unnoticed_field(id, level, index);
        let on_change = field.on_change.map(|method| info.method(method).name.as_str()).taped();
        let (name, value) = (&table.fields[index].name, field.data.load());
        let value = self.taped(&value);
        if known.learn((id, class, name), &value) {
            let (id, class) = (id.0, table.path());
            tape.write(format_args!("\"store\",{id},\"{class}\",\"{name}\",{value},{on_change}"));
        }
    }

    /// Once no call of the world is open, records the fields that have changed in the behaviours that ran.
    #[cold]
    pub(crate) fn tape_checks(&mut self) {
        TAPE.with_borrow_mut(|tape| {
            let ran = if tape.depth == 0 { std::mem::take(&mut tape.ran) } else { BTreeSet::new() };
            for id in ran
                .into_iter()
                .filter(|id| id.index() < self.scene.components().len())
                .collect::<Vec<_>>()
            {
                let (known, mut changes) =
                    (tape.clients.entry(self.session.local).or_default(), Vec::new());
                for Reading { class, name, value, .. } in self.readings(id) {
                    let value = self.taped_option(value.as_ref());
                    if known.learn((id, class, name), &value) {
                        changes
                            .push(format!("[\"{}\",\"{name}\",{value}]", schema()[class].path()));
                    }
                }
                tape.write(format_args!("\"check\",{},[{}]", id.0, changes.join(",")));
            }
        });
    }
}
