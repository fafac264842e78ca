//! A world may start its processes in `ts_start`, which runs on every joiner before any snapshot.

use crate::ids;
use sanuki::prelude::*;
use sanuki::sim::Quirk;
use sanuki_tests::world_of;

#[behaviour]
struct Opening {
    #[wire_pool]
    timer: Link<Timer>,
    #[wire_pool]
    roster: Link<PlayerTracker>,
    /// If it is not empty, only the player of this name starts anything.
    #[inspector]
    host: String,
    #[inspector]
    starts_paused: bool,
    starts: i32,
}

#[methods]
impl Opening {
    #[overrides]
    fn ts_start(&mut self) {
        self.subscribe(self.timer, Timer::STARTED, Self::count);
        if self.local_player_id().starts_with(&self.host) {
            self.timer().start_timer(600_000);
            self.roster().start_player_tracking(vec![self.local_player_id()], false);
            if self.starts_paused {
                self.timer().pause_timer();
                self.roster().add_tracked_players(ids(&["x", "y"]));
                self.roster().remove_tracked_players(ids(&["x"]));
            }
        }
    }

    fn count(&mut self) {
        self.starts += 1;
    }
}

fn anchor(sim: &Sim, player: Player, opening: Link<Opening>) -> i32 {
    sim.read(player, opening).timer().start_server_time_ms()
}

#[test]
fn however_joins_overlap_there_is_one_run_and_each_client_sees_it_start_once() {
    let (world, opening) = world_of::<Opening>();
    for seed in 0..600 {
        let profile = if seed % 2 == 0 { Profile::typical() } else { Profile::hostile() };
        let mut sim = Sim::with(&world, Options::seed(seed).profile(profile));
        let players: Vec<Player> = (0..5)
            .map(|_| {
                sim.run_for(ms(seed % 7 * 150));
                sim.admit("Guest")
            })
            .collect();
        sim.run_for(secs(90));
        for &player in &players {
            let seen = (sim.read(player, opening).starts, anchor(&sim, player, opening));
            assert_eq!(seen, (1, anchor(&sim, players[0], opening)), "seed {seed}");
            assert_eq!(
                sim.read(player, opening).roster().last_player_ids().len(),
                1,
                "seed {seed}"
            );
        }
        // A client whose fields were written before `ts_start` is rightly told that a run is going.
        assert!(
            sim.log_lines().is_empty() || sim.quirks().contains(&Quirk::EarlyChangeCallbacks),
            "seed {seed}"
        );
    }
}

#[test]
fn a_joiner_who_inherits_the_run_while_loading_continues_it() {
    let (world, opening) = world_of::<Opening>();
    for seed in 0..200 {
        let mut sim = Sim::new(&world, seed);
        let ann = sim.join("Ann");
        sim.settle();
        let (original, bo) = (anchor(&sim, ann, opening), sim.admit("Bo"));
        sim.run_for(ms(seed * 25));
        sim.leave(ann);
        sim.run_for(secs(30));
        assert_eq!(
            (anchor(&sim, bo, opening), sim.read(bo, opening).starts),
            (original, 1),
            "seed {seed}"
        );
    }
}

#[test]
fn a_joiner_does_not_start_a_finished_run_again() {
    let (world, opening) = world_of::<Opening>();
    let mut sim = Sim::new(&world, 1);
    let ann = sim.join("Ann");
    sim.call(ann, opening, |opening| opening.timer().complete_process());
    let bo = sim.join("Bo");
    sim.settle();
    assert!(!sim.read(ann, opening).timer().is_process_running());

    sim.call(bo, opening, |opening| opening.timer().start_timer(5_000));
    assert_eq!(sim.read(bo, opening).timer().remaining_ms(), 5_000);
}

#[test]
fn a_joiner_can_make_the_first_run_even_while_the_owner_sleeps_and_it_lives_on_them() {
    let world = World::parse("[objects.A.Opening]\nhost = 'Bo'").unwrap();
    let opening = world.only::<Opening>();
    for seed in 0..50 {
        let mut sim = Sim::new(&world, seed);
        let ann = sim.join("Ann");
        if seed % 2 == 0 {
            sim.suspend(ann);
        }
        let bo = sim.join("Bo");
        sim.settle();
        assert!(sim.read(bo, opening).timer().is_process_running(), "seed {seed}");
        assert_eq!(sim.owner(sim.read(bo, opening).timer), Some(bo));
    }
}

#[test]
fn calls_that_follow_a_held_start_apply_to_its_run() {
    let world = World::parse("[objects.A.Opening]\nstarts_paused = true").unwrap();
    let mut sim = Sim::with(&world, Options::plain());
    let ann = sim.join("Ann");
    sim.settle();
    let opening = sim.read(ann, world.only::<Opening>());
    assert!(opening.timer().is_paused() && opening.timer().remaining_ms() == 600_000);
    assert_eq!(opening.roster().last_player_ids(), ["Ann#1", "y"]);
}

#[behaviour]
struct SignUp {
    #[wire_pool]
    roster: Link<PlayerTracker>,
    #[wire_pool]
    check: Link<ReadyCheckProcess>,
    #[wire_pool]
    timer: Link<Timer>,
}

#[methods]
impl SignUp {
    #[overrides]
    fn ts_start(&mut self) {
        self.roster().start_player_tracking(Vec::new(), false);
        self.roster().add_tracked_players(vec![self.local_player_id()]);
        self.check().start_ready_check(vec![self.local_player_id(), "Absent#0".to_string()]);
        self.check().set_ready(true);
        self.timer().start_process(false);
    }
}

#[test]
fn every_joiner_can_add_or_mark_itself_in_ts_start_and_a_plain_start_moves_no_ownership() {
    let (world, sign_up) = world_of::<SignUp>();
    for seed in 0..200 {
        let mut sim = Sim::new(&world, seed);
        let players @ [ann, ..] = ["Ann", "Bo", "Cy"].map(|name| sim.admit(name));
        sim.run_for(secs(15));
        let seen = sim.read(ann, sign_up);
        assert_eq!(seen.roster().last_player_ids().len(), players.len(), "seed {seed}");
        assert!(
            seen.check().is_player_ready(&sim.player_id(sim.owner(seen.check).unwrap())),
            "seed {seed}"
        );
        assert!(
            seen.timer().is_process_running() && seen.timer().is_process_owner(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_player_who_starts_a_finished_timer_before_its_state_has_arrived_gets_a_run() {
    let (world, opening) = world_of::<Opening>();
    let mut sim = Sim::with(&world, Options::plain());
    let ann = sim.join("Ann");
    sim.call(ann, opening, |opening| opening.timer().complete_process());
    let bo = sim.admit("Bo");
    sim.hold(bo, Lane::State);
    sim.settle();
    sim.call(bo, opening, |opening| opening.timer().start_timer(5_000));
    sim.release(bo, Lane::State);
    sim.settle();
    assert_eq!(sim.read(ann, opening).timer().duration_ms(), 5_000);
}

#[behaviour]
struct Everything {
    #[wire_pool]
    timer: Link<Timer>,
    #[wire_pool]
    auto: Link<AutoPlayerTracker>,
    #[wire_pool]
    courier: Link<DataTransferer>,
    #[wire_pool]
    session: Link<RankedGameSession>,
}

#[test]
fn builtins_that_have_been_used_send_nothing_once_they_are_idle() {
    let world = World::parse("[objects.All.Everything]\n[objects.Memory.Memory]").unwrap();
    let (all, mut sim) = (world.only::<Everything>(), Sim::new(&world, 1));
    let players = sanuki_tests::seat::<3>(&mut sim);
    sim.call(players[1], world.only::<Memory>(), |memory| {
        memory.register("key", false, true);
        memory.set("key", DataToken::of_int(1));
    });
    sim.call(players[1], all, |it| {
        let ids = it.all_player_ids();
        it.timer().start_timer(500);
        it.auto().start_auto_tracking();
        it.auto().stop_auto_tracking();
        it.courier().transfer_data("text".to_string(), ids.clone());
        it.session().start_session(ids);
        it.session().call_after(2_000, RankedGameSession::stop_session);
    });
    sim.run_for(secs(10));
    let sent = |sim: &Sim| players.map(|player| sim.traffic(player).bytes_sent);
    let before = sent(&sim);
    sim.run_for(secs(3_600));
    assert!(before[1] > 0 && sent(&sim) == before);
}
