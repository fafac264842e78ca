use crate::{NOTHING, Probe, heard, scene};
use sanuki::prelude::*;

const HOUSE: &str = r#"
    [objects.House.Probe]
    [objects."House/Hall".Probe]
    [objects."House/Attic"]
    active = false
    [objects."House/Attic/Lamp".Probe]
    [objects."House/Hall/Sign".Text]"#;

#[behaviour]
struct Spinner {
    pub frames: i32,
}

#[methods]
impl Spinner {
    #[overrides]
    fn update(&mut self) {
        self.frames += 1;
    }
}

#[test]
fn a_parents_flag_switches_its_children_on_one_client_and_keeps_their_own_flags() {
    let (world, mut sim, [ann, bo]) = scene(HOUSE);
    let [house, hall] = ["House", "House/Hall"].map(|path| world.find::<GameObject>(path));
    sim.call(ann, house, |house| house.set_active(false));
    assert_eq!(heard(&mut sim, ann), ["House disabled", "Hall disabled"]);
    assert!(sim.read(ann, hall).active_self() && !sim.read(ann, hall).active_in_hierarchy());
    sim.settle();
    assert_eq!([ann, bo].map(|player| sim.is_shown(player, hall)), [false, true]);

    sim.call(ann, house, |house| house.set_active(true));
    sim.settle();
    assert_eq!(heard(&mut sim, ann), ["House enabled", "Hall enabled"]);
}

#[test]
fn start_waits_for_the_first_activation_and_runs_once() {
    let (world, mut sim, [ann, _]) = scene(HOUSE);
    let attic = world.find::<GameObject>("House/Attic");
    for active in [true, false, true] {
        sim.call(ann, attic, |attic| attic.set_active(active));
        sim.run_for(ms(100));
    }
    assert_eq!(
        heard(&mut sim, ann),
        ["Lamp enabled", "Lamp started", "Lamp disabled", "Lamp enabled"]
    );
}

#[test]
fn setting_a_flag_to_what_it_is_raises_nothing() {
    let (world, mut sim, [ann, _]) = scene(HOUSE);
    sim.call(ann, world.find::<GameObject>("House"), |house| house.set_active(true));
    sim.call(ann, world.find::<Probe>("House/Attic/Lamp"), |lamp| lamp.set_enabled(false));
    assert_eq!(heard(&mut sim, ann), NOTHING);
}

#[test]
fn updates_run_only_while_a_behaviour_is_on_and_an_idle_client_runs_no_frames() {
    let (world, mut sim, [ann, _]) = scene("[objects.Top.Spinner]\nenabled = false");
    let spinner = world.only::<Spinner>();
    let mut second_with = |enabled| {
        sim.call(ann, spinner, |spinner| spinner.set_enabled(enabled));
        sim.run_for(ms(100));
        let before = (sim.read(ann, spinner).frames, sim.traffic(ann).frames);
        sim.run_for(secs(1));
        (sim.read(ann, spinner).frames - before.0, sim.traffic(ann).frames - before.1)
    };
    assert_eq!(second_with(false), (0, 0));
    let (updates, frames) = second_with(true);
    assert!(updates >= 30 && updates as u64 == frames, "{updates} in {frames}");
    assert_eq!(second_with(false), (0, 0));
}

#[test]
fn two_hundred_objects_without_update_hooks_cost_eight_clients_no_frames() {
    let world = World::parse("[objects.'Room/Thing{0..200}']\nProbe = {}\nText = {}").unwrap();
    let mut sim = Sim::new(&world, 1);
    let players: Vec<_> = (0..8).map(|number| sim.join(&format!("P{number}"))).collect();
    sim.run_for(secs(30));
    let frames = |sim: &Sim| players.iter().map(|&player| sim.traffic(player).frames).sum::<u64>();
    let before = frames(&sim);
    sim.run_for(secs(3_600));
    assert_eq!(frames(&sim), before);
}

#[test]
fn lookups_skip_inactive_objects_unless_asked() {
    let (world, sim, [ann, _]) = scene(HOUSE);
    let [house, hall, lamp] =
        ["House", "House/Hall", "House/Attic/Lamp"].map(|path| world.find::<Probe>(path));
    let top = sim.read(ann, house);
    assert_eq!(top.get_components_in_children::<Probe>(false), [house, hall]);
    assert_eq!(top.get_components_in_children::<Probe>(true), [house, hall, lamp]);
    assert_eq!(
        (top.get_component::<Text>(), top.get_component::<Behaviour>()),
        (None, Some(house.upcast()))
    );
    assert_eq!(
        sim.read(ann, world.only::<Text>()).get_component_in_parent::<Probe>(false),
        Some(hall)
    );

    let sign = Some(world.find("House/Hall/Sign"));
    let found = ["Sign", "Hall/Sign", "/House/Hall/Sign", "/Sign", "Lamp"]
        .map(|path| top.find_object(path));
    assert_eq!(found, [sign, sign, sign, None, None]);
    let below = sim.read(ann, top.transform()).find("Attic/Lamp");
    assert_eq!(below, Some(world.find("House/Attic/Lamp")));
}

#[test]
fn ownership_does_not_pass_to_children() {
    let (world, mut sim, [ann, bo]) = scene(HOUSE);
    let [house, hall] = ["House", "House/Hall"].map(|path| world.find::<Probe>(path));
    sim.call(bo, house, |house| house.take_ownership());
    sim.settle();
    assert_eq!([house, hall].map(|link| sim.owner(link)), [Some(bo), Some(ann)]);
}

#[test]
fn random_numbers_follow_the_seed_differ_by_client_and_keep_their_bounds() {
    let world = World::of::<Spinner>().unwrap();
    let rolls = |seed| {
        let mut sim = Sim::new(&world, seed);
        sanuki_tests::seat::<2>(&mut sim).map(|player| {
            sim.call(player, world.only::<Spinner>(), |it| {
                (0..200).map(|_| it.random_range(1, 7)).collect::<Vec<_>>()
            })
        })
    };
    let [ann, bo] = rolls(1);
    assert_eq!(rolls(1)[0], ann);
    assert!(ann != bo && ann != rolls(2)[0]);
    assert_eq!(std::collections::BTreeSet::from_iter(ann), [1, 2, 3, 4, 5, 6].into());
}

#[test]
fn the_calendar_follows_the_simulation() {
    let (world, mut sim, [ann, _]) = scene(HOUSE);
    let house = world.find::<Probe>("House");
    let before = sim.read(ann, house).utc_now();
    sim.run_for(secs(90_061));
    let passed = sim.read(ann, house).utc_now() - before;
    assert_eq!([passed.days(), passed.hours(), passed.minutes(), passed.seconds()], [1; 4]);
}

#[test]
fn the_narration_names_players_objects_and_fields() {
    let (world, mut sim, [_, bo]) = scene(HOUSE);
    sim.call(bo, world.find::<Probe>("House"), |house| {
        house.take_ownership();
        house.mark = 7;
        house.request_serialization();
    });
    sim.settle();
    let story = sim.narrate();
    for line in [
        "Bo sent \"House\" with mark = 7\n",
        "Ann saw Bo own \"House\"\n",
        "Ann applied Bo's \"House\"\n",
    ] {
        assert!(story.contains(line), "{story}");
    }
}

#[behaviour]
struct Opener {
    #[inspector]
    panel: Link<GameObject>,
}

#[methods]
impl Opener {
    #[overrides]
    fn ts_start(&mut self) {
        self.panel().set_active(true);
        self.ts_create("Extra", None);
    }
}

#[behaviour]
struct Greeter;

#[methods]
impl Greeter {
    #[overrides]
    fn on_player_joined(&mut self, _player: Player) {
        self.debug_log("hello".to_owned());
    }
}

#[test]
fn what_is_switched_on_or_made_at_startup_hears_of_the_players() {
    let text = "[objects]\nA = { Opener = { panel = 'B' } }\nB = { active = false, Greeter = {} }\nExtra = { factory = true, Greeter = {} }";
    let world = World::parse(text).unwrap();
    for options in sanuki_tests::networks() {
        let mut sim = Sim::with(&world, options);
        let ann = sim.join("Ann");
        assert_eq!(sim.logged(ann, "hello"), 2);
    }
}

#[test]
fn a_player_cannot_use_something_before_it_has_started() {
    let (world, mut sim, [ann, _]) = scene(HOUSE);
    sim.call(ann, world.find::<GameObject>("House/Attic"), |attic| attic.set_active(true));
    sim.interact(ann, "House/Attic/Lamp").unwrap();
    assert_eq!(heard(&mut sim, ann), ["Lamp enabled", "Lamp started", "Lamp used"]);
}

#[test]
#[should_panic(expected = "`_Poke` is written in Rust")]
fn variables_are_kept_by_name_but_rust_methods_cannot_be_called_so() {
    let (world, mut sim, [ann, _]) = scene(HOUSE);
    sim.call(ann, world.find::<Probe>("House"), |house| {
        house.set_program_variable("score", 3);
        assert_eq!(house.get_program_variable::<i32>("score"), 3);
        house.send_custom_event("_Poke");
    });
}
