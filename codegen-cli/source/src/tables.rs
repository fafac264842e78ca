//! Builds the class tables from what was read.

use crate::modules::{Def, Modules};
use crate::types::Unfit;
use crate::{Block, Declaration, Origin, place_of};
use sanuki_core::Diagnostic;
use sanuki_schema::limits::MAX_NESTING;
use sanuki_schema::{
    Callable, ClassId, ClassKind, ClassTable, FieldTable, Kind, MethodTable, Schema, Source,
    SyncMode, Type,
};
use sanuki_syntax::{Extension, Field, Marker, Methods, Outline, Role};
use syn::{ext::IdentExt, spanned::Spanned};

const UNSYNCABLE: &str = "Udon cannot sync this type; sync numbers, text, vectors, colours, flat lists, and field-less enums that have `#[derive(Syncable)]`";
const UNINSPECTABLE: &str = "the inspector cannot set this type; it sets syncable values, `Link<T>`, `Option<Link<T>>` and `Vec`s of these";
const NOT_A_CLASS: &str = "this is not a behaviour; mark its struct with `#[behaviour]`";

pub(crate) fn build(modules: &mut Modules) -> (Schema, Vec<Declaration>) {
    let classes = std::mem::take(&mut modules.classes);
    let mut declarations: Vec<Declaration> = classes
        .into_iter()
        .map(|(class, origin)| Declaration {
            class,
            origin,
            methods: None,
            table_fields: Vec::new(),
        })
        .collect();
    attach_methods(modules, &mut declarations);

    let tables = (0..)
        .map(ClassId)
        .zip(&mut declarations)
        .map(|(id, declaration)| modules.class_table(id, declaration));
    let mut schema = Schema { classes: tables.collect() };
    for (id, declaration) in (0..).map(ClassId).zip(&declarations) {
        if schema.ancestry(id).nth(MAX_NESTING).is_some() {
            let message = format!("this class extends itself, or has over {MAX_NESTING} ancestors");
            modules.report_at(declaration.origin.file, &declaration.class.item.ident, message);
            schema.classes[id.0].base = None;
        }
    }
    (schema, declarations)
}

fn attach_methods(modules: &mut Modules, declarations: &mut [Declaration]) {
    for (marker, arguments, block, origin) in std::mem::take(&mut modules.blocks) {
        if let Some(extension) =
            modules.checked(origin.file, |errors| Extension::read(marker, arguments, errors))
        {
            modules.add_external(origin, block, &extension.outline);
            continue;
        }
        let Some(path) = modules.checked(origin.file, |errors| block.class(errors).cloned()) else {
            continue;
        };
        let declaration = match (modules.resolve(origin.module, &path), marker) {
            (Some(Def::Class(class)), _) => &mut declarations[class.0],
            (Some(Def::Refused), _) => continue,
            (Some(_), Marker::External) => {
                let outline = Outline { kind: None, sync: SyncMode::None, fields: Vec::new() };
                modules.add_external(origin, block, &outline);
                continue;
            }
            _ => {
                modules.report_at(origin.file, &path, NOT_A_CLASS);
                continue;
            }
        };
        let crate_of = |origin: Origin| modules[origin.module].path.split("::").next();
        if marker == Marker::External && crate_of(origin) != crate_of(declaration.origin) {
            let message = "this type is from another crate; add members to it with `#[external(extension = SomeTrait)]`";
            modules.report_at(origin.file, &path, message);
            continue;
        }
        if declaration.methods.is_some() {
            modules.report_at(
                origin.file,
                &path,
                "a class has one block of methods; move these methods into the first",
            );
            continue;
        }
        let outline = declaration.class.outline();
        declaration.methods = modules
            .checked(origin.file, |errors| Methods::read(marker, block, &outline, errors))
            .map(|methods| (methods, origin));
    }
}

impl Modules {
    fn add_external(&mut self, origin: Origin, block: sanuki_syntax::ImplBlock, outline: &Outline) {
        let read = |errors: &mut _| Methods::read(Marker::External, block, outline, errors);
        if let Some(methods) = self.checked(origin.file, read) {
            self.store.add_impl(origin, Block::External(methods));
        }
    }

    fn class_table(&mut self, id: ClassId, declaration: &mut Declaration) -> ClassTable {
        let Declaration { class, origin, methods, table_fields } = declaration;
        let base = class.base().and_then(|path| {
            let found = self.class(origin.module, &path);
            self.fit(
                *origin,
                class.extends.as_ref().map_or(class.item.ident.span(), Spanned::span),
                found,
                NOT_A_CLASS,
            )
        });
        let mut fields = Vec::new();
        for (position, field) in
            class.fields.iter().enumerate().filter(|(_, field)| field.is_marked())
        {
            if let Some(table) = self.field_table(*origin, id, field) {
                fields.push(table);
                table_fields.push(position);
            }
        }

        let (mut dispatched, mut overrides) = (Vec::new(), Vec::new());
        if let Some((block, origin)) = methods {
            for method in block.dispatched() {
                let callable = match method.role {
                    Role::Callable { rate } => Some(Callable {
                        rate,
                        params: method
                            .parameter_types()
                            .filter_map(|ty| self.syncable(*origin, id, ty))
                            .collect(),
                    }),
                    _ => None,
                };
                let event_name =
                    method.event_name().filter(|_| callable.is_none()).map(String::from);
                dispatched.push(MethodTable {
                    name: method.table_name(),
                    callable,
                    event_name,
                    trans_rpc: method.trans_rpc.clone(),
                });
            }
            overrides.extend(
                block
                    .methods
                    .iter()
                    .filter(|method| method.role == Role::Override)
                    .map(|method| method.table_name()),
            );
        }
        ClassTable {
            name: class.item.ident.unraw().to_string(),
            module: self[origin.module].path.clone(),
            csharp_name: class.csharp_name.as_ref().map(syn::LitStr::value),
            kind: class.kind.unwrap_or(ClassKind::Behaviour),
            is_external: class.marker == Marker::External,
            base,
            sync: class.sync,
            pooled: class.pooled,
            fields,
            methods: dispatched,
            overrides,
        }
    }

    fn field_table(&mut self, origin: Origin, class: ClassId, field: &Field) -> Option<FieldTable> {
        let ty = if field.synced.is_some() {
            self.syncable(origin, class, &field.ty)?
        } else {
            let found = self.table_type(origin.module, class, &field.ty);
            self.fit(
                origin,
                &field.ty,
                found,
                match field.source {
                    Source::Pool => NOT_A_CLASS,
                    Source::Inspector => UNINSPECTABLE,
                    Source::Code => sanuki_schema::CANNOT_TRANSMIT,
                },
            )?
        };
        Some(FieldTable {
            name: field.name.unraw().to_string(),
            ty,
            source: field.source,
            synced: field.synced.is_some(),
            interpolation: field.synced.as_ref().and_then(|synced| synced.interpolation),
            trans_sync: field.transmitted.as_ref().map(|transmitted| transmitted.table.clone()),
        })
    }

    fn syncable(&mut self, origin: Origin, class: ClassId, ty: &syn::Type) -> Option<Type> {
        let found = self.table_type(origin.module, class, ty).and_then(|found| match found.kind {
            Kind::Scalar(_) | Kind::Enum(_) => Ok(found),
            Kind::Link(_) | Kind::OptionalLink(_) | Kind::Callback => Err(Unfit::Unsupported),
        });
        self.fit(origin, ty, found, UNSYNCABLE)
    }

    fn fit<T>(
        &mut self,
        origin: Origin,
        written: impl Spanned,
        found: Result<T, Unfit>,
        if_unsupported: &str,
    ) -> Option<T> {
        match found {
            Ok(found) => return Some(found),
            Err(Unfit::Unsupported) => self.report_at(origin.file, &written, if_unsupported),
            Err(Unfit::Unknown(name)) => {
                let mistake = Diagnostic::new(
                    &place_of(&written),
                    format!("cannot find `{name}` in this module"),
                );
                self.report(
                    origin.file,
                    mistake.help("import it with `use`, as in `use sanuki::prelude::*`; sanuki does not see what a macro declares"),
                );
            }
            Err(Unfit::Refused) => {}
        }
        None
    }
}
