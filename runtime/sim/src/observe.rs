//! What a test can read. None of it lets time pass.

use crate::{LogLine, Presence, Quirk, Sim, Step, Traffic};
use sanuki_core::{Class, ComponentId, Fault, Link, ObjectId, ShadowRef};
use sanuki_engine::Player;
use std::time::Duration;

impl Sim {
    /// The time since the simulation began.
    pub fn now(&self) -> Duration {
        self.cx.time()
    }

    /// One player's copy of a behaviour: its `&self` methods and public fields.
    #[track_caller]
    pub fn read<C: Class>(&self, player: Player, link: Link<C>) -> ShadowRef<'_, C> {
        self.nodes[self.seat(player)].client.open(link)
    }

    /// Everyone whose client has not closed, in order of joining.
    pub fn players(&self) -> Vec<Player> {
        self.nodes
            .iter()
            .filter(|node| node.presence != Presence::Gone)
            .map(|node| Link::from_id(node.id.0))
            .collect()
    }

    /// Whether a player's client is running.
    #[track_caller]
    pub fn presence(&self, player: Player) -> Presence {
        self.nodes[self.seat(player)].presence
    }

    /// A player's name.
    #[track_caller]
    pub fn name(&self, player: Player) -> &str {
        &self.nodes[self.seat(player)].name
    }

    /// A player's ID string, as the builtins use it: `Ann#3`.
    #[track_caller]
    pub fn player_id(&self, player: Player) -> String {
        format!("{}#{}", self.name(player), player.target())
    }

    /// The master on the relay's record, unless the instance is empty.
    pub fn master(&self) -> Option<Player> {
        self.relay.master().map(|id| Link::from_id(id.0))
    }

    /// The owner of a link's object on the relay's record, unless the instance is empty.
    #[track_caller]
    pub fn owner<C: Class>(&self, link: Link<C>) -> Option<Player> {
        let scene = &self.cx.world.template().scene;
        let object = if C::KIND.is_component() {
            scene[ComponentId(link.target())].object
        } else {
            ObjectId(link.target())
        };
        self.relay.owner(object).map(|id| Link::from_id(id.0))
    }

    /// The lines that one client has logged.
    pub fn logs(&self, player: Player) -> Vec<&str> {
        self.cx
            .record
            .logs
            .iter()
            .filter(|line| line.player == player)
            .map(|line| line.text.as_str())
            .collect()
    }

    /// How many of them contain `text`.
    pub fn logged(&self, player: Player, text: &str) -> usize {
        self.logs(player).iter().filter(|line| line.contains(text)).count()
    }

    /// Every client's lines, in order.
    pub fn log_lines(&self) -> &[LogLine] {
        &self.cx.record.logs
    }

    /// Takes those lines, so that a later check sees only newer ones.
    pub fn take_logs(&mut self) -> Vec<LogLine> {
        std::mem::take(&mut self.cx.record.logs)
    }

    /// Every fault so far, with whose client it was on and when.
    pub fn faults(&self) -> &[(Player, Duration, Fault)] {
        &self.cx.record.faults
    }

    /// Everything that has happened, in order.
    ///
    /// # Panics
    ///
    /// If the simulation keeps no trace.
    #[track_caller]
    pub fn trace(&self) -> &[Step] {
        self.cx.record.trace.as_deref().expect("this simulation was made `without_trace`")
    }

    /// What one client has sent and received.
    #[track_caller]
    pub fn traffic(&self, player: Player) -> Traffic {
        self.nodes[self.seat(player)].traffic
    }

    /// The quirks that are on in this run.
    pub fn quirks(&self) -> &[Quirk] {
        &self.cx.rules.quirks
    }

    /// Each owner and synced field on which two awake clients differ, in words. An object that is
    /// inactive on a client is left out of its fields.
    pub fn disagreements(&mut self) -> Vec<String> {
        self.differences().iter().map(|difference| self.explain(difference)).collect()
    }
}
