//! Scenarios: their properties, their disturbances, and how their runs are shared out.

use crate::{Tally, bots, coverage, finding, line_of, presses};
use sanuki::explore::{Outcome, Progress};
use sanuki::prelude::*;
use sanuki_tests::world_of;

#[test]
fn a_race_shrinks_to_two_presses_and_is_told_with_source_lines() {
    for seed in 0..10 {
        let found = finding(presses().seed(seed));
        assert_eq!(found.title, "\"all presses count\" does not hold at rest");
        assert_eq!((found.players, found.moves), (2, 2), "{found}");
        let line = line_of(include_str!("main.rs"), "request_serialization");
        assert!(found.story.contains(&format!("main.rs:{line})")), "{found}");
        assert!(!found.story.contains("hostile"), "{found}");
    }
}

#[test]
fn the_finding_does_not_depend_on_the_number_of_threads() {
    let rare = || bots::<Tally>().runs(1_000).disturbances([Disturbance::Sleep]);
    let told = [1, 2, 7].map(|threads| finding(rare().threads(threads)));
    assert!(told[0].run > 2, "the threads had no runs to share");
    assert!(told.iter().all(|other| (other.run, &other.report) == (told[0].run, &told[0].report)));
}

#[test]
fn shards_make_each_run_once() {
    let search = || bots::<Timer>().runs(50);
    let shares =
        ["1/3", "2/3", "3/3"].map(|shard| coverage(search().shard(shard.parse().unwrap())));
    assert_eq!(shares.each_ref().map(|share| share.runs), [17, 17, 16]);
    let simulated: std::time::Duration = shares.iter().map(|share| share.simulated).sum();
    assert_eq!(simulated, coverage(search()).simulated);
}

#[test]
fn only_the_allowed_disturbances_happen() {
    let kinds = |allowed: &[Disturbance]| -> Vec<&str> {
        let passed = coverage(bots::<Timer>().disturbances(allowed.iter().copied()));
        passed.moves.iter().map(|(kind, _)| *kind).collect()
    };
    assert_eq!(kinds(&[]), ["joins"]);
    assert_eq!(kinds(&[Disturbance::Sleep]), ["joins", "sleeps"]);
    assert_eq!(kinds(&Disturbance::ORDINARY), ["joins", "departures", "timeouts", "sleeps"]);
}

#[test]
fn always_sees_a_passing_difference_and_within_allows_it_for_a_time() {
    let (world, tally) = world_of::<Tally>();
    let owners_presses = || {
        Scenario::new(&world).runs(100).disturbances([]).action("press", |sim, player| {
            sim.owner(tally) == Some(player) && sim.interact(player, tally).is_ok()
        })
    };
    let agree = |run: &Run| run.agree(tally, |copy| copy.count);
    assert_eq!(finding(owners_presses().always("agree", agree)).title, "\"agree\" stops holding");
    let found = finding(owners_presses().within(ms(10), "agree", agree));
    assert_eq!(found.title, "\"agree\" does not hold for over 10ms");
    coverage(owners_presses().moves(4).within(secs(10), "agree", agree).at_rest("settle", agree));
}

#[test]
#[should_panic = "no run reached [\"five are present\"]"]
fn a_case_that_no_run_reaches_fails_the_check() {
    bots::<Timer>()
        .sometimes("four are present", |run| run.active().count() == 4)
        .sometimes("five are present", |run| run.active().count() == 5)
        .check();
}

#[test]
#[should_panic = "cargo test properties::a_failure_prints_its_command"]
fn a_failure_prints_its_command() {
    presses().check();
}

#[test]
fn a_property_that_panics_does_not_hold_and_says_why() {
    let found = finding(bots::<Timer>().always("alone", |run| {
        assert!(run.active().count() < 2, "too many");
        true
    }));
    assert!(
        found.story.contains("too many (") && found.story.contains("properties.rs:"),
        "{found}"
    );
}

#[behaviour]
pub struct Farewell;

#[methods]
impl Farewell {
    #[overrides]
    fn on_player_left(&mut self, player: Player) {
        assert!(self.players().contains(&player));
    }
}

#[test]
fn a_story_names_the_assumed_rule_or_the_hostile_profile_that_it_needs() {
    let found = finding(bots::<Farewell>().hostile());
    let rule = "only assumes: player lists lack a leaver during `on_player_left`";
    assert!(found.story.contains(rule) && !found.story.contains("hostile"), "{found}");

    let is_slow =
        |run: &Run| run.players().iter().any(|&player| run.presence(player) == Presence::Loading);
    let loads_quickly =
        || bots::<Timer>().disturbances([]).within(secs(6), "loads", move |run| !is_slow(run));
    coverage(loads_quickly());
    assert!(finding(loads_quickly().hostile()).story.contains("It needs the hostile profile"));
}

#[test]
fn a_search_can_be_stopped() {
    let progress = Progress::default();
    let scenario = bots::<Timer>().runs(u64::MAX).sometimes("stop", |_| {
        if progress.runs() >= 10 {
            progress.stop();
        }
        false
    });
    assert!(
        matches!(scenario.search_with(&progress), Outcome::Passed(passed) if passed.runs >= 10)
    );
}

#[test]
fn a_long_limit_is_waited_out() {
    finding(bots::<Timer>().runs(1).within(secs(3_600), "never", |_| false));
}

#[test]
fn a_story_keeps_to_the_most_players_at_one_time() {
    let (world, tally) = world_of::<Tally>();
    let found =
        finding(Scenario::new(&world).players(1..=2).always("no third player", move |run| {
            run.players()
                .iter()
                .all(|&player| run.name(player) != "Cy" || run.owner(tally).is_none())
        }));
    assert!(found.story.contains("leaves."), "{found}");
}
