//! What a property sees.

use crate::{Presence, Sim};
use sanuki_core::{Class, Link, ShadowRef};
use sanuki_engine::Player;
use std::ops::Deref;
use std::time::Duration;

/// A run in progress: the simulation, which it derefs to, and the actions taken so far.
pub struct Run {
    pub(super) sim: Sim,
    pub(super) done: Vec<Done>,
    pub(super) actions: Vec<&'static str>,
}

/// One of a scenario's actions that a player has taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Done {
    /// Its name.
    pub action: &'static str,
    /// Who took it.
    pub player: Player,
    /// The number that it was given, or 0.
    pub number: u32,
    /// When.
    pub time: Duration,
}

impl Deref for Run {
    type Target = Sim;

    fn deref(&self) -> &Sim {
        &self.sim
    }
}

impl Run {
    /// Every action that has been taken and not refused, oldest first.
    pub fn history(&self) -> &[Done] {
        &self.done
    }

    /// Those with one name, which must be an action's.
    #[track_caller]
    pub fn done(&self, action: &str) -> impl DoubleEndedIterator<Item = &Done> {
        assert!(self.actions.contains(&action), "the scenario has no action {action:?}");
        self.done.iter().filter(move |done| done.action == action)
    }

    /// The players who are awake, and have been sent the instance's state.
    pub fn active(&self) -> impl Iterator<Item = Player> {
        let active = self
            .sim
            .nodes
            .iter()
            .filter(|node| node.presence == Presence::Awake && node.client.session.settled);
        active.map(|node| Link::from_id(node.id.0))
    }

    /// Each of those players' copies of a behaviour.
    pub fn copies<C: Class>(&self, link: Link<C>) -> impl Iterator<Item = ShadowRef<'_, C>> {
        self.active().map(move |player| self.read(player, link))
    }

    /// Whether those copies all give the same answer.
    pub fn agree<C: Class, T: PartialEq>(
        &self,
        link: Link<C>,
        ask: impl Fn(&ShadowRef<'_, C>) -> T,
    ) -> bool {
        let mut answers = self.copies(link).map(|copy| ask(&copy));
        answers.next().is_none_or(|first| answers.all(|answer| answer == first))
    }
}
