//! Generated crates of many classes, each with ten `i32` fields and ten short methods. Five of the
//! fields and five of the methods are marked.

use crate::measure;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

const CLASSES_PER_FILE: usize = 20;

/// How one framework marks things.
struct Dialect {
    dependency: String,
    prelude: &'static str,
    class: &'static str,
    field: &'static str,
    block: &'static str,
    method: &'static str,
}

pub fn for_sanuki(classes: usize) -> PathBuf {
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
    let folder = write(&format!("sanuki-{classes}"), classes, &dialect);
    let world: String = (0..classes)
        .map(|class| format!("[objects.\"Hall/Object{class}\".Class{class}]\n"))
        .collect();
    fs::write(folder.join("world.toml"), world).expect("a writable folder");
    folder
}

pub fn for_gdext(classes: usize) -> PathBuf {
    let dialect = Dialect {
        dependency: "godot = \"=0.5.5\"".into(),
        prelude: "godot::prelude",
        class: "#[derive(GodotClass)]\n#[class(init, base = Node)]",
        field: "#[var]",
        block: "#[godot_api]",
        method: "#[func]",
    };
    write(&format!("gdext-{classes}"), classes, &dialect)
}

fn write(name: &str, classes: usize, dialect: &Dialect) -> PathBuf {
    let folder = measure::scratch(name);
    let manifest = format!(
        "[package]\nname = \"classes\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n{}\n",
        dialect.dependency
    );
    let mut files = vec![("Cargo.toml".to_owned(), manifest)];
    let mut root = String::new();
    for first in (0..classes).step_by(CLASSES_PER_FILE) {
        root += &format!("pub mod part{first};\n");
        let items: String = (first..classes.min(first + CLASSES_PER_FILE))
            .map(|number| class(number, dialect))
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

fn class(number: usize, Dialect { class, field, block, method, .. }: &Dialect) -> String {
    let (mut fields, mut methods) = (String::new(), String::new());
    for index in 0..10 {
        let (field, method) = if index < 5 { (*field, *method) } else { ("", "") };
        let next = (index + 1) % 10;
        writeln!(fields, "    {field} field{index}: i32,").expect("a string takes any text");
        writeln!(methods, "    {method} pub fn method{index}(&mut self, amount: i32) {{ self.field{index} += amount + self.field{next}; }}")
            .expect("a string takes any text");
    }
    format!(
        "\n{class}\npub struct Class{number} {{\n{fields}}}\n\n{block}\nimpl Class{number} {{\n{methods}}}\n"
    )
}
