//! TSMP's Apply Setup: network IDs, and the tables of what is sent and received. The resolver runs it
//! on a description, and a client can run it again on its scene.

use crate::{Client, ComponentId, MethodId, ObjectId, Value, schema};
use sanuki_schema::{ClassId, Direction, Kind, Scalar, Schema, Shape, TransSync, Type};
use sanuki_wire::{ValueType, Wire, variable_hash};
use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};
use std::sync::Arc;

/// The class that every behaviour in the tables extends.
pub const BASE: &str = "NetworkBehaviour";
/// Its field that asks for an ID, and then holds it.
pub const ID_FIELD: &str = "network_id";

/// The result of setup.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Every behaviour that takes part, in order of path, with its network ID.
    pub members: Vec<(ComponentId, u16)>,
    /// The fields that are sent, in the same order.
    pub send: Vec<Binding>,
    /// The fields that are received.
    pub receive: Vec<Binding>,
}

/// One row of a table.
#[derive(Clone, Debug)]
pub struct Binding {
    /// The behaviour.
    pub component: ComponentId,
    /// Its object's ID.
    pub network_id: u16,
    /// The field's hash.
    pub hash: u32,
    /// The field's type.
    pub ty: ValueType,
    /// The field's name.
    pub field: String,
    /// Its options.
    pub options: TransSync,
    /// The handler that `on_sent` names.
    pub on_sent: Option<MethodId>,
    level: u8,
    index: usize,
}

/// A scene, as far as setup looks at it.
pub(crate) trait Stage {
    /// Every component, with its class and its object.
    fn components(&self) -> Vec<(ComponentId, ClassId, ObjectId)>;

    fn path(&self, object: ObjectId) -> String;

    fn parent(&self, object: ObjectId) -> Option<ObjectId>;

    /// An inspector field's value, or `None` if it has its initial one.
    fn setting(&mut self, component: ComponentId, field: &str) -> Option<Value>;
}

/// The type on the wire, if TSMP has one.
pub fn value_type(ty: &Type) -> Option<ValueType> {
    use ValueType::*;
    let Kind::Scalar(scalar) = ty.kind else { return None };
    let (one, list) = match scalar {
        Scalar::U8 => return (ty.shape == Shape::List).then_some(RawBytes),
        Scalar::Bool => (Bool, BoolArray),
        Scalar::I32 => (Int32, Int32Array),
        Scalar::F32 => (Float32, Float32Array),
        Scalar::Vector2 => (Vector2, Vector2Array),
        Scalar::Vector3 => (Vector3, Vector3Array),
        Scalar::Quaternion => (Quaternion, QuaternionArray),
        Scalar::String => (UTF8String, UTF8StringArray),
        _ => return None,
    };
    match ty.shape {
        Shape::One => Some(one),
        Shape::List => Some(list),
        Shape::Array => None,
    }
}

struct Member {
    component: ComponentId,
    class: ClassId,
    object: ObjectId,
    path: String,
}

/// Of two things that collide it keeps the first, and adds the second to `collisions`.
pub(crate) fn apply_setup(
    schema: &Schema,
    stage: &mut impl Stage,
    collisions: &mut Vec<(ComponentId, String)>,
) -> Setup {
    let members = members(schema, stage);
    let ids = assign_ids(&members, stage, collisions);
    let (mut setup, mut taken) = (Setup::default(), BTreeMap::new());
    for Member { component, class, object, path } in members {
        let Some(&network_id) = ids.get(&object) else { continue };
        setup.members.push((component, network_id));
        for binding in bindings(schema, class, component, network_id) {
            let is_off = binding.options.enabled_by.as_ref().is_some_and(|(switch, initial)| {
                stage
                    .setting(component, switch)
                    .map_or(!initial, |value| value == Value::Bool(false))
            });
            let name = format!("`{}.{}`", schema[class].name, binding.field);
            match taken.entry((network_id, binding.hash)) {
                _ if is_off => {}
                Entry::Occupied(first) => collisions.push((
                    component,
                    format!("{name} and {} on \"{path}\" have the same TSMP hash; give one another `key`", first.get()),
                )),
                Entry::Vacant(free) => {
                    free.insert(name);
                    let direction = binding.options.direction;
                    setup.send.extend((direction != Direction::Receive).then(|| binding.clone()));
                    setup.receive.extend((direction != Direction::Send).then_some(binding));
                }
            }
        }
    }
    setup
}

/// In TSMP's order, without those in a pool of avatars.
fn members(schema: &Schema, stage: &mut impl Stage) -> Vec<Member> {
    let Some(base) = schema.shipped(BASE) else { return Vec::new() };
    let mut members: Vec<Member> = (stage.components().into_iter())
        .filter(|&(_, class, _)| schema.extends(class, base))
        .map(|(component, class, object)| Member {
            component,
            class,
            object,
            path: stage.path(object),
        })
        .collect();
    let avatars = schema.shipped("AvatarPoseSync");
    let mut pools = Vec::new();
    for member in members
        .iter()
        .filter(|member| avatars.is_some_and(|class| schema.extends(member.class, class)))
    {
        if let Some(Value::Link(Some(root))) = stage.setting(member.component, "avatar_pool_root") {
            pools.push(ObjectId(root));
        }
    }
    let above =
        |object| std::iter::successors(stage.parent(object), |&object| stage.parent(object));
    members.retain(|member| !above(member.object).any(|object| pools.contains(&object)));
    members.sort_by_cached_key(|member| member.path.encode_utf16().collect::<Vec<_>>());
    members
}

/// Requests are met first, and the other objects get the lowest IDs left.
fn assign_ids(
    members: &[Member],
    stage: &mut impl Stage,
    collisions: &mut Vec<(ComponentId, String)>,
) -> BTreeMap<ObjectId, u16> {
    let (mut ids, mut holders) = (BTreeMap::new(), BTreeMap::new());
    for Member { component, object, path, .. } in members {
        let Some(Value::Int(asked @ 1..)) = stage.setting(*component, ID_FIELD) else { continue };
        let asked = asked as u16;
        match (ids.get(object), holders.get(&asked)) {
            (Some(&held), _) if held == asked => {}
            (Some(held), _) => collisions.push((
                *component,
                format!(
                    "\"{path}\" asks for the TSMP network IDs {held} and {asked}; an object has one"
                ),
            )),
            (None, Some(holder)) => collisions.push((
                *component,
                format!("\"{path}\" and \"{holder}\" both ask for the TSMP network ID {asked}; change one `network_id`, or leave it out"),
            )),
            (None, None) => {
                ids.insert(*object, asked);
                holders.insert(asked, path);
            }
        }
    }
    let reserved: BTreeSet<u16> = holders.into_keys().collect();
    let mut free = (1..=u16::MAX).filter(|id| !reserved.contains(id));
    for member in members {
        if let Entry::Vacant(vacant) = ids.entry(member.object) {
            let Some(id) = free.next() else {
                collisions.push((
                    member.component,
                    format!("a world is limited to {} objects with TSMP behaviours", u16::MAX),
                ));
                break;
            };
            vacant.insert(id);
        }
    }
    ids
}

fn bindings(
    schema: &Schema,
    class: ClassId,
    component: ComponentId,
    network_id: u16,
) -> Vec<Binding> {
    let class_name = schema[class].hashed_name();
    let mut bindings = Vec::new();
    for (level, declarer) in (0..).zip(schema.lineage(class)) {
        let declarer = &schema[declarer];
        for (index, field) in declarer.fields.iter().enumerate() {
            let (Some(options), Some(ty)) = (field.trans_sync.clone(), value_type(&field.ty))
            else {
                continue;
            };
            let handler = (0..)
                .zip(&declarer.methods)
                .find(|(_, method)| Some(&method.name) == options.on_sent.as_ref());
            let on_sent = handler.map(|(index, _)| MethodId { level, index });
            let (hash, field) = (variable_hash(class_name, &options.key), field.name.clone());
            bindings.push(Binding {
                component,
                network_id,
                hash,
                ty,
                field,
                options,
                on_sent,
                level,
                index,
            });
        }
    }
    bindings
}

impl Stage for Client {
    fn components(&self) -> Vec<(ComponentId, ClassId, ObjectId)> {
        let all = self
            .scene
            .components()
            .map(|id| (id, self.scene[id].class.id(), self.scene[id].object));
        all.filter(|&(.., object)| !self.scene[object].destroyed).collect()
    }

    fn path(&self, object: ObjectId) -> String {
        self.scene.path(object)
    }

    fn parent(&self, object: ObjectId) -> Option<ObjectId> {
        self.scene.parent(object)
    }

    fn setting(&mut self, component: ComponentId, field: &str) -> Option<Value> {
        Some(self.inspector_field(component, field)?.data.load())
    }
}

impl Client {
    /// Builds the tables again, from the scene as it is now, and returns what collided.
    pub fn apply_tsmp_setup(&mut self) -> Vec<String> {
        let mut collisions = Vec::new();
        let setup = apply_setup(schema(), self, &mut collisions);
        for &(component, id) in &setup.members {
            if let Some(field) = self.inspector_field(component, ID_FIELD) {
                field.data.store(&Value::Int(id.into()));
            }
        }
        self.tsmp = Arc::new(setup);
        collisions.into_iter().map(|(_, message)| message).collect()
    }

    /// The field that a row names.
    pub fn bound_field(&mut self, binding: &Binding) -> &mut dyn Wire {
        self.field(binding.component, binding.level, binding.index).into_wire()
    }

    /// Whether a row's `enabled_by` field, if it has one, is true now.
    pub fn is_switched_on(&mut self, binding: &Binding) -> bool {
        let switch = binding.options.enabled_by.as_ref();
        switch.is_none_or(|(switch, _)| {
            self.setting(binding.component, switch) != Some(Value::Bool(false))
        })
    }

    fn inspector_field(
        &mut self,
        component: ComponentId,
        name: &str,
    ) -> Option<crate::field::FieldRef<'_>> {
        let (level, index, _) = self.scene[component]
            .class
            .inspector_fields()
            .find(|(.., table)| table.name == name)?;
        Some(self.field(component, level, index))
    }
}
