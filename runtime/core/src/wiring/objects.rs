//! Objects and the components on them.

use super::{ROOT_PATH, Resolver, WiredObject};
use crate::world::description::ClassRef;
use crate::{ComponentId, ComponentSpec, Description, Diagnostic, ObjectId, ObjectSpec, Pose};
use sanuki_schema::limits::{MAX_NESTING, MAX_OBJECTS, MAX_PLAYERS};
use sanuki_schema::{ClassId, Schema, Source};
use std::collections::HashMap;

/// A component that the description lists.
pub(super) struct Placed<'d> {
    pub(super) id: ComponentId,
    pub(super) object: &'d ObjectSpec,
    pub(super) spec: &'d ComponentSpec,
}

impl Resolver<'_> {
    pub(super) fn place_objects<'d>(&mut self, description: &'d Description) -> Vec<Placed<'d>> {
        let names = ClassNames::new(self.schema);
        let mut placed = Vec::new();
        for object in &description.objects {
            if let Err(mistake) = check_path(object) {
                self.mistakes.push(mistake);
                continue;
            }
            let id = self.object_at(&object.path);
            if self.wiring.objects.len() > MAX_OBJECTS {
                self.mistakes.push(Diagnostic::new(
                    &object.place,
                    format!("the scene is over the limit of {MAX_OBJECTS} objects"),
                ));
                return Vec::new();
            }
            self.describe_object(id, object);
            for spec in &object.components {
                if let Some(class) = self.find_class(&names, spec) {
                    placed.push(Placed { id: self.add_component(id, class), object, spec });
                } else {
                    self.incomplete.insert(id);
                }
            }
        }
        placed
    }

    /// Only the copies of a template run.
    pub(super) fn switch_off_player_objects(&mut self, placed: &[Placed<'_>]) {
        let templates = self.wiring.player_object_templates(self.schema);
        templates.iter().for_each(|template| self.wiring.objects[template.index()].active = false);
        let objects = &self.wiring.objects;
        let parent = |object: &ObjectId| objects[object.index()].parent;
        let (mut copied, mut mistakes) = (0, Vec::new());
        for Placed { id, spec, .. } in placed.iter().filter(|_| !templates.is_empty()) {
            let (object, class) = (self.wiring.components[id.index()].object, self.class_of(*id));
            let depth = std::iter::successors(Some(object), parent)
                .filter(|above| templates.contains(above))
                .count();
            let wires_pool = super::members(self.schema, class)
                .any(|member| member.table.source == Source::Pool);
            let problem = match depth {
                1 if wires_pool => {
                    "a player object's copies get no pool slots, so `#[wire_pool]` cannot be used in one"
                }
                2.. if Some(class) == self.schema.shipped("PlayerObject") => {
                    "a player object cannot be inside another"
                }
                _ => continue,
            };
            mistakes.push(Diagnostic::new(&spec.place, problem));
        }
        for object in (0..objects.len() as u32).map(ObjectId).filter(|_| !templates.is_empty()) {
            copied += usize::from(
                std::iter::successors(Some(object), parent).any(|above| templates.contains(&above)),
            );
        }
        if objects.len() + copied * MAX_PLAYERS > MAX_OBJECTS / 2 {
            let message = format!(
                "with {MAX_PLAYERS} copies of its player objects, the scene is over the limit of {} objects",
                MAX_OBJECTS / 2
            );
            mistakes.extend((copied > 0).then(|| Diagnostic::new(&crate::Place::Nowhere, message)));
        }
        self.mistakes.extend(mistakes);
    }

    fn describe_object(&mut self, id: ObjectId, spec: &ObjectSpec) {
        let mut pose = Pose::default();
        pose.position = self.triple(spec.position.as_ref(), "position").unwrap_or(pose.position);
        pose.scale = self.triple(spec.scale.as_ref(), "scale").unwrap_or(pose.scale);
        pose.rotation = self
            .triple(spec.rotation.as_ref(), "rotation")
            .map_or(pose.rotation, Pose::rotation_from_euler);
        let layer = spec.layer.as_ref().and_then(|layer| self.layer(layer)).unwrap_or(0);
        let object = &mut self.wiring.objects[id.index()];
        (object.active, object.pose, object.layer) =
            (spec.active && spec.factory.is_none(), pose, layer);
    }

    /// Adds the object and its parents if they are new.
    pub(super) fn object_at(&mut self, path: &str) -> ObjectId {
        if let Some(&id) = self.wiring.by_path.get(path) {
            return id;
        }
        let parent = path.rsplit_once('/').map(|(parent, _)| self.object_at(parent));
        self.add_object(path.to_owned(), parent)
    }

    pub(super) fn add_object(&mut self, path: String, parent: Option<ObjectId>) -> ObjectId {
        let id = ObjectId(self.wiring.objects.len() as u32);
        self.wiring.by_path.insert(path.clone(), id);
        self.wiring.objects.push(WiredObject {
            path,
            parent,
            active: true,
            pose: Pose::default(),
            layer: 0,
            components: 0..0,
            network_id: None,
        });
        id
    }

    fn find_class(&mut self, names: &ClassNames<'_>, spec: &ComponentSpec) -> Option<ClassId> {
        let schema = self.schema;
        let found = match &spec.class {
            ClassRef::Id(class) => vec![*class],
            ClassRef::Name(name) => names.matching(name),
        };
        let mistake = |message: String| Diagnostic::new(&spec.place, message);
        match (&found[..], &spec.class) {
            (&[class], _) if schema[class].kind.is_component() => return Some(class),
            ([], ClassRef::Name(name))
                if spec.fields.iter().any(|field| !names.matching(&field.name).is_empty()) =>
            {
                self.mistakes.push(mistake(format!("there is no class `{name}`")).help(format!(
                    "if it is a child object, make it part of the path, as in `[objects.\"Parent/{name}\".Class]`"
                )));
            }
            ([], ClassRef::Name(name)) => {
                let placeable = schema.classes.iter().filter(|table| table.kind.is_component());
                let mistake = mistake(format!("there is no class `{name}`")).help(
                    "a class is a `#[behaviour]` struct, outside any macro or function, in a crate that this program uses",
                );
                self.unknown(mistake, name, placeable.map(|table| table.name.as_str()));
            }
            (&[class], _) => {
                self.mistakes.push(mistake(format!("`{}` is not a component", schema[class].name)))
            }
            (several, _) => {
                let mut paths: Vec<String> =
                    several.iter().map(|&class| format!("\"{}\"", schema[class].path())).collect();
                paths.sort();
                self.mistakes.push(
                    mistake("several classes have this name".into())
                        .help(format!("write {}", paths.join(" or "))),
                );
            }
        }
        None
    }
}

fn check_path(object: &ObjectSpec) -> Result<(), Diagnostic> {
    let mistake = |message: String| Diagnostic::new(&object.place, message);
    let path = &object.path;
    if path.split('/').count() > MAX_NESTING {
        Err(mistake(format!("this path is over the limit of {MAX_NESTING} levels")))
    } else if path.split('/').any(|name| matches!(name, "" | "." | "..")) {
        Err(mistake(format!("\"{path}\" is not the path of an object"))
            .help("write names with one `/` between them, as in \"Arena/Clock\""))
    } else if path.split('/').next() == Some(ROOT_PATH) {
        Err(mistake(format!("\"{ROOT_PATH}\" is kept for the root and the pool slots"))
            .help("choose another name"))
    } else {
        Ok(())
    }
}

struct ClassNames<'a> {
    schema: &'a Schema,
    by_name: HashMap<&'a str, Vec<ClassId>>,
}

impl<'a> ClassNames<'a> {
    fn new(schema: &'a Schema) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (id, table) in schema.iter() {
            by_name.entry(table.name.as_str()).or_default().push(id);
        }
        Self { schema, by_name }
    }

    /// The classes whose path ends with `path`. A world's own hide those that ship with sanuki, as
    /// they hide the prelude's in Rust.
    fn matching(&self, path: &str) -> Vec<ClassId> {
        let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
        let mut found = self.by_name.get(name).cloned().unwrap_or_default();
        found.retain(|&class| {
            let table = &self.schema[class];
            let rest = table.module.strip_suffix(module);
            module.is_empty()
                || (module == "sanuki" && table.is_shipped())
                || rest.is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
        });
        if found.iter().any(|&class| !self.schema[class].is_shipped()) {
            found.retain(|&class| !self.schema[class].is_shipped());
        }
        found
    }
}
