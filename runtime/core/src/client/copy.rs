//! Copies part of the scene, as Unity's `Instantiate` does.

use super::{Client, ComponentId, ObjectId};
use crate::{Value, schema};
use sanuki_schema::limits::MAX_OBJECTS;
use sanuki_schema::{ClassKind, Kind};
use std::collections::BTreeMap;

/// The id of each original's copy.
#[derive(Default)]
struct Copies {
    objects: BTreeMap<ObjectId, ObjectId>,
    components: BTreeMap<ComponentId, ComponentId>,
}

impl Client {
    /// Copies an object and everything below it, with no parent, and returns the new objects with the
    /// top one first. Nothing runs on them yet.
    ///
    /// Unity copies what it would save: inspector fields keep their current values, links into the
    /// original point into the copy, and every other field starts afresh.
    #[track_caller]
    pub fn copy_subtree(&mut self, top: ObjectId) -> Vec<ObjectId> {
        let originals = self.scene.subtree(top);
        assert!(
            self.scene.population() + originals.len() <= MAX_OBJECTS,
            "the scene is over the limit of {MAX_OBJECTS} objects"
        );

        let mut copies = Copies::default();
        for &original in &originals {
            let source = self.scene[original].clone();
            let parent =
                self.scene.parent(original).and_then(|parent| copies.objects.get(&parent).copied());
            let name = if original == top {
                format!("{}(Clone)", source.name)
            } else {
                source.name.to_string()
            };
            let copy = self.scene.add_object(&name, parent, source.active_self);
            (self.scene[copy].pose, self.scene[copy].layer) = (source.pose, source.layer);
            copies.objects.insert(original, copy);
            for component in self.scene.components_on(original) {
                let added = self.add_component(copy, self.scene[component].class);
                self.scene[added].enabled = self.scene[component].enabled;
                copies.components.insert(component, added);
            }
        }
        for (&original, &copy) in &copies.components {
            for (level, index, table) in self.scene[original].class.inspector_fields() {
                let mut value = self.field(original, level, index).data.load();
                copies.redirect(&mut value, &table.ty.kind);
                self.field(copy, level, index).data.store(&value);
            }
        }
        if crate::tape::is_on() {
            self.tape_stores();
        }
        originals.iter().map(|original| copies.objects[original]).collect()
    }
}

impl Copies {
    fn redirect(&self, value: &mut Value, kind: &Kind) {
        let component = |id| self.components.get(&id).copied().unwrap_or(id);
        match (value, kind) {
            (Value::List(items), _) => items.iter_mut().for_each(|item| self.redirect(item, kind)),
            (Value::Callback(callback), _) => callback.component = component(callback.component),
            (Value::Link(Some(id)), Kind::Link(class) | Kind::OptionalLink(class)) => {
                match schema()[*class].kind {
                    ClassKind::Behaviour | ClassKind::Component => {
                        *id = component(ComponentId(*id)).0
                    }
                    ClassKind::Object => {
                        *id = self.objects.get(&ObjectId(*id)).map_or(*id, |copy| copy.0)
                    }
                    ClassKind::Handle => {}
                }
            }
            _ => {}
        }
    }
}
