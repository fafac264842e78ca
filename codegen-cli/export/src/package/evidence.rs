//! What `sanuki verify` needs beside the package.

use super::{Manifest, Package, stubs};
use crate::Export;
use crate::ir::Host;
use crate::print::{self, Naming};
use sanuki_core::ComponentId;
use sanuki_syntax::Role;
use serde_json::{Value, json};
use syn::ext::IdentExt;

/// A package, with what ties it to the Rust that it came from.
pub struct Evidence {
    /// The package itself.
    pub package: Package,
    /// The engine's declarations, as C#.
    pub stubs: String,
    /// JSON with the C# name of each class, field and method, the Rust line of each C# line, and the
    /// slots and the start order that Apply Setup must arrive at.
    pub map: String,
}

impl Export<'_> {
    /// The package, and what is needed to check it.
    pub fn evidence(&mut self, manifest: &Manifest) -> Evidence {
        let stubs = stubs::stubs(&mut self.program);
        let (sources, module) = (self.program.sources, &self.module);
        let naming = Naming::new(&self.program, module, &manifest.namespace());
        let scripts = print::scripts(&naming);

        let mut classes = json!({});
        for (class, table) in sources.schema.iter() {
            classes[table.path()] = json!({ "name": naming.types.class(&sources.schema, class), "fields": {}, "methods": {}, "exposed": [] });
        }
        for (id, field) in module.fields.iter().enumerate() {
            let Some(declared) = field
                .source
                .map(|position| &sources.declaration(field.class).class.fields[position])
            else {
                continue;
            };
            let entry = &mut classes[sources.schema[field.class].path()]["fields"]
                [declared.name.unraw().to_string()];
            *entry = entry
                .as_array()
                .into_iter()
                .flatten()
                .cloned()
                .chain([json!(naming.members.fields[id].name)])
                .collect();
        }
        for (id, method) in module
            .methods
            .iter()
            .enumerate()
            .filter(|(_, method)| method.is_used && !method.is_static)
        {
            let (Host::Behaviour(class), Some(function)) =
                (&method.host, method.source.map(|source| &self.program[source]))
            else {
                continue;
            };
            let (entry, name) =
                (&mut classes[sources.schema[*class].path()], &naming.members.methods[id].name);
            entry["methods"][&method.name] = json!(name);
            if matches!(function.role(), Role::Callable { .. })
                || function.method.is_some_and(|method| method.trans_rpc.is_some())
            {
                entry["exposed"]
                    .as_array_mut()
                    .into_iter()
                    .for_each(|exposed| exposed.push(json!(name)));
            }
        }

        let lines = scripts.iter().map(|script| {
            (
                script.path() + ".cs",
                script.places.iter().map(|at| at.map(|at| at.describe(sources))).collect::<Value>(),
            )
        });
        let describe = |component: &ComponentId| {
            let component = &self.wiring.components[component.index()];
            format!(
                "{} on {}",
                naming.types.class(&sources.schema, component.class),
                self.wiring.objects[component.object.index()].path
            )
        };
        let slots =
            self.wiring.slots.iter().map(|slot| {
                format!("{} for {}", describe(&slot.component), describe(&slot.holder))
            });
        let map = json!({
            "namespace": manifest.namespace(),
            "classes": classes,
            "objects": self.wiring.objects.iter().map(|object| &*object.path).collect::<Value>(),
            "components": self.wiring.components.iter().map(|component| &*self.wiring.objects[component.object.index()].path).collect::<Value>(),
            "lines": lines.collect::<serde_json::Map<_, _>>(),
            "slots": slots.collect::<Value>(),
            "order": self.wiring.start_order.iter().map(describe).collect::<Value>(),
        });
        Evidence { package: self.pack(manifest, &naming, &scripts), stubs, map: map.to_string() }
    }
}
