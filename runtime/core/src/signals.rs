//! Calls by name: now, later, or on other clients.

use crate::method::{IntoCallable, IntoHandler};
use crate::tape::{Crossing, Taped};
use crate::{
    Callback, Class, Client, ComponentId, Delay, Extends, Open, Read, Request, Target, Value, Write,
};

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
    #[track_caller]
    pub fn invoke(&mut self, callback: Callback)
    where
        B: Write,
    {
        let call = self.client.cross("SendCustomEvent", callback, |method| method);
        self.client.get().invoke(callback, &());
        call.end(|| ().taped());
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
        let seconds = ms as f32 / 1_000.0;
        let call = self.client.cross("SendCustomEventDelayedSeconds", callback, |method| {
            format!("{method},{}", seconds.taped())
        });
        self.client
            .get()
            .request(Request::Later(callback, Delay::Millis(ms.max(0).unsigned_abs())));
        call.end(|| ().taped());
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
        let call = self
            .client
            .cross("SendCustomEventDelayedFrames", callback, |method| format!("{method},{frames}"));
        self.client
            .get()
            .request(Request::Later(callback, Delay::Frames(frames.max(1).unsigned_abs())));
        call.end(|| ().taped());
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
        let payload = (method.pack)(arguments);
        let call = self.client.cross("SendCustomNetworkEvent", callback, |method| {
            format!("{},{method},[{}]", target as u8, self.client.taped_arguments(&*payload))
        });
        self.client.get().send(target, callback, payload);
        call.end(|| ().taped());
    }

    /// How many calls of `method` on this behaviour are waiting to leave this client.
    #[doc(alias = "GetQueuedEvents")]
    #[track_caller]
    pub fn queued_calls<M: IntoCallable>(&self, method: M) -> i32
    where
        C: Extends<M::Class>,
    {
        let callback = Callback { component: ComponentId(self.id), method: method.callable().id };
        let call = self.client.cross("GetQueuedEvents", callback, |method| {
            format!("{},{method}", self.this().taped())
        });
        let count = self.client.session.queued.get(&callback).copied().unwrap_or(0);
        call.end(|| count.taped());
        count
    }
}

impl Client {
    /// Tapes a call of a member that takes a method's name.
    #[inline]
    #[track_caller]
    fn cross(
        &self,
        member: &str,
        callback: Callback,
        arguments: impl FnOnce(String) -> String,
    ) -> Crossing {
        Crossing::begin(member, callback.component.0, || {
            arguments(self.taped(&Value::Callback(callback)))
        })
    }
}
