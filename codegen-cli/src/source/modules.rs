//! A tree of modules: the types that each declares, and the names that it imports.

use super::Origin;
use crate::failure::Failure;
use crate::project::{CrateId, Project};
use proc_macro2::TokenStream;
use sanuki_core::SourceFile;
use sanuki_schema::{ClassId, EnumTable, Scalar};
use sanuki_syntax::{Class, ImplBlock, Marker};
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ModuleId(pub(super) usize);

/// What a name in the type namespace stands for.
#[derive(Clone)]
pub(super) enum Def {
    Module(ModuleId),
    /// A crate that has not been read, since nothing has looked inside it yet.
    Crate(CrateId),
    Class(ClassId),
    Scalar(Scalar),
    Enum(Rc<EnumTable>),
    Alias(Rc<syn::ItemType>, ModuleId),
    /// Something in the standard library or in sanuki's core, known by its name alone.
    Opaque(String),
    /// A class whose declaration has been refused.
    Refused,
    Other,
}

#[derive(Clone)]
pub(super) enum Binding {
    Def(Def),
    Import(Rc<Import>),
}

pub(super) struct Import {
    pub(super) is_absolute: bool,
    pub(super) segments: Vec<String>,
}

pub(super) struct Module {
    pub(super) path: String,
    pub(super) krate: CrateId,
    pub(super) parent: Option<ModuleId>,
    /// Present if it is a file of its own.
    pub(super) file: Option<std::path::PathBuf>,
    /// With whether each is `pub` in some way. Several can share a name, since a `use` may be of a
    /// function or a macro.
    pub(super) names: HashMap<String, Vec<(Binding, bool)>>,
    pub(super) globs: Vec<(Rc<Import>, bool)>,
}

pub(super) struct Modules<'a> {
    pub(super) project: &'a Project,
    pub(super) modules: Vec<Module>,
    pub(super) roots: HashMap<CrateId, ModuleId>,
    pub(super) files: Vec<SourceFile>,
    /// Indexed by [`ClassId`].
    pub(super) classes: Vec<(Class, Origin)>,
    pub(super) blocks: Vec<(Marker, TokenStream, ImplBlock, Origin)>,
    pub(super) failure: Failure,
    /// Whether a file could not be read or parsed.
    pub(super) is_incomplete: bool,
    /// What each module's names have resolved to.
    pub(super) resolved: HashMap<(ModuleId, String), Option<Def>>,
}

impl std::ops::Index<ModuleId> for Modules<'_> {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.modules[id.0]
    }
}

impl<'a> Modules<'a> {
    pub(super) fn new(project: &'a Project) -> Self {
        Self {
            project,
            modules: Vec::new(),
            roots: HashMap::new(),
            files: Vec::new(),
            classes: Vec::new(),
            blocks: Vec::new(),
            failure: Failure::default(),
            is_incomplete: false,
            resolved: HashMap::new(),
        }
    }
}
