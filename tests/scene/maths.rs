use crate::assert_near;
use proptest::prelude::*;
use sanuki::prelude::*;

#[test]
fn space_is_left_handed_and_euler_angles_go_z_x_y() {
    assert_near(Vector3::cross(Vector3::RIGHT, Vector3::UP), [0.0, 0.0, 1.0]);
    assert_near(Quaternion::angle_axis(90.0, Vector3::UP) * Vector3::FORWARD, [1.0, 0.0, 0.0]);
    assert_near(Quaternion::euler(90.0, 0.0, 0.0) * Vector3::FORWARD, [0.0, -1.0, 0.0]);
    assert_near(Quaternion::euler(0.0, 0.0, 90.0) * Vector3::RIGHT, [0.0, 1.0, 0.0]);
    // z takes right to up, x takes up to forward, and y takes forward to right.
    assert_near(Quaternion::euler(90.0, 90.0, 90.0) * Vector3::RIGHT, [1.0, 0.0, 0.0]);
    assert_near(Quaternion::euler(-30.0, -90.0, 0.0).euler_angles(), [330.0, 270.0, 0.0]);
    assert_eq!(Vector3::signed_angle(Vector3::FORWARD, Vector3::LEFT, Vector3::UP).round(), -90.0);
}

#[test]
fn degenerate_input_gives_unitys_answers_and_no_nan() {
    assert_eq!(Vector3::ZERO.normalized(), Vector3::ZERO);
    assert_eq!(Vector3::angle(Vector3::ZERO, Vector3::UP), 0.0);
    assert_eq!(Vector3::project(Vector3::UP, Vector3::ZERO), Vector3::ZERO);
    assert_eq!(Quaternion::look_rotation(Vector3::ZERO, Vector3::UP), Quaternion::IDENTITY);
    assert_near(
        Quaternion::look_rotation(Vector3::UP, Vector3::UP) * Vector3::FORWARD,
        [0.0, 1.0, 0.0],
    );
    assert_near(
        Quaternion::from_to_rotation(Vector3::UP, Vector3::DOWN) * Vector3::UP,
        [0.0, -1.0, 0.0],
    );
    assert_eq!(Mathf::inverse_lerp(2.0, 2.0, 5.0), 0.0);
}

#[test]
fn interpolation_is_clamped_and_equality_is_approximate() {
    assert_eq!(Vector3::lerp(Vector3::ZERO, Vector3::ONE, 2.0), Vector3::ONE);
    assert_eq!(Vector3::move_towards(Vector3::ZERO, Vector3::UP, 5.0), Vector3::UP);
    assert_eq!(Vector3::UP * 1e-6, Vector3::ZERO);
    assert_ne!(Vector3::UP * 1e-4, Vector3::ZERO);
    let turned = Quaternion::euler(0.0, 80.0, 0.0);
    assert_near(
        Quaternion::slerp(Quaternion::IDENTITY, turned, 0.25).euler_angles(),
        [0.0, 20.0, 0.0],
    );
    assert_near(
        Quaternion::rotate_towards(Quaternion::IDENTITY, turned, 30.0).euler_angles(),
        [0.0, 30.0, 0.0],
    );
}

#[test]
fn mathf_matches_the_examples_in_unitys_manual() {
    assert_eq!([10.5, 11.5, -10.5, -11.5].map(Mathf::round_to_int), [10, 12, -10, -12]);
    assert_eq!([Mathf::floor_to_int(-10.2), Mathf::ceil_to_int(-10.7)], [-11, -10]);
    assert_eq!(Mathf::delta_angle(1_080.0, 90.0), 90.0);
    assert_eq!(
        [Mathf::repeat(3.0, 2.5), Mathf::repeat(-0.5, 2.5), Mathf::ping_pong(4.0, 3.0)],
        [0.5, 2.0, 2.0]
    );
    assert_eq!(Mathf::sign(0.0), 1.0);
}

#[test]
fn colours_convert() {
    assert_eq!(Color::hsv_to_rgb(1.0 / 3.0, 1.0, 1.0), Color::GREEN);
    let bytes = Color32::from_color(Color::new(2.0, 0.5, -1.0, 1.0));
    assert_eq!([bytes.r, bytes.g, bytes.b, bytes.a], [255, 128, 0, 255]);
    assert_eq!(Color::from_color32(Color32::new(255, 0, 255, 255)), Color::MAGENTA);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn euler_angles_give_the_same_rotation_back(x in -4..=4, y in -360.0..360.0f32, z in -360.0..360.0f32, tilt in 0..3) {
        let rotation = Quaternion::euler(x as f32 * 90.0 + tilt as f32 * 20.0, y, z);
        let angles = rotation.euler_angles();
        prop_assert!([angles.x, angles.y, angles.z].iter().all(|angle| (0.0..360.0).contains(angle)), "{angles:?}");
        prop_assert!(Quaternion::angle(rotation, Quaternion::euler(angles.x, angles.y, angles.z)) < 0.2);
    }
}
