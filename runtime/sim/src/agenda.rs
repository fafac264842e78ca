use sanuki_core::Micros;
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

/// A time that never comes.
pub(crate) const NEVER: Micros = Micros::MAX;

/// Items in order of time, and of arrival where times tie.
pub(crate) struct Agenda<T> {
    entries: BinaryHeap<Entry<T>>,
    added: u64,
}

struct Entry<T> {
    at: Micros,
    number: u64,
    item: T,
}

impl<T> Default for Agenda<T> {
    fn default() -> Self {
        Self { entries: BinaryHeap::new(), added: 0 }
    }
}

impl<T> Agenda<T> {
    #[inline]
    pub(crate) fn add(&mut self, at: Micros, item: T) {
        self.added += 1;
        self.entries.push(Entry { at, number: self.added, item });
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// When the first item is due.
    #[inline]
    pub(crate) fn next_time(&self) -> Micros {
        self.entries.peek().map_or(NEVER, |entry| entry.at)
    }

    /// When the last item is due, or 0.
    pub(crate) fn last_time(&self) -> Micros {
        self.entries.iter().map(|entry| entry.at).max().unwrap_or(0)
    }

    /// Takes the first item, if it is due by `now`.
    #[inline]
    pub(crate) fn take_due(&mut self, now: Micros) -> Option<(Micros, T)> {
        let Entry { at, item, .. } =
            PeekMut::pop(self.entries.peek_mut().filter(|entry| entry.at <= now)?);
        Some((at, item))
    }

    /// The items, in no order.
    pub(crate) fn items(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|entry| &entry.item)
    }

    /// Moves each item to the time that `new_time` gives, or drops it. Ties keep their old order.
    pub(crate) fn reschedule(&mut self, mut new_time: impl FnMut(Micros, &T) -> Option<Micros>) {
        let entries = std::mem::take(&mut self.entries).into_sorted_vec();
        for Entry { at, item, .. } in entries.into_iter().rev() {
            if let Some(at) = new_time(at, &item) {
                self.add(at, item);
            }
        }
    }
}

impl<T> Entry<T> {
    #[inline]
    fn key(&self) -> u128 {
        u128::from(self.at) << 64 | u128::from(self.number)
    }
}

/// Reversed, because the heap yields its greatest entry.
impl<T> Ord for Entry<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.key().cmp(&self.key())
    }
}

impl<T> PartialOrd for Entry<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Entry<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<T> Eq for Entry<T> {}
