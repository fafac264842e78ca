//! The two bases that the networked builtins share.

use sanuki::prelude::*;
use sanuki_tests::{networks, stage};

#[behaviour(extends = Arbiter)]
struct Ledger {
    #[synced]
    lines: Vec<String>,
}

#[methods]
impl Ledger {
    fn write(&mut self, line: &str) {
        self.ask(self.callback(Self::send_line), 0, vec![line.to_string()]);
    }

    fn send_line(&mut self) {
        let Request { texts, number, .. } = self.request();
        self.send(Target::Owner, Self::append, (texts, number));
    }

    #[network_callable]
    pub fn append(&mut self, lines: Vec<String>, number: i32) {
        if self.admit(number).is_some() {
            self.lines.extend(lines);
            self.publish();
        }
    }
}

#[test]
fn requests_are_served_once_and_in_order_though_the_owner_leaves() {
    for options in networks() {
        let (mut sim, ledger, [ann, _, cy]) = stage::<Ledger, 3>(options);
        sim.call(cy, ledger, |it| ["a", "b", "c"].map(|line| it.write(line)));
        sim.run_for(ms(150));
        sim.depart(ann);
        sim.run_for(secs(60));
        assert_eq!(sim.read(cy, ledger).lines, ["a", "b", "c"]);
        assert_eq!(sim.disagreements(), [""; 0]);
    }
}

#[test]
fn an_heir_with_older_state_does_not_undo_what_another_client_has_seen() {
    let (mut sim, ledger, [ann, bo, cy]) = stage::<Ledger, 3>(Options::plain());
    sim.hold(bo, Lane::State);
    sim.call(ann, ledger, |it| it.write("a"));
    sim.settle();
    sim.leave(ann);
    sim.run_for(secs(20));
    sim.release(bo, Lane::State);
    sim.settle();
    assert_eq!([bo, cy].map(|player| sim.read(player, ledger).lines.clone()), [["a"], ["a"]]);
}

#[test]
fn an_heir_with_older_state_serves_no_request_ahead_of_one_that_it_missed() {
    let (mut sim, ledger, [ann, bo, cy]) = stage::<Ledger, 3>(Options::plain());
    sim.hold(bo, Lane::State);
    sim.call(cy, ledger, |it| it.write("a"));
    sim.settle();
    sim.hold(cy, Lane::State);
    sim.leave(ann);
    sim.settle();
    sim.call(cy, ledger, |it| it.write("c"));
    sim.call(bo, ledger, |it| ["b1", "b2"].map(|line| it.write(line)));
    sim.run_for(secs(1));
    sim.release(cy, Lane::State);
    sim.run_for(secs(20));
    assert_eq!(sim.read(bo, ledger).lines, ["b1", "b2", "a", "c"]);
}

#[test]
fn a_request_is_served_while_the_owner_sleeps() {
    let (mut sim, ledger, [ann, bo]) = stage::<Ledger, 2>(Options::plain());
    sim.suspend(ann);
    sim.call(bo, ledger, |it| it.write("a"));
    sim.run_for(secs(5));
    assert_eq!(sim.read(bo, ledger).lines, ["a"]);
}

#[behaviour(extends = PlayerTracker)]
struct Guarded;

#[methods]
impl Guarded {
    #[overrides]
    fn may_control(&self, player: Player) -> bool {
        self.at(player).display_name() == "Bo"
    }
}

#[test]
fn anyone_may_control_a_process_unless_its_hook_says_otherwise() {
    let (mut sim, guarded, [ann, bo, cy]) = stage::<Guarded, 3>(Options::plain());
    sim.call(ann, guarded, |it| it.start_player_tracking(vec!["a".to_string()], false));
    sim.settle();
    sim.call(cy, guarded, |it| {
        it.remove_tracked_players(vec!["a".to_string()]);
        it.stop_process();
    });
    sim.settle();
    assert_eq!(sim.read(cy, guarded).last_player_ids(), ["a"]);
    sim.call(bo, guarded, |it| it.stop_process());
    sim.settle();
    assert!(!sim.read(cy, guarded).is_process_running());
}
