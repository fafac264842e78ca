//! Carries out moves, and watches the properties meanwhile.

use super::network::Network;
use super::plan::{Cue, Deed, Move, Plan, Who, player_name};
use super::scenario::{Kind, Property};
use super::{Done, Moment, Run, Scenario};
use crate::story::micros;
use crate::{Options, Presence, Profile, Sim};
use sanuki_core::tables::limits::MAX_PLAYERS;
use sanuki_core::{Link, Micros, ObjectId, PlayerId, catch_panic};
use sanuki_engine::{GameObject, Player};

pub(super) const SECOND: Micros = 1_000_000;
/// A queue this long is not waited for.
const LONGEST_QUEUE: usize = 10_000;

/// How a run went wrong.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    /// The same for every run that shows the same mistake.
    pub(super) key: String,
    pub(super) title: String,
    pub(super) details: Vec<String>,
    /// The object and the client, if one that does not own it is left with state of its own.
    pub(super) stray: Option<(ObjectId, Player)>,
}

pub(super) type Result<T = ()> = std::result::Result<T, Box<Failure>>;

pub(super) fn fail<T>(
    key: impl Into<String>,
    title: impl Into<String>,
    details: impl IntoIterator<Item = String>,
) -> Result<T> {
    Err(Box::new(Failure {
        key: key.into(),
        title: title.into(),
        details: details.into_iter().collect(),
        stray: None,
    }))
}

pub(super) struct Play<'s> {
    pub(super) scenario: &'s Scenario<'s>,
    pub(super) run: Run,
    /// The moves that have been made.
    pub(super) plan: Plan,
    /// When each was, and how long the trace was by then.
    pub(super) marks: Vec<(Micros, usize)>,
    pub(super) cast: Vec<(Who, Player)>,
    /// For each property, since when it has not held, or for a `sometimes` when it first did.
    pub(super) since: Vec<Option<Micros>>,
    /// The moves that could not be made, by position, each with the reason.
    pub(super) misfits: Vec<(usize, &'static str)>,
    /// The most players that the instance has had at one time.
    pub(super) peak: usize,
}

impl Property<'_> {
    /// `Err` has what the property said, if it panicked.
    pub(super) fn test(&self, run: &Run) -> std::result::Result<(), Option<String>> {
        match catch_panic(|| (self.holds)(run)) {
            Ok(holds) => holds.then_some(()).ok_or(None),
            Err((message, place)) => {
                Err(Some(format!("{message} ({})", place.unwrap_or_default())))
            }
        }
    }

    pub(super) fn failure<T>(&self, how: &str, said: Option<String>) -> Result<T> {
        fail(self.name, format!("{:?} {how}", self.name), said)
    }
}

impl<'s> Play<'s> {
    pub(super) fn new(scenario: &'s Scenario<'s>, network: Network, is_detailed: bool) -> Self {
        let profile = if network.is_hostile { Profile::hostile() } else { Profile::typical() };
        let options =
            Options::chooser(network.chooser(u32::MAX)).profile(profile).tolerate_faults();
        let mut sim = Sim::with(
            &scenario.world,
            if is_detailed { options.detailed() } else { options.without_trace() },
        );
        sim.cx.record.keeps_effects |=
            !scenario.properties.is_empty() || !scenario.actions.is_empty();
        sim.improvise_answers();
        scenario.prepare.iter().for_each(|prepare| prepare(&mut sim));
        let (run, plan) = (
            Run {
                sim,
                done: Vec::new(),
                actions: scenario.actions.iter().map(|action| action.name).collect(),
            },
            Plan { network, moves: Vec::new() },
        );
        Self {
            scenario,
            run,
            plan,
            marks: Vec::new(),
            cast: Vec::new(),
            since: vec![None; scenario.properties.len()],
            misfits: Vec::new(),
            peak: 0,
        }
    }

    /// Plays a plan to its end, leaving out the moves that cannot be made.
    pub(super) fn of(scenario: &'s Scenario<'s>, plan: &Plan, is_detailed: bool) -> (Self, Result) {
        let mut play = Self::new(scenario, plan.network.clone(), is_detailed);
        let outcome = plan.moves.iter().enumerate().try_for_each(|(position, step)| {
            let has_come =
                play.wait(step.cue, step.wait_ms)?.is_some() || !matches!(step.cue, Cue::Moment(_));
            let misfit = if has_come {
                play.make(step.clone())?
            } else {
                Some("the moment that it waits for never comes")
            };
            play.misfits.extend(misfit.map(|reason| (position, reason)));
            Ok(())
        });
        let outcome = outcome.and_then(|()| play.finish());
        (play, outcome)
    }

    pub(super) fn now(&self) -> Micros {
        self.run.sim.cx.now
    }

    pub(super) fn player(&self, who: Who) -> Option<Player> {
        self.cast.iter().find(|(own, _)| *own == who).map(|(_, player)| *player)
    }

    /// Lets time pass until `end`, or until `is_over`.
    pub(super) fn advance(&mut self, end: Micros, is_over: impl Fn(&Sim) -> bool) -> Result {
        let is_watchful =
            self.scenario.properties.iter().any(|property| property.kind != Kind::AtRest);
        while self.now() < end && !is_over(&self.run) {
            self.run.sim.run_to(end, |sim| {
                crate::watchdog::feed();
                is_watchful || is_over(sim) || is_broken(sim)
            });
            self.watch()?;
        }
        Ok(())
    }

    /// Gives the client on which the moment came, if the cue is one and it did.
    pub(super) fn wait(&mut self, cue: Cue, wait_ms: u64) -> Result<Option<PlayerId>> {
        let mut subject = None;
        match cue {
            Cue::Now => {}
            Cue::Rest => self.rest(5 * SECOND)?,
            Cue::Moment(moment) => {
                let profile = &self.run.cx.profile;
                let longest = if moment == Moment::Woke {
                    profile.sleep.most
                } else {
                    profile.timeout.most + profile.loading.most
                };
                let came = |sim: &Sim| sim.cx.moments[moment as usize];
                self.advance(self.now() + longest, |sim| came(sim).is_some())?;
                subject = came(&self.run);
            }
        }
        self.advance(self.now().saturating_add(wait_ms.saturating_mul(1_000)), |_| false)
            .map(|()| subject)
    }

    /// Waits for joins and departures to run their course, and then for quiet, which a world with a
    /// heartbeat has no longer than `limit` to reach.
    pub(super) fn rest(&mut self, limit: Micros) -> Result {
        self.run.sim.cx.note_news();
        let mut deadline = self.now() + limit;
        while let Some(time) = self.run.next_chance_of_rest() {
            if self.run.nodes.iter().any(|node| node.is_arriving())
                || self.run.cx.agenda.items().any(crate::message::Due::is_departure)
            {
                deadline = time + limit;
            } else if self.now() >= deadline {
                break;
            }
            self.advance(time, |_| false)?;
        }
        Ok(())
    }

    /// Makes a move now, or gives the reason why it cannot be made.
    pub(super) fn make(&mut self, step: Move) -> Result<Option<&'static str>> {
        let mark = (self.now(), self.run.cx.record.trace.as_ref().map_or(0, Vec::len));
        let moments = std::mem::take(&mut self.run.sim.cx.moments);
        let chooser = Box::new(self.plan.network.chooser(step.luck));
        let chooser = std::mem::replace(&mut self.run.sim.cx.dice.0, chooser);
        let attempt = catch_panic(|| self.attempt(&step));
        if let Ok(Err(reason)) = attempt {
            (self.run.sim.cx.moments, self.run.sim.cx.dice.0) = (moments, chooser);
            return Ok(Some(reason));
        }
        self.plan.moves.push(step);
        self.marks.push(mark);
        self.peak = self.peak.max(self.run.relay.population());
        self.watch()?;
        match attempt {
            Err((message, place)) => {
                let (first, rest) = message.split_once('\n').unwrap_or((&message, ""));
                let details = rest.lines().map(str::to_owned).chain(place.clone());
                fail(place.unwrap_or_default(), format!("an action panics: {first}"), details)
            }
            Ok(_) => Ok(None),
        }
    }

    fn attempt(&mut self, Move { who, deed, .. }: &Move) -> std::result::Result<(), &'static str> {
        let player = self.player(*who);
        let sim = &mut self.run.sim;
        let has_copies_left =
            sim.cx.world.player_objects().is_empty() || sim.nodes.len() < MAX_PLAYERS;
        let has_room = sim.relay.population() < MAX_PLAYERS && has_copies_left;
        let is_last =
            || sim.nodes.iter().filter(|node| node.presence != Presence::Gone).count() == 1;
        match (deed, player.map(|player| (player, sim.presence(player)))) {
            (Deed::Nothing, _) => {}
            (Deed::Join, None) if has_room => {
                self.cast.push((*who, sim.admit(&player_name(self.cast.len()))))
            }
            (Deed::Join, _) => return Err("they have joined already, or the instance is full"),
            (Deed::Return, Some((player, Presence::Gone)))
                if has_room && sim.relay.seats().all(|(seat, _)| seat != sim.seat(player)) =>
            {
                let (name, own) =
                    (sim.name(player).to_owned(), self.cast.iter_mut().find(|(own, _)| own == who));
                own.into_iter().for_each(|(_, player)| *player = sim.admit(&name));
            }
            (Deed::Return, _) => return Err("they have not left, or the instance is full"),
            (_, None | Some((_, Presence::Gone))) => return Err("they are not in the instance"),
            (Deed::Leave | Deed::TimeOut, _) if is_last() => return Err("nobody else is left"),
            (Deed::Leave, Some((player, _))) => sim.leave(player),
            (Deed::TimeOut, Some((player, _))) => sim.time_out(player),
            (_, Some((_, Presence::Loading | Presence::Asleep))) => {
                return Err("they are loading or asleep");
            }
            (Deed::Sleep { ms }, Some((player, _))) => sim.nap_for(player, micros(crate::ms(*ms))),
            (Deed::Use(object, action), Some((player, _))) => {
                let seat = sim.seat(player);
                sim.start_shown(seat);
                let client = &sim.nodes[seat].client;
                if object.index() >= client.scene.objects().len()
                    || action.check(client, *object) != Some(Ok(()))
                {
                    return Err("the object does not let them");
                }
                _ = sim.perform(player, Link::<GameObject>::from_id(object.0), action.clone());
            }
            (&Deed::Act { action, number }, Some((player, _))) => {
                let (action, time) = (&self.scenario.actions[action], sim.now());
                if !(action.perform)(sim, player, number) {
                    return Err("the action is refused");
                }
                assert!(
                    sim.now() == time,
                    "the action {:?} lets time pass, which only the search may",
                    action.name
                );
                self.run.done.push(Done { action: action.name, player, number, time });
            }
            (Deed::Forge(target, callback, arguments), Some((player, _))) => {
                let seat = sim.seat(player);
                sim.nodes[seat]
                    .act(&mut sim.cx, |client| client.forge(*target, *callback, arguments));
            }
        }
        Ok(())
    }

    /// Looks at all that must hold at every step.
    fn watch(&mut self) -> Result {
        if is_broken(&self.run) {
            return self.breakage();
        }
        self.run.sim.set_clocks();
        let now = self.now();
        for (property, since) in self.scenario.properties.iter().zip(&mut self.since) {
            match property.kind {
                Kind::Always if let Err(said) = property.test(&self.run) => {
                    return property.failure("stops holding", said);
                }
                // Nothing has changed since the last step, so it did not hold until now.
                Kind::Within(limit) if since.is_some_and(|since| now - since > micros(limit)) => {
                    return property.failure(
                        &format!("does not hold for over {limit:?}"),
                        property.test(&self.run).err().flatten(),
                    );
                }
                Kind::Within(_) => {
                    *since = property.test(&self.run).err().map(|_| since.unwrap_or(now))
                }
                Kind::Sometimes if since.is_none() => {
                    *since = property.test(&self.run).ok().map(|()| now)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn breakage(&self) -> Result {
        let record = &self.run.cx.record;
        if let Some((player, _, fault)) = record.faults.first() {
            let (text, name) = (fault.to_string(), self.run.name(*player));
            let (title, rest) = text.split_once('\n').unwrap_or((&text, ""));
            let key = fault.location.as_ref().unwrap_or(&fault.behaviour);
            return fail(
                key,
                format!("on {name}'s client, {title}"),
                rest.lines().map(|line| line.trim_start().to_owned()),
            );
        }
        match &record.failed_snapshot {
            Some(text) => fail("a snapshot fails", text, []),
            None => self.endless_queue(|_, _, length| length > LONGEST_QUEUE),
        }
    }
}

fn is_broken(sim: &Sim) -> bool {
    let record = &sim.cx.record;
    let is_flooded = |node: &crate::node::Node| {
        node.presence == Presence::Awake
            && node.backlog().iter().any(|&length| length > LONGEST_QUEUE)
    };
    !record.faults.is_empty()
        || record.failed_snapshot.is_some()
        || sim.nodes.iter().any(is_flooded)
}
