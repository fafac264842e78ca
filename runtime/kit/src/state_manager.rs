use crate::prelude::*;

const NO_STATE: i32 = -1;
const MOST_TRANSITIONS: i32 = 1_000;

/// A state machine on one client. States are numbers, and it begins in -1. It needs no construction.
#[behaviour(sync = none, pooled)]
pub struct StateManager {
    #[init(NO_STATE)]
    current: i32,
    #[init(NO_STATE)]
    previous: i32,
    entries: Vec<Entry>,
    is_changing: bool,
    /// The state that was last asked for during a transition.
    next: Option<i32>,
}

#[derive(Clone, Copy)]
struct Entry {
    state: i32,
    enter: Option<Callback>,
    exit: Option<Callback>,
}

#[methods]
impl StateManager {
    /// The state changed. It comes after the old state's exit and before the new one's enter.
    #[doc(alias = "OnStateChangedEvent")]
    pub const STATE_CHANGED: Event<StateManager> = Event::new("OnStateChanged");

    /// The state that it is in.
    #[doc(alias = "GetCurrentState")]
    pub fn current_state(&self) -> i32 {
        self.current
    }

    /// The one before that.
    #[doc(alias = "GetPreviousState")]
    pub fn previous_state(&self) -> i32 {
        self.previous
    }

    /// Says what to call on entering and on leaving a state, in place of anything said before.
    #[doc(alias = "RegisterState")]
    pub fn register_state(&mut self, state: i32, enter: Option<Callback>, exit: Option<Callback>) {
        self.unregister_state(state);
        self.entries.push(Entry { state, enter, exit });
    }

    /// Forgets that.
    #[doc(alias = "UnregisterState")]
    pub fn unregister_state(&mut self, state: i32) {
        self.entries.retain(|entry| entry.state != state);
    }

    /// Changes the state. During a transition the change waits for its end, and only the last one is made.
    #[doc(alias = "SetState")]
    pub fn set_state(&mut self, state: i32) {
        self.next = Some(state);
        if self.is_changing {
            return;
        }
        self.is_changing = true;
        let mut transitions = 0;
        while let Some(next) = self.next.take().filter(|&next| next != self.current) {
            transitions += 1;
            if transitions > MOST_TRANSITIONS {
                self.log_error(format!(
                    "gave up after {MOST_TRANSITIONS} transitions; do two states set each other?"
                ));
                break;
            }
            self.change_to(next);
        }
        self.is_changing = false;
    }

    /// See [`StateManager::STATE_CHANGED`].
    #[hook]
    fn on_state_changed(&mut self, _old: i32, _new: i32) {}

    fn entry(&self, state: i32) -> Option<Entry> {
        self.entries.iter().find(|entry| entry.state == state).copied()
    }

    fn change_to(&mut self, new: i32) {
        let old = self.current;
        if let Some(exit) = self.entry(old).and_then(|entry| entry.exit).filter(|_| old != NO_STATE)
        {
            self.invoke(exit);
        }
        (self.previous, self.current) = (old, new);
        self.on_state_changed(old, new);
        self.emit(Self::STATE_CHANGED);
        if let Some(enter) = self.entry(new).and_then(|entry| entry.enter) {
            self.invoke(enter);
        }
    }

    #[overrides]
    fn is_ts_internal(&self) -> bool {
        true
    }
}
