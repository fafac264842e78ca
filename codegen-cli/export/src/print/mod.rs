//! The last stage: names everything, and writes C# 7.3.

mod classes;
mod declarations;
mod expressions;
mod fields;
mod literals;
mod members;
mod statements;
mod types;
mod words;
mod writer;

pub(crate) use classes::{Script, scripts};
pub(crate) use literals::quote;
pub(crate) use members::Members;
pub(crate) use types::{Types, keyword};
pub(crate) use words::{NAMESPACES, is_identifier, is_unity_message, upper};

use crate::ir::{Host, Module};
use crate::program::Program;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// What everything is called in C#.
pub(crate) struct Naming<'n, 's> {
    pub(crate) program: &'n Program<'s>,
    pub(crate) module: &'n Module,
    pub(crate) types: Types,
    pub(crate) members: Members,
}

impl<'n, 's> Naming<'n, 's> {
    pub(crate) fn new(program: &'n Program<'s>, module: &'n Module, namespace: &str) -> Self {
        let types = Types::new(program, module, namespace);
        Self { program, module, members: Members::new(program, module, &types), types }
    }
}

/// Where code is being written, which decides what a short name means there.
pub(crate) struct Site<'p, 'n, 's> {
    pub(crate) naming: &'p Naming<'n, 's>,
    pub(crate) host: Option<&'p Host>,
    pub(crate) namespace: &'p str,
    /// The namespaces that short names have been taken from.
    pub(crate) usings: RefCell<BTreeSet<String>>,
    /// The names of the variables in the method under way.
    locals: Vec<String>,
}

impl<'p, 'n, 's> Site<'p, 'n, 's> {
    pub(crate) fn new(
        naming: &'p Naming<'n, 's>,
        host: Option<&'p Host>,
        namespace: &'p str,
    ) -> Self {
        Self { naming, host, namespace, usings: RefCell::default(), locals: Vec::new() }
    }
}
