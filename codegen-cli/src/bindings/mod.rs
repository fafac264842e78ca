//! The binding tables. The JSON form is a file that users keep, so these field names are a format.

mod compatibility;
mod rust;
mod text;
mod tsmp;

pub use compatibility::{Build, Changes};

use crate::output::MARK;
use quote::ToTokens;
use sanuki_core::ComponentId;
use sanuki_core::wiring::{ROOT_PATH, Wiring};
use sanuki_schema::{ClassId, ClassKind, FieldTable, Kind, Schema, Source};
use sanuki_source::Sources;
use serde::Serialize;
use std::collections::BTreeSet;
use syn::ext::IdentExt;

const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Bindings<'a> {
    format: u32,
    note: &'static str,
    package: &'a str,
    classes: Vec<Class<'a>>,
    pools: Vec<Pool<'a>>,
    slots: Vec<Slot<'a>>,
    start_order: Vec<Placed<'a>>,
    network_ids: Vec<NetworkId<'a>>,
    tsmp: tsmp::Tables<'a>,
}

/// A behaviour class, with what it inherits first.
#[derive(Serialize)]
struct Class<'a> {
    name: &'a str,
    module: &'a str,
    extends: Option<&'a str>,
    sync: &'static str,
    synced: Vec<Field<'a>>,
    network_callables: Vec<Callable<'a>>,
    inspector: Vec<Field<'a>>,
    /// Its own public handlers, which a scene may call by name.
    handlers: Vec<&'a str>,
}

#[derive(Serialize)]
struct Field<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    ty: String,
    /// An enum's.
    #[serde(skip_serializing_if = "Option::is_none")]
    variants: Option<&'a [String]>,
    /// An array's, as it is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<String>,
}

impl<'a> Field<'a> {
    fn new(sources: &'a Sources, class: ClassId, position: usize) -> Self {
        let (table, declared) =
            (&sources.schema[class].fields[position], sources.declaration(class));
        let variants =
            if let Kind::Enum(own) = &table.ty.kind { Some(&own.variants[..]) } else { None };
        let length = match &declared.class.fields[declared.table_fields[position]].ty {
            syn::Type::Array(array) => Some(array.len.to_token_stream().to_string()),
            _ => None,
        };
        Self { name: &table.name, ty: table.ty.spelling(&sources.schema), variants, length }
    }
}

#[derive(Serialize)]
struct Callable<'a> {
    name: &'a str,
    rate: u8,
    params: Vec<String>,
}

#[derive(Serialize)]
struct Pool<'a> {
    class: &'a str,
    slots: usize,
}

#[derive(Serialize)]
struct Placed<'a> {
    object: &'a str,
    class: &'a str,
}

#[derive(Serialize)]
struct Slot<'a> {
    #[serde(flatten)]
    slot: Placed<'a>,
    holder: Placed<'a>,
    field: &'a str,
}

#[derive(Serialize)]
struct NetworkId<'a> {
    object: &'a str,
    id: u32,
    /// The behaviours on the object, in order. One whose name another class has too is given by its path.
    classes: Vec<String>,
}

impl<'a> Bindings<'a> {
    pub fn new(package: &'a str, sources: &'a Sources, wiring: &'a Wiring) -> Self {
        let schema = &sources.schema;
        let listed = listed_classes(schema, wiring);
        let namesakes =
            listed.windows(2).filter(|pair| schema[pair[0]].name == schema[pair[1]].name);
        let shared_names: BTreeSet<&str> = namesakes.map(|pair| &*schema[pair[0]].name).collect();
        let placed = |id: ComponentId| {
            let component = &wiring.components[id.index()];
            Placed {
                object: &wiring.objects[component.object.index()].path,
                class: &schema[component.class].name,
            }
        };
        let slots: Vec<Slot<'_>> = wiring
            .slots
            .iter()
            .map(|slot| Slot {
                slot: placed(slot.component),
                holder: placed(slot.holder),
                field: &slot.field,
            })
            .collect();
        let pools = slots
            .chunk_by(|a, b| a.slot.class == b.slot.class)
            .map(|pool| Pool { class: pool[0].slot.class, slots: pool.len() });

        let mut network_ids: Vec<NetworkId<'_>> = (wiring.objects.iter())
            .filter_map(|object| {
                let tables = object
                    .components
                    .clone()
                    .map(|id| &schema[wiring.components[id as usize].class]);
                let classes = tables
                    .filter(|table| table.kind == ClassKind::Behaviour)
                    .map(|table| {
                        if shared_names.contains(&*table.name) {
                            table.path()
                        } else {
                            table.name.clone()
                        }
                    })
                    .collect();
                Some(NetworkId { object: &object.path, id: object.network_id?, classes })
            })
            .collect();
        network_ids.sort_by_key(|entry| entry.object);

        Self {
            format: FORMAT,
            note: MARK,
            package,
            classes: listed.iter().map(|&id| Class::new(sources, id)).collect(),
            pools: pools.collect(),
            start_order: wiring.start_order.iter().map(|&id| placed(id)).collect(),
            slots,
            network_ids,
            tsmp: tsmp::Tables::new(schema, wiring),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the tables have only strings for keys") + "\n"
    }
}

/// The world's own behaviours, and the builtins that it places or wires, by name.
fn listed_classes(schema: &Schema, wiring: &Wiring) -> Vec<ClassId> {
    let is_root = |object: sanuki_core::ObjectId| wiring.objects[object.index()].path == ROOT_PATH;
    let used: BTreeSet<ClassId> = wiring
        .components
        .iter()
        .filter(|placed| !is_root(placed.object))
        .map(|placed| placed.class)
        .collect();
    let is_listed = |&id: &ClassId| {
        schema[id].kind == ClassKind::Behaviour && (used.contains(&id) || !schema[id].is_shipped())
    };
    let mut listed: Vec<ClassId> = schema.iter().map(|(id, _)| id).filter(is_listed).collect();
    listed.sort_by_key(|&id| (&schema[id].name, &schema[id].module));
    listed
}

impl<'a> Class<'a> {
    fn new(sources: &'a Sources, id: ClassId) -> Self {
        let schema = &sources.schema;
        let (table, lineage) = (&schema[id], schema.lineage(id));
        let fields = |is_listed: fn(&FieldTable) -> bool| {
            let all = lineage.iter().flat_map(|&level| {
                (0..schema[level].fields.len()).map(move |position| (level, position))
            });
            let listed =
                all.filter(|&(level, position)| is_listed(&schema[level].fields[position]));
            listed.map(|(level, position)| Field::new(sources, level, position)).collect()
        };
        let declared = sources.declaration(id).methods.iter().flat_map(|(block, _)| &block.methods);
        let public: BTreeSet<String> = declared
            .filter(|method| matches!(method.function.vis, syn::Visibility::Public(_)))
            .map(|method| method.function.sig.ident.unraw().to_string())
            .collect();
        let handlers = table
            .methods
            .iter()
            .filter(|method| method.is_handler() && public.contains(&method.name));
        let callables =
            lineage.iter().flat_map(|&level| &schema[level].methods).filter_map(|method| {
                let callable = method.callable.as_ref()?;
                Some(Callable {
                    name: &method.name,
                    rate: callable.rate,
                    params: callable.params.iter().map(|ty| ty.spelling(schema)).collect(),
                })
            });
        Self {
            name: &table.name,
            module: &table.module,
            extends: table.base.map(|base| schema[base].name.as_str()),
            sync: table.sync.name(),
            synced: fields(|field| field.synced),
            inspector: fields(|field| field.source == Source::Inspector),
            handlers: handlers.map(|method| &*method.name).collect(),
            network_callables: callables.collect(),
        }
    }
}
