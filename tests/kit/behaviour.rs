use crate::{ids, unconstructed};
use sanuki::prelude::*;
use sanuki_tests::{seat, stage};

#[behaviour]
struct Bell {
    starts: i32,
    joins: i32,
    rings: i32,
}

#[methods]
impl Bell {
    const RUNG: Event<Bell> = Event::new("Rung");
    const MUTED: Event<Bell> = Event::new("Muted");

    #[overrides]
    fn ts_start(&mut self) {
        assert!(self.is_constructed());
        self.starts += 1;
        self.ts_construct(None);
    }

    #[overrides]
    fn on_player_joined(&mut self, _player: Player) {
        self.joins += 1;
    }

    fn ring(&mut self) {
        self.emit(Self::RUNG);
    }

    fn first(&mut self) {
        self.debug_log("first".to_string());
    }

    fn second(&mut self) {
        self.debug_log("second".to_string());
    }

    fn subscribe_and_ring_again(&mut self) {
        self.rings += 1;
        self.debug_log(format!("enter {}", self.rings));
        if self.rings == 1 {
            self.subscribe(self.this(), Self::RUNG, Self::second);
            self.ring();
        }
    }
}

#[test]
fn construction_runs_ts_start_once_and_keeps_the_first_root() {
    let (mut sim, bell, [ann]) = stage::<Bell, 1>(Options::plain());
    sim.call(ann, bell, |bell| bell.ts_construct(None));
    sim.call(ann, bell, |bell| bell.ts_construct_under(Link::default()));
    assert!(sim.read(ann, bell).starts == 1 && sim.read(ann, bell).ts().is_some());
}

#[test]
fn a_parent_passes_on_its_root_or_the_lack_of_one() {
    let manual: String = ["B", "C", "D", "E"]
        .map(|path| format!("[objects.{path}]\nconstruct = false\n[objects.{path}.Bell]\n"))
        .concat();
    let world = World::parse(&format!("[objects.A.Bell]\n{manual}")).unwrap();
    let [a, b, c, d, e] = ["A", "B", "C", "D", "E"].map(|path| world.find::<Bell>(path));
    let mut sim = Sim::new(&world, 1);
    let ann = sim.join("Ann");
    for (child, parent) in [(b, a), (c, b), (e, d), (e, a)] {
        sim.call(ann, child, |child| child.ts_construct_under(parent.upcast()));
    }
    assert_eq!(sim.read(ann, c).ts(), Some(world.only()));
    assert_eq!(
        (sim.read(ann, e).ts(), sim.read(ann, e).starts, sim.read(ann, d).starts),
        (None, 1, 0)
    );
}

#[test]
#[should_panic(expected = "never set")]
fn an_unset_parent_is_a_fault_on_the_first_call() {
    let (mut sim, bell, ann) = unconstructed::<Bell>();
    sim.call(ann, bell, |bell| bell.ts_construct_under(Link::default()));
}

#[test]
fn an_unconstructed_behaviour_still_gets_callbacks_and_can_subscribe_emit_and_log() {
    let (mut sim, bell, ann) = unconstructed::<Bell>();
    sim.call(ann, bell, |it| {
        it.subscribe(bell, Bell::RUNG, Bell::first);
        it.ring();
        it.log_info("hello".to_string());
    });
    assert_eq!((sim.read(ann, bell).starts, sim.read(ann, bell).joins), (0, 1));
    assert_eq!(sim.logs(ann), ["first", "[TsVRC] [Bell] hello"]);
}

#[test]
fn an_emit_calls_matching_subscriptions_locally_oldest_first_and_repeats_count() {
    let (mut sim, bell, [ann, bo]) = stage::<Bell, 2>(Options::plain());
    for player in [ann, bo] {
        for (event, handler) in [
            (Bell::RUNG, Bell::second),
            (Bell::MUTED, Bell::second),
            (Bell::RUNG, Bell::first),
            (Bell::RUNG, Bell::first),
        ] {
            sim.call(player, bell, |it| it.subscribe(bell, event, handler));
        }
    }
    sim.call(ann, bell, |bell| bell.ring());
    assert_eq!(sim.logs(ann), ["second", "first", "first"]);
    sim.settle();
    assert!(sim.logs(bo).is_empty());
}

#[test]
fn emits_nest_depth_first_and_a_new_subscription_is_seen_only_by_later_ones() {
    let (mut sim, bell, [ann]) = stage::<Bell, 1>(Options::plain());
    sim.call(ann, bell, |it| {
        it.subscribe(bell, Bell::RUNG, Bell::subscribe_and_ring_again);
        it.subscribe(bell, Bell::RUNG, Bell::first);
        it.ring();
    });
    assert_eq!(sim.logs(ann), ["enter 1", "enter 2", "first", "second", "first"]);
}

#[test]
fn event_names_are_tsvrcs() {
    let names = [
        Timer::STARTED.name(),
        PlayerTracker::PLAYERS_ADDED.name(),
        ReadyCheckProcess::COMPLETED.name(),
    ];
    assert_eq!(names, ["OnTimerStarted", "OnTrackingPlayersAdded", "OnReadyCheckCompleted"]);
}

#[test]
fn a_global_is_named_by_its_key_its_behaviour_or_its_object() {
    let world = World::parse(
        "[objects.A]\nglobal = 'Doorbell'\n[objects.A.Bell]\n[objects.B]\nglobal = true\n[objects.B.Bell]\n[objects.'Hall/Door']\nglobal = true",
    )
    .unwrap();
    let mut sim = Sim::new(&world, 1);
    let ann = sim.join("Ann");
    let bell = sim.read(ann, world.find::<Bell>("A"));
    assert_eq!(
        [bell.global::<Bell>("Doorbell"), bell.global("Bell"), bell.global("A")],
        [Some(world.find("A")), Some(world.find("B")), None]
    );
    assert_eq!(bell.global::<GameObject>("Door"), Some(world.find("Hall/Door")));
    assert_eq!(bell.starts, 1);
    let root = sim.read(ann, world.only::<Root>());
    assert_eq!((root.logger(), root.instance()), (None, None));
}

#[test]
fn a_players_id_string_is_their_name_and_number() {
    let (mut sim, bell, [ann]) = stage::<Bell, 1>(Options::plain());
    let odd = sim.join("a#b");
    let [sleeper] = seat(&mut sim);
    sim.suspend(sleeper);
    sim.settle();
    let bell = sim.read(ann, bell);
    assert_eq!(bell.all_player_ids(), ["Ann#1", "a#b#2", "Ann#3"]);
    assert_eq!(bell.to_player_ids(&[odd, ann]), ["a#b#2", "Ann#1"]);
    assert_eq!(
        bell.to_players(&ids(&["a#b#2", "Bo#1", "ann#1", "Ann#01", "Ann#9", "Ann#1"])),
        [odd, ann]
    );
}

#[test]
fn the_number_is_the_digits_after_the_last_hash() {
    let cases = [
        ("a#b#12", 12),
        ("Ann", 0),
        ("Ann#", 0),
        ("Ann#1x", 0),
        ("Ann#+1", 0),
        ("Ann#-1", 0),
        ("Ann#99999999999", 0),
    ];
    assert_eq!(cases.map(|(id, _)| numeric_player_id(id)), cases.map(|(_, number)| number));
}
