//! Makes up a run, move by move, looking at the simulation as it goes.
//!
//! Each run first draws a *mix* that leaves many kinds of move out, since a run of a few kinds goes
//! deeper into them than a run of all (Groce and others call this swarm testing). Waits come from
//! several scales, and a move can wait for a moment at which some client is exposed.

use super::network::{GOLDEN, Mode, Network, mix};
use super::plan::{Cue, Deed, Move, Who};
use super::play::{Play, Result};
use super::{Disturbance, Moment, Scenario, forgery};
use crate::{Point, Presence, bots};
use sanuki_core::{ObjectId, PlayerId};

/// The search's own random numbers, apart from the network's.
pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn below(&mut self, options: u64) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        ((u128::from(mix(self.0)) * u128::from(options)) >> 64) as u64
    }

    fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    fn percent(&mut self, percent: u64) -> bool {
        self.below(100) < percent
    }

    pub(super) fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.index(options.len())).cloned()
    }

    fn weighted<T: Copy>(&mut self, options: &[(T, u64)]) -> Option<T> {
        let mut rest = self.below(options.iter().map(|(_, weight)| weight).sum());
        options
            .iter()
            .find(|(_, weight)| rest.checked_sub(*weight).map(|less| rest = less).is_none())
            .map(|(option, _)| *option)
    }

    /// As likely to be near `least` as twice that, and so on up to `most`.
    fn on_any_scale(&mut self, least: u64, most: u64) -> u64 {
        let doublings = (most / least.max(1)).max(1).ilog2();
        let floor = least << self.below(u64::from(doublings) + 1);
        floor + self.below(floor.min(most.saturating_sub(floor) + 1))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Tempo {
    /// Within a frame or two.
    Burst,
    /// While the last move's messages are on their way.
    Close,
    Aimed,
    Unhurried,
    Rested,
    /// Long enough for timers and timeouts.
    Late,
}

/// What one run is made of. A kind of move is an action if it is `None`.
struct Mix {
    tempos: Vec<(Tempo, u64)>,
    kinds: Vec<(Option<Disturbance>, u64)>,
    /// How often a move is by the last one's player, and how often it is the same action.
    same_player: u64,
    same_action: u64,
    /// How often the move after a disturbance waits for what that leads to.
    follow_up: u64,
    /// Decides which actions the run leaves out, if it leaves any.
    focus: Option<u64>,
}

pub(super) struct Strategy<'p, 's> {
    play: &'p mut Play<'s>,
    dice: Dice,
    mix: Mix,
    most_players: usize,
    last_action: Option<(Who, Deed)>,
}

/// Plays the run that has this number. No more than `most_players` join in all of it.
pub(super) fn improvise<'s>(
    scenario: &'s Scenario<'s>,
    number: u64,
    most_players: usize,
) -> (Play<'s>, Result) {
    let mut dice = Dice(mix(mix(scenario.seed) ^ number));
    // A replay file holds the seed as a signed number, and people read it.
    let mut network = Network::plain(scenario.is_hostile, dice.below(1_000_000));
    let extremes = if scenario.is_aimed { dice.pick(&[0, 25, 50]).unwrap_or(0) } else { 0 };
    for point in Point::ALL {
        network.modes[*point as usize] =
            if dice.percent(extremes) { Mode::Extreme } else { Mode::Random };
    }
    let (mut play, mix) = (Play::new(scenario, network, false), Mix::draw(scenario, &mut dice));
    let outcome = Strategy { play: &mut play, dice, mix, most_players, last_action: None }.run();
    // The end of a run may not last as long as the wait that this one failed in.
    if let (Err(_), Some((last_move, _))) = (&outcome, play.marks.last()) {
        play.plan.moves.push(Move {
            cue: Cue::Now,
            wait_ms: (play.now() - last_move).div_ceil(1_000),
            who: 0,
            deed: Deed::Nothing,
            luck: 0,
        });
    }
    (play, outcome)
}

impl Mix {
    fn draw(scenario: &Scenario<'_>, dice: &mut Dice) -> Self {
        let kinds = scenario.disturbances.iter().copied().map(Some);
        if !scenario.is_aimed {
            let kinds = kinds
                .map(|kind| (kind, 1))
                .chain([(None, 1 + scenario.disturbances.len() as u64)])
                .collect();
            return Self {
                tempos: vec![(Tempo::Unhurried, 1)],
                kinds,
                same_player: 0,
                same_action: 0,
                follow_up: 0,
                focus: None,
            };
        }
        let mut weight = |options: &[u64]| dice.pick(options).unwrap_or(0);
        let mut tempos = vec![
            (Tempo::Burst, weight(&[0, 2, 16])),
            (Tempo::Close, weight(&[0, 2, 8])),
            (Tempo::Aimed, weight(&[0, 4, 8])),
        ];
        tempos.extend([
            (Tempo::Unhurried, 1),
            (Tempo::Rested, weight(&[0, 1, 4])),
            (Tempo::Late, weight(&[0, 0, 1])),
        ]);
        let mut kinds: Vec<_> = kinds.map(|kind| (kind, weight(&[0, 0, 1, 3]))).collect();
        kinds.push((None, weight(&[3, 6, 12])));
        let (same_player, same_action) = (weight(&[0, 0, 50, 95]), weight(&[0, 30, 70]));
        Self {
            follow_up: weight(&[0, 40, 80]),
            tempos,
            kinds,
            same_player,
            same_action,
            focus: dice.percent(50).then(|| dice.below(u64::MAX)),
        }
    }

    /// The options that the run keeps, or all of them if it would keep none.
    fn narrow<T: Clone>(&self, options: Vec<T>, key: impl Fn(&T) -> u64) -> Vec<T> {
        let kept: Vec<T> = options
            .iter()
            .filter(|option| self.focus.is_some_and(|focus| mix(focus ^ key(option)) & 1 == 0))
            .cloned()
            .collect();
        if kept.is_empty() { options } else { kept }
    }
}

impl Strategy<'_, '_> {
    fn run(&mut self) -> Result {
        let scenario = self.play.scenario;
        let most = (*scenario.players.end()).min(self.most_players);
        let least = (*scenario.players.start()).min(most);
        // One player alone has nobody to race with, and a full instance has no room for a joiner.
        let expects_joins = self
            .mix
            .kinds
            .iter()
            .any(|&(kind, weight)| kind == Some(Disturbance::Join) && weight > 0);
        let spare = (most - least).saturating_sub((expects_joins && scenario.is_aimed).into());
        let first_players = least + self.dice.index(spare + 1).max(self.dice.index(spare + 1));
        let may_overlap = scenario.allows(Disturbance::Join) && self.dice.percent(25);
        for who in 0..first_players {
            let (cue, wait_ms) = if who == 0 {
                (Cue::Now, 0)
            } else if may_overlap {
                (Cue::Now, self.dice.below(3_000))
            } else {
                (Cue::Rest, 0)
            };
            self.play.wait(cue, wait_ms)?;
            self.make((cue, wait_ms), who, Deed::Join)?;
        }
        for number in 0..self.dice.on_any_scale(4, scenario.moves as u64).min(scenario.moves as u64)
        {
            let timing = if number == 0 && !may_overlap { (Cue::Rest, 0) } else { self.timing() };
            self.step(timing)?;
        }
        // Whatever a joiner would miss shows only if there is one.
        if scenario.allows(Disturbance::Join) && self.has_room() && self.dice.percent(50) {
            self.play.wait(Cue::Rest, 0)?;
            self.make((Cue::Rest, 0), self.play.cast.len(), Deed::Join)?;
            if self.dice.percent(self.mix.follow_up) {
                self.step((Cue::Moment(Moment::Loaded), 0))?;
            }
        }
        self.play.finish()
    }

    /// Returns whether the move could be made.
    fn make(&mut self, (cue, wait_ms): (Cue, u64), who: Who, deed: Deed) -> Result<bool> {
        let luck = 1 + self.dice.below(999) as u32;
        self.play.make(Move { cue, wait_ms, who, deed, luck }).map(|misfit| misfit.is_none())
    }

    fn timing(&mut self) -> (Cue, u64) {
        let profile = &self.play.run.cx.profile;
        let round_trip_ms = (2 * profile.latency.most + profile.capture_wait.most) / 1_000;
        let follows_up = !self.consequences().is_empty() && self.dice.percent(self.mix.follow_up);
        let tempo =
            if follows_up { Some(Tempo::Aimed) } else { self.dice.weighted(&self.mix.tempos) };
        match tempo.unwrap_or(Tempo::Unhurried) {
            Tempo::Burst => (Cue::Now, self.dice.below(4) * 10),
            Tempo::Close => (Cue::Now, self.dice.below(round_trip_ms)),
            Tempo::Aimed => {
                let wait_ms = if self.dice.percent(60) {
                    0
                } else {
                    self.dice.on_any_scale(10, round_trip_ms)
                };
                let moments =
                    if follows_up { self.consequences().to_vec() } else { self.likely_moments() };
                (self.dice.pick(&moments).map_or(Cue::Now, Cue::Moment), wait_ms)
            }
            Tempo::Unhurried => (Cue::Now, self.dice.below(3_000)),
            Tempo::Rested => (Cue::Rest, 0),
            Tempo::Late => (Cue::Now, self.dice.on_any_scale(3_000, 70_000)),
        }
    }

    /// The moments that the last move leads to, if it is a disturbance.
    fn consequences(&self) -> &'static [Moment] {
        match self.play.plan.moves.last().map(|last| &last.deed) {
            Some(Deed::Join | Deed::Return) => &[Moment::Loaded],
            Some(Deed::Leave | Deed::TimeOut) => &[Moment::News, Moment::Handover],
            Some(Deed::Sleep { .. }) => &[Moment::News, Moment::Handover, Moment::Woke],
            _ => &[],
        }
    }

    /// The moments that have come since the last move, or that it is apt to lead to.
    fn likely_moments(&self) -> Vec<Moment> {
        let sim = &self.play.run;
        let anyone_is = |presence: Presence| sim.nodes.iter().any(|node| node.presence == presence);
        let is_likely = |moment: &Moment| match moment {
            _ if sim.cx.moments[*moment as usize].is_some() => true,
            Moment::Loaded => anyone_is(Presence::Loading),
            Moment::Woke => anyone_is(Presence::Asleep),
            Moment::News | Moment::Handover => self.consequences().contains(moment),
            Moment::Snapshot => true,
            Moment::Event | Moment::Claim => false,
        };
        Moment::ALL.into_iter().filter(is_likely).collect()
    }

    fn has_room(&self) -> bool {
        let present = self.play.run.relay.population();
        present < *self.play.scenario.players.end() && self.play.cast.len() < self.most_players
    }

    /// Waits, and then makes the first of a few random moves that can be made. If none can, the
    /// next move's wait includes this one's.
    fn step(&mut self, (mut cue, mut wait_ms): (Cue, u64)) -> Result {
        const TRIES: usize = 8;
        let (last_move, is_behind) =
            self.play.marks.last().map_or((0, false), |(time, _)| (*time, *time < self.play.now()));
        let subject = self.play.wait(cue, wait_ms)?;
        if is_behind || (matches!(cue, Cue::Moment(_)) && subject.is_none()) {
            // Plans have whole milliseconds.
            (cue, wait_ms) = (Cue::Now, (self.play.now() - last_move).div_ceil(1_000));
            self.play.advance(last_move + wait_ms * 1_000, |_| false)?;
        }
        for _ in 0..TRIES {
            let kind = self.dice.weighted(&self.mix.kinds).flatten();
            let Some((who, deed)) = self.choose(kind, subject) else { continue };
            if self.make((cue, wait_ms), who, deed.clone())? {
                self.last_action =
                    if kind.is_none() { Some((who, deed)) } else { self.last_action.take() };
                break;
            }
        }
        Ok(())
    }

    fn choose(
        &mut self,
        kind: Option<Disturbance>,
        subject: Option<PlayerId>,
    ) -> Option<(Who, Deed)> {
        let Some(kind) = kind else {
            let who = self.actor(subject)?;
            return Some((who, self.action(who)?));
        };
        let sleep = self.play.run.cx.profile.sleep;
        Some(match kind {
            // Only saved data tells a player who comes back from a new one.
            Disturbance::Join
                if self.play.run.cx.layout.persists
                    && self.dice.percent(50)
                    && self.has_room()
                    && let Some(who) = self.anyone(|presence| presence == Presence::Gone) =>
            {
                (who, Deed::Return)
            }
            Disturbance::Join => self.has_room().then_some((self.play.cast.len(), Deed::Join))?,
            Disturbance::Leave => (self.victim(subject)?, Deed::Leave),
            Disturbance::TimeOut => (self.victim(subject)?, Deed::TimeOut),
            Disturbance::Sleep => {
                let (least, most) = (sleep.least / 1_000, sleep.most / 1_000);
                let is_short = self.play.scenario.is_aimed && self.dice.percent(30);
                (
                    self.victim(subject)?,
                    Deed::Sleep {
                        ms: if is_short {
                            self.dice.on_any_scale(least, most)
                        } else {
                            least + self.dice.below(most - least)
                        },
                    },
                )
            }
            Disturbance::Forgery => {
                (self.actor(None)?, forgery::draw(&self.play.run, &mut self.dice)?)
            }
        })
    }

    fn who(&self, id: PlayerId) -> Option<Who> {
        self.play.cast.iter().find(|(_, player)| player.id() == Some(id.0)).map(|(who, _)| *who)
    }

    fn anyone(&mut self, is_fit: impl Fn(Presence) -> bool) -> Option<Who> {
        let fit =
            self.play.cast.iter().filter(|(_, player)| is_fit(self.play.run.presence(*player)));
        self.dice.pick(&fit.map(|(who, _)| *who).collect::<Vec<_>>())
    }

    fn actor(&mut self, subject: Option<PlayerId>) -> Option<Who> {
        match (subject, &self.last_action) {
            (Some(subject), _) if self.dice.percent(70) => self.who(subject),
            (_, Some((who, _))) if self.dice.percent(self.mix.same_player) => Some(*who),
            _ => self.anyone(|presence| presence == Presence::Awake),
        }
    }

    /// The loss of a client matters most if it is exposed, or has an object to look after.
    fn victim(&mut self, subject: Option<PlayerId>) -> Option<Who> {
        let sim = &self.play.run;
        let owner = self
            .dice
            .pick::<ObjectId>(&sim.cx.layout.synced)
            .and_then(|object| sim.relay.owner(object));
        match subject.filter(|_| self.dice.percent(70)).or(owner) {
            Some(target) if self.play.scenario.is_aimed && self.dice.percent(65) => {
                self.who(target)
            }
            _ => self.anyone(|presence| presence != Presence::Gone),
        }
    }

    fn action(&mut self, who: Who) -> Option<Deed> {
        let scenario = self.play.scenario;
        if let Some((_, deed)) =
            self.last_action.as_ref().filter(|_| self.dice.percent(self.mix.same_action))
        {
            return Some(deed.clone());
        }
        if !scenario.actions.is_empty() && (!scenario.uses_bots() || self.dice.percent(50)) {
            let action = self.dice.pick(
                &self.mix.narrow((0..scenario.actions.len()).collect(), |&action| action as u64),
            )?;
            return Some(Deed::Act {
                action,
                number: self.dice.below(scenario.actions[action].numbers.into()) as u32,
            });
        }
        let client = &self.play.run.nodes[self.play.run.seat(self.play.player(who)?)].client;
        let (object, action) = self
            .dice
            .pick(&self.mix.narrow(bots::usable(client), |(object, _)| object.0.into()))?;
        Some(Deed::Use(
            object,
            bots::fill_in(client, object, action, |options| self.dice.below(options)),
        ))
    }
}
