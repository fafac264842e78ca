use crate::ids;
use sanuki::prelude::*;
use sanuki_tests::{networks, stage};

#[behaviour(extends = AutoPlayerTracker)]
struct Everyone {
    fired: Vec<&'static str>,
}

#[methods]
impl Everyone {
    #[overrides]
    fn ts_start(&mut self) {
        self.subscribe(self.this(), PlayerTracker::STARTED, Self::note_plain);
        self.subscribe(self.this(), AutoPlayerTracker::STARTED, Self::note_twin);
    }

    fn note_plain(&mut self) {
        self.fired.push("plain");
    }

    fn note_twin(&mut self) {
        self.fired.push("twin");
    }
}

fn names(sim: &Sim, player: Player, everyone: Link<Everyone>) -> Vec<String> {
    let copy = sim.read(player, everyone);
    let mut names: Vec<String> =
        copy.last_player_ids().iter().map(|id| id[..2].to_string()).collect();
    names.sort();
    names
}

#[test]
fn it_starts_with_those_who_are_awake_whatever_list_it_is_given() {
    let (mut sim, everyone, [ann, bo, cy]) = stage::<Everyone, 3>(Options::plain());
    sim.suspend(cy);
    sim.settle();
    sim.call(bo, everyone, |it| it.start_player_tracking(ids(&["nobody"]), true));
    sim.settle();
    assert_eq!(names(&sim, ann, everyone), ["An", "Bo"]);
    assert_eq!(sim.read(ann, everyone).fired, ["twin", "plain"]);
}

#[test]
fn an_idle_one_ignores_joins() {
    let (mut sim, everyone, [ann]) = stage::<Everyone, 1>(Options::plain());
    sim.join("Bo");
    assert_eq!((names(&sim, ann, everyone).len(), sim.traffic(ann).events_sent), (0, 0));
}

#[test]
fn one_who_joins_while_the_owner_sleeps_is_added_and_so_is_one_who_wakes() {
    for options in networks() {
        let (mut sim, everyone, [ann, bo]) = stage::<Everyone, 2>(options);
        sim.call(ann, everyone, |it| it.start_auto_tracking());
        sim.settle();
        sim.suspend(ann);
        sim.admit("Cy");
        sim.run_for(secs(15));
        assert_eq!(names(&sim, bo, everyone), ["Bo", "Cy"]);
        sim.wake(ann);
        sim.run_for(secs(15));
        assert_eq!(names(&sim, bo, everyone), ["An", "Bo", "Cy"]);
    }
}
