//! What `world.toml` says, before any of it is checked against the classes.

use crate::registry::class_id;
use crate::{Class, Place};
use sanuki_schema::ClassId;
use std::collections::HashMap;

/// A world's objects and components. It says in code what `world.toml` says in a file.
#[derive(Clone, Debug, Default)]
pub struct Description {
    pub(crate) objects: Vec<ObjectSpec>,
    pub(crate) spawn: Option<Setting>,
    by_path: HashMap<String, usize>,
}

impl Description {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets where players appear. It is the origin by default.
    pub fn spawn(&mut self, position: [f32; 3]) -> &mut Self {
        self.spawn = Some(position.into());
        self
    }

    /// The object at `path`, which is added if it is new. Its parents are implied.
    pub fn object(&mut self, path: &str) -> &mut ObjectSpec {
        let index = *self.by_path.entry(path.to_owned()).or_insert(self.objects.len());
        if index == self.objects.len() {
            self.objects.push(ObjectSpec::new(path));
        }
        &mut self.objects[index]
    }
}

/// One object of a [`Description`].
#[derive(Clone, Debug)]
pub struct ObjectSpec {
    pub(crate) path: String,
    pub(crate) place: Place,
    pub(crate) active: bool,
    pub(crate) construct: bool,
    pub(crate) global: Option<Named>,
    pub(crate) factory: Option<Named>,
    pub(crate) position: Option<Setting>,
    pub(crate) rotation: Option<Setting>,
    pub(crate) scale: Option<Setting>,
    pub(crate) layer: Option<Setting>,
    pub(crate) components: Vec<ComponentSpec>,
}

/// An entry of the root's: a global or a factory.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    /// `None` takes the default name.
    pub(crate) name: Option<String>,
    pub(crate) place: Place,
}

impl ObjectSpec {
    fn new(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            place: Place::Nowhere,
            active: true,
            construct: true,
            global: None,
            factory: None,
            position: None,
            rotation: None,
            scale: None,
            layer: None,
            components: Vec::new(),
        }
    }

    /// Sets whether the object starts active. It does by default.
    pub fn active(&mut self, active: bool) -> &mut Self {
        self.active = active;
        self
    }

    /// Sets whether the root constructs the object's behaviours. It does by default.
    pub fn construct(&mut self, construct: bool) -> &mut Self {
        self.construct = construct;
        self
    }

    /// Lets every behaviour find the object by `name`.
    pub fn global(&mut self, name: &str) -> &mut Self {
        self.global = Some(Named { name: Some(name.to_owned()), place: Place::Nowhere });
        self
    }

    /// Makes the object a template, of which any behaviour can have the root make copies by `name`.
    pub fn factory(&mut self, name: &str) -> &mut Self {
        self.factory = Some(Named { name: Some(name.to_owned()), place: Place::Nowhere });
        self
    }

    /// Sets the position, relative to the parent.
    pub fn position(&mut self, position: [f32; 3]) -> &mut Self {
        self.position = Some(position.into());
        self
    }

    /// Sets the rotation, as Euler angles in degrees.
    pub fn rotation(&mut self, degrees: [f32; 3]) -> &mut Self {
        self.rotation = Some(degrees.into());
        self
    }

    /// Sets the scale.
    pub fn scale(&mut self, scale: [f32; 3]) -> &mut Self {
        self.scale = Some(scale.into());
        self
    }

    /// Sets the layer, from 0 to 31.
    pub fn layer(&mut self, layer: u8) -> &mut Self {
        self.layer = Some(layer.into());
        self
    }

    /// Adds a component.
    pub fn add<C: Class>(&mut self) -> &mut ComponentSpec {
        self.components.push_mut(ComponentSpec {
            class: ClassRef::Id(class_id::<C>()),
            place: Place::Nowhere,
            fields: Vec::new(),
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ClassRef {
    Id(ClassId),
    Name(String),
}

/// One component of an [`ObjectSpec`].
#[derive(Clone, Debug)]
pub struct ComponentSpec {
    pub(crate) class: ClassRef,
    pub(crate) place: Place,
    pub(crate) fields: Vec<FieldSpec>,
}

#[derive(Clone, Debug)]
pub(crate) struct FieldSpec {
    pub(crate) name: String,
    pub(crate) place: Place,
    pub(crate) setting: Setting,
    /// The path of the placed prefab that it was written in, which its own paths start from.
    pub(crate) scope: std::sync::Arc<str>,
}

impl ComponentSpec {
    /// Sets an `#[inspector]` field. A link is the path of an object, an enum is the name of a
    /// variant, and a vector or a colour is an array of numbers.
    pub fn set(&mut self, field: &str, setting: impl Into<Setting>) -> &mut Self {
        self.fields.push(FieldSpec {
            name: field.to_owned(),
            place: Place::Nowhere,
            setting: setting.into(),
            scope: "".into(),
        });
        self
    }
}

/// The value of an inspector field, as written.
#[derive(Clone, Debug)]
pub struct Setting {
    pub(crate) literal: Literal,
    pub(crate) place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Literal {
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(String),
    List(Vec<Setting>),
    /// A range's counter, which is a number or text as the field requires.
    Counter(i128),
    /// Something that no field takes, as it would be called in a message.
    Other(&'static str),
}

macro_rules! settings {
    ($($variant:ident: $($ty:ty),*;)*) => {$($(
        impl From<$ty> for Setting {
            fn from(value: $ty) -> Self {
                Self { literal: Literal::$variant(value.into()), place: Place::Nowhere }
            }
        }
    )*)*};
}

settings! {
    Bool: bool;
    Int: i8, i16, i32, i64, u8, u16, u32, u64;
    Float: f32, f64;
    Text: char, &str, String;
}

impl<T: Into<Setting>> From<Vec<T>> for Setting {
    fn from(items: Vec<T>) -> Self {
        Self {
            literal: Literal::List(items.into_iter().map(Into::into).collect()),
            place: Place::Nowhere,
        }
    }
}

impl<T: Into<Setting>, const N: usize> From<[T; N]> for Setting {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}
