//! A world: described in a file or in code, wired, and ready to be given to players.

pub(crate) mod description;
mod file;
pub(crate) mod placing;
mod player_objects;
mod prefabs;
pub(crate) mod ranges;

pub use description::{ComponentSpec, Description, ObjectSpec, Setting};
pub use player_objects::PlayerObjects;

use crate::registry::class_info;
use crate::wiring::{self, Wiring};
use crate::{Class, Client, Diagnostic, Link, ObjectId, SourceFile, schema};
use std::sync::{Arc, OnceLock};
use std::{any::Any, error, fmt, path::Path};

/// A wired world that nobody has entered. Cloning it is cheap.
#[derive(Clone)]
pub struct World(Arc<Built>);

struct Built {
    wiring: Wiring,
    template: Client,
    player_objects: Vec<PlayerObjects>,
    prepared: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl World {
    /// Reads and wires a `world.toml`. `cargo test` runs in the folder that has the crate's own.
    ///
    /// The classes that it names must be linked in, so a test has to mention the world's crate.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WorldError> {
        let file = SourceFile::read(path.as_ref())
            .map_err(|mistake| WorldError { mistakes: vec![mistake], file: None })?;
        Self::from_file(file)
    }

    /// Wires a world from the text of a `world.toml`.
    pub fn parse(text: &str) -> Result<Self, WorldError> {
        Self::from_file(SourceFile::new("world.toml", text))
    }

    /// A world with one `C`, on an object named after it.
    pub fn of<C: Class>() -> Result<Self, WorldError> {
        let mut description = Description::new();
        description.object(C::NAME).add::<C>();
        description.build()
    }

    fn from_file(file: SourceFile) -> Result<Self, WorldError> {
        match wiring::resolve_file(schema(), &file) {
            Ok(wiring) => Ok(Self::new(wiring)),
            Err(mistakes) => Err(WorldError { mistakes, file: Some(file) }),
        }
    }

    fn new(mut wiring: Wiring) -> Self {
        let mut template = Client::default();
        for object in &wiring.objects {
            let id = template.scene.add_object(object.name(), object.parent, object.active);
            (template.scene[id].pose, template.scene[id].layer) = (object.pose, object.layer);
        }
        for component in &wiring.components {
            let id = template.add_component(component.object, class_info(component.class));
            template.scene[id].enabled = component.enabled;
            for assignment in &component.assignments {
                template
                    .field(id, assignment.level, assignment.field)
                    .data
                    .store(&assignment.value);
            }
        }
        template.tsmp = Arc::clone(&wiring.tsmp);
        let player_objects = player_objects::copy(&mut wiring, &mut template);
        Self(Arc::new(Built { wiring, template, player_objects, prepared: OnceLock::new() }))
    }

    /// The link to the `C` on the object at `path`. It is good on every client.
    ///
    /// # Panics
    ///
    /// If there is no such object, or no `C` on it.
    #[track_caller]
    pub fn find<C: Class>(&self, path: &str) -> Link<C> {
        let Some(&object) = self.wiring().by_path.get(path) else {
            let paths = self.wiring().objects.iter().map(|object| object.path.as_str());
            let mistake =
                Diagnostic::new(&crate::Place::Nowhere, format!("there is no object \"{path}\""));
            panic!("{}", mistake.suggest(path, paths).render(None, false));
        };
        match self.template().scene.find_on(object) {
            Some(link) => link,
            None => panic!("\"{path}\" has no {}", C::NAME),
        }
    }

    /// The link to the world's one `C`, which may be a pool slot.
    ///
    /// # Panics
    ///
    /// If there is none, or more than one.
    #[track_caller]
    pub fn only<C: Class>(&self) -> Link<C> {
        let scene = &self.template().scene;
        let first_copy = self.player_objects().first().map_or(u32::MAX, |copies| copies.all.start);
        let is_wanted = |&id: &crate::ComponentId| {
            scene[id].class.extends::<C>() && scene[id].object.0 < first_copy
        };
        let found: Vec<_> = scene.components().filter(is_wanted).collect();
        match found[..] {
            [id] => Link::from_id(id.0),
            [] => panic!("the world has no {}", C::NAME),
            _ => panic!("the world has {} of {}; name one with `find`", found.len(), C::NAME),
        }
    }

    /// The copies of the player objects, for each join in turn. It is empty if there are no templates.
    pub fn player_objects(&self) -> &[PlayerObjects] {
        &self.0.player_objects
    }

    /// The path of an object.
    pub fn path(&self, object: ObjectId) -> &str {
        &self.wiring().objects[object.index()].path
    }

    /// The objects, slots, start order and network ids.
    pub fn wiring(&self) -> &Wiring {
        &self.0.wiring
    }

    /// What a backend works out from the world alone, kept for its later runs.
    #[doc(hidden)]
    pub fn prepared<T: Any + Send + Sync>(&self, prepare: impl Fn() -> T) -> Arc<T> {
        let kept = self.0.prepared.get_or_init(|| Arc::new(prepare()));
        Arc::clone(kept).downcast().unwrap_or_else(|_| Arc::new(prepare()))
    }

    /// The client that every player starts with a copy of.
    pub fn template(&self) -> &Client {
        &self.0.template
    }
}

impl Description {
    /// Wires the world.
    pub fn build(&self) -> Result<World, WorldError> {
        wiring::resolve(schema(), self)
            .map(World::new)
            .map_err(|mistakes| WorldError { mistakes, file: None })
    }
}

/// Every mistake in a world's description. `Debug` prints them as `Display` does, for `unwrap`.
pub struct WorldError {
    /// The mistakes, in the order of the file.
    pub mistakes: Vec<Diagnostic>,
    file: Option<SourceFile>,
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<String> =
            self.mistakes.iter().map(|mistake| mistake.render(self.file.as_ref(), false)).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

impl fmt::Debug for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl error::Error for WorldError {}
