//! The frame loop. A frame is run only if something is due in it.

use super::{Node, Presence};
use crate::agenda::NEVER;
use crate::context::Context;
use crate::layout::Broadcast;
use crate::message::Due;
use crate::relay::Relay;
use crate::{Point, Span};
use sanuki_core::{Callback, Clock, ComponentId, Micros};
use sanuki_engine::lifecycle::Events;
use std::ops::Range;

/// Unity's default `Time.maximumDeltaTime`.
const LONGEST_DELTA: Micros = 333_333;

pub(super) struct Frames {
    pub(super) length: Micros,
    /// The last frame that was run, which also fixes when the others fall.
    last: Micros,
    booked: Micros,
    /// The next time that the client freezes.
    hitch: Range<Micros>,
    /// Whether a behaviour wants every frame.
    ticking: bool,
    /// Game time not yet spent on fixed updates.
    unstepped: Micros,
    /// What to add to the simulation's time to get the client's own.
    pub(super) clock_offset: i64,
    /// Kept for its allocation.
    due_calls: Vec<Callback>,
}

impl Frames {
    pub(super) fn new(cx: &mut Context) -> Self {
        const UPTIME: Span = Span::ms(10_000, 3_600_000);
        let length = cx.dice.within(Point::FrameLength, cx.profile.frame).max(1);
        Self {
            length,
            last: cx.now + cx.dice.pick(Point::FramePhase, length),
            booked: NEVER,
            hitch: cx.now..cx.now,
            ticking: false,
            unstepped: 0,

            clock_offset: cx.dice.within(Point::Uptime, UPTIME).cast_signed()
                - cx.now.cast_signed(),
            due_calls: Vec::new(),
        }
    }

    /// The first frame at or after `time` that has not been run.
    #[inline]
    fn first_from(&self, time: Micros) -> Micros {
        self.last + time.saturating_sub(self.last).div_ceil(self.length).max(1) * self.length
    }

    /// The frame that comes `count` after the one that `now` is in.
    pub(super) fn after(&self, now: Micros, count: u32) -> Micros {
        self.first_from(now + 1) + Micros::from(count - 1) * self.length
    }

    fn hitch_end(&mut self, cx: &mut Context) -> Option<Micros> {
        while self.hitch.end <= cx.now {
            // After a long idle spell only the last hitch could matter.
            let from = self.hitch.end.max(cx.now.saturating_sub(cx.profile.hitch_gap.most));
            let start = from
                + cx.dice.within_downward(Point::HitchGap, cx.profile.hitch_gap).max(self.length);
            self.hitch = start..start + cx.dice.within(Point::HitchLength, cx.profile.hitch);
        }
        self.hitch.contains(&cx.now).then_some(self.hitch.end)
    }
}

impl Node {
    /// Makes sure that the client runs the first frame at or after `time`.
    #[inline]
    pub(super) fn book_frame(&mut self, cx: &mut Context, time: Micros) {
        let time = time.max(cx.now);
        if time < self.frames.booked {
            let frame = self.frames.first_from(time);
            if frame < self.frames.booked {
                self.frames.booked = frame;
                cx.agenda.add(frame, Due::Frame(self.seat));
            }
        }
    }

    pub(crate) fn book_next_frame(&mut self, cx: &mut Context) {
        let is_busy = self.frames.ticking || self.has_chores() || !self.receiver.is_quiet();
        let next = if is_busy {
            cx.now
        } else {
            self.inbox
                .next_time()
                .min(self.delayed.next_time())
                .min(self.next_send(cx))
                .min(self.storage.due)
        };
        self.book_frame(cx, next);
    }

    pub(super) fn cancel_frame(&mut self) {
        self.frames.booked = NEVER;
    }

    #[inline]
    pub(crate) fn set_clock(&mut self, now: Micros) {
        self.client.session.clock.since_launch = now.wrapping_add_signed(self.frames.clock_offset);
    }

    /// One frame, in Unity's order: starts, the network, zones, fixed updates, updates and delayed calls,
    /// late updates; and last, destruction and what is to be sent.
    pub(crate) fn frame(&mut self, cx: &mut Context, relay: &Relay) {
        if self.frames.booked != cx.now {
            return;
        }
        self.frames.booked = NEVER;
        if let Some(end) = self.frames.hitch_end(cx) {
            return self.book_frame(cx, end);
        }
        let since_last = cx.now - std::mem::replace(&mut self.frames.last, cx.now);
        self.client.session.clock.delta =
            if self.frames.ticking { since_last.min(LONGEST_DELTA) } else { self.frames.length };
        self.set_clock(cx.now);
        self.traffic.frames += 1;

        if self.presence == Presence::Loading {
            self.load(cx, relay);
        }
        if self.owes_starts() {
            self.start_switched(cx);
        }
        self.receive(cx, relay);
        if self.client.scene.has_moved {
            self.check_zones(cx);
        }
        if self.frames.ticking {
            self.fixed_updates(cx);
            self.update(cx, Broadcast::Update, |events| events.update());
        }
        self.run_delayed_calls(cx);
        if self.frames.ticking {
            self.update(cx, Broadcast::LateUpdate, |events| events.late_update());
            self.update(cx, Broadcast::PostLateUpdate, |events| events.post_late_update());
        }
        if self.has_chores() {
            self.finish_chores(cx);
        }
        if self.storage.due <= cx.now {
            self.send_save(cx);
        }
        self.send(cx);
        self.book_next_frame(cx);
    }

    pub(super) fn decide_whether_to_tick(&mut self) {
        let mut updaters =
            Broadcast::EVERY_FRAME.into_iter().flat_map(|step| self.listeners.of(step));
        self.frames.ticking = updaters.any(|&component| self.client.scene.is_on(component));
    }

    fn fixed_updates(&mut self, cx: &mut Context) {
        let delta = std::mem::replace(&mut self.client.session.clock.delta, Clock::FIXED_STEP);
        self.frames.unstepped += delta;
        while let Some(rest) = self.frames.unstepped.checked_sub(Clock::FIXED_STEP) {
            self.frames.unstepped = rest;
            self.update(cx, Broadcast::FixedUpdate, |events| events.fixed_update());
        }
        self.client.session.clock.delta = delta;
    }

    fn update(&mut self, cx: &mut Context, step: Broadcast, event: impl Fn(&mut Events<'_>)) {
        self.for_listeners(step, |node, component| {
            if node.client.scene.is_on(component) {
                node.raise(cx, component, &event);
            }
        });
    }

    /// Raises an event on every behaviour that has started, even if it has been switched off since.
    pub(super) fn broadcast(
        &mut self,
        cx: &mut Context,
        broadcast: Broadcast,
        event: impl Fn(&mut Events<'_>),
    ) {
        self.for_listeners(broadcast, |node, component| node.raise(cx, component, &event));
    }

    fn for_listeners(
        &mut self,
        broadcast: Broadcast,
        mut visit: impl FnMut(&mut Self, ComponentId),
    ) {
        let count = self.listeners.of(broadcast).len();
        for position in 0..count {
            let component =
                self.listeners.of(broadcast)[self.behaviour_order.source(position, count)];
            if self.client.scene[component].started {
                visit(self, component);
            }
        }
    }

    #[inline]
    fn run_delayed_calls(&mut self, cx: &mut Context) {
        if self.delayed.next_time() > cx.now {
            return;
        }
        // Taken first, so that a call which schedules another with no delay waits for the next frame.
        let mut due = std::mem::take(&mut self.frames.due_calls);
        due.extend(
            std::iter::from_fn(|| self.delayed.take_due(cx.now)).map(|(_, callback)| callback),
        );
        cx.dice.shuffle(Point::DelayedOrder, &mut due);
        for callback in due.drain(..) {
            self.client.invoke(callback, &());
            self.collect(cx);
        }
        self.frames.due_calls = due;
    }
}
