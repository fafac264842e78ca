//! sanuki's attribute macros. Use them through the `sanuki` crate, whose documentation has examples.

use proc_macro::TokenStream;

/// Makes a struct a behaviour, and generates its shadow: `Ts` followed by its name.
///
/// | Option | Meaning |
/// |---|---|
/// | `extends = Class` | The base class, from any crate. The default is `Behaviour` |
/// | `sync = manual` | The default; also `continuous`, `events` and `none` |
/// | `pooled` | `#[wire_pool]` may ask for it |
#[proc_macro_attribute]
pub fn behaviour(arguments: TokenStream, input: TokenStream) -> TokenStream {
    sanuki_expand::behaviour(arguments.into(), input.into()).into()
}

/// Marks a behaviour's one block of methods. The behaviour's shadow must be in scope.
#[proc_macro_attribute]
pub fn methods(arguments: TokenStream, input: TokenStream) -> TokenStream {
    sanuki_expand::methods(arguments.into(), input.into()).into()
}

/// Declares a Unity, VRChat or third-party type on a struct, and its members on an `impl` block.
#[proc_macro_attribute]
pub fn external(arguments: TokenStream, input: TokenStream) -> TokenStream {
    sanuki_expand::external(arguments.into(), input.into()).into()
}

/// Lets a field-less enum be synced, sent and set in the inspector. It must also be `Clone`.
#[proc_macro_derive(Syncable)]
pub fn syncable(input: TokenStream) -> TokenStream {
    sanuki_expand::syncable(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn methods_with_outline(input: TokenStream) -> TokenStream {
    sanuki_expand::methods_with_outline(input.into()).into()
}

/// `#[methods]` consumes these. They exist for their documentation, and to explain a missing block.
macro_rules! method_attributes {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[proc_macro_attribute]
        pub fn $name(_: TokenStream, _: TokenStream) -> TokenStream {
            sanuki_expand::outside_methods(stringify!($name)).into()
        }
    )*};
}

method_attributes! {
    /// Lets other players call a method: 5 times a second, or as `rate = 1` to `rate = 100` says.
    network_callable
    /// Lets a TSMP stream call a method, by its own name or as `name = "Open"` says.
    trans_rpc
    /// Lets subclasses override a method. It is protected unless it is `pub`.
    hook
    /// Replaces an inherited hook. `self.base()` reaches the replaced one.
    overrides
    /// Lets only the class and its subclasses call a method.
    protected
}
