use sanuki::prelude::*;
use sanuki::sim::Point;
use sanuki_tests::{networks, stage, world_of};

#[behaviour(extends = Memory)]
struct Notes {
    changes: i32,
}

#[methods]
impl Notes {
    #[overrides]
    fn ts_start(&mut self) {
        for key in ["x", "y", "z"] {
            self.register(key, false, true);
        }
        for key in ["coins", "bag", "untyped"] {
            self.register(key, true, false);
        }
        self.add("z", "default".into());
        self.add("coins", 0.into());
        self.add("bag", DataToken::of_list(self.new_data_list()));
        self.subscribe(self.this(), Memory::SYNCED_CHANGED, Self::count);
    }

    fn count(&mut self) {
        self.changes += 1;
    }
}

#[test]
fn an_unregistered_key_is_local_and_read_by_its_type() {
    let (mut sim, notes, [ann, bo]) = stage::<Notes, 2>(Options::plain());
    sim.call(ann, notes, |it| {
        it.set("local", 2.75.into());
        assert_eq!((it.get_int("local"), it.get_float("local")), (Ok(2), Ok(2.75)));
        assert_eq!(it.get_bool("local"), Err(MemoryError::WrongType));
        assert_eq!(it.get_string("none"), Err(MemoryError::Missing));
    });
    sim.settle();
    assert!(!sim.read(bo, notes).has("local"));
}

#[test]
fn misuse_is_logged_and_changes_nothing() {
    let (mut sim, notes, [ann]) = stage::<Notes, 1>(Options::plain());
    sim.call(ann, notes, |it| {
        it.register("both", true, true);
        it.register("x", true, false);
        it.add("coins", 5.into());
        it.add("z", "silent".into());
        it.set("x", f64::NAN.into());
        assert_eq!(
            (it.get_int("coins"), it.get_string("z"), it.has("x")),
            (Ok(0), Ok("default".to_string()), false)
        );
    });
    assert_eq!(sim.logs(ann).len(), 4);
}

#[test]
fn shared_writes_and_removals_reach_everyone_and_only_the_others_emit() {
    let (mut sim, notes, [ann, bo]) = stage::<Notes, 2>(Options::plain());
    sim.call(bo, notes, |it| it.set("x", 7.into()));
    sim.settle();
    assert_eq!((sim.owner(notes), sim.read(ann, notes).get_double("x")), (Some(bo), Ok(7.0)));
    let before = [ann, bo].map(|player| sim.read(player, notes).changes);
    sim.call(bo, notes, |it| it.remove("x"));
    sim.settle();
    assert_eq!([ann, bo].map(|player| sim.read(player, notes).changes), [before[0] + 1, before[1]]);
    let cy = sim.join("Cy");
    assert_eq!([ann, cy].map(|player| sim.read(player, notes).has("x")), [false; 2]);
}

#[test]
fn writes_to_two_keys_at_once_both_survive_and_so_do_defaults() {
    for options in networks() {
        let (mut sim, notes, players @ [_, bo, cy]) = stage::<Notes, 3>(options);
        sim.call(bo, notes, |it| it.set("x", 1.into()));
        sim.call(cy, notes, |it| it.set("y", 2.into()));
        sim.run_for(secs(15));
        for copy in players.map(|player| sim.read(player, notes)) {
            assert_eq!((copy.get_int("x"), copy.get_int("y"), copy.has("z")), (Ok(1), Ok(2), true));
        }
    }
}

#[test]
fn saved_values_come_back_on_the_next_visit_even_if_they_were_cleared() {
    let (mut sim, notes, [_, bo]) = stage::<Notes, 2>(Options::seed(1));
    sim.call(bo, notes, |it| {
        let bag = it.get_list("bag").unwrap();
        it.at(bag).add("鍵".into());
        it.set("bag", DataToken::of_list(bag));
        it.set("coins", 12.into());
        it.set("untyped", true.into());
        it.clear();
    });
    sim.settle();
    assert_eq!(sim.saved("Bo", "bag"), Some(&Saved::Text("[\"鍵\"]".to_string())));
    sim.leave(bo);
    let bo = sim.join("Bo");
    sim.settle();
    let copy = sim.read(bo, notes);
    let first = copy.at(copy.get_list("bag").unwrap()).get(0).unwrap().string();
    assert_eq!((copy.get_int("coins"), first.as_str(), copy.has("untyped")), (Ok(12), "鍵", false));
    assert_eq!(sim.logged(bo, "did not restore `untyped`"), 1);
}

#[test]
fn a_write_before_the_restore_warns_and_saves_nothing() {
    let (world, notes) = world_of::<Notes>();
    let slow = Options::plain().pin(Point::RestoreWait, u64::MAX).pin(Point::EarlySaveSurvives, 1);
    let mut sim = Sim::with(&world, slow);
    sim.preset_saved("Ann", "coins", Saved::Int(100));
    let ann = sim.admit("Ann");
    sim.run_until(secs(5), |sim| sim.presence(ann) == Presence::Awake);
    sim.call(ann, notes, |it| it.set("coins", 1.into()));
    sim.run_for(secs(20));
    assert_eq!(
        (sim.read(ann, notes).get_int("coins"), sim.saved("Ann", "coins")),
        (Ok(100), Some(&Saved::Int(100)))
    );
    assert_eq!(sim.logged(ann, "before the player's data was restored"), 1);
}

#[test]
fn the_root_has_the_worlds_memory() {
    let (sim, notes, [ann]) = stage::<Notes, 1>(Options::plain());
    let copy = sim.read(ann, notes);
    assert_eq!(copy.at(copy.ts().unwrap()).memory(), Some(notes.upcast()));
}

#[test]
fn a_shared_list_stays_as_it_was_set_and_a_shared_number_reads_alike_everywhere() {
    let (mut sim, notes, [ann, bo]) = stage::<Notes, 2>(Options::plain());
    sim.call(ann, notes, |it| {
        let list = it.new_data_list();
        it.set("x", DataToken::of_list(list));
        it.at(list).add(f64::NAN.into());
        it.set("y", 5.into());
    });
    sim.settle();
    let copy = sim.read(bo, notes);
    assert_eq!(copy.at(copy.get_list("x").unwrap()).count(), 0);
    assert_eq!([ann, bo].map(|player| sim.read(player, notes).get_float("y")), [Ok(5.0); 2]);
}

#[test]
fn a_value_too_large_to_share_is_refused_and_holds_up_no_other() {
    let (mut sim, notes, [ann, bo]) = stage::<Notes, 2>(Options::plain());
    sim.call(ann, notes, |it| {
        it.set("x", "a".repeat(300_000).as_str().into());
        it.set("y", 1.into());
    });
    sim.settle();
    assert_eq!((sim.logged(ann, "cannot set `x`"), sim.read(bo, notes).get_int("y")), (1, Ok(1)));
}
