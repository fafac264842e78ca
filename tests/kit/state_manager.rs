use sanuki::prelude::*;
use sanuki_tests::stage;

#[behaviour]
struct Machine {
    #[wire_pool]
    states: Link<StateManager>,
    seen: Vec<String>,
    /// What each enter sets in turn.
    then: Vec<Vec<i32>>,
}

#[methods]
impl Machine {
    #[overrides]
    fn ts_start(&mut self) {
        let (enter, exit) = (self.callback(Self::enter), self.callback(Self::exit));
        for state in [-1, 1, 2, 3] {
            self.states().register_state(state, Some(enter), Some(exit));
        }
        self.subscribe(self.states, StateManager::STATE_CHANGED, Self::changed);
    }

    fn go(&mut self, state: i32) -> String {
        self.states().set_state(state);
        std::mem::take(&mut self.seen).join(", ")
    }

    fn note(&mut self, what: &str) {
        let states = self.peek(self.states);
        let line = format!("{what} {}>{}", states.previous_state(), states.current_state());
        self.seen.push(line);
    }

    fn enter(&mut self) {
        self.note("enter");
        for state in self.then.pop().unwrap_or_default() {
            self.states().set_state(state);
        }
    }

    fn exit(&mut self) {
        self.note("exit");
    }

    fn changed(&mut self) {
        self.note("changed");
    }

    fn fail(&mut self) {
        panic!("planted");
    }
}

#[test]
fn a_transition_exits_changes_and_enters_and_skips_what_is_missing() {
    let (mut sim, machine, [ann]) = stage::<Machine, 1>(Options::plain());
    sim.call(ann, machine, |it| {
        assert_eq!(it.go(1), "changed -1>1, enter -1>1");
        assert_eq!(it.go(1), "");
        assert_eq!(it.go(2), "exit -1>1, changed 1>2, enter 1>2");
        it.states().unregister_state(2);
        it.states().register_state(3, None, None);
        assert_eq!(it.go(3), "changed 2>3");
    });
}

#[test]
fn only_the_last_state_set_during_a_transition_follows_it() {
    let (mut sim, machine, [ann]) = stage::<Machine, 1>(Options::plain());
    sim.call(ann, machine, |it| {
        it.then = vec![vec![2, 3]];
        assert_eq!(it.go(1), "changed -1>1, enter -1>1, exit -1>1, changed 1>3, enter 1>3");
    });
}

#[test]
fn two_states_that_set_each_other_are_stopped() {
    let (mut sim, machine, [ann]) = stage::<Machine, 1>(Options::plain());
    sim.call(ann, machine, |it| {
        it.then = (0..2_000).map(|turn| vec![1 + turn % 2]).collect();
        it.go(1);
        assert_eq!(std::mem::take(&mut it.then).len(), 1_000);
        assert!(it.go(3).ends_with(">3"));
    });
    assert_eq!(sim.logged(ann, "do two states set each other?"), 1);
}

#[test]
fn a_fault_in_a_transition_does_not_jam_it() {
    let (mut sim, machine, [ann]) = stage::<Machine, 1>(Options::plain().tolerate_faults());
    let states = sim.call(ann, machine, |it| {
        let fail = it.callback(Machine::fail);
        it.states().register_state(1, Some(fail), None);
        it.states
    });
    sim.call(ann, states, |it| [1, 2].map(|state| it.set_state(state)));
    assert_eq!((sim.faults().len(), sim.read(ann, states).current_state()), (1, 2));
}
