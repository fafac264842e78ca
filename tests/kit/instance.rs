//! A program of its own, because a subclass of `Instance` joins every world that is linked with it.

use sanuki::prelude::*;

#[behaviour(extends = Instance)]
struct Lounge;

#[methods]
impl Lounge {
    #[overrides]
    fn ts_start(&mut self) {
        self.debug_log("instance constructed".to_string());
    }

    #[overrides]
    fn on_instance_start(&mut self) {
        self.debug_log("instance started".to_string());
    }

    #[overrides]
    fn is_ts_master(&self) -> bool {
        self.base().is_ts_master() || self.local_player_id().starts_with("Host#")
    }
}

#[behaviour]
struct Zebra;

#[methods]
impl Zebra {
    #[overrides]
    fn ts_start(&mut self) {
        let instance = self.at(self.ts().unwrap()).instance().unwrap();
        let is_constructed = self.at(instance).is_constructed();
        self.debug_log(format!("zebra sees {is_constructed}"));
    }
}

#[test]
fn the_instance_is_found_without_an_entry_and_starts_last() {
    let world = World::of::<Zebra>().unwrap();
    let mut sim = Sim::new(&world, 1);
    let players = ["Ann", "Bo", "Host"].map(|name| sim.join(name));
    assert_eq!(
        sim.logs(players[0]),
        ["zebra sees false", "instance constructed", "instance started"]
    );
    assert_eq!(
        players.map(|player| sim.read(player, world.only::<Instance>()).is_ts_master()),
        [true, false, true]
    );
}

#[test]
fn a_listed_instance_is_not_placed_again_and_two_are_a_mistake() {
    let world = World::parse("[objects.A.Lounge]").unwrap();
    assert_eq!(world.only::<Instance>(), world.find("A"));
    let error = World::parse("[objects.A.Lounge]\n[objects.B.Lounge]").err().unwrap();
    assert_eq!(error.mistakes[0].message, "a world has one `Instance`, and \"A\" has it already");
}

#[test]
fn constructing_an_instance_by_hand_does_not_start_it() {
    let world = World::parse("[objects.A]\nconstruct = false\n[objects.A.Lounge]").unwrap();
    let mut sim = Sim::new(&world, 1);
    let ann = sim.join("Ann");
    sim.call(ann, world.only::<Lounge>(), |lounge| lounge.ts_construct(None));
    assert_eq!(sim.logs(ann), ["instance constructed"]);
}
