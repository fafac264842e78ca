use sanuki::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Syncable)]
pub enum Mood {
    #[default]
    Calm,
    Wild,
}

#[behaviour]
#[derive(Debug, PartialEq)]
pub struct Lamp {
    #[inspector]
    #[init(5)]
    watts: u8,
    #[inspector]
    glow: f32,
    #[inspector]
    #[synced]
    label: String,
    #[inspector]
    letter: char,
    #[inspector]
    mood: Mood,
    #[inspector]
    tint: Color,
    #[inspector]
    stops: Vec<Vector3>,
    #[inspector]
    shade: Option<Link<GameObject>>,
    #[inspector]
    clocks: Vec<Option<Link<Process>>>,
    #[synced]
    lit: bool,
}

#[methods]
impl Lamp {
    fn copy(&self) -> Lamp {
        Lamp::clone(self)
    }
}

const FILE: &str = r#"format = 1

[objects."ロビー/Desk lamp".Lamp]
watts = 0x10
glow = 2
label = """
two
lines"""
letter = "う"
mood = "Wild"
tint = [1, 0.5, 0]
stops = [[1, 2, 3]]
shade = "ロビー"
clocks = ["", "Clock"]

[objects.Clock.Timer]
"#;

fn lamp_in(world: &World) -> Lamp {
    let mut sim = Sim::new(world, 1);
    let ann = sim.join("Ann");
    sim.read(ann, world.only::<Lamp>()).copy()
}

fn expected(world: &World) -> Lamp {
    Lamp {
        watts: 16,
        glow: 2.0,
        label: "two\nlines".into(),
        letter: 'う',
        mood: Mood::Wild,
        tint: Color { r: 1.0, g: 0.5, b: 0.0, a: 1.0 },
        stops: vec![Vector3 { x: 1.0, y: 2.0, z: 3.0 }],
        shade: Some(world.find("ロビー")),
        clocks: vec![None, Some(world.find("Clock"))],
        lit: false,
    }
}

#[test]
fn a_file_sets_every_kind_of_field() {
    let world = World::parse(FILE).unwrap();
    assert_eq!(lamp_in(&world), expected(&world));
}

#[test]
fn code_sets_the_same() {
    let mut description = Description::new();
    let lamp = description.object("ロビー/Desk lamp").add::<Lamp>();
    lamp.set("watts", 16)
        .set("glow", 2)
        .set("label", "two\nlines")
        .set("letter", 'う')
        .set("mood", "Wild");
    lamp.set("tint", [1.0, 0.5, 0.0])
        .set("stops", [[1, 2, 3]])
        .set("shade", "ロビー")
        .set("clocks", ["", "Clock"]);
    description.object("Clock").add::<Timer>();
    let world = description.build().unwrap();
    assert_eq!(lamp_in(&world), expected(&world));
}

#[test]
fn a_field_that_is_not_set_keeps_its_initial_value() {
    assert_eq!(lamp_in(&World::of::<Lamp>().unwrap()).watts, 5);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let folder = tempfile::Builder::new().prefix("世界 with spaces").tempdir().unwrap();
    let path = folder.path().join("world.toml");
    std::fs::write(&path, format!("\u{feff}{}", FILE.replace('\n', "\r\n"))).unwrap();
    let world = World::load(&path).unwrap();
    assert_eq!(lamp_in(&world), expected(&world));

    std::fs::write(
        &path,
        format!("\u{feff}{FILE}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    )
    .unwrap();
    assert!(World::load(&path).err().unwrap().to_string().contains("save the file as UTF-8"));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 2_000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_edit_of_a_file_panics(edits in proptest::collection::vec((0..1_000_usize, 0..4_usize, "[\\[\\]\"'.=/,{}\n0-9a-cう\\\\-]{0,3}"), 1..4)) {
        let mut text: Vec<char> = FILE.chars().collect();
        for (position, removed, inserted) in edits {
            let start = position % text.len();
            text.splice(start..(start + removed).min(text.len()), inserted.chars());
        }
        if let Err(error) = World::parse(&text.into_iter().collect::<String>()) {
            assert!(error.to_string().starts_with("error"));
        }
    }
}
