use crate::{Class, ClassInfo, Link};
use std::ops::{Index, IndexMut, Range};
use std::{iter, sync::Arc};

/// An object's position in a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u32);

/// A component's position in a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(pub u32);

/// A node of the scene.
#[derive(Clone, Debug)]
pub struct Object {
    /// The last part of its path.
    pub name: Arc<str>,
    /// Its own active flag.
    pub active_self: bool,
    /// Whether it and all its ancestors are active.
    pub active: bool,
    parent: Option<ObjectId>,
    children: Vec<ObjectId>,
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
    /// Whether a fault has ended it.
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
        if C::KIND == sanuki_schema::ClassKind::Object {
            return Some(Link::from_id(object.0));
        }
        self.components_on(object)
            .find(|&id| self[id].class.extends::<C>())
            .map(|id| Link::from_id(id.0))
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
            parent,
            children: Vec::new(),
            components: 0..0,
        };
        self.objects.push(object);
        self[id].active = self.should_be_active(id);
        if let Some(parent) = parent {
            self[parent].children.push(id);
        }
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
