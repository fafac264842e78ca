//! TSMP, from bytes to behaviours.

mod behaviours;
mod component_vectors;
mod components;
mod core_vectors;
mod damage;
mod scheduling;
mod timeline;

use sanuki::prelude::*;
use sanuki::tsmp::wire::{
    Format, Frame, Grid, Header, Payload, Shape, Version, Writer, variable_hash,
};
use sanuki::tsmp::{NetworkBehaviour, Outcome, Stage};
use serde_json::Value as Json;

fn cases(file: &str) -> Vec<Json> {
    let text = std::fs::read_to_string(format!("tsmp/vectors/{file}.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn bytes(text: &Json) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn grid(width: usize, height: usize) -> Grid {
    Grid::fit(Shape::new(width, height, Format::Rgb).unwrap(), 8).unwrap()
}

fn frame(stream_id: u32, frame_index: u32, write: impl FnOnce(&mut Writer<'_>)) -> Frame {
    let mut frame = Frame::default();
    let mut writer = Writer::new(&mut frame.payload, frame_index);
    write(&mut writer);
    writer.finish().unwrap();
    frame
        .seal(Header { stream_id, frame_index, ..Header::on(grid(1_280, 720)) }, Version::Checked)
        .unwrap();
    frame
}

/// A world with an encoder, a decoder, and one packed component on the object `It`.
struct Bench {
    world: World,
    stage: Stage,
    hash: u32,
}

impl Bench {
    fn new(scene: &str) -> Self {
        let link = "[objects.Link]\nEncoder = { auto_encode = false }\nDecoder = { skip_duplicate_frames = false }";
        let world = World::parse(&format!("{link}\n{scene}")).unwrap();
        let hash = world.wiring().tsmp.send.first().map_or(variable_hash("", ""), |row| row.hash);
        Self { stage: Stage::new(&world), world, hash }
    }

    fn capture(&mut self) -> Vec<u8> {
        let it = self.world.find::<NetworkBehaviour>("It");
        self.stage.call(it, |it| it.set_send_mode(sanuki::tsmp::SendMode::Always));
        let frame = self.stage.encode().unwrap();
        Payload::parse(&frame.payload).unwrap().variables().next().unwrap().1.value.get().unwrap()
    }

    fn receive(&mut self, packed: &[u8]) -> Outcome {
        let it = self.world.find::<NetworkBehaviour>("It");
        let id = self.stage.read(it).network_id();
        self.stage
            .decode(&frame(1, 0, |writer| writer.variable(id, self.hash, &packed.to_vec())))
            .unwrap();
        self.stage.read(it).last_outcome()
    }

    fn tick(&mut self, seconds: f64) {
        self.stage.tick(std::time::Duration::from_secs_f64(seconds));
    }
}
