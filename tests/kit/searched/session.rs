use super::{process_scenario, some_ids};
use sanuki::prelude::*;

#[behaviour(extends = RankedGameSession)]
struct Race {
    /// The sessions whose rounds this client has seen start.
    rounds: Vec<i64>,
    is_playing: bool,
    endings: i32,
}

#[methods]
impl Race {
    #[overrides]
    fn ts_start(&mut self) {
        self.base().ts_start();
        self.set_timer_duration(6_000);
        self.start_lobby_tracking();
    }

    #[overrides]
    fn on_session_loading(&mut self) {
        self.call_after(400, Self::get_ready);
    }

    fn get_ready(&mut self) {
        self.set_ready(true);
    }

    #[overrides]
    fn on_session_started(&mut self) {
        assert!(
            !self.is_playing && !self.rounds.contains(&self.process_run()),
            "a round started twice"
        );
        self.rounds.push(self.process_run());
        self.is_playing = true;
    }

    #[overrides]
    fn on_session_stopped(&mut self) {
        self.is_playing = false;
    }

    #[overrides]
    fn on_session_ended(&mut self) {
        self.is_playing = false;
        self.endings += 1;
    }
}

#[test]
fn a_round_starts_once_and_ends_for_everyone() {
    let (world, race) = sanuki_tests::world_of::<Race>();
    process_scenario(&world, race)
        .action("enter the lobby", |sim, player| {
            let id = sim.player_id(player);
            sim.call(player, race, |it| it.add_lobby_player(&id))
        })
        .action_with("start", 16, |sim, player, bits| {
            let ids = some_ids(sim.read(player, race).all_player_ids(), bits);
            sim.call(player, race, |it| it.start_session(ids))
        })
        .action("stop", |sim, player| sim.call(player, race, |it| it.stop_session()))
        .action("finish", |sim, player| {
            let id = sim.player_id(player);
            sim.call(player, race, |it| it.add_completed_player(&id))
        })
        .action("give up", |sim, player| {
            let id = sim.player_id(player);
            sim.call(player, race, |it| it.remove_game_player(&id))
        })
        .at_rest("the session is over for everyone", |run| {
            run.copies(race)
                .all(|copy| copy.current_state() == SessionState::Idle && !copy.is_playing)
        })
        .sometimes("three see a round end", |run| {
            run.copies(race).filter(|copy| copy.endings > 0).count() > 2
        })
        .check();
}
