use super::{Client, Fault};
use sanuki_schema::limits::MAX_REQUESTS_PER_EVENT;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How serious a log line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// `Debug.Log`.
    Info,
    /// `Debug.LogWarning`.
    Warning,
    /// `Debug.LogError`.
    Error,
}

/// Something that a client reports and never reads back.
#[derive(Clone, Debug)]
pub enum Note {
    /// A log line.
    Log(Level, String),
    /// An engine member was called, and its call is recorded.
    Effect(Box<crate::Effect>),
    /// A behaviour halted.
    Fault(Box<Fault>),
}

/// Notes are output and not state, so `&self` methods may add them.
#[derive(Default)]
pub(super) struct Journal(Mutex<Vec<Note>>);

impl Journal {
    fn lock(&self) -> MutexGuard<'_, Vec<Note>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn push(&self, note: Note) {
        self.lock().push(note);
    }
}

impl Clone for Journal {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl Client {
    /// Reports something to the backend.
    #[track_caller]
    pub fn note(&self, note: Note) {
        let mut notes = self.journal.lock();
        assert!(
            notes.len() < MAX_REQUESTS_PER_EVENT,
            "wrote over {MAX_REQUESTS_PER_EVENT} log lines in one event; is a loop endless?"
        );
        notes.push(note);
    }

    /// The notes that the backend has not taken yet, oldest first.
    #[inline]
    pub fn notes(&mut self) -> &mut Vec<Note> {
        self.journal.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}
