//! Decides where a network event runs, and counts those that wait to leave.

use crate::{Callback, Client, Outgoing, Payload, Request, Target, Value};
use sanuki_schema::limits::MAX_EVENT_BYTES;
use std::sync::Arc;

impl Client {
    /// Sends a network callable that no behaviour asked for, as a modified client can. The values
    /// must have its parameters' types.
    pub fn forge(&mut self, target: Target, callback: Callback, arguments: &[Value]) {
        if let Some(assemble) = self.scene[callback.component].class.assembler(callback.method) {
            self.send(target, callback, assemble(arguments));
        }
    }

    #[track_caller]
    pub(crate) fn send(&mut self, target: Target, callback: Callback, payload: Arc<dyn Payload>) {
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

    /// The backend calls this when an event that it was asked to send has left, or has been dropped.
    pub fn dequeue(&mut self, outgoing: &Outgoing) {
        self.session.queued.entry(outgoing.callback).and_modify(|queued| *queued -= 1);
    }
}
