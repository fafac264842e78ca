use crate::{bytes, cases, list};
use sanuki::tsmp::wire::*;
use serde_json::{Value as Json, json};

fn hash(text: &Json) -> u32 {
    u32::from_str_radix(text.as_str().unwrap(), 16).unwrap()
}

fn value(json: &Json) -> Value {
    serde_json::from_value(json!({ "type": json["type"], "value": json["value"] })).unwrap()
}

fn header(json: &Json, payload: &[u8]) -> Header {
    let number = |key: &str| json[key].as_u64().unwrap();
    let mut sealed = Frame { payload: payload.to_vec(), ..Frame::default() };
    sealed.seal(Header::default(), Version::Checked).unwrap();
    Header {
        payload_crc: (number("version_minor") == 2)
            .then(|| sealed.header().unwrap().payload_crc.unwrap()),
        symbol_mode: number("symbol_mode") as u8,
        block_size: number("block_size") as u16,
        width_blocks: number("width_blocks") as u16,
        height_blocks: number("height_blocks") as u16,
        layout_id: number("layout_id") as u16,
        stream_id: number("stream_id") as u32,
        frame_index: number("frame_index") as u32,
        timestamp_ms: number("timestamp_ms") as u32,
        codec_id: number("codec_id") as u16,
        codec_options: bytes(&json["codec_options"]),
        payload_size: number("payload_size") as u16,
        sample_size: number("sample_size") as u8,
    }
}

/// Writes the messages, and checks that they read back.
fn payload(json: &Json) -> Vec<u8> {
    let (mut out, mut written) = (Vec::new(), Vec::new());
    let mut writer = Writer::new(&mut out, json["sequence"].as_u64().unwrap() as u32);
    for message in list(&json["messages"]) {
        let id = message["network_id"].as_u64().unwrap() as u16;
        if message["kind"] == "RpcCall" {
            let arguments: Vec<_> = list(&message["args"]).iter().map(value).collect();
            writer.call(id, hash(&message["hash"]), &arguments);
            written.push((id, hash(&message["hash"]), arguments));
        }
        for variable in list(&message["variables"]) {
            writer.value(id, hash(&variable["hash"]), &value(variable));
            written.push((id, hash(&variable["hash"]), vec![value(variable)]));
        }
    }
    writer.finish().unwrap();
    let read =
        Payload::parse(&out).unwrap().messages().flat_map(|Message { network_id: id, body }| {
            match body {
                Body::Call(call) => {
                    vec![(id, call.hash, call.arguments().map(RawValue::to_value).collect())]
                }
                Body::Variables(all) => {
                    all.map(|one| (id, one.hash, vec![one.value.to_value()])).collect()
                }
            }
        });
    assert_eq!(read.collect::<Vec<_>>(), written);
    out
}

fn frame_of(json: &Json) -> Frame {
    Frame {
        header_bytes: bytes(&json["header_bytes"]).try_into().unwrap(),
        payload: bytes(&json["payload_bytes"]),
    }
}

fn draw(frame: &Frame, shape: Shape) -> Vec<u8> {
    let mut pixels = vec![1; shape.bytes()];
    Painter::default().draw(frame, shape, &mut pixels).unwrap();
    pixels
}

#[test]
fn every_core_vector_passes() {
    let cases = cases("core");
    assert_eq!(cases.len(), 44);
    for case in cases {
        println!("{}", case["name"]);
        let (input, expected) = (&case["input"], &case["expected"]);
        let text = |key: &str| input[key].as_str().unwrap();
        match case["kind"].as_str().unwrap() {
            "hash" => assert_eq!(stable_hash(text("string")), hash(&expected["hash"])),
            "variable_hash" => {
                let key = if text("key").is_empty() { text("field_name") } else { text("key") };
                assert_eq!(variable_hash(text("type_full_name"), key), hash(&expected["hash"]));
            }
            "crc32" => {
                let mut frame = Frame { payload: bytes(&input["bytes"]), ..Frame::default() };
                frame.seal(Header::default(), Version::Checked).unwrap();
                assert_eq!(frame.header_bytes[44..48], hash(&expected["crc"]).to_le_bytes());
            }
            "header" => {
                let header =
                    header(&input["header"], &input.get("payload").map(bytes).unwrap_or_default());
                assert_eq!(header.to_bytes()[..], bytes(&expected["bytes"]));
                let verdict = if header.codec_id == 0 {
                    Ok(header.clone())
                } else {
                    Err(Error::Codec(header.codec_id))
                };
                assert_eq!(Header::parse(&header.to_bytes()), verdict);
            }
            "value" => {
                let written = payload(
                    &json!({ "sequence": 0, "messages": [{ "network_id": 1, "variables": [input] }] }),
                );
                assert_eq!(written[18..], bytes(&expected["entry_bytes"]));
            }
            "payload" => assert_eq!(payload(input), bytes(&expected["bytes"])),
            "payload_validity" => {
                let verdicts = list(&input["payloads"])
                    .iter()
                    .map(|one| Payload::parse(&bytes(&one["bytes"])).is_ok());
                assert_eq!(Json::from_iter(verdicts), expected["accepted"]);
            }
            "float_read" => {
                let read = list(&input["wire"])
                    .iter()
                    .map(|wire| hex::encode(f32::take(&bytes(wire)).to_le_bytes()));
                assert_eq!(Json::from_iter(read), expected["result_bytes"]);
            }
            "string_read" => {
                let read = list(&input["wire"]).iter().map(|wire| {
                    let mut text = "stale".to_owned();
                    text.read(&bytes(wire));
                    text
                });
                assert_eq!(Json::from_iter(read), expected["strings"]);
            }
            "luma4_capacity" => {
                let sizes: Vec<[usize; 3]> =
                    serde_json::from_value(input["width_height_block"].clone()).unwrap();
                let grids = sizes
                    .into_iter()
                    .map(|[x, y, block]| Grid::fit(Shape::new(x, y, Format::Grey).unwrap(), block));
                assert_eq!(
                    Json::from_iter(grids.map(|grid| grid.unwrap().capacity())),
                    expected["raster_bytes"]
                );
            }
            "luma4_grid" => {
                let [width, height] = ["width_blocks", "height_blocks"]
                    .map(|key| input[key].as_u64().unwrap() as usize * 8);
                let pixels =
                    draw(&frame_of(input), Shape::new(width, height, Format::Grey).unwrap());
                let digit = |&level: &u8| match level {
                    128 => '.',
                    232 => 'f',
                    _ => char::from_digit(u32::from(level - 24) / 14, 16).unwrap(),
                };
                let rows = pixels
                    .chunks(width * 8)
                    .map(|band| band[..width].iter().step_by(8).map(digit).collect::<String>());
                assert_eq!(Json::from_iter(rows), expected["rows"]);
            }
            "luma4_png" => {
                let file = std::fs::File::open(format!("tsmp/vectors/{}", text("png"))).unwrap();
                let (shape, frame) =
                    (Shape::new(640, 360, Format::Rgb).unwrap(), frame_of(expected));
                let mut pixels = vec![0; shape.bytes()];
                png::Decoder::new(std::io::BufReader::new(file))
                    .read_info()
                    .unwrap()
                    .next_frame(&mut pixels)
                    .unwrap();
                assert!(draw(&frame, shape) == pixels);
                assert_eq!(Reader::default().read(shape, &pixels), Ok(&frame));
                assert_eq!(
                    (frame.header(), payload(expected)),
                    (Ok(header(&expected["header"], &[])), frame.payload)
                );
            }
            kind => panic!("unknown kind {kind}"),
        }
    }
}
