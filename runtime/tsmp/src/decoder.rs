use crate::prelude::*;
use sanuki_core::{Callback, Client, tsmp::Setup};
use sanuki_wire::{Body, Call, Error, Frame, Message, Receiver, Skip, Variable};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Writes a stream's values into the world's behaviours, and runs its calls.
#[external(name = "K13A.TSMP.Udon.TSMPDecoder", kind = behaviour)]
pub struct Decoder {
    /// Whether it rejects frames whose payloads have no checksum.
    #[inspector]
    require_payload_checksum: bool,
    /// Whether it skips a frame that is not newer than the last.
    #[inspector]
    #[init(true)]
    skip_duplicate_frames: bool,

    receiver: Receiver,
    /// A picture that has come since the last rendered frame.
    picture: Option<Arc<Frame>>,
    routes: Arc<Routes>,
    status: DecoderStatus,
}

/// A decoder's counters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DecoderStatus {
    /// Whether the last header was sound.
    pub is_header_valid: bool,
    /// Whether the last frame was. One that is skipped counts as sound.
    pub is_frame_valid: bool,
    /// From the last sound header.
    pub frame_index: u32,
    /// Likewise.
    pub stream_id: u32,
    /// Likewise.
    pub payload_bytes: usize,
    /// The most that its picture could hold.
    pub available_bytes: usize,
    /// The most that the decoder takes.
    pub byte_capacity: usize,
    /// The messages of the last payload.
    pub messages: usize,
    /// The fields that it wrote.
    pub variables: usize,
    /// The calls that it ran.
    pub calls: usize,
    /// Those that it dropped as repeats.
    pub duplicate_calls: usize,
    /// All frames skipped as duplicates.
    pub duplicate_frames: u64,
    /// All frames skipped as old.
    pub out_of_order_frames: u64,
    /// All bad frames, by reason.
    pub rejected_frames: BTreeMap<Error, u64>,
    /// Whether the picture is upright.
    pub is_upright: bool,
    /// Why the last frame was rejected, if it was.
    pub error: String,
}

/// The tables by network ID.
#[derive(Default)]
struct Routes {
    setup: Arc<Setup>,
    rows: BTreeMap<(u16, u32), usize>,
    members: BTreeMap<u16, Vec<ComponentId>>,
}

impl Routes {
    fn new(setup: Arc<Setup>) -> Self {
        let rows = setup
            .receive
            .iter()
            .enumerate()
            .map(|(row, binding)| ((binding.network_id, binding.hash), row));
        let mut members = BTreeMap::<_, Vec<_>>::new();
        setup
            .members
            .iter()
            .for_each(|&(component, id)| members.entry(id).or_default().push(component));
        Self { rows: rows.collect(), members, setup }
    }
}

/// Puts a picture before a client's decoders, which look at it in their next frame. For backends.
#[doc(hidden)]
pub fn show_picture(client: &mut Client, frame: &Arc<Frame>) {
    let decoders = client
        .scene
        .components()
        .filter(|&id| client.scene[id].class.extends::<Decoder>() && client.scene.is_on(id));
    for decoder in decoders.collect::<Vec<_>>() {
        client.call(Link::<Decoder>::from_id(decoder.0), |decoder| {
            decoder.picture = Some(Arc::clone(frame))
        });
    }
}

#[external]
impl Decoder {
    /// Applies a frame now. One that is bad, or is not news, applies nothing.
    pub fn decode(&mut self, frame: &Frame) -> Result<(), Skip> {
        self.receiver.requires_checksum = self.require_payload_checksum;
        self.receiver.takes_duplicates = !self.skip_duplicate_frames;
        let verdict = self.receiver.accept(frame);
        self.note(frame, verdict.err());
        let payload = verdict?;

        if !Arc::ptr_eq(&self.routes.setup, &self.client().tsmp) {
            self.routes = Arc::new(Routes::new(Arc::clone(&self.client().tsmp)));
        }
        let (routes, status) = (Arc::clone(&self.routes), &mut self.status);
        (status.messages, status.variables, status.calls, status.duplicate_calls) = (0, 0, 0, 0);
        for Message { network_id, body } in payload.messages() {
            self.status.messages += 1;
            match body {
                Body::Variables(variables) => {
                    variables.for_each(|variable| self.write(&routes, network_id, variable))
                }
                Body::Call(call) => self.run(&routes, network_id, call),
            }
        }
        Ok(())
    }

    /// Its counters.
    pub fn status(&self) -> DecoderStatus {
        DecoderStatus {
            duplicate_frames: self.receiver.duplicates,
            out_of_order_frames: self.receiver.out_of_order,
            rejected_frames: self.receiver.rejected.clone(),
            byte_capacity: u16::MAX.into(),
            is_upright: true,
            ..self.status.clone()
        }
    }

    fn note(&mut self, frame: &Frame, skip: Option<Skip>) {
        let (header, status) = (frame.header(), &mut self.status);
        status.error = match skip {
            Some(Skip::Rejected(error)) => error.to_string(),
            _ => String::new(),
        };
        (status.is_header_valid, status.is_frame_valid) = (header.is_ok(), status.error.is_empty());
        if let Ok(header) = header {
            (status.frame_index, status.stream_id) = (header.frame_index, header.stream_id);
            status.payload_bytes = header.payload_size.into();
            status.available_bytes = usize::from(header.width_blocks)
                * usize::from(header.height_blocks.saturating_sub(6))
                / 2;
        }
    }

    fn write(&mut self, routes: &Routes, network_id: u16, Variable { hash, value }: Variable<'_>) {
        let Some(binding) =
            routes.rows.get(&(network_id, hash)).map(|&row| &routes.setup.receive[row])
        else {
            return;
        };
        let behaviour = Link::<NetworkBehaviour>::from_id(binding.component.0);
        if !self.client().scene.is_on(binding.component)
            || self.peek(behaviour).receive_interpolation() == ReceiveMode::None
        {
            return;
        }
        if binding.ty != value.value_type() {
            let (field, ours, theirs) = (&binding.field, binding.ty, value.value_type());
            return self.debug_log_warning(format!(
                "TSMP decoder: `{field}` is {ours:?}, and the stream sent {theirs:?}"
            ));
        }
        self.status.variables += 1;
        self.client_mut().bound_field(binding).read(value.bytes());
        self.client_mut().raise::<NetworkBehaviour, _>(binding.component, |behaviour| {
            behaviour.last_variable_hash = hash;
            behaviour.on_variable_received();
        });
    }

    /// Only `#[trans_rpc]` methods can be named, where TSMP calls any.
    fn run(&mut self, routes: &Routes, network_id: u16, call: Call<'_>) {
        if !self.receiver.admit_call(network_id, call) {
            return self.status.duplicate_calls += 1;
        }
        self.status.calls += 1;
        let name = call.name();
        for &component in routes.members.get(&network_id).into_iter().flatten() {
            let scene = &self.client().scene;
            match name.as_ref().map(|name| scene[component].class.trans_rpc_named(name)) {
                _ if !scene.is_on(component) => {}
                Some(Some(method)) => self.invoke(Callback { component, method }),
                Some(None) => {}
                None => {
                    _ = self.client_mut().raise::<NetworkBehaviour, _>(component, |behaviour| {
                        behaviour.on_raw_rpc(call.hash)
                    })
                }
            }
        }
    }

    #[overrides]
    fn update(&mut self) {
        if let Some(picture) = self.picture.take() {
            // The status has the verdict.
            _ = self.decode(&picture);
        }
    }
}
