//! World descriptions and what the resolver makes of them.

mod mistakes;
mod pools;
mod prefabs;
mod settings;

use sanuki::prelude::*;

/// Each mistake in `text` as its line, its message and its help.
fn mistakes(text: &str) -> Vec<String> {
    let error = World::parse(text).err().expect("the world has mistakes");
    let rendered = error.to_string();
    let lines = rendered.split("error: ").skip(1).map(|part| {
        part.split_once("world.toml:").map_or("-", |(_, rest)| rest.split(':').next().unwrap())
    });
    let describe = |(line, mistake): (&str, &sanuki::Diagnostic)| {
        format!(
            "{line}: {}{}",
            mistake.message,
            mistake.help.as_ref().map_or(String::new(), |help| format!(" | {help}"))
        )
    };
    lines.zip(&error.mistakes).map(describe).collect()
}
