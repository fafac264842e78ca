//! Reads sanuki's attributes into a checked class model. The macros and the CLI both call this crate,
//! so they accept the same programs.
//!
//! Reading never stops at a mistake. It records one in [`Errors`] and carries on with what was most
//! likely meant, so that one slip gives one message.

mod attrs;
mod block;
pub mod cfg;
mod class;
mod enums;
mod field;
mod member;
mod method;
mod methods;
mod outline;
mod trans;
mod types;

pub use attrs::Marker;
pub use block::{Entry, Function, ImplBlock};
pub use class::{Class, external_enum, not_a_struct};
pub use enums::Enum;
pub use field::{Field, Synced};
pub use member::{Form, Member, PlainMember, operator_trait};
pub use method::{Method, Receiver, Role};
pub use methods::{Extension, Methods};
pub use outline::{FieldKind, Outline};
pub use trans::Transmitted;
pub use types::Spelling;

use quote::ToTokens;
use std::fmt::Display;

/// The mistakes found so far.
#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    /// Records a mistake at `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    /// Records the error in `result`, if there is one.
    pub fn take<T>(&mut self, result: Result<T, impl Into<syn::Error>>) -> Option<T> {
        result.map_err(|error| self.0.extend(error.into())).ok()
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl IntoIterator for Errors {
    type Item = syn::Error;
    type IntoIter = std::vec::IntoIter<syn::Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
