//! What a search that passed has covered.

use super::Scenario;
use super::plan::Deed;
use super::play::Play;
use super::scenario::Kind;
use sanuki_core::schema;
use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

const KINDS: [&str; 6] = ["actions", "joins", "departures", "timeouts", "sleeps", "forged events"];

/// What a search that passed has covered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// How many runs it made.
    pub runs: u64,
    /// Their length in all.
    pub simulated: Duration,
    /// How many moves there were of each kind.
    pub moves: Vec<(&'static str, u64)>,
    /// The world's own callables and overrides of hooks that never ran, as `Class::method`.
    pub never_ran: Vec<String>,
    /// The `sometimes` properties that never held.
    pub never_held: Vec<&'static str>,
    /// The actions that were always refused, or never chosen.
    pub never_taken: Vec<&'static str>,
}

pub(super) struct Tally {
    runs: u64,
    simulated: Duration,
    moves: [u64; KINDS.len()],
    has_held: Vec<bool>,
    was_taken: Vec<bool>,
    pub(super) methods: BTreeSet<&'static str>,
}

impl Tally {
    pub(super) fn new(scenario: &Scenario<'_>) -> Self {
        let (has_held, was_taken) =
            (vec![false; scenario.properties.len()], vec![false; scenario.actions.len()]);
        Self {
            runs: 0,
            simulated: Duration::ZERO,
            moves: [0; KINDS.len()],
            has_held,
            was_taken,
            methods: BTreeSet::new(),
        }
    }

    pub(super) fn add(&mut self, play: &Play<'_>) {
        (self.runs, self.simulated) = (self.runs + 1, self.simulated + play.run.now());
        self.has_held
            .iter_mut()
            .zip(&play.since)
            .for_each(|(has_held, since)| *has_held |= since.is_some());
        for step in &play.plan.moves {
            self.moves[match step.deed {
                Deed::Act { action, .. } => {
                    self.was_taken[action] = true;
                    0
                }
                Deed::Use(..) => 0,
                Deed::Join | Deed::Return => 1,
                Deed::Leave => 2,
                Deed::TimeOut => 3,
                Deed::Sleep { .. } => 4,
                Deed::Forge(..) => 5,
                Deed::Nothing => continue,
            }] += 1;
        }
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        (self.runs, self.simulated) = (self.runs + other.runs, self.simulated + other.simulated);
        self.moves.iter_mut().zip(other.moves).for_each(|(count, more)| *count += more);
        let flags = self.has_held.iter_mut().chain(&mut self.was_taken);
        flags
            .zip(other.has_held.into_iter().chain(other.was_taken))
            .for_each(|(flag, also)| *flag |= also);
        self.methods.extend(other.methods);
        self
    }

    pub(super) fn coverage(self, scenario: &Scenario<'_>) -> Coverage {
        let placed: BTreeSet<_> = scenario
            .world
            .wiring()
            .components
            .iter()
            .flat_map(|component| schema().ancestry(component.class))
            .collect();
        let mut never_ran = Vec::new();
        for table in placed
            .into_iter()
            .map(|class| &schema()[class])
            .filter(|table| !table.is_shipped() && !table.is_external)
        {
            let callables = table
                .methods
                .iter()
                .filter(|method| method.callable.is_some())
                .map(|method| &method.name);
            let labels =
                callables.chain(&table.overrides).map(|name| format!("{}::{name}", table.name));
            never_ran.extend(labels.filter(|label| !self.methods.contains(label.as_str())));
        }
        let unheld = scenario
            .properties
            .iter()
            .zip(self.has_held)
            .filter(|(property, has_held)| property.kind == Kind::Sometimes && !has_held);
        let untaken =
            scenario.actions.iter().zip(self.was_taken).filter(|(_, was_taken)| !was_taken);
        Coverage {
            runs: self.runs,
            simulated: self.simulated,
            moves: KINDS.into_iter().zip(self.moves).filter(|(_, count)| *count > 0).collect(),
            never_ran,
            never_held: unheld.map(|(property, _)| property.name).collect(),
            never_taken: untaken.map(|(action, _)| action.name).collect(),
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (runs, hours) = (self.runs, self.simulated.as_secs_f64() / 3_600.0);
        let moves: Vec<String> =
            self.moves.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        write!(f, "No failure in {runs} runs, {hours:.1} hours in all: {}.", moves.join(", "))?;
        let lists = [
            ("Never ran", self.never_ran.join(", ")),
            ("Never taken", self.never_taken.join(", ")),
            ("Never held", self.never_held.join(", ")),
        ];
        lists
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .try_for_each(|(title, list)| write!(f, "\n{title}: {list}"))
    }
}
