//! Methods and events as values. None of them holds a closure, so a client stays plain data.

use crate::registry::ClassIds;
use crate::{Class, ComponentId, Syncable, Value};
use sanuki_schema::Type;
use std::{any::Any, marker::PhantomData, sync::Arc};

/// An entry in the dispatch table of one level of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodId {
    pub(crate) level: u8,
    pub(crate) index: u16,
}

impl MethodId {
    /// The position of its class in the lineage, and its own in that class's table.
    pub fn position(self) -> (usize, usize) {
        (self.level.into(), self.index.into())
    }

    const fn of<C: Class>(index: u16) -> Self {
        Self { level: C::LEVELS - 1, index }
    }
}

/// Names a `&mut self` method of `C` that has no parameters and no result, as `Self::method` does.
pub struct Handler<C> {
    id: MethodId,
    class: PhantomData<fn() -> C>,
}

impl<C: Class> Handler<C> {
    #[doc(hidden)]
    pub const fn new(index: u16) -> Self {
        Self { id: MethodId::of::<C>(index), class: PhantomData }
    }
}

/// Names a `#[network_callable]` method of `C` whose parameters are the tuple `A`.
pub struct Callable<C, A> {
    pub(crate) id: MethodId,
    pub(crate) pack: fn(A) -> Arc<dyn Payload>,
    pub(crate) types: fn(&ClassIds) -> Vec<Type>,
    pub(crate) assemble: Assemble,
    class: PhantomData<fn() -> C>,
}

impl<C: Class, A> Callable<C, A> {
    #[doc(hidden)]
    pub const fn new<Checked>(index: u16) -> Self
    where
        Checked: Arguments<Tuple = A>,
    {
        Self {
            id: MethodId::of::<C>(index),
            pack: Checked::pack,
            types: Checked::types,
            assemble: Checked::assemble,
            class: PhantomData,
        }
    }

    /// A receiver's copy of the arguments.
    #[doc(hidden)]
    pub fn unpack(self, arguments: &dyn Any) -> A
    where
        A: Clone + 'static,
    {
        arguments.downcast_ref::<A>().expect("`Callable` ties a method to its arguments").clone()
    }
}

/// Names a `#[trans_rpc]` method of `C`. It is a handler too.
pub struct TransRpc<C> {
    handler: Handler<C>,
    name: &'static str,
}

impl<C: Class> TransRpc<C> {
    #[doc(hidden)]
    pub const fn new(index: u16, name: &'static str) -> Self {
        Self { handler: Handler::new(index), name }
    }
}

/// A method that a TSMP stream may call.
#[diagnostic::on_unimplemented(
    message = "this method cannot be sent through TSMP",
    label = "not a TSMP call",
    note = "mark it `#[trans_rpc]`"
)]
pub trait IntoTransRpc {
    /// Its name on the wire.
    fn wire_name(self) -> &'static str;
}

#[diagnostic::do_not_recommend]
impl<C> IntoTransRpc for TransRpc<C> {
    fn wire_name(self) -> &'static str {
        self.name
    }
}

#[diagnostic::do_not_recommend]
impl<C: Class> IntoHandler for TransRpc<C> {
    type Class = C;

    fn id(self) -> MethodId {
        self.handler.id
    }
}

/// Names a method that events cannot call, so that trying gets an error that says why.
pub struct OrdinaryMethod;

/// Something that a behaviour of class `C` announces to its subscribers, on the same client.
pub struct Event<C> {
    name: &'static str,
    class: PhantomData<fn() -> C>,
}

impl<C> Event<C> {
    /// Declares an event. Two events of one behaviour that have the same name are the same event.
    pub const fn new(name: &'static str) -> Self {
        Self { name, class: PhantomData }
    }

    /// The name that it was declared with.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

// Deriving these would ask the same of the parameters.
macro_rules! copy {
    ($($name:ident<$($param:ident),*>),*) => {$(
        impl<$($param),*> Clone for $name<$($param),*> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($param),*> Copy for $name<$($param),*> {}
    )*};
}

copy!(Handler<C>, Callable<C, A>, TransRpc<C>, Event<C>);

/// A method that can be called with no arguments.
#[diagnostic::on_unimplemented(
    message = "this is not a handler",
    label = "expected a method such as `Self::on_done`",
    note = "a handler is a `&mut self` method in `#[methods]` with no parameters and no result; closures cannot be exported to Udon"
)]
pub trait IntoHandler {
    /// The class that declares the method.
    type Class: Class;

    /// The method's place in that class's dispatch table.
    fn id(self) -> MethodId;
}

#[diagnostic::do_not_recommend]
impl<C: Class> IntoHandler for Handler<C> {
    type Class = C;

    fn id(self) -> MethodId {
        self.id
    }
}

#[diagnostic::do_not_recommend]
impl<C: Class> IntoHandler for Callable<C, ()> {
    type Class = C;

    fn id(self) -> MethodId {
        self.id
    }
}

/// A method that other players may call.
#[diagnostic::on_unimplemented(
    message = "this method cannot be sent over the network",
    label = "not network callable",
    note = "make it `pub` and mark it `#[network_callable]`"
)]
pub trait IntoCallable {
    /// The class that declares the method.
    type Class: Class;

    /// Its parameters, as a tuple.
    type Arguments;

    /// The method itself.
    fn callable(self) -> Callable<Self::Class, Self::Arguments>;
}

#[diagnostic::do_not_recommend]
impl<C: Class, A> IntoCallable for Callable<C, A> {
    type Class = C;
    type Arguments = A;

    fn callable(self) -> Self {
        self
    }
}

/// A method of one particular behaviour. `self.callback(Self::method)` makes one, and
/// `self.invoke(callback)` calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Callback {
    #[doc(hidden)]
    pub component: ComponentId,
    #[doc(hidden)]
    pub method: MethodId,
}

/// Who runs a network event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Everyone. The sender runs it before `send` returns.
    All,
    /// Everyone but the sender.
    Others,
    /// The owner of the behaviour's object, who may be the sender.
    Owner,
    /// The sender alone.
    #[doc(alias = "Self")]
    Local,
}

/// The arguments of a network event on their way. They never leave the process, so they keep their
/// Rust types and are only measured.
pub trait Payload: Any + Send + Sync {
    /// Their size on the wire, or `None` if Udon cannot hold one of them.
    fn bytes(&self) -> Option<u32>;

    /// A copy of each.
    fn values(&self) -> Vec<Value>;
}

/// Makes a callable's arguments of values that have its parameters' types.
pub(crate) type Assemble = fn(&[Value]) -> Arc<dyn Payload>;

/// A tuple of up to eight syncable values.
pub trait Arguments {
    /// `Self`. Naming it apart keeps a wrong parameter type to one error, at the method.
    type Tuple;

    #[doc(hidden)]
    fn pack(tuple: Self::Tuple) -> Arc<dyn Payload>;

    #[doc(hidden)]
    fn types(classes: &ClassIds) -> Vec<Type>;

    #[doc(hidden)]
    fn assemble(values: &[Value]) -> Arc<dyn Payload>;
}

macro_rules! tuples {
    ($(($($param:ident $index:tt),*))*) => {$(
        impl<$($param: Syncable),*> Arguments for ($($param,)*) {
            type Tuple = Self;

            fn pack(tuple: Self) -> Arc<dyn Payload> {
                Arc::new(tuple)
            }

            fn types(_classes: &ClassIds) -> Vec<Type> {
                vec![$($param::ty(_classes)),*]
            }

            fn assemble(_values: &[Value]) -> Arc<dyn Payload> {
                Arc::new(($($param::from_value(&_values[$index]),)*))
            }
        }

        impl<$($param: Syncable),*> Payload for ($($param,)*) {
            fn bytes(&self) -> Option<u32> {
                Some(0_u32$(.saturating_add(self.$index.event_bytes()?))*)
            }

            fn values(&self) -> Vec<Value> {
                vec![$(self.$index.to_value()),*]
            }
        }
    )*};
}

tuples! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
