//! A tree of modules: what each declares, and the names that it imports.

use crate::items::Store;
use crate::{CrateId, Failure, ItemId, Namespace, Origin, Project};
use proc_macro2::TokenStream;
use rustc_hash::FxHashMap as HashMap;
use sanuki_core::SourceFile;
use sanuki_schema::ClassId;
use sanuki_syntax::{Class, ImplBlock, Marker};
use std::rc::Rc;

/// A module, or a block of code that has items of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(pub(crate) usize);

/// What a name stands for.
#[derive(Clone, Debug)]
pub enum Def {
    /// A module.
    Module(ModuleId),
    /// A crate, which is not read until something looks inside it.
    Crate(CrateId),
    /// A class.
    Class(ClassId),
    /// Any other item.
    Item(ItemId),
    /// The variant of an enum at this position.
    Variant(ItemId, usize),
    /// Something in the standard library or in sanuki's core, known by its path alone.
    Opaque(Vec<String>),
    /// A type whose declaration has been refused.
    Refused,
}

#[derive(Clone)]
pub(crate) enum Binding {
    Def(Def),
    Import(Rc<Import>),
}

pub(crate) struct Import {
    pub(crate) is_absolute: bool,
    pub(crate) segments: Vec<String>,
}

pub(crate) struct Module {
    pub(crate) path: String,
    pub(crate) krate: CrateId,
    pub(crate) parent: Option<ModuleId>,
    /// Whether it is a block of code, which sees its parent's names.
    pub(crate) is_block: bool,
    /// Present if it is a file of its own.
    pub(crate) file: Option<std::path::PathBuf>,
    /// With whether each is `pub` in some way. Several can share a name, since a `use` may be of a
    /// function or a macro.
    pub(crate) names: HashMap<String, Vec<(Binding, bool)>>,
    pub(crate) globs: Vec<(Rc<Import>, bool)>,
}

pub(crate) struct Modules {
    pub(crate) project: Rc<Project>,
    pub(crate) store: Rc<Store>,
    pub(crate) modules: Vec<Module>,
    pub(crate) roots: HashMap<CrateId, ModuleId>,
    pub(crate) files: Vec<SourceFile>,
    /// Indexed by [`ClassId`].
    pub(crate) classes: Vec<(Class, Origin)>,
    pub(crate) blocks: Vec<(Marker, TokenStream, ImplBlock, Origin)>,
    pub(crate) failure: Failure,
    /// Whether a file could not be read or parsed.
    pub(crate) is_incomplete: bool,
    /// What each module's names have resolved to.
    pub(crate) resolved: HashMap<(ModuleId, Namespace, String), Option<Def>>,
}

impl std::ops::Index<ModuleId> for Modules {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.modules[id.0]
    }
}

impl Modules {
    pub(crate) fn new(project: Rc<Project>) -> Self {
        Self {
            project,
            store: Rc::default(),
            modules: Vec::new(),
            roots: HashMap::default(),
            files: Vec::new(),
            classes: Vec::new(),
            blocks: Vec::new(),
            failure: Failure::default(),
            is_incomplete: false,
            resolved: HashMap::default(),
        }
    }

    /// Whether `inner` is `outer`, or is somewhere inside it.
    pub(crate) fn encloses(&self, outer: ModuleId, inner: ModuleId) -> bool {
        std::iter::successors(Some(inner), |&inner| self[inner].parent).any(|above| above == outer)
    }
}
