//! Calls by name: now, later, or on other clients.

use crate::method::{IntoCallable, IntoHandler};
use crate::{
    Callback, Class, Client, ComponentId, Delay, Extends, Open, Outgoing, Payload, Read, Request,
    Target, Write,
};
use sanuki_schema::limits::MAX_EVENT_BYTES;
use std::sync::Arc;

impl<B: Read, C: Class, V> Open<B, C, V> {
    /// Binds a handler to this behaviour, for another to [`invoke`](Self::invoke).
    pub fn callback<H: IntoHandler>(&self, handler: H) -> Callback
    where
        C: Extends<H::Class>,
    {
        Callback { component: ComponentId(self.id), method: handler.id() }
    }

    /// Calls a handler now. If it faults, the caller carries on.
    #[doc(alias = "SendCustomEvent")]
    pub fn invoke(&mut self, callback: Callback)
    where
        B: Write,
    {
        self.client.get().invoke(callback, &());
    }

    /// Calls a handler of this behaviour once `ms` milliseconds have passed, and never before this
    /// call returns. The call cannot be cancelled, and happens even if the object is inactive.
    #[doc(alias = "SendCustomEventDelayedSeconds")]
    #[track_caller]
    pub fn call_after<H: IntoHandler>(&mut self, ms: i32, handler: H)
    where
        B: Write,
        C: Extends<H::Class>,
    {
        let callback = self.callback(handler);
        self.client
            .get()
            .request(Request::Later(callback, Delay::Millis(ms.max(0).unsigned_abs())));
    }

    /// Calls a handler of this behaviour after `frames` frames, at least one.
    #[doc(alias = "SendCustomEventDelayedFrames")]
    #[track_caller]
    pub fn call_after_frames<H: IntoHandler>(&mut self, frames: i32, handler: H)
    where
        B: Write,
        C: Extends<H::Class>,
    {
        let callback = self.callback(handler);
        self.client
            .get()
            .request(Request::Later(callback, Delay::Frames(frames.max(1).unsigned_abs())));
    }

    /// Calls a `#[network_callable]` method of this behaviour on other clients. `arguments` is a
    /// tuple: `()`, `(one,)`, `(one, two)`.
    ///
    /// If the sender is a target, its own copy runs before this returns, whatever the rate limit.
    /// Arguments over 16,384 bytes are a fault.
    #[doc(alias = "SendCustomNetworkEvent")]
    #[track_caller]
    pub fn send<M: IntoCallable>(&mut self, target: Target, method: M, arguments: M::Arguments)
    where
        B: Write,
        C: Extends<M::Class>,
    {
        let method = method.callable();
        let callback = Callback { component: ComponentId(self.id), method: method.id };
        self.client.get().send(target, callback, (method.pack)(arguments));
    }

    /// How many calls of `method` on this behaviour are waiting to leave this client.
    #[doc(alias = "GetQueuedEvents")]
    pub fn queued_calls<M: IntoCallable>(&self, method: M) -> i32
    where
        C: Extends<M::Class>,
    {
        let callback = Callback { component: ComponentId(self.id), method: method.callable().id };
        self.client.session.queued.get(&callback).copied().unwrap_or(0)
    }
}

impl Client {
    #[track_caller]
    fn send(&mut self, target: Target, callback: Callback, payload: Arc<dyn Payload>) {
        let Some(bytes) = payload.bytes() else {
            panic!("sent a `char` beyond U+FFFF, which Udon cannot hold; send a `String`");
        };
        assert!(
            bytes <= MAX_EVENT_BYTES,
            "sent {bytes} bytes of arguments, and an event holds {MAX_EVENT_BYTES}"
        );

        let owner = self.session.owner(self.scene[callback.component].object);
        let runs_here = match target {
            Target::All | Target::Local => true,
            Target::Others => false,
            Target::Owner => owner == self.session.local,
        };
        // An object made while running is on no other client.
        let is_shared = self.scene[callback.component].object.index() < self.session.owners.len();
        let leaves = is_shared && (target == Target::All || !runs_here);
        let inline = runs_here.then(|| Arc::clone(&payload));
        let mut outgoing = leaves.then(|| Outgoing {
            callback,
            payload,
            bytes,
            owner: (target == Target::Owner).then_some(owner),
        });

        if !self.session.queues_after_inline_call {
            self.queue(outgoing.take());
        }
        if let Some(payload) = inline {
            let caller = self.session.calling.unwrap_or(self.session.local);
            self.receive(caller, callback, &*payload);
        }
        self.queue(outgoing);
    }

    #[track_caller]
    fn queue(&mut self, outgoing: Option<Outgoing>) {
        if let Some(outgoing) = outgoing {
            *self.session.queued.entry(outgoing.callback).or_default() += 1;
            self.request(Request::Send(outgoing));
        }
    }
}
