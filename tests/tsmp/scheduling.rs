//! What a sender puts in each frame, and what a receiver takes.

use crate::{frame, grid};
use sanuki::tsmp::wire::*;

fn sender(rows: Vec<Row>, limit: Option<usize>) -> Sender {
    Sender::new(
        Settings { target_payload_bytes: limit, ..Settings::with_stream_id(grid(1_280, 720), 1) },
        rows,
    )
}

fn row(hash: u32) -> Row {
    Row::new::<i32>(1, hash)
}

/// The hashes in the next frame, when every field has this value.
fn sent(sender: &mut Sender, now: f64, value: i32) -> Vec<u32> {
    let frame = sender.encode(now, |_, offer| offer.if_changed(&value)).unwrap();
    frame
        .iter()
        .flat_map(|frame| Payload::parse(&frame.payload).unwrap().variables())
        .map(|(_, one)| one.hash)
        .collect()
}

#[test]
fn a_field_goes_when_new_changed_or_stale_and_silence_makes_no_frame() {
    let mut sender = sender(vec![row(1)], None);
    let steps = [(0.0, 5), (0.1, 5), (0.2, 6), (1.1, 6), (1.25, 6), (0.5, 6)];
    assert_eq!(steps.map(|(now, value)| sent(&mut sender, now, value).len()), [1, 0, 1, 0, 1, 1]);
    assert_eq!(sender.frame_index(), 4);

    assert_eq!(sender.encode(0.6, |_, offer| offer.nothing()), Ok(None));
    assert_eq!(sent(&mut sender, 0.7, 6), [1]);
    sender.set_stream_id(2);
    assert_eq!((sent(&mut sender, 0.8, 6), sender.frame_index()), (vec![1], 6));
}

#[test]
fn a_least_interval_holds_back_changes() {
    let mut sender = sender(
        vec![Row { min_interval: 0.5, ..row(1) }, Row { min_interval: f32::INFINITY, ..row(2) }],
        None,
    );
    assert_eq!(
        [(0.0, 1), (0.25, 2), (0.5, 2)].map(|(now, value)| sent(&mut sender, now, value)),
        [vec![1, 2], vec![2], vec![1]]
    );
}

#[test]
fn priority_goes_first_and_equals_take_turns_at_what_is_left() {
    // A head of 8, a message of 10, and two entries of 11.
    let mut sender = sender(vec![row(1), row(2), row(3), Row { priority: 5, ..row(9) }], Some(40));
    assert_eq!(
        [0, 1, 2, 3].map(|value| sent(&mut sender, 0.0, value)),
        [[9, 1], [9, 2], [9, 3], [9, 1]]
    );
    assert_eq!((sender.counts().deferred, sender.counts().oversized), (2, 0));
}

#[test]
fn a_value_that_can_never_fit_holds_up_nothing_and_one_over_the_format_fails_the_attempt() {
    let mut sender = sender(vec![Row::new::<Vec<u8>>(1, 1), Row::new::<Vec<u8>>(1, 2)], Some(100));
    let mut attempt = |first: usize| {
        sender
            .encode(0.0, |row, offer| offer.always(&vec![0_u8; [first, 75][row]]))
            .map(|frame| frame.unwrap().payload.len())
    };
    assert_eq!([attempt(76), attempt(65_536)], [Ok(100), Err(Error::TooLong)]);
    assert_eq!(sender.frame_index(), 1);
}

#[test]
fn calls_queue_and_repeat_and_each_runs_once() {
    let (mut sender, mut receiver) = (sender(Vec::new(), Some(100)), Receiver::default());
    assert!(!sender.queue_call(1, "") && !sender.queue_call(1, &"x".repeat(70)));
    assert_eq!((0..40).filter(|_| sender.queue_call(1, "Open")).count(), 32);
    let (mut frames, mut run) = (0, Vec::new());
    while let Some(frame) = sender.encode(0.0, |_, offer| offer.nothing()).unwrap() {
        frames += 1;
        for message in receiver.accept(frame).unwrap().messages() {
            let Body::Call(call) = message.body else { panic!() };
            run.extend(receiver.admit_call(1, call).then(|| call.event_id().unwrap()));
        }
    }
    assert_eq!((frames, run), (128, (1..=32).collect()));
}

#[test]
fn frames_are_taken_in_order_across_wraps_restarts_and_new_streams() {
    use Skip::*;
    let mut receiver = Receiver::default();
    let mut see = |stream, index| receiver.accept(&frame(stream, index, |_| {})).err();
    assert_eq!(
        [see(1, 10), see(1, 10), see(1, 9), see(1, 0), see(1, 300)],
        [None, Some(Duplicate), Some(OutOfOrder), Some(OutOfOrder), None]
    );
    assert_eq!(
        [see(1, 1), see(1, 0), see(2, u32::MAX), see(2, 1)],
        [Some(OutOfOrder), None, None, None]
    );
    assert_eq!(
        (receiver.accepted, receiver.lost, receiver.duplicates, receiver.out_of_order),
        (5, 290, 1, 3)
    );
}

#[test]
fn a_bad_frame_leaves_room_for_a_good_copy() {
    let mut receiver = Receiver::default();
    receiver.requires_checksum = true;
    let good = frame(1, 5, |writer| writer.variable(1, 1, &7));
    let (mut damaged, mut unchecked) = (good.clone(), good.clone());
    damaged.payload[25] ^= 1;
    unchecked.seal(good.header().unwrap(), Version::Unchecked).unwrap();
    let verdicts = [damaged, unchecked, good].map(|frame| receiver.accept(&frame).err());
    assert_eq!(
        verdicts,
        [
            Some(Skip::Rejected(Error::PayloadChecksum)),
            Some(Skip::Rejected(Error::NoChecksum)),
            None
        ]
    );
}

#[test]
fn a_value_of_another_type_than_its_row_is_refused() {
    assert_eq!(
        sender(vec![row(1)], None).encode(0.0, |_, offer| offer.always(&1.0_f32)),
        Err(Error::WrongType)
    );
}

#[test]
fn a_frame_is_made_drawn_read_and_parsed_with_no_allocation_once_warm() {
    let shape = Shape::new(1_280, 720, Format::Rgb).unwrap();
    let (mut sender, mut pixels) =
        (sender((0..100).map(row).collect(), None), vec![0; shape.bytes()]);
    let (mut painter, mut reader, mut receiver) =
        (Painter::default(), Reader::default(), Receiver::default());
    let mut pass = |value: i32| {
        let frame = sender.encode(0.0, |_, offer| offer.if_changed(&value)).unwrap().unwrap();
        painter.draw(frame, shape, &mut pixels).unwrap();
        let payload = receiver.accept(reader.read(shape, &pixels).unwrap()).unwrap();
        assert_eq!(
            payload.variables().filter(|(_, one)| one.value.get() == Some(value)).count(),
            100
        );
    };
    assert!(allocation_counter::measure(|| (0..2).for_each(&mut pass)).count_total > 0);
    assert_eq!(allocation_counter::measure(|| (2..10).for_each(&mut pass)).count_total, 0);
}
