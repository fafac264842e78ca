use crate::{Outcome, Scratch, checkout, sanuki};
use std::process::Command;

#[test]
fn a_new_world_passes_its_test_and_plays() {
    let scratch = Scratch::new();
    assert!(scratch.sanuki(&["new", "My Hall"]).success().contains("`my-hall`"));
    scratch.pin_versions("My Hall");
    let folder = scratch.path().join("My Hall");

    let test = Outcome::of(Command::new(env!("CARGO")).arg("test"), &folder);
    assert!(!test.stderr.contains("warning"), "{}", test.stderr);
    assert!(test.success().contains("test every_client_counts_every_visitor ... ok"));
    assert!(sanuki(&folder, &["run"]).success().contains("Visitors so far:"));
    assert!(sanuki(&folder, &["explore"]).success().starts_with("No failure in 1000 runs"));
}

#[test]
fn it_depends_on_the_source_that_it_is_told() {
    let scratch = Scratch::new();
    let dependency = |folder: &str| {
        scratch.read(&format!("{folder}/Cargo.toml")).parse::<toml::Table>().unwrap()["dependencies"]["sanuki"].clone()
    };
    scratch.sanuki(&["new", "a", "--git", "https://example.com/\"odd\".git"]).success();
    assert_eq!(dependency("a")["git"].as_str(), Some("https://example.com/\"odd\".git"));
    scratch.sanuki(&["new", "b", "--path", checkout().to_str().unwrap()]).success();
    assert_eq!(dependency("b")["path"].as_str(), checkout().join("runtime").to_str());
    assert!(
        scratch.sanuki(&["new", "c", "--path", "."]).failure().contains("not a checkout of sanuki")
    );
    assert!(!scratch.path().join("c").exists());
}

#[test]
fn any_folder_name_gives_a_valid_package_name() {
    let scratch = Scratch::new();
    for (folder, package) in [
        ("世界", "world"),
        ("3d room", "world-3d-room"),
        ("fn", "world-fn"),
        ("sanuki", "world-sanuki"),
    ] {
        assert!(scratch.sanuki(&["new", folder]).success().contains(&format!("`{package}`")));
    }
}

#[test]
fn it_overwrites_nothing() {
    let scratch = Scratch::new();
    scratch.write("src/lib.rs", "mine");
    assert!(scratch.sanuki(&["new", "."]).failure().contains("exists already"));
    assert_eq!(scratch.read("src/lib.rs"), "mine");
    assert!(!scratch.path().join("Cargo.toml").exists());
}
