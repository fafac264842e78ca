//! Any bytes as a payload. What is accepted can be written again, and is accepted again.
#![no_main]

use sanuki::tsmp::wire::{Body, Message, Payload, RawValue, Writer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(payload) = Payload::parse(bytes) else { return };
    let mut again = Vec::new();
    let mut writer = Writer::new(&mut again, 0);
    for Message { network_id, body } in payload.messages() {
        match body {
            Body::Variables(all) => {
                all.for_each(|one| writer.value(network_id, one.hash, &one.value.to_value()))
            }
            Body::Call(call) => {
                let _ = (call.name(), call.event_id());
                writer.call(
                    network_id,
                    call.hash,
                    &Vec::from_iter(call.arguments().map(RawValue::to_value)),
                );
            }
        }
    }
    writer.finish().expect("it is no longer than it was");
    assert_eq!(
        Payload::parse(&again).map(|again| again.variables().count()),
        Ok(payload.variables().count())
    );
});
