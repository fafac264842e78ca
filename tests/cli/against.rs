//! `sanuki check --against`.

use crate::Scratch;

const SOURCE: &str = "use sanuki::prelude::*;
    #[behaviour] pub struct Quiz { #[inspector] title: String, #[synced] round: i32, #[synced] score: i32, spare: u8 }
    #[methods] impl Quiz { pub fn skip(&mut self) {} #[network_callable(rate = 2)] pub fn answer(&mut self, _choice: i32) {} }
    #[behaviour] pub struct Lamp { #[synced] glow: Glow, #[synced] bulbs: [bool; 4] }
    #[behaviour] pub struct Left { #[synced] a: i32 } #[behaviour] pub struct Right { #[synced] b: i32 }
    #[derive(Clone, Copy, Default, PartialEq, Syncable)] pub enum Glow { #[default] Off, Full }";
const OBJECTS: &str =
    "[objects.Desk]\nQuiz = {}\n[objects.Light.Lamp]\n[objects.Pair]\nLeft = {}\nRight = {}";

#[test]
fn each_kind_of_change_is_told_and_only_those_that_break_something_fail() {
    let world = Scratch::world("quiz", "", OBJECTS);
    world.write("src/lib.rs", SOURCE);
    world.sanuki(&["gen", "bindings", "--out", "old.json"]).success();
    for (from, to, status, told) in [
        (
            "spare: u8",
            "spare: i64",
            0,
            "It can join instances of the old build.\nIt has every name",
        ),
        ("score: i32", "points: i32", 0, "It can join"),
        (
            "score: i32",
            "score: u8",
            1,
            "cannot join instances of the old build:\n  \"Desk\" had `Quiz` { round: i32, score: i32 }",
        ),
        (
            "round: i32, #[synced] score",
            "score: i32, #[synced] round",
            1,
            "has `Quiz` { score: i32, round: i32 }",
        ),
        ("spare", "#[synced] spare", 1, "spare: u8 }"),
        ("Quiz = {}", "Quiz = {}\nLamp = {}", 1, "\"Desk\" had the behaviours [Quiz], and has ["),
        ("objects.Light", "objects.Bulb", 0, "\"Light\" has gone, so what"),
        ("Glow", "Shine", 0, "It can join"),
        ("Off, Full", "Off, Dim, Full", 1, "glow: Glow of Off | Dim | Full"),
        ("; 4]", "; 8]", 1, "bulbs: [bool; 8]"),
        (
            "Left = {}\nRight = {}",
            "Right = {}\nLeft = {}",
            1,
            "[Left, Right], and has [Right, Left]",
        ),
        ("rate = 2", "rate = 3", 0, "`Quiz::answer` had a rate of 2, and has 3"),
        ("_choice: i32", "_choice: u8", 0, "took (i32), and takes (u8)"),
        ("pub fn skip", "pub fn pass", 1, "the public handler `Quiz::skip` has gone"),
        ("title", "heading", 1, "the inspector field `Quiz::title` has gone"),
        ("Lamp", "Torch", 1, "the class `Lamp` has gone"),
    ] {
        world.write("src/lib.rs", &SOURCE.replace(from, to));
        world.write("world.toml", &OBJECTS.replace(from, to));
        let outcome = world.sanuki(&["check", "--against", "old.json"]);
        assert!(outcome.status == status && outcome.stdout.contains(told), "{to}: {outcome:?}");
    }

    let old = world.read("old.json");
    world.write("src/lib.rs", SOURCE);
    world.write("world.toml", OBJECTS);
    let mut moved: serde_json::Value = serde_json::from_str(&old).unwrap();
    let objects = moved["network_ids"].as_array_mut().unwrap();
    objects.iter_mut().find(|object| object["object"] == "Desk").unwrap()["id"] = 1.into();
    world.write("old.json", &moved.to_string());
    let outcome = world.sanuki(&["check", "--against", "old.json"]);
    assert!(
        outcome.status == 1 && outcome.stdout.contains("the network id of \"Desk\" was 1"),
        "{outcome:?}"
    );
    for (text, cause) in [
        (&old[..old.len() / 2], "is no bindings file: EOF"),
        (&old.replace("\"format\": 1", "\"format\": 2"), "format 2, and this sanuki knows 1"),
    ] {
        world.write("old.json", text);
        assert!(world.sanuki(&["check", "--against", "old.json"]).failure().contains(cause));
    }
}
