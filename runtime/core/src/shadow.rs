//! The end of every shadow's `Deref` chain.
//!
//! `TsTimer<R>` derefs to `TsProcess<R>`, and so on through the ancestors, to `R`. That is an
//! [`Open`], which derefs to the fields of the class whose method is running.

use crate::client::calls::Call;
use crate::{Class, Client, ComponentId, Effect, Link};
use sanuki_schema::ClassKind;
use std::any::Any;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// An opened link: a borrow `B` of the client and the number of an instance of `C`.
///
/// `V` is [`Inside`] for `self` and `self.base()`, and [`Outside`] for every other behaviour.
pub struct Open<B, C, V> {
    pub(crate) client: B,
    pub(crate) id: u32,
    /// How many levels of the instance's class may override a hook. Only `base()` lowers it.
    levels: u8,
    marker: PhantomData<fn() -> (C, V)>,
}

/// An opened link that may change things and run other behaviours.
pub type Mut<'a, C, V = Inside> = Open<&'a mut Client, C, V>;

/// An opened link that may only look.
pub type Ref<'a, C, V = Inside> = Open<&'a Client, C, V>;

/// Another behaviour's methods and public fields, as `&mut self` methods see them.
pub type ShadowMut<'a, C> = <C as Class>::Shadow<Mut<'a, C, Outside>>;

/// Another behaviour's `&self` methods and public fields.
pub type ShadowRef<'a, C> = <C as Class>::Shadow<Ref<'a, C, Outside>>;

/// The receiver of a `&mut self` method, with its class erased.
pub type MutSelf<'a> = Mut<'a, ()>;

/// The receiver of a `&self` method, with its class erased.
pub type RefSelf<'a> = Ref<'a, ()>;

/// Marks the shadow of `self`, which may call hooks and protected methods.
pub enum Inside {}

/// Marks the shadow of another behaviour.
pub enum Outside {}

/// Holds for [`Inside`] alone.
#[diagnostic::on_unimplemented(
    message = "this method is protected",
    label = "only its own class and subclasses may call it, on `self`",
    note = "to call it from outside, declare it `pub`, without `#[protected]`; an override is as visible as its hook",
    note = "a test raises Udon's events through the simulator, as in `sim.interact(player, object)`"
)]
pub trait IsInside {}

#[diagnostic::do_not_recommend]
impl IsInside for Inside {}

/// A borrow of the client.
pub trait Read: Deref<Target = Client> {}

impl Read for &Client {}
impl Read for &mut Client {}

/// A mutable borrow of the client.
#[diagnostic::on_unimplemented(
    message = "a `&self` method cannot call a `&mut self` one",
    label = "this takes `&mut self`",
    note = "change the calling method to take `&mut self`; in a test, use `sim.call` instead of `sim.read`"
)]
pub trait Write: Read {
    #[doc(hidden)]
    fn get(&mut self) -> &mut Client;
}

#[diagnostic::do_not_recommend]
impl Write for &mut Client {
    #[inline]
    fn get(&mut self) -> &mut Client {
        self
    }
}

impl<B, C, V> Open<B, C, V> {
    pub(crate) fn new(client: B, id: u32) -> Self {
        Self { client, id, levels: u8::MAX, marker: PhantomData }
    }

    /// The link to this behaviour, to hand to others.
    pub fn this(&self) -> Link<C> {
        Link::from_id(self.id)
    }
}

impl<C: Class, V> Mut<'_, C, V> {
    /// Opens a link. Faults if it is unset or its target has been destroyed.
    #[track_caller]
    pub fn at<T: Class>(&mut self, link: Link<T>) -> ShadowMut<'_, T> {
        self.client.open_mut(link)
    }
}

impl<B: Read, C: Class, V> Open<B, C, V> {
    /// Opens a link only to look, so that `self` can be read meanwhile.
    #[track_caller]
    pub fn peek<T: Class>(&self, link: Link<T>) -> ShadowRef<'_, T> {
        self.client.open(link)
    }
}

impl<C: Class, V> Ref<'_, C, V> {
    /// Opens a link. Faults if it is unset or its target has been destroyed.
    #[track_caller]
    pub fn at<T: Class>(&self, link: Link<T>) -> ShadowRef<'_, T> {
        self.client.open(link)
    }
}

impl<C: Class> Mut<'_, C> {
    /// This behaviour as its base class, whose hooks ignore this class's overrides.
    pub fn base(&mut self) -> <C::Base as Class>::Shadow<Mut<'_, C::Base>> {
        C::Base::shadow(Open { levels: C::Base::LEVELS, ..Open::new(&mut *self.client, self.id) })
    }
}

impl<C: Class> Ref<'_, C> {
    /// This behaviour as its base class, whose hooks ignore this class's overrides.
    pub fn base(&self) -> <C::Base as Class>::Shadow<Ref<'_, C::Base>> {
        C::Base::shadow(Open { levels: C::Base::LEVELS, ..Open::new(self.client, self.id) })
    }
}

impl<B: Read, C: Class, V> Deref for Open<B, C, V> {
    type Target = C;

    fn deref(&self) -> &C {
        self.__state()
    }
}

impl<C: Class, V> DerefMut for Mut<'_, C, V> {
    fn deref_mut(&mut self) -> &mut C {
        self.__state_mut()
    }
}

/// The client behind a shadow. Stand-ins in `#[external]` blocks have this in scope; behaviours
/// should not, since Udon has no such thing.
pub trait Host<B> {
    /// The client that runs this code.
    fn client(&self) -> &Client;

    /// The same, to change it or to run behaviours.
    fn client_mut(&mut self) -> &mut Client
    where
        B: Write;
}

impl<B: Read, C, V> Host<B> for Open<B, C, V> {
    fn client(&self) -> &Client {
        &self.client
    }

    fn client_mut(&mut self) -> &mut Client
    where
        B: Write,
    {
        self.client.get()
    }
}

// What generated shims are made of. `D` is the class that declares the method being called. Each is
// hidden by itself, since rust-analyzer offers the methods of a hidden block.
impl<B: Read, C, V> Open<B, C, V> {
    #[doc(hidden)]
    pub fn __state<D: Class>(&self) -> &D {
        self.client.state(ComponentId(self.id))
    }

    #[track_caller]
    #[doc(hidden)]
    pub fn __record<T: 'static>(&self, member: &'static str, arguments: &[&dyn Debug]) -> Option<T>
    where
        C: Class,
    {
        self.client.record(Effect::new(self.this(), member, arguments))
    }

    #[track_caller]
    #[doc(hidden)]
    pub fn __ask<T: 'static>(&self, member: &'static str, arguments: &[&dyn Debug]) -> T
    where
        C: Class,
    {
        self.client.ask(Effect::new(self.this(), member, arguments))
    }

    #[doc(hidden)]
    pub fn __erase(&self) -> RefSelf<'_> {
        Open::new(&*self.client, self.id)
    }

    #[track_caller]
    #[doc(hidden)]
    pub fn __enter<D: Class>(&self, name: &'static str) -> Call<D::Shadow<Ref<'_, D>>> {
        Call::new::<D>(name, self.id, D::shadow(Open::new(&*self.client, self.id)))
    }

    #[doc(hidden)]
    pub fn __hook<D: Class, F: Any + Copy>(&self, index: usize) -> F {
        let hook =
            self.client.scene[ComponentId(self.id)].class.hook(self.levels, D::LEVELS - 1, index);
        *hook.downcast_ref().expect("an override has its hook's signature")
    }

    #[doc(hidden)]
    pub fn __id(&self) -> u32 {
        self.id
    }
}

impl<B: Write, C, V> Open<B, C, V> {
    #[doc(hidden)]
    pub fn __state_mut<D: Class>(&mut self) -> &mut D {
        self.client.get().state_mut(ComponentId(self.id))
    }

    #[doc(hidden)]
    pub fn __erase_mut(&mut self) -> MutSelf<'_> {
        Open::new(self.client.get(), self.id)
    }

    #[doc(hidden)]
    pub fn __open_mut<D: Class>(&mut self) -> D::Shadow<Mut<'_, D>> {
        D::shadow(Open::new(self.client.get(), self.id))
    }

    #[track_caller]
    #[doc(hidden)]
    pub fn __enter_mut<D: Class>(&mut self, name: &'static str) -> Call<D::Shadow<Mut<'_, D>>> {
        if matches!(D::KIND, ClassKind::Behaviour) {
            self.client.expect_running(ComponentId(self.id));
        }
        Call::new::<D>(name, self.id, self.__open_mut::<D>())
    }
}
