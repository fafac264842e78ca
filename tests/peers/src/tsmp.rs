//! TSMP's raster against plain memory traffic, its payloads against postcard, and its reader against x264.

use crate::{Arguments, Row, measure};
use sanuki::prelude::*;
use sanuki::tsmp::Stage;
use sanuki::tsmp::wire::{
    Format, Frame, Grid, Header, Painter, Payload, Reader, Shape, Version, Writer,
};
use std::hint::black_box;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

pub fn rows(arguments: &Arguments) {
    for (width, height) in [(640, 360), (1_280, 720), (1_920, 1_080)] {
        for fullness in ["small", "full"] {
            raster(
                arguments,
                Shape::new(width, height, Format::Rgb).expect("a valid size"),
                fullness,
            );
        }
    }
    payloads(arguments);
    if arguments.wants("tsmp/x264") {
        x264(arguments);
    }
}

fn compare(
    arguments: &Arguments,
    name: String,
    peer: &'static str,
    goal: f64,
    mut ours: impl FnMut(),
    mut theirs: impl FnMut(),
) {
    if arguments.wants(&name) {
        let (ours, theirs) =
            (measure::per_brief_call(&mut ours), measure::per_brief_call(&mut theirs));
        let detail = format!("µs: sanuki {:.2}, {peer} {:.2}", ours * 1e6, theirs * 1e6);
        arguments.print(Row { name, peer, ratio: theirs / ours, goal, detail });
    }
}

fn raster(arguments: &Arguments, shape: Shape, fullness: &str) {
    let grid = Grid::fit(shape, 8).expect("room for a frame");
    let length = if fullness == "full" { grid.capacity() } else { 32 };
    let noise =
        (0..length as u32).map(|at| (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 24) as u8);
    let mut frame = Frame { payload: noise.collect(), ..Frame::default() };
    frame.seal(Header::on(grid), Version::Checked).expect("it fits");
    let (mut pixels, mut other, height) =
        (vec![0; shape.bytes()], vec![0; shape.bytes()], shape.size().1);

    let mut painter = Painter::default();
    let mut draw =
        |pixels: &mut [u8]| painter.draw(&frame, shape, black_box(pixels)).expect("it fits");
    draw(&mut pixels);
    let name = format!("tsmp/draw-{height}p-{fullness}");
    compare(
        arguments,
        name,
        "fill",
        0.67,
        || draw(&mut pixels),
        || black_box(&mut other).fill(128),
    );

    let mut reader = Reader::default();
    let read = || {
        assert_eq!(
            reader.read(shape, black_box(&pixels)).map(|read| read.payload.len()),
            Ok(length)
        )
    };
    let name = format!("tsmp/read-{height}p-{fullness}");
    compare(arguments, name, "copy", 1.0, read, || black_box(&mut other).copy_from_slice(&pixels));
}

/// An object's ID, and three variables with their hashes.
type Object<Bytes> = (u16, (u32, i32), (u32, [f32; 3]), (u32, Bytes));

fn payloads(arguments: &Arguments) {
    for count in [2_u16, 100] {
        let object = |id: u16| {
            (
                id,
                (0x395C_66A3, i32::from(id) * 977),
                (0x0C47_4967, [id.into(), 1.5, -2.0]),
                (0x8AD7_3135, vec![id as u8; 17]),
            )
        };
        let objects: Vec<Object<Vec<u8>>> = (1..=count).map(object).collect();
        // As bytes, postcard copies them whole.
        let borrowed: Vec<Object<&serde_bytes::Bytes>> = objects
            .iter()
            .map(|(id, a, b, (hash, c))| (*id, *a, *b, (*hash, serde_bytes::Bytes::new(c))))
            .collect();
        let (mut ours, mut theirs) = (Vec::new(), vec![0; 8_192]);
        let write = |out: &mut Vec<u8>| {
            let mut writer = Writer::new(out, 1);
            for (id, score, position, packed) in black_box(&objects) {
                writer.variable(*id, score.0, &score.1);
                writer.variable(*id, position.0, &position.1);
                writer.variable(*id, packed.0, &packed.1);
            }
            black_box(writer.finish().expect("it fits"));
        };
        let serialize = |out: &mut [u8]| {
            black_box(postcard::to_slice(black_box(&borrowed), out).expect("it fits")).len()
        };
        write(&mut ours);
        let length = serialize(&mut theirs);
        compare(
            arguments,
            format!("tsmp/write-{count}"),
            "postcard",
            1.0,
            || write(&mut ours),
            || _ = serialize(&mut theirs),
        );

        let parse = || {
            Payload::parse(black_box(&ours)).expect("it is sound").variables().for_each(
                |(id, variable)| {
                    let value = variable.value;
                    match (value.get::<i32>(), value.get::<[f32; 3]>()) {
                        (Some(score), _) => _ = black_box((id, variable.hash, score)),
                        (_, Some(position)) => _ = black_box((id, variable.hash, position)),
                        _ => _ = black_box((id, variable.hash, value.bytes())),
                    }
                },
            );
        };
        let deserialize = || {
            _ = black_box(
                postcard::from_bytes::<Vec<Object<&[u8]>>>(black_box(&theirs[..length]))
                    .expect("it is sound"),
            )
        };
        compare(arguments, format!("tsmp/parse-{count}"), "postcard", 1.0, parse, deserialize);
    }
}

/// Lowers the bit rate until TSMP's rule loses over a fifth, and reports each at which it loses 1% or more.
fn x264(arguments: &Arguments) {
    const FRAMES: usize = 300;
    let world = World::load(measure::checkout().join("fixtures/stage-stream/world.toml"))
        .expect("a valid world");
    let mut stage = Stage::new(&world);
    stage.call(world.only::<stage_stream::Show>(), |show| show.begin());
    (0..FRAMES).for_each(|_| stage.tick(std::time::Duration::from_micros(33_334)));
    let mut frames = stage.take_frames();
    for frame in &mut frames {
        frame
            .seal(Header { stream_id: 1, ..frame.header().expect("it is sound") }, Version::Checked)
            .expect("it fits");
    }

    for kilobits in std::iter::successors(Some(1_500), |rate| Some(rate * 9 / 10)) {
        let (plain, ours) = losses(&frames, kilobits);
        if plain * 5 > frames.len() {
            break;
        } else if plain * 100 >= frames.len() {
            let detail =
                format!("frames lost of {}: sanuki {ours}, TSMP's rule {plain}", frames.len());
            let ratio = plain as f64 / ours.max(1) as f64;
            arguments.print(Row {
                name: format!("tsmp/x264-{kilobits}k"),
                peer: "TSMP",
                ratio,
                goal: 2.0,
                detail,
            });
        }
    }
}

fn losses(frames: &[Frame], kilobits: u32) -> (usize, usize) {
    let ffmpeg = |options: &str, input: Stdio| {
        let mut command = Command::new("ffmpeg");
        command
            .args(["-loglevel", "error"])
            .args(options.split_whitespace())
            .stdin(input)
            .stdout(Stdio::piped());
        command.spawn().expect("ffmpeg is on PATH")
    };
    let options = format!(
        "-f rawvideo -pix_fmt rgb24 -s 1280x720 -r 30 -i pipe: -c:v libx264 -threads 1 -preset veryfast -tune zerolatency \
         -pix_fmt yuv420p -g 30 -b:v {kilobits}k -maxrate {kilobits}k -bufsize {kilobits}k -f h264 pipe:"
    );
    let mut encoder = ffmpeg(&options, Stdio::piped());
    let video = encoder.stdout.take().expect("it is piped").into();
    let mut decoder =
        ffmpeg("-f h264 -i pipe: -fps_mode passthrough -f rawvideo -pix_fmt rgb24 pipe:", video);
    let (mut input, mut output) =
        (encoder.stdin.take().expect("it is piped"), decoder.stdout.take().expect("it is piped"));
    let shape = Shape::new(1_280, 720, Format::Rgb).expect("a valid size");

    let (mut readers, mut lost) = ([Reader::default(), Reader::default()], (0, 0));
    readers[0].skips_recovery = true;
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (mut painter, mut pixels) = (Painter::default(), vec![0; shape.bytes()]);
            for frame in frames {
                painter.draw(frame, shape, &mut pixels).expect("it fits");
                input.write_all(&pixels).expect("ffmpeg takes it");
            }
        });
        let mut pixels = vec![0; shape.bytes()];
        for frame in frames {
            output.read_exact(&mut pixels).expect("a picture for each frame");
            let [plain, ours] = readers.each_mut().map(|reader| {
                reader.read(shape, &pixels).map(|read| assert_eq!(read, frame)).is_ok()
            });
            assert!(ours || !plain, "lost a frame that TSMP's rule reads");
            lost = (lost.0 + usize::from(!plain), lost.1 + usize::from(!ours));
        }
    });
    assert!(
        [encoder, decoder]
            .iter_mut()
            .all(|child| child.wait().is_ok_and(|status| status.success()))
    );
    lost
}
