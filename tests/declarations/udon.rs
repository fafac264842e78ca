//! Spells declarations as Udon's externs: `Type.__Member__Parameter_Parameter__Result`.

use crate::engine::{Declared, Engine};
use sanuki_syntax::Form;
use std::collections::HashSet;
use syn::{FnArg, GenericArgument, PathArguments, ReturnType, Type};

/// Udon lists a behaviour's members under its interface.
const BEHAVIOUR: (&str, &str) =
    ("UdonSharpUdonSharpBehaviour", "VRCUdonCommonInterfacesIUdonEventReceiver");

/// What UdonSharp's compiler turns into another extern, or into none.
const REWRITTEN: [(&str, Option<&str>); 2] = [
    ("UnityEngineObject.__Instantiate__", Some("VRCInstantiate.__Instantiate__")),
    ("VRCUdonCommonInterfacesIUdonEventReceiver.__GetUdonTypeName__", None),
];

/// Components that VRChat reads and that no script uses.
const MARKERS: [&str; 2] = ["PlayerObject", "EnablePersistence"];

pub struct Udon {
    externs: HashSet<String>,
    types: HashSet<String>,
    events: HashSet<String>,
}

impl Udon {
    pub fn new(externs: &str, events: &str) -> Self {
        let owners = externs.lines().filter_map(|line| Some(line.split_once('.')?.0));
        let mentioned = externs.split(['_', '\n']);
        Self {
            externs: externs.lines().map(str::to_owned).collect(),
            types: owners.chain(mentioned).map(str::to_owned).collect(),
            events: events.lines().map(str::to_owned).collect(),
        }
    }

    /// Everything that `engine` declares and Udon does not have.
    pub fn lacks(&self, engine: &Engine) -> Vec<String> {
        let mut missing = Vec::new();
        let mut check = |spellings: Vec<String>| {
            if !spellings.iter().any(|spelling| self.externs.contains(spelling)) {
                missing.extend(spellings.into_iter().next());
            }
        };
        let mut unknown = Vec::new();
        for (name, declared) in &engine.types {
            let owner = mangle(&declared.csharp_name);
            for (field, ty) in &declared.fields {
                check(vec![format!(
                    "{owner}.__get_{}__{}",
                    camel_case(field),
                    spell(engine, name, ty)
                )]);
            }
            if !self.types.contains(&owner) && !MARKERS.contains(&name.as_str()) {
                unknown.push(format!("the type {owner}"));
            }
        }
        for declared in &engine.members {
            match &declared.member.form {
                Form::Event(name) if self.events.contains(name) => {}
                Form::Event(name) => unknown.push(format!("the event {name}")),
                _ => check(spellings(engine, declared)),
            }
        }
        [unknown, missing].concat()
    }
}

/// The externs that would serve, the exact one first.
fn spellings(engine: &Engine, Declared { owner, sig, member, .. }: &Declared) -> Vec<String> {
    let this = mangle(&engine.types[owner].csharp_name);
    let holder = member.static_of.as_deref().map_or(this.clone(), mangle);
    let is_operator = matches!(member.form, Form::Operator(_) | Form::Conversion);
    let mut parameters: Vec<String> = (sig.inputs.iter())
        .filter_map(|input| match input {
            FnArg::Typed(typed) => Some(spell(engine, owner, &typed.ty)),
            FnArg::Receiver(_) => is_operator.then(|| this.clone()),
        })
        .collect();
    let result = match &sig.output {
        ReturnType::Type(_, ty) => Some(spell(engine, owner, ty)),
        ReturnType::Default => None,
    };
    let name = match (&member.form, parameters.len()) {
        (Form::Method(name) | Form::Event(name), _) => name.clone(),
        (Form::Property(name), _) if result.is_some() => format!("get_{name}"),
        (Form::Property(name), _) => format!("set_{name}"),
        (Form::Constructor, _) => "ctor".to_owned(),
        (Form::Conversion, _) => "op_Implicit".to_owned(),
        (Form::Operator(symbol), operands) => operator_name(symbol, operands).to_owned(),
    };
    let mut result = result.unwrap_or("SystemVoid".to_owned());
    if member.has_out {
        parameters.push(std::mem::replace(&mut result, "SystemBoolean".to_owned()) + "Ref");
    }

    // A parameter may take more than Rust passes, and a generic result may need a cast.
    let widened =
        |to: &str| parameters.split_last().map(|(_, rest)| [rest, &[to.to_owned()]].concat());
    let lists = [Some(parameters.clone()), widened("UnityEngineObject"), widened("SystemObject")];
    let results = if result == "T" { vec!["T", "SystemObject"] } else { vec![&*result] };
    // C# puts a conversion on either of its types.
    let holders =
        if member.form == Form::Conversion { vec![&holder, &parameters[0]] } else { vec![&holder] };

    let mut spellings = Vec::new();
    for holder in holders {
        let mut prefix = format!("{holder}.__{name}__");
        match REWRITTEN.iter().find(|(written, _)| *written == prefix) {
            Some((_, Some(compiled))) => prefix = (*compiled).to_owned(),
            Some((_, None)) => continue,
            None => {}
        }
        for list in lists.iter().flatten() {
            let list = if list.is_empty() && name != "ctor" {
                String::new()
            } else {
                list.join("_") + "__"
            };
            spellings.extend(results.iter().map(|result| format!("{prefix}{list}{result}")));
            // A field's setter has no result.
            if name.starts_with("set_") {
                spellings.push(format!("{prefix}{}", list.trim_end_matches('_')));
            }
        }
    }
    spellings
}

fn operator_name(symbol: &str, operands: usize) -> &'static str {
    match (symbol, operands) {
        ("+", _) => "op_Addition",
        ("-", 1) => "op_UnaryNegation",
        ("-", _) => "op_Subtraction",
        ("*", _) => "op_Multiply",
        ("/", _) => "op_Division",
        _ => "op_Equality",
    }
}

fn spell(engine: &Engine, owner: &str, ty: &Type) -> String {
    let segment = match ty {
        Type::Reference(reference) => return spell(engine, owner, &reference.elem),
        Type::Path(path) => path.path.segments.last().unwrap(),
        _ => panic!("a member of {owner} has a type that Udon does not"),
    };
    let inner = || match &segment.arguments {
        PathArguments::AngleBracketed(list)
            if let Some(GenericArgument::Type(inner)) = list.args.first() =>
        {
            spell(engine, owner, inner)
        }
        _ => unreachable!("rustc requires the argument"),
    };
    let declared = |name: &str| mangle(&engine.types[name].csharp_name);
    match segment.ident.to_string().as_str() {
        "Link" | "Option" => inner(),
        "Vec" => inner() + "Array",
        "Self" => declared(owner),
        "Player" => declared("PlayerApi"),
        "T" => "T".to_owned(),
        "bool" => "SystemBoolean".to_owned(),
        "u8" => "SystemByte".to_owned(),
        "i32" => "SystemInt32".to_owned(),
        "i64" => "SystemInt64".to_owned(),
        "f32" => "SystemSingle".to_owned(),
        "f64" => "SystemDouble".to_owned(),
        "str" | "String" => "SystemString".to_owned(),
        name => declared(name),
    }
}

fn mangle(csharp_name: &str) -> String {
    csharp_name.replace('.', "").replace(BEHAVIOUR.0, BEHAVIOUR.1)
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
