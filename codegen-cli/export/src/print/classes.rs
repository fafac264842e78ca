//! One file for each class and enum.

use super::literals::variant_name;
use super::statements::Body;
use super::types::split;
use super::writer::{BREAK, Writer};
use super::{Naming, Site};
use crate::ir::{Enum, Host, MethodId, Passing};
use crate::lower::is_translated;
use crate::program::docs;
use crate::refusal::At;
use rustc_hash::FxHashMap;
use sanuki_schema::limits::DEFAULT_RATE;
use sanuki_schema::{ClassId, SyncMode};
use sanuki_syntax::Role;

/// A file of C#.
pub(crate) struct Script {
    /// That of its type.
    pub(crate) name: String,
    /// What its GUID is made from. It outlasts a change of name that a collision forces.
    pub(crate) identity: String,
    pub(crate) text: String,
    pub(crate) places: Vec<Option<At>>,
    /// Whether it is a behaviour that can be placed, and so needs a program asset.
    pub(crate) is_program: bool,
    pub(crate) is_builtin: bool,
}

/// What one class has.
#[derive(Default)]
struct Contents {
    constants: Vec<usize>,
    fields: Vec<usize>,
    methods: Vec<MethodId>,
}

pub(crate) fn scripts(naming: &Naming<'_, '_>) -> Vec<Script> {
    let (module, sources, types) = (naming.module, naming.program.sources, &naming.types);
    let mut contents = FxHashMap::<Host, Contents>::default();
    naming.members.constants.iter().for_each(|(&id, (constant, _))| {
        contents.entry(constant.host.clone()).or_default().constants.push(id)
    });
    module.fields.iter().enumerate().for_each(|(id, field)| {
        contents.entry(Host::Behaviour(field.class)).or_default().fields.push(id)
    });
    module
        .method_ids()
        .filter(|&id| module[id].is_used)
        .for_each(|id| contents.entry(module[id].host.clone()).or_default().methods.push(id));

    let mut namesakes = FxHashMap::<_, usize>::default();
    let crate_of =
        |class: ClassId| sources.schema[class].module.split("::").next().unwrap_or_default();
    sources.schema.iter().for_each(|(id, table)| {
        *namesakes.entry((crate_of(id), &table.name)).or_default() +=
            usize::from(!table.is_external)
    });

    let mut scripts = Vec::new();
    for (host, name) in &types.hosts {
        let script = write(naming, Some(host), name, |site, out| {
            site.class(out, host, split(name).1, contents.remove(host).unwrap_or_default())
        });
        scripts.push(match host {
            Host::Behaviour(class) => {
                let table = &sources.schema[*class];
                let identity = if namesakes[&(crate_of(*class), &table.name)] > 1 {
                    table.path()
                } else {
                    format!("{}::{}", crate_of(*class), table.name)
                };
                Script { identity, is_program: true, is_builtin: table.is_shipped(), ..script }
            }
            Host::Static(_) => {
                let mut sources = module
                    .methods
                    .iter()
                    .filter(|method| method.host == *host)
                    .filter_map(|method| method.source);
                Script {
                    is_builtin: sources.next().is_some_and(|source| {
                        naming.is_shipped(naming.program[source].origin.module)
                    }),
                    ..script
                }
            }
        });
    }
    for (&class, name) in &types.shadows {
        scripts.push(write(naming, None, name, |site, out| {
            let base = site.named(types.class(&sources.schema, class));
            out.docs(&[format!(
                "What a world's own behaviours extend, in place of {base} itself."
            )]);
            out.line(&format!("public abstract class {} : {base} {{ }}", split(name).1));
        }));
    }
    for (item, name) in &types.enums {
        let script =
            write(naming, None, name, |_, out| write_enum(out, split(name).1, &module.enums[item]));
        scripts.push(Script {
            is_builtin: naming.is_shipped(sources.item(*item).origin.module),
            ..script
        });
    }
    scripts.push(write(naming, None, &types.wire_pool, |site, out| {
        out.docs(&["Apply Setup gives this field a behaviour of its own.".to_owned()]);
        out.line(&format!(
            "public sealed class {} : {} {{ }}",
            split(&types.wire_pool).1,
            site.named("System.Attribute")
        ));
    }));
    scripts
}

impl Naming<'_, '_> {
    fn is_shipped(&self, module: sanuki_source::ModuleId) -> bool {
        module == self.program.library_module()
            || self.program.sources.module_path(module).starts_with("sanuki_kit")
    }
}

fn write(
    naming: &Naming<'_, '_>,
    host: Option<&Host>,
    full: &str,
    inside: impl FnOnce(&mut Site<'_, '_, '_>, &mut Writer),
) -> Script {
    let (namespace, name) = split(full);
    let (mut site, mut out) = (Site::new(naming, host, namespace), Writer::default());
    if namespace.is_empty() {
        inside(&mut site, &mut out);
    } else {
        out.open(&format!("namespace {namespace}"));
        inside(&mut site, &mut out);
        out.close("");
    }
    let usings: String =
        site.usings.take().iter().map(|namespace| format!("using {namespace};\n")).collect();
    let header = format!(
        "// {}. Edit the Rust, and export again.\n\n{usings}{}",
        crate::MARK,
        if usings.is_empty() { "" } else { "\n" }
    );
    out.places.splice(..0, header.lines().map(|_| None));
    Script {
        name: name.to_owned(),
        identity: name.to_owned(),
        text: header + &out.text,
        places: out.places,
        is_program: false,
        is_builtin: true,
    }
}

fn write_enum(out: &mut Writer, name: &str, declared: &Enum) {
    out.docs(&declared.docs);
    out.open(&format!("public enum {name}"));
    let is_counted =
        (0..).zip(&declared.variants).all(|(position, variant)| variant.value == position);
    for variant in &declared.variants {
        out.docs(&variant.docs);
        let value = super::literals::integer(variant.value, crate::ty::Int::I32, true, false);
        out.line(&if is_counted {
            format!("{},", variant_name(&variant.name))
        } else {
            format!("{} = {value},", variant_name(&variant.name))
        });
    }
    out.close("");
}

impl Site<'_, '_, '_> {
    fn class(&mut self, out: &mut Writer, host: &Host, name: &str, mut contents: Contents) {
        let (naming, module) = (self.naming, self.naming.module);
        match host {
            Host::Behaviour(class) => self.open_behaviour(out, *class, name),
            Host::Static(_) => out.open(&format!("public static class {name}")),
        }
        contents.constants.sort_by_key(|id| {
            naming.members.constants[id]
                .0
                .source
                .map(|source| naming.program[source].name.span().start())
        });
        for (constant, member) in contents.constants.iter().map(|id| &naming.members.constants[id])
        {
            out.docs(
                &constant
                    .source
                    .map(|source| docs(naming.program[source].attrs))
                    .unwrap_or_default(),
            );
            out.line(&format!(
                "{} const {} {} = {};",
                member.access.keyword(),
                self.ty(constant.value.ty),
                member.name,
                self.converted(&constant.value)
            ));
        }
        out.gap();
        contents.fields.sort_by_key(|&id| module.fields[id].source.unwrap_or(usize::MAX));
        for (position, &id) in contents.fields.iter().enumerate() {
            self.field(
                out,
                id,
                position == 0
                    || module.fields[contents.fields[position - 1]].source
                        != module.fields[id].source,
            );
        }
        let place = |id: &MethodId| {
            module[*id].source.map(|source| {
                (naming.program[source].origin.file, naming.program[source].name.span().start())
            })
        };
        contents.methods.sort_by_cached_key(|id| (place(id).is_none(), place(id)));
        for id in contents.methods {
            out.gap();
            self.method(out, id);
        }
        out.close("");
    }

    fn open_behaviour(&self, out: &mut Writer, class: ClassId, name: &str) {
        let (sources, types) = (self.naming.program.sources, &self.naming.types);
        let (schema, table) = (&sources.schema, &sources.schema[class]);
        // A stand-in that extends a class of ours only declares more of Udon's events.
        let base = schema
            .ancestry(class)
            .skip(1)
            .find(|&base| is_translated(schema, base))
            .or(table.base)
            .unwrap_or(class);
        let base = types
            .shadows
            .get(&base)
            .filter(|_| !table.is_shipped())
            .map_or(types.class(schema, base), String::as_str);
        let mode = match table.sync {
            SyncMode::Manual => "Manual",
            SyncMode::Continuous => "Continuous",
            SyncMode::Events => "NoVariableSync",
            SyncMode::None => "None",
        };
        out.docs(&docs(&sources.declaration(class).class.item.attrs));
        out.line(&format!(
            "[{}({}.{mode})]",
            self.attribute("UdonSharp.UdonBehaviourSyncMode"),
            self.named("UdonSharp.BehaviourSyncMode")
        ));
        out.open(&format!("public class {name} : {}", self.named(base)));
    }

    fn method(&mut self, out: &mut Writer, id: MethodId) {
        let (naming, method) = (self.naming, &self.naming.module[id]);
        let (member, function) =
            (&naming.members.methods[id.0], method.source.map(|source| &naming.program[source]));
        out.at = Some(method.at);
        out.docs(&function.map(|function| docs(function.attrs)).unwrap_or_default());
        let role = function.map_or(Role::Plain, |function| function.role());
        if let Role::Callable { rate } = role {
            let rate = if rate == DEFAULT_RATE {
                String::new()
            } else {
                format!("(maxEventsPerSecond: {rate})")
            };
            out.line(&format!(
                "[{}{rate}]",
                self.attribute("VRC.SDK3.UdonNetworkCalling.NetworkCallable")
            ));
        }
        if method.is_guarded {
            out.line(&format!("[{}]", self.attribute("UdonSharp.RecursiveMethod")));
        }
        let modifier = match role {
            _ if method.is_static => " static",
            _ if method.overrides.is_some() || naming.members.overrides_engine[id.0] => " override",
            Role::Hook | Role::Override => " virtual",
            _ if function.is_none() && method.is_interface => " virtual",
            _ => "",
        };
        Body::new(self, out, method).write(|site| {
            let parameter = |&(variable, passing): &(crate::ir::VarId, Passing)| {
                let keyword = match passing {
                    Passing::Value => "",
                    Passing::Ref => "ref ",
                    Passing::Out => "out ",
                };
                format!(
                    "{keyword}{} {}",
                    site.ty(method.variables[variable.0].ty),
                    site.locals[variable.0]
                )
            };
            let parameters: Vec<String> = method.parameters.iter().map(parameter).collect();
            format!(
                "{}{modifier} {} {}({})",
                member.access.keyword(),
                site.ty(method.result),
                member.name,
                parameters.join(&format!(",{BREAK}"))
            )
        });
    }
}
