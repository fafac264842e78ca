use sanuki::prelude::*;
use sanuki_tests::{networks, stage};

#[behaviour(extends = RankedGameSession)]
struct Race {
    fired: Vec<&'static str>,
}

macro_rules! recorders {
    ($($hook:ident $name:literal,)*) => {
        #[methods]
        impl Race {
            $(#[overrides]
            fn $hook(&mut self) {
                self.fired.push($name);
            })*
        }
    };
}

recorders! {
    on_lobby_player_added "entered",
    on_session_loading "loading",
    on_session_started "started",
    on_session_stopped "stopped",
    on_session_ended "ended",
    on_game_player_removed "removed",
    on_player_completed "completed",
}

fn loading<const N: usize>(options: Options, duration_ms: i32) -> (Sim, Link<Race>, [Player; N]) {
    let (mut sim, race, players) = stage::<Race, N>(options);
    let ids = players.map(|player| sim.player_id(player)).to_vec();
    sim.call(players[N - 1], race, |it| {
        it.set_timer_duration(duration_ms);
        it.start_session(ids);
    });
    sim.settle();
    (sim, race, players)
}

fn playing<const N: usize>(options: Options, duration_ms: i32) -> (Sim, Link<Race>, [Player; N]) {
    let (mut sim, race, players) = loading(options, duration_ms);
    for player in players {
        sim.call(player, race, |it| it.set_ready(true));
    }
    sim.settle();
    (sim, race, players)
}

fn complete(sim: &mut Sim, race: Link<Race>, player: Player) {
    let id = sim.player_id(player);
    sim.call(player, race, |it| it.add_completed_player(&id));
    sim.settle();
}

fn remove(sim: &mut Sim, race: Link<Race>, player: Player) {
    let id = sim.player_id(player);
    sim.call(player, race, |it| it.remove_game_player(&id));
    sim.settle();
}

fn standing(sim: &Sim, player: Player, race: Link<Race>) -> (SessionState, EndReason) {
    (sim.read(player, race).current_state(), sim.read(player, race).last_end_reason())
}

#[test]
fn a_player_goes_from_the_lobby_to_the_ranking() {
    let (mut sim, race, [ann, bo]) = stage::<Race, 2>(Options::plain());
    let (ann_id, bo_id) = (sim.player_id(ann), sim.player_id(bo));
    let mut statuses = Vec::new();
    let mut look = |sim: &mut Sim| {
        sim.settle();
        statuses.push(sim.read(ann, race).player_status(&bo_id));
    };
    sim.call(ann, race, |it| it.start_lobby_tracking());
    look(&mut sim);
    sim.call(bo, race, |it| it.add_lobby_player(&bo_id));
    look(&mut sim);
    sim.call(bo, race, |it| it.start_session(vec![ann_id.clone()]));
    look(&mut sim);
    for player in [ann, bo] {
        sim.call(player, race, |it| it.set_ready(true));
    }
    look(&mut sim);
    for player in [bo, ann] {
        complete(&mut sim, race, player);
        look(&mut sim);
    }
    use PlayerStatus::*;
    assert_eq!(statuses, [NotInSession, InLobby, Loading, Playing, Completed, InLobby]);
    let copy = sim.read(bo, race);
    assert_eq!(copy.fired, ["entered", "loading", "started", "completed", "completed", "ended"]);
    assert_eq!(copy.last_ended_completed_player_ids(), [bo_id, ann_id]);
    assert_eq!(copy.last_end_reason(), EndReason::AllPlayersCompleted);
}

#[test]
fn misuse_is_logged() {
    let (mut sim, race, [ann]) = stage::<Race, 1>(Options::plain());
    sim.call(ann, race, |it| {
        it.add_lobby_player("x");
        it.start_session(Vec::new());
        it.stop_session();
        it.add_completed_player("x");
        it.remove_game_player("x");
        it.add_loading_participant("x");
        it.start_session(vec!["x".to_string()]);
        it.start_session(vec!["x".to_string()]);
    });
    assert_eq!(sim.logs(ann).len(), 5, "{:?}", sim.logs(ann));
}

#[test]
fn a_round_starts_once_with_its_starters_duration_and_ends_when_that_is_up() {
    for options in networks() {
        let (mut sim, race, players) = playing::<3>(options, 30_000);
        let left = players.map(|player| sim.read(player, race).remaining_ms());
        assert!(left.iter().all(|own| *own > 20_000 && (own - left[0]).abs() < 200), "{left:?}");
        sim.run_for(secs(32));
        for player in players {
            assert_eq!(sim.read(player, race).fired, ["loading", "started", "ended"]);
            assert_eq!(standing(&sim, player, race), (SessionState::Idle, EndReason::TimerExpired));
        }
    }
}

#[test]
fn a_stop_in_the_round_stops_it_for_everyone() {
    let (mut sim, race, players @ [_, bo, _]) = playing(Options::seed(1), 0);
    sim.call(bo, race, |it| it.stop_session());
    sim.settle();
    assert_eq!(
        players.map(|player| standing(&sim, player, race)),
        [(SessionState::Idle, EndReason::Stopped); 3]
    );
}

#[test]
fn a_round_ends_by_who_has_completed_it_and_not_by_how_many() {
    let (mut sim, race, [ann, bo, cy]) = playing(Options::plain(), 0);
    complete(&mut sim, race, ann);
    remove(&mut sim, race, ann);
    complete(&mut sim, race, bo);
    assert_eq!(standing(&sim, ann, race).0, SessionState::InGame);
    remove(&mut sim, race, cy);
    assert_eq!(standing(&sim, ann, race), (SessionState::Idle, EndReason::AllPlayersCompleted));
}

#[test]
fn a_late_joiner_is_in_the_round_and_sees_it_end_when_its_players_have_left() {
    for options in networks() {
        let (mut sim, race, [ann, bo]) = playing(options, 0);
        let cy = sim.join("Cy");
        assert_eq!(standing(&sim, cy, race).0, SessionState::InGame);
        assert_eq!(sim.read(cy, race).fired, ["started"]);
        sim.leave(ann);
        sim.leave(bo);
        sim.run_for(secs(10));
        assert_eq!(standing(&sim, cy, race), (SessionState::Idle, EndReason::AllPlayersLeft));
    }
}

#[test]
fn a_session_that_loses_its_players_while_loading_stops() {
    let (mut sim, race, [ann]) = loading(Options::plain(), 0);
    let bo = sim.join("Bo");
    sim.leave(ann);
    sim.settle();
    assert_eq!(standing(&sim, bo, race), (SessionState::Idle, EndReason::EmptyLobbyDuringLoading));
    assert_eq!(sim.read(bo, race).fired, ["loading", "stopped"]);
}

#[test]
fn a_start_takes_in_its_own_players_changes_to_the_lobby() {
    for options in networks() {
        let (mut sim, race, [ann, bo]) = stage::<Race, 2>(options);
        sim.call(ann, race, |it| it.start_lobby_tracking());
        sim.settle();
        let id = sim.player_id(bo);
        sim.call(bo, race, |it| {
            it.add_lobby_player(&id);
            it.start_session(Vec::new());
        });
        sim.run_for(secs(5));
        assert_eq!(sim.read(ann, race).loading_player_ids(), [id]);
    }
}

#[test]
fn everyone_has_the_ranking_though_the_owner_starts_again_at_once() {
    let (mut sim, race, [ann, bo]) = playing(Options::plain(), 0);
    complete(&mut sim, race, bo);
    let ids = [bo, ann].map(|player| sim.player_id(player));
    sim.call(ann, race, |it| {
        it.add_completed_player(&ids[1]);
        it.start_session(ids.to_vec());
    });
    sim.settle();
    assert_eq!(standing(&sim, bo, race), (SessionState::Loading, EndReason::AllPlayersCompleted));
    assert_eq!(sim.read(bo, race).last_ended_completed_player_ids(), ids);
}

#[test]
fn a_session_that_nobody_can_get_ready_for_stops() {
    let (mut sim, race, [ann, bo]) = stage::<Race, 2>(Options::plain());
    sim.call(bo, race, |it| it.start_session(vec!["Bo".to_string()]));
    sim.run_for(secs(10));
    sim.call(bo, race, |it| it.start_process(false));
    sim.run_for(secs(10));
    assert_eq!(sim.read(ann, race).fired, ["loading", "stopped", "loading", "stopped"]);
}
