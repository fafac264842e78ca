//! What each builtin promises while players join, leave, time out and sleep.
//!
//! `SANUKI_RUNS=100000` searches for longer, and `HOSTILE=1` uses the hostile profile.

mod memory;
mod ready_check;
mod session;
mod timer;
mod trackers;
mod transfer;

use sanuki::prelude::*;
use sanuki::{Class, Extends};

/// Every search also checks that synced state agrees at rest.
fn scenario<'a>(world: &World) -> Scenario<'a> {
    let scenario = Scenario::new(world).runs(300);
    if std::env::var_os("HOSTILE").is_some() { scenario.hostile() } else { scenario }
}

fn process_scenario<'a, C: Class + Extends<Process>>(world: &World, link: Link<C>) -> Scenario<'a> {
    let process = link.upcast::<Process>();
    scenario(world)
        .action("take the object", move |sim, player| {
            sim.call(player, process, |it| it.set_process_owner(player))
        })
        .at_rest("a run has one driver, who is present", move |run| {
            let drivers = run.copies(process).filter(|copy| copy.is_in_charge()).count();
            drivers == 1 || run.copies(process).all(|copy| !copy.is_process_running())
        })
        .at_rest("no request is left open", move |run| {
            run.copies(process).all(|copy| !copy.has_open_requests() && !copy.is_process_starting())
        })
}

/// A choice of the players whom a client knows, by the bits of a number.
fn some_ids(ids: Vec<String>, bits: u32) -> Vec<String> {
    let is_chosen = |position: usize| !bits >> (position % 4) & 1 == 1;
    ids.into_iter()
        .enumerate()
        .filter(|(position, _)| is_chosen(*position))
        .map(|(_, id)| id)
        .collect()
}

#[behaviour(extends = Process)]
struct Job {
    updated_at: Option<f64>,
}

#[methods]
impl Job {
    fn is_ticking(&self) -> bool {
        self.updated_at.is_some_and(|time| self.time_as_double() - time < 1.0)
    }

    #[overrides]
    fn on_process_update(&mut self) {
        self.updated_at = Some(self.time_as_double());
    }
}

#[test]
fn a_process_ticks_on_exactly_one_client() {
    let (world, job) = sanuki_tests::world_of::<Job>();
    process_scenario(&world, job)
        .action("start", |sim, player| sim.call(player, job, |it| it.start_process(true)))
        .action("stop", |sim, player| sim.call(player, job, |it| it.stop_process()))
        .action("complete", |sim, player| sim.call(player, job, |it| it.complete_process()))
        .at_rest("a run ticks on one client", |run| {
            let is_running = run.copies(job).any(|copy| copy.is_process_running());
            run.copies(job).filter(|copy| copy.is_ticking()).count() == usize::from(is_running)
        })
        .sometimes("it runs", |run| run.copies(job).any(|copy| copy.is_ticking()))
        .check();
}
