//! Loading, sleeping, waking and leaving.

use super::Node;
use crate::agenda::NEVER;
use crate::context::Context;
use crate::explore::Moment;
use crate::layout::Broadcast;
use crate::message::{Due, RelayDue, Seat, Up};
use crate::relay::Relay;
use crate::{Happening, Point, Quirk, Span};
use sanuki_core::{ComponentId, Link, Member, Micros, PlayerId};

/// Whether a player's client is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It has been admitted and has not started yet.
    Loading,
    /// It is running.
    Awake,
    /// It is suspended.
    Asleep,
    /// It has closed, or been removed.
    Gone,
}

impl Node {
    /// The first frame: the relay's record, `on_enable`, `start`, and the join callbacks.
    pub(super) fn load(&mut self, cx: &mut Context, relay: &Relay) {
        self.presence = Presence::Awake;
        cx.note_news();
        cx.mark(Moment::Loaded, self.id);
        cx.trace(self.id, |_| Happening::Loaded);
        self.learn_session(cx, relay);
        self.forget_strangers(cx);
        self.expect_first_snapshots(cx, relay);

        let count = self.client.scene.components().len();
        let order = self.behaviour_order;
        let components =
            (0..count).map(|position| ComponentId(order.source(position, count) as u32));
        for component in components.clone() {
            self.enable(cx, component);
        }
        if cx.strikes(Quirk::EarlyChangeCallbacks) {
            self.write_fields_early(cx, relay);
        }
        for component in components {
            self.start(cx, component);
        }
        self.start_switched(cx);

        let has_copies = !cx.world.player_objects().is_empty();
        let copies_come_late = has_copies && cx.dice.flip(Point::PlayerObjectsAfterJoin);
        for (seat, player) in relay.seats().filter(|_| has_copies && !copies_come_late) {
            self.create_player_objects(cx, seat, player);
        }
        let mut others: Vec<PlayerId> =
            relay.members().map(|member| member.id).filter(|&id| id != self.id).collect();
        if !self.listeners.of(Broadcast::PlayerJoined).is_empty() {
            cx.dice.shuffle(Point::JoinOrder, &mut others);
        }
        for player in others.into_iter().chain([self.id]) {
            self.broadcast(cx, Broadcast::PlayerJoined, |events| {
                events.on_player_joined(Link::from_id(player.0))
            });
        }
        for (seat, player) in relay.seats().filter(|_| copies_come_late) {
            self.create_player_objects(cx, seat, player);
        }
        Relay::restore_later(cx, self.seat);
        if self.founded_instance {
            self.announce_master(cx);
        }
        self.settle_if_complete(cx);
    }

    fn learn_session(&mut self, cx: &mut Context, relay: &Relay) {
        let session = &mut self.client.session;
        session.local = self.id;
        session.master = relay.master().expect("an instance with members has a master");
        session.members = relay.members().cloned().collect();
        session.owners = vec![session.master; self.client.scene.objects().len()];
        relay.claimed().for_each(|(object, owner)| session.owners[object.index()] = owner);
        session.queues_after_inline_call = cx.rules.has(Quirk::QueueAfterInlineCall);

        let clock = &mut session.clock;
        clock.loaded_at = clock.since_launch;
        clock.instance_age_at_load = cx.now;
        clock.frame_length = self.frames.length;
        clock.server_at_load = cx.rules.server_origin
            + cx.now.cast_signed()
            + cx.dice.signed(Point::ClockError, cx.profile.clock_error);
        clock.drift = cx.dice.signed(Point::ClockDrift, cx.profile.clock_drift);
    }

    pub(crate) fn suspend(&mut self, cx: &mut Context) {
        (self.presence, self.asleep_since) = (Presence::Asleep, cx.now);
        self.cancel_frame();
        cx.trace(self.id, |_| Happening::Suspended);
        let notice = cx.dice.within(Point::SleepNotice, cx.profile.sleep_notice);
        self.send_control_after(cx, notice, Up::Suspended(true));
        cx.agenda.add(
            cx.now + cx.profile.sleep_limit,
            Due::Relay(RelayDue::SleepLimit(self.seat, cx.now)),
        );
    }

    pub(crate) fn has_slept_since(&self, since: Micros) -> bool {
        self.presence == Presence::Asleep && self.asleep_since == since
    }

    pub(crate) fn wake(&mut self, cx: &mut Context, relay: &Relay) {
        let slept = cx.now - std::mem::replace(&mut self.asleep_since, NEVER);
        self.presence = Presence::Awake;
        cx.mark(Moment::Woke, self.id);
        cx.trace(self.id, |_| Happening::Woke);
        self.send_control(cx, Up::Suspended(false));

        let deaf_for = cx.dice.within(Point::CatchUp, Span { least: 0, ..cx.profile.sleep_notice });
        let misses_events = cx.dice.flip(Point::MissesEventsWhileAsleep);
        self.inbox.catch_up(relay, cx.now, deaf_for, misses_events);
        // The snapshots that are left may be repeats, which are news to this client.
        cx.expect_news_at(cx.now + deaf_for);
        self.events.postpone(slept);
        if !cx.dice.flip(Point::DelayedCallsRunOn) {
            self.delayed.reschedule(|at, _| Some(at + slept));
        }

        self.set_clock(cx.now);
        let local = Link::from_id(self.id.0);
        self.broadcast(cx, Broadcast::SuspendChanged, |events| {
            events.on_player_suspend_changed(local)
        });
        self.book_next_frame(cx);
    }

    pub(crate) fn close(&mut self, cx: &mut Context, silently: bool) {
        let timeout = if silently { cx.dice.within(Point::Timeout, cx.profile.timeout) } else { 0 };
        self.send_last(cx, timeout, Up::Leave);
        self.shut_down(cx);
    }

    pub(crate) fn shut_down(&mut self, cx: &mut Context) {
        (self.presence, self.closed_at) = (Presence::Gone, cx.now);
        self.cancel_frame();
        self.inbox.clear();
        cx.trace(self.id, |_| Happening::Left);
    }

    pub(super) fn announce_master(&mut self, cx: &mut Context) {
        let master = Link::from_id(self.client.session.master.0);
        self.broadcast(cx, Broadcast::MasterTransferred, |events| {
            events.on_master_transferred(master)
        });
    }

    pub(super) fn hear_join(&mut self, cx: &mut Context, seat: Seat, member: Member) {
        let (id, player) = (member.id, Link::from_id(member.id.0));
        cx.trace(self.id, |_| Happening::HeardJoin(player));
        self.client.session.members.push(member);
        self.client.scene.has_moved = true;
        let copies_come_late =
            !cx.world.player_objects().is_empty() && cx.dice.flip(Point::PlayerObjectsAfterJoin);
        if !copies_come_late {
            self.create_player_objects(cx, seat, id);
        }
        self.broadcast(cx, Broadcast::PlayerJoined, |events| events.on_player_joined(player));
        if copies_come_late {
            self.create_player_objects(cx, seat, id);
        }
    }

    pub(super) fn hear_leave(&mut self, cx: &mut Context, id: PlayerId) {
        let player = Link::from_id(id.0);
        cx.mark(Moment::News, self.id);
        cx.trace(self.id, |_| Happening::HeardLeave(player));
        if let Some(member) = self.client.session.member_mut(id) {
            member.listed = !cx.rules.leaver_is_unlisted;
        }
        if !cx.world.player_objects().is_empty() && cx.dice.flip(Point::PlayerObjectsBeforeLeave) {
            self.destroy_player_objects(cx, id);
        }
        self.broadcast(cx, Broadcast::PlayerLeft, |events| events.on_player_left(player));
        self.destroy_player_objects(cx, id);
        self.client.device.player_data.remove(&id);
        self.client.session.members.retain(|member| member.id != id);
    }

    pub(super) fn hear_suspension(&mut self, cx: &mut Context, id: PlayerId, suspended: bool) {
        let player = Link::from_id(id.0);
        cx.mark(Moment::News, self.id);
        cx.trace(self.id, |_| Happening::HeardSuspension(player, suspended));
        if let Some(member) = self.client.session.member_mut(id) {
            member.suspended = suspended;
        }
        self.broadcast(cx, Broadcast::SuspendChanged, |events| {
            events.on_player_suspend_changed(player)
        });
    }
}
