//! The names of types.

use super::Site;
use super::words::{NAMESPACES, first_free, keywords, spellable, upper};
use crate::ir::{Base, Host, Module, Op, Type};
use crate::lower::is_translated;
use crate::program::Program;
use crate::ty::Int;
use rustc_hash::FxHashSet;
use sanuki_schema::{ClassId, Schema};
use sanuki_source::ItemId;
use std::collections::{BTreeMap, BTreeSet};

/// The engine's namespaces whose types are written by their short names.
const IMPORTED: [&str; 15] = [
    "K13A.TSMP",
    "K13A.TSMP.Udon",
    "System",
    "System.Globalization",
    "System.Text",
    "TMPro",
    "UdonSharp",
    "UnityEngine",
    "UnityEngine.Playables",
    "UnityEngine.UI",
    "VRC.SDK3.Components",
    "VRC.SDK3.UdonNetworkCalling",
    "VRC.SDKBase",
    "VRC.Udon.Common",
    "VRC.Udon.Common.Interfaces",
];

/// The full names of the types that the package declares.
pub(crate) struct Types {
    pub(crate) namespace: String,
    pub(crate) hosts: BTreeMap<Host, String>,
    /// The thin subclass that worlds extend, for each builtin.
    pub(crate) shadows: BTreeMap<ClassId, String>,
    pub(crate) enums: BTreeMap<ItemId, String>,
    pub(crate) wire_pool: String,
    /// The short names in lower case, since each is also that of a file.
    taken: FxHashSet<String>,
}

/// TSMP hashes a class's full name, so the tables' name for such a class must be its name in C#.
fn hashed_name(schema: &Schema, class: ClassId) -> Option<&str> {
    let is_hashed = schema
        .ancestry(class)
        .flat_map(|class| &schema[class].fields)
        .any(|field| field.trans_sync.is_some());
    schema[class].csharp_name.as_deref().or(is_hashed.then(|| schema[class].hashed_name()))
}

pub(super) fn split(full: &str) -> (&str, &str) {
    full.rsplit_once('.').unwrap_or(("", full))
}

impl Types {
    pub(super) fn new(program: &Program<'_>, module: &Module, namespace: &str) -> Self {
        let schema = &program.sources.schema;
        let taken = keywords().chain(NAMESPACES).map(str::to_lowercase).collect();
        let mut types = Self {
            namespace: namespace.to_owned(),
            hosts: BTreeMap::new(),
            shadows: BTreeMap::new(),
            enums: BTreeMap::new(),
            wire_pool: String::new(),
            taken,
        };
        let mut classes: Vec<ClassId> =
            schema.iter().map(|(id, _)| id).filter(|&id| is_translated(schema, id)).collect();
        classes.sort_by_key(|&id| {
            (
                hashed_name(schema, id).is_none(),
                schema[id].is_shipped(),
                &schema[id].module,
                &schema[id].name,
            )
        });
        for &class in &classes {
            let name = match hashed_name(schema, class) {
                Some(name) => {
                    types.taken.insert(split(name).1.to_lowercase());
                    name.to_owned()
                }
                None => types.claim(&schema[class].name, &schema[class].module),
            };
            types.hosts.insert(Host::Behaviour(class), name);
        }
        let base = schema.shipped("Behaviour");
        for &class in classes.iter().filter(|&&class| {
            schema[class].is_shipped() && base.is_some_and(|base| schema.extends(class, base))
        }) {
            let name = types.claim(&format!("Ts{}", schema[class].name), "sanuki");
            types.shadows.insert(class, name);
        }
        types.wire_pool = types.claim("WirePoolAttribute", "sanuki");

        let path =
            |item: ItemId| program.sources.module_path(program.sources.item(item).origin.module);
        let mut enums: Vec<_> = module
            .enums
            .iter()
            .filter(|(_, declared)| !declared.is_external)
            .map(|(&item, declared)| (path(item), &declared.name, item))
            .collect();
        enums.sort_by_key(|(path, name, _)| {
            (path.starts_with("sanuki_") || path == "std", path.clone(), *name)
        });
        for (path, name, item) in enums {
            let name = types.claim(name, &path);
            types.enums.insert(item, name);
        }

        let mut statics: BTreeSet<&Host> = module
            .methods
            .iter()
            .filter(|method| method.is_used)
            .map(|method| &method.host)
            .collect();
        module.visit_exprs(&mut |_, expr| {
            statics.extend(if let Op::Const(constant) = &expr.op {
                Some(&constant.host)
            } else {
                None
            })
        });
        for host in statics {
            if let Host::Static(name) = host {
                let name = if types.taken.contains(&name.to_lowercase()) {
                    format!("{name}Functions")
                } else {
                    name.to_string()
                };
                let name = types.claim(&name, "");
                types.hosts.insert(host.clone(), name);
            }
        }
        types
    }

    /// A name in the package's namespace, with its module's in front if that is needed.
    fn claim(&mut self, name: &str, module: &str) -> String {
        let (name, module) =
            (spellable(name, "Type"), module.rsplit("::").next().unwrap_or_default());
        let name = first_free(
            &[name.clone(), if module.is_empty() { name } else { upper(module) + &name }],
            |name| !self.taken.contains(&name.to_lowercase()),
        );
        self.taken.insert(name.to_lowercase());
        format!("{}.{name}", self.namespace)
    }

    /// A class's full name, whether the package or the engine declares it.
    pub(crate) fn class<'t>(&'t self, schema: &'t Schema, class: ClassId) -> &'t str {
        self.hosts
            .get(&Host::Behaviour(class))
            .or(schema[class].csharp_name.as_ref())
            .map_or("", String::as_str)
    }
}

impl Site<'_, '_, '_> {
    /// A type by its full name, as briefly as is safe here.
    pub(crate) fn named(&self, full: &str) -> String {
        let ((namespace, name), types) = (split(full), &self.naming.types);
        let is_hidden = self.host.is_some_and(|host| self.naming.members.has(host, name));
        let is_imported = IMPORTED.contains(&namespace)
            && !types.taken.contains(&name.to_lowercase())
            && !types
                .namespace
                .split('.')
                .chain(self.namespace.split('.'))
                .any(|part| part == name);
        match name {
            _ if namespace == self.namespace && !is_hidden => name.to_owned(),
            // `System` has both of these too.
            "Object" | "Random"
                if is_imported && !is_hidden && !self.namespace.contains("UnityEngine") =>
            {
                full.to_owned()
            }
            _ if is_imported && !is_hidden => {
                self.usings.borrow_mut().insert(namespace.to_owned());
                name.to_owned()
            }
            _ => format!("global::{full}"),
        }
    }

    /// An attribute by the full name of its class, less `Attribute`.
    pub(super) fn attribute(&self, full: &str) -> String {
        let name = self.named(full);
        if name.contains("::") { name + "Attribute" } else { name }
    }

    pub(crate) fn ty(&self, ty: Type) -> String {
        let (naming, brackets) = (self.naming, "[]".repeat(ty.rank.into()));
        let keyword = match ty.base {
            Base::Class(class) => {
                return self.named(naming.types.class(&naming.program.sources.schema, class))
                    + &brackets;
            }
            Base::Enum(item) => {
                return self.named(
                    naming.types.enums.get(&item).unwrap_or(&naming.module.enums[&item].name),
                ) + &brackets;
            }
            Base::Value(item) => return self.named(&naming.module.values[&item]) + &brackets,
            Base::Void => "void",
            Base::Bool => "bool",
            Base::Char => "char",
            Base::Float => "float",
            Base::Double => "double",
            Base::String => "string",
            Base::Object => "object",
            Base::Int(int) => keyword(int),
        };
        keyword.to_owned() + &brackets
    }
}

pub(crate) fn keyword(int: Int) -> &'static str {
    match int {
        Int::I8 => "sbyte",
        Int::I16 => "short",
        Int::I32 | Int::Size => "int",
        Int::I64 => "long",
        Int::U8 => "byte",
        Int::U16 => "ushort",
        Int::U32 => "uint",
        Int::U64 => "ulong",
    }
}
