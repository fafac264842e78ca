//! The attributes, setup, and streams between behaviours.

use crate::frame;
use sanuki::prelude::*;
use sanuki::sim::{Odds, VideoLink};
use sanuki::tsmp::wire::{Payload, Value, stable_hash};
use sanuki::tsmp::*;

#[behaviour(extends = NetworkBehaviour, sync = none, csharp_name = "Demo.World.Door")]
struct Door {
    #[trans_sync(key = "door.angle", priority = -2, on_sent = count_send)]
    #[inspector]
    pub angle: f32,
    #[trans_sync(direction = send)]
    pub serial: i32,
    #[trans_sync(direction = receive)]
    pub orders: Vec<String>,
    #[trans_sync(enabled_by = shows_hinge, send_on_change = false, min_interval_ms = 500)]
    pub hinge: Vector3,
    #[inspector]
    #[init(true)]
    pub shows_hinge: bool,
    pub events: Vec<String>,
}

#[methods]
impl Door {
    #[trans_rpc(name = "Open")]
    fn open(&mut self) {
        self.events.push("open".into());
    }

    pub fn secret(&mut self) {
        self.events.push("secret".into());
    }

    pub fn knock(&mut self, target: RpcTarget) -> bool {
        self.send_trans_rpc(Self::open, target)
    }

    fn count_send(&mut self) {
        self.events.push("sent".into());
    }

    #[overrides]
    fn before_encode(&mut self) {
        self.serial = 9;
    }

    #[overrides]
    fn on_variable_changed(&mut self, hash: u32) {
        self.events.push(format!("{hash:08x}"));
    }

    #[overrides]
    fn on_raw_rpc(&mut self, hash: u32) {
        self.events.push(format!("raw {hash}"));
    }
}

#[behaviour(extends = Door, sync = none)]
struct Gate;

/// The vectors' hash of `Demo.World.Door.door.angle`.
const ANGLE: u32 = 0x8ad7_3135;
const LINK: &str = "[objects.Link]\nEncoder = { auto_encode = false }\nDecoder = {}\n";

fn stage(scene: &str) -> (World, Stage) {
    let world = World::parse(&format!("{LINK}{scene}")).unwrap();
    let stage = Stage::new(&world);
    (world, stage)
}

fn hashes(stage: &mut Stage) -> Vec<(u16, u32)> {
    let frame = stage.encode();
    frame
        .iter()
        .flat_map(|frame| Payload::parse(&frame.payload).unwrap().variables())
        .map(|(id, one)| (id, one.hash))
        .collect()
}

#[test]
fn tables_follow_directions_switches_and_the_concrete_class() {
    let (world, _) = stage("[objects.A.Door]\n[objects.B.Gate]\nshows_hinge = false");
    let names = |rows: &[sanuki_core::tsmp::Binding]| {
        rows.iter().map(|row| format!("{}{}", row.network_id, row.field)).collect::<Vec<_>>()
    };
    let setup = &world.wiring().tsmp;
    assert_eq!(names(&setup.send), ["1angle", "1serial", "1hinge", "2angle", "2serial"]);
    assert_eq!(names(&setup.receive), ["1angle", "1orders", "1hinge", "2angle", "2orders"]);
    assert_eq!([setup.send[0].hash, setup.send[3].hash], [ANGLE, stable_hash("Gate.door.angle")]);
}

#[test]
fn requested_ids_are_reserved_and_the_rest_go_by_path_in_utf16() {
    let (world, stage) = stage(
        "[objects]\n'～' = { Door = {} }\n'🚪' = { Door = {} }\nB = { Door = {}, Gate = { network_id = 1 } }\nA = { active = false, Door = {} }",
    );
    assert_eq!(
        ["B", "A", "🚪", "～"].map(|path| stage.read(world.find::<Door>(path)).network_id()),
        [1, 2, 3, 4]
    );
}

#[test]
fn collisions_are_mistakes_at_their_lines() {
    let ids = World::parse("[objects.A.Door]\nnetwork_id = 4\n[objects.B.Door]\nnetwork_id = 4")
        .err()
        .unwrap()
        .to_string();
    assert!(
        ids.contains("\"B\" and \"A\" both ask for the TSMP network ID 4")
            && ids.contains("world.toml:3"),
        "{ids}"
    );
    let mut twice = Description::new();
    twice.object("A").add::<Door>();
    twice.object("A").add::<Door>();
    assert!(twice.build().err().unwrap().to_string().contains("have the same TSMP hash"));
}

#[test]
fn the_options_decide_what_each_frame_holds() {
    let (world, mut stage) = stage("[objects.A.Door]");
    let [serial, hinge] =
        ["serial", "hinge"].map(|key| (1, stable_hash(&format!("Demo.World.Door.{key}"))));
    assert_eq!(hashes(&mut stage), [serial, hinge, (1, ANGLE)]);
    assert_eq!(stage.read(world.only::<Door>()).events, ["sent"]);
    assert_eq!(hashes(&mut stage), []);
    stage.tick(ms(500));
    assert_eq!(hashes(&mut stage), [hinge]);
    stage.tick(ms(499));
    stage.call(world.only::<Door>(), |door| {
        door.shows_hinge = false;
        door.set_send_mode(SendMode::Always);
    });
    assert_eq!(hashes(&mut stage), [serial, (1, ANGLE)]);
    stage.call(world.only::<Door>(), |door| door.set_enabled(false));
    assert_eq!(hashes(&mut stage), []);
}

#[test]
fn a_value_arrives_only_with_the_right_type_at_an_active_behaviour_that_wants_it() {
    let (world, mut stage) = stage(
        "[objects]\nA = { Door = {} }\nB = { active = false, Door = {} }\nC = { Door = { receive_interpolation = 'None' } }",
    );
    let sent = frame(1, 0, |writer| {
        (1..=4).for_each(|id| writer.variable(id, ANGLE, &90.0_f32));
        writer.variable(1, ANGLE, &7);
    });
    stage.decode(&sent).unwrap();
    assert_eq!(
        ["A", "B", "C"].map(|path| stage.read(world.find::<Door>(path)).angle),
        [90.0, 0.0, 0.0]
    );
    assert_eq!(stage.read(world.find::<Door>("A")).events, ["8ad73135"]);
    assert_eq!(
        stage.take_logs()[0].1,
        "TSMP decoder: `angle` is Float32, and the stream sent Int32"
    );
}

#[test]
fn a_bad_frame_applies_nothing_and_the_stream_goes_on() {
    let (world, mut stage) = stage("[objects.A.Door]");
    let good = frame(1, 0, |writer| writer.variable(1, ANGLE, &90.0_f32));
    let mut bad = good.clone();
    bad.payload.push(0);
    bad.seal(good.header().unwrap(), wire::Version::Checked).unwrap();
    assert!(stage.decode(&bad).is_err() && stage.read(world.only::<Door>()).angle == 0.0);
    assert_eq!(
        stage.read(world.only::<Decoder>()).status().error,
        "the payload has bytes left over"
    );
    assert!(stage.decode(&good).is_ok() && stage.read(world.only::<Door>()).angle == 90.0);
    assert_eq!(
        stage.read(world.only::<Decoder>()).status().rejected_frames,
        [(wire::Error::TrailingBytes, 1)].into()
    );
}

#[test]
fn a_stream_can_call_only_marked_methods() {
    let (world, mut stage) = stage("[objects.A.Door]\nreceive_interpolation = 'None'");
    let calls = frame(1, 0, |writer| {
        for (id, name) in (1..).zip(["secret", "Open"]) {
            writer.call(1, stable_hash(name), &[Value::UTF8String(name.into()), Value::Int32(id)]);
        }
        writer.call(1, 77, &[]);
    });
    stage.decode(&calls).unwrap();
    assert_eq!(stage.read(world.only::<Door>()).events, ["open", "raw 77"]);
}

#[test]
fn a_copy_takes_no_part_until_setup_runs_again() {
    let (world, mut stage) = stage("[objects.A.Door]");
    let copy = stage.call(world.only::<Door>(), |door| door.instantiate(world.find("A")));
    assert!(hashes(&mut stage).iter().all(|&(id, _)| id == 1));
    stage.call(world.only::<Encoder>(), |encoder| encoder.apply_setup());
    assert!(hashes(&mut stage).contains(&(2, ANGLE)));
    assert_eq!(stage.read(stage.read(copy).get_component::<Door>().unwrap()).network_id(), 2);
}

#[test]
fn a_link_delays_drops_and_repeats_yet_values_arrive_and_calls_run_once() {
    let world =
        World::parse("[objects.Link]\nEncoder = {}\nDecoder = {}\n[objects.A.Door]").unwrap();
    let (door, mut repeats) = (world.only::<Door>(), 0);
    for options in sanuki_tests::networks() {
        let mut sim = Sim::with(&world, options);
        let [ann, bo] = sanuki_tests::seat(&mut sim);
        sim.stream_video(
            ann,
            VideoLink {
                delay: secs(2),
                drop_odds: Odds::percent(5),
                repeat_odds: Odds::percent(30),
            },
        );
        sim.call(ann, door, |door| {
            door.angle = 45.0;
            assert!(
                door.knock(RpcTarget::All)
                    && door.knock(RpcTarget::Remote)
                    && door.knock(RpcTarget::Local)
            );
        });
        sim.run_for(ms(1_990));
        assert_eq!(sim.read(bo, door).angle, 0.0);
        sim.run_for(secs(4));
        let opens = [ann, bo].map(|player| {
            sim.read(player, door).events.iter().filter(|event| *event == "open").count()
        });
        assert_eq!((sim.read(bo, door).angle, opens), (45.0, [2, 2]));
        repeats += sim.read(bo, world.only::<Decoder>()).status().duplicate_frames;
    }
    assert!(repeats > 0);
}

#[test]
fn an_encoder_with_too_small_a_picture_says_so_and_sends_nothing() {
    let world = World::parse("[objects.Link.Encoder]\nwidth = 300\n[objects.A.Door]").unwrap();
    let mut stage = Stage::new(&world);
    assert_eq!(stage.encode(), None);
    assert_eq!(
        stage.take_logs()[0].1,
        "TSMP encoder: the picture is under 38 blocks wide or 7 high"
    );
    assert!(!stage.call(world.only::<Door>(), |door| door.knock(RpcTarget::Remote)));
}
