//! Reduces a failing plan to the fewest players and moves, on the plainest network, that still shows
//! the same mistake.

use super::network::{Mode, Network};
use super::plan::{Cue, Deed, Move, Plan};
use super::play::Play;
use super::{Disturbance, Moment, Progress, Scenario, strategy};
use sanuki_core::Value;

const MOST_TRIES: usize = 20_000;
/// How many other networks a smaller plan is tried on, and how many new runs look for one with fewer players.
const OTHER_SEEDS: u64 = 12;
const FRESH_RUNS: u64 = 1_000;

struct Shrinker<'s> {
    scenario: &'s Scenario<'s>,
    key: &'s str,
    progress: &'s Progress,
    best: Plan,
    tries: usize,
}

pub(super) fn shrink(scenario: &Scenario<'_>, plan: Plan, key: &str, progress: &Progress) -> Plan {
    let mut shrinker = Shrinker { scenario, key, progress, best: plan, tries: 0 };
    shrinker.reduce();
    while shrinker.best.players().len() > (*scenario.players.start()).max(2)
        && shrinker.start_afresh()
    {
        shrinker.reduce();
    }
    shrinker.best
}

/// What makes a wait easy to read and to reproduce by hand. Less is better.
fn oddness(Move { cue, wait_ms, .. }: &Move) -> u64 {
    let digits = wait_ms.to_string().trim_end_matches('0').len() as u64;
    let cue = match cue {
        Cue::Rest => 0,
        Cue::Now => 1,
        Cue::Moment(Moment::Loaded) => 2,
        Cue::Moment(_) => 100,
    };
    cue + 2 * digits + u64::from(*wait_ms > 0)
}

impl Shrinker<'_> {
    fn may_go_on(&mut self) -> bool {
        self.tries += 1;
        self.progress.count_try();
        self.tries < MOST_TRIES && !self.progress.is_stopped()
    }

    /// Keeps a plan if it fails in the same way.
    fn keep(&mut self, plan: &Plan) -> bool {
        if *plan == self.best || !self.is_allowed(plan) || !self.may_go_on() {
            return false;
        }
        let (play, outcome) = Play::of(self.scenario, plan, false);
        let is_crowded = play.peak > *self.scenario.players.end();
        if is_crowded || !outcome.is_err_and(|failure| failure.key == self.key) {
            return false;
        }
        // The waits of the moves that were left out are gone too, so that is another plan.
        if !play.misfits.is_empty() {
            return self.keep(&play.plan);
        }
        self.best = plan.clone();
        true
    }

    /// Where joins are no disturbance, everyone must have joined, one by one, before anything else.
    fn is_allowed(&self, plan: &Plan) -> bool {
        let players = plan.players().len();
        let is_in_turn = |step: &Move| step.cue == Cue::Rest || step.deed == Deed::Nothing;
        let is_orderly = plan.moves.iter().skip(1).take(players).all(is_in_turn);
        // A run may fail before everyone has joined.
        players >= self.best.players().len().min(*self.scenario.players.start())
            && (is_orderly || self.scenario.allows(Disturbance::Join))
    }

    fn edit(&mut self, change: impl FnOnce(&mut Plan)) -> bool {
        let mut plan = self.best.clone();
        change(&mut plan);
        self.keep(&plan)
    }

    /// A smaller plan uses the network's streams differently, so it may need another seed.
    fn edit_boldly(&mut self, seeds: u64, change: impl FnOnce(&mut Plan)) -> bool {
        let mut plan = self.best.clone();
        change(&mut plan);
        let seeds = if plan.network.varied().any(|(_, mode)| mode.is_random()) { seeds } else { 0 };
        self.keep(&plan)
            || (0..seeds).any(|seed| {
                self.keep(&Plan {
                    network: Network { seed, ..plan.network.clone() },
                    ..plan.clone()
                })
            })
    }

    fn reduce(&mut self) {
        for seeds in [0, OTHER_SEEDS] {
            loop {
                let before = self.best.clone();
                self.edit_boldly(seeds, |plan| plan.network = Network::plain(false, 0));
                self.edit_boldly(seeds, |plan| plan.network.is_hostile = false);
                self.drop_moves(seeds);
                self.drop_padding();
                self.drop_players(seeds);
                self.join_first(seeds);
                self.simplify_luck();
                self.simplify_deeds();
                self.simplify_waits();
                if seeds > 0 {
                    self.simplify_network();
                }
                if self.best == before {
                    break;
                }
            }
        }
    }

    fn drop_moves(&mut self, seeds: u64) {
        let sizes = std::iter::successors(Some(self.best.moves.len() / 2), |size| Some(size / 2))
            .take_while(|&size| size > 2)
            .chain([2, 1]);
        for size in sizes {
            for start in (0..self.best.moves.len()).rev().step_by(if size > 2 { size } else { 1 }) {
                let is_dropped = |position: usize, step: &Move| {
                    (start..start + size).contains(&position) && step.deed != Deed::Join
                };
                _ = [false, true].into_iter().any(|keeps_time| {
                    self.edit_boldly(seeds, |plan| remove(plan, keeps_time, is_dropped))
                });
            }
        }
    }

    /// A move may be there only for the time that the next one's cue takes after it.
    fn drop_padding(&mut self) {
        let (play, _) = Play::of(self.scenario, &self.best, false);
        for position in (1..play.marks.len().saturating_sub(1)).rev() {
            let wait_ms = (play.marks[position + 1].0 - play.marks[position - 1].0) / 1_000;
            let is_dropped = self.best.moves[position].deed != Deed::Join
                && self.edit(|plan| {
                    plan.moves.remove(position);
                    (plan.moves[position].cue, plan.moves[position].wait_ms) = (Cue::Now, wait_ms);
                });
            if is_dropped {
                return;
            }
        }
    }

    /// A player goes with all their moves, or hands them to another.
    fn drop_players(&mut self, seeds: u64) {
        for who in self.best.players().into_iter().rev() {
            let heirs = self.best.players().into_iter().filter(|&heir| heir != who).map(Some);
            for heir in [None].into_iter().chain(heirs) {
                let change = |plan: &mut Plan, keeps_time: bool| {
                    remove(plan, keeps_time, |_, step| {
                        step.who == who
                            && step.deed != Deed::Nothing
                            && (heir.is_none() || step.deed == Deed::Join)
                    });
                    plan.moves
                        .iter_mut()
                        .filter(|step| step.who == who)
                        .for_each(|step| step.who = heir.unwrap_or(who));
                };
                _ = [false, true]
                    .into_iter()
                    .any(|keeps_time| self.edit_boldly(seeds, |plan| change(plan, keeps_time)));
            }
        }
    }

    /// A race in a joiner's first frames is often there among settled players too, and is plainer so.
    fn join_first(&mut self, seeds: u64) {
        let players = self.best.players().len();
        if self.best.moves.iter().skip(1).take(players).all(|step| step.cue == Cue::Rest) {
            return;
        }
        _ = [true, false].into_iter().any(|is_at_once| {
            self.edit_boldly(seeds, |plan| {
                plan.moves.sort_by_key(|step| step.deed != Deed::Join);
                for (position, step) in plan.moves.iter_mut().enumerate() {
                    if position <= players {
                        (step.cue, step.wait_ms) = (Cue::Rest, 0);
                    } else if is_at_once && step.deed != Deed::Nothing {
                        (step.cue, step.wait_ms) = (Cue::Now, 0);
                    }
                }
            })
        });
    }

    fn simplify_luck(&mut self) {
        for position in 0..self.best.moves.len() {
            self.edit(|plan| {
                plan.moves.iter_mut().skip(position).take(1).for_each(|step| step.luck = 0)
            });
        }
    }

    fn simplify_deeds(&mut self) {
        for position in 0..self.best.moves.len() {
            let simpler = match self.best.moves.get(position).map(|step| step.deed.clone()) {
                Some(Deed::TimeOut) if self.scenario.allows(Disturbance::Leave) => {
                    vec![Deed::Leave]
                }
                Some(Deed::Sleep { ms }) if ms % 1_000 > 0 || ms > 1_000 => {
                    [1, 2, 5, 10, 20, 30, 60]
                        .map(|seconds| seconds * 1_000)
                        .into_iter()
                        .filter(|&round| round < ms || (round > ms && ms % 1_000 > 0))
                        .map(|ms| Deed::Sleep { ms })
                        .collect()
                }
                Some(Deed::Act { action, number }) => {
                    (0..number.min(4)).map(|number| Deed::Act { action, number }).collect()
                }
                Some(Deed::Forge(target, callback, arguments)) => {
                    let zeroed = |position: usize| {
                        let mut arguments = arguments.clone();
                        arguments[position] = zero(&arguments[position]);
                        Deed::Forge(target, callback, arguments)
                    };
                    (0..arguments.len()).map(zeroed).collect()
                }
                _ => Vec::new(),
            };
            _ = simpler.into_iter().any(|deed| self.edit(|plan| plan.moves[position].deed = deed));
        }
    }

    fn simplify_waits(&mut self) {
        for position in 0..self.best.moves.len() {
            let Some(step) = self.best.moves.get(position).cloned() else { return };
            let (play, _) = Play::of(self.scenario, &self.best, false);
            let time =
                |position: usize| play.marks.get(position).map_or(play.now(), |(time, _)| *time);
            let gap = (time(position) - time(position.saturating_sub(1))).div_ceil(1_000);
            let rounded = |ms: u64| {
                [10_000, 1_000, 100, 10, 1]
                    .into_iter()
                    .flat_map(move |unit| [ms / unit * unit, ms.div_ceil(unit) * unit])
            };
            let mut timings = vec![(Cue::Rest, 0), (Cue::Now, 0), (Cue::Moment(Moment::Loaded), 0)];
            timings.extend(
                rounded(gap)
                    .chain([gap.saturating_sub(1)])
                    .map(|ms| (Cue::Now, ms))
                    .chain(rounded(step.wait_ms).map(|ms| (step.cue, ms))),
            );
            let mut simpler: Vec<Move> = timings
                .into_iter()
                .map(|(cue, wait_ms)| Move { cue, wait_ms, ..step.clone() })
                .collect();
            let follows_join = position > 0 && self.best.moves[position - 1].deed == Deed::Join;
            simpler.retain(|other| {
                oddness(other) < oddness(&step)
                    && (follows_join || other.cue != Cue::Moment(Moment::Loaded))
                    && (position > 0 || other.wait_ms == 0)
            });
            simpler.sort_by_key(oddness);
            simpler.dedup();
            _ = simpler.into_iter().any(|step| self.edit(|plan| plan.moves[position] = step));
        }
    }

    fn simplify_network(&mut self) {
        let varied: Vec<_> = self.best.network.varied().collect();
        for size in [16, 4] {
            for points in varied.chunks(size) {
                self.edit(|plan| {
                    points
                        .iter()
                        .for_each(|(point, _)| plan.network.modes[*point as usize] = Mode::Plain)
                });
            }
        }
        for (point, mode) in self.best.network.varied().collect::<Vec<_>>() {
            let simpler = [Mode::Plain, Mode::Last, Mode::Second]
                .into_iter()
                .take_while(|&simpler| simpler != mode);
            _ = simpler.into_iter().any(|mode| {
                self.edit_boldly(OTHER_SEEDS, |plan| plan.network = plan.network.with(point, mode))
            });
        }
    }

    /// Taking things away cannot turn one story into another, so this looks for one with fewer players.
    fn start_afresh(&mut self) -> bool {
        let most = self.best.players().len() - 1;
        for number in 0..FRESH_RUNS {
            if !self.may_go_on() {
                break;
            }
            let (play, outcome) = strategy::improvise(self.scenario, number, most);
            if outcome.is_err_and(|failure| failure.key == self.key) && self.keep(&play.plan) {
                return true;
            }
        }
        false
    }
}

/// Removes moves. If it `keeps_time`, each one's wait goes to the next.
fn remove(plan: &mut Plan, keeps_time: bool, is_dropped: impl Fn(usize, &Move) -> bool) {
    let mut owed = (Cue::Now, 0);
    for (position, mut step) in std::mem::take(&mut plan.moves).into_iter().enumerate() {
        if keeps_time && step.cue == Cue::Now {
            (step.cue, step.wait_ms) = (owed.0, owed.1 + step.wait_ms);
        }
        owed = if is_dropped(position, &step) { (step.cue, step.wait_ms) } else { (Cue::Now, 0) };
        plan.moves.extend((!is_dropped(position, &step)).then_some(step));
    }
    plan.moves.iter_mut().take(1).for_each(|first| (first.cue, first.wait_ms) = (Cue::Rest, 0));
}

fn zero(value: &Value) -> Value {
    match value {
        Value::Bool(_) => Value::Bool(false),
        Value::Int(_) => Value::Int(0),
        Value::Float(_) => Value::Float(0.0),
        Value::Text(_) => Value::Text(String::new()),
        Value::Vector(_) => Value::Vector([0.0; 4]),
        Value::List(items) => Value::List(items[..items.len() / 2].to_vec()),
        other => other.clone(),
    }
}
