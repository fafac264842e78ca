//! What TSMP's manual says of the timeline component, beyond the vectors.

use crate::Bench;
use Playback::*;
use sanuki::prelude::*;
use sanuki::tsmp::{Outcome, TimelineSync};

const BUILDS: [&str; 2] = ["Udon", "Native"];

fn bench(build: &str, director: &str) -> Bench {
    let spare = "[objects.Spare.PlayableDirector]\nduration = 5\nplay_on_awake = true";
    Bench::new(&format!(
        "[objects.It.TimelineSync]\nbuild = '{build}'\ncontinuous_interpolation_rate = 2\n[objects.It.PlayableDirector]\nduration = 10\n{director}\n{spare}"
    ))
}

fn packet(state: u8, time: f32, duration: f32) -> Vec<u8> {
    [&[1, state][..], &time.to_le_bytes(), &duration.to_le_bytes()].concat()
}

impl Bench {
    fn control(
        &mut self,
        action: impl FnOnce(&mut sanuki::ShadowMut<'_, TimelineSync>),
    ) -> (Playback, f64) {
        self.stage.call(self.world.only::<TimelineSync>(), action);
        self.playing()
    }

    fn direct(&mut self, action: impl FnOnce(&mut sanuki::ShadowMut<'_, PlayableDirector>)) {
        self.stage.call(self.world.find::<PlayableDirector>("It"), action);
    }

    fn playing(&self) -> (Playback, f64) {
        let director = self.stage.read(self.world.find::<PlayableDirector>("It"));
        (director.playback(), director.time())
    }
}

#[test]
fn the_four_controls_can_be_called_by_name_and_never_restart_or_wake_a_director() {
    for mut bench in BUILDS.map(|build| bench(build, "")) {
        let mut by_name = |name: &str| {
            bench.control(|it| it.send_custom_event(name));
            bench.tick(1.0);
            (bench.playing(), bench.capture()[1])
        };
        assert_eq!(
            ["Pause", "Play", "Play", "Resume", "Pause", "Resume", "Stop", "Resume", "Seek"]
                .map(&mut by_name),
            [
                ((Stopped, 0.0), 0),
                ((Playing, 1.0), 2),
                ((Playing, 2.0), 2),
                ((Playing, 3.0), 2),
                ((Paused, 3.0), 1),
                ((Playing, 4.0), 2),
                ((Stopped, 0.0), 0),
                ((Playing, 1.0), 2),
                ((Playing, 2.0), 2),
            ]
        );
    }
}

#[test]
fn a_director_can_be_paused_at_time_zero() {
    for mut bench in BUILDS.map(|build| bench(build, "")) {
        bench.control(|it| it.play());
        assert_eq!(
            (bench.control(|it| it.pause()), bench.capture()),
            ((Paused, 0.0), packet(1, 0.0, 10.0))
        );
    }
}

#[test]
fn a_seek_keeps_the_state_clamps_or_wraps_and_ignores_nonsense() {
    for (build, (wrap, beyond)) in
        BUILDS.into_iter().flat_map(|build| [(build, ("Hold", 10.0)), (build, ("Loop", 2.0))])
    {
        let mut bench = bench(build, &format!("wrap_mode = '{wrap}'"));
        assert_eq!(
            [-1.0, f32::NAN, f32::INFINITY].map(|time| bench.control(|it| it.seek(time))),
            [(Stopped, 0.0); 3]
        );
        assert_eq!(
            [3.0, 12.0].map(|time| bench.control(|it| it.seek(time))),
            [(Paused, 3.0), (Paused, beyond)]
        );
        assert_eq!(bench.capture()[1], 1);
        bench.control(|it| it.play());
        assert_eq!(bench.control(|it| it.seek(4.0)), (Playing, 4.0));
    }
}

#[test]
fn a_control_cancels_a_correction_and_the_next_packet_takes_over() {
    for mut bench in BUILDS.map(|build| bench(build, "update_mode = 'Manual'")) {
        bench.control(|it| it.set_receive_interpolation(sanuki::tsmp::ReceiveMode::Continuous));
        assert_eq!(
            [1.0, 5.0].map(|time| bench.receive(&packet(2, time, 10.0))),
            [Outcome::Applied; 2]
        );
        bench.control(|it| it.seek(-1.0));
        bench.tick(0.25);
        assert_eq!(bench.control(|it| it.play()), (Playing, 3.0));
        bench.tick(0.25);
        assert_eq!(bench.playing(), (Playing, 3.0));
        bench.receive(&packet(2, 8.0, 10.0));
        assert_eq!(bench.playing(), (Playing, 8.0));
    }
}

#[test]
fn bad_packets_change_nothing_and_warn_once_a_second_and_sixteen_times_an_enable() {
    let mut bench = bench("Udon", "");
    let bad = [
        packet(2, 1.0, -1.0),
        packet(2, f32::INFINITY, f32::INFINITY),
        packet(2, 1.0, f32::NAN),
        [packet(2, 1.0, 5.0), vec![0]].concat(),
    ];
    let warnings_over = |bench: &mut Bench, seconds: usize| {
        for packet in bad.iter().cycle().take(4 * seconds) {
            assert_eq!(
                (bench.receive(packet), bench.playing()),
                (Outcome::Rejected, (Stopped, 0.0))
            );
            bench.tick(0.25);
        }
        bench.stage.take_logs().len()
    };
    assert_eq!([3, 30].map(|seconds| warnings_over(&mut bench, seconds)), [3, 13]);
    bench.control(|it| _ = [false, true].map(|on| it.set_enabled(on)));
    assert_eq!(warnings_over(&mut bench, 2), 2);
}

#[test]
fn a_missing_or_disabled_source_clears_the_capture_and_so_natively_does_a_missing_asset() {
    for (build, without_asset) in [("Udon", 10), ("Native", 0)] {
        let mut bench = bench(build, "");
        let length = |bench: &mut Bench| {
            (
                bench.capture().len() as i32,
                bench.stage.read(bench.world.only::<TimelineSync>()).encoded_timeline_bytes(),
            )
        };
        assert_eq!(length(&mut bench), (10, 10));
        bench.direct(|director| director.has_asset = false);
        assert_eq!(length(&mut bench), (without_asset, without_asset));
        bench.direct(|director| director.set_enabled(false));
        assert_eq!(length(&mut bench), (0, 0));
    }
    assert_eq!(Bench::new("[objects.It.TimelineSync]").capture().len(), 0);
}

#[test]
fn only_the_native_build_sees_outside_commands_and_the_natural_end() {
    for (build, expected) in [("Udon", [0, 2]), ("Native", [2, 0])] {
        let mut bench = bench(build, "");
        bench.direct(|director| director.play());
        let after_outside_play = bench.capture()[1];
        bench.control(|it| it.play());
        bench.tick(11.0);
        assert_eq!([after_outside_play, bench.capture()[1]], expected);
        bench.control(|it| it.stop());
        assert_eq!(bench.capture()[1], 0);
    }
}

#[test]
fn replacing_the_director_resets_the_tracked_state_from_play_on_awake() {
    let mut bench = bench("Udon", "");
    bench.control(|it| it.seek(1.0));
    let states = ["Spare", "It"].map(|path| {
        let director = bench.world.find(path);
        bench.control(|it| it.director = Some(director));
        bench.capture()[1]
    });
    assert_eq!(states, [2, 0]);
}
