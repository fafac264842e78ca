//! The package that `sanuki export` writes, and what a second export does to it.

use crate::{Scratch, fixture, sanuki};
use std::collections::BTreeMap;
use std::fs;

const EXPORT: [&str; 3] = ["export", "--out", "out"];
const DOOR: &str = "#[behaviour] pub struct Door { #[synced] open: bool }\n";
const BELL: &str = "#[behaviour] pub struct Bell;\n";

/// The GUID in each `.meta`, by the path that it is for.
fn guids(world: &Scratch) -> BTreeMap<String, String> {
    let guid = |meta: &str| {
        world
            .read(&format!("out/{meta}"))
            .lines()
            .find_map(|line| line.strip_prefix("guid: "))
            .unwrap()
            .to_owned()
    };
    world
        .files("out")
        .iter()
        .filter_map(|file| Some((file.strip_suffix(".meta")?.to_owned(), guid(file))))
        .collect()
}

#[test]
fn a_package_has_all_that_unity_needs() {
    let world = Scratch::world("front-door", DOOR, "[objects.Door.Door]");
    world.sanuki(&EXPORT).success();
    let guids = guids(&world);
    for file in
        world.files("out").iter().filter(|file| !file.starts_with('.') && !file.ends_with(".meta"))
    {
        assert!(
            guids[file].len() == 32 && u128::from_str_radix(&guids[file], 16).is_ok(),
            "{file}"
        );
    }
    assert!(
        [
            "Editor",
            "Runtime",
            "Runtime/Builtins",
            "Runtime/Builtins/Root.asset",
            "Editor/ApplySetup.cs"
        ]
        .iter()
        .all(|path| guids.contains_key(*path))
    );
    assert!(
        !guids.contains_key("Runtime/Builtins/TsTimer.asset"),
        "an abstract class has no program"
    );

    let program = world.read("out/Runtime/Door.asset");
    assert!(
        program.contains("guid: c333ccfdd0cbdbc4ca30cef2dd6e6b9b")
            && program.contains("scriptVersion: 2")
    );
    assert!(program.contains(&format!(
        "sourceCsScript: {{fileID: 11500000, guid: {}, type: 3}}",
        guids["Runtime/Door.cs"]
    )));
    assert!(world.read("out/Runtime/Door.asset.meta").contains("mainObjectFileID: 11400000"));
    let assembly = world.read("out/Runtime/Sanuki.FrontDoor.asset");
    assert!(
        assembly.contains("5136146375e9a0a498a72a0091b40cc1")
            && assembly.contains(&guids["Runtime/Sanuki.FrontDoor.asmdef"])
    );

    let json = |path: &str| serde_json::from_str::<serde_json::Value>(&world.read(path)).unwrap();
    assert_eq!(json("out/Editor/Sanuki.FrontDoor.Editor.asmdef")["includePlatforms"][0], "Editor");
    let package = json("out/package.json");
    assert_eq!(
        (&package["unity"], &package["vpmDependencies"]["com.vrchat.worlds"]),
        (&"2022.3".into(), &">=3.8.1".into())
    );
}

/// Scenes refer to scripts by these, so they must never change. Each is the UUID of version 5 that
/// Python's `uuid.uuid5` gives for the rule in docs/export.md.
#[test]
fn guids_follow_the_documented_rule() {
    let world = Scratch::world("front-door", DOOR, "");
    world.sanuki(&EXPORT).success();
    let guids = guids(&world);
    assert_eq!(
        [&guids["Runtime/Door.cs"], &guids["Runtime/Door.asset"]],
        ["3e30895f6d6751638be781854da2a22c", "5bafe5988b4f53e8be30461a2c173896"]
    );
}

#[test]
fn two_packages_share_no_guid_type_or_assembly() {
    let [first, second] =
        ["north-wing", "south-wing"].map(|name| Scratch::world(name, DOOR, "[objects.Door.Door]"));
    [&first, &second].iter().for_each(|world| _ = world.sanuki(&EXPORT).success());
    let theirs = guids(&second);
    assert!(guids(&first).values().all(|guid| !theirs.values().any(|other| other == guid)));
    for script in first.files("out").iter().filter(|file| file.ends_with(".cs")) {
        assert!(
            first.read(&format!("out/{script}")).contains("\nnamespace Sanuki.NorthWing"),
            "{script}"
        );
    }
    assert!(theirs.contains_key("Runtime/Sanuki.SouthWing.asmdef"));
    assert!(
        second
            .sanuki(&["export", "--out", first.path().join("out").to_str().unwrap()])
            .failure()
            .contains("a folder of its own")
    );
}

#[test]
fn a_second_export_touches_only_what_changed_and_what_it_made() {
    let world = Scratch::world("changing", &format!("{DOOR}{BELL}"), "");
    world.sanuki(&EXPORT).success();
    let before = guids(&world);
    assert!(world.sanuki(&EXPORT).success().contains("written: 0"));

    let compiled = world.read("out/Runtime/Door.asset") + "  compiledByUnity: 1\n";
    world.write("out/Runtime/Door.asset", &compiled);
    world.write("out/Runtime/Mine.cs", "class Mine {}");
    let modified = || {
        fs::metadata(world.path().join("out/Runtime/Builtins/Timer.cs"))
            .unwrap()
            .modified()
            .unwrap()
    };
    let stamp = modified();
    world.write(
        "src/lib.rs",
        &format!("mod hall {{ use sanuki::prelude::*; {} }}", DOOR.replace("open", "ajar")),
    );
    assert!(world.sanuki(&EXPORT).success().contains("removed: 4"));

    assert!(world.read("out/Runtime/Door.cs").contains("_ajar"));
    assert_eq!(
        (world.read("out/Runtime/Door.asset"), world.read("out/Runtime/Mine.cs"), modified()),
        (compiled, "class Mine {}".to_owned(), stamp)
    );
    assert_eq!(
        guids(&world),
        before.into_iter().filter(|(path, _)| !path.contains("Bell")).collect()
    );
}

#[test]
fn a_users_file_in_the_way_stops_the_export_before_it_writes() {
    let world = Scratch::world("blocked", DOOR, "");
    world.write("out/Runtime/Door.cs", "class Door {}");
    assert!(world.sanuki(&EXPORT).failure().contains("sanuki did not generate it"));
    assert_eq!(world.files("out/Runtime"), ["Door.cs"]);
    assert_eq!(world.read("out/Runtime/Door.cs"), "class Door {}");
}

#[test]
fn a_tsmp_behaviour_keeps_its_keys_and_its_names_on_the_wire() {
    let out = Scratch::new();
    sanuki(&fixture("stage-stream"), &["export", "--out", out.path().to_str().unwrap()]).success();
    let show = out.read("Runtime/Show.cs");
    for part in [
        "namespace StageStream",
        "class Show : TSMPNetworkBehaviour",
        "TransSync(\"caption\", Priority = 1)",
        "public void Bow()",
        "BehaviourSyncMode.None",
    ] {
        assert!(show.contains(part), "{part} is not in {show}");
    }
    assert!(out.read("Runtime/Sanuki.StageStream.asmdef").contains("K13A.TSMP.Core"));
}
