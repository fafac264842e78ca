use super::{process_scenario, some_ids};
use sanuki::prelude::*;

#[behaviour(extends = ReadyCheckProcess)]
struct Check {
    /// Each of the local player's wishes, with its run.
    wishes: Vec<(i64, bool)>,
    completions: i32,
}

#[methods]
impl Check {
    fn wish(&mut self, ready: bool) {
        self.wishes.push((self.known_run(), ready));
        self.set_ready(ready);
    }

    fn is_wish_recorded(&self) -> bool {
        let id = self.local_player_id();
        let last = self.wishes.iter().rfind(|(run, _)| *run == self.process_run());
        // One made before the run was known is meant for whichever there turns out to be.
        let is_open = self.wishes.iter().any(|(run, _)| *run == 0) && last.is_none();
        is_open
            || !self.is_tracked_player(&id)
            || self.is_player_ready(&id) == last.is_some_and(|(_, ready)| *ready)
    }

    fn waits_for_someone_present(&self) -> bool {
        let mut unready =
            self.tracked_player_ids().iter().filter(|id| !self.is_player_ready(id)).peekable();
        self.tracked_player_ids().is_empty()
            || (unready.peek().is_some() && unready.all(|id| self.find_player_by_id(id).is_some()))
    }

    #[overrides]
    fn on_ready_check_completed(&mut self) {
        self.completions += 1;
    }
}

#[test]
fn a_check_records_last_wishes_and_completes_when_all_are_ready() {
    let (world, check) = sanuki_tests::world_of::<Check>();
    process_scenario(&world, check)
        .action_with("start", 16, |sim, player, bits| {
            let ids = some_ids(sim.read(player, check).all_player_ids(), bits);
            sim.call(player, check, |it| it.start_ready_check(ids))
        })
        .action("stop", |sim, player| sim.call(player, check, |it| it.stop_ready_check()))
        .action("be ready", |sim, player| sim.call(player, check, |it| it.wish(true)))
        .action_with("dither", 8, |sim, player, bits| {
            sim.call(player, check, |it| (0..3).for_each(|bit| it.wish(bits >> bit & 1 == 1)))
        })
        .at_rest("last wishes are recorded", |run| {
            run.copies(check).all(|copy| copy.is_wish_recorded())
        })
        .at_rest("a check waits only for someone who is present", |run| {
            run.copies(check).all(|copy| copy.waits_for_someone_present())
        })
        .sometimes("three see one complete", |run| {
            run.copies(check).filter(|copy| copy.completions > 0).count() > 2
        })
        .check();
}
