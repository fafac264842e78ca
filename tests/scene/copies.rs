use crate::{NOTHING, Probe, heard, scene};
use sanuki::prelude::*;

const RANGE: &str = r#"
    [objects.Gun.Probe]
    [objects.Dart]
    factory = true
    Probe = { other = "Dart/Tip", mark = 3 }
    [objects."Dart/Tip".Probe]
    other = "Gun""#;

fn fire(world: &World, sim: &mut Sim, player: Player) -> Link<Probe> {
    let dart = sim.call(player, world.find::<Probe>("Gun"), |gun| {
        let parent = gun.transform();
        gun.ts_create("Dart", Some(parent))
    });
    sim.read(player, dart).get_component().unwrap()
}

#[test]
fn a_factory_copies_parents_activates_and_constructs() {
    let (world, mut sim, [ann, _]) = scene(RANGE);
    let dart = fire(&world, &mut sim, ann);
    sim.settle();
    let steps = ["enabled", "constructed", "started"];
    let expected = steps.map(|step| [format!("Dart(Clone) {step}"), format!("Tip {step}")]);
    assert_eq!(heard(&mut sim, ann), expected.concat());

    let template = world.find::<Probe>("Dart");
    assert!(!sim.is_shown(ann, template) && !sim.read(ann, template).is_constructed());
    let parent = sim.read(ann, sim.read(ann, dart).transform()).parent();
    assert_eq!(parent, Some(world.find("Gun")));
}

#[test]
fn a_copy_keeps_inspector_values_points_inner_links_at_itself_and_has_no_slots() {
    let (world, mut sim, [ann, _]) = scene(RANGE);
    sim.call(ann, world.find::<Probe>("Dart"), |template| {
        (template.mark, template.scratch) = (4, 9)
    });
    let dart = fire(&world, &mut sim, ann);
    let dart = sim.read(ann, dart);
    assert_eq!((dart.mark, dart.scratch, dart.timer.is_set()), (4, 0, false));

    let tip = sim.read(ann, dart.get_components_in_children::<Probe>(false)[1]);
    assert_eq!(dart.other, Some(tip.game_object()));
    assert_eq!(tip.other, Some(world.find("Gun")));
}

#[test]
fn a_copy_is_on_no_network() {
    let (world, mut sim, [ann, bo]) = scene(RANGE);
    let [ours, theirs] = [ann, bo].map(|player| fire(&world, &mut sim, player));
    sim.settle();
    let before = sim.traffic(ann).bytes_sent;
    sim.call(ann, ours, |dart| {
        dart.take_ownership();
        dart.mark = 8;
        dart.request_serialization();
        dart.send(Target::All, Probe::shout, ());
    });
    sim.settle();
    assert_eq!([ann, bo].map(|player| sim.logged(player, "shouted")), [1, 0]);
    assert_eq!((sim.read(bo, theirs).mark, sim.traffic(ann).bytes_sent), (3, before));
}

#[test]
fn destruction_waits_for_the_end_of_the_frame_and_ends_calls_and_subscriptions() {
    let (world, mut sim, [ann, _]) = scene(RANGE);
    let (gun, dart) = (world.find::<Probe>("Gun"), fire(&world, &mut sim, ann));
    sim.settle();
    sim.take_logs();
    sim.call(ann, dart, |dart| {
        dart.subscribe(gun, Probe::PINGED, Probe::poke);
        dart.call_after(500, Probe::poke);
        dart.ts_destroy();
    });
    assert!(sim.read(ann, gun).is_valid(dart));
    sim.settle();
    assert_eq!(
        heard(&mut sim, ann),
        ["Dart(Clone) disabled", "Tip disabled", "Dart(Clone) destroyed", "Tip destroyed"]
    );
    assert!(!sim.read(ann, gun).is_valid(dart));
    assert_eq!(sim.read(ann, world.find::<Transform>("Gun")).child_count(), 0);
    sim.call(ann, gun, |gun| gun.ping());
    assert_eq!(heard(&mut sim, ann), NOTHING);
}

#[test]
fn a_networked_object_destroyed_on_one_client_ignores_the_others() {
    let (world, mut sim, [ann, bo]) = scene(RANGE);
    let gun = world.find::<Probe>("Gun");
    sim.call(bo, gun, |gun| gun.ts_destroy());
    sim.settle();
    sim.call(ann, gun, |gun| {
        gun.mark = 1;
        gun.request_serialization();
        gun.send(Target::All, Probe::shout, ());
    });
    sim.settle();
    assert_eq!([ann, bo].map(|player| sim.logged(player, "shouted")), [1, 0]);
    assert_eq!(sim.interact(bo, gun), Err(Refusal::Hidden));
    sim.leave(ann);
    sim.join("Cy");
    assert_eq!(sim.disagreements(), NOTHING);
}

#[test]
#[should_panic(expected = "used a Probe that has been destroyed")]
fn opening_a_link_to_something_destroyed_is_a_fault() {
    let (world, mut sim, [ann, _]) = scene(RANGE);
    let dart = fire(&world, &mut sim, ann);
    sim.call(ann, dart, |dart| dart.ts_destroy());
    sim.settle();
    sim.call(ann, world.find::<Probe>("Gun"), |gun| gun.at(dart).poke());
}

#[test]
#[should_panic(expected = "there is no factory `Arrow`")]
fn an_unknown_factory_is_a_fault() {
    let (world, mut sim, [ann, _]) = scene(RANGE);
    sim.call(ann, world.find::<Probe>("Gun"), |gun| gun.ts_create("Arrow", None));
}
