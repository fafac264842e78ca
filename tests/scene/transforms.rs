use crate::{Probe, assert_near, heard, scene};
use sanuki::prelude::*;

// A quarter turn about y takes forward (z) to right (x), and right to back.
const CRANE: &str = r#"
    [objects.Crane]
    position = [10, 0, 0]
    rotation = [0, 90, 0]
    scale = [2, 2, 2]
    [objects."Crane/Hook"]
    position = [0, 1, 3]
    [objects.Crate]
    position = [10, 0, 4]
    Probe = {}
    [objects.Shed]
    active = false"#;

#[test]
fn a_child_is_scaled_turned_and_moved_by_its_parent() {
    let (world, sim, [ann, _]) = scene(CRANE);
    let hook = sim.read(ann, world.find::<Transform>("Crane/Hook"));
    assert_near(hook.position(), [16.0, 2.0, 0.0]);
    assert_near(hook.forward(), [1.0, 0.0, 0.0]);
    assert_near(hook.euler_angles(), [0.0, 90.0, 0.0]);
    assert_near(hook.lossy_scale(), [2.0; 3]);
    assert_near(hook.transform_point(Vector3::RIGHT), [16.0, 2.0, -2.0]);
    assert_near(hook.inverse_transform_point(Vector3::new(16.0, 2.0, -2.0)), [1.0, 0.0, 0.0]);
    assert_near(hook.transform_direction(Vector3::RIGHT), [0.0, 0.0, -1.0]);
}

#[test]
fn world_setters_work_through_the_parent_and_stay_on_one_client() {
    let (world, mut sim, [ann, bo]) = scene(CRANE);
    let hook = world.find::<Transform>("Crane/Hook");
    sim.call(ann, hook, |hook| {
        hook.set_position_and_rotation(Vector3::new(10.0, 0.0, 4.0), Quaternion::IDENTITY)
    });
    sim.settle();
    assert_near(sim.read(ann, hook).local_position(), [-2.0, 0.0, 0.0]);
    assert_near(sim.read(ann, hook).local_rotation().euler_angles(), [0.0, 270.0, 0.0]);
    assert_near(sim.read(bo, hook).local_position(), [0.0, 1.0, 3.0]);
}

#[test]
fn translate_and_rotate_use_the_objects_own_axes() {
    let (world, mut sim, [ann, _]) = scene(CRANE);
    sim.call(ann, world.find::<Transform>("Crane"), |crane| {
        crane.translate(Vector3::FORWARD);
        assert_near(crane.position(), [11.0, 0.0, 0.0]);
        crane.rotate(Vector3::new(90.0, 0.0, 0.0));
        assert_near(crane.forward(), [0.0, -1.0, 0.0]);
        crane.look_at(Vector3::new(11.0, 0.0, -5.0));
        assert_near(crane.forward(), [0.0, 0.0, -1.0]);
    });
}

#[test]
fn a_new_parent_keeps_the_world_pose_or_the_local_one() {
    for (stays, position, scale) in
        [(true, [10.0, 0.0, 4.0], 1.0), (false, [18.0, 0.0, -20.0], 2.0)]
    {
        let (world, mut sim, [ann, _]) = scene(CRANE);
        let [crane, hook, load] =
            ["Crane", "Crane/Hook", "Crate"].map(|path| world.find::<Transform>(path));
        sim.call(ann, load, |load| load.set_parent(Some(crane), stays));
        assert_near(sim.read(ann, load).position(), position);
        assert_near(sim.read(ann, load).lossy_scale(), [scale; 3]);
        assert_eq!([0, 1].map(|index| sim.read(ann, crane).child(index)), [hook, load]);
    }
}

#[test]
fn moving_under_an_inactive_parent_disables() {
    let (world, mut sim, [ann, _]) = scene(CRANE);
    let load = sim.read(ann, world.only::<Probe>()).transform();
    sim.call(ann, load, |load| load.set_parent(Some(world.find("Shed")), true));
    sim.call(ann, load, |load| load.set_parent(None, true));
    assert_eq!(heard(&mut sim, ann), ["Crate disabled", "Crate enabled"]);
}

#[test]
fn a_mirrored_parent_mirrors_rotations_both_ways() {
    let (world, mut sim, [ann, _]) = scene(
        "[objects.Mirror]\nscale = [-1, 1, 1]\n[objects.'Mirror/Arm']\nrotation = [0, 90, 0]",
    );
    sim.call(ann, world.find::<Transform>("Mirror/Arm"), |arm| {
        assert_near(arm.forward(), [-1.0, 0.0, 0.0]);
        arm.set_rotation(Quaternion::euler(0.0, 30.0, 0.0));
        assert_near(arm.euler_angles(), [0.0, 30.0, 0.0]);
        assert_near(arm.local_rotation().euler_angles(), [0.0, 330.0, 0.0]);
    });
}
