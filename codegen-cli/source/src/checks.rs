//! The mistakes that involve two classes. In a build, rustc finds these from the generated code.

use crate::modules::Modules;
use crate::{Declaration, FileId, place_of};
use sanuki_core::Diagnostic;
use sanuki_schema::{ClassId, HIDES_HOOK, HIDES_METHOD, Inherited, Kind, Schema, Source};
use sanuki_syntax::{Method, Role};
use std::collections::{BTreeMap, HashMap};

/// What a class and its ancestors leave to a subclass.
#[derive(Clone)]
struct Legacy {
    sync: Inherited,
    /// The names that are taken, and whether each is a hook's.
    names: BTreeMap<String, bool>,
}

pub(crate) fn check(modules: &mut Modules, schema: &Schema, declarations: &[Declaration]) {
    let mut legacies = HashMap::new();
    for ((_, table), declaration) in schema.iter().zip(declarations) {
        check_fields(modules, schema, table, declaration);
        let Some(base) = table.base else { continue };
        let legacy = legacies.entry(base).or_insert_with(|| Legacy::of(schema, declarations, base));
        if let Some(conflict) = legacy.sync.conflict(table.sync) {
            modules.report_at(declaration.origin.file, &declaration.class.item.ident, conflict);
        }
        let Some((block, origin)) = &declaration.methods else { continue };
        for mistake in block.methods.iter().filter_map(|method| legacy.clash(method)) {
            modules.report(origin.file, mistake);
        }
        let is_replica =
            schema.shipped("Replica").is_some_and(|replica| schema.extends(base, replica));
        for method in block.methods.iter().filter(|_| is_replica) {
            check_base_call(modules, origin.file, method);
        }
    }
}

/// Without these, a `Replica` goes wrong only on rare schedules. rustc cannot see that.
fn check_base_call(modules: &mut Modules, file: FileId, method: &Method) {
    const NEEDED: [&str; 6] = [
        "on_deserialization",
        "on_ownership_transferred",
        "on_player_joined",
        "on_player_left",
        "on_player_suspend_changed",
        "on_pre_serialization",
    ];
    let (name, Some(body)) = (method.table_name(), &method.function.body) else { return };
    let text = || &modules.files[file.0].text[body.brace_token.span.join().byte_range()];
    if method.role == Role::Override && NEEDED.contains(&&*name) && !text().contains("base()") {
        let mistake = Diagnostic::new(
            &place_of(method.name()),
            format!("this leaves out the `{name}` that `Replica` needs"),
        );
        modules.report(file, mistake.help(format!("call `self.base().{name}` first")));
    }
}

impl Legacy {
    fn of(schema: &Schema, declarations: &[Declaration], class: ClassId) -> Self {
        let mut legacy = Self { sync: Inherited::NOTHING, names: BTreeMap::new() };
        for level in schema.lineage(class) {
            let table = &schema[level];
            let has_callables = table.methods.iter().any(|method| method.callable.is_some());
            legacy.sync = legacy.sync.with(
                table.sync,
                table.fields.iter().any(|field| field.synced),
                has_callables,
            );
            let methods =
                declarations[level.0].methods.iter().flat_map(|(block, _)| &block.methods);
            legacy.names.extend(
                methods
                    .filter(|method| method.reserves_name())
                    .map(|method| (method.table_name(), method.role == Role::Hook)),
            );
        }
        legacy
    }

    fn clash(&self, method: &Method) -> Option<Diagnostic> {
        let name = method.table_name();
        let mistake = |message: String| Diagnostic::new(&place_of(method.name()), message);
        match (method.role == Role::Override, self.names.get(&name)) {
            (true, Some(true)) | (false, None) => None,
            (true, Some(false)) => {
                Some(mistake(format!("`{name}` is not a hook; only a `#[hook]` can be overridden")))
            }
            (true, None) => {
                let hooks = self
                    .names
                    .iter()
                    .filter(|(_, is_hook)| **is_hook)
                    .map(|(hook, _)| hook.as_str());
                Some(
                    mistake(format!("no ancestor has a hook `{name}` to override"))
                        .suggest(&name, hooks),
                )
            }
            (false, Some(true)) => Some(mistake(HIDES_HOOK.into())),
            (false, Some(false)) => Some(mistake(HIDES_METHOD.into())),
        }
    }
}

fn check_fields(
    modules: &mut Modules,
    schema: &Schema,
    table: &sanuki_schema::ClassTable,
    declaration: &Declaration,
) {
    let file = declaration.origin.file;
    for (entry, &position) in table.fields.iter().zip(&declaration.table_fields) {
        let field = &declaration.class.fields[position];
        if let (Source::Pool, &Kind::Link(wired)) = (entry.source, &entry.ty.kind)
            && !schema[wired].pooled
        {
            let mistake = Diagnostic::new(
                &place_of(&field.ty),
                format!("`{}` is not pooled", schema[wired].name),
            );
            modules.report(file, mistake.help("declare it with `#[behaviour(pooled)]`, or place it in world.toml and make this an `#[inspector]` field"));
        }

        let Some(callback) = field.synced.as_ref().and_then(|synced| synced.on_change.as_ref())
        else {
            continue;
        };
        let takes_nothing = table.methods.iter().filter(|method| method.is_handler());
        let (handlers, name) = (
            takes_nothing.map(|method| method.name.as_str()),
            syn::ext::IdentExt::unraw(callback).to_string(),
        );
        if !handlers.clone().any(|handler| handler == name) {
            let message = format!(
                "`{}` has no method `{name}` that takes only `&mut self` and has no result",
                table.name
            );
            modules.report(
                file,
                Diagnostic::new(&place_of(callback), message).suggest(&name, handlers),
            );
        }
    }
}
