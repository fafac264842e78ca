//! The link from a client to the relay, and the allowance that state and events share.

use super::Node;
use crate::Point;
use crate::agenda::NEVER;
use crate::context::Context;
use crate::message::{Due, RelayDue, Up};
use sanuki_core::Micros;

pub(super) struct Uplink {
    latency: Micros,
    /// In bytes a second.
    allowance: u64,
    /// When the bytes sent so far will have been paid for.
    paid_at: Micros,
    last_control: Micros,
    /// The latest arrival on any stream, of what has left the client.
    last_of_all: Micros,
}

impl Uplink {
    pub(super) fn new(cx: &mut Context) -> Self {
        let allowance = cx.dice.within_downward(Point::Allowance, cx.profile.allowance);
        Self {
            latency: cx.dice.within(Point::Latency, cx.profile.latency),
            allowance: allowance
                .saturating_sub(cx.dice.within(Point::Background, cx.profile.background))
                .max(1),
            paid_at: 0,
            last_control: 0,
            last_of_all: 0,
        }
    }

    /// How long the allowance takes to cover this many bytes.
    #[inline]
    pub(super) fn cost(&self, bytes: u32) -> Micros {
        u64::from(bytes) * 1_000_000 / self.allowance
    }

    /// From when there is room to send.
    #[inline]
    fn open_at(&self, cx: &Context) -> Micros {
        self.paid_at.saturating_sub(cx.profile.burst)
    }

    #[inline]
    pub(super) fn has_room(&self, cx: &Context) -> bool {
        self.open_at(cx) <= cx.now
    }
}

impl Node {
    /// The last step of a frame. Events and snapshots take turns, so that neither starves the other.
    #[inline]
    pub(super) fn send(&mut self, cx: &mut Context) {
        if self.events.is_empty() && self.captures.next_time() > cx.now {
            self.client.session.clogged = !self.uplink.has_room(cx);
            return;
        }
        self.send_continuous(cx);
        // With room to spare an event goes first, as it usually does.
        self.captures.went_last |= !self.client.session.clogged;
        while self.uplink.has_room(cx) {
            let (event_at, capture_at) =
                (self.events.next_time(cx.now), self.captures.next_manual());
            let is_events_turn =
                event_at <= cx.now && (capture_at > cx.now || self.captures.went_last);
            if is_events_turn {
                self.send_next_event(cx);
            } else if capture_at <= cx.now {
                self.send_next_capture(cx);
            } else {
                break;
            }
            self.captures.went_last = !is_events_turn;
        }
        self.client.session.clogged = !self.uplink.has_room(cx);
        if self.client.session.clogged {
            self.report_clogged_captures(cx);
        }
    }

    /// When `send` next has something to do.
    #[inline]
    pub(super) fn next_send(&mut self, cx: &Context) -> Micros {
        let wanted = self.events.next_time(cx.now).min(self.captures.next_manual());
        // A clogged client runs a frame when it has room again, if only to clear the flag.
        let wanted = if self.client.session.clogged { 0 } else { wanted };
        let possible = if wanted == NEVER { NEVER } else { wanted.max(self.uplink.open_at(cx)) };
        possible.min(self.captures.next_continuous)
    }

    /// Sends a message that counts against the allowance, on a stream whose last message arrives at
    /// `last`, and returns its own arrival. One too large for the burst leaves bit by bit.
    #[inline]
    pub(super) fn send_data(
        &mut self,
        cx: &mut Context,
        bytes: u32,
        last: Micros,
        message: Up,
    ) -> Micros {
        self.traffic.bytes_sent += u64::from(bytes);
        self.uplink.paid_at = self.uplink.paid_at.max(cx.now) + self.uplink.cost(bytes);
        let sent_at = self.uplink.open_at(cx).max(cx.now);
        let arrival = (sent_at + cx.transit(self.uplink.latency)).max(last);
        if sent_at == cx.now {
            self.uplink.last_of_all = self.uplink.last_of_all.max(arrival);
        }
        cx.agenda.add(arrival, Due::Relay(RelayDue::Message { from: self.seat, sent_at, message }));
        arrival
    }

    pub(super) fn send_control(&mut self, cx: &mut Context, message: Up) -> Micros {
        let delay = cx.transit(self.uplink.latency);
        self.send_control_after(cx, delay, message)
    }

    pub(super) fn send_control_after(
        &mut self,
        cx: &mut Context,
        delay: Micros,
        message: Up,
    ) -> Micros {
        self.uplink.last_control = self.uplink.last_control.max(cx.now + delay);
        cx.agenda.add(
            self.uplink.last_control,
            Due::Relay(RelayDue::Message { from: self.seat, sent_at: cx.now, message }),
        );
        self.uplink.last_control
    }

    /// Sends a message that reaches the relay after everything else that has left.
    pub(super) fn send_last(&mut self, cx: &mut Context, wait: Micros, message: Up) {
        self.uplink.last_control =
            self.uplink.last_control.max(self.uplink.last_of_all).max(cx.now + wait);
        self.send_control(cx, message);
    }
}
