//! Replay files.

use crate::{Tally, finding, presses};
use proptest::prelude::*;
use sanuki::explore::{Replay, ReplayError};
use sanuki::prelude::*;

/// Format 1, which users keep.
const RIVALS: &str = r#"
format = 1
moves = [
    { player = "Ann", does = "join" },
    { after = "rest", player = "Bo", does = "join", luck = 7 },
    { after = "rest", player = "Ann", does = "action", action = "press" },
    { wait_ms = 10, player = "Bo", does = "action", action = "press" },
]
[network]
Latency = "last"
"#;

fn outcome(scenario: &Scenario<'_>, text: &str) -> Result<(), ReplayError> {
    scenario.try_replay(&text.parse()?)
}

#[test]
fn a_written_replay_fails_while_the_presses_race_and_passes_once_they_do_not() {
    assert!(matches!(outcome(&presses(), RIVALS), Err(ReplayError::Failed(_))));
    outcome(&presses(), &RIVALS.replace("wait_ms = 10", "wait_ms = 5000")).unwrap();
}

#[test]
fn a_saved_replay_gives_the_same_story_however_it_was_saved() {
    let (found, folder) = (finding(presses().hostile()), tempfile::tempdir().unwrap());
    let [path, _] = found.save(folder.path(), "tests::rivals").unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    for text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        std::fs::write(&path, text).unwrap();
        let Err(ReplayError::Failed(again)) = presses().try_replay(&Replay::load(&path).unwrap())
        else {
            panic!("it does not fail again");
        };
        assert_eq!(again.story, found.story);
    }
}

#[test]
fn a_replay_that_no_longer_fits_never_passes() {
    let world = World::of::<Tally>().unwrap();
    let by_bots =
        RIVALS.replace("\"action\", action = \"press\"", "\"interact\", object = \"Tally\"");
    let hidden = World::parse("[objects.Tally]\nactive = false\nTally = {}").unwrap();
    for (scenario, text, cause) in [
        (Scenario::new(&world).action("push", |_, _| true), RIVALS, "no action \"press\""),
        (Scenario::new(&world).action("press", |_, _| false), RIVALS, "the action is refused"),
        (Scenario::new(&World::of::<Timer>().unwrap()), &by_bots, "the world has no \"Tally\""),
        (Scenario::new(&hidden), &by_bots, "the object does not let them"),
    ] {
        let error = outcome(&scenario, text).unwrap_err();
        let message = error.to_string();
        assert!(matches!(error, ReplayError::Unfit(_)), "{message}");
        assert!(message.contains("move 3, by \"Ann\"") && message.contains(cause), "{message}");
    }
}

#[test]
fn nor_does_one_that_lacks_its_property_or_its_moment() {
    let bare = Scenario::new(&World::of::<Tally>().unwrap()).action("press", |_, _| true);
    let error = bare.try_replay(&finding(presses()).replay).unwrap_err().to_string();
    assert!(error.contains("nothing here checks the property \"all presses count\""), "{error}");
    let error = outcome(&bare, &RIVALS.replace("wait_ms = 10", "after = 'claim'")).unwrap_err();
    assert!(error.to_string().contains("never comes"), "{error}");
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_the_cause() {
    for (text, cause) in [
        (
            RIVALS.replace("format = 1", "format = 2\nnovelty = 1"),
            "format 2, and this sanuki knows 1",
        ),
        (RIVALS[..100].to_owned(), "the replay:5:"),
        (RIVALS.replace("wait_ms", "wait"), "unknown field `wait`"),
        (RIVALS.replace("Latency", "Lag"), "the network has no `Lag`"),
        (RIVALS.replace("= 10", "= 999999999999"), "over a day"),
        ("format = 1\nmoves = []".to_owned(), "starts with a join"),
    ] {
        let message = outcome(&presses(), &text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_moves_are_played_or_refused_and_survive_being_written(
        moves in prop::collection::vec((
            prop::sample::select(&["", "after = 'rest',", "after = 'woke',", "wait_ms = 300,", "luck = 5,"][..]),
            prop::sample::select(&["Ann", "Ann", "Bo", "Cy"][..]),
            prop::sample::select(&["join", "join", "leave", "time_out", "sleep", "interact", "press", "slide", "type", "grab", "forge"][..]),
            prop::sample::select(&["Tally", "/0", "TsRoot"][..]),
            prop::sample::select(&["0", "1500", "-1", "9223372036854775807", "nan", "'a\"'", "[]"][..]),
        ), 0..5)
    ) {
        let rows = moves.iter().map(|(when, who, does, object, with)| {
            format!("{{ {when} player = '{who}', does = '{does}', object = '{object}', with = {with} }},")
        });
        let text = format!("format = 1\nmoves = [{{ player = 'Ann', does = 'join' }}, {}]", rows.collect::<String>());
        let replay: Replay = text.parse().unwrap();
        prop_assert_eq!(replay.to_string().parse::<Replay>().unwrap().to_string(), replay.to_string());
        if let Err(ReplayError::Failed(found)) = presses().try_replay(&replay) {
            prop_assert!(!found.title.contains("panics"), "{}", found);
        }
    }
}
