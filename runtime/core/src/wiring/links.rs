//! Settings that name other objects: links and callbacks.

use super::Resolver;
use crate::world::description::Literal;
use crate::world::{placing, ranges::Pattern};
use crate::{Callback, ComponentId, Diagnostic, MethodId, ObjectId, Place, Setting, Value};
use sanuki_schema::limits::MAX_LISTED_PATHS;
use sanuki_schema::{ClassId, ClassKind};

impl<'a> Resolver<'a> {
    /// In a list, a path with a range stands for each of its objects.
    pub(super) fn write_out_ranges(&mut self, items: &[Setting]) -> Option<Vec<Setting>> {
        let mut written = Vec::new();
        for item in items {
            let Literal::Text(text) = &item.literal else {
                written.push(item.clone());
                continue;
            };
            let pattern = Pattern::new(text);
            self.listed_paths = self.listed_paths.saturating_add(pattern.count());
            if pattern.count() == 0 || self.listed_paths > MAX_LISTED_PATHS {
                let message = match pattern.count() {
                    0 => "this range is empty".to_owned(),
                    _ => format!(
                        "the world's lists are over the limit of {MAX_LISTED_PATHS} entries"
                    ),
                };
                self.mistakes.push(Diagnostic::new(&item.place, message));
                return None;
            }
            written.extend(pattern.paths().map(|(path, _)| Setting {
                literal: Literal::Text(path),
                place: item.place.clone(),
            }));
        }
        Some(written)
    }

    fn object_named(&mut self, place: &Place, scope: &str, written: &str) -> Option<ObjectId> {
        let path = written
            .strip_prefix('/')
            .map_or_else(|| placing::within(scope, written), str::to_owned);
        let object = self.wiring.by_path.get(&path).copied();
        if object.is_none() {
            let mut mistake = Diagnostic::new(place, format!("there is no object \"{path}\""));
            if !scope.is_empty() {
                mistake = mistake.help("in a prefab a path starts at the prefab's top, or at the world's if it begins with `/`");
            }
            // Suggestions are spelt as the path was: from the prefab's top, or from the world's.
            let prefix = if scope.is_empty() || written.starts_with('/') {
                String::new()
            } else {
                format!("{scope}/")
            };
            let objects = std::mem::take(&mut self.wiring.objects);
            self.unknown(
                mistake,
                written.trim_start_matches('/'),
                objects.iter().filter_map(|object| object.path.strip_prefix(&prefix)),
            );
            self.wiring.objects = objects;
        }
        object
    }

    pub(super) fn link(
        &mut self,
        place: &Place,
        scope: &str,
        path: &str,
        class: ClassId,
    ) -> Option<Value> {
        let (object, wanted) = (self.object_named(place, scope, path)?, &self.schema[class]);
        let wired = &self.wiring.objects[object.index()];
        let found = match wanted.kind {
            ClassKind::Object => Some(object.0),
            _ => wired
                .components
                .clone()
                .find(|&id| self.schema.extends(self.class_of(ComponentId(id)), class)),
        };
        if found.is_none() && !self.incomplete.contains(&object) {
            let name = &wanted.name;
            let mistake = Diagnostic::new(place, format!("\"{}\" has no `{name}`", wired.path));
            self.mistakes.push(match wanted.kind {
                ClassKind::Handle => mistake.help(format!(
                    "a `{name}` exists only while the world runs; set this field in code"
                )),
                _ => mistake.help(format!("give that object a `{name}` table, or link to another")),
            });
        }
        found.map(|id| Value::Link(Some(id)))
    }

    /// `path.method`, where an empty path is the top of the prefab.
    pub(super) fn callback(&mut self, place: &Place, scope: &str, text: &str) -> Option<Value> {
        let Some((path, name)) = text.rsplit_once('.') else {
            self.mistakes.push(
                Diagnostic::new(place, "a callback is a path, a dot and a method")
                    .help("write it as \"Arena/Clock.start_round\""),
            );
            return None;
        };
        let object = self.object_named(place, scope, if path.is_empty() { "." } else { path })?;
        let handlers = self.handlers_on(object);
        let mut found = handlers
            .iter()
            .filter(|(handler, ..)| *handler == name)
            .map(|(.., callback)| *callback);
        let path = &self.wiring.objects[object.index()].path;
        match found.next() {
            Some(callback) if found.all(|other| other.component == callback.component) => {
                return Some(Value::Callback(callback));
            }
            Some(_) => {
                let mistake = Diagnostic::new(
                    place,
                    format!("several components on \"{path}\" have a method `{name}`"),
                );
                self.mistakes.push(mistake.help("rename one, or move it to an object of its own"));
            }
            None if self.incomplete.contains(&object) => {}
            None => {
                let message = format!(
                    "nothing on \"{path}\" has a handler `{name}`: a method in its `#[methods]` block with only `&mut self` and no result"
                );
                let likely = handlers.iter().filter(|(handler, is_shipped, _)| {
                    !is_shipped || sanuki_schema::nearest(name, [*handler]).is_some()
                });
                self.unknown(
                    Diagnostic::new(place, message),
                    name,
                    likely.map(|(handler, ..)| *handler),
                );
            }
        }
        None
    }

    /// Each handler's name, whether it ships with sanuki, and its callback. A class comes before its base.
    fn handlers_on(&self, object: ObjectId) -> Vec<(&'a str, bool, Callback)> {
        let mut handlers = Vec::new();
        for component in self.wiring.objects[object.index()].components.clone().map(ComponentId) {
            for (level, class) in
                self.schema.lineage(self.class_of(component)).into_iter().enumerate().rev()
            {
                let table = &self.schema[class];
                for (index, method) in
                    (0..).zip(&table.methods).filter(|(_, method)| method.is_handler())
                {
                    handlers.push((
                        method.name.as_str(),
                        table.is_shipped(),
                        Callback { component, method: MethodId { level: level as u8, index } },
                    ));
                }
            }
        }
        handlers
    }
}
