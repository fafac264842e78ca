//! When each object's snapshot is taken.

use super::Node;
use crate::agenda::{Agenda, NEVER};
use crate::context::Context;
use crate::explore::Moment;
use crate::{Point, Quirk};
use sanuki_core::tables::limits::{MAX_CONTINUOUS_BYTES, MAX_MANUAL_BYTES};
use sanuki_core::{Micros, ObjectId};
use sanuki_engine::SerializationResult;
use std::collections::VecDeque;

const SHORTEST_GAP: Micros = 100_000;
/// An object that has waited this long for bandwidth goes next, whatever is in view.
const LONGEST_PASSING_OVER: Micros = 5_000_000;

/// Where an object's `request_serialization` stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Request {
    #[default]
    None,
    /// It falls due then. An entry in the queue with any other time is left from one that lapsed.
    Due(Micros),
    AwaitsActivation,
}

pub(super) struct Captures {
    requested: Agenda<ObjectId>,
    /// Those that are due and wait for bandwidth, oldest first.
    waiting: VecDeque<(Micros, ObjectId)>,
    /// Those that fell due by then have been told that they are clogged.
    reported_until: Micros,
    gap_percent: u64,
    /// Whether a snapshot was sent more recently than an event.
    pub(super) went_last: bool,
    pub(super) continuous_period: Micros,
    pub(super) next_continuous: Micros,
}

impl Captures {
    pub(super) fn new(cx: &mut Context) -> Self {
        let continuous_period =
            cx.dice.within(Point::ContinuousPeriod, cx.profile.continuous_period).max(1);
        let has_continuous = !cx.layout.continuous.is_empty();
        Self {
            requested: Agenda::default(),
            waiting: VecDeque::new(),
            reported_until: 0,
            gap_percent: cx.dice.within(Point::SendGap, cx.profile.send_gap_percent),
            went_last: true,
            continuous_period,
            next_continuous: if has_continuous {
                cx.now + cx.dice.pick(Point::ContinuousPhase, continuous_period)
            } else {
                NEVER
            },
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.next_manual() == NEVER
    }

    #[inline]
    pub(super) fn next_manual(&self) -> Micros {
        self.waiting.front().map_or(self.requested.next_time(), |(due, _)| *due)
    }

    #[inline]
    pub(super) fn next_time(&self) -> Micros {
        self.next_manual().min(self.next_continuous)
    }

    fn line_up(&mut self, now: Micros) {
        self.waiting.extend(std::iter::from_fn(|| self.requested.take_due(now)));
    }
}

impl Node {
    pub(super) fn request_capture(&mut self, cx: &mut Context, object: ObjectId) {
        if !cx.layout.is_manual(object) || matches!(self.net_state(object).request, Request::Due(_))
        {
            return;
        }
        if self.client.scene[object].active {
            cx.mark(Moment::Snapshot, self.id);
            let wait = cx.dice.within(Point::CaptureWait, cx.profile.capture_wait);
            self.capture_at(cx.now + wait, object);
        } else if cx.rules.inactive_request_waits {
            self.net_state(object).request = Request::AwaitsActivation;
        }
    }

    fn capture_at(&mut self, time: Micros, object: ObjectId) {
        let net_state = self.net_state(object);
        let due = time.max(net_state.next_capture_at);
        net_state.request = Request::Due(due);
        self.captures.requested.add(due, object);
    }

    pub(super) fn drop_request(&mut self, object: ObjectId) {
        if let Some(net_state) = self.net_states.get_mut(&object) {
            net_state.request = Request::None;
        }
    }

    /// Puts a pending request off when its object is switched off, and takes it up again.
    pub(super) fn follow_activity(&mut self, cx: &mut Context, object: ObjectId) {
        let Some(net_state) = self.net_states.get_mut(&object) else { return };
        if let (Request::Due(_), false) | (Request::AwaitsActivation, true) =
            (net_state.request, self.client.scene[object].active)
        {
            net_state.request = Request::None;
            self.request_capture(cx, object);
        }
    }

    pub(super) fn send_next_capture(&mut self, cx: &mut Context) {
        self.captures.line_up(cx.now);
        let waiting = &mut self.captures.waiting;
        let is_starving =
            waiting.front().is_some_and(|(due, _)| due + LONGEST_PASSING_OVER <= cx.now);
        let position = if is_starving { 0 } else { cx.dice.index(Point::SendOrder, waiting.len()) };
        let Some((due, object)) = waiting.remove(position) else { return };

        let net_state = self.net_state(object);
        if net_state.request != Request::Due(due) {
            return;
        }
        // A request made during the last capture was booked before that one's gap was known.
        if net_state.next_capture_at > cx.now {
            return self.capture_at(cx.now, object);
        }
        (net_state.request, net_state.next_capture_at) = (Request::None, cx.now + 1);
        let bytes = self.serialize(cx, object, MAX_MANUAL_BYTES);
        let gap = self.uplink.cost(bytes).max(SHORTEST_GAP) * self.captures.gap_percent / 100;
        self.net_state(object).next_capture_at = cx.now + gap.max(1);
    }

    pub(super) fn report_clogged_captures(&mut self, cx: &mut Context) {
        if !cx.rules.has(Quirk::CloggedSendsReportFailure) {
            return;
        }
        self.captures.line_up(cx.now);
        let reported_until = std::mem::replace(&mut self.captures.reported_until, cx.now);
        for (due, object) in self.captures.waiting.clone() {
            if due > reported_until && self.net_state(object).request == Request::Due(due) {
                self.report(cx, object, SerializationResult { success: false, byte_count: 0 });
            }
        }
    }

    pub(super) fn send_continuous(&mut self, cx: &mut Context) {
        let Some(late) = cx.now.checked_sub(self.captures.next_continuous) else { return };
        self.captures.next_continuous =
            cx.now + self.captures.continuous_period - late % self.captures.continuous_period;
        let count = cx.layout.continuous.len();
        // Starting anywhere keeps a clogged client from always failing the same objects.
        let first = cx.dice.index(Point::SendOrder, count);
        for position in 0..count {
            let object = cx.layout.continuous[(first + position) % count];
            if !self.client.session.owns(object) || !self.client.scene[object].active {
                continue;
            }
            if self.uplink.has_room(cx) {
                self.serialize(cx, object, MAX_CONTINUOUS_BYTES);
            } else {
                self.report(cx, object, SerializationResult { success: false, byte_count: 0 });
            }
        }
    }
}
