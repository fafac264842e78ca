//! Where players are, and what they hold.

use crate::{NOTHING, Probe, assert_near, heard, scene};
use sanuki::prelude::*;

const YARD: &str = r#"
    spawn = [0, 0, -20]
    [objects.Pen]
    position = [10, 0, 0]
    rotation = [0, 90, 0]
    BoxCollider = { is_trigger = true, size = [2, 2, 8] }
    Probe = {}
    [objects.Ball]
    Pickup = {}
    Probe = {}
    [objects.Crown.Pickup]
    disallow_theft = true"#;

#[test]
fn every_client_sees_a_player_cross_a_zone_and_a_joiner_finds_them_in_it() {
    let (_, mut sim, [ann, bo]) = scene(YARD);
    sim.enter(bo, "Pen").unwrap();
    assert_eq!(sim.enter(bo, "Pen"), Err(Refusal::AlreadyInside));
    let cy = sim.join("Cy");
    sim.settle();
    sim.exit(bo, "Pen").unwrap();
    sim.settle();
    for player in [ann, bo, cy] {
        let crossings: Vec<_> =
            sim.logs(player).into_iter().filter(|line| line.contains(" by ")).collect();
        assert_eq!(crossings, ["Pen entered by Bo", "Pen left by Bo"]);
    }
}

#[test]
fn a_zone_turns_with_its_object_and_notices_when_it_moves_itself() {
    let (world, mut sim, [ann, _]) = scene(YARD);
    sim.walk_to(ann, Vector3::new(10.0, 0.0, 3.0));
    sim.settle();
    assert_eq!(heard(&mut sim, ann), NOTHING);
    sim.walk_to(ann, Vector3::new(13.0, 0.0, 0.0));
    sim.settle();
    sim.call(ann, world.find::<Transform>("Pen"), |pen| pen.set_position(Vector3::ZERO));
    sim.settle();
    assert_eq!(heard(&mut sim, ann), ["Pen entered by Ann", "Pen left by Ann"]);
}

#[test]
fn leaving_the_instance_raises_no_exit() {
    let (_, mut sim, [ann, bo]) = scene(YARD);
    sim.enter(bo, "Pen").unwrap();
    sim.settle();
    sim.leave(bo);
    sim.settle();
    assert_eq!(heard(&mut sim, ann), ["Pen entered by Bo"]);
}

#[test]
fn a_teleport_moves_only_the_local_player_and_others_hear_later() {
    let (_, mut sim, [ann, bo]) = scene(YARD);
    for target in [ann, bo] {
        sim.call(ann, target, |target| target.teleport_to(Vector3::UP, Quaternion::IDENTITY));
    }
    assert_near(sim.read(ann, ann).position(), [0.0, 1.0, 0.0]);
    assert_near(sim.read(bo, ann).position(), [0.0, 0.0, -20.0]);
    sim.settle();
    assert_near(sim.read(bo, ann).position(), [0.0, 1.0, 0.0]);
    assert_near(sim.read(ann, bo).position(), [0.0, 0.0, -20.0]);
}

#[test]
fn a_grab_takes_the_object_and_a_theft_makes_the_holder_drop() {
    let (world, mut sim, [ann, bo]) = scene(YARD);
    let ball = world.find::<Pickup>("Ball");
    assert_eq!(sim.use_held(bo, ball), Err(Refusal::NotHeld));
    sim.grab(bo, ball).unwrap();
    sim.use_held(bo, ball).unwrap();
    sim.settle();
    assert_eq!((sim.owner(ball), sim.read(ann, ball).current_player()), (Some(bo), Some(bo)));

    sim.grab(ann, ball).unwrap();
    sim.settle();
    assert_eq!(sim.logs(bo), ["Ball grabbed", "Ball squeezed", "Ball dropped"]);
    assert_eq!(sim.read(bo, ball).current_player(), Some(ann));
}

#[test]
fn a_guarded_pickup_is_free_again_when_its_holder_leaves() {
    let (_, mut sim, [ann, bo]) = scene(YARD);
    sim.grab(bo, "Crown").unwrap();
    sim.settle();
    assert_eq!(sim.grab(ann, "Crown"), Err(Refusal::AlreadyHeld));
    sim.leave(bo);
    sim.settle();
    assert_eq!(sim.grab(ann, "Crown"), Ok(()));
}

#[test]
fn of_two_who_grab_at_once_only_the_owner_keeps_hold() {
    let world = World::parse(YARD).unwrap();
    let ball = world.find::<Pickup>("Ball");
    for options in sanuki_tests::networks() {
        let mut sim = Sim::with(&world, options);
        let [_, bo, cy] = sanuki_tests::seat(&mut sim);
        assert_eq!([bo, cy].map(|player| sim.grab(player, ball)), [Ok(()); 2]);
        sim.settle();
        let holders: Vec<_> =
            [bo, cy].into_iter().filter(|&player| sim.use_held(player, ball).is_ok()).collect();
        assert_eq!(holders, [sim.owner(ball).unwrap()]);
    }
}

#[test]
#[should_panic(expected = "who is not in the instance")]
fn asking_where_a_departed_player_is_is_a_fault() {
    let (world, mut sim, [ann, bo]) = scene(YARD);
    sim.leave(bo);
    sim.settle();
    sim.call(ann, world.find::<Probe>("Ball"), |ball| ball.at(bo).position());
}

#[test]
fn a_zone_scaled_to_nothing_holds_nobody() {
    let world = World::parse(
        "[objects.Pen]\nscale = [0, 0, 0]\nBoxCollider = { is_trigger = true }\nProbe = {}",
    )
    .unwrap();
    let mut sim = Sim::new(&world, 1);
    let [ann] = sanuki_tests::seat(&mut sim);
    assert_eq!(sim.logged(ann, "entered"), 0);
}
