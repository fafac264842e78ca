//! The manual's examples that are not Rust. Its Rust runs as doc tests.

use crate::{Outcome, Scratch, checkout, sanuki};
use std::fs;
use std::process::Command;

fn examples(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(checkout().join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2);
    let blocks: Vec<_> = blocks
        .filter_map(|block| block.strip_prefix(&format!("{language}\n")).map(String::from))
        .collect();
    assert!(!blocks.is_empty(), "{page} has no {language}");
    blocks
}

/// The words of each line, less any comment.
fn commands(page: &str) -> Vec<Vec<String>> {
    let words =
        |line: &str| line.split('#').next().unwrap().split_whitespace().map(String::from).collect();
    examples(page, "sh").concat().lines().map(words).collect()
}

#[test]
fn the_commands_work_in_their_order() {
    for (pages, made) in
        [(&["README.md"][..], "my-world"), (&["docs/tutorial.md", "docs/explore.md"], "../hall")]
    {
        let scratch = Scratch::new();
        let mut folder = scratch.path().join("checkout");
        fs::create_dir(&folder).unwrap();
        for words in pages.iter().flat_map(|page| commands(page)) {
            match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["sanuki", ref arguments @ ..] => _ = sanuki(&folder, arguments).success(),
                ["cd", inner] => {
                    assert_eq!(inner, made);
                    scratch.pin_versions(&format!("checkout/{inner}"));
                    folder.push(inner);
                }
                ["cargo", "test"] => {
                    _ = Outcome::of(Command::new(env!("CARGO")).arg("test"), &folder).success()
                }
                ["cargo", "run", "--release", "-p", "sanuki-cli", "--", ref arguments @ ..] => {
                    _ = sanuki(checkout(), arguments).success()
                }
                // These have built this test, and are running it.
                ["cargo", "install", "--locked", "--path", "codegen-cli"]
                | ["cargo", "test", "--workspace"] => {}
                _ => panic!("nothing runs {words:?}"),
            }
        }
    }
}

#[test]
fn the_worlds_are_wired_and_the_package_settings_are_read() {
    let source = "#[behaviour] pub struct Scoreboard; #[behaviour] pub struct Tally;
        #[behaviour] pub struct RoundClock { #[inspector] round_ms: i32, #[inspector] board: Link<Scoreboard> }
        #[methods] impl RoundClock { pub fn start_round(&mut self) {} }
        #[behaviour] pub struct Bowling {
            #[inspector] pins: Vec<Link<GameObject>>, #[inspector] board: Link<Scoreboard>, #[inspector] title: String,
        }
        #[methods] impl Bowling { pub fn reset(&mut self) {} }";
    let objects =
        ["docs/worlds.md", "docs/tutorial.md"].map(|page| examples(page, "toml").concat()).concat();
    let world = Scratch::world("manual", source, &(objects + "[objects.'Hall/Board'.Scoreboard]"));
    world.write(
        "Cargo.toml",
        &(world.read("Cargo.toml") + &examples("docs/export.md", "toml").concat()),
    );
    world.sanuki(&["export", "--out", "out"]).success();
    assert!(world.read("out/Runtime/Sanuki.Manual.asmdef").contains("Lasers.Runtime"));
}

#[test]
fn the_replay_and_the_bindings_are_read() {
    let source = "#[behaviour] pub struct Seat; #[methods] impl Seat { #[overrides] fn interact(&mut self) {} }";
    let world = Scratch::world("manual-files", source, "[objects.Seat.Seat]");
    world.write("saved.toml", &examples("docs/explore.md", "toml").concat());
    assert_eq!(world.sanuki(&["run", "--replay", "saved.toml"]).success(), "The replay passes.\n");
    world.write("saved.json", &examples("docs/commands.md", "json").concat());
    assert!(
        world
            .sanuki(&["check", "--against", "saved.json"])
            .stdout
            .contains("the class `Quiz` has gone")
    );
}

#[test]
#[ignore = "needs ffmpeg with libx264"]
fn the_stream_is_written_and_read() {
    let (scratch, page) = (Scratch::new(), "docs/tsmp/streaming.md");
    scratch.write("first.jsonl", &examples(page, "json").concat().replace('\n', ""));
    scratch.write("bindings.json", &examples("docs/commands.md", "json").concat());
    scratch.sanuki(&["tsmp", "encode", "first.jsonl", "--out", "show.mkv"]).success();
    for words in commands(page) {
        match words.iter().map(String::as_str).collect::<Vec<_>>()[1..] {
            [ref arguments @ .., ">", file] => {
                scratch.write(file, &scratch.sanuki(arguments).success())
            }
            ref arguments => _ = scratch.sanuki(arguments).success(),
        }
    }
    assert!(scratch.sanuki(&["tsmp", "decode", "again.mkv"]).success().contains("\"value\":42"));
}
