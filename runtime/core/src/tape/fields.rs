//! Keeps a tape's reader up to date with the behaviours' fields.

use super::{TAPE, Tape, Text, values};
use crate::{Client, ComponentId, PlayerId, schema};
use sanuki_schema::{ClassId, Source};
use std::collections::{BTreeSet, HashMap};

/// A field's behaviour, and the position of its class in that behaviour's lineage.
type Level = (ComponentId, u8);

/// What the tape has said of one client.
#[derive(Default)]
pub(super) struct Known {
    components: usize,
    values: HashMap<(Level, &'static str), String>,
    /// The marked fields that the engine has reached for, and may have written.
    accessed: BTreeSet<(Level, usize)>,
}

impl Known {
    fn learn(&mut self, level: Level, name: &'static str, value: &str) -> bool {
        self.values.insert((level, name), value.to_owned()).is_none_or(|old| old != value)
    }
}

pub(crate) fn note_access(client: PlayerId, level: Level, index: usize) {
    TAPE.with_borrow_mut(|tape| {
        tape.clients.entry(client).or_default().accessed.insert((level, index))
    });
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
            let count = self.scene.components().len();
            for id in (std::mem::replace(&mut known.components, count)..count)
                .map(|id| ComponentId(id as u32))
            {
                let table = self.scene[id].class.table();
                if !table.is_external {
                    let path = self.scene.path(self.scene[id].object);
                    tape.write(format_args!(
                        "\"new\",{},\"{}\",{}",
                        id.0,
                        table.path(),
                        Text(&path)
                    ));
                }
                for (level, class) in self.own_levels(id) {
                    let fields = schema()[class].fields.iter().enumerate();
                    stores.extend(
                        fields
                            .filter(|(_, field)| field.source != Source::Code)
                            .map(|(index, _)| (level, index)),
                    );
                }
            }
            stores
                .into_iter()
                .for_each(|(level, index)| self.tape_store(tape, &mut known, level, index));
            tape.clients.insert(player, known);
        });
    }

    fn tape_store(&mut self, tape: &mut Tape, known: &mut Known, level: Level, index: usize) {
        let Some((_, class)) = self.own_levels(level.0).find(|(own, _)| *own == level) else {
            return;
        };
        let (table, info) = (&schema()[class], self.scene[level.0].class);
        let field = self.unnoticed_field(level.0, level.1, index);
        let (value, on_change) =
            (field.data.load(), field.on_change.map(|method| info.method(method).name.as_str()));
        let (name, value) = (&table.fields[index].name, self.taped(&value));
        if known.learn(level, name, &value) {
            let (id, class, on_change) = (level.0.0, table.path(), super::Taped::taped(&on_change));
            tape.write(format_args!("\"store\",{id},\"{class}\",\"{name}\",{value},{on_change}"));
        }
    }

    /// Once no call of the world is open, records the fields that have changed in the behaviours that ran.
    #[cold]
    pub(crate) fn tape_checks(&mut self) {
        TAPE.with_borrow_mut(|tape| {
            if tape.depth > 0 {
                return;
            }
            for id in std::mem::take(&mut tape.ran) {
                let (known, mut changes) =
                    (tape.clients.entry(self.session.local).or_default(), Vec::new());
                for (level, class) in self.own_levels(id) {
                    for (name, value) in self.readable_fields(level, class) {
                        if known.learn(level, name, &value) {
                            changes.push(format!(
                                "[\"{}\",\"{name}\",{value}]",
                                schema()[class].path()
                            ));
                        }
                    }
                }
                tape.write(format_args!("\"check\",{},[{}]", id.0, changes.join(",")));
            }
        });
    }

    fn readable_fields(
        &mut self,
        (id, level): Level,
        class: ClassId,
    ) -> Vec<(&'static str, String)> {
        let mut fields = Vec::new();
        for (index, table) in schema()[class].fields.iter().enumerate() {
            let value = self.unnoticed_field(id, level, index).data.load();
            fields.push((table.name.as_str(), self.taped(&value)));
        }
        self.level(id, level).unmarked_fields(&mut |name, value| {
            fields.extend(values::plain(value).map(|value| (name, value)))
        });
        fields
    }

    /// The levels of a component that are written in Rust.
    fn own_levels(&self, id: ComponentId) -> impl Iterator<Item = (Level, ClassId)> + use<> {
        let lineage = (0..).zip(schema().lineage(self.scene[id].class.id()));
        lineage
            .filter(|(_, class)| !schema()[*class].is_external)
            .map(move |(level, class)| ((id, level), class))
    }
}
