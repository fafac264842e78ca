//! Reads a world's crates from source. It finds their classes, builds the tables that the macros
//! would, and resolves paths as rustc would.

mod cfg;
mod checks;
mod failure;
mod items;
mod modules;
mod names;
mod parse;
mod project;
mod read;
mod tables;
mod types;

pub use failure::Failure;
pub use items::{Block, Impl, Item, ItemId, ItemKind};
pub use modules::{Def, ModuleId};
pub use names::Namespace;
pub use project::{CrateId, Project};

use items::Store;
use modules::Modules;
use sanuki_core::{Diagnostic, Place, SourceFile};
use sanuki_schema::{ClassId, Schema};
use sanuki_syntax::{Class, Errors, Methods};
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use syn::spanned::Spanned;

/// A file's position among those that were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(usize);

/// Where an item is written.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The module that its paths start from.
    pub module: ModuleId,
    /// The file that has its text.
    pub file: FileId,
}

/// A class as it is written.
pub struct Declaration {
    /// Its struct.
    pub class: Class,
    /// Where that is.
    pub origin: Origin,
    /// Its block of methods, and where that is.
    pub methods: Option<(Methods, Origin)>,
    /// For each field in the class's table, its position in `class.fields`.
    pub table_fields: Vec<usize>,
}

/// The source of a world and of the crates that it uses.
pub struct Sources {
    /// The tables of its classes.
    pub schema: Schema,
    /// Indexed as the schema is.
    declarations: Vec<Declaration>,
    store: Rc<Store>,
    modules: RefCell<Modules>,
}

impl Sources {
    /// Gives the tables together with the mistakes in them, so that wiring can add its own. Fails
    /// outright if a file cannot be read, since any class might be in it.
    pub fn read(project: &Rc<Project>) -> Result<(Self, Failure), Failure> {
        let mut modules = Modules::new(Rc::clone(project));
        for id in project.class_crates() {
            modules.load(id);
        }
        if modules.is_incomplete {
            return Err(modules.failure);
        }
        let (schema, declarations) = tables::build(&mut modules);
        checks::check(&mut modules, &schema, &declarations);
        let (store, failure) = (Rc::clone(&modules.store), std::mem::take(&mut modules.failure));
        Ok((Self { schema, declarations, store, modules: RefCell::new(modules) }, failure))
    }

    /// A class as it is written.
    pub fn declaration(&self, class: ClassId) -> &Declaration {
        &self.declarations[class.0]
    }

    /// An item that a path has led to.
    pub fn item(&self, id: ItemId) -> &Item {
        &self.store.items[id.0]
    }

    /// Every item that has been read so far.
    pub fn items(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.store.items.len()).map(ItemId)
    }

    /// The `impl` blocks read so far, from this position on. Resolving a path can add more.
    pub fn impls_from(&self, first: usize) -> impl Iterator<Item = &Impl> {
        (first..).map_while(|position| self.store.impls.get(position))
    }

    /// What the first `length` segments of a path stand for.
    pub fn resolve(
        &self,
        module: ModuleId,
        path: &syn::Path,
        length: usize,
        namespace: Namespace,
    ) -> Option<Def> {
        self.modules.borrow_mut().resolve_prefix(module, path, length, namespace)
    }

    /// Reads text as a crate that depends on nothing, and returns its root.
    pub fn add_crate(&self, name: &str, text: &str) -> ModuleId {
        self.modules.borrow_mut().load_text(name, text)
    }

    /// Reads the items of a block of code, and returns the scope that the block's paths start from.
    pub fn add_scope(&self, origin: Origin, items: Vec<syn::Item>) -> ModuleId {
        self.modules.borrow_mut().load_scope(origin, items)
    }

    /// Resolves the `cfg` conditions in `attrs`, and returns whether their code is still there.
    pub fn configure(&self, module: ModuleId, attrs: &mut Vec<syn::Attribute>) -> bool {
        self.modules.borrow().configure(module, attrs)
    }

    /// A module's path, starting with its crate.
    pub fn module_path(&self, module: ModuleId) -> String {
        self.modules.borrow()[module].path.clone()
    }

    /// Whether code in `viewer` may use what is private to `module`.
    pub fn sees_private(&self, viewer: ModuleId, module: ModuleId) -> bool {
        self.modules.borrow().encloses(module, viewer)
    }

    /// A file that was read.
    pub fn file(&self, file: FileId) -> Ref<'_, SourceFile> {
        Ref::map(self.modules.borrow(), |modules| &modules.files[file.0])
    }

    /// The mistakes in the crates that paths have led into since the first reading.
    pub fn take_failure(&self) -> Failure {
        std::mem::take(&mut self.modules.borrow_mut().failure)
    }

    /// Adds a mistake to `failure`, at a field in a class's table.
    pub fn report_at_field(
        &self,
        failure: &mut Failure,
        mistake: Diagnostic,
        class: ClassId,
        field: usize,
    ) {
        let declaration = self.declaration(class);
        let place = place_of(&declaration.class.fields[declaration.table_fields[field]].name);
        failure.add(&Diagnostic { place, ..mistake }, Some(&self.file(declaration.origin.file)));
    }
}

fn place_of(tokens: &impl Spanned) -> Place {
    Place::Bytes(tokens.span().byte_range())
}

impl Modules {
    fn report(&mut self, file: FileId, mistake: Diagnostic) {
        self.failure.add(&mistake, Some(&self.files[file.0]));
    }

    fn report_at(&mut self, file: FileId, tokens: &impl Spanned, message: impl Into<String>) {
        self.report(file, Diagnostic::new(&place_of(tokens), message));
    }

    /// Runs one of the syntax crate's readers, and reports what it finds wrong.
    fn checked<T>(&mut self, file: FileId, read: impl FnOnce(&mut Errors) -> T) -> T {
        let mut errors = Errors::default();
        let result = read(&mut errors);
        for error in errors {
            self.report(
                file,
                Diagnostic::new(&Place::Bytes(error.span().byte_range()), error.to_string()),
            );
        }
        result
    }
}
