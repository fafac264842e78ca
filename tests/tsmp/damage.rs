//! Seeded properties: anything round-trips, and no damage makes a reader panic or lie.

use crate::{Bench, frame};
use proptest::collection::vec;
use proptest::prelude::*;
use sanuki::tsmp::wire::{
    Error, Format, Frame, Grid, Header, Painter, Payload, Reader, Shape, Version,
};

fn picture(payload: &[u8], shape: Shape, block: usize) -> (Frame, Vec<u8>) {
    let mut frame = Frame { payload: payload.to_vec(), ..Frame::default() };
    frame.seal(Header::on(Grid::fit(shape, block).unwrap()), Version::Checked).unwrap();
    let mut pixels = vec![0; shape.bytes()];
    Painter::default().draw(&frame, shape, &mut pixels).unwrap();
    (frame, pixels)
}

/// TSMP's rule, written plainly: the middle 4 by 4 of a block against row 1, the lower on a tie.
fn plain_symbol(pixels: &[u8], block: usize) -> u8 {
    let sum = |block: usize| -> i32 {
        let corner = (block / 40 * 8 + 2) * 320 + block % 40 * 8 + 2;
        (0..16)
            .flat_map(|at| &pixels[(corner + at / 4 * 320 + at % 4) * 3..][..3])
            .map(|&byte| i32::from(byte))
            .sum()
    };
    (0..16)
        .min_by_key(|&symbol| (2 * sum(block) - sum(40 + 2 * symbol) - sum(41 + 2 * symbol)).abs())
        .unwrap() as u8
}

#[test]
fn a_few_blocks_past_the_middle_of_two_levels_are_recovered_only_with_a_checksum() {
    let shape = Shape::new(320, 160, Format::Grey).unwrap();
    let (frame, mut pixels) = picture(&(0..=255).collect::<Vec<_>>(), shape, 8);
    for block in [100, 210, 333, 444] {
        let corner = block / 40 * 8 * 320 + block % 40 * 8;
        (0..64).for_each(|at| pixels[corner + at / 8 * 320 + at % 8] += 8);
    }
    let mut reader = Reader::default();
    assert_eq!(reader.read(shape, &pixels), Ok(&frame));
    assert_eq!(reader.recovered, 1);
    reader.skips_recovery = true;
    assert_eq!(reader.read(shape, &pixels), Err(Error::HeaderChecksum));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_size_format_and_way_up_round_trips(
        payload in vec(any::<u8>(), 8..76), block in 1..12_usize, columns in 38..45_usize, margin in 0..12_usize, format in 0..3_usize, flips: bool,
    ) {
        let (width, format) = (columns * block + margin % block, [Format::Grey, Format::Rgb, Format::Rgba][format]);
        let shape = Shape::new(width, 10 * block + margin % block, format).unwrap();
        let (frame, mut pixels) = picture(&payload, shape, block);
        if flips {
            pixels = pixels.rchunks(width * format as usize).flatten().copied().collect();
        }
        prop_assert_eq!(Reader::default().read(shape, &pixels).cloned(), Ok(frame));
    }

    #[test]
    fn an_unchecked_payload_reads_exactly_as_tsmp_would(noise in vec(any::<u8>(), 320 * 8 * 3), calibration in vec(0..3_u8, 32)) {
        let shape = Shape::new(320, 56, Format::Rgb).unwrap();
        let (mut frame, mut pixels) = picture(&[0; 20], shape, 8);
        frame.seal(frame.header().unwrap(), Version::Unchecked).unwrap();
        Painter::default().draw(&frame, shape, &mut pixels).unwrap();
        pixels[5 * noise.len()..][..noise.len()].copy_from_slice(&noise);
        calibration.iter().enumerate().for_each(|(block, extra)| pixels[(11 * 320 + block * 8 + 3) * 3] += extra);
        let expected: Vec<u8> = (100..120).map(|byte| plain_symbol(&pixels, 2 * byte) | plain_symbol(&pixels, 2 * byte + 1) << 4).collect();
        prop_assert_eq!(Reader::default().read(shape, &pixels).unwrap().payload.clone(), expected);
    }

    #[test]
    fn a_damaged_picture_gives_the_frame_or_an_error(payload in vec(any::<u8>(), 8..76), hits in vec((0..380_usize, any::<i8>(), 0..5), 0..8)) {
        let shape = Shape::new(38, 10, Format::Grey).unwrap();
        let (frame, mut pixels) = picture(&payload, shape, 1);
        hits.into_iter().for_each(|(at, by, softening)| pixels[at] = pixels[at].saturating_add_signed(by >> softening));
        prop_assert!(Reader::default().read(shape, &pixels).ok().is_none_or(|read| *read == frame));
    }

    #[test]
    fn a_damaged_payload_is_refused_or_reads_to_its_end(hits in vec((0..60_usize, 0..20_u8), 0..4), length in 40..70_usize) {
        let mut bytes = frame(1, 0, |writer| {
            writer.variable(1, 2, &vec!["é".to_owned(), String::new()]);
            writer.call(3, 4, &[sanuki::tsmp::wire::Value::Vector2Array(vec![[1.0, 2.0]])]);
        }).payload;
        bytes.resize(if length % 2 == 0 { bytes.len() } else { length }, 0);
        hits.into_iter().for_each(|(at, byte)| bytes.get_mut(at).into_iter().for_each(|old| *old = byte));
        if let Ok(payload) = Payload::parse(&bytes) {
            prop_assert_eq!(payload.messages().count(), usize::from(u16::from_le_bytes([bytes[2], bytes[3]])));
            payload.variables().for_each(|(_, variable)| assert_eq!(variable.value.to_value().parts().0, variable.value.value_type()));
        }
    }

    #[test]
    fn no_packet_faults_a_component(component in 0..6_usize, glides: bool, hits in vec((any::<usize>(), any::<u8>()), 0..4), cut in 0..400_usize) {
        let mut bench = Bench::new(&sanuki_tests::tsmp_scene(component, glides));
        let mut packed = bench.capture();
        let length = packed.len();
        hits.into_iter().for_each(|(at, byte)| packed[at % length] = byte);
        packed.truncate(cut);
        let outcome = bench.receive(&packed);
        bench.tick(0.02);
        prop_assert!(!packed.is_empty() || outcome != sanuki::tsmp::Outcome::Applied);
        prop_assert!(!bench.capture().is_empty());
    }
}
