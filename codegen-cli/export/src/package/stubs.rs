//! C# declarations of the engine, made from the `#[external]` ones, for the export to compile against.

use crate::print::{is_unity_message, keyword};
use crate::program::{Function, FunctionId, Owner, Program};
use crate::refusal::Result;
use crate::ty::{Con, Ty};
use heck::ToLowerCamelCase;
use sanuki_source::{ItemId, ItemKind};
use sanuki_syntax::{Form, Role};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

#[derive(Default)]
struct Stub {
    /// The keyword and the base, unless it only holds static members.
    kind: Option<(&'static str, Option<String>)>,
    /// By what must not be declared twice.
    members: BTreeMap<String, String>,
}

struct Stubs<'p, 's> {
    program: &'p mut Program<'s>,
    types: BTreeMap<String, Stub>,
}

pub(super) fn stubs(program: &mut Program<'_>) -> String {
    let (sources, mut stubs) = (program.sources, Stubs { program, types: BTreeMap::new() });
    for (class, table) in sources.schema.iter().filter(|(_, table)| table.is_external) {
        let name = table.csharp_name.clone().unwrap_or_default();
        let base = sources
            .schema
            .ancestry(class)
            .skip(1)
            .filter(|&base| sources.schema[base].is_external)
            .find_map(|base| sources.schema[base].csharp_name.clone().filter(|base| *base != name));
        stubs.types.entry(name).or_default().kind.get_or_insert(("partial class", base));
    }
    // What cannot be declared cannot be used by an export either.
    for item in sources.items() {
        _ = stubs.value_type(item);
    }
    for member in stubs.program.members() {
        _ = stubs.member(member);
    }

    let (mut text, names): (_, BTreeSet<String>) =
        (String::new(), stubs.types.keys().cloned().collect());
    for (name, Stub { kind, members }) in stubs
        .types
        .iter()
        .filter(|(name, stub)| stub.kind.is_some() || !name.starts_with("System."))
    {
        let (outer, short) = name.rsplit_once('.').unwrap_or(("", name));
        let (keyword, base) = kind.clone().unwrap_or(("partial class", None));
        let base = base.map(|base| format!(" : global::{base}")).unwrap_or_default();
        let mut declaration = format!(
            "public {keyword} {short}{base} {{\n{}}}",
            members.values().map(|member| format!("    {member}\n")).collect::<String>()
        );
        let mut namespace = outer;
        if names.contains(outer) {
            let (above, holder) = outer.rsplit_once('.').unwrap_or(("", outer));
            let keyword =
                stubs.types[outer].kind.as_ref().map_or("partial class", |(keyword, _)| keyword);
            (namespace, declaration) =
                (above, format!("public {keyword} {holder} {{ {declaration} }}"));
        }
        _ = if namespace.is_empty() {
            writeln!(text, "{declaration}")
        } else {
            writeln!(text, "namespace {namespace} {{ {declaration} }}")
        };
    }
    text
}

impl Stubs<'_, '_> {
    fn value_type(&mut self, item: ItemId) -> Result<()> {
        let (ItemKind::Struct { external: Some(name), .. }
        | ItemKind::Enum { external: Some(name), .. }) = &self.program.sources.item(item).kind
        else {
            return Ok(());
        };
        let (adt, mut members) = (self.program.adt(item)?, BTreeMap::new());
        if adt.origin.module == self.program.library_module() {
            return Ok(());
        }
        for (position, variant) in adt.variants.iter().enumerate() {
            members.extend(
                adt.is_enum.then(|| (format!("{position:04}"), format!("{},", variant.name))),
            );
            for (position, field) in
                variant.fields.iter().enumerate().filter(|(_, field)| field.is_public)
            {
                members.insert(
                    format!("{position:04}"),
                    format!(
                        "public {} {};",
                        self.spell(&field.ty)?,
                        field.name.to_lower_camel_case()
                    ),
                );
            }
        }
        let stub = self.types.entry(name.clone()).or_default();
        stub.kind = Some((if adt.is_enum { "enum" } else { "partial struct" }, None));
        stub.members.append(&mut members);
        Ok(())
    }

    fn spell(&mut self, ty: &Ty) -> Result<String> {
        Ok(match ty.con().unwrap_or(Con::Tuple) {
            Con::Bool => "bool".to_owned(),
            Con::Char => "char".to_owned(),
            Con::Int(int) => keyword(int).to_owned(),
            Con::F32 => "float".to_owned(),
            Con::F64 => "double".to_owned(),
            Con::Str => "string".to_owned(),
            Con::Tuple => "void".to_owned(),
            Con::List => self.spell(ty.inner())? + "[]",
            Con::Link if matches!(ty.inner().con(), Some(Con::Param(_))) => "T".to_owned(),
            Con::Ref | Con::Mut | Con::Link | Con::Shadow => self.spell(ty.inner())?,
            Con::Class(class) => {
                let schema = &self.program.sources.schema;
                let engines = schema
                    .ancestry(class)
                    .find(|&class| schema[class].is_external)
                    .unwrap_or(class);
                format!("global::{}", schema[engines].csharp_name.as_deref().unwrap_or_default())
            }
            Con::Adt(item) if let Some(name) = self.program.adt(item)?.external => {
                format!("global::{name}")
            }
            con if con == self.program.library_type("Option") => self.spell(ty.inner())?,
            _ => "object".to_owned(),
        })
    }

    fn member(&mut self, id: FunctionId) -> Result<()> {
        let (function, signature): (Function<'_>, _) =
            (self.program[id], self.program.signature(id)?);
        let (Some(member), Some(own), false) =
            (function.member, &signature.self_ty, matches!(function.owner, Owner::Module))
        else {
            return Ok(());
        };
        let (owner, mut result) = (self.spell(own)?, self.spell(&signature.result)?);
        let is_operator = matches!(member.form, Form::Operator(_) | Form::Conversion);
        let skipped = usize::from(
            function.takes_self()
                && !is_operator
                && (function.method.is_some() || member.static_of.is_none()),
        );
        let mut types = signature.parameters[skipped..]
            .iter()
            .map(|ty| self.spell(ty))
            .collect::<Result<Vec<_>>>()?;
        types.iter_mut().filter(|ty| *ty == "T").for_each(|ty| *ty = "object".to_owned());
        if member.has_out {
            types.push(format!("out {}", std::mem::replace(&mut result, "bool".to_owned())));
        }
        let parameters = types
            .iter()
            .enumerate()
            .map(|(position, ty)| format!("{ty} p{position}"))
            .collect::<Vec<_>>()
            .join(", ");
        let is_static =
            if member.static_of.is_some() || !function.takes_self() { "static " } else { "" };
        // The editor's script sets a component's properties, and a struct has only its fields.
        let accessors = if own.class().is_some() { "get; set;" } else { "get => default; set { }" };

        let (key, text) = match &member.form {
            Form::Event(name) if is_unity_message(name) => return Ok(()),
            Form::Method(name) | Form::Event(name) => {
                let body = if result == "void" {
                    "{ }"
                } else if member.has_out {
                    "=> throw null;"
                } else {
                    "=> default;"
                };
                let (generic, modifier) = (
                    if matches!(&*result, "T" | "T[]") { "<T>" } else { "" },
                    if function.role() == Role::Hook { "virtual " } else { is_static },
                );
                (
                    format!("{name}{types:?}"),
                    format!("public {modifier}{result} {name}{generic}({parameters}) {body}"),
                )
            }
            Form::Property(name) => (
                name.clone(),
                format!(
                    "public {is_static}{} @{name} {{ {accessors} }}",
                    types.first().filter(|_| result == "void").unwrap_or(&result)
                ),
            ),
            // A class has such a one already.
            Form::Constructor if own.class().is_some() && types.is_empty() => return Ok(()),
            Form::Constructor => {
                let Some(Con::Adt(item)) = own.con() else { return Ok(()) };
                let mut fields = self.program.fields(own, 0)?;
                let adt = self.program.adt(item)?;
                fields.retain(|_| adt.variants[0].fields.iter().all(|field| field.is_public));
                let body: String =
                    (fields.iter().enumerate().filter(|_| fields.len() == types.len()))
                        .map(|(position, (name, _))| {
                            format!(" this.{} = p{position};", name.to_lower_camel_case())
                        })
                        .collect();
                (
                    format!("new{types:?}"),
                    format!(
                        "public {}({parameters}) : this() {{{body} }}",
                        owner.rsplit(['.', ':']).next().unwrap_or_default()
                    ),
                )
            }
            Form::Conversion => (
                format!("{result}{types:?}"),
                format!("public static implicit operator {result}({parameters}) => default;"),
            ),
            Form::Operator(symbol) => {
                let symbols = if symbol == "==" { vec!["==", "!="] } else { vec![symbol.as_str()] };
                (format!("{symbol}{types:?}"), symbols.iter().map(|symbol| format!("public static {result} operator {symbol}({parameters}) => default; ")).collect())
            }
        };
        let holder = member.static_of.as_deref().unwrap_or(owner.trim_start_matches("global::"));
        self.types.entry(holder.to_owned()).or_default().members.entry(key).or_insert(text);
        Ok(())
    }
}
