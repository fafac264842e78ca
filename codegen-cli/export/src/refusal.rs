//! Why something cannot be exported.

use proc_macro2::Span;
use sanuki_core::{Diagnostic, Place};
use sanuki_source::{Failure, FileId, Sources};

/// A place in the Rust source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct At {
    pub(crate) file: FileId,
    pub(crate) span: Span,
}

/// Every refusal says how to rewrite the code.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) at: At,
    pub(crate) message: String,
    pub(crate) help: String,
}

pub(crate) type Result<T> = std::result::Result<T, Box<Refusal>>;

impl At {
    pub(crate) fn refusal(
        self,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Box<Refusal> {
        Box::new(Refusal { at: self, message: message.into(), help: help.into() })
    }

    pub(crate) fn refuse<T>(
        self,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Result<T> {
        Err(self.refusal(message, help))
    }

    /// As `file:line`.
    pub(crate) fn describe(self, sources: &Sources) -> String {
        format!("{}:{}", sources.file(self.file).name, self.span.start().line)
    }
}

/// Adds the refusals to `failure` in the order of the source, each once.
pub(crate) fn report(sources: &Sources, mut refusals: Vec<Refusal>, failure: &mut Failure) {
    let place = |refusal: &Refusal| (refusal.at.file, refusal.at.span.byte_range().start);
    refusals.sort_by_key(place);
    refusals.dedup_by_key(|refusal| place(refusal));
    for Refusal { at, message, help } in refusals {
        let mistake = Diagnostic::new(&Place::Bytes(at.span.byte_range()), message).help(help);
        failure.add(&mistake, Some(&sources.file(at.file)));
    }
}
