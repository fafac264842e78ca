use crate::{Outcome, Scratch, checkout, fixture, sanuki};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn tsmps_own_picture_decodes_to_its_bytes_and_back() {
    let (scratch, vectors) = (Scratch::new(), checkout().join("tests/tsmp/vectors"));
    let expected =
        lines(&fs::read_to_string(vectors.join("core.jsonl")).unwrap()).pop().unwrap()["expected"]
            .take();
    let printed =
        sanuki(&vectors, &["tsmp", "decode", "--raw", "core-luma4-640x360.png"]).success();
    let frame = &lines(&printed)[0];
    for key in ["header", "header_bytes", "payload_bytes"] {
        assert_eq!(frame[key], expected[key]);
    }

    scratch.write("in.jsonl", &format!("\u{feff}{}\r\n\r\n", printed.trim_end()));
    scratch.sanuki(&["tsmp", "encode", "in.jsonl", "--out", "絵 1.png"]).success();
    let again = scratch.sanuki(&["tsmp", "decode", "--raw", "絵 1.png", "絵 1.png"]);
    assert!(
        again.stderr.contains("1 read, 0 lost, 0 rejected (0 recovered, 1 repeated)"),
        "{again:?}"
    );
    assert_eq!(again.success(), printed);
    assert!(
        scratch
            .sanuki(&["tsmp", "encode", "in.jsonl", "--out", "絵 1.png"])
            .failure()
            .contains("exists")
    );
}

#[test]
fn bindings_name_variables_and_gaps_count_as_lost() {
    let (scratch, bindings) =
        (Scratch::new(), sanuki(&fixture("stage-stream"), &["gen", "bindings"]).success());
    let row = serde_json::from_str::<Value>(&bindings).unwrap()["tsmp"]["send"]
        .as_array_mut()
        .unwrap()
        .pop()
        .unwrap();
    assert_eq!((&row["name"], &row["network_id"]), (&json!("StageStream.Show.caption"), &json!(5)));
    scratch.write("bindings.json", &bindings);
    let line = |index: u32| {
        let variable = json!({ "hash": row["hash"], "type": "UTF8String", "value": "Hi" });
        json!({ "header": { "frame_index": index }, "messages": [{ "kind": "VariableState", "network_id": 5, "variables": [variable] }] })
    };
    scratch.write("in.jsonl", &format!("{}\n{}", line(3), line(7)));
    scratch
        .sanuki(&[
            "tsmp",
            "encode",
            "in.jsonl",
            "--out",
            "{}.png",
            "--size",
            "320x100",
            "--block-size",
            "5",
        ])
        .success();
    let decoded = scratch.sanuki(&[
        "tsmp",
        "decode",
        "000000.png",
        "000001.png",
        "--bindings",
        "bindings.json",
    ]);
    assert!(decoded.stderr.contains("2 read, 3 lost"), "{decoded:?}");
    assert_eq!(lines(&decoded.success())[1]["messages"][0]["variables"][0]["name"], row["name"]);
}

#[test]
fn bad_input_is_named_and_leaves_nothing_behind() {
    let scratch = Scratch::new();
    scratch.write(
        "in.jsonl",
        "{\"messages\":[]}\n{\"messages\":[{\"kind\":\"RpcCall\",\"network_id\":1}]}",
    );
    let report = scratch.sanuki(&["tsmp", "encode", "in.jsonl", "--out", "{}.png"]).failure();
    assert!(
        report.contains("in.jsonl:2: a variable or a call needs a `hash` or a `name`"),
        "{report}"
    );
    assert_eq!(fs::read_dir(scratch.0.path()).unwrap().count(), 1);

    let mut blank =
        png::Encoder::new(fs::File::create(scratch.0.path().join("blank.png")).unwrap(), 400, 100)
            .write_header()
            .unwrap();
    blank.write_image_data(&[7; 40_000]).and_then(|()| blank.finish()).unwrap();
    let report = scratch.sanuki(&["tsmp", "decode", "blank.png"]).failure();
    assert!(
        report.contains("1 rejected: there is no TSMP header")
            && report.contains("found no TSMP frame"),
        "{report}"
    );
    scratch.write("text.png", "hello");
    assert!(
        scratch.sanuki(&["tsmp", "decode", "text.png"]).failure().contains("cannot read text.png")
    );

    let mut without_ffmpeg = Command::new(env!("CARGO_BIN_EXE_sanuki"));
    let report = Outcome::of(
        without_ffmpeg.args(["tsmp", "decode", "in.jsonl"]).env("PATH", ""),
        scratch.0.path(),
    )
    .failure();
    assert!(report.contains("ffmpeg program, which is not on PATH"), "{report}");
}

#[test]
#[ignore = "needs ffmpeg with libx264"]
fn a_stream_comes_back_exact_through_x264_at_six_megabits() {
    let (scratch, mut state) = (Scratch::new(), 1_u32);
    let mut noise = |length: usize| -> String {
        let mut step = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            format!("{:02x}", state >> 24)
        };
        (0..length).map(|_| step()).collect()
    };
    let sent: Vec<Value> = (0..90)
        .map(|index| {
            let variable = json!({ "hash": "0badf00d", "type": "RawBytes", "value": noise([7, 2_470, 5_350][index % 3]) });
            json!([{ "kind": "VariableState", "network_id": 1, "variables": [variable] }])
        })
        .collect();
    scratch.write(
        "in.jsonl",
        &sent
            .iter()
            .map(|messages| format!("{}\n", json!({ "messages": messages })))
            .collect::<String>(),
    );
    scratch
        .sanuki(&["tsmp", "encode", "in.jsonl", "--out", "配信 1.mkv", "--bitrate", "6000"])
        .success();

    let mut piped = Command::new(env!("CARGO_BIN_EXE_sanuki"));
    piped
        .args(["tsmp", "decode", "-"])
        .stdin(fs::File::open(scratch.0.path().join("配信 1.mkv")).unwrap());
    for decoded in [
        scratch.sanuki(&["tsmp", "decode", "配信 1.mkv"]),
        Outcome::of(&mut piped, scratch.0.path()),
    ] {
        assert!(decoded.stderr.contains("90 read, 0 lost, 0 rejected"), "{}", decoded.stderr);
        assert!(lines(&decoded.success()).iter().map(|line| &line["messages"]).eq(&sent));
    }
}

#[test]
fn a_call_by_name_gets_its_arguments_and_a_replay_a_new_stream() {
    let scratch = Scratch::new();
    scratch.write("in.jsonl", r#"{"header":{"stream_id":1},"messages":[{"kind":"RpcCall","network_id":2,"name":"Open"}]}"#);
    scratch.sanuki(&["tsmp", "encode", "in.jsonl", "--out", "a.png", "--new-stream"]).success();
    let frame = scratch.sanuki(&["tsmp", "decode", "a.png"]).json();
    assert_eq!(
        frame["messages"][0]["args"],
        json!([{ "type": "UTF8String", "value": "Open" }, { "type": "Int32", "value": 1 }])
    );
    assert_ne!(frame["header"]["stream_id"], 1);
}

#[test]
#[ignore = "needs ffmpeg with libx264"]
fn a_video_keeps_the_pauses_between_frames() {
    let scratch = Scratch::new();
    let frames = [5_000, 6_000]
        .map(|ms| json!({ "header": { "timestamp_ms": ms }, "messages": [] }).to_string());
    scratch.write("in.jsonl", &frames.join("\n"));
    scratch.sanuki(&["tsmp", "encode", "in.jsonl", "--out", "a.mp4", "--size", "320x64"]).success();
    let decoded = scratch.sanuki(&["tsmp", "decode", "a.mp4"]);
    assert!(
        decoded.stderr.contains("2 read, 0 lost, 0 rejected (0 recovered, 29 repeated)"),
        "{decoded:?}"
    );
}
