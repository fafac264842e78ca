//! Gives every `#[wire_pool]` field a slot of its own.

use super::{Member, ROOT_PATH, Resolver, Slot, members};
use crate::{ComponentId, Diagnostic, Value};
use sanuki_schema::limits::MAX_POOL_SLOTS;
use sanuki_schema::{ClassId, Kind, Schema, Source};
use std::collections::{HashMap, VecDeque};

/// The `#[wire_pool]` fields of a class, inherited ones too, each with the class that it wires.
pub(super) fn pool_fields(
    schema: &Schema,
    class: ClassId,
) -> impl Iterator<Item = (Member<'_>, ClassId)> {
    members(schema, class).filter_map(|member| match (member.table.source, &member.table.ty.kind) {
        (Source::Pool, &Kind::Link(wired)) => Some((member, wired)),
        _ => None,
    })
}

impl Resolver<'_> {
    pub(super) fn fill_pools(&mut self) {
        let schema = self.schema;
        let parent = self.object_at(ROOT_PATH);

        // Slots are numbered by their holders' paths, so the order of the file does not matter.
        let mut holders: Vec<(String, ComponentId)> = (0..self.wiring.components.len() as u32)
            .map(ComponentId)
            .filter(|&id| pool_fields(schema, self.class_of(id)).next().is_some())
            .map(|id| (format!("{}//{}", self.path_of(id), schema[self.class_of(id)].name), id))
            .collect();
        holders.sort();

        let mut holders = VecDeque::from(holders);
        let mut counts = HashMap::<&str, usize>::new();
        while let Some((holder_key, holder)) = holders.pop_front() {
            for (member, class) in pool_fields(schema, self.class_of(holder)) {
                if self.wiring.slots.len() == MAX_POOL_SLOTS {
                    let mistake = Diagnostic::new(
                        &member.place(),
                        format!("the world is over the limit of {MAX_POOL_SLOTS} pool slots"),
                    );
                    return self.mistakes.push(
                        mistake.help("the `#[wire_pool]` fields of pooled classes multiply"),
                    );
                }
                let name = schema[class].name.as_str();
                let count = counts.entry(name).or_default();
                let object = self.add_object(format!("{ROOT_PATH}/{name}_{count}"), Some(parent));
                *count += 1;

                let component = self.add_component(object, class);
                self.assign(holder, &member, Value::Link(Some(component.0)));
                let field = member.table.name.clone();
                let key = format!("{holder_key}.{field}");
                holders.push_back((key.clone(), component));
                self.wiring.slots.push(Slot { component, holder, field, key });
            }
        }

        let components = &self.wiring.components;
        self.wiring
            .slots
            .sort_by_key(|slot| &schema[components[slot.component.index()].class].name);
    }
}
