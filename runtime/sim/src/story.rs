//! The verbs of a test.

use crate::agenda::Agenda;
use crate::bots::Bots;
use crate::choice::Dice;
use crate::context::Context;
use crate::details::Details;
use crate::layout::Layout;
use crate::message::{Due, Seat};
use crate::node::Node;
use crate::record::Record;
use crate::relay::Relay;
use crate::rules::Rules;
use crate::{Lane, Options, Point, Presence};
use sanuki_core::tables::limits::MAX_PLAYERS;
use sanuki_core::{Class, Link, Micros, PlayerId, ShadowMut, World};
use sanuki_engine::Player;
use std::{sync::Once, time::Duration};

/// How long nothing new must happen before a world counts as settled.
const QUIET: Micros = 1_000_000;
/// How long `settle` and `join` wait before giving up.
const PATIENCE: Micros = 600_000_000;

/// An instance of a world, with its players' clients and the network between them.
///
/// Time passes only in `join`, `run_for`, `run_until` and `settle`. Everything else happens at the
/// current moment, so two calls in a row on different clients are simultaneous.
///
/// A fault in a behaviour panics, which fails the test, unless [`Options::tolerate_faults`] is set.
pub struct Sim {
    pub(crate) cx: Context,
    pub(crate) relay: Relay,
    /// Everyone who has ever joined, in order of id.
    pub(crate) nodes: Vec<Node>,
    pub(crate) bots: Bots,
    seed: Option<u64>,
    tolerates_faults: bool,
}

impl Sim {
    /// An empty instance on a typical network, with every choice drawn from `seed`.
    pub fn new(world: &World, seed: u64) -> Self {
        Self::with(world, Options::seed(seed))
    }

    /// An empty instance.
    pub fn with(world: &World, options: Options) -> Self {
        warn_of_unchecked_build();
        let Options {
            seed,
            chooser,
            profile,
            keeps_trace,
            is_detailed,
            tolerates_faults,
            instance_owner,
        } = options;
        let mut dice = Dice(chooser);
        let cx = Context {
            now: 0,
            last_news: 0,
            agenda: Agenda::default(),
            rules: Rules::draw(&mut dice, &profile),
            dice,
            profile,
            world: world.clone(),
            layout: world.prepared(|| Layout::new(&world.template().scene)),
            answers: Default::default(),
            video: None,
            pictures_sent: 0,
            picture_shown: 0,
            record: Record {
                keeps_effects: keeps_trace,
                logs: Vec::new(),
                faults: Vec::new(),
                trace: keeps_trace.then(Vec::new),
                details: is_detailed.then(|| Details::new(world)),
                failed_snapshot: None,
            },
            moments: Default::default(),
        };
        Self {
            cx,
            relay: Relay::new(instance_owner),
            nodes: Vec::new(),
            bots: Bots::default(),
            seed,
            tolerates_faults,
        }
    }

    /// Lets a player in, and runs until they have loaded, have the instance's state, and are known to
    /// everyone awake. That takes a few seconds. A name that has left may join again.
    #[track_caller]
    pub fn join(&mut self, name: &str) -> Player {
        let player = self.admit(name);
        let seat = self.seat(player);
        self.run_until(Duration::from_micros(PATIENCE), |sim| {
            let joiner = &sim.nodes[seat];
            let knows = |node: &Node| {
                node.presence != Presence::Awake
                    || node.holds(Lane::Control)
                    || node.knows(joiner.id)
            };
            let has_state = joiner.client.session.settled
                || (joiner.presence == Presence::Awake && joiner.holds(Lane::State));
            has_state && sim.nodes.iter().all(knows)
        });
        player
    }

    /// Lets a player in, and returns at once. Their client has yet to load.
    #[track_caller]
    pub fn admit(&mut self, name: &str) -> Player {
        assert!(
            self.relay.population() < MAX_PLAYERS,
            "an instance is limited to {MAX_PLAYERS} players"
        );
        let id = self.relay.admit(&mut self.cx, &mut self.nodes, name);
        self.book_bot(self.nodes.len() - 1);
        Link::from_id(id.0)
    }

    /// Closes a player's client. What it had not sent is lost, and others hear of it promptly.
    #[track_caller]
    pub fn leave(&mut self, player: Player) {
        self.close(player, false);
    }

    /// Cuts a player off. Others hear of it only when the relay stops waiting.
    #[track_caller]
    pub fn time_out(&mut self, player: Player) {
        self.close(player, true);
    }

    /// Does one of `leave` and `time_out`, as often as the profile says.
    #[track_caller]
    pub fn depart(&mut self, player: Player) {
        let silently = self.cx.dice.chance(Point::SilentDeparture, self.cx.profile.silent_odds);
        self.close(player, silently);
    }

    #[track_caller]
    fn close(&mut self, player: Player, silently: bool) {
        let seat = self.seat_if(player, &[Presence::Loading, Presence::Awake, Presence::Asleep]);
        self.nodes[seat].close(&mut self.cx, silently);
    }

    /// Puts a player's device to sleep. After four minutes of it they are removed.
    #[track_caller]
    pub fn suspend(&mut self, player: Player) {
        let seat = self.seat_if(player, &[Presence::Awake]);
        self.nodes[seat].suspend(&mut self.cx);
    }

    /// Wakes a player's device.
    #[track_caller]
    pub fn wake(&mut self, player: Player) {
        let seat = self.seat_if(player, &[Presence::Asleep]);
        self.nodes[seat].wake(&mut self.cx, &self.relay);
        self.report_faults();
    }

    /// Puts a player's device to sleep, for as long as the profile says.
    #[track_caller]
    pub fn nap(&mut self, player: Player) {
        let length = self.cx.dice.within(Point::Sleep, self.cx.profile.sleep);
        self.nap_for(player, length);
    }

    #[track_caller]
    pub(crate) fn nap_for(&mut self, player: Player, length: Micros) {
        self.suspend(player);
        self.cx.agenda.add(self.cx.now + length, Due::Wake(self.seat(player), self.cx.now));
    }

    /// Keeps back everything that reaches a player on one lane.
    #[track_caller]
    pub fn hold(&mut self, player: Player, lane: Lane) {
        let seat = self.seat(player);
        self.nodes[seat].hold(lane);
    }

    /// Lets that traffic through, in order, at the player's next frame.
    #[track_caller]
    pub fn release(&mut self, player: Player, lane: Lane) {
        let seat = self.seat(player);
        self.nodes[seat].release(&mut self.cx, lane);
    }

    /// Runs `action` on one player's copy of a behaviour, now.
    ///
    /// # Panics
    ///
    /// If the player is not awake, or the behaviour has halted or halts now. With faults tolerated,
    /// use [`try_call`](Self::try_call).
    #[track_caller]
    pub fn call<C: Class, T>(
        &mut self,
        player: Player,
        link: Link<C>,
        action: impl FnOnce(&mut ShadowMut<'_, C>) -> T,
    ) -> T {
        match self.try_call(player, link, action) {
            Some(result) => result,
            None => {
                panic!("a behaviour has halted on {}'s client; see `faults`", self.name(player))
            }
        }
    }

    /// The same, giving `None` if a fault cut the call short.
    #[track_caller]
    pub fn try_call<C: Class, T>(
        &mut self,
        player: Player,
        link: Link<C>,
        action: impl FnOnce(&mut ShadowMut<'_, C>) -> T,
    ) -> Option<T> {
        let seat = self.seat_if(player, &[Presence::Awake]);
        let result = self.nodes[seat].act(&mut self.cx, |client| client.call(link, action));
        self.report_faults();
        result
    }

    /// Lets time pass.
    #[track_caller]
    pub fn run_for(&mut self, duration: Duration) {
        self.run_to(self.cx.now + micros(duration), |_| false);
    }

    /// Lets time pass until `done` holds, for `limit` at most, and returns whether it does.
    #[track_caller]
    pub fn run_until(&mut self, limit: Duration, mut done: impl FnMut(&Self) -> bool) -> bool {
        done(self)
            || self.run_to(self.cx.now + micros(limit), |sim| {
                sim.set_clocks();
                done(sim)
            })
    }

    /// Lets time pass until a second has gone by with nothing new on the network.
    ///
    /// It does not wait for delayed calls, held lanes, sleepers, or snapshots that repeat the last.
    ///
    /// # Panics
    ///
    /// If that has not happened in ten minutes.
    #[track_caller]
    pub fn settle(&mut self) {
        let deadline = self.cx.now + PATIENCE;
        self.cx.note_news();
        while let Some(time) = self.next_chance_of_rest() {
            assert!(
                self.cx.now < deadline,
                "the world is still busy after ten minutes; if it never rests, use `run_for`"
            );
            self.run_to(time, |_| false);
        }
    }

    /// When to ask again, unless the world is at rest now.
    pub(crate) fn next_chance_of_rest(&self) -> Option<Micros> {
        const RECHECK: Micros = 20_000;
        // A continuous write is no news until it is captured.
        let uncaptured = self.cx.profile.continuous_period.most + self.cx.profile.hitch.most;
        let quiet = if self.cx.layout.continuous.is_empty() {
            QUIET
        } else {
            QUIET.max(uncaptured + RECHECK)
        };
        let earliest = self.cx.last_news + quiet;
        (self.cx.now < earliest || !self.is_quiet()).then(|| earliest.max(self.cx.now + RECHECK))
    }

    fn is_quiet(&self) -> bool {
        self.cx.agenda.items().all(Due::is_routine)
            && self.nodes.iter().all(Node::is_quiet)
            && self.relay.is_quiet(&self.nodes)
    }

    #[track_caller]
    pub(crate) fn run_to(&mut self, end: Micros, mut done: impl FnMut(&mut Self) -> bool) -> bool {
        while let Some((at, due)) = self.cx.agenda.take_due(end) {
            self.cx.now = at;
            if !due.is_routine() {
                self.cx.note_news();
            }
            match due {
                Due::Frame(seat) => self.nodes[seat].frame(&mut self.cx, &self.relay),
                Due::Wake(seat, since) if self.nodes[seat].has_slept_since(since) => {
                    self.nodes[seat].wake(&mut self.cx, &self.relay)
                }
                Due::Wake(..) => {}
                Due::Bot(seat, generation) => self.run_bot(seat, generation),
                Due::Picture(picture) => self.show_picture(&picture),
                Due::Relay(due) => self.relay.handle(&mut self.cx, &mut self.nodes, due),
            }
            self.report_faults();
            if done(self) {
                return true;
            }
        }
        self.cx.now = end;
        self.set_clocks();
        done(self)
    }

    /// A client's clock moves only in its frames, and a test may read it in between.
    pub(crate) fn set_clocks(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.set_clock(self.cx.now));
    }

    #[inline]
    #[track_caller]
    pub(crate) fn report_faults(&self) {
        if let Some((player, time, fault)) =
            self.cx.record.faults.first().filter(|_| !self.tolerates_faults)
        {
            let seed = self.seed.map_or(String::new(), |seed| format!(" of seed {seed}"));
            panic!("fault on {}'s client, at {time:.3?}{seed}\n{fault}", self.name(*player));
        }
    }

    #[track_caller]
    pub(crate) fn seat(&self, player: Player) -> Seat {
        let id = PlayerId(player.target());
        self.nodes
            .binary_search_by_key(&id, |node| node.id)
            .unwrap_or_else(|_| panic!("player {} never joined this simulation", id.0))
    }

    #[track_caller]
    pub(crate) fn seat_if(&self, player: Player, allowed: &[Presence]) -> Seat {
        let presence = self.presence(player);
        assert!(
            allowed.contains(&presence),
            "{} cannot do this while {presence:?}",
            self.name(player)
        );
        self.seat(player)
    }
}

pub(crate) fn micros(duration: Duration) -> Micros {
    // Far enough below the largest value that no sum of waits can overflow.
    const FOREVER: Micros = 1 << 56;
    // Rounded up, so that any wait lets time pass.
    duration.as_nanos().div_ceil(1_000).try_into().unwrap_or(FOREVER).min(FOREVER)
}

fn warn_of_unchecked_build() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        if !sanuki_core::overflow_is_checked() {
            eprintln!(
                "warning: this simulator cannot report integer overflow as a fault; \
                 set `overflow-checks = true` and `panic = \"unwind\"` in the workspace's profile"
            );
        }
    });
}
