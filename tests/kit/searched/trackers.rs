use super::{process_scenario, some_ids};
use sanuki::prelude::*;

#[behaviour(extends = PlayerTracker)]
struct Club {
    /// The run in which the local player last asked to be in or out, and which.
    wish: Option<(i64, bool)>,
    is_open: bool,
}

#[methods]
impl Club {
    fn ask_to_be_in(&mut self, is_in: bool) {
        self.wish = Some((self.known_run(), is_in));
        let own = vec![self.local_player_id()];
        if is_in { self.add_tracked_players(own) } else { self.remove_tracked_players(own) }
    }

    fn is_wish_granted(&self) -> bool {
        let wish =
            self.wish.filter(|(run, _)| self.is_process_running() && *run == self.process_run());
        wish.is_none_or(|(_, is_in)| {
            self.last_player_ids().contains(&self.local_player_id()) == is_in
        })
    }

    fn is_list_right(&self) -> bool {
        let sorted = |ids: &[String]| std::collections::BTreeSet::from_iter(ids.to_vec());
        !self.is_process_running()
            || sorted(self.last_player_ids()) == sorted(self.tracked_player_ids())
    }

    /// A sleeper is dropped, whatever they wished.
    #[overrides]
    fn on_player_suspend_changed(&mut self, player: Player) {
        self.base().on_player_suspend_changed(player);
        self.wish = self.wish.filter(|_| player != self.local_player());
    }

    #[overrides]
    fn on_tracking_started(&mut self, _ids: &[String]) {
        assert!(!std::mem::replace(&mut self.is_open, true), "it started twice");
    }

    #[overrides]
    fn on_tracking_stopped(&mut self, _ids: &[String]) {
        self.is_open = false;
    }

    #[overrides]
    fn on_tracking_completed(&mut self, _ids: &[String]) {
        self.is_open = false;
    }
}

#[test]
fn a_tracker_grants_each_players_last_wish_and_ends_what_it_starts() {
    let (world, club) = sanuki_tests::world_of::<Club>();
    process_scenario(&world, club)
        .action_with("start", 16, |sim, player, bits| {
            let ids = some_ids(sim.read(player, club).all_player_ids(), bits);
            sim.call(player, club, |it| it.start_player_tracking(ids, false))
        })
        .action("stop", |sim, player| sim.call(player, club, |it| it.stop_player_tracking()))
        .action("go in", |sim, player| sim.call(player, club, |it| it.ask_to_be_in(true)))
        .action("go out", |sim, player| sim.call(player, club, |it| it.ask_to_be_in(false)))
        .at_rest("last wishes are granted", |run| {
            run.copies(club).all(|copy| copy.is_wish_granted())
        })
        .at_rest("the list is the set", |run| run.copies(club).all(|copy| copy.is_list_right()))
        .at_rest("a run that is over has been ended", |run| {
            run.copies(club).all(|copy| !copy.is_open || copy.is_process_running())
        })
        .sometimes("three are in", |run| {
            run.copies(club).any(|copy| copy.last_player_ids().len() > 2)
        })
        .check();
}

#[behaviour(extends = AutoPlayerTracker)]
struct Everyone;

#[methods]
impl Everyone {
    #[overrides]
    fn ts_start(&mut self) {
        self.start_auto_tracking();
    }
}

#[test]
fn an_auto_tracker_has_exactly_those_who_are_present() {
    let (world, everyone) = sanuki_tests::world_of::<Everyone>();
    process_scenario(&world, everyone)
        .action("start", |sim, player| sim.call(player, everyone, |it| it.start_auto_tracking()))
        .action("restart", |sim, player| {
            sim.call(player, everyone, |it| {
                it.stop_auto_tracking();
                it.start_auto_tracking();
            })
        })
        .at_rest("the set is everyone", |run| {
            run.copies(everyone).filter(|copy| copy.is_process_running()).all(|copy| {
                let ids = copy.last_player_ids();
                ids.len() == run.active().count()
                    && run.active().all(|player| ids.contains(&run.player_id(player)))
            })
        })
        .sometimes("three are in", |run| {
            run.copies(everyone).any(|copy| copy.last_player_ids().len() > 2)
        })
        .check();
}
