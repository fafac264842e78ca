//! The root: its logger, its memory, its instance, its globals and factories, and the order in which it constructs the world.
//!
//! The root is a builtin like any other. This is the one place that knows the names of its fields.

use super::objects::Placed;
use super::settings::is_required;
use super::{ROOT_PATH, Resolver, WiredObject, members};
use crate::world::description::Named;
use crate::{ComponentId, Description, Diagnostic, ObjectId, ObjectSpec, Place, Value};
use sanuki_schema::{ClassId, ClassKind, Source};
use std::collections::{BTreeMap, HashMap};

/// What the root's own members are called in TsVRC.
const RESERVED_GLOBALS: [&str; 3] = ["Instance", "Log", "Memory"];

type Entries = BTreeMap<String, ObjectId>;

pub(super) struct Root {
    id: ComponentId,
    logger: Option<ComponentId>,
    memory: Option<ComponentId>,
    instance: Option<ComponentId>,
}

impl Resolver<'_> {
    /// Gives `None` in a program without the builtins.
    pub(super) fn place_root(&mut self, placed: &[Placed<'_>]) -> Option<Root> {
        let object = self.object_at(ROOT_PATH);
        let id = self.add_component(object, self.schema.shipped("Root")?);
        let logger = self.only_one(placed, self.schema.shipped("Logger")?);
        let memory = self.only_one(placed, self.schema.shipped("Memory")?);
        let base = self.schema.shipped("Instance")?;
        let instance = self.only_one(placed, base).or_else(|| self.place_unlisted_instance(base));
        Some(Root { id, logger, memory, instance })
    }

    fn only_one(&mut self, placed: &[Placed<'_>], base: ClassId) -> Option<ComponentId> {
        let found: Vec<&Placed<'_>> = placed
            .iter()
            .filter(|placed| self.schema.extends(self.class_of(placed.id), base))
            .collect();
        let (first, others) = found.split_first()?;
        for other in others {
            let message = format!(
                "a world has one `{}`, and \"{}\" has it already",
                self.schema[base].name, first.object.path
            );
            self.mistakes.push(Diagnostic::new(&other.spec.place, message));
        }
        Some(first.id)
    }

    fn place_unlisted_instance(&mut self, base: ClassId) -> Option<ComponentId> {
        let schema = self.schema;
        let subclasses: Vec<ClassId> = schema
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| id != base && schema.extends(id, base))
            .collect();
        let is_leaf =
            |class: &ClassId| subclasses.iter().all(|&other| schema[other].base != Some(*class));
        let leaves: Vec<ClassId> = subclasses.iter().copied().filter(is_leaf).collect();
        let needs_links = |class| {
            members(schema, class).any(|member| {
                member.table.source == Source::Inspector && is_required(&member.table.ty)
            })
        };
        let mut names: Vec<String> =
            leaves.iter().map(|&class| format!("`{}`", schema[class].name)).collect();
        names.sort();
        let message = match leaves[..] {
            [] => return None,
            [class] if needs_links(class) => format!("the instance {} has links to set", names[0]),
            [class] => {
                let object = self.object_at(&format!("{ROOT_PATH}/Instance"));
                return Some(self.add_component(object, class));
            }
            _ => format!("a world has one `Instance`, and there are {}", names.join(" and ")),
        };
        self.mistakes.push(
            Diagnostic::new(&Place::Nowhere, message)
                .help("list the world's instance on an object"),
        );
        None
    }

    pub(super) fn wire_root(
        &mut self,
        root: Root,
        description: &Description,
        placed: &[Placed<'_>],
    ) {
        let globals = self.entries(
            description,
            "global",
            |spec| spec.global.as_ref(),
            Self::default_global_name,
        );
        let factories = self.entries(
            description,
            "factory",
            |spec| spec.factory.as_ref(),
            |_, object| object.path.replace('/', ""),
        );
        self.wiring.start_order = self.start_order(&root, &globals, &factories, placed);
        let names =
            |entries: &Entries| Value::List(entries.keys().cloned().map(Value::Text).collect());
        let objects = |entries: &Entries| {
            Value::List(entries.values().map(|object| Value::Link(Some(object.0))).collect())
        };

        let link = |id: Option<ComponentId>| Value::Link(id.map(|id| id.0));
        for member in members(self.schema, self.class_of(root.id)) {
            let value = match member.table.name.as_str() {
                "logger" => link(root.logger),
                "memory" => link(root.memory),
                "instance" => link(root.instance),
                "start_order" => {
                    Value::List(self.wiring.start_order.iter().map(|&id| link(Some(id))).collect())
                }
                "global_names" => names(&globals),
                "globals" => objects(&globals),
                "factory_names" => names(&factories),
                "factories" => objects(&factories),
                _ => continue,
            };
            self.assign(root.id, &member, value);
        }
    }

    fn default_global_name(&self, object: &WiredObject) -> String {
        let mut tables =
            object.components.clone().map(|id| &self.schema[self.class_of(ComponentId(id))]);
        tables
            .find(|table| table.kind == ClassKind::Behaviour)
            .map_or(object.name(), |table| &table.name)
            .to_owned()
    }

    /// The objects that have `key`, by name.
    fn entries(
        &mut self,
        description: &Description,
        key: &str,
        entry_of: fn(&ObjectSpec) -> Option<&Named>,
        default_name: fn(&Self, &WiredObject) -> String,
    ) -> Entries {
        let mut entries = Entries::new();
        for spec in &description.objects {
            let Some((entry, &id)) = entry_of(spec)
                .and_then(|entry| Some((entry, self.wiring.by_path.get(&spec.path)?)))
            else {
                continue;
            };
            let name = entry
                .name
                .clone()
                .unwrap_or_else(|| default_name(self, &self.wiring.objects[id.index()]));
            let problem = if key == "global" && RESERVED_GLOBALS.contains(&name.as_str()) {
                format!("`{name}` is a member of the root, so no global can have that name")
            } else if let Some(earlier) = entries.insert(name.clone(), id) {
                format!(
                    "\"{}\" is already the {key} `{name}`",
                    self.wiring.objects[earlier.index()].path
                )
            } else {
                continue;
            };
            self.mistakes.push(
                Diagnostic::new(&entry.place, problem)
                    .help(format!("name it with `{key} = \"AnotherName\"`")),
            );
        }
        entries
    }

    /// Logger, memory, globals by name, slots, the other behaviours by class name, instance; except that a
    /// behaviour's slots always come before it.
    fn start_order(
        &self,
        root: &Root,
        globals: &Entries,
        factories: &Entries,
        placed: &[Placed<'_>],
    ) -> Vec<ComponentId> {
        let mut listed: Vec<ComponentId> =
            placed.iter().map(|placed| placed.id).filter(|&id| Some(id) != root.instance).collect();
        listed.sort_by_key(|&id| (&self.schema[self.class_of(id)].name, self.path_of(id)));
        let on_globals = globals.values().flat_map(|object| {
            self.wiring.objects[object.index()].components.clone().map(ComponentId)
        });
        let slots = self.wiring.slots.iter().map(|slot| slot.component);

        let behaviour = self.schema.shipped("Behaviour");
        let constructible =
            |class| behaviour.is_some_and(|behaviour| self.schema.extends(class, behaviour));
        let mut order = Order {
            pending: self
                .wiring
                .components
                .iter()
                .map(|component| constructible(component.class))
                .collect(),
            slots_of: HashMap::new(),
            order: Vec::new(),
        };
        // A template is only copied, with all that is below it.
        let mut is_template = vec![false; self.wiring.objects.len()];
        let templates =
            factories.values().copied().chain(self.wiring.player_object_templates(self.schema));
        templates.for_each(|object| is_template[object.index()] = true);
        for (id, object) in self.wiring.objects.iter().enumerate() {
            is_template[id] |= object.parent.is_some_and(|parent| is_template[parent.index()]);
        }
        let object_of = |placed: &Placed<'_>| self.wiring.components[placed.id.index()].object;
        for placed in placed
            .iter()
            .filter(|placed| !placed.object.construct || is_template[object_of(placed).index()])
        {
            order.pending[placed.id.index()] = false;
        }
        for slot in &self.wiring.slots {
            order.slots_of.entry(slot.holder).or_default().push(slot.component);
        }
        root.logger
            .into_iter()
            .chain(root.memory)
            .chain(on_globals)
            .chain(slots)
            .chain(listed)
            .chain(root.instance)
            .for_each(|id| order.add(id));
        order.order
    }
}

struct Order {
    pending: Vec<bool>,
    slots_of: HashMap<ComponentId, Vec<ComponentId>>,
    order: Vec<ComponentId>,
}

impl Order {
    fn add(&mut self, component: ComponentId) {
        if std::mem::take(&mut self.pending[component.index()]) {
            for slot in self.slots_of.remove(&component).unwrap_or_default() {
                self.add(slot);
            }
            self.order.push(component);
        }
    }
}
