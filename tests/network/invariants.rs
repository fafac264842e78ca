//! Once traffic stops, all running clients name one owner. If the last write anywhere was that
//! owner's and the relay accepted it, they also hold the same values.

use sanuki::Value;
use sanuki::prelude::*;
use sanuki::sim::{Chooser, Point, Quirk, Seeded, Step};

#[behaviour]
struct Shared {
    #[synced]
    stamp: i32,
    refuses: bool,
}

#[methods]
impl Shared {
    fn give_to(&mut self, player: Player) {
        self.set_owner(player, self.game_object());
    }

    #[overrides]
    fn on_ownership_request(&mut self, _requester: Player, _new_owner: Player) -> bool {
        !self.refuses
    }

    #[network_callable]
    pub fn wave(&mut self) {
        assert!(self.calling_player().is_some());
    }
}

#[behaviour(extends = Shared)]
struct Twin;

struct Outcome {
    trace: Vec<Step>,
    /// For how many objects the values had to agree.
    compared: usize,
}

/// Joins, departures, sleeps, claims, vetoes and writes, at gaps from nothing to seconds.
fn play(world: &World, seed: u64, profile: &Profile) -> Outcome {
    let paths = ["A", "B"];
    let objects = paths.map(|path| world.find::<Shared>(path));
    let mut sim = Sim::with(world, Options::seed(seed).profile(profile.clone()));
    let mut script = Seeded::new(!seed);
    let mut roll = |options: usize| script.pick(Point::Jitter, options as u64) as usize;
    let mut last_writes = [None; 2];

    sim.join("First");
    for stamp in 1..60 {
        let players = sim.players();
        let (player, other) = (players[roll(players.len())], players[roll(players.len())]);
        let (which, presence) = (roll(2), sim.presence(player));
        match roll(16) {
            0..=2 if players.len() < 8 => drop(sim.admit("Guest")),
            3 if players.len() > 1
                && sim.presence(other) != Presence::Asleep
                && other != player =>
            {
                sim.depart(player)
            }
            4 if presence == Presence::Awake
                && sim.presence(other) != Presence::Asleep
                && other != player =>
            {
                sim.suspend(player)
            }
            4..=7 if presence == Presence::Asleep => sim.wake(player),
            action if presence == Presence::Awake => {
                sim.call(player, objects[which], |object| match action {
                    8 => object.refuses = !object.refuses,
                    9 if object.is_valid(other) => object.give_to(other),
                    10 => object.send(Target::All, Shared::wave, ()),
                    11 => object.take_ownership(),
                    _ => {
                        if action % 2 == 0 {
                            object.take_ownership();
                        }
                        object.stamp = stamp;
                        object.request_serialization();
                        last_writes[which] = Some((player, stamp));
                    }
                })
            }
            _ => {}
        }
        sim.run_for(ms([0, 20, 100, 400, 2_000][roll(5)]));
    }
    sim.players()
        .into_iter()
        .filter(|&player| sim.presence(player) == Presence::Asleep)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|player| sim.wake(player));
    sim.settle();

    let mut compared = 0;
    for ((object, path), last_write) in objects.into_iter().zip(paths).zip(last_writes) {
        let owner = sim.owner(object).unwrap();
        assert!(sim.players().contains(&owner), "seed {seed}: the owner of {path} has gone");
        for player in sim.players() {
            let copy = sim.read(player, object);
            assert_eq!(
                (copy.owner_of(copy.game_object()), Some(copy.master())),
                (owner, sim.master()),
                "seed {seed}: {path}"
            );
            assert_eq!(copy.players(), sim.players(), "seed {seed}");
        }

        let Some((_, stamp)) = last_write.filter(|&(writer, _)| writer == owner) else { continue };
        let was_accepted = sim.trace().iter().any(|step| {
            matches!(&step.what, Happening::SnapshotAccepted { object, values } if object == path && values[0] == Value::Int(stamp.into()))
        });
        if was_accepted && !sim.quirks().contains(&Quirk::StaleSnapshots) {
            compared += 1;
            for player in sim.players() {
                assert_eq!(
                    sim.read(player, object).stamp,
                    sim.read(owner, object).stamp,
                    "seed {seed}: {path} on {player:?}"
                );
            }
        }
    }
    Outcome { trace: sim.trace().to_vec(), compared }
}

fn check(profile: &Profile) {
    let world = World::parse("[objects.A.Shared]\n[objects.B.Shared]\n[objects.B.Twin]").unwrap();
    let mut compared = 0;
    for seed in 0..1_000 {
        let outcome = play(&world, seed, profile);
        assert!(outcome.trace == play(&world, seed, profile).trace, "seed {seed} gave two traces");
        compared += outcome.compared;
    }
    assert!(compared > 400, "values were compared only {compared} times");
}

#[test]
fn a_thousand_typical_seeds_keep_the_invariants_and_repeat_exactly() {
    check(&Profile::typical());
}

#[test]
fn so_do_a_thousand_hostile_ones() {
    check(&Profile::hostile());
}

/// The draws are the published xoshiro256++ stream, scaled, so they cannot differ between machines.
#[test]
fn a_seed_gives_the_reference_generators_stream() {
    let mut state = 7_u64;
    let words: [u64; 4] = std::array::from_fn(|_| {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    });
    let first = words[0].wrapping_add(words[3]).rotate_left(23).wrapping_add(words[0]);
    assert_eq!(Seeded::new(7).pick(Point::Jitter, 1 << 32), first >> 32);
}
