//! Any packets for each component, with frames between them. A fault panics.
#![no_main]

use sanuki::prelude::*;
use sanuki::tsmp::Stage;
use sanuki::tsmp::wire::{Frame, Header, Version, Writer};
use std::sync::LazyLock;

static WORLDS: LazyLock<[World; 12]> = LazyLock::new(|| {
    std::array::from_fn(|number| {
        let scene = sanuki_tests::tsmp_scene(number, number >= 6);
        World::parse(&format!("[objects.Link]\nEncoder = {{}}\nDecoder = {{}}\n{scene}"))
            .expect("a valid world")
    })
});

libfuzzer_sys::fuzz_target!(|input: (u8, [&[u8]; 2])| {
    let world = &WORLDS[usize::from(input.0) % WORLDS.len()];
    let (mut stage, row) = (Stage::new(world), &world.wiring().tsmp.receive[0]);
    for (frame_index, packet) in (0..).zip(input.1) {
        let mut frame = Frame::default();
        let mut writer = Writer::new(&mut frame.payload, frame_index);
        writer.variable(row.network_id, row.hash, &packet.to_vec());
        writer
            .finish()
            .and_then(|_| frame.seal(Header { frame_index, ..Header::default() }, Version::Checked))
            .expect("it is short");
        stage.decode(&frame).expect("the frame is sound");
        stage.tick(ms(20));
    }
});
