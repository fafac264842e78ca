//! What to search, and what must hold.

use super::{Run, Shard};
use crate::{Refusal, Sim, secs};
use sanuki_core::World;
use sanuki_core::tables::limits::MAX_PLAYERS;
use sanuki_engine::Player;
use std::ops::RangeInclusive;
use std::time::Duration;

/// Something that can happen to players, apart from their own actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disturbance {
    /// A player joins while others act.
    Join,
    /// A player leaves, and the others soon hear of it.
    Leave,
    /// A player is cut off, and the others hear of it seconds later.
    TimeOut,
    /// A player's device sleeps for a while.
    Sleep,
    /// A player sends any network callable with any arguments, as a modified client can.
    Forgery,
}

impl Disturbance {
    /// All but forgery. These are allowed by default.
    pub const ORDINARY: [Self; 4] = [Self::Join, Self::Leave, Self::TimeOut, Self::Sleep];
}

/// What an action returns: nothing, or whether the player could take it.
pub trait Attempt {
    /// An action that was not taken must have changed nothing.
    fn was_taken(self) -> bool;
}

impl Attempt for () {
    fn was_taken(self) -> bool {
        true
    }
}

impl Attempt for bool {
    fn was_taken(self) -> bool {
        self
    }
}

impl Attempt for Result<(), Refusal> {
    fn was_taken(self) -> bool {
        self.is_ok()
    }
}

type Perform<'a> = dyn Fn(&mut Sim, Player, u32) -> bool + Sync + 'a;
type Prepare<'a> = dyn Fn(&mut Sim) + Sync + 'a;

pub(super) struct Action<'a> {
    pub(super) name: &'static str,
    pub(super) numbers: u32,
    pub(super) perform: Box<Perform<'a>>,
}

pub(super) struct Property<'a> {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    pub(super) holds: Box<dyn Fn(&Run) -> bool + Sync + 'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Always,
    AtRest,
    Within(Duration),
    Sometimes,
}

/// A world, what its players may do, and what must hold.
///
/// Every scenario fails on a fault, on synced state that differs at rest, on a snapshot that cannot
/// be sent, on a queue that grows without end, and on code that is not deterministic.
///
/// ```
/// # extern crate sanuki_sim as sanuki;
/// # use sanuki_core::World;
/// use sanuki::explore::{Disturbance, Scenario};
///
/// let world = World::parse("[objects.Lamp.Button]")?;
/// Scenario::new(&world)
///     .disturbances([Disturbance::Join, Disturbance::Leave])
///     .action("press", |sim, player| sim.press(player, "Lamp"))
///     .at_rest("someone is master", |run| run.master().is_some())
///     .sometimes("it is pressed twice", |run| run.done("press").count() == 2)
///     .runs(200)
///     .check();
/// # Ok::<(), sanuki_core::WorldError>(())
/// ```
pub struct Scenario<'a> {
    pub(super) world: World,
    pub(super) actions: Vec<Action<'a>>,
    pub(super) properties: Vec<Property<'a>>,
    pub(super) prepare: Option<Box<Prepare<'a>>>,
    pub(super) has_bots: bool,
    pub(super) disturbances: Vec<Disturbance>,
    pub(super) players: RangeInclusive<usize>,
    pub(super) moves: usize,
    pub(super) patience: Duration,
    pub(super) is_hostile: bool,
    pub(super) is_aimed: bool,
    pub(super) runs: u64,
    pub(super) seed: u64,
    pub(super) shard: Shard,
    pub(super) threads: Option<usize>,
}

impl<'a> Scenario<'a> {
    /// 1,000 runs of up to four players at a time, who use whatever is usable, with the ordinary disturbances.
    pub fn new(world: &World) -> Self {
        Self {
            world: world.clone(),
            actions: Vec::new(),
            properties: Vec::new(),
            prepare: None,
            has_bots: false,
            disturbances: Disturbance::ORDINARY.into(),
            players: 1..=4,
            moves: 40,
            patience: secs(60),
            is_hostile: false,
            is_aimed: true,
            runs: 1_000,
            seed: 1,
            shard: Shard::WHOLE,
            threads: None,
        }
    }

    /// Adds something that any awake player may do. It must let no time pass.
    pub fn action<T: Attempt>(
        self,
        name: &'static str,
        perform: impl Fn(&mut Sim, Player) -> T + Sync + 'a,
    ) -> Self {
        self.action_with(name, 1, move |sim, player, _| perform(sim, player))
    }

    /// The same, with a number below `numbers` that the search chooses.
    #[track_caller]
    pub fn action_with<T: Attempt>(
        mut self,
        name: &'static str,
        numbers: u32,
        perform: impl Fn(&mut Sim, Player, u32) -> T + Sync + 'a,
    ) -> Self {
        assert!(numbers > 0, "the action {name:?} has no number to choose");
        assert!(
            self.actions.iter().all(|action| action.name != name),
            "two actions are named {name:?}"
        );
        self.actions.push(Action {
            name,
            numbers,
            perform: Box::new(move |sim, player, number| perform(sim, player, number).was_taken()),
        });
        self
    }

    /// Has players use whatever is usable too, as they do in a scenario that has no actions.
    pub fn with_bots(self) -> Self {
        Self { has_bots: true, ..self }
    }

    /// Runs on each new simulation before anyone joins, as for scripting answers.
    pub fn prepare(self, prepare: impl Fn(&mut Sim) + Sync + 'a) -> Self {
        Self { prepare: Some(Box::new(prepare)), ..self }
    }

    #[track_caller]
    fn with_property(
        mut self,
        name: &'static str,
        kind: Kind,
        holds: impl Fn(&Run) -> bool + Sync + 'a,
    ) -> Self {
        assert!(
            self.properties.iter().all(|property| property.name != name),
            "two properties are named {name:?}"
        );
        self.properties.push(Property { name, kind, holds: Box::new(holds) });
        self
    }

    /// Must hold after every frame and every move. A property that panics does not hold.
    #[track_caller]
    pub fn always(self, name: &'static str, holds: impl Fn(&Run) -> bool + Sync + 'a) -> Self {
        self.with_property(name, Kind::Always, holds)
    }

    /// Must hold once input has stopped, sleepers have woken and the network is quiet, or come to hold
    /// within the [`patience`](Self::patience) after that.
    #[track_caller]
    pub fn at_rest(self, name: &'static str, holds: impl Fn(&Run) -> bool + Sync + 'a) -> Self {
        self.with_property(name, Kind::AtRest, holds)
    }

    /// May stop holding, but never for longer than `limit`.
    #[track_caller]
    pub fn within(
        self,
        limit: Duration,
        name: &'static str,
        holds: impl Fn(&Run) -> bool + Sync + 'a,
    ) -> Self {
        self.with_property(name, Kind::Within(limit), holds)
    }

    /// Must hold at some time in some run, which shows that the search reaches the case.
    #[track_caller]
    pub fn sometimes(self, name: &'static str, holds: impl Fn(&Run) -> bool + Sync + 'a) -> Self {
        self.with_property(name, Kind::Sometimes, holds)
    }

    /// Allows these alone. Without [`Join`](Disturbance::Join), everyone has joined before anyone acts.
    pub fn disturbances(self, allowed: impl IntoIterator<Item = Disturbance>) -> Self {
        Self { disturbances: allowed.into_iter().collect(), ..self }
    }

    /// How many players a run starts with at least, and has at one time at most.
    #[track_caller]
    pub fn players(self, players: RangeInclusive<usize>) -> Self {
        assert!(
            *players.start() >= 1 && !players.is_empty() && *players.end() <= MAX_PLAYERS,
            "a run has from 1 to {MAX_PLAYERS} players"
        );
        Self { players, ..self }
    }

    /// The most actions and disturbances in a run. Most runs are far shorter than this, which is 40 by default.
    pub fn moves(self, moves: usize) -> Self {
        Self { moves, ..self }
    }

    /// How long a world may take to put itself right once it is at rest. The default is a minute.
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Uses the hostile profile.
    pub fn hostile(self) -> Self {
        Self { is_hostile: true, ..self }
    }

    /// How many runs to make.
    pub fn runs(self, runs: u64) -> Self {
        Self { runs, ..self }
    }

    /// Which runs those are.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes only this machine's share of them.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Uses this many threads, and not one for each core. The outcome is the same.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Draws every wait and every choice uniformly, and aims at nothing. This is what the search is
    /// measured against.
    pub fn unaimed(self) -> Self {
        Self { is_aimed: false, ..self }
    }

    pub(super) fn property(&self, name: &str) -> Option<&Property<'a>> {
        self.properties.iter().find(|property| property.name == name)
    }

    pub(super) fn allows(&self, disturbance: Disturbance) -> bool {
        self.disturbances.contains(&disturbance)
    }

    pub(super) fn uses_bots(&self) -> bool {
        self.has_bots || self.actions.is_empty()
    }
}
