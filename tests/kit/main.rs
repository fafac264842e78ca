//! The builtins.

mod auto_tracker;
mod behaviour;
mod joining;
mod logger;
mod memory;
mod process;
mod races;
mod ready_check;
mod replica;
mod searched;
mod session;
mod state_manager;
mod timer;
mod tracker;
mod transfer;

use sanuki::prelude::*;

/// The world whose one `C` nothing constructs.
fn unconstructed<C: sanuki::Class>() -> (Sim, Link<C>, Player) {
    let mut description = Description::new();
    description.object("Manual").construct(false).add::<C>();
    let world = description.build().unwrap();
    let mut sim = Sim::with(&world, Options::plain());
    let ann = sim.join("Ann");
    (sim, world.find("Manual"), ann)
}

/// The names of the events that a client has sent.
fn sent_events(sim: &Sim, player: Player) -> Vec<&'static str> {
    let own = sim.trace().iter().filter(|step| step.player == player);
    own.filter_map(|step| {
        if let Happening::SentEvent { method, .. } = step.what { Some(method) } else { None }
    })
    .collect()
}

/// The rate of each network callable that a class declares.
fn rates(class: &str) -> Vec<(&'static str, u8)> {
    let schema = sanuki_core::schema();
    let methods = &schema[schema.shipped(class).unwrap()].methods;
    methods
        .iter()
        .filter_map(|method| Some((method.name.as_str(), method.callable.as_ref()?.rate)))
        .collect()
}

fn ids(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}
