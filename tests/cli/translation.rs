//! What Rust becomes in C#, and what is refused.

use crate::{Scratch, checkout};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};

pub const CONSTRUCTS: &str = include_str!("worlds/constructs.rs");

fn behaviours(source: &str) -> impl Iterator<Item = &str> {
    source
        .split("#[behaviour")
        .skip(1)
        .map(|rest| rest.split("pub struct ").nth(1).unwrap().split([' ', ';']).next().unwrap())
}

/// A world with one object for each construct.
pub fn constructs(name: &str) -> Scratch {
    let objects: String = behaviours(CONSTRUCTS)
        .filter(|class| *class != "Egg")
        .map(|class| format!("[objects.{class}.{class}]\n"))
        .collect();
    Scratch::world(name, CONSTRUCTS, &objects)
}

#[test]
fn each_construct_is_shown_above_its_csharp() {
    let world = constructs("constructs");
    world.sanuki(&["export", "--out", "out"]).success();
    let mut unshown: BTreeSet<String> = world
        .files("out/Runtime")
        .into_iter()
        .filter(|file| file.ends_with(".cs") && !file.contains('/'))
        .collect();
    for module in CONSTRUCTS.split_inclusive("\n}\n").map(str::trim) {
        let mut text = module.replace("\r\n", "\n");
        let is_declared = |file: &String| {
            let name = file.trim_end_matches(".cs");
            ["struct ", "enum "].iter().any(|kind| module.contains(&format!("{kind}{name} ")))
                || module.contains(&format!("    mod {} ", name.to_lowercase()))
        };
        for file in unshown.extract_if(.., is_declared) {
            text += &format!(
                "\n\n// {file}\n{}",
                world.read(&format!("out/Runtime/{file}")).split_once("\n\n").unwrap().1.trim_end()
            );
        }
        insta::assert_snapshot!(module.split(' ').nth(1).unwrap(), text, "");
    }
    assert_eq!(unshown, BTreeSet::new());
}

/// Each is a method's body, the code at fault, and part of the advice.
const REFUSED: [(&str, &str, &str); 17] = [
    ("let _ = std::collections::HashMap::<i32, i32>::new();", "HashMap", "`Vec` of pairs"),
    ("let _ = Box::new(1);", "Box", "hold the value itself"),
    ("let _wide: u128 = 1;", "u128", "64-bit"),
    ("self.text = format!(\"{}\", 0.5_f32);", "0.5", "give a precision"),
    ("self.text = 0.5_f64.to_string();", "to_string", "give a precision"),
    ("self.text = format!(\"{:?}\", self.text);", "self.text", "write `"),
    ("let _ = 2.0_f32.sin();", "sin", "Mathf"),
    ("let _ = [1].iter().peekable();", "peekable", "loop by index"),
    ("let mut left = 0..5; left.find(|n| *n > 1);", "left", "into_iter"),
    ("static COUNT: i32 = 1; let _ = COUNT;", "COUNT", "use a `const`"),
    ("println!(\"hello\");", "println", "log"),
    ("macro_rules! one { () => { 1 } } let _ = one!();", "one", "function"),
    ("struct Tree(Vec<Tree>); let _ = Tree(Vec::new());", "Tree", "by index"),
    ("let _all: Vec<&dyn std::fmt::Debug> = Vec::new();", "dyn", "use an enum"),
    (
        "let (mut a, mut b) = (1, 2); let c = if self.text.is_empty() { &mut a } else { &mut b }; *c = 3;",
        "if",
        "keep an index",
    ),
    (
        "struct Noisy; impl Drop for Noisy { fn drop(&mut self) {} } let _held = Noisy;",
        "Noisy",
        "remove the `Drop`",
    ),
    ("let _ = self.text.contains(|symbol: char| symbol == 'a');", "contains", "chars()"),
];

#[test]
fn what_is_outside_the_subset_is_refused_at_its_line_with_a_way_out() {
    let methods: String = REFUSED
        .iter()
        .enumerate()
        .map(|(number, (body, ..))| format!("pub fn m{number}(&mut self) {{ {body} }}\n"))
        .collect();
    let source = format!(
        "#[behaviour] pub struct Odd {{ text: String }} #[methods] impl Odd {{\n{methods}}}\n"
    );
    let world = Scratch::world("refused", &source, "[objects.Odd.Odd]");
    for command in [&["export", "--out", "out"][..], &["check"]] {
        let errors = world.sanuki(command).failure();
        for (line, (body, culprit, advice)) in (3..).zip(REFUSED) {
            let error = errors
                .split("error: ")
                .skip(1)
                .find(|error| error.contains(&format!("--> src/lib.rs:{line}:")));
            let error = error.unwrap_or_else(|| panic!("{body} is not refused:\n{errors}"));
            assert!(
                error.contains(culprit) && error.split("help: ").nth(1).unwrap().contains(advice),
                "{error}"
            );
        }
    }
    assert!(!world.path().join("out").exists());
}

#[test]
fn tests_and_code_that_no_behaviour_reaches_are_left_alone() {
    let source = "pub fn tool() -> Box<u128> { Box::new(1) }\n#[behaviour] pub struct Door;\n\
        #[methods] impl Door { pub fn open(&mut self) { #[cfg(test)] println!(); } #[cfg(test)] pub fn peep(&self) { tool(); } }";
    let world = Scratch::world("unreached", source, "[objects.Door.Door]");
    world.sanuki(&["export", "--out", "out"]).success();
    let door = world.read("out/Runtime/Door.cs");
    assert!(door.contains("_Open()") && !door.contains("Peep"), "{door}");
}

#[test]
fn a_dependency_is_translated_with_its_world() {
    let world = Scratch::world(
        "dependent",
        "#[behaviour] pub struct Die { face: i32 }\n#[methods] impl Die { pub fn roll(&mut self) { self.face = dice::next(self.face); } }",
        "",
    );
    world.write(
        "Cargo.toml",
        &crate::manifest("dependent", "dice = { path = 'dice' }\n[workspace]"),
    );
    world.write("dice/Cargo.toml", "[package]\nname = 'dice'\nedition = '2024'");
    world.write(
        "dice/src/lib.rs",
        "const FACES: i32 = 6;\npub fn next(face: i32) -> i32 { face % FACES + 1 }",
    );
    world.sanuki(&["export", "--out", "out"]).success();
    assert!(world.read("out/Runtime/Die.cs").contains("_face = Dice.Next(_face);"));
    assert!(world.read("out/Runtime/Dice.cs").contains("return face % Faces + 1;"));
}

#[test]
#[ignore = "needs UDON_LISTS"]
fn no_method_takes_the_name_of_one_of_udons_events() {
    let events = std::fs::read_to_string(crate::verify::udon_list("events.txt")).unwrap();
    let methods: String = events
        .lines()
        .map(|event| format!("fn {event}(&mut self) {{ self.count += 1; }}\n"))
        .collect();
    let calls: String = events.lines().map(|event| format!("self.{event}();")).collect();
    let source = format!(
        "#[behaviour] pub struct Busy {{ count: i32 }}\n#[methods] impl Busy {{ pub fn all(&mut self) {{ {calls} }}\n{methods} }}"
    );
    let world = Scratch::world("events", &source, "");
    world.sanuki(&["export", "--out", "out"]).success();
    let class = world.read("out/Runtime/Busy.cs");
    assert_eq!(class.matches("private void ").count(), events.lines().count());
    assert_eq!(
        events.lines().filter(|event| class.contains(&format!(" {event}("))).collect::<Vec<_>>(),
        [""; 0]
    );
}

/// `UPDATE_DOCS=1` rewrites the list.
#[test]
fn the_manual_lists_the_librarys_methods() {
    const HEADING: &str = "## The library\n";
    let mut rows = BTreeMap::<String, BTreeSet<String>>::new();
    for part in ["core", "option", "numbers", "iterators", "lists", "text"] {
        let source = std::fs::read_to_string(
            checkout().join(format!("codegen-cli/export/library/{part}.rs.in")),
        )
        .unwrap();
        for item in syn::parse_file(&source).unwrap().items {
            let (owner, names) = match item {
                syn::Item::Fn(syn::ItemFn { vis: syn::Visibility::Public(_), sig, .. }) => {
                    ("Functions".to_owned(), vec![sig.ident])
                }
                syn::Item::Impl(block) => {
                    (owner(&block), block.items.into_iter().filter_map(public_name).collect())
                }
                _ => continue,
            };
            rows.entry(owner).or_default().extend(names.iter().map(|name| format!("`{name}`")));
        }
    }
    let rows = rows.iter().filter(|(_, names)| !names.is_empty()).map(|(owner, names)| {
        format!("| {owner} | {} |\n", Vec::from_iter(names.clone()).join(", "))
    });
    let path = checkout().join("docs/subset.md");
    let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let wanted = format!(
        "{}{HEADING}\n| Of | Can be exported |\n|---|---|\n{}",
        page.split_once(HEADING).unwrap().0,
        rows.collect::<String>()
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, wanted).unwrap();
    } else {
        assert_eq!(page, wanted);
    }
}

fn owner(block: &syn::ItemImpl) -> String {
    let bound = block.generics.type_params().flat_map(|parameter| &parameter.bounds).next();
    let name = bound
        .map_or(block.self_ty.to_token_stream(), ToTokens::to_token_stream)
        .into_iter()
        .next()
        .unwrap()
        .to_string();
    match name.as_str() {
        "T" => "Any type that has them".to_owned(),
        "Float" => "Floats".to_owned(),
        "Iter" => "Iterators".to_owned(),
        "String" => "`String`, `str`".to_owned(),
        _ if name == "Integer" || name.starts_with(['i', 'u']) => "Integers".to_owned(),
        _ if name.starts_with('f') => "Floats".to_owned(),
        _ if name.starts_with("Range") => "Ranges".to_owned(),
        _ if name == "Vec" || name.starts_with('[') => "`Vec`, arrays, slices".to_owned(),
        _ => format!("`{name}`"),
    }
}

fn public_name(item: syn::ImplItem) -> Option<syn::Ident> {
    match item {
        syn::ImplItem::Fn(syn::ImplItemFn { vis: syn::Visibility::Public(_), sig, .. }) => {
            Some(sig.ident)
        }
        syn::ImplItem::Const(syn::ImplItemConst {
            vis: syn::Visibility::Public(_), ident, ..
        }) => Some(ident),
        _ => None,
    }
}
