//! Writes out the objects of a `world.toml`, with its prefabs and ranges.

use super::description::{ClassRef, ComponentSpec, FieldSpec, Literal, Named, ObjectSpec};
use super::file::{Entry, Reader, entries, setting};
use super::prefabs::Prefabs;
use super::ranges::{self, Counters, Pattern};
use crate::{Description, Diagnostic, Place};
use sanuki_schema::limits::{MAX_EXPANDED_TABLES, MAX_FILE_BYTES, MAX_OBJECTS};
use std::sync::Arc;
use toml::de::DeValue;

pub(crate) const OBJECT_KEYS: [&str; 9] = [
    "active",
    "construct",
    "factory",
    "global",
    "layer",
    "position",
    "prefab",
    "rotation",
    "scale",
];

pub(super) struct Placer<'r, 'm, 'a> {
    pub(super) reader: &'r mut Reader<'m>,
    pub(super) prefabs: &'r Prefabs<'a>,
    pub(super) description: &'r mut Description,
    pub(super) tables: usize,
    pub(super) value_bytes: usize,
    /// Whether a prefab could not be placed, which would make its overrides look wrong.
    pub(super) lacks_prefab: bool,
}

impl<'a> Placer<'_, '_, 'a> {
    /// Places the objects of the world, or of a prefab at `scope`. Gives `None` past a limit.
    pub(super) fn place(
        &mut self,
        objects: &Entry<'a>,
        scope: &Arc<str>,
        outer: &Counters,
    ) -> Option<()> {
        // Prefabs come first, so that any table overrides them wherever it stands in the file.
        let mut placed = Vec::new();
        for entry in self.reader.table(objects) {
            let written = ranges::fill(entry.key, outer);
            let pattern = Pattern::new(&written);
            self.admit(&entry, pattern.count())?;
            for (path, counters) in pattern.paths() {
                let (path, counters) = (within(scope, &path), [outer.clone(), counters].concat());
                self.description.object(&path).place = entry.place.clone();
                match entry.value.get_ref().get("prefab").map(|name| self.prefab(name)) {
                    Some(Some(prefab)) => self.place(&prefab, &path.as_str().into(), &counters)?,
                    Some(None) => self.lacks_prefab = true,
                    None => {}
                }
                placed.push((entry.clone(), path, counters));
            }
        }
        for (entry, path, counters) in placed {
            let object = self.description.object(&path);
            for entry in self.reader.table(&entry) {
                self.reader.object_entry(entry, object, scope, &counters);
            }
        }
        Some(())
    }

    fn admit(&mut self, entry: &Entry<'_>, count: usize) -> Option<()> {
        self.tables = self.tables.saturating_add(count);
        self.value_bytes =
            self.value_bytes.saturating_add(count.saturating_mul(weight(entry.value)));
        let message = if count == 0 {
            self.reader.mistakes.push(
                Diagnostic::new(&entry.place, "this range is empty")
                    .help("write `{0..7}` for seven, from 0 to 6"),
            );
            return Some(());
        } else if count > MAX_OBJECTS || self.description.objects.len() > MAX_OBJECTS {
            format!("the scene is over the limit of {MAX_OBJECTS} objects")
        } else if self.tables > MAX_EXPANDED_TABLES {
            format!(
                "with its prefabs and ranges written out, this file is over the limit of {MAX_EXPANDED_TABLES} tables"
            )
        } else if self.value_bytes as u64 > MAX_FILE_BYTES {
            format!(
                "with its prefabs and ranges written out, this file is over the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )
        } else {
            return Some(());
        };
        self.reader.mistakes.push(Diagnostic::new(&entry.place, message));
        None
    }

    fn prefab(&mut self, name: &toml::Spanned<DeValue<'_>>) -> Option<Entry<'a>> {
        let (place, name) = (Place::Bytes(name.span()), name.get_ref().as_str());
        if let Some(prefab) = name.and_then(|name| self.prefabs.get(name)) {
            return prefab.clone();
        }
        // A range repeats its table, and with it the mistake.
        if self.reader.mistakes.last().is_none_or(|last| last.place != place) {
            let message = name.map_or("`prefab` takes a name in quotes".to_owned(), |name| {
                format!("there is no prefab `{name}`")
            });
            self.reader.mistakes.push(
                Diagnostic::new(&place, message)
                    .suggest(name.unwrap_or_default(), self.prefabs.keys().copied()),
            );
        }
        None
    }
}

/// The bytes of the values in a table.
fn weight(value: &toml::Spanned<DeValue<'_>>) -> usize {
    match value.get_ref().as_table() {
        Some(table) => table.values().map(weight).sum(),
        None => value.span().len(),
    }
}

/// The full path of one written inside the prefab placed at `scope`, where `.` is the prefab's top.
pub(crate) fn within(scope: &str, path: &str) -> String {
    match path {
        _ if scope.is_empty() => path.to_owned(),
        "." => scope.to_owned(),
        _ => format!("{scope}/{path}"),
    }
}

impl Reader<'_> {
    fn object_entry(
        &mut self,
        entry: Entry<'_>,
        object: &mut ObjectSpec,
        scope: &Arc<str>,
        counters: &Counters,
    ) {
        let value = || setting(entry.value, counters);
        match (entry.key, entry.value.get_ref()) {
            ("prefab", _) => {}
            ("active", _) => object.active = self.flag(&entry),
            ("construct", _) => object.construct = self.flag(&entry),
            ("global", _) => object.global = self.named(&entry, counters),
            ("factory", _) => object.factory = self.named(&entry, counters),
            ("position", _) => object.position = Some(value()),
            ("rotation", _) => object.rotation = Some(value()),
            ("scale", _) => object.scale = Some(value()),
            ("layer", _) => object.layer = Some(value()),
            (class, DeValue::Table(fields)) => {
                let same = object.components.iter().position(
                    |other| matches!(&other.class, ClassRef::Name(name) if name == class),
                );
                let component = match same {
                    Some(position) => &mut object.components[position],
                    None => object.components.push_mut(ComponentSpec {
                        class: ClassRef::Name(class.to_owned()),
                        place: entry.place,
                        fields: Vec::new(),
                    }),
                };
                for Entry { key, place, value } in entries(fields) {
                    component.fields.push(FieldSpec {
                        name: key.to_owned(),
                        place,
                        setting: setting(value, counters),
                        scope: Arc::clone(scope),
                    });
                }
            }
            (key, _) => {
                let message = format!(
                    "objects have no key `{key}`; a component's fields go in the component's own table"
                );
                self.unknown_key(&entry, &OBJECT_KEYS, message);
            }
        }
    }

    /// A key that takes `true`, or a name.
    fn named(&mut self, entry: &Entry<'_>, counters: &Counters) -> Option<Named> {
        let name = match setting(entry.value, counters).literal {
            Literal::Text(name) => Some(name),
            _ if self.flag(entry) => None,
            _ => return None,
        };
        Some(Named { name, place: entry.place.clone() })
    }
}
