//! The scene and the engine's stand-ins. Expected values follow Unity's and VRChat's manuals.

mod bodies;
mod controls;
mod copies;
mod data;
mod maths;
mod media;
mod objects;
mod transforms;

use sanuki::prelude::*;

/// Logs every event that it gets, after its object's name.
#[behaviour]
pub struct Probe {
    #[inspector]
    pub other: Option<Link<GameObject>>,
    #[inspector]
    pub url: Url,
    #[inspector]
    #[synced]
    pub mark: i32,
    pub scratch: i32,
    #[wire_pool]
    pub timer: Link<Timer>,
}

#[methods]
impl Probe {
    pub const PINGED: Event<Probe> = Event::new("Pinged");

    fn say(&self, what: &str) {
        self.debug_log(format!("{} {what}", self.name()));
    }

    pub fn poke(&mut self) {
        self.say("poked");
    }

    pub fn ping(&mut self) {
        self.emit(Self::PINGED);
    }

    #[network_callable]
    pub fn shout(&mut self) {
        self.say("shouted");
    }

    #[overrides]
    fn ts_start(&mut self) {
        self.say("constructed");
    }

    #[overrides]
    fn on_enable(&mut self) {
        self.say("enabled");
    }

    #[overrides]
    fn start(&mut self) {
        self.say("started");
    }

    #[overrides]
    fn on_disable(&mut self) {
        self.say("disabled");
    }

    #[overrides]
    fn on_destroy(&mut self) {
        self.say("destroyed");
    }

    #[overrides]
    fn interact(&mut self) {
        self.say("used");
    }

    #[overrides]
    fn on_pickup(&mut self) {
        self.say("grabbed");
    }

    #[overrides]
    fn on_pickup_use_down(&mut self) {
        self.say("squeezed");
    }

    #[overrides]
    fn on_drop(&mut self) {
        self.say("dropped");
    }

    #[overrides]
    fn on_player_trigger_enter(&mut self, player: Player) {
        self.say(&format!("entered by {}", self.peek(player).display_name()));
    }

    #[overrides]
    fn on_player_trigger_exit(&mut self, player: Player) {
        self.say(&format!("left by {}", self.peek(player).display_name()));
    }

    #[overrides]
    fn on_video_ready(&mut self) {
        self.say("ready");
    }

    #[overrides]
    fn on_video_start(&mut self) {
        self.say("playing");
    }

    #[overrides]
    fn on_video_end(&mut self) {
        self.say("ended");
    }

    #[overrides]
    fn on_video_error(&mut self, error: VideoError) {
        self.say(&format!("{error:?}"));
    }
}

/// Ann and Bo in the world that `text` describes, with the log of their joining cleared.
fn scene(text: &str) -> (World, Sim, [Player; 2]) {
    let world = World::parse(text).unwrap();
    let mut sim = Sim::with(&world, Options::plain());
    let players = sanuki_tests::seat(&mut sim);
    sim.take_logs();
    (world, sim, players)
}

/// What one client has logged since this was last called for any.
fn heard(sim: &mut Sim, player: Player) -> Vec<String> {
    sim.take_logs().into_iter().filter(|line| line.player == player).map(|line| line.text).collect()
}

const NOTHING: [&str; 0] = [];

#[track_caller]
fn assert_near(found: Vector3, [x, y, z]: [f32; 3]) {
    assert!(
        Vector3::distance(found, Vector3::new(x, y, z)) < 1e-3,
        "{found:?} is not {:?}",
        [x, y, z]
    );
}
