//! Finds a world's classes in its source, and builds the tables that the macros would.

mod cfg;
mod checks;
mod modules;
mod names;
mod read;
mod tables;
mod types;

use crate::failure::Failure;
use crate::project::Project;
use modules::{ModuleId, Modules};
use sanuki_core::{Diagnostic, Place, SourceFile};
use sanuki_schema::{ClassId, Schema};
use sanuki_syntax::{Class, Errors, Methods};
use syn::spanned::Spanned;

/// A file's position among those that were read.
#[derive(Clone, Copy)]
pub struct FileId(usize);

/// Where an item is written.
#[derive(Clone, Copy)]
pub struct Origin {
    module: ModuleId,
    file: FileId,
}

pub struct Declaration {
    pub class: Class,
    origin: Origin,
    pub methods: Option<(Methods, Origin)>,
    /// For each field in the class's table, its position in `class.fields`.
    table_fields: Vec<usize>,
}

pub struct Sources {
    pub schema: Schema,
    /// Indexed as the schema is.
    declarations: Vec<Declaration>,
    files: Vec<SourceFile>,
}

impl Sources {
    /// Gives the tables together with the mistakes in them, so that wiring can add its own. Fails
    /// outright if a file cannot be read, since any class might be in it.
    pub fn read(project: &Project) -> Result<(Self, Failure), Failure> {
        let mut modules = Modules::new(project);
        for id in project.class_crates() {
            modules.load(id);
        }
        if modules.is_incomplete {
            return Err(modules.failure);
        }
        let (schema, declarations) = tables::build(&mut modules);
        checks::check(&mut modules, &schema, &declarations);
        Ok((Self { schema, declarations, files: modules.files }, modules.failure))
    }

    pub fn declaration(&self, class: ClassId) -> &Declaration {
        &self.declarations[class.0]
    }

    pub fn report_at_field(
        &self,
        failure: &mut Failure,
        mistake: Diagnostic,
        class: ClassId,
        field: usize,
    ) {
        let declaration = self.declaration(class);
        let place = place_of(&declaration.class.fields[declaration.table_fields[field]].name);
        failure.add(&Diagnostic { place, ..mistake }, Some(&self.files[declaration.origin.file.0]));
    }
}

fn place_of(tokens: &impl Spanned) -> Place {
    Place::Bytes(tokens.span().byte_range())
}

impl Modules<'_> {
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
