use crate::mistakes;
use proptest::prelude::*;
use sanuki::prelude::*;

#[behaviour]
struct Lane {
    #[inspector]
    pub title: String,
    #[inspector]
    pub number: i32,
    #[inspector]
    pub pins: Vec<Link<GameObject>>,
    #[inspector]
    pub sign: Option<Link<Text>>,
    pub resets: i32,
}

#[methods]
impl Lane {
    fn reset(&mut self) {
        self.resets += 1;
    }

    pub fn score(&mut self, points: i32) {
        self.number = points;
    }
}

const ALLEY: &str = r#"
    [objects."Hall/Lane2".Lane]
    title = "Practice"

    [prefabs.Lane.".".Lane]
    title = "Lane {n}"
    number = "{n}"
    pins = "Pins/Pin{0..3}"
    sign = "/Sign"
    [prefabs.Lane."Pins/Pin{0..3}"]
    [prefabs.Lane.Reset.Button]
    on_click = ".reset"

    [prefabs.Hall."Lane{n in 1..=2}"]
    prefab = "Lane"

    [objects.Hall]
    prefab = "Hall"
    [objects.Sign.Text]"#;

fn paths(world: &World) -> Vec<&str> {
    let paths = world.wiring().objects.iter().map(|object| object.path.as_str());
    paths.filter(|path| !path.starts_with("TsRoot")).collect()
}

#[test]
fn each_copy_of_a_nested_prefab_has_its_own_links_callbacks_and_overrides() {
    for text in [ALLEY.to_owned(), format!("\u{feff}{}", ALLEY.replace('\n', "\r\n"))] {
        let world = World::parse(&text).unwrap();
        let mut sim = Sim::new(&world, 1);
        let ann = sim.join("Ann");
        sim.press(ann, "Hall/Lane2/Reset").unwrap();
        for (number, title, resets) in [(1, "Lane 1", 0), (2, "Practice", 1)] {
            let lane = sim.read(ann, world.find::<Lane>(&format!("Hall/Lane{number}")));
            assert_eq!((lane.title.as_str(), lane.number, lane.resets), (title, number, resets));
            assert_eq!(
                lane.pins,
                [0, 1, 2].map(|pin| world.find(&format!("Hall/Lane{number}/Pins/Pin{pin}")))
            );
            assert_eq!(lane.sign, Some(world.find("Sign")));
        }
    }
}

#[test]
fn several_ranges_multiply_and_other_braces_are_text() {
    let world = World::parse("[objects.'R{0..2}C{1..=2}']\n[objects.'{x} {1..} {']").unwrap();
    assert_eq!(paths(&world), ["R0C1", "R0C2", "R1C1", "R1C2", "{x} {1..} {"]);
}

#[test]
fn bad_links_and_callbacks_are_shown_at_their_lines() {
    let found = mistakes(
        r#"[objects.A.Lane]
        sign = "A"
        pins = "Pin{0..1}"
        [objects.B.Button]
        on_click = "A.rset"
        [objects.C.Button]
        on_click = ["A.reset", "A.score"]
        [objects.D.Button]
        on_click = "reset"
        active = false
        [objects.E.Child.Lane]"#,
    );
    let expected = [
        "2: \"A\" has no `Text`",
        "3: there is no object \"Pin0\"",
        "5: nothing on \"A\" has a handler `rset`: a method in its `#[methods]` block with only `&mut self` and no result | did you mean `reset`?",
        "7: nothing on \"A\" has a handler `score`",
        "9: a callback is a path, a dot and a method",
        "10: `Button` has no inspector field `active` | this key describes the object",
        "11: there is no class `Child` | if it is a child object",
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn a_mistake_in_a_prefab_is_shown_once_however_often_it_is_placed() {
    let found = mistakes(
        "[prefabs.P.X.Lane]\ntitel = 'a'\nsign = 'Nowhere'\n[objects.'A{0..50}']\nprefab = 'P'",
    );
    assert_eq!(found.iter().map(|mistake| &mistake[..2]).collect::<Vec<_>>(), ["2:", "3:"]);
}

#[test]
fn a_prefab_cannot_contain_itself_or_be_unknown() {
    assert_eq!(
        mistakes(
            "[prefabs.A.X]\nprefab = 'B'\n[prefabs.B.Y]\nprefab = 'A'\n[objects.Top]\nprefab = 'A'"
        ),
        ["4: the prefab `A` contains itself: A -> B -> A"]
    );
    assert_eq!(
        mistakes("[prefabs.Door.X]\n[objects.Top]\nprefab = 'Dor'"),
        ["3: there is no prefab `Dor` | did you mean `Door`?"]
    );
}

#[test]
fn a_scene_over_the_limit_is_refused_before_it_is_written_out() {
    let over = "the scene is over the limit of 100000 objects";
    assert_eq!(mistakes("\n[objects.'A{0..4000000000}/B{0..4000000000}']"), [format!("2: {over}")]);
    let repeated =
        mistakes(&format!("[objects.'A{{0..90000}}'.Lane]\npins = [{}]", "'A0',".repeat(4_000)));
    assert!(
        matches!(&repeated[..], [only] if only.ends_with("over the limit of 16 MiB")),
        "{repeated:?}"
    );
    let doubling: String = (0..40)
        .map(|level| format!("[prefabs.P{level}.'X{{0..2}}']\nprefab = 'P{}'\n", level + 1))
        .collect();
    let found = mistakes(&format!("{doubling}[prefabs.P40.X]\n[objects.Top]\nprefab = 'P0'"));
    assert!(matches!(&found[..], [only] if only.ends_with(over)), "{found:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_range_names_what_rusts_would(first in 0..20u32, end in 0..20u32, inclusive: bool, name in "[a-zあ {}.]{0,4}") {
        let (dots, numbers): (_, Vec<u32>) = if inclusive { ("..=", (first..=end).collect()) } else { ("..", (first..end).collect()) };
        let expected: Vec<_> = numbers.iter().map(|number| format!("A{name}{number}")).collect();
        match World::parse(&format!("[objects.'A{name}{{{first}{dots}{end}}}']")) {
            Ok(world) => prop_assert_eq!(paths(&world), expected),
            Err(error) => prop_assert!(expected.is_empty(), "{}", error),
        }
    }

    #[test]
    fn no_path_makes_the_reader_panic(path in r"(\{|\}|\.\.|=|n in |n|/|\.|0|3|é){0,10}") {
        let text = format!("[prefabs.P.'{path}'.Lane]\npins = '{path}'\ntitle = '{path}'\n[objects.'{path}']\nprefab = 'P'");
        if let Err(error) = World::parse(&text) {
            prop_assert!(error.to_string().contains("world.toml:"));
        }
    }
}
