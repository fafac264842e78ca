//! The tables that Apply Setup reads: the classes, and what `world.toml` says of each object.

use crate::ir::{Base, Expr, Host, Literal, Op, Type};
use crate::lower::is_translated;
use crate::print::{Naming, Site, keyword, quote};
use crate::ty::Int;
use heck::ToLowerCamelCase;
use rustc_hash::{FxHashMap, FxHashSet};
use sanuki_core::wiring::{ROOT_PATH, WiredComponent, Wiring};
use sanuki_core::{Callback, ComponentId, Value};
use sanuki_schema::{ClassId, ClassKind, FieldTable, Kind, Scalar, Schema, Source};
use sanuki_syntax::Form;
use std::collections::BTreeSet;
use std::fmt::Write;

/// The class that declares a callback's method, and that method's name.
fn handler<'s>(schema: &'s Schema, wiring: &Wiring, callback: &Callback) -> (ClassId, &'s str) {
    let (level, index) = callback.method.position();
    let class = schema.lineage(wiring.components[callback.component.index()].class)[level];
    (class, &schema[class].methods[index].name)
}

/// The methods written in Rust that `world.toml` names.
pub(crate) fn callbacks<'s>(schema: &'s Schema, wiring: &Wiring) -> BTreeSet<(ClassId, &'s str)> {
    let values = wiring
        .components
        .iter()
        .flat_map(|component| &component.assignments)
        .map(|assignment| &assignment.value);
    let items =
        values.flat_map(|value| if let Value::List(items) = value { &items[..] } else { &[] });
    let handlers = items.filter_map(|item| {
        if let Value::Callback(callback) = item {
            Some(handler(schema, wiring, callback))
        } else {
            None
        }
    });
    handlers.filter(|(class, _)| is_translated(schema, *class)).collect()
}

/// The types in use that come with neither Unity nor the SDK.
pub(super) fn foreign_types<'n>(naming: &Naming<'n, '_>, wiring: &Wiring) -> BTreeSet<&'n str> {
    const KNOWN: [&str; 5] = ["System.", "TMPro.", "UdonSharp.", "UnityEngine.", "VRC."];
    let (schema, module) = (&naming.program.sources.schema, naming.module);
    let own = schema.iter().filter(|(_, table)| !table.is_shipped()).map(|(class, _)| class);
    let held = module.fields.iter().map(|field| field.ty).chain(
        module.methods.iter().flat_map(|method| &method.variables).map(|variable| variable.ty),
    );
    let held =
        held.filter_map(|ty| if let Base::Class(class) = ty.base { Some(class) } else { None });
    let classes: BTreeSet<ClassId> =
        own.chain(held).chain(wiring.components.iter().map(|component| component.class)).collect();
    let classes = classes
        .into_iter()
        .flat_map(|class| schema.ancestry(class))
        .filter(|&class| schema[class].is_external);
    let enums = module
        .enums
        .values()
        .filter(|declared| declared.is_external)
        .map(|declared| &declared.name);
    let mut names: BTreeSet<&str> = classes
        .filter_map(|class| schema[class].csharp_name.as_ref())
        .chain(module.values.values())
        .chain(enums)
        .map(String::as_str)
        .collect();
    module.visit_exprs(&mut |_, expr| {
        if let Op::Native(native) = &expr.op {
            names.extend(native.segments.iter().filter_map(|segment| {
                if let crate::ir::Segment::Named(name) = segment {
                    Some(name.as_str())
                } else {
                    None
                }
            }));
        }
    });
    names.retain(|name| !KNOWN.iter().any(|prefix| name.starts_with(prefix)));
    names
}

struct Tables<'t, 'n, 's> {
    site: Site<'t, 'n, 's>,
    schema: &'s Schema,
    wiring: &'t Wiring,
    /// The leaves of each field, by its class and its position in the struct.
    leaves: FxHashMap<(ClassId, usize), Vec<usize>>,
    handlers: FxHashMap<(&'t Host, &'t str), &'t str>,
}

pub(super) fn tables(naming: &Naming<'_, '_>, wiring: &Wiring, title: &str) -> String {
    let (schema, namespace) =
        (&naming.program.sources.schema, format!("{}.Editor", naming.types.namespace));
    let mut leaves = FxHashMap::<_, Vec<_>>::default();
    for (id, field) in naming.module.fields.iter().enumerate() {
        leaves.entry((field.class, field.source.unwrap_or(usize::MAX))).or_default().push(id);
    }
    let handlers = naming.module.handlers.iter().map(|&id| {
        (
            (&naming.module[id].host, naming.module[id].name.as_str()),
            naming.members.methods[id.0].name.as_str(),
        )
    });
    let tables = Tables {
        site: Site::new(naming, None, ""),
        schema,
        wiring,
        leaves,
        handlers: handlers.collect(),
    };

    let mut body =
        format!("        public const string Menu = {};\n", quote(&format!("Tools/{title}/")));
    for (field, class) in [
        ("Behaviour", "Behaviour"),
        ("Logger", "Logger"),
        ("Memory", "Memory"),
        ("Instance", "Instance"),
    ] {
        _ = writeln!(
            body,
            "        public static readonly global::System.Type {field} = {};",
            tables.type_of(schema.shipped(class))
        );
    }
    body += &tables.root();
    body += &tables.classes();
    body += &tables.objects();
    for (class, table) in
        schema.iter().filter(|(_, table)| table.is_shipped() && table.pooled && !table.is_external)
    {
        let item = format!(
            "[global::UnityEditor.MenuItem(Menu + {})]",
            quote(&format!("Place Builtin/{}", table.name))
        );
        _ = writeln!(
            body,
            "\n        {item}\n        private static void Place{}() => ApplySetup.Place({});",
            table.name,
            tables.type_of(Some(class))
        );
    }
    format!(
        "// {}. Edit world.toml, and export again.\n\nnamespace {namespace}\n{{\n    internal static class Tables\n    {{\n{body}    }}\n}}\n",
        crate::MARK
    )
}

impl Tables<'_, '_, '_> {
    fn type_of(&self, class: Option<ClassId>) -> String {
        class.map_or("null".to_owned(), |class| {
            format!("typeof(global::{})", self.site.naming.types.class(self.schema, class))
        })
    }

    /// The C# fields that a field in a class's table has become.
    fn fields(&self, class: ClassId, position: usize) -> &[usize] {
        let position = self.site.naming.program.sources.declaration(class).table_fields[position];
        self.leaves.get(&(class, position)).map_or(&[], Vec::as_slice)
    }

    fn field_name(&self, class: ClassId, position: usize) -> String {
        quote(&self.site.naming.members.fields[self.fields(class, position)[0]].name)
    }

    fn root(&self) -> String {
        let root = self.schema.shipped("Root");
        let fields = root.into_iter().flat_map(|root| {
            self.schema[root]
                .fields
                .iter()
                .enumerate()
                .map(move |(position, field)| (root, position, field))
        });
        let fields: Vec<String> = fields
            .map(|(root, position, field)| {
                format!(
                    "{} = {}",
                    crate::print::upper(&field.name),
                    self.field_name(root, position)
                )
            })
            .collect();
        format!(
            "\n        public static readonly RootTable Root = new RootTable\n        {{\n            Type = {}, Name = {},\n            {},\n        }};\n",
            self.type_of(root),
            quote(ROOT_PATH),
            fields.join(",\n            ")
        )
    }

    fn classes(&self) -> String {
        let mut rows = String::new();
        for (class, table) in
            self.schema.iter().filter(|(class, _)| is_translated(self.schema, *class))
        {
            let mut row = format!("{}, {}", self.type_of(Some(class)), quote(&table.name));
            for level in self.schema.lineage(class) {
                for (position, field) in self.schema[level].fields.iter().enumerate() {
                    if let (Source::Pool, Kind::Link(wired)) = (field.source, &field.ty.kind) {
                        _ = write!(
                            row,
                            ", new PoolField({}, {})",
                            self.field_name(level, position),
                            self.type_of(Some(*wired))
                        );
                    }
                }
            }
            _ = writeln!(rows, "            new ClassTable({row}),");
        }
        format!(
            "\n        public static readonly ClassTable[] Classes =\n        {{\n{rows}        }};\n"
        )
    }

    /// The names by which the root knows objects, for the first of its two fields that list them.
    fn root_entries(&self, names: &str, objects: &str) -> FxHashMap<u32, &str> {
        let root = self
            .wiring
            .components
            .iter()
            .find(|component| Some(component.class) == self.schema.shipped("Root"));
        let list = |name: &str| {
            let found = root.and_then(|root| {
                root.assignments.iter().find(|set| {
                    self.schema[self.schema.lineage(root.class)[usize::from(set.level)]].fields
                        [set.field]
                        .name
                        == name
                })
            });
            if let Some(Value::List(items)) = found.map(|set| &set.value) {
                &items[..]
            } else {
                &[]
            }
        };
        let pairs = list(objects).iter().zip(list(names));
        pairs
            .filter_map(|pair| match pair {
                (&Value::Link(Some(object)), Value::Text(name)) => Some((object, name.as_str())),
                _ => None,
            })
            .collect()
    }

    fn objects(&self) -> String {
        let (globals, factories) = (
            self.root_entries("global_names", "globals"),
            self.root_entries("factory_names", "factories"),
        );
        let slots: FxHashSet<ComponentId> =
            self.wiring.slots.iter().map(|slot| slot.component).collect();
        let started: FxHashSet<ComponentId> = self.wiring.start_order.iter().copied().collect();
        let mut rows = String::new();
        for (id, object) in (0..).zip(&self.wiring.objects) {
            if object.path == ROOT_PATH
                || object
                    .components
                    .clone()
                    .any(|component| slots.contains(&ComponentId(component)))
            {
                continue;
            }
            let mut options = Vec::new();
            let (pose, plain) = (object.pose, sanuki_core::Pose::default());
            options.extend((!object.active).then(|| "IsActive = false".to_owned()));
            options.extend((object.layer != 0).then(|| format!("Layer = {}", object.layer)));
            options.extend(
                (pose.position != plain.position)
                    .then(|| format!("Position = {}", self.vector("Vector3", &pose.position))),
            );
            options.extend(
                (pose.rotation != plain.rotation)
                    .then(|| format!("Rotation = {}", self.vector("Quaternion", &pose.rotation))),
            );
            options.extend(
                (pose.scale != plain.scale)
                    .then(|| format!("Scale = {}", self.vector("Vector3", &pose.scale))),
            );
            options.extend([("Global", &globals), ("Factory", &factories)].iter().filter_map(
                |(option, names)| Some(format!("{option} = {}", quote(names.get(&id)?))),
            ));
            _ = write!(rows, "            new ObjectTable({}", quote(&object.path));
            for id in object.components.clone().map(ComponentId) {
                let component = &self.wiring.components[id.index()];
                _ = write!(
                    rows,
                    ",\n                new ComponentTable({}, isEnabled: {}, isStarted: {})",
                    self.type_of(Some(component.class)),
                    component.enabled,
                    started.contains(&id)
                );
                rows.extend(
                    self.settings(component)
                        .into_iter()
                        .map(|setting| format!("\n                    .{setting}")),
                );
            }
            _ = writeln!(
                rows,
                "){},",
                if options.is_empty() {
                    String::new()
                } else {
                    format!(" {{ {} }}", options.join(", "))
                }
            );
        }
        format!(
            "\n        public static readonly ObjectTable[] Objects =\n        {{\n{rows}        }};\n"
        )
    }

    fn settings(&self, component: &WiredComponent) -> Vec<String> {
        let mut settings = Vec::new();
        for (level, class) in (0..).zip(self.schema.lineage(component.class)) {
            for (position, field) in self.schema[class]
                .fields
                .iter()
                .enumerate()
                .filter(|(_, field)| field.source == Source::Inspector)
            {
                let value = component
                    .assignments
                    .iter()
                    .rfind(|set| (set.level, set.field) == (level, position))
                    .map(|set| &set.value);
                let names = self
                    .fields(class, position)
                    .iter()
                    .map(|&id| quote(&self.site.naming.members.fields[id].name));
                match (value, &names.collect::<Vec<_>>()[..]) {
                    (Some(value), []) => settings.push(format!(
                        "Set({}, {})",
                        quote(&self.engine_name(class, field)),
                        self.value(value, &field.ty.kind)
                    )),
                    (Some(value), [name]) => {
                        settings.push(format!("Set({name}, {})", self.value(value, &field.ty.kind)))
                    }
                    (Some(value), [targets, methods, ..]) => settings.push(format!(
                        "SetCallbacks({targets}, {methods}, {})",
                        self.value(value, &field.ty.kind)
                    )),
                    (None, [name]) => settings.extend(
                        self.initial(self.fields(class, position)[0])
                            .map(|value| format!("Expect({name}, {value})")),
                    ),
                    // So that a listener which world.toml no longer has is reported.
                    (None, []) if field.ty.kind == Kind::Callback => settings.push(format!(
                        "Set({}, new object[0])",
                        quote(&self.engine_name(class, field))
                    )),
                    (None, [targets, ..]) if field.ty.kind == Kind::Callback => {
                        settings.push(format!("Expect({targets}, new object[0])"))
                    }
                    (None, _) => {}
                }
            }
        }
        settings
    }

    /// What the world was tested with, for a field that `world.toml` leaves out.
    fn initial(&self, field: usize) -> Option<String> {
        let field = &self.site.naming.module.fields[field];
        let initial = field.initial.clone().unwrap_or(Expr::zero(field.ty));
        match (&initial.value(), field.ty) {
            (Some(Literal::Variant(variant)), Type { base: Base::Enum(item), .. }) => {
                Some(format!(
                    "new Variant({})",
                    quote(&self.site.naming.module.enums[&item].variants[*variant].name)
                ))
            }
            (Some(Literal::Default), ty) => ty.is_nullable().then(|| "null".to_owned()),
            (Some(value), ty) => Some(
                self.site
                    .expr(&value.clone().typed(ty))
                    .replace("BitConverter.", "global::System.BitConverter."),
            ),
            (None, _) => (initial.op == Op::ArrayOf && initial.operands.is_empty())
                .then(|| "new object[0]".to_owned()),
        }
    }

    /// The property that a stand-in's setting is in C#, as far as its members tell.
    fn engine_name(&self, class: ClassId, field: &FieldTable) -> String {
        let program = self.site.naming.program;
        let mut members = ["set_", "", "is_"].into_iter().filter_map(|prefix| {
            program[program.method_of(class, &format!("{prefix}{}", field.name))?].member
        });
        members
            .find_map(|member| {
                if let Form::Property(name) = &member.form { Some(name.clone()) } else { None }
            })
            .unwrap_or(field.name.to_lower_camel_case())
    }

    fn number(&self, value: f64, base: Base) -> String {
        self.site.expr(&Literal::Float((value + 0.0).to_bits()).typed(Type::of(base)))
    }

    fn vector(&self, name: &str, parts: &[f32]) -> String {
        let part = |&part: &f32| {
            if name == "Color32" { part.to_string() } else { self.number(part.into(), Base::Float) }
        };
        format!(
            "new global::UnityEngine.{name}({})",
            parts.iter().map(part).collect::<Vec<_>>().join(", ")
        )
    }

    fn target(&self, component: usize) -> String {
        let WiredComponent { object, class, .. } = &self.wiring.components[component];
        format!(
            "{}, {}",
            quote(&self.wiring.objects[object.index()].path),
            self.type_of(Some(*class))
        )
    }

    fn value(&self, value: &Value, kind: &Kind) -> String {
        match (value, kind) {
            (Value::List(items), _) => format!(
                "new object[] {{ {} }}",
                items.iter().map(|item| self.value(item, kind)).collect::<Vec<_>>().join(", ")
            ),
            (Value::Bool(value), _) => value.to_string(),
            (Value::Int(variant), Kind::Enum(table)) => {
                format!("new Variant({})", quote(&table.variants[*variant as usize]))
            }
            (Value::Int(value), Kind::Scalar(scalar)) => {
                let int = Int::NAMES
                    .iter()
                    .find(|(name, _)| *name == scalar.name())
                    .map_or(Int::I32, |(_, int)| *int);
                if int == Int::I32 {
                    value.to_string()
                } else {
                    format!("({})({value})", keyword(int))
                }
            }
            (Value::Float(value), kind) => self.number(
                *value,
                if *kind == Kind::Scalar(Scalar::F32) { Base::Float } else { Base::Double },
            ),
            (Value::Char(symbol), _) => format!("{}[0]", quote(&symbol.to_string())),
            (Value::Text(text), Kind::Scalar(Scalar::Url)) => {
                format!("new global::VRC.SDKBase.VRCUrl({})", quote(text))
            }
            (Value::Text(text), _) => quote(text),
            (Value::Vector(parts), Kind::Scalar(scalar)) => self.vector(
                scalar.name(),
                &parts[..if *scalar == Scalar::Color32 {
                    4
                } else {
                    scalar.size().unwrap_or(16) as usize / 4
                }],
            ),
            (Value::Link(Some(id)), Kind::Link(class) | Kind::OptionalLink(class))
                if self.schema[*class].kind == ClassKind::Object =>
            {
                format!(
                    "new Target({}, {})",
                    quote(&self.wiring.objects[*id as usize].path),
                    self.type_of(Some(*class))
                )
            }
            (Value::Link(Some(id)), _) => format!("new Target({})", self.target(*id as usize)),
            (Value::Callback(callback), _) => {
                let (class, name) = handler(self.schema, self.wiring, callback);
                let engines = self.schema[class]
                    .methods
                    .iter()
                    .find(|method| method.name == name)
                    .and_then(|method| method.event_name.as_deref());
                let name = self
                    .handlers
                    .get(&(&Host::Behaviour(class), name))
                    .copied()
                    .or(engines)
                    .unwrap_or(name);
                format!("new Handler({}, {})", self.target(callback.component.index()), quote(name))
            }
            _ => "null".to_owned(),
        }
    }
}
