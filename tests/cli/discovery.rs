//! Finding classes. `check` ends by comparing what was read with what rustc compiled.

use crate::{Scratch, manifest, sanuki};
use serde_json::json;

fn workspace() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['hall', 'other', 'props', 'extras', 'units']\nresolver = '3'",
    );
    scratch.pin_versions(".");
    let hall = "stage = { package = 'props', path = '../props', features = ['loud'] }\nunits = { path = '../units' }";
    scratch.write("hall/Cargo.toml", &manifest("hall", hall));
    scratch.write(
        "other/Cargo.toml",
        &manifest("other", "props = { path = '../props', features = ['shiny', 'extras'] }"),
    );
    scratch.write("other/src/lib.rs", "");
    scratch.write("extras/Cargo.toml", &manifest("extras", ""));
    scratch.write("extras/src/lib.rs", "#[sanuki::behaviour] pub struct Extra;");
    scratch.write("units/Cargo.toml", "[package]\nname = 'units'\nedition = '2024'");
    scratch.write("units/src/lib.rs", "pub type Score = i64; pub type Many<T> = Vec<T>;");
    let features =
        "extras = { path = '../extras', optional = true }\n[features]\nloud = []\nshiny = []";
    scratch.write("props/Cargo.toml", &manifest("props", features));
    scratch.write("props/src/lib.rs", "mod inner; pub use inner::bell::{Bell as Chime, Tone};");
    scratch.write("props/src/inner/mod.rs", "pub mod bell;");
    scratch.write(
        "props/src/inner/bell.rs",
        r#"use sanuki::prelude::*;
        #[derive(Clone, Default, Syncable)]
        pub enum Tone { #[default] Low, #[cfg(feature = "shiny")] Bright, High }
        #[behaviour(pooled)]
        pub struct Bell {
            #[cfg(feature = "loud")] #[synced] pub volume: f32,
            #[cfg(feature = "shiny")] #[synced] pub gloss: f32,
            #[cfg_attr(all(any(unix, windows), not(test)), synced)] pub tone: Tone,
        }"#,
    );

    scratch.write(
        "hall/src/lib.rs",
        "\u{feff}pub mod rooms;\r\n#[path = \"odd place/tower.rs\"]\r\npub mod tower;\r\n#[cfg(test)]\r\nmod absent;\r\npub(crate) use stage::Chime as Gong;\r\n",
    );
    scratch.write("hall/src/rooms.rs", "pub mod lobby; pub(crate) use crate::Gong; mod unused { #[cfg(any())] #[sanuki::behaviour] struct Gone; }");
    scratch.write(
        "hall/src/rooms/lobby.rs",
        r#"use super::*;
        use sanuki::prelude::{self as kit, *};
        use sanuki::{Link as To, behaviour as class};
        use units::*;

        #[class]
        pub struct Lobby {
            #[wire_pool] pub gong: Link<Gong>,
            #[inspector] pub towers: Many<To<crate::tower::Tower>>,
            #[inspector] pub next: Option<Link<Self>>,
            #[synced] pub scores: Many<Score>,
            #[synced] pub corners: [kit::Vector3; 2 + 2],
            #[synced] pub title: std::string::String,
        }

        #[methods]
        impl Lobby {
            #[network_callable(rate = 2)]
            pub fn announce(&mut self, _round: i32, _tone: ::stage::Tone) {}
        }"#,
    );
    scratch.write(
        "hall/src/odd place/tower.rs",
        "#[sanuki::behaviour(extends = super::Gong)] pub struct Tower;",
    );
    scratch.write("hall/world.toml", "[objects.A.Lobby]\ntowers = ['B']\n[objects.B.Tower]");
    scratch
}

#[test]
fn classes_are_found_across_modules_crates_renames_aliases_and_cfg() {
    let scratch = workspace();
    let bindings = scratch.sanuki(&["gen", "bindings", "hall"]).json();
    let bell = json!([{ "name": "volume", "type": "f32" }, { "name": "tone", "type": "Tone", "variants": ["Low", "High"] }]);
    let lobby = json!([
        { "name": "scores", "type": "Vec<i64>" },
        { "name": "corners", "type": "[Vector3; _]", "length": "2 + 2" },
        { "name": "title", "type": "String" },
    ]);
    let classes: Vec<_> = bindings["classes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|class| (class["name"].as_str().unwrap(), &class["synced"]))
        .collect();
    assert_eq!(classes, [("Bell", &bell), ("Lobby", &lobby), ("Tower", &bell)]);
    assert_eq!(
        bindings["classes"][1]["network_callables"],
        json!([{ "name": "announce", "rate": 2, "params": ["i32", "Tone"] }])
    );
    assert_eq!(bindings["pools"], json!([{ "class": "Bell", "slots": 1 }]));

    sanuki(&scratch.path().join("hall"), &["check"]).success();
}
