//! What a scene costs: idle, to set up again, and as it grows.

use crate::{Arguments, Row, measure};
use sanuki::prelude::*;
use std::hint::black_box;

const PLAYERS: usize = 8;
const USUAL: usize = 200;

#[behaviour]
struct Lamp {
    #[inspector]
    label: Link<Text>,
    #[inspector]
    glow: Link<GameObject>,
    #[synced(on_change = show)]
    lit: bool,
}

#[methods]
impl Lamp {
    fn flip(&mut self) {
        self.take_ownership();
        self.lit = !self.lit;
        self.request_serialization();
        self.show();
    }

    fn show(&mut self) {
        self.glow().set_active(self.lit);
        self.label().set_text(if self.lit { "On" } else { "Off" }.to_owned());
    }
}

/// Four objects to a lamp.
fn describe(objects: usize) -> String {
    format!(
        r#"[prefabs.Lamp]
        "." = {{ Lamp = {{ label = "Label", glow = "Glow" }} }}
        Label = {{ Text = {{ text = "Off" }} }}
        Glow = {{ active = false }}
        Switch = {{ Button = {{ on_click = ".flip" }} }}
        [objects."Lamp{{0..{}}}"]
        prefab = "Lamp""#,
        objects / 4
    )
}

fn wire(objects: usize) -> World {
    World::parse(&describe(objects)).expect("a valid world")
}

fn set_up(world: &World, seed: u64) -> (Sim, [Player; PLAYERS]) {
    let mut sim = Sim::with(world, Options::seed(seed).without_trace());
    let players = std::array::from_fn(|_| sim.admit("Player"));
    (sim, players)
}

/// Everyone joins, every lamp is lit by someone, and everyone sees that.
fn play(world: &World, objects: usize, seed: u64) {
    let (mut sim, players) = set_up(world, seed);
    sim.settle();
    for lamp in 0..objects / 4 {
        sim.press(players[lamp % PLAYERS], &format!("Lamp{lamp}/Switch")).expect("a usable switch");
    }
    sim.settle();
    assert!((0..objects / 4).all(|lamp| sim.is_shown(players[0], &format!("Lamp{lamp}/Glow"))));
}

pub fn rows(arguments: &Arguments) {
    if arguments.wants("scene/idle") {
        arguments.print(idle());
    }
    if arguments.wants("scene/setup") {
        arguments.print(setup());
    }
    growth(arguments, "wire", |objects| measure::per_call(|_| _ = black_box(wire(objects))));
    growth(arguments, "play", |objects| {
        let world = wire(objects);
        measure::per_call(|seed| play(&world, objects, seed))
    });
}

fn idle() -> Row {
    let [minute, hour] = [60, 3_600].map(|seconds| {
        let (mut sim, _) = set_up(&wire(USUAL), 1);
        sim.settle();
        measure::per_call(|_| (0..10_000).for_each(|_| sim.run_for(secs(seconds)))) / 10_000.0
    });
    Row {
        name: "scene/idle".into(),
        peer: "a minute",
        ratio: minute / hour,
        goal: 0.5,
        detail: format!(
            "ns for an idle hour {:.0}, for an idle minute {:.0}",
            hour * 1e9,
            minute * 1e9
        ),
    }
}

fn setup() -> Row {
    let world = wire(USUAL);
    let ours = measure::per_call(|seed| _ = black_box(set_up(&world, seed)));
    let clone = measure::per_call(|_| {
        black_box(std::array::from_fn::<_, PLAYERS, _>(|_| world.template().clone()));
    });
    Row {
        name: "scene/setup".into(),
        peer: "clone",
        ratio: clone / ours,
        goal: 0.5,
        detail: format!("µs: sanuki {:.1}, a clone for each client {:.1}", ours * 1e6, clone * 1e6),
    }
}

/// Compares the cost of an object in larger scenes with its cost in one of the usual size.
fn growth(arguments: &Arguments, job: &str, seconds: impl Fn(usize) -> f64) {
    let mut usual = None;
    for objects in [2_000, 20_000] {
        let name = format!("scene/{job}-{objects}");
        if arguments.wants(&name) {
            let usual = *usual.get_or_insert_with(|| seconds(USUAL) / USUAL as f64);
            let each = seconds(objects) / objects as f64;
            let detail =
                format!("µs an object: {:.2}, and {:.2} among {USUAL}", each * 1e6, usual * 1e6);
            arguments.print(Row { name, peer: "200", ratio: usual / each, goal: 0.5, detail });
        }
    }
}
