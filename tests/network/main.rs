//! The reference backend against the network model, one topic a file.

mod bandwidth;
mod events;
mod invariants;
mod ownership;
mod persistence;
mod players;
mod snapshots;
mod suspension;
mod time;

use sanuki::prelude::*;
use sanuki::sim::Point;

/// The last option at a point: "yes", or the longest wait.
const LAST: u64 = u64::MAX;

/// The plain network, but for one choice.
fn plain_but(point: Point) -> Options {
    Options::plain().pin(point, LAST)
}

/// Logs every network callback that it gets.
#[behaviour]
pub struct Probe {
    #[synced]
    value: i32,
    #[synced]
    bytes: Vec<u8>,
    local_only: i32,
    refuses: bool,
}

#[methods]
impl Probe {
    fn give_to(&mut self, player: Player) {
        self.set_owner(player, self.game_object());
    }

    fn write(&mut self, value: i32) {
        self.value = value;
        self.request_serialization();
    }

    fn claim_and_write(&mut self, value: i32) {
        self.take_ownership();
        self.write(value);
    }

    #[network_callable(rate = 100)]
    pub fn say(&mut self, text: String) {
        self.debug_log(format!("{} says {text}", self.name_of(self.calling_player().unwrap())));
    }

    fn tell(&mut self, target: Target, text: &str) {
        self.send(target, Self::say, (text.to_string(),));
    }

    fn name_of(&self, player: Player) -> String {
        if self.is_valid(player) { self.at(player).display_name() } else { "nobody".to_string() }
    }

    fn note(&self, what: &str, player: Player) {
        self.debug_log(format!("{what} {}", self.name_of(player)));
    }

    #[overrides]
    fn on_enable(&mut self) {
        self.note("enable", self.local_player());
    }

    #[overrides]
    fn start(&mut self) {
        self.debug_log(format!("start {} settled {}", self.value, self.is_network_settled()));
    }

    #[overrides]
    fn on_player_joined(&mut self, player: Player) {
        self.note("joined", player);
    }

    #[overrides]
    fn on_player_left(&mut self, player: Player) {
        let (master, owner) =
            (self.name_of(self.master()), self.name_of(self.owner_of(self.game_object())));
        self.debug_log(format!(
            "left {} of {}, master {master}, owner {owner}",
            self.name_of(player),
            self.player_count()
        ));
    }

    #[overrides]
    fn on_player_suspend_changed(&mut self, player: Player) {
        self.note(if self.at(player).is_suspended() { "asleep" } else { "awake" }, player);
    }

    #[overrides]
    fn on_master_transferred(&mut self, master: Player) {
        self.note("master", master);
    }

    #[overrides]
    fn on_ownership_request(&mut self, requester: Player, new_owner: Player) -> bool {
        self.note(&format!("{} asks for", self.name_of(requester)), new_owner);
        !self.refuses
    }

    #[overrides]
    fn on_ownership_transferred(&mut self, owner: Player) {
        self.note("owner", owner);
    }

    #[overrides]
    fn on_deserialization(&mut self) {
        self.debug_log(format!("got {}", self.value));
    }
}

fn values<const N: usize>(sim: &Sim, probe: Link<Probe>, players: [Player; N]) -> [i32; N] {
    players.map(|player| sim.read(player, probe).value)
}

/// When each step that `wanted` picks happened on a client, in milliseconds.
fn times(sim: &Sim, player: Player, wanted: impl Fn(&Happening) -> bool) -> Vec<u128> {
    sim.trace()
        .iter()
        .filter(|step| step.player == player && wanted(&step.what))
        .map(|step| step.time.as_millis())
        .collect()
}
