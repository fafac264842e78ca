//! Calls from the world to the engine, and back.

use super::{SIDE, Side, TAPE, Text, is_on};
use crate::{Class, ComponentId, Fault};
use std::panic::Location;

/// A call of one of the engine's members. It is recorded if the world makes it.
pub struct Crossing(bool);

impl Crossing {
    /// `arguments` gives them with commas between.
    #[inline]
    #[track_caller]
    pub fn begin(member: &str, receiver: u32, arguments: impl FnOnce() -> String) -> Self {
        let crosses = SIDE.get() == Side::World;
        if crosses {
            call(member, receiver, &arguments(), Location::caller());
        }
        Self(crosses)
    }

    /// The member has returned.
    #[inline]
    pub fn end(self, result: impl FnOnce() -> String) {
        if self.0 {
            let result = result();
            TAPE.with_borrow_mut(|tape| tape.write(format_args!("\"answer\",{result}")));
        }
    }
}

#[cold]
fn call(member: &str, receiver: u32, arguments: &str, at: &Location<'_>) {
    SIDE.set(Side::Engine);
    let (member, line) = (Text(member), format!("{}:{}", at.file(), at.line()));
    TAPE.with_borrow_mut(|tape| {
        tape.write(format_args!("\"call\",{member},{receiver},[{arguments}],{}", Text(&line)));
    });
}

impl Drop for Crossing {
    #[inline]
    fn drop(&mut self) {
        if self.0 {
            SIDE.set(Side::World);
        }
    }
}

/// A use of a member whose result depends on its arguments alone. The export may move such a use
/// or leave it out, so the tape has each once, in no order.
pub struct Pure(Option<String>);

impl Pure {
    /// `arguments` gives them with commas between.
    #[inline]
    pub fn begin(member: &str, arguments: impl FnOnce() -> String) -> Self {
        Self((SIDE.get() == Side::World).then(|| format!("{},[{}]", Text(member), arguments())))
    }

    /// The member has returned.
    #[inline]
    pub fn end(self, result: impl FnOnce() -> String) {
        let Some(call) = self.0 else { return };
        let record = format!("\"pure\",{call},{}", result());
        TAPE.with_borrow_mut(|tape| {
            if tape.pure.insert(record.clone()) {
                tape.write(format_args!("{record}"));
            }
        });
    }
}

/// A hook or an event that the engine raises, and that the world may answer.
pub struct Hooked(Option<usize>);

impl Hooked {
    /// `arguments` gives them with commas between.
    #[inline]
    pub fn begin(arguments: impl FnOnce() -> String) -> Self {
        Self((SIDE.get() == Side::Engine).then(|| {
            let arguments = arguments();
            TAPE.with_borrow_mut(|tape| {
                tape.offered = arguments;
                tape.visits
            })
        }))
    }

    /// The hook has returned.
    #[inline]
    pub fn end(self, result: impl FnOnce() -> String) {
        let Some(visits) = self.0 else { return };
        let result = result();
        TAPE.with_borrow_mut(|tape| {
            tape.offered.clear();
            if tape.visits != visits && result != "null" {
                tape.write(format_args!("\"gave\",{result}"));
            }
        });
    }
}

/// A running method, which is the engine's call of the world if this holds `true`.
pub(crate) struct Visit(bool);

#[inline]
pub(crate) fn visit<C: Class>(id: u32, label: &str) -> Visit {
    Visit(!C::IS_EXTERNAL && is_on() && enter(id, C::MODULE, label))
}

#[cold]
fn enter(id: u32, module: &str, label: &str) -> bool {
    let crosses = SIDE.replace(Side::World) == Side::Engine;
    TAPE.with_borrow_mut(|tape| {
        tape.ran.insert(ComponentId(id));
        if let Some((class, method)) = label.split_once("::").filter(|_| crosses) {
            let arguments = std::mem::take(&mut tape.offered);
            tape.write(format_args!(
                "\"enter\",{id},\"{module}::{class}\",\"{method}\",[{arguments}]"
            ));
            tape.depth += 1;
        }
    });
    crosses
}

impl Drop for Visit {
    #[inline]
    fn drop(&mut self) {
        if self.0 {
            leave();
        }
    }
}

#[cold]
fn leave() {
    SIDE.set(Side::Engine);
    TAPE.with_borrow_mut(|tape| {
        tape.depth -= 1;
        if !std::thread::panicking() {
            tape.visits += 1;
            tape.write(format_args!("\"leave\""));
        }
    });
}

/// A fault has been caught. It is `None` if the culprit was called after it had halted.
pub(crate) fn fault(ComponentId(culprit): ComponentId, fault: Option<&Fault>) {
    /// Udon has no such faults, or has them at another moment.
    const OF_THE_SIMULATOR: [&str; 4] =
        ["overflow", "was never set", "has been destroyed", "endless?"];
    if !is_on() {
        return;
    }
    let details =
        fault.map_or("false,null,null".to_owned(), |Fault { message, location, .. }| {
            let is_panic = !OF_THE_SIMULATOR.iter().any(|words| message.contains(words));
            format!(
                "{is_panic},{},{}",
                Text(message),
                Text(location.as_deref().unwrap_or_default())
            )
        });
    TAPE.with_borrow_mut(|tape| {
        let depth = tape.depth;
        tape.offered.clear();
        tape.write(format_args!("\"fault\",{depth},{culprit},{details}"));
    });
}
