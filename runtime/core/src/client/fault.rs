//! Turns a panic into what an exception is in Udon: the end of one behaviour on one client.

use super::{Client, ComponentId, Note, calls};
use crate::tape;
use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{LazyLock, Once};
use std::{fmt, hint};

/// A panic in a behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The behaviour that halted, as its class and the path of its object.
    pub behaviour: String,
    /// What the panic said.
    pub message: String,
    /// The file, line and column of the panic.
    pub location: Option<String>,
    /// The methods that were running, outermost first.
    pub chain: Vec<&'static str>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN_AT_EACH_END: usize = 6;
        write!(f, "{} halted: {}", self.behaviour, self.message)?;
        if let Some(location) = &self.location {
            write!(f, "\n  --> {location}")?;
        }
        let hidden = SHOWN_AT_EACH_END..self.chain.len().saturating_sub(SHOWN_AT_EACH_END);
        for (depth, method) in self.chain.iter().rev().enumerate() {
            if !hidden.contains(&depth) {
                write!(f, "\n  in {method}")?;
            } else if depth == hidden.start {
                write!(f, "\n  in {} more calls", hidden.len())?;
            }
        }
        Ok(())
    }
}

/// Unwinds a caller of a halted behaviour, whose result nothing can stand in for.
struct AlreadyHalted(ComponentId);

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs `body`, catching a panic without printing it.
#[inline]
fn catch<T>(body: impl FnOnce() -> T) -> Result<T, Box<dyn Any + Send>> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let outer = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if CATCHING.get() && cfg!(panic = "unwind") {
                LOCATION.set(info.location().map(ToString::to_string));
            } else {
                outer(info);
            }
        }));
    });
    let was_catching = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(body));
    CATCHING.set(was_catching);
    result
}

/// Runs `body`, and gives what it says and where if it panics. Nothing is printed.
pub fn catch_panic<T>(body: impl FnOnce() -> T) -> Result<T, (String, Option<String>)> {
    catch(body).map_err(|panic| (text_of(&*panic), LOCATION.take()))
}

fn text_of(panic: &(dyn Any + Send)) -> String {
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or_else(|| panic.downcast_ref().copied());
    text.unwrap_or("panicked").to_owned()
}

/// Whether this build turns integer overflow into a fault. Only a workspace's profile decides that.
pub fn overflow_is_checked() -> bool {
    static CHECKED: LazyLock<bool> =
        LazyLock::new(|| cfg!(panic = "unwind") && catch(|| hint::black_box(u8::MAX) + 1).is_err());
    *CHECKED
}

impl Client {
    /// Runs one event of `component`. A panic halts the innermost behaviour that was running and
    /// ends the event; whatever raised the event carries on.
    #[inline]
    pub(super) fn guarded<T>(
        &mut self,
        component: Option<ComponentId>,
        event: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if component.is_some_and(|component| self.scene[component].halted) {
            return None;
        }
        calls::forget_broken_chain();
        if tape::is_on() {
            self.tape_stores();
        }
        let result = catch(|| event(self)).map_err(|panic| self.halt(component, &*panic)).ok();
        if tape::is_on() {
            self.tape_checks();
        }
        result
    }

    #[cold]
    fn halt(&mut self, entered: Option<ComponentId>, panic: &(dyn Any + Send)) {
        let frames = calls::take_broken_chain();
        if let Some(&AlreadyHalted(callee)) = panic.downcast_ref() {
            return tape::fault(callee, None);
        }
        let culprit = frames.iter().rev().find_map(|frame| frame.behaviour).or(entered);
        if let Some(culprit) = culprit {
            self.scene[culprit].halted = true;
        }
        let fault = Fault {
            behaviour: culprit
                .map_or("the test's action".to_owned(), |culprit| self.scene.describe(culprit)),
            message: text_of(panic),
            location: LOCATION.take(),
            chain: frames.iter().map(|frame| frame.method).collect(),
        };
        culprit.into_iter().for_each(|culprit| tape::fault(culprit, Some(&fault)));
        self.journal.push(Note::Fault(Box::new(fault)));
    }

    #[inline]
    pub(crate) fn expect_running(&self, behaviour: ComponentId) {
        if self.scene[behaviour].halted {
            panic::resume_unwind(Box::new(AlreadyHalted(behaviour)));
        }
    }
}
