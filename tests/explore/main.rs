//! The search, its replays and its report.

mod checks;
mod properties;
mod replays;
mod report;

use sanuki::explore::{Coverage, Finding, Outcome};
use sanuki::prelude::*;

/// Rival presses lose one.
#[behaviour]
pub struct Tally {
    #[synced]
    pub count: i32,
}

#[methods]
impl Tally {
    #[overrides]
    fn interact(&mut self) {
        self.take_ownership();
        self.count += 1;
        self.request_serialization();
    }
}

fn presses() -> Scenario<'static> {
    let (world, tally) = sanuki_tests::world_of::<Tally>();
    Scenario::new(&world)
        .disturbances([])
        .action("press", move |sim, player| sim.interact(player, tally))
        .at_rest("all presses count", move |run| {
            run.copies(tally).all(|copy| copy.count as usize == run.history().len())
        })
}

fn bots<C: sanuki::Class>() -> Scenario<'static> {
    Scenario::new(&World::of::<C>().unwrap()).runs(200)
}

#[track_caller]
fn finding(scenario: Scenario<'_>) -> Finding {
    match scenario.search() {
        Outcome::Failed(finding) => *finding,
        Outcome::Passed(coverage) => panic!("{coverage}"),
    }
}

#[track_caller]
fn coverage(scenario: Scenario<'_>) -> Coverage {
    match scenario.search() {
        Outcome::Failed(finding) => panic!("{finding}"),
        Outcome::Passed(coverage) => coverage,
    }
}

fn line_of(source: &str, code: &str) -> usize {
    1 + source.lines().position(|line| line.contains(code)).unwrap()
}
