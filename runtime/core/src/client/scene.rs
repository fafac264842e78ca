use crate::{Class, ClassInfo, Link};
use sanuki_schema::ClassKind;
use std::ops::{Index, IndexMut, Range};
use std::{collections::VecDeque, iter, sync::Arc};

/// An object's position in a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u32);

/// A component's position in a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(pub u32);

/// A position, a rotation as a quaternion, and a scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// x, y, z.
    pub position: [f32; 3],
    /// x, y, z, w.
    pub rotation: [f32; 4],
    /// x, y, z.
    pub scale: [f32; 3],
}

impl Pose {
    /// The rotation for Unity's Euler angles, in degrees: about z, then x, then y.
    pub fn rotation_from_euler(degrees: [f32; 3]) -> [f32; 4] {
        let [x, y, z] = degrees.map(f32::to_radians);
        glam::Quat::from_euler(glam::EulerRot::YXZ, y, x, z).to_array()
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

/// A node of the scene.
#[derive(Clone, Debug)]
pub struct Object {
    /// The last part of its path.
    pub name: Arc<str>,
    /// Its own active flag.
    pub active_self: bool,
    /// Whether it and all its ancestors are active.
    pub active: bool,
    /// Whether it is gone. Its id is never used again.
    pub destroyed: bool,
    /// Its layer, from 0 to 31.
    pub layer: u8,
    /// Relative to its parent.
    pub pose: Pose,
    parent: Option<ObjectId>,
    children: VecDeque<ObjectId>,
    /// When it got its parent, by which siblings are sorted.
    seniority: u64,
    components: Range<u32>,
}

/// A behaviour or an engine component, apart from its fields.
#[derive(Clone, Copy)]
pub struct Component {
    /// Its class.
    pub class: &'static ClassInfo,
    /// The object that it is on.
    pub object: ObjectId,
    /// Its own enabled flag.
    pub enabled: bool,
    /// Whether its last callback was `on_enable` and not `on_disable`.
    pub awake: bool,
    /// Whether its `start` has run.
    pub started: bool,
    /// Whether a fault, or its destruction, has ended it.
    pub halted: bool,
    first_state: usize,
}

impl Component {
    #[inline]
    pub(super) fn state_index(&self, level: u8) -> usize {
        self.first_state + usize::from(level)
    }
}

/// The objects and components of one client.
#[derive(Clone, Default)]
pub struct Scene {
    objects: Vec<Object>,
    components: Vec<Component>,
    destroyed: usize,
    adoptions: u64,
    /// Whether an object or a player has moved since the backend last cleared this.
    pub has_moved: bool,
}

macro_rules! index {
    ($($id:ident -> $field:ident: $item:ident),*) => {$(
        impl $id {
            /// The id as an index.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Scene {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Scene {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    )*};
}

index!(ObjectId -> objects: Object, ComponentId -> components: Component);

impl Scene {
    /// Every object.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = ObjectId> + use<> {
        (0..self.objects.len() as u32).map(ObjectId)
    }

    /// Every component.
    pub fn components(&self) -> impl ExactSizeIterator<Item = ComponentId> + use<> {
        (0..self.components.len() as u32).map(ComponentId)
    }

    /// The components on one object, in order.
    pub fn components_on(&self, object: ObjectId) -> impl Iterator<Item = ComponentId> + use<> {
        self[object].components.clone().map(ComponentId)
    }

    /// The first `C` on an object, or the object itself if `C` is a view that every object has.
    pub fn find_on<C: Class>(&self, object: ObjectId) -> Option<Link<C>> {
        self.all_on(object).next()
    }

    /// Every such `C`.
    pub fn all_on<C: Class>(&self, object: ObjectId) -> impl Iterator<Item = Link<C>> {
        let components =
            self.components_on(object).filter(|&id| self[id].class.extends::<C>()).map(|id| id.0);
        (C::KIND == ClassKind::Object)
            .then_some(object.0)
            .into_iter()
            .chain(components)
            .map(Link::from_id)
    }

    /// The object that a link's target is, or is on. A player is on none.
    pub fn object_of<C: Class>(&self, link: Link<C>) -> Option<ObjectId> {
        match C::KIND {
            ClassKind::Behaviour | ClassKind::Component => {
                self.components.get(link.id()? as usize).map(|component| component.object)
            }
            ClassKind::Object => {
                link.id().map(ObjectId).filter(|object| object.index() < self.objects.len())
            }
            ClassKind::Handle => None,
        }
    }

    /// The number of a link's target. Faults if there is none, or if it has been destroyed.
    #[inline]
    #[track_caller]
    pub fn target<C: Class>(&self, link: Link<C>) -> u32 {
        let id = link.target();
        if self.destroyed > 0 && self.object_of(link).is_some_and(|object| self[object].destroyed) {
            panic!("used a {} that has been destroyed; check `self.is_valid(link)` first", C::NAME);
        }
        id
    }

    /// An object's parent.
    pub fn parent(&self, object: ObjectId) -> Option<ObjectId> {
        self[object].parent
    }

    /// An object's children, in order.
    pub fn children(&self, object: ObjectId) -> &VecDeque<ObjectId> {
        &self[object].children
    }

    /// Makes an object the last child of another, or of none, and returns the objects that became
    /// active or inactive by it. The new parent must not be below the object.
    pub fn set_parent(&mut self, object: ObjectId, parent: Option<ObjectId>) -> Vec<ObjectId> {
        if let Some(old) = self[object].parent.take() {
            let seniority = self[object].seniority;
            let position =
                self[old].children.partition_point(|&child| self[child].seniority < seniority);
            self[old].children.remove(position);
        }
        self.adopt(object, parent);
        self.set_active(object, self[object].active_self)
    }

    fn adopt(&mut self, object: ObjectId, parent: Option<ObjectId>) {
        self.adoptions += 1;
        (self[object].parent, self[object].seniority) = (parent, self.adoptions);
        if let Some(parent) = parent {
            self[parent].children.push_back(object);
        }
    }

    /// Takes an object out of the scene for good, with its components and all that is below it.
    pub fn remove(&mut self, top: ObjectId) {
        self.set_active(top, false);
        self.set_parent(top, None);
        for object in self.subtree(top) {
            self.components_on(object).for_each(|component| self[component].halted = true);
            (self[object].destroyed, self.destroyed) = (true, self.destroyed + 1);
        }
    }

    /// How many objects there are, apart from those destroyed.
    pub fn population(&self) -> usize {
        self.objects.len() - self.destroyed
    }

    /// An object, then its parent, and so on up.
    pub fn ancestry(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> {
        iter::successors(Some(object), |&object| self[object].parent)
    }

    /// An object and everything below it, parents first.
    pub fn subtree(&self, top: ObjectId) -> Vec<ObjectId> {
        let (mut found, mut pending) = (Vec::new(), vec![top]);
        while let Some(object) = pending.pop() {
            found.push(object);
            pending.extend(self[object].children.iter().rev());
        }
        found
    }

    /// An object's path, as `world.toml` writes it.
    pub fn path(&self, object: ObjectId) -> String {
        let mut names: Vec<&str> =
            self.ancestry(object).map(|object| &*self[object].name).collect();
        names.reverse();
        names.join("/")
    }

    /// A component's class and place, for messages.
    pub fn describe(&self, component: ComponentId) -> String {
        let Component { class, object, .. } = self[component];
        format!("{} on \"{}\"", class.table().name, self.path(object))
    }

    /// Sets an object's own flag, and returns the objects that became active or inactive by it.
    pub fn set_active(&mut self, object: ObjectId, active_self: bool) -> Vec<ObjectId> {
        self[object].active_self = active_self;
        if self[object].active == self.should_be_active(object) {
            return Vec::new();
        }
        let mut changed = self.subtree(object);
        changed.retain(|&object| {
            let active = self.should_be_active(object);
            std::mem::replace(&mut self[object].active, active) != active
        });
        changed
    }

    fn should_be_active(&self, object: ObjectId) -> bool {
        self[object].active_self && self[object].parent.is_none_or(|parent| self[parent].active)
    }

    /// Whether a component is enabled and its object active.
    #[inline]
    pub fn is_on(&self, component: ComponentId) -> bool {
        self[component].enabled && self[self[component].object].active
    }

    pub(crate) fn add_object(
        &mut self,
        name: &str,
        parent: Option<ObjectId>,
        active_self: bool,
    ) -> ObjectId {
        let id = ObjectId(self.objects.len() as u32);
        let object = Object {
            name: name.into(),
            active_self,
            active: false,
            destroyed: false,
            layer: 0,
            pose: Pose::default(),
            parent,
            children: VecDeque::new(),
            seniority: 0,
            components: 0..0,
        };
        self.objects.push(object);
        self.adopt(id, parent);
        self[id].active = self.should_be_active(id);
        id
    }

    /// The components of one object must be added together.
    pub(super) fn add_component(
        &mut self,
        object: ObjectId,
        class: &'static ClassInfo,
        first_state: usize,
    ) -> ComponentId {
        let id = self.components.len() as u32;
        let on_object = &mut self[object].components;
        *on_object = id - on_object.len() as u32..id + 1;
        self.components.push(Component {
            class,
            object,
            enabled: true,
            awake: false,
            started: false,
            halted: false,
            first_state,
        });
        ComponentId(id)
    }
}
