//! One player's machine: a client, its connection and its frame loop.

mod apply;
mod capture;
mod control;
mod events;
mod frame;
mod glide;
mod inbox;
mod limiter;
mod presence;
mod scene;
mod serialize;
mod storage;
mod uplink;

pub(crate) use events::describe;
pub use presence::Presence;

use crate::agenda::{Agenda, NEVER};
use crate::choice::Reordering;
use crate::context::Context;
use crate::explore::Moment;
use crate::layout::Listeners;
use crate::message::Seat;
use crate::snapshot::Snapshot;
use crate::{Happening, LogLine, Point, Traffic};
use rustc_hash::FxHashMap;
use sanuki_core::{
    Callback, Client, ComponentId, Delay, Device, Effect, Link, Member, Micros, Note, ObjectId,
    Outgoing, PlayerId, Request, Value,
};
use sanuki_engine::lifecycle::{self, Events};
use sanuki_schema::limits::MAX_BACKLOG;
use std::collections::BTreeMap;
use std::{rc::Rc, sync::Arc};

pub(crate) struct Node {
    pub(crate) id: PlayerId,
    pub(crate) name: Arc<str>,
    pub(crate) presence: Presence,
    pub(crate) client: Client,
    pub(crate) traffic: Traffic,
    /// Kept along with the trace.
    pub(crate) effects: Vec<Effect>,
    pub(crate) asleep_since: Micros,
    /// Nothing that the client had not finished sending by then reaches the relay.
    pub(crate) closed_at: Micros,
    seat: Seat,
    founded_instance: bool,

    frames: frame::Frames,
    chores: scene::Chores,
    listeners: Listeners,
    behaviour_order: Reordering,
    delayed: Agenda<Callback>,

    inbox: inbox::Inbox,
    uplink: uplink::Uplink,
    events: events::EventQueue,
    captures: capture::Captures,
    receiver: apply::Receiver,
    storage: storage::Storage,
    /// Only objects that have been sent, received or claimed have an entry.
    /// Never iterated, since it has no order.
    net_states: FxHashMap<ObjectId, NetState>,
}

/// The network's state of one object on one client.
#[derive(Default)]
struct NetState {
    /// The newest snapshot that the copy is known to hold, as the relay numbers them.
    version: u64,
    times_applied: u64,
    /// Whether the client joined after a snapshot was sent, and has neither got one nor taken one.
    awaits_first: bool,
    /// The newest snapshot that came while the client owned the object, or had it inactive.
    set_aside: Option<Rc<Snapshot>>,
    /// Whose snapshot is the last on its way here, and when it arrives.
    incoming: (PlayerId, Micros),

    request: capture::Request,
    next_capture_at: Micros,
    last_sent: Option<Rc<[Value]>>,
    has_reported_failure: bool,
    /// When the last claim or snapshot reaches the relay.
    outgoing: Micros,
    /// Claims without a verdict. Until they have one, other news of the owner is out of date.
    open_claims: u32,
}

impl Node {
    pub(crate) fn new(
        cx: &mut Context,
        seat: Seat,
        member: &Member,
        founded_instance: bool,
    ) -> Self {
        let mut node = Self {
            id: member.id,
            name: Arc::clone(&member.name),
            presence: Presence::Loading,
            client: cx.world.template().clone(),
            traffic: Traffic::default(),
            effects: Vec::new(),
            chores: scene::Chores::default(),
            asleep_since: NEVER,
            closed_at: NEVER,
            seat,
            founded_instance,
            frames: frame::Frames::new(cx),
            listeners: cx.layout.listeners.clone(),
            behaviour_order: Reordering::draw(&mut cx.dice, Point::BehaviourOrder),
            delayed: Agenda::default(),
            inbox: inbox::Inbox::new(cx),
            uplink: uplink::Uplink::new(cx),
            events: events::EventQueue::new(cx),
            captures: capture::Captures::new(cx),
            receiver: apply::Receiver::new(cx),
            storage: storage::Storage::default(),
            net_states: FxHashMap::default(),
        };
        node.client.answers = cx.answers.clone();
        node.client.request_places = cx.record.details.as_ref().map(|_| Vec::new());
        node.client.device =
            Device::new(cx.dice.pick(Point::RandomSeed, u64::MAX) ^ u64::from(node.id.0));
        cx.trace(node.id, |_| Happening::Admitted);
        let loading = cx.dice.within(Point::Loading, cx.profile.loading);
        node.book_frame(cx, cx.now + loading);
        node
    }

    pub(crate) fn knows(&self, player: PlayerId) -> bool {
        self.client.session.member(player).is_some()
    }

    /// Whether it is loading, or is awake and still owed the instance's state.
    pub(crate) fn is_arriving(&self) -> bool {
        self.presence == Presence::Loading
            || (self.presence == Presence::Awake && !self.client.session.settled)
    }

    /// Whether nothing new is on its way in or out.
    pub(crate) fn is_quiet(&self) -> bool {
        match self.presence {
            Presence::Loading => false,
            Presence::Awake => {
                !self.chores.shares_avatar
                    && self.inbox.is_quiet()
                    && self.events.is_empty()
                    && self.captures.is_empty()
                    && self.is_storage_quiet()
                    && self.receiver.is_quiet()
            }
            Presence::Asleep | Presence::Gone => true,
        }
    }

    /// The events that wait to leave, and the delayed calls that wait to run.
    pub(crate) fn backlog(&self) -> [usize; 2] {
        [self.events.len(), self.delayed.len()]
    }

    pub(crate) fn last_delayed_time(&self) -> Micros {
        self.delayed.last_time()
    }

    /// The method that has the most of those calls waiting.
    pub(crate) fn most_delayed(&self) -> Option<Callback> {
        let mut counts = BTreeMap::<Callback, usize>::new();
        self.delayed.items().for_each(|callback| *counts.entry(*callback).or_default() += 1);
        counts.into_iter().max_by_key(|(_, count)| *count).map(|(callback, _)| callback)
    }

    /// Runs something on the client between frames.
    pub(crate) fn act<T>(&mut self, cx: &mut Context, action: impl FnOnce(&mut Client) -> T) -> T {
        self.set_clock(cx.now);
        let result = action(&mut self.client);
        self.collect(cx);
        self.book_next_frame(cx);
        result
    }

    fn raise(
        &mut self,
        cx: &mut Context,
        component: ComponentId,
        event: impl FnOnce(&mut Events<'_>),
    ) {
        lifecycle::raise(&mut self.client, component, event);
        self.collect(cx);
    }

    /// Takes what behaviours have left for the backend. Call it after anything that runs them.
    #[inline]
    fn collect(&mut self, cx: &mut Context) {
        if self.client.request_places.is_some() {
            cx.trace_details(self.id, &mut self.client);
        }
        if !self.client.notes().is_empty() {
            self.collect_notes(cx);
        }
        if !self.client.requests.is_empty() {
            self.collect_requests(cx);
        }
    }

    fn collect_notes(&mut self, cx: &mut Context) {
        let (player, time) = (Link::from_id(self.id.0), cx.time());
        for note in std::mem::take(self.client.notes()) {
            match note {
                Note::Log(level, text) => {
                    cx.trace(self.id, |_| Happening::Logged(level, text.clone()));
                    cx.record.logs.push(LogLine { time, player, level, text });
                }
                Note::Effect(effect) => {
                    let Effect { receiver, member, arguments } = &*effect;
                    cx.trace(self.id, |_| Happening::Effect {
                        receiver: receiver.describe(&self.client),
                        member,
                        arguments: arguments.clone(),
                    });
                    self.effects.extend(cx.record.keeps_effects.then_some(*effect));
                }
                Note::Fault(fault) => {
                    cx.trace(self.id, |_| Happening::Faulted(fault.clone()));
                    cx.record.faults.push((player, time, *fault));
                }
            }
        }
    }

    fn collect_requests(&mut self, cx: &mut Context) {
        let mut requests = std::mem::take(&mut self.client.requests);
        for request in requests.drain(..) {
            if let Request::Send(Outgoing { callback, .. }) | Request::Later(callback, _) = request
                && self.backlog().iter().sum::<usize>() >= MAX_BACKLOG
            {
                self.client.session.overflowed = Some(callback);
            }
            match request {
                Request::Send(call) => {
                    cx.mark(Moment::Event, self.id);
                    self.queue_event(cx, call);
                }
                Request::Later(callback, Delay::Millis(ms)) => {
                    self.delayed.add(cx.now + Micros::from(ms) * 1_000, callback)
                }
                Request::Later(callback, Delay::Frames(frames)) => {
                    self.delayed.add(self.frames.after(cx.now, frames), callback)
                }
                Request::Serialize(object) => self.request_capture(cx, object),
                Request::Transfer { object, from, to } => self.claim(cx, object, from, to),
                Request::Destroy(object) => self.chores.doomed.push(object),
                Request::Picture(frame) => cx.send_picture(self.seat, frame),
                Request::Save => self.storage.has_changed = true,
                Request::ShareAvatar => self.chores.shares_avatar = true,
                Request::Switched(object) => {
                    self.chores.switched.push(object);
                    self.follow_activity(cx, object);
                }
            }
        }
        // None of those runs a behaviour, so there is nothing new to overwrite.
        self.client.requests = requests;
    }

    fn net_state(&mut self, object: ObjectId) -> &mut NetState {
        self.net_states.entry(object).or_default()
    }
}
