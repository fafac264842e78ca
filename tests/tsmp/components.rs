//! What the vectors leave out: hierarchies, gliding poses and pools.

use crate::Bench;
use sanuki::prelude::*;
use sanuki::sim::{BodyPart, VideoLink};
use sanuki::tsmp::{AvatarPoseSync, Outcome};

#[test]
fn a_rigidbody_gets_a_local_position_through_its_parent_and_its_velocity() {
    let scene = |rest: &str| {
        format!(
            "[objects.It.TransformSync]\ntarget = 'Cart/Ball'\n[objects.Cart]\nposition = [10, 0, 0]\nrotation = [0, 90, 0]\n[objects.'Cart/Ball']\n{rest}"
        )
    };
    let packed =
        Bench::new(&scene("position = [0, 0, 2]\nRigidbody = { velocity = [1, 2, 3] }")).capture();
    let mut bench = Bench::new(&scene("Rigidbody = {}"));
    assert_eq!((packed.len(), bench.receive(&packed)), (55, Outcome::Applied));
    assert_eq!(
        bench.stage.read(bench.world.find::<Transform>("Cart/Ball")).position(),
        Vector3::new(12.0, 0.0, 0.0)
    );
    assert_eq!(
        bench.stage.read(bench.world.only::<Rigidbody>()).velocity(),
        Vector3::new(1.0, 2.0, 3.0)
    );
}

#[test]
fn a_chain_of_bones_glides_to_the_pose_that_a_jump_gives() {
    let scene = |mode: &str, bend: i32| {
        format!(
            "[objects.It]\nrotation = [0, {bend}, 0]\nHumanoidPoseSync = {{ receive_interpolation = '{mode}' }}\n\
             Animator = {{ bones = ['It/Hips', 'It/Hips/Leg', '', 'It/Hips/Leg/Shin'] }}\n\
             [objects]\n'It/Hips' = {{ rotation = [0, 0, {bend}] }}\n'It/Hips/Leg' = {{ rotation = [{bend}, 0, 0] }}\n'It/Hips/Leg/Shin' = {{ rotation = [{bend}, 0, 0] }}"
        )
    };
    let packed = Bench::new(&scene("Discrete", 40)).capture();
    for (mode, ticks, expected) in [
        ("Discrete", 0, 40.0),
        ("Continuous", 0, 0.0),
        ("Continuous", 1, 24.0),
        ("Continuous", 30, 40.0),
        ("None", 30, 0.0),
    ] {
        let mut bench = Bench::new(&scene(mode, 0));
        bench.receive(&packed);
        (0..ticks).for_each(|_| bench.tick(0.025));
        for bone in ["It/Hips", "It/Hips/Leg", "It/Hips/Leg/Shin"] {
            let bend = Quaternion::angle(
                Quaternion::IDENTITY,
                bench.stage.read(bench.world.find::<Transform>(bone)).local_rotation(),
            );
            assert!((bend - expected).abs() < 0.2, "{mode} after {ticks}: {bone} is at {bend}");
        }
    }
}

#[test]
fn hands_can_take_turns_and_a_branch_can_be_left_out() {
    let scene = |settings: &str, bend: i32| {
        let mut bones = vec![String::new(); 19];
        (bones[0], bones[17], bones[18]) =
            ("Hips".into(), "Hips/Hand0".into(), "Hips/Hand1".into());
        format!(
            "[objects.It.Animator]\nbones = {bones:?}\n[objects.It.HumanoidPoseSync]\n{settings}\n[objects.'Hips/Hand{{0..2}}']\nrotation = [{bend}, 0, 0]"
        )
    };
    assert_eq!(
        ["'Hips/Hand0'", "'Hips'"].map(|root| Bench::new(&scene(
            &format!("excluded_send_bone_roots = [{root}]"),
            0
        ))
        .capture()[2]),
        [2, 3]
    );
    let mut bench =
        Bench::new(&scene("alternate_hand_updates = true\nalternate_include_wrists = true", 0));
    let seen = [10, 20, 30].map(|bend| {
        bench.receive(&Bench::new(&scene("", bend)).capture());
        ["Hips/Hand0", "Hips/Hand1"].map(|hand| {
            bench.stage.read(bench.world.find::<Transform>(hand)).euler_angles().x.round()
        })
    });
    assert_eq!(seen, [[10.0, 10.0], [20.0, 10.0], [20.0, 30.0]]);
}

#[test]
fn players_appear_on_pooled_avatars_and_retire_when_the_stream_ends() {
    let world = World::parse(
        "[objects.Link]\nEncoder = {}\nDecoder = {}\n\
         AvatarPoseSync = { pose_mode = 'TrackingPoints', receive_interpolation = 'Continuous', avatar_prefab = 'Pool/Doll', avatar_pool_root = 'Pool' }\n\
         [objects.'Pool/Doll']\nactive = false\nAvatarRig = { points = ['Pool/Doll/Head'] }\n[objects.'Pool/Doll/Head'.TransformSync]",
    )
    .unwrap();
    assert_eq!(world.wiring().tsmp.members.len(), 1);
    let (mut sim, pool) = (Sim::new(&world, 1), world.only::<AvatarPoseSync>());
    let [ann, bo] = sanuki_tests::seat(&mut sim);
    sim.stream_video(ann, VideoLink::clean(ms(100)));
    sim.pose(ann, BodyPart::Head, Vector3::new(1.0, 1.5, 0.0), Quaternion::IDENTITY);
    sim.run_for(secs(6));
    let rig = sim.read(bo, sim.read(bo, pool).rig_in_slot(0).unwrap());
    assert_eq!(sim.read(bo, rig.points[0].unwrap()).position(), Vector3::new(1.0, 1.5, 0.0));
    assert!(sim.read(bo, pool).rig_in_slot(1).is_some());
    sim.stop_video();
    sim.run_for(secs(4));
    assert_eq!(sim.read(bo, pool).rig_in_slot(0), None);
}

#[test]
fn a_glide_recovers_from_extreme_values_and_an_empty_packet_does_not_use_up_a_reset() {
    let mut bench = Bench::new("[objects.It.TransformSync]\nreceive_interpolation = 'Continuous'");
    let position = |x: f32| [&[2, 1][..], &x.to_le_bytes(), &[0; 8]].concat();
    let x =
        |bench: &Bench| bench.stage.read(bench.world.find::<Transform>("It")).local_position().x;
    for target in [f32::INFINITY, f32::NEG_INFINITY, 5.0] {
        bench.receive(&position(target));
        (0..200).for_each(|_| bench.tick(0.03));
    }
    assert!((x(&bench) - 5.0).abs() < 1e-3, "{}", x(&bench));

    bench
        .stage
        .call(bench.world.only::<sanuki::tsmp::TransformSync>(), |it| it.reset_receive_state());
    assert_eq!(
        [vec![2, 0], position(9.0)].map(|packet| bench.receive(&packet)),
        [Outcome::Applied; 2]
    );
    assert_eq!(x(&bench), 9.0);
}

#[test]
fn older_avatar_packets_are_read() {
    let (up, level) =
        (&[0, 0, 0, 0, 0, 0, 0x80, 0x3F, 0, 0, 0, 0][..], &[0x03, 0x20, 0x00, 0x02, 0x20][..]);
    // Version 1 has a whole head record, 2 a position before its packed ones, and 3 a root and a name.
    let cases: [(&[&[u8]], _, _); 3] = [
        (&[&[1, 2, 1, 2, 0, 0], &[7, 0, 1], &[10], up, level], None, ""),
        (&[&[2, 2, 1, 2, 0, 0], &[7, 0, 1], up, &[10], level], None, ""),
        (&[&[3, 2, 1, 6, 0, 0], &[7, 0, 0, 3], up, level, b"A\xFFn"], Some(7), "A?n"),
    ];
    for (parts, player, name) in cases {
        let mut bench = Bench::new(&sanuki_tests::tsmp_scene(5, false));
        assert_eq!(bench.receive(&parts.concat()), Outcome::Applied);
        bench.tick(0.02);
        let rig = bench
            .stage
            .read(bench.stage.read(bench.world.only::<AvatarPoseSync>()).rig_in_slot(0).unwrap());
        assert_eq!((rig.player_id, rig.player_name.as_str()), (player, name));
        assert_eq!(bench.stage.read(rig.points[0].unwrap()).position(), Vector3::UP);
    }
}
