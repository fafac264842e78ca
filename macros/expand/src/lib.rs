//! Turns the class model into shadows, wiring, and dispatch and sync tables.
//!
//! This is an ordinary library so that the CLI can print what the macros generate. rustc's time on a
//! world goes mostly to generated functions, so there are few, and they leave the work to the runtime.

mod class;
mod entry;
mod enums;
mod extension;
mod methods;
mod operators;
mod rewrite;
mod shim;
mod tables;
mod tape;

pub use class::expand_class;
pub use entry::{behaviour, external, methods, methods_with_outline, outside_methods, syncable};
pub use methods::expand_methods;

use quote::format_ident;
use syn::{Ident, Path};

/// The name of a class's shadow.
fn shadow_name(class: &Ident) -> Ident {
    format_ident!("Ts{}", class, span = class.span())
}

/// The path of a class's shadow, which is declared beside the class.
fn shadow_path(class: &Path) -> Path {
    let mut path = class.clone();
    if let Some(last) = path.segments.last_mut() {
        last.ident = shadow_name(&last.ident);
    }
    path
}

fn optional(value: Option<impl quote::ToTokens>) -> proc_macro2::TokenStream {
    match value {
        Some(value) => quote::quote!(::core::option::Option::Some(#value)),
        None => quote::quote!(::core::option::Option::None),
    }
}
