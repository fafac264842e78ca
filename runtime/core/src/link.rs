use crate::{Class, Extends};
use std::{cmp::Ordering, fmt, hash, marker::PhantomData, num::NonZeroU32};

/// A reference to a behaviour, a component, an object or a player.
///
/// A link is a plain number: it is `Copy`, may form cycles, and means the same thing on every
/// client. `self.at(link)` opens it, and so does the accessor named after a link field. The default
/// link is unset, and opening it is a fault, as using `null` is in Udon.
pub struct Link<C> {
    /// The id plus one.
    id: Option<NonZeroU32>,
    class: PhantomData<fn() -> C>,
}

impl<C> Link<C> {
    /// Whether the link points at anything.
    pub fn is_set(self) -> bool {
        self.id.is_some()
    }

    /// The same link, typed as one of the target's ancestors.
    pub fn upcast<B: Class>(self) -> Link<B>
    where
        C: Extends<B>,
    {
        Link { id: self.id, class: PhantomData }
    }

    /// The link to the component, object or player with this number. For backends and stand-ins.
    #[doc(hidden)]
    pub fn from_id(id: u32) -> Self {
        Self { id: NonZeroU32::new(id.wrapping_add(1)), class: PhantomData }
    }

    /// The inverse of `from_id`.
    #[doc(hidden)]
    pub fn id(self) -> Option<u32> {
        self.id.map(|id| id.get() - 1)
    }
}

impl<C: Class> Link<C> {
    /// The number of the target. Faults if there is none.
    #[doc(hidden)]
    #[track_caller]
    pub fn target(self) -> u32 {
        match self.id() {
            Some(id) => id,
            None => panic!(
                "used a `Link<{}>` that was never set; does its field lack `#[inspector]` or `#[wire_pool]`?",
                C::NAME
            ),
        }
    }
}

impl<C> Default for Link<C> {
    fn default() -> Self {
        Self { id: None, class: PhantomData }
    }
}

impl<C> Clone for Link<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Link<C> {}

impl<C> PartialEq for Link<C> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<C> Eq for Link<C> {}

impl<C> PartialOrd for Link<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C> Ord for Link<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id.cmp(&other.id)
    }
}

impl<C> hash::Hash for Link<C> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl<C: Class> fmt::Debug for Link<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.id() {
            Some(id) => write!(f, "{}#{id}", C::NAME),
            None => write!(f, "{}#unset", C::NAME),
        }
    }
}
