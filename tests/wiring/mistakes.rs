use crate::mistakes;
use sanuki::prelude::*;

#[behaviour]
struct Board;

#[behaviour]
struct Clock {
    #[inspector]
    round_ms: i32,
    #[inspector]
    board: Link<Board>,
}

#[test]
fn every_mistake_is_shown_at_its_line_with_the_nearest_name() {
    let found = mistakes(
        r#"[objects."Arena/Board".Board]
        [objects.A.Clokc]
        [objects.B.Clock]
        round_mss = 5
        board = "Arena/Bord"
        [objects.C.Clock]
        round_ms = "long"
        [objects.D.Clock]
        round_ms = 3000000000
        board = "C"
        [objects.E]
        activ = false
        construct = "no""#,
    );
    assert_eq!(
        found,
        [
            "2: there is no class `Clokc` | did you mean `Clock`?",
            "4: `Clock` has no inspector field `round_mss` | did you mean `round_ms`?",
            "5: there is no object \"Arena/Bord\" | did you mean `Arena/Board`?",
            "6: `Clock` on \"C\" is missing its link `board` | add `board = \"path/of/an/object\"`, or make the field an `Option`",
            "7: `round_ms` takes a whole number from -2147483648 to 2147483647, not text",
            "9: `round_ms` takes a whole number from -2147483648 to 2147483647, not 3000000000",
            "10: \"C\" has no `Board` | give that object a `Board` table, or link to another",
            "12: objects have no key `activ`; a component's fields go in the component's own table | did you mean `active`?",
            "13: `construct` must be `true` or `false`",
        ]
    );
}

#[test]
fn one_slip_is_one_mistake() {
    assert_eq!(mistakes("[objects.A.Bord]\n[objects.B.Clock]\nboard = 'A'").len(), 1);
    assert_eq!(mistakes("[objects.A.Board]\n[objects.B.Clock]\nbaord = 'A'").len(), 1);
    assert_eq!(mistakes("[objects.Arena/Clock.Board]").len(), 1);
}

#[test]
fn values_are_checked_against_their_types() {
    let cases = [
        ("watts = -1", "from 0 to 255, not -1"),
        ("watts = 1.5", "from 0 to 255, not 1.5"),
        ("glow = 1e300", "a number that fits an `f32`"),
        ("letter = 'ab'", "one character"),
        ("mood = 'Wlid'", "did you mean `Wild`?"),
        ("tint = [1, 2]", "`[r, g, b]` or `[r, g, b, a]`"),
        ("stops = 3", "a list in square brackets"),
        ("label = 2027-01-02", "text in quotes, not a date"),
        ("lit = true", "mark the field `#[inspector]`"),
    ];
    for (line, expected) in cases {
        let found = mistakes(&format!("[objects.A.Lamp]\n{line}"));
        assert!(
            found.len() == 1 && found[0].starts_with("2: ") && found[0].contains(expected),
            "{line}: {found:?}"
        );
    }
}

#[test]
fn a_newer_format_is_refused_and_nothing_else_is_guessed_at() {
    assert_eq!(
        mistakes("format = 2\n[scenery.A]"),
        [
            "1: this file has format 2, which is newer than this sanuki | this sanuki reads up to format 1; update it"
        ]
    );
}

#[test]
fn paths_must_be_paths_and_within_the_limit() {
    for path in ["", "A//B", "/A", "../A", "TsRoot/Timer_0", &"A/".repeat(64).replace("A/", "A/A/")]
    {
        assert_eq!(mistakes(&format!("[objects.'{path}'.Board]")).len(), 1, "{path}");
    }
}

#[test]
fn globals_need_names_of_their_own_and_a_world_has_one_logger() {
    let found = mistakes(
        "[objects.A]\nglobal = 'Instance'\n[objects.B]\nglobal = true\n[objects.C]\nglobal = 'B'\n[objects.D.Logger]\n[objects.E.Logger]",
    );
    assert!(found[0].starts_with("2: `Instance` is a member of the root"), "{found:?}");
    assert!(found[1].starts_with("6: \"B\" is already the global `B`"), "{found:?}");
    assert!(found[2].starts_with("8: a world has one `Logger`"), "{found:?}");
}

mod north {
    #[sanuki::behaviour]
    pub struct Gate;

    #[sanuki::behaviour]
    pub struct ReadyCheckProcess;
}

mod south {
    #[sanuki::behaviour]
    pub struct Gate;
}

#[test]
fn a_module_tells_classes_of_one_name_apart() {
    assert_eq!(
        mistakes("[objects.A.Gate]"),
        [
            "1: several classes have this name | write \"wiring::mistakes::north::Gate\" or \"wiring::mistakes::south::Gate\""
        ]
    );
    let world = World::parse("[objects.A.'south::Gate']\n[objects.B.ReadyCheckProcess]\n[objects.C.'sanuki::ReadyCheckProcess']").unwrap();
    assert!(world.find::<south::Gate>("A").is_set());
    assert!(world.find::<north::ReadyCheckProcess>("B").is_set());
    assert!(world.find::<ReadyCheckProcess>("C").is_set());
}

#[test]
fn a_space_that_toml_does_not_know_is_named() {
    for (space, code) in [('\u{a0}', "U+00A0"), ('\u{3000}', "U+3000")] {
        let found = mistakes(&format!("[objects.A]\nactive{space}= false"));
        assert!(
            matches!(&found[..], [only] if only.starts_with("2:") && only.contains(code)),
            "{found:?}"
        );
    }
}
