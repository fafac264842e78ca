use crate::{Scratch, fixture, sanuki};
use serde_json::json;
use std::fs;

#[test]
fn the_json_bindings_have_the_tables() {
    let bindings = sanuki(&fixture("round-clock"), &["gen", "bindings"]).json();
    assert_eq!(
        (&bindings["format"], &bindings["pools"]),
        (&json!(1), &json!([{ "class": "Timer", "slots": 1 }]))
    );
    let (clock, timer) = (
        json!({ "object": "Arena/Clock", "class": "RoundClock" }),
        json!({ "object": "TsRoot/Timer_0", "class": "Timer" }),
    );
    assert_eq!(
        bindings["slots"],
        json!([{ "object": "TsRoot/Timer_0", "class": "Timer", "holder": clock, "field": "timer" }])
    );
    assert_eq!(bindings["start_order"], json!([timer, clock]));
    assert!(
        bindings["classes"][1]["network_callables"].as_array().unwrap().contains(
            &json!({ "name": "request_pause_timer", "rate": 2, "params": ["i64", "i32"] })
        )
    );
}

/// Users keep these ids, so the formula is part of the format: 64-bit FNV-1a of the key, folded.
#[test]
fn network_ids_follow_the_documented_formula() {
    let id = |key: &str| {
        key.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        }) % 0x7fff_ffff
            + 1
    };
    let bindings = sanuki(&fixture("round-clock"), &["gen", "bindings"]).json();
    assert_eq!(
        [0, 1].map(|row| bindings["network_ids"][row]["id"].as_u64().unwrap()),
        [id("Arena/Clock"), id("Arena/Clock//RoundClock.timer")]
    );
}

#[test]
fn shadows_are_formatted_rust_for_the_worlds_classes_and_the_builtins_it_uses() {
    for (name, shadows) in [
        ("round-clock", ["TsRoundClock", "TsTimer"]),
        ("loading-gate", ["TsLoadingGate", "TsReadyCheckProcess"]),
    ] {
        let text = sanuki(&fixture(name), &["gen", "shadows"]).success();
        let items = syn::parse_file(&text).unwrap().items;
        let structs = items.iter().filter_map(|item| {
            if let syn::Item::Struct(item) = item { Some(item.ident.to_string()) } else { None }
        });
        assert_eq!(structs.filter(|name| name.starts_with("Ts")).collect::<Vec<_>>(), shadows);
        assert!(
            text.contains("\n    fn deref(&self) -> &Self::Target {\n")
                && text.contains(".dispatch(")
        );
    }
}

#[test]
fn names_stay_text_in_every_format() {
    let name = "a\"b\\ \n*/ 世界";
    let scratch = Scratch::world("odd-names", "", &format!("[objects.{}.Timer]", json!(name)));
    assert_eq!(scratch.sanuki(&["gen", "bindings"]).json()["start_order"][0]["object"], name);
    assert!(
        scratch
            .sanuki(&["gen", "bindings", "--format", "text"])
            .success()
            .contains(&format!("1. Timer on {name:?}\n"))
    );

    struct Strings(Vec<String>);
    impl syn::visit::Visit<'_> for Strings {
        fn visit_lit_str(&mut self, text: &syn::LitStr) {
            self.0.push(text.value());
        }
    }
    let mut strings = Strings(Vec::new());
    syn::visit::visit_file(
        &mut strings,
        &syn::parse_file(&scratch.sanuki(&["gen", "bindings", "--format", "rust"]).success())
            .unwrap(),
    );
    assert_eq!(strings.0.iter().filter(|text| *text == name).count(), 2);
}

#[test]
fn out_replaces_only_its_own_files_and_leaves_unchanged_ones_alone() {
    let scratch = Scratch::world("out-files", "", "[objects.A.Timer]");
    let generate = |path| scratch.sanuki(&["gen", "bindings", "--out", path]);
    assert_eq!(generate("new folder/b.json").success(), "");
    assert_eq!(scratch.read("new folder/b.json"), scratch.sanuki(&["gen", "bindings"]).success());

    let file =
        fs::File::options().write(true).open(scratch.path().join("new folder/b.json")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    drop(file);
    generate("new folder/b.json").success();
    assert_eq!(
        fs::metadata(scratch.path().join("new folder/b.json")).unwrap().modified().unwrap(),
        std::time::UNIX_EPOCH
    );

    scratch.write("world.toml", "[objects.Renamed.Timer]");
    generate("new folder/b.json").success();
    assert!(scratch.read("new folder/b.json").contains("Renamed"));
    assert!(generate("world.toml").failure().contains("sanuki did not generate it"));
    assert_eq!(scratch.read("world.toml"), "[objects.Renamed.Timer]");

    scratch.write("world.toml", "[objects.A.Broken]");
    generate("new folder/b.json").failure();
    assert!(scratch.read("new folder/b.json").contains("Renamed"));
    assert_eq!(fs::read_dir(scratch.path().join("new folder")).unwrap().count(), 1);
}
