//! Ends the process if the simulation stops moving, which no counter inside it can notice.

use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;
use std::{process, thread};

/// Udon ends an event that has run for this long.
const LONGEST_EVENT: Duration = Duration::from_secs(10);

const HUNGRY: u8 = 0;
const FED: u8 = 1;
const PAUSED: u8 = 2;

static STATE: AtomicU8 = AtomicU8::new(FED);

/// The simulation has made a step.
pub fn feed() {
    // Many threads call this, and a store would take the cache line from the others.
    if STATE.load(Ordering::Relaxed) != FED {
        STATE.store(FED, Ordering::Relaxed);
    }
}

/// Output is about to be written, which may block for as long as it likes.
pub fn pause() {
    STATE.store(PAUSED, Ordering::Relaxed);
}

/// Starts to watch. The message names the activity.
pub fn start(activity: String) {
    // Counted in short naps, so that a machine waking from sleep is not taken for a runaway.
    const NAPS: u32 = 20;
    thread::spawn(move || {
        let mut idle_naps = 0;
        while idle_naps < NAPS {
            thread::sleep(LONGEST_EVENT / NAPS);
            let state = STATE.compare_exchange(FED, HUNGRY, Ordering::Relaxed, Ordering::Relaxed);
            idle_naps = if state == Err(HUNGRY) { idle_naps + 1 } else { 0 };
        }
        eprintln!(
            "error: one event has run for {LONGEST_EVENT:?} ({activity}); is a loop endless?"
        );
        process::exit(1);
    });
}
