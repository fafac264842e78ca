use crate::field::FieldRef;
use crate::inheritance::{Ancestry, Members};
use crate::registry::Declaration;
use sanuki_schema::{ClassKind, SyncMode};
use std::any::Any;

/// A struct marked `#[behaviour]` or `#[external]`. Only the macros implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a behaviour",
    label = "not a behaviour",
    note = "mark its struct with `#[behaviour]`"
)]
pub trait Class: Clone + Default + Send + Sync + 'static {
    /// The class that this one extends.
    type Base: Class;

    /// The type that holds the class's methods: `Ts` followed by its name.
    type Shadow<R>;

    /// The struct's name.
    const NAME: &'static str;

    #[doc(hidden)]
    const MODULE: &'static str;

    #[doc(hidden)]
    const CSHARP_NAME: Option<&'static str> = None;

    #[doc(hidden)]
    const IS_EXTERNAL: bool = false;

    #[doc(hidden)]
    const KIND: ClassKind = ClassKind::Behaviour;

    #[doc(hidden)]
    const SYNC: SyncMode = SyncMode::Manual;

    #[doc(hidden)]
    const POOLED: bool = false;

    /// How many states an instance has: one for each ancestor and its own.
    #[doc(hidden)]
    const LEVELS: u8 = Self::Base::LEVELS + 1;

    #[doc(hidden)]
    const ANCESTRY: &'static Ancestry;

    #[doc(hidden)]
    fn shadow<R>(inner: R) -> Self::Shadow<R>;

    #[doc(hidden)]
    fn field(&mut self, _index: usize) -> Option<FieldRef<'_>> {
        None
    }

    #[doc(hidden)]
    fn unmarked_fields(&self, _visit: &mut FieldVisitor<'_>) {}

    #[doc(hidden)]
    fn declare(class: &mut Declaration<'_>);

    // `#[methods]` hides the next two with inherent items of the same names, so a class can do
    // without that block.

    #[doc(hidden)]
    const __MEMBERS: Members = Members::NONE;

    #[doc(hidden)]
    fn __declare_methods(_class: &mut Declaration<'_>) {}
}

/// Takes the name and the value of each field.
pub type FieldVisitor<'a> = dyn FnMut(&'static str, &dyn Any) + 'a;

/// Holds if `Self` is `B` or descends from it.
#[diagnostic::on_unimplemented(
    message = "this belongs to `{B}`, which the behaviour does not extend",
    label = "belongs to `{B}`",
    note = "use a member of the behaviour's own class or of an ancestor; to reach another behaviour, open its link first, as in `self.timer().send(...)`"
)]
pub trait Extends<B> {}

/// A class that `#[wire_pool]` may ask for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not pooled",
    label = "`#[wire_pool]` needs a pooled class",
    note = "declare it with `#[behaviour(pooled)]`, or place it in `world.toml` and make this an `#[inspector]` field"
)]
pub trait Pooled: Class {}

/// What the topmost classes extend. Its shadow is the end of every `Deref` chain.
#[derive(Clone, Default)]
pub struct NoBase;

impl Class for NoBase {
    type Base = Self;
    type Shadow<R> = R;
    const NAME: &'static str = "";
    const MODULE: &'static str = "";
    const LEVELS: u8 = 0;
    const ANCESTRY: &'static Ancestry = &Ancestry::NONE;

    fn shadow<R>(inner: R) -> R {
        inner
    }

    fn declare(_: &mut Declaration<'_>) {}
}

/// One level of a component's state, with its class erased.
pub(crate) trait State: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn State>;

    fn field(&mut self, index: usize) -> Option<FieldRef<'_>>;

    fn unmarked_fields(&self, visit: &mut FieldVisitor<'_>);
}

impl<C: Class> State for C {
    fn duplicate(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn field(&mut self, index: usize) -> Option<FieldRef<'_>> {
        Class::field(self, index)
    }

    fn unmarked_fields(&self, visit: &mut FieldVisitor<'_>) {
        Class::unmarked_fields(self, visit);
    }
}

impl Clone for Box<dyn State> {
    fn clone(&self) -> Self {
        (**self).duplicate()
    }
}
