//! The object model: inheritance, re-entry, links, field types, faults, and the body rewrites.

mod faults;
mod inheritance;
mod links;
mod rewrites;
mod types;
