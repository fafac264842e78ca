//! The chain of running behaviour methods, kept to stop runaways and to explain faults.
//!
//! It lives beside the thread's own stack and not in the client, which `&self` methods cannot write.

use super::ComponentId;
use crate::Class;
use crate::tape::{self, Visit};
use fnv::FnvHashMap;
use sanuki_schema::ClassKind;
use sanuki_schema::limits::{MAX_CALL_DEPTH, MAX_CALLS_PER_EVENT};
use std::cell::{Cell, RefCell};
use std::ops::{Deref, DerefMut};

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) method: &'static str,
    /// `None` for a member of the engine.
    pub(super) behaviour: Option<ComponentId>,
}

struct Chain {
    frames: [Cell<Frame>; MAX_CALL_DEPTH],
    depth: Cell<usize>,
    /// Calls made since the chain was last empty.
    calls: Cell<u32>,
    /// The depth at which the panic now unwinding began.
    broke_at: Cell<Option<usize>>,
    /// Whether the methods that run are noted in `SEEN`.
    takes_notes: Cell<bool>,
}

thread_local! {
    static CHAIN: Chain = const {
        Chain {
            frames: [const { Cell::new(Frame { method: "", behaviour: None }) }; MAX_CALL_DEPTH],
            depth: Cell::new(0),
            calls: Cell::new(0),
            broke_at: Cell::new(None),
            takes_notes: Cell::new(false),
        }
    };
    /// By address, which is quicker to hash than the name.
    static SEEN: RefCell<FnvHashMap<usize, &'static str>> = RefCell::default();
}

/// Runs `work`, and gives the behaviour methods that it ran on this thread, as `Class::method`.
pub fn methods_run_by<T>(work: impl FnOnce() -> T) -> (T, Vec<&'static str>) {
    CHAIN.with(|chain| chain.takes_notes.set(true));
    let result = work();
    CHAIN.with(|chain| chain.takes_notes.set(false));
    (result, SEEN.take().into_values().collect())
}

#[inline(never)]
fn note(method: &'static str) {
    SEEN.with_borrow_mut(|seen| seen.insert(method.as_ptr().addr(), method));
}

/// A shadow whose method is running.
pub struct Call<S> {
    shadow: S,
    _frame: Entered,
    _visit: Visit,
}

impl<S> Call<S> {
    #[inline]
    #[track_caller]
    pub(crate) fn new<C: Class>(method: &'static str, id: u32, shadow: S) -> Self {
        let behaviour = matches!(C::KIND, ClassKind::Behaviour).then_some(ComponentId(id));
        let _frame = Entered::push(Frame { method, behaviour });
        if !C::IS_EXTERNAL && CHAIN.with(|chain| chain.takes_notes.get()) {
            note(method);
        }
        Self { shadow, _frame, _visit: tape::visit::<C>(id, method) }
    }
}

impl<S> Deref for Call<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.shadow
    }
}

impl<S> DerefMut for Call<S> {
    fn deref_mut(&mut self) -> &mut S {
        &mut self.shadow
    }
}

struct Entered {
    outer_depth: usize,
}

impl Entered {
    #[inline]
    #[track_caller]
    fn push(frame: Frame) -> Self {
        let (depth, calls) = CHAIN.with(|chain| (chain.depth.get(), chain.calls.get()));
        let calls = if depth == 0 { 0 } else { calls + 1 };
        if depth == MAX_CALL_DEPTH || calls > MAX_CALLS_PER_EVENT {
            runaway(depth);
        }
        CHAIN.with(|chain| {
            chain.frames[depth].set(frame);
            chain.depth.set(depth + 1);
            chain.calls.set(calls);
        });
        Self { outer_depth: depth }
    }
}

impl Drop for Entered {
    #[inline]
    fn drop(&mut self) {
        CHAIN.with(|chain| {
            if std::thread::panicking() && chain.broke_at.get().is_none() {
                chain.broke_at.set(Some(chain.depth.get()));
            }
            chain.depth.set(self.outer_depth);
        });
    }
}

#[cold]
#[track_caller]
fn runaway(depth: usize) -> ! {
    if depth == MAX_CALL_DEPTH {
        panic!("behaviour calls nest over {MAX_CALL_DEPTH} deep; is a recursion endless?");
    }
    // The callers that carry on after this fault are not the runaway.
    CHAIN.with(|chain| chain.calls.set(0));
    panic!("made over {MAX_CALLS_PER_EVENT} behaviour calls in one event; is a loop endless?");
}

/// Forgets a panic that something other than a client caught.
#[inline]
pub(super) fn forget_broken_chain() {
    CHAIN.with(|chain| chain.broke_at.set(None));
}

/// The methods that were running when the panic just caught began, outermost first.
pub(super) fn take_broken_chain() -> Vec<Frame> {
    CHAIN.with(|chain| {
        let depth = chain.broke_at.take().unwrap_or(chain.depth.get());
        chain.frames[..depth].iter().map(Cell::get).collect()
    })
}
