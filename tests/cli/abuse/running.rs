//! Worlds that never stop making work for themselves.

use crate::Scratch;

fn world(name: &str, body: &str) -> Scratch {
    let source = format!(
        "#[behaviour] pub struct A; #[methods] impl A {{
            #[overrides] fn ts_start(&mut self) {{ self.go(); }}
            #[network_callable(rate = 100)] pub fn go(&mut self) {{ {body} }}
        }}"
    );
    let world = Scratch::world(name, &source, "[objects.A.A]");
    world.sanuki(&["check"]).success();
    world
}

#[track_caller]
fn assert_found(world: &Scratch, cause: &str) {
    let outcome = world.capped(&["explore"]);
    assert!(
        outcome.status == 1 && outcome.stdout.contains(cause),
        "{:.2000}",
        format!("{outcome:?}")
    );
}

#[test]
fn endless_recursion() {
    let world = world("recursing", "self.send(Target::All, Self::go, ());");
    world.capped(&["run"]).refusal("A::go");
    assert_found(&world, "halted");
}

#[test]
fn delayed_calls_that_double() {
    let world = world("doubling", "self.call_after(0, Self::go); self.call_after(0, Self::go);");
    world.capped(&["run"]).refusal("delayed calls");
    assert_found(&world, "delayed calls");
}

#[test]
fn events_that_multiply_between_clients() {
    let world = world("echoing", "for _ in 0..1_000 { self.send(Target::Others, Self::go, ()); }");
    world.capped(&["run", "--seconds", "3600"]).refusal("events");
    assert_found(&world, "events");
}
