//! Turns a description and class tables into objects, slots, field values, a start order and network
//! ids. The runtime and the CLI both get theirs here.

mod classes;
mod links;
mod objects;
mod pools;
mod root;
mod settings;
mod setup;

pub use classes::check_classes;

use crate::{ComponentId, Description, Diagnostic, ObjectId, Place, Pose, SourceFile, Value};
use sanuki_schema::{ClassId, ClassKind, FieldTable, Schema, SyncMode};
use std::collections::{HashMap, HashSet};
use std::hash::Hasher;
use std::ops::Range;

/// The object that holds the root, with the pool slots as its children.
pub const ROOT_PATH: &str = "TsRoot";

/// A world with everything resolved.
#[derive(Clone, Debug, Default)]
pub struct Wiring {
    /// Indexed by [`ObjectId`]. A parent comes before its children.
    pub objects: Vec<WiredObject>,
    /// Indexed by [`ComponentId`].
    pub components: Vec<WiredComponent>,
    /// The pool slots, by class name and then by number.
    pub slots: Vec<Slot>,
    /// The behaviours that the root constructs, in that order.
    pub start_order: Vec<ComponentId>,
    /// Where players appear.
    pub spawn: [f32; 3],
    /// TSMP's network IDs and tables.
    pub tsmp: std::sync::Arc<crate::tsmp::Setup>,
    pub(crate) by_path: HashMap<String, ObjectId>,
}

impl Wiring {
    /// The objects that have a `PlayerObject`.
    pub(crate) fn player_object_templates(&self, schema: &Schema) -> Vec<ObjectId> {
        let class = schema.shipped("PlayerObject");
        let marks = self.components.iter().filter(|component| Some(component.class) == class);
        marks.map(|component| component.object).collect()
    }
}

/// An object of the scene.
#[derive(Clone, Debug)]
pub struct WiredObject {
    /// Its path.
    pub path: String,
    /// Its parent.
    pub parent: Option<ObjectId>,
    /// Whether it starts active.
    pub active: bool,
    /// Relative to its parent.
    pub pose: Pose,
    /// From 0 to 31.
    pub layer: u8,
    /// The ids of its components.
    pub components: Range<u32>,
    /// Present if anything on it uses the network. It comes from the object's path, or for a slot
    /// from its holder's path and field, so edits elsewhere in the world leave it alone.
    pub network_id: Option<u32>,
}

impl WiredObject {
    /// The last part of its path.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

/// A component, and what its fields are set to.
#[derive(Clone, Debug)]
pub struct WiredComponent {
    /// Its class.
    pub class: ClassId,
    /// The object that it is on.
    pub object: ObjectId,
    /// Whether it starts enabled.
    pub enabled: bool,
    /// The fields that do not keep their initial values.
    pub assignments: Vec<Assignment>,
}

/// A value for one field.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The position in the lineage of the class that declares the field.
    pub level: u8,
    /// The field's position in that class's table.
    pub field: usize,
    /// The value.
    pub value: Value,
}

/// A pooled behaviour and the field that it fills.
#[derive(Clone, Debug)]
pub struct Slot {
    /// The pooled behaviour.
    pub component: ComponentId,
    /// The behaviour that has the field.
    pub holder: ComponentId,
    /// The field's name.
    pub field: String,
    /// Names the slot by the way to it from a scene object, which its number does not.
    key: String,
}

/// Wires the world that a `world.toml` describes, or lists all its mistakes.
pub fn resolve_file(schema: &Schema, file: &SourceFile) -> Result<Wiring, Vec<Diagnostic>> {
    let mut mistakes = Vec::new();
    match Description::from_toml(&file.text, &mut mistakes) {
        Some(description) => Resolver::new(schema, mistakes).run(&description),
        None => Err(in_order(mistakes)),
    }
}

/// Wires a described world, or lists all its mistakes.
pub fn resolve(schema: &Schema, description: &Description) -> Result<Wiring, Vec<Diagnostic>> {
    Resolver::new(schema, Vec::new()).run(description)
}

struct Resolver<'a> {
    schema: &'a Schema,
    wiring: Wiring,
    mistakes: Vec<Diagnostic>,
    /// Objects with a component of an unknown class. A link to one is not a second mistake.
    incomplete: HashSet<ObjectId>,
    listed_paths: usize,
}

impl<'a> Resolver<'a> {
    fn new(schema: &'a Schema, mistakes: Vec<Diagnostic>) -> Self {
        Self {
            schema,
            wiring: Wiring::default(),
            mistakes,
            incomplete: HashSet::new(),
            listed_paths: 0,
        }
    }

    fn run(mut self, description: &Description) -> Result<Wiring, Vec<Diagnostic>> {
        let placed = self.place_objects(description);
        for placed in &placed {
            self.apply_settings(placed);
        }
        self.switch_off_player_objects(&placed);
        self.wiring.spawn = self.triple(description.spawn.as_ref(), "spawn").unwrap_or_default();
        let root = self.place_root(&placed);

        let used = self.wiring.components.iter().map(|component| component.class);
        let class_mistakes = check_classes(self.schema, used);
        if class_mistakes.is_empty() {
            self.fill_pools();
        }
        self.mistakes.extend(class_mistakes);
        if let Some(root) = root {
            self.wire_root(root, description, &placed);
        }

        self.apply_tsmp_setup(&placed);

        if self.mistakes.is_empty() {
            self.assign_network_ids();
            return Ok(self.wiring);
        }
        Err(in_order(self.mistakes))
    }

    /// Records a mistake with the nearest of `candidates`.
    fn unknown<'c>(
        &mut self,
        mistake: Diagnostic,
        name: &str,
        candidates: impl IntoIterator<Item = &'c str, IntoIter: Clone>,
    ) {
        // A search reads every candidate, so searching for each of very many mistakes is quadratic.
        const SEARCHED: usize = 50;
        self.mistakes.push(if self.mistakes.len() < SEARCHED {
            mistake.suggest(name, candidates)
        } else {
            mistake
        });
    }

    fn add_component(&mut self, object: ObjectId, class: ClassId) -> ComponentId {
        let id = self.wiring.components.len() as u32;
        let on_object = &mut self.wiring.objects[object.index()].components;
        *on_object = id - on_object.len() as u32..id + 1;
        self.wiring.components.push(WiredComponent {
            class,
            object,
            enabled: true,
            assignments: Vec::new(),
        });
        ComponentId(id)
    }

    fn class_of(&self, component: ComponentId) -> ClassId {
        self.wiring.components[component.index()].class
    }

    fn path_of(&self, component: ComponentId) -> &str {
        &self.wiring.objects[self.wiring.components[component.index()].object.index()].path
    }

    fn assign(&mut self, component: ComponentId, field: &Member<'_>, value: Value) {
        self.wiring.components[component.index()].assignments.push(Assignment {
            level: field.level,
            field: field.index,
            value,
        });
    }

    fn assign_network_ids(&mut self) {
        let Wiring { objects, components, slots, .. } = &mut self.wiring;
        let slot_keys: HashMap<ComponentId, &str> =
            slots.iter().map(|slot| (slot.component, slot.key.as_str())).collect();
        let mut keyed: Vec<(String, ObjectId)> = (0..)
            .zip(&*components)
            .filter(|(_, component)| {
                let table = &self.schema[component.class];
                table.kind == ClassKind::Behaviour && table.sync != SyncMode::None
            })
            .map(|(id, component)| {
                let key = slot_keys
                    .get(&ComponentId(id))
                    .copied()
                    .unwrap_or(&objects[component.object.index()].path);
                (key.to_owned(), component.object)
            })
            .collect();
        keyed.sort_unstable();
        keyed.dedup();

        let mut taken = HashSet::new();
        for (key, object) in keyed {
            let mut hasher = fnv::FnvHasher::default();
            hasher.write(key.as_bytes());
            objects[object.index()].network_id = std::iter::repeat_with(|| {
                let id = (hasher.finish() % i32::MAX as u64) as u32 + 1;
                hasher.write_u8(0);
                id
            })
            .find(|&id| taken.insert(id));
        }
    }
}

/// In the order of the file. A line that a prefab or a range repeats is reported once.
fn in_order(mut mistakes: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let line_of = |mistake: &Diagnostic| match &mistake.place {
        Place::Bytes(bytes) => Some(bytes.start),
        _ => None,
    };
    let subject = |mistake: &Diagnostic| {
        mistake
            .message
            .split('"')
            .step_by(2)
            .collect::<String>()
            .replace(|char: char| char.is_ascii_digit(), "")
    };
    let mut seen = HashSet::new();
    mistakes.retain(|mistake| {
        line_of(mistake).is_none_or(|line| seen.insert((line, subject(mistake))))
    });
    mistakes.sort_by_key(|mistake| line_of(mistake).unwrap_or(usize::MAX));
    mistakes
}

/// A marked field of a class or of one of its ancestors.
struct Member<'a> {
    declarer: ClassId,
    level: u8,
    index: usize,
    table: &'a FieldTable,
}

impl Member<'_> {
    fn place(&self) -> Place {
        Place::Field(self.declarer, self.index)
    }
}

/// The marked fields of a class, the base's first.
fn members(schema: &Schema, class: ClassId) -> impl Iterator<Item = Member<'_>> {
    (0..).zip(schema.lineage(class)).flat_map(move |(level, declarer)| {
        schema[declarer].fields.iter().enumerate().map(move |(index, table)| Member {
            declarer,
            level,
            index,
            table,
        })
    })
}
