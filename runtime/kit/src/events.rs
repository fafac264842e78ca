//! The typed face of a behaviour's subscriptions. It names the class of the caller, which a method
//! in a `#[methods]` block cannot, and adds nothing at run time.

use crate::{Behaviour, TsBehaviour};
use sanuki_core::{Class, Event, Extends, IntoHandler, IsInside, Link, Mut, Open, Read, Write};

impl<C: Class, V> TsBehaviour<Mut<'_, C, V>> {
    /// Has `handler` called on this behaviour whenever `emitter` emits `event` on this client.
    ///
    /// Subscribing twice gives two calls. There is no unsubscribing.
    #[doc(alias = "TsSubscribe")]
    #[track_caller]
    pub fn subscribe<T, E, H>(&mut self, emitter: Link<T>, event: Event<E>, handler: H)
    where
        T: Class + Extends<E> + Extends<Behaviour>,
        H: IntoHandler,
        C: Extends<H::Class>,
    {
        let listener = self.callback(handler);
        self.at(emitter.upcast::<Behaviour>()).ts_subscribe(event.name(), listener);
    }
}

impl<B: Read, C: Class, V> TsBehaviour<Open<B, C, V>> {
    /// Calls this behaviour's subscribers to `event` now, oldest first.
    #[doc(alias = "TsEmit")]
    pub fn emit<E>(&mut self, event: Event<E>)
    where
        B: Write,
        V: IsInside,
        C: Extends<E>,
    {
        self.ts_emit(event.name());
    }
}
