use crate::mistakes;
use sanuki::prelude::*;

#[behaviour(pooled)]
struct Round {
    #[wire_pool("the description has no effect")]
    clock: Link<Timer>,
    #[wire_pool]
    grace: Link<Timer>,
}

#[methods]
impl Round {
    #[overrides]
    fn ts_start(&mut self) {
        assert!(self.clock().is_constructed() && self.grace().is_constructed());
    }
}

#[behaviour]
struct Arena {
    #[wire_pool]
    round: Link<Round>,
    #[wire_pool]
    idle: Link<Timer>,
}

#[methods]
impl Arena {
    #[overrides]
    fn ts_start(&mut self) {
        assert!(self.round().is_constructed() && self.idle().is_constructed());
    }
}

#[behaviour(extends = Arena)]
struct BigArena {
    #[wire_pool]
    final_round: Link<Round>,
}

#[behaviour(sync = none)]
struct Banner;

fn slots(world: &World) -> Vec<&str> {
    let wiring = world.wiring();
    wiring
        .slots
        .iter()
        .map(|slot| wiring.objects[wiring.components[slot.component.index()].object.index()].name())
        .collect()
}

fn start_order(world: &World) -> Vec<&str> {
    let wiring = world.wiring();
    wiring
        .start_order
        .iter()
        .map(|id| wiring.objects[wiring.components[id.index()].object.index()].name())
        .collect()
}

fn network_id(world: &World, link: Link<Timer>) -> u32 {
    let wiring = world.wiring();
    wiring.objects[wiring.components[link.id().unwrap() as usize].object.index()]
        .network_id
        .unwrap()
}

#[test]
fn slots_multiply_through_nested_pools_and_count_inherited_fields_and_inactive_objects() {
    let world =
        World::parse("[objects.A.Arena]\n[objects.B]\nactive = false\n[objects.B.BigArena]")
            .unwrap();
    // Three rounds, with two timers each, and one timer for each arena.
    let expected: Vec<String> = (0..3)
        .map(|index| format!("Round_{index}"))
        .chain((0..8).map(|index| format!("Timer_{index}")))
        .collect();
    assert_eq!(slots(&world), expected);

    let mut sim = Sim::new(&world, 1);
    let ann = sim.join("Ann");
    let rounds = (0..3).map(|index| world.find::<Round>(&format!("TsRoot/Round_{index}")));
    let mut timers: Vec<Link<Timer>> =
        rounds.flat_map(|round| [sim.read(ann, round).clock, sim.read(ann, round).grace]).collect();
    timers.extend(["A", "B"].map(|path| sim.read(ann, world.find::<Arena>(path)).idle));
    timers.sort();
    timers.dedup();
    assert_eq!(timers.len(), 8, "no slot is shared");
}

#[test]
fn a_pooled_class_that_nothing_wires_has_no_slots() {
    assert!(slots(&World::of::<Banner>().unwrap()).is_empty());
}

#[test]
fn the_start_order_goes_by_stage_with_slots_before_their_holders() {
    let world = World::parse(
        "[objects.Sign.Banner]
         [objects.Hall.Arena]
         [objects.Zed]
         global = 'Alpha'
         [objects.Zed.Round]
         [objects.Flag]
         global = true
         [objects.Flag.Banner]
         [objects.Log.Logger]
         [objects.Spare]
         construct = false
         [objects.Spare.Banner]",
    )
    .unwrap();
    // Holders are numbered by path, so Hall has Timer_0, Zed has 1 and 2, and Hall's round 3 and 4.
    let expected = [
        "Log", "Timer_1", "Timer_2", "Zed", "Flag", "Timer_3", "Timer_4", "Round_0", "Timer_0",
        "Hall", "Sign",
    ];
    assert_eq!(start_order(&world), expected);
}

#[test]
fn code_describes_the_same_world_as_a_file_in_any_order() {
    let mut description = Description::new();
    description.object("Z/Small").add::<Arena>();
    description.object("Big").active(false).global("Main").add::<BigArena>();
    let from_code = description.build().unwrap();
    let from_file = World::parse("[objects.Big]\nactive = false\nglobal = 'Main'\n[objects.Big.BigArena]\n[objects.'Z/Small'.Arena]").unwrap();

    let objects = |world: &World| {
        let mut objects: Vec<_> = world
            .wiring()
            .objects
            .iter()
            .map(|object| (object.path.clone(), object.active, object.network_id))
            .collect();
        objects.sort();
        objects
    };
    assert_eq!(objects(&from_code), objects(&from_file));
    assert_eq!(start_order(&from_code), start_order(&from_file));
}

#[test]
fn network_ids_survive_additions_elsewhere() {
    let id_of_idle_timer = |text: &str| {
        let world = World::parse(text).unwrap();
        let mut sim = Sim::new(&world, 1);
        let ann = sim.join("Ann");
        network_id(&world, sim.read(ann, world.find::<Arena>("M")).idle)
    };
    assert_eq!(
        id_of_idle_timer("[objects.M.Arena]"),
        id_of_idle_timer("[objects.A.BigArena]\n[objects.M.Arena]")
    );
}

#[test]
fn only_objects_that_use_the_network_have_an_id() {
    let world = World::parse("[objects.'A/B'.Banner]\n[objects.C.Timer]").unwrap();
    let with_ids: Vec<&str> = world
        .wiring()
        .objects
        .iter()
        .filter(|object| object.network_id.is_some())
        .map(|object| object.name())
        .collect();
    assert_eq!(with_ids, ["C"]);
}

#[behaviour(pooled)]
struct Chicken {
    #[wire_pool]
    egg: Link<Egg>,
}

#[behaviour(pooled)]
struct Egg {
    #[wire_pool]
    chicken: Link<Chicken>,
}

#[behaviour(pooled)]
struct Mirror {
    #[wire_pool]
    mirror: Link<Mirror>,
}

#[test]
fn a_cycle_is_reported_once_with_its_path() {
    let found = mistakes("[objects.A.Chicken]\n[objects.B.Chicken]\n[objects.C.Mirror]");
    assert_eq!(found.len(), 2);
    assert!(found[0].contains("Chicken.egg -> Egg.chicken -> Chicken"), "{found:?}");
    assert!(found[1].contains("Mirror.mirror -> Mirror"), "{found:?}");
}

macro_rules! tenfold {
    ($($name:ident $inner:ident)*) => {$(
        #[behaviour(pooled)]
        struct $name {
            #[wire_pool] a: Link<$inner>, #[wire_pool] b: Link<$inner>, #[wire_pool] c: Link<$inner>, #[wire_pool] d: Link<$inner>,
            #[wire_pool] e: Link<$inner>, #[wire_pool] f: Link<$inner>, #[wire_pool] g: Link<$inner>, #[wire_pool] h: Link<$inner>,
            #[wire_pool] i: Link<$inner>, #[wire_pool] j: Link<$inner>,
        }
    )*};
}

tenfold!(Ten1 Timer Ten2 Ten1 Ten3 Ten2 Ten4 Ten3 Ten5 Ten4 Ten6 Ten5 Ten7 Ten6 Ten8 Ten7 Ten9 Ten8);

#[test]
fn a_billion_slots_are_refused() {
    assert_eq!(World::of::<Ten4>().unwrap().wiring().slots.len(), 11_110);
    assert!(mistakes("[objects.A.Ten9]")[0].contains("over the limit of 20000 pool slots"));
}

#[behaviour(pooled)]
struct Needy {
    #[inspector]
    banner: Link<Banner>,
}

#[behaviour]
struct NeedyHolder {
    #[wire_pool]
    needy: Link<Needy>,
}

type Angles = Vec<f32>;

#[behaviour(sync = continuous)]
struct Aliased {
    #[synced]
    angles: Angles,
}

#[test]
fn mistakes_that_no_macro_can_see_are_found_by_wiring() {
    assert!(
        mistakes("[objects.A.NeedyHolder]")[0]
            .contains("nothing can set the link `banner` of a `Needy` in a pool")
    );
    assert!(mistakes("[objects.A.Aliased]")[0].contains("cannot sync a list continuously"));
}
