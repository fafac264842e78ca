//! The engine's `#[external]` declarations, held against Udon's lists and against the manual.

mod engine;
mod page;
mod udon;

use engine::Engine;
use std::{env, fs, path::Path, process::Command};
use udon::Udon;

#[test]
#[ignore = "needs xz, and Udon's lists in the folder UDON_LISTS"]
fn udon_has_every_shipped_declaration() {
    let folder = env::var_os("UDON_LISTS").expect("UDON_LISTS is set");
    let folder = Path::new(&folder);
    let unpacked =
        Command::new("xz").arg("-dc").arg(folder.join("externs.txt.xz")).output().unwrap();
    assert!(unpacked.status.success(), "{}", String::from_utf8_lossy(&unpacked.stderr));
    let events = fs::read_to_string(folder.join("events.txt")).unwrap();
    let udon = Udon::new(&String::from_utf8(unpacked.stdout).unwrap(), &events);

    let engine = Engine::shipped();
    assert!(engine.members.len() > 300, "only {} members were read", engine.members.len());
    let missing = udon.lacks(&engine);
    assert!(missing.is_empty(), "Udon lacks:\n{}", missing.join("\n"));
}

#[test]
fn a_wrong_name_type_or_event_is_caught() {
    let udon = Udon::new(
        "UnityEngineLight.__get_range__SystemSingle\nUnityEngineLight.__set_range__SystemSingle__SystemVoid",
        "Interact",
    );
    let right = r#"
        #[external(name = "UnityEngine.Light")]
        struct Light;
        #[external]
        impl Light {
            #[member(property = "range")] fn range(&self) -> f32;
            #[member(property = "range")] fn set_range(&mut self, range: f32);
            #[member(event = "Interact")] fn interact(&mut self) {}
        }"#;
    let lacks = |from, to| udon.lacks(&Engine::read([right.replacen(from, to, 1)]));
    assert_eq!(lacks("", ""), [""; 0]);
    assert_eq!(lacks("\"range\"", "\"Range\""), ["UnityEngineLight.__get_Range__SystemSingle"]);
    assert_eq!(lacks("property", "method"), ["UnityEngineLight.__range__SystemSingle"]);
    assert_eq!(
        lacks("range: f32", "range: i32"),
        ["UnityEngineLight.__set_range__SystemInt32__SystemVoid"]
    );
    assert_eq!(lacks("\"Interact\"", "\"OnInteract\""), ["the event OnInteract"]);
    assert_eq!(lacks("Engine.Light", "Engine.Lamp")[0], "the type UnityEngineLamp");
}

#[test]
fn the_manual_lists_the_members_as_declared() {
    let (path, page) = ("../docs/engine-members.md", page::render(&Engine::shipped()));
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &page).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    assert!(stored.lines().eq(page.lines()), "{path} is stale; run this with UPDATE_DOCS=1");
}
