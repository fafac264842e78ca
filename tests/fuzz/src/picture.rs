//! Any header, with its checksum made good, and any blocks after it.
#![no_main]

use sanuki::tsmp::wire::{Format, Header, Reader, Shape};

const COLUMNS: usize = 40;

libfuzzer_sys::fuzz_target!(|input: ([u16; 4], Option<u32>, u8, [u8; Header::SIZE], &[u8])| {
    let ([block_size, width_blocks, payload_size, codec_id], payload_crc, sample_size, raw, noise) =
        input;
    let _ = Header::parse(&raw);
    let header = Header {
        block_size,
        width_blocks,
        payload_size,
        codec_id,
        payload_crc,
        sample_size,
        ..Header::default()
    };

    let mut blocks = [128_u8; COLUMNS * 12];
    let nibbles = header.to_bytes().into_iter().flat_map(|byte| [byte & 15, byte >> 4]);
    let symbols =
        (COLUMNS..).zip((0..32).map(|block| block / 2)).chain((2 * COLUMNS..).zip(nibbles));
    symbols.for_each(|(block, symbol)| blocks[block] = 24 + 14 * symbol);
    blocks
        .iter_mut()
        .rev()
        .zip(noise)
        .for_each(|(block, noise)| *block = block.wrapping_add(*noise));

    let shape = Shape::new(COLUMNS, 12, Format::Grey).expect("a valid size");
    if let Ok(frame) = Reader::default().read(shape, &blocks) {
        assert_eq!(
            frame.header().map(|header| usize::from(header.payload_size)),
            Ok(frame.payload.len())
        );
    }
});
