//! Records what passes between a world's code and the engine, so that `sanuki verify` can play the
//! engine's part to the exported C#.
//!
//! A tape has one JSON array on each line:
//!
//! | Record | Means |
//! |---|---|
//! | `["constant", type, name, value]` | A constant of the engine's |
//! | `["pure", name, arguments, result]` | A use of a member that needs no client |
//! | `["client", player]` | What follows is on this client |
//! | `["new", id, class, path]` | The client has this behaviour |
//! | `["store", id, class, field, value, on_change]` | The engine wrote a field |
//! | `["enter", id, class, method, arguments]` | It called the world |
//! | `["leave"]`, `["gave", value]` | That call returned, and its result |
//! | `["call", name, receiver, arguments, line]` | The world called the engine |
//! | `["answer", value]` | That call returned |
//! | `["check", id, [[class, field, value]..]]` | An event ended, and changed these fields |
//! | `["fault", depth, id, is_panic, message, place]` | A fault left `depth` calls of the world open |

mod crossing;
mod fields;
mod values;

pub use crossing::{Crossing, Hooked, Pure};
pub(crate) use crossing::{Visit, fault, visit};
pub(crate) use fields::note_access;
pub use values::{Constant, Probe, Taped, Text, ViaAny, ViaNothing, ViaTaped};

use crate::registry::class_info;
use crate::{ComponentId, PlayerId, schema};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::{self, Write};

/// Whose code is running.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    /// Nothing is being recorded.
    Off,
    Engine,
    World,
}

#[derive(Default)]
struct Tape {
    text: String,
    /// How many calls of the world are open.
    depth: usize,
    /// The arguments for the hook or the event that is about to run.
    offered: String,
    /// How many calls of the world have returned.
    visits: usize,
    pure: HashSet<String>,
    client: Option<PlayerId>,
    clients: BTreeMap<PlayerId, fields::Known>,
    /// The behaviours that have run since the last check.
    ran: BTreeSet<ComponentId>,
}

thread_local! {
    static SIDE: Cell<Side> = const { Cell::new(Side::Off) };
    static TAPE: RefCell<Tape> = RefCell::default();
}

/// The tape of whatever `play` does on this thread. It should play one instance.
pub fn record(play: impl FnOnce()) -> String {
    TAPE.take();
    for constant in inventory::iter::<Constant> {
        TAPE.with_borrow_mut(|tape| tape.write(format_args!("\"constant\",{constant}")));
    }
    // Initial values are worked out once, before any client is, and may use the engine's functions.
    SIDE.set(Side::World);
    schema().iter().flat_map(|(class, _)| class_info(class).new_states()).for_each(drop);
    SIDE.set(Side::Engine);
    play();
    SIDE.set(Side::Off);
    TAPE.take().text
}

#[inline]
pub(crate) fn is_on() -> bool {
    SIDE.get() != Side::Off
}

impl Tape {
    fn write(&mut self, record: fmt::Arguments<'_>) {
        _ = writeln!(self.text, "[{record}]");
    }
}
