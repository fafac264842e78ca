//! Generated crates of many classes, each with ten `i32` fields and ten short methods. Five of the
//! fields and five of the methods are marked.

use crate::measure;
use std::fmt::{self, Write};
use std::fs;
use std::path::PathBuf;

const CLASSES_PER_FILE: usize = 20;

/// What a generated crate has in it.
#[derive(Clone, Copy)]
pub enum Shape {
    /// This many classes.
    Flat(usize),
    /// 200 classes, in lines of descent of 20. gdext's classes cannot extend each other, so there they are flat.
    Deep,
    /// One class, with a method of 4,000 statements.
    Long,
}

impl Shape {
    fn classes(self) -> usize {
        match self {
            Self::Flat(classes) => classes,
            Self::Deep => 200,
            Self::Long => 1,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flat(classes) => classes.fmt(f),
            Self::Deep => f.write_str("deep"),
            Self::Long => f.write_str("long"),
        }
    }
}

/// How one framework marks things.
struct Dialect {
    dependency: String,
    prelude: &'static str,
    class: &'static str,
    field: &'static str,
    block: &'static str,
    method: &'static str,
}

pub fn for_sanuki(shape: Shape) -> PathBuf {
    let runtime =
        serde_json::to_string(&measure::checkout().join("runtime")).expect("a UTF-8 path");
    let dialect = Dialect {
        dependency: format!("sanuki = {{ path = {runtime} }}"),
        prelude: "sanuki::prelude",
        class: "#[behaviour]",
        field: "#[synced]",
        block: "#[methods]",
        method: "#[network_callable]",
    };
    let folder = write(&format!("sanuki-{shape}"), shape, &dialect);
    let world: String = (0..shape.classes())
        .map(|class| format!("[objects.\"Hall/Object{class}\".Class{class}]\n"))
        .collect();
    fs::write(folder.join("world.toml"), world).expect("a writable folder");
    folder
}

pub fn for_gdext(shape: Shape) -> PathBuf {
    let dialect = Dialect {
        dependency: "godot = \"=0.5.5\"".into(),
        prelude: "godot::prelude",
        class: "#[derive(GodotClass)]\n#[class(init, base = Node)]",
        field: "#[var]",
        block: "#[godot_api]",
        method: "#[func]",
    };
    write(&format!("gdext-{shape}"), shape, &dialect)
}

fn write(name: &str, shape: Shape, dialect: &Dialect) -> PathBuf {
    let (folder, classes) = (measure::scratch(name), shape.classes());
    let manifest = format!(
        "[package]\nname = \"classes\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n{}\n",
        dialect.dependency
    );
    let mut files = vec![("Cargo.toml".to_owned(), manifest)];
    let mut root = String::new();
    for first in (0..classes).step_by(CLASSES_PER_FILE) {
        root += &format!("pub mod part{first};\n");
        let items: String = (first..classes.min(first + CLASSES_PER_FILE))
            .map(|number| class(number, shape, dialect))
            .collect();
        files
            .push((format!("src/part{first}.rs"), format!("use {}::*;\n{items}", dialect.prelude)));
    }
    files.push(("src/lib.rs".to_owned(), root));

    fs::create_dir_all(folder.join("src")).expect("a writable folder");
    for (path, text) in files {
        fs::write(folder.join(path), text).expect("a writable folder");
    }
    folder
}

fn class(
    number: usize,
    shape: Shape,
    Dialect { class, field, block, method, .. }: &Dialect,
) -> String {
    let (mut fields, mut methods) = (String::new(), String::new());
    // A subclass may not hide an inherited name.
    let own = if matches!(shape, Shape::Deep) { format!("_of{number}") } else { String::new() };
    for index in 0..10 {
        let (field, method) = if index < 5 { (*field, *method) } else { ("", "") };
        let next = (index + 1) % 10;
        writeln!(fields, "    {field} field{index}{own}: i32,").expect("a string takes any text");
        writeln!(methods, "    {method} pub fn method{index}{own}(&mut self, amount: i32) {{ self.field{index}{own} += amount + self.field{next}{own}; }}")
            .expect("a string takes any text");
    }
    let mut class = (*class).to_owned();
    match shape {
        Shape::Deep if !number.is_multiple_of(CLASSES_PER_FILE) => {
            class = class
                .replace("#[behaviour]", &format!("#[behaviour(extends = Class{})]", number - 1));
        }
        Shape::Long => {
            let step = |line: usize| {
                let (one, other) = (line % 10, line * 7 % 10);
                format!(
                    "let x{line} = self.field{one} * {line}; if x{line} > self.field{other} {{ self.method{other}(x{line}); }}\n"
                )
            };
            methods += &format!(
                "    pub fn long(&mut self) {{ {} }}\n",
                (0..2_000).map(step).collect::<String>()
            );
        }
        _ => {}
    }
    format!(
        "\n{class}\npub struct Class{number} {{\n{fields}}}\n\n{block}\nimpl Class{number} {{\n{methods}}}\n"
    )
}
