//! The link from the relay to a client. Each stream remembers when its last message arrives, and
//! nothing on it arrives sooner; that is all that orders anything.

use super::{Node, Presence};
use crate::agenda::Agenda;
use crate::context::Context;
use crate::message::{Control, Down, Event, Seat};
use crate::relay::Relay;
use crate::snapshot::Snapshot;
use crate::{Lane, Point, Quirk};
use sanuki_core::{Member, Micros, PlayerId};
use std::rc::Rc;

pub(super) struct Inbox {
    messages: Agenda<Down>,
    latency: Micros,
    /// A client that has just woken hears nothing before this.
    deaf_until: Micros,
    last_control: Micros,
    /// By the sender's seat.
    last_event: Vec<Micros>,
    misses_events_while_loading: bool,
    held: Vec<(Lane, Vec<Down>)>,
}

impl Inbox {
    pub(super) fn new(cx: &mut Context) -> Self {
        Self {
            messages: Agenda::default(),
            latency: cx.dice.within(Point::Latency, cx.profile.latency),
            deaf_until: 0,
            last_control: 0,
            last_event: Vec::new(),
            misses_events_while_loading: cx.dice.flip(Point::MissesEventsWhileLoading),
            held: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn next_time(&self) -> Micros {
        self.messages.next_time()
    }

    pub(super) fn is_quiet(&self) -> bool {
        self.messages.items().all(Down::is_routine)
    }

    pub(super) fn clear(&mut self) {
        self.messages = Agenda::default();
        self.held.clear();
    }

    /// On waking: of the snapshots only the newest are left, and the events may be gone.
    pub(super) fn catch_up(
        &mut self,
        relay: &Relay,
        now: Micros,
        deaf_for: Micros,
        misses_events: bool,
    ) {
        // What an earlier waking has put off must still come first.
        self.deaf_until = self.deaf_until.max(now + deaf_for);
        self.messages.reschedule(|at, message| {
            let is_gone = match message {
                Down::Event(_) => misses_events && at <= now,
                Down::Snapshot(snapshot) => relay
                    .newest(snapshot.object)
                    .is_some_and(|newest| newest.version > snapshot.version),
                Down::First(_) | Down::Control(_) => false,
            };
            (!is_gone).then_some(at.max(now + deaf_for))
        });
    }

    /// When a message that leaves the relay now arrives, on a stream whose last one arrives at `last`.
    #[inline]
    fn arrival(&self, cx: &mut Context, last: Micros) -> Micros {
        (cx.now + cx.transit(self.latency)).max(last).max(self.deaf_until)
    }

    #[inline]
    fn last_event(&mut self, sender: Seat) -> &mut Micros {
        if sender >= self.last_event.len() {
            self.last_event.resize(sender + 1, 0);
        }
        &mut self.last_event[sender]
    }
}

impl Node {
    #[inline]
    pub(super) fn post(&mut self, cx: &mut Context, at: Micros, message: Down) {
        self.inbox.messages.add(at, message);
        if self.presence == Presence::Awake {
            self.book_frame(cx, at);
        }
    }

    /// A client that is loading gets the relay's record when it starts, and no news before.
    fn takes_news(&self) -> bool {
        matches!(self.presence, Presence::Awake | Presence::Asleep)
    }

    #[inline]
    pub(crate) fn deliver_event(&mut self, cx: &mut Context, sender: Seat, event: &Rc<Event>) {
        if self.takes_news()
            || (self.presence == Presence::Loading && !self.inbox.misses_events_while_loading)
        {
            let last = *self.inbox.last_event(sender);
            let at = self.inbox.arrival(cx, last);
            self.inbox.last_event[sender] = at;
            self.post(cx, at, Down::Event(Rc::clone(event)));
        }
    }

    pub(crate) fn deliver_snapshot(&mut self, cx: &mut Context, snapshot: &Rc<Snapshot>) {
        if self.takes_news() {
            let incoming = &mut self.net_states.entry(snapshot.object).or_default().incoming;
            let at =
                self.inbox.arrival(cx, if incoming.0 == snapshot.sender { incoming.1 } else { 0 });
            *incoming = (snapshot.sender, at);
            self.post(cx, at, Down::Snapshot(Rc::clone(snapshot)));
        }
    }

    pub(crate) fn deliver_control(&mut self, cx: &mut Context, news: Control) {
        if self.takes_news() {
            self.inbox.last_control = self.inbox.arrival(cx, self.inbox.last_control);
            self.post(cx, self.inbox.last_control, Down::Control(Box::new(news)));
        }
    }

    /// Leaves a gap before the next control message.
    pub(crate) fn delay_control(&mut self, gap: Micros) {
        self.inbox.last_control += gap;
    }

    /// A joiner's events wait for this.
    pub(crate) fn deliver_join(&mut self, cx: &mut Context, joiner: Seat, member: &Member) {
        self.deliver_control(cx, Control::Joined(joiner, member.clone()));
        if !cx.rules.has(Quirk::EventsFromStrangers) {
            *self.inbox.last_event(joiner) = self.inbox.last_control;
        }
    }

    /// This waits for the leaver's events.
    pub(crate) fn deliver_leave(&mut self, cx: &mut Context, leaver: Seat, id: PlayerId) {
        if !cx.rules.has(Quirk::EventsFromStrangers) {
            self.inbox.last_control = (*self.inbox.last_event(leaver)).max(self.inbox.last_control);
        }
        self.deliver_control(cx, Control::Left(id));
    }

    /// Drops the events of players who came and went while the client loaded.
    pub(super) fn forget_strangers(&mut self, cx: &Context) {
        let session = &self.client.session;
        let is_stranger = |message: &Down| matches!(message, Down::Event(event) if session.member(event.sender).is_none());
        if !cx.rules.has(Quirk::EventsFromStrangers) {
            self.inbox.messages.reschedule(|at, message| (!is_stranger(message)).then_some(at));
        }
    }

    pub(crate) fn holds(&self, lane: Lane) -> bool {
        self.inbox.held.iter().any(|(held, _)| *held == lane)
    }

    pub(crate) fn hold(&mut self, lane: Lane) {
        if !self.holds(lane) {
            self.inbox.held.push((lane, Vec::new()));
        }
    }

    pub(crate) fn release(&mut self, cx: &mut Context, lane: Lane) {
        let Some(position) = self.inbox.held.iter().position(|(held, _)| *held == lane) else {
            return;
        };
        // Time zero puts them ahead of what has arrived since, which waits for the same frame.
        for message in self.inbox.held.remove(position).1 {
            self.post(cx, 0, message);
        }
    }

    /// The network step of a frame.
    #[inline]
    pub(super) fn receive(&mut self, cx: &mut Context, relay: &Relay) {
        while let Some((_, message)) = self.inbox.messages.take_due(cx.now) {
            if let Some((_, held)) =
                self.inbox.held.iter_mut().find(|(lane, _)| *lane == message.lane())
            {
                held.push(message);
                continue;
            }
            if !message.is_routine() {
                cx.note_news();
            }
            match message {
                Down::Event(event) => self.run_event(cx, &event),
                Down::Snapshot(snapshot) => self.offer_snapshot(cx, snapshot),
                Down::First(first) => self.take_first_snapshot(cx, *first),
                Down::Control(news) => self.hear(cx, relay, *news),
            }
        }
        if !self.receiver.is_quiet() {
            self.glide(cx);
        }
    }
}
