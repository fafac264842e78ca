//! A client's network events, going and coming.
//!
//! One that is sent first waits for its own method's rate, where other methods may pass it. It then joins
//! one line for the client's cap and allowance, which delay without reordering.

use super::Node;
use super::limiter::Limiter;
use crate::agenda::Agenda;
use crate::context::Context;
use crate::message::{Event, Up};
use crate::{Happening, Point};
use sanuki_core::{Callback, Link, Micros, Outgoing, World};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

const FRAGMENT_BYTES: u32 = 1_024;

pub(super) struct EventQueue {
    limiters: BTreeMap<Callback, Limiter>,
    rate_percent: u64,
    window_phase: Option<Micros>,
    over_rate: Agenda<Outgoing>,
    line: VecDeque<Outgoing>,
    cap: Limiter,
    /// When the cap lets the first in line go, once that has been booked.
    front_leaves_at: Option<Micros>,
    last_arrival: Micros,
}

fn fragments(call: &Outgoing) -> u32 {
    call.bytes.div_ceil(FRAGMENT_BYTES).max(1)
}

/// The object's path and the method's name.
pub(crate) fn describe(world: &World, callback: Callback) -> (String, &'static str) {
    let component = &world.template().scene[callback.component];
    (world.path(component.object).to_owned(), &component.class.method(callback.method).name)
}

impl EventQueue {
    pub(super) fn new(cx: &mut Context) -> Self {
        let window_phase =
            cx.rules.rates_use_windows.then(|| cx.dice.pick(Point::WindowPhase, 1_000_000));
        Self {
            limiters: BTreeMap::new(),
            rate_percent: cx.dice.within_downward(Point::RateShortfall, cx.profile.rate_percent),
            window_phase,
            over_rate: Agenda::default(),
            line: VecDeque::new(),
            cap: Limiter::new(
                cx.dice.within_downward(Point::EventCap, cx.profile.event_cap),
                window_phase,
            ),
            front_leaves_at: None,
            last_arrival: 0,
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.line.is_empty() && self.over_rate.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.line.len() + self.over_rate.len()
    }

    /// Time asleep earns no turns.
    pub(super) fn postpone(&mut self, by: Micros) {
        self.over_rate.reschedule(|at, _| Some(at + by));
        self.limiters.values_mut().for_each(|limiter| limiter.postpone(by));
    }

    /// When the next event may leave, if there is room. Moves those whose turn has come into line.
    #[inline]
    pub(super) fn next_time(&mut self, now: Micros) -> Micros {
        while let Some((_, call)) = self.over_rate.take_due(now) {
            self.line.push_back(call);
        }
        match self.line.front() {
            Some(call) => *self
                .front_leaves_at
                .get_or_insert_with(|| self.cap.book(now, fragments(call).into())),
            None => self.over_rate.next_time(),
        }
    }
}

impl Node {
    pub(super) fn queue_event(&mut self, cx: &Context, call: Outgoing) {
        let queue = &mut self.events;
        let limiter = queue.limiters.entry(call.callback).or_insert_with(|| {
            let method =
                self.client.scene[call.callback.component].class.method(call.callback.method);
            let rate = method.callable.as_ref().expect("only a callable can be sent").rate;
            Limiter::new((u64::from(rate) * queue.rate_percent).div_ceil(100), queue.window_phase)
        });
        let turn = limiter.book(cx.now, fragments(&call).into());
        if turn == cx.now && queue.over_rate.is_empty() {
            queue.line.push_back(call);
        } else {
            queue.over_rate.add(turn, call);
        }
    }

    pub(super) fn send_next_event(&mut self, cx: &mut Context) {
        let Some(call) = self.events.line.pop_front() else { return };
        self.events.front_leaves_at = None;
        self.client.dequeue(&call);
        self.traffic.events_sent += 1;
        cx.trace(self.id, |world| {
            let (object, method) = describe(world, call.callback);
            Happening::SentEvent { object, method, arguments: call.payload.values() }
        });
        let bytes = call.bytes + fragments(&call) * cx.profile.event_header;
        let step = cx.annotate(|step| step.bytes = bytes);
        let event = Up::Event(Rc::new(Event { sender: self.id, call, step }));
        self.events.last_arrival = self.send_data(cx, bytes, self.events.last_arrival, event);
    }

    #[inline]
    pub(super) fn run_event(&mut self, cx: &mut Context, Event { sender, call, step }: &Event) {
        self.traffic.events_received += 1;
        cx.trace(self.id, |world| {
            let (object, method) = describe(world, call.callback);
            Happening::ReceivedEvent { from: Link::from_id(sender.0), object, method }
        });
        cx.annotate(|own| own.cause = Some(*step));
        self.client.receive(*sender, call.callback, &*call.payload);
        self.collect(cx);
    }
}
