//! Sound, animation and video, and with them effects and scripted results.

use crate::{NOTHING, Probe, heard, scene};
use sanuki::prelude::*;

const CINEMA: &str = r#"
    [objects.Screen]
    VideoPlayer = {}
    Probe = { url = "https://example.com/a.mp4" }
    [objects.Horn]
    AudioClip = { length = 2 }
    AudioSource = { clip = "Horn" }
    [objects.Curtain.Animator]"#;

const FILM: Clip = Clip { load_seconds: 2.0, length_seconds: 60.0, error: None };

fn play_film(world: &World, sim: &mut Sim, player: Player) {
    let url = sim.read(player, world.only::<Probe>()).url.clone();
    sim.call(player, world.only::<VideoPlayer>(), |video| video.play_url(url));
}

#[test]
fn a_sound_lasts_as_long_as_its_clip() {
    let (world, mut sim, [ann, bo]) = scene(CINEMA);
    let horn = world.only::<AudioSource>();
    sim.call(ann, horn, |horn| horn.play());
    sim.run_for(ms(1_900));
    assert_eq!([ann, bo].map(|player| sim.read(player, horn).is_playing()), [true, false]);
    sim.run_for(ms(200));
    assert!(!sim.read(ann, horn).is_playing());
    assert_eq!([ann, bo].map(|player| sim.effects(player, horn, "play").len()), [1, 0]);
}

#[test]
fn an_animator_keeps_parameters_and_records_arguments() {
    let (world, mut sim, [ann, _]) = scene(CINEMA);
    let curtain = world.only::<Animator>();
    sim.call(ann, curtain, |curtain| {
        curtain.set_float("Height", 0.5);
        curtain.set_trigger("Open");
    });
    assert_eq!(sim.read(ann, curtain).get_float("Height"), 0.5);
    assert_eq!(sim.effects(ann, curtain, "set_float"), ["\"Height\", 0.5"]);
    assert_eq!(sim.effects(ann, curtain, "set_trigger"), ["\"Open\""]);
}

#[test]
#[should_panic(expected = "did you mean `play`?")]
fn counting_a_misspelt_effect_fails() {
    let (world, sim, [ann, _]) = scene(CINEMA);
    sim.effects(ann, world.only::<AudioSource>(), "paly");
}

#[test]
#[should_panic(expected = "`is_user_in_vr` returns `bool`, and the test's script gives `i32`")]
fn a_script_of_the_wrong_type_fails() {
    let (_, mut sim, [ann, _]) = scene(CINEMA);
    sim.answer(ann, "is_user_in_vr", 1);
    sim.call(ann, ann, |ann| ann.is_user_in_vr());
}

#[test]
fn a_video_loads_plays_pauses_seeks_and_ends() {
    let (world, mut sim, [ann, _]) = scene(CINEMA);
    let video = world.only::<VideoPlayer>();
    sim.answer(video, "fetch", FILM);
    play_film(&world, &mut sim, ann);
    sim.run_for(ms(1_900));
    assert_eq!(heard(&mut sim, ann), NOTHING);
    sim.run_for(ms(10_100));
    assert_eq!(heard(&mut sim, ann), ["Screen ready", "Screen playing"]);

    sim.call(ann, video, |video| video.pause());
    sim.run_for(secs(100));
    assert_eq!(sim.read(ann, video).time().round(), 10.0);
    sim.call(ann, video, |video| {
        video.set_time(55.0);
        video.play();
    });
    sim.run_for(ms(4_900));
    assert_eq!(heard(&mut sim, ann), NOTHING);
    sim.run_for(ms(200));
    assert_eq!(heard(&mut sim, ann), ["Screen ended"]);
}

#[test]
fn a_load_can_fail_on_one_client_and_a_quick_retry_is_rate_limited() {
    let (world, mut sim, [ann, bo]) = scene(CINEMA);
    sim.answer_with(world.only::<VideoPlayer>(), "fetch", move |player, _| Clip {
        error: (player == bo).then_some(VideoError::AccessDenied),
        ..FILM
    });
    for player in [ann, bo] {
        play_film(&world, &mut sim, player);
    }
    sim.run_for(secs(3));
    play_film(&world, &mut sim, bo);
    sim.run_for(secs(1));
    assert_eq!(sim.logs(ann), ["Screen ready", "Screen playing"]);
    assert_eq!(sim.logs(bo), ["Screen AccessDenied", "Screen RateLimited"]);
}

#[test]
fn a_loop_plays_out_its_pass_when_it_stops_repeating_and_ends_when_it_is_switched_off() {
    let (world, mut sim, [ann, bo]) = scene(CINEMA);
    let horn = world.only::<AudioSource>();
    for player in [ann, bo] {
        sim.call(player, horn, |horn| {
            horn.set_looping(true);
            horn.play();
        });
    }
    sim.run_for(secs(61));
    sim.call(ann, horn, |horn| horn.set_looping(false));
    sim.call(bo, horn, |horn| [false, true].map(|on| horn.set_enabled(on)));
    sim.run_for(ms(900));
    assert_eq!([ann, bo].map(|player| sim.read(player, horn).is_playing()), [true, false]);
    sim.run_for(ms(200));
    assert!(!sim.read(ann, horn).is_playing());
}

#[test]
fn a_script_replaces_a_body_and_one_for_a_class_covers_those_with_none_of_their_own() {
    let (_, mut sim, [ann, bo]) = scene(CINEMA);
    assert!(!sim.read(ann, bo).is_user_in_vr());
    sim.answer_all::<PlayerApi, _>("is_user_in_vr", |_, _| true);
    sim.answer(bo, "is_user_in_vr", false);
    let cy = sim.join("Cy");
    assert_eq!(
        [ann, bo, cy].map(|player| sim.read(cy, player).is_user_in_vr()),
        [true, false, true]
    );
}
