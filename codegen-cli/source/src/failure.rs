//! What a command says when it fails.

use sanuki_core::{Diagnostic, Place, SourceFile};
use std::io::Write;

/// More than this many would scroll the first, and likeliest, cause out of sight.
const SHOWN: usize = 100;

/// The mistakes that stopped a command, ready to print.
#[derive(Default)]
pub struct Failure {
    rendered: Vec<String>,
    count: usize,
}

impl Failure {
    /// A failure that another program has explained already.
    pub const REPORTED: Self = Self { rendered: Vec::new(), count: 0 };

    /// A failure with no place.
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::new(&Place::Nowhere, message).into()
    }

    /// The same, with advice.
    pub fn with_help(message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::new(&Place::Nowhere, message).help(help).into()
    }

    /// Adds a mistake, whose place is in `file`.
    pub fn add(&mut self, mistake: &Diagnostic, file: Option<&SourceFile>) {
        self.count += 1;
        if self.count <= SHOWN {
            self.rendered.push(mistake.render(file, true));
        }
    }

    /// Adds a remark on all the mistakes.
    pub fn with_note(mut self, note: &str) -> Self {
        self.rendered.push(format!("note: {note}"));
        self
    }

    /// Whether nothing has gone wrong.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// `Ok` if nothing has gone wrong.
    pub fn into_result(self) -> Result<(), Self> {
        if self.is_empty() { Ok(()) } else { Err(self) }
    }

    /// Writes the mistakes to stderr.
    pub fn print(&self) {
        let mut report = self.rendered.join("\n\n");
        match self.count {
            0 => return,
            1 => {}
            count @ ..=SHOWN => report += &format!("\n\n{count} errors"),
            count => report += &format!("\n\n{count} errors, of which the first {SHOWN} are shown"),
        }
        // With stderr closed there is nobody left to tell.
        let _ = writeln!(anstream::stderr(), "{report}");
    }
}

impl From<Diagnostic> for Failure {
    fn from(mistake: Diagnostic) -> Self {
        let mut failure = Self::default();
        failure.add(&mistake, None);
        failure
    }
}
