use crate::SendMode;
use crate::prelude::*;
use sanuki_core::{Callback, Client, Request, tsmp::Setup};
use sanuki_wire::{Error, Format, Grid, Row, Sender, Settings, Shape, Version};
use std::sync::Arc;

/// Sends the world's `#[trans_sync]` fields and queued calls as video frames, as TSMP's native
/// encoder does.
#[external(name = "K13A.TSMP.TSMPEncoder", kind = behaviour)]
pub struct Encoder {
    /// The picture's width in pixels.
    #[inspector]
    #[init(1_280)]
    width: u16,
    /// Its height.
    #[inspector]
    #[init(720)]
    height: u16,
    /// The side of a block.
    #[inspector]
    #[init(8)]
    block_size: u8,
    /// Whether it encodes by itself.
    #[inspector]
    #[init(true)]
    auto_encode: bool,
    /// How often, from 1 to 120 times a second.
    #[inspector]
    #[init(30)]
    frame_rate: u8,
    /// The stream's ID, or 0 for a random one.
    #[inspector]
    stream_id: u32,
    /// Whether payloads have checksums, as header version 0.2 allows.
    #[inspector]
    #[init(true)]
    payload_checksum: bool,
    /// A limit on the payload, or 0 for the picture's own. The default is what every decoder takes.
    #[inspector]
    #[init(4_096)]
    target_payload_bytes: u16,
    /// An unchanged field is sent again after this many seconds. With 0 it never is.
    #[inspector]
    #[init(1.0)]
    refresh_interval: f32,
    /// How many frames in a row carry each call, from 1 to 16.
    #[inspector]
    #[init(4)]
    rpc_repeat_frames: u8,

    sender: Option<Sender>,
    /// The tables that the sender's rows came from.
    setup: Option<Arc<Setup>>,
    is_encoding: bool,
    next_at: f64,
    next_warning_at: f64,
    status: EncoderStatus,
}

/// An encoder's counters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EncoderStatus {
    /// The index of the next frame.
    pub frame_index: u32,
    /// The stream's ID.
    pub stream_id: u32,
    /// The last payload's length.
    pub payload_bytes: usize,
    /// The most that it could be.
    pub usable_bytes: usize,
    /// Its messages of variables.
    pub variable_messages: u16,
    /// Its calls.
    pub call_messages: u16,
    /// Calls that are waiting.
    pub queued_calls: usize,
    /// Fields that did not fit.
    pub deferred_fields: usize,
    /// 0 for Luma4.
    pub codec_id: u16,
    /// The side of a block.
    pub block_size: u8,
    /// The picture's width and height.
    pub size: (u16, u16),
    /// Why the last attempt failed, if it did.
    pub error: String,
}

/// The scene's first component of a class.
pub(crate) fn first<C: Class>(client: &Client) -> Option<Link<C>> {
    let scene = &client.scene;
    let found =
        scene.components().find(|&id| scene[id].class.extends::<C>() && !scene[id].halted)?;
    Some(Link::from_id(found.0))
}

#[external]
impl Encoder {
    /// Makes a frame now, and returns whether there was anything to say.
    pub fn encode_now(&mut self) -> bool {
        if std::mem::replace(&mut self.is_encoding, true) {
            return false;
        }
        let setup = Arc::clone(&self.client().tsmp);
        for &(component, _) in &setup.members {
            if self.client().scene.is_on(component) {
                self.client_mut()
                    .raise::<NetworkBehaviour, _>(component, |behaviour| behaviour.before_encode());
            }
        }
        let sent = self.output(&setup);
        for binding in sent.iter().flatten().map(|&row| &setup.send[row]) {
            if let Some(method) = binding.on_sent {
                self.invoke(Callback { component: binding.component, method });
            }
        }
        self.is_encoding = false;
        sent.is_some()
    }

    /// Builds the client's tables again, so that behaviours made since loading take part.
    pub fn apply_setup(&mut self) {
        for collision in self.client_mut().apply_tsmp_setup() {
            self.debug_log_error(collision);
        }
    }

    /// Goes back to frame 0, and sends every field again.
    pub fn reset_frame_index(&mut self) {
        self.with_sender(|_, sender| sender.reset_frame_index());
    }

    /// Its counters.
    pub fn status(&self) -> EncoderStatus {
        EncoderStatus {
            block_size: self.block_size,
            size: (self.width, self.height),
            ..self.status.clone()
        }
    }

    pub(crate) fn queue_call(&mut self, network_id: u16, name: &str) -> bool {
        let is_queued =
            self.with_sender(|_, sender| sender.queue_call(network_id, name)) == Some(true);
        if !is_queued {
            self.debug_log_warning(format!("TSMP encoder: `{name}` was not sent, since the queue is full or it cannot fit a frame"));
        }
        is_queued
    }

    /// Returns the rows that were sent, if a frame was made.
    fn output(&mut self, setup: &Arc<Setup>) -> Option<Vec<usize>> {
        let is_stale =
            !self.setup.replace(Arc::clone(setup)).is_some_and(|old| Arc::ptr_eq(&old, setup));
        let now = self.time_as_double();
        let (frame, sent, oversized) = self.with_sender(|client, sender| {
            if is_stale {
                sender.set_rows(rows(setup));
            }
            let frame = sender.encode(now, |row, offer| {
                let binding = &setup.send[row];
                if !client.scene.is_on(binding.component) || !client.is_switched_on(binding) {
                    return offer.nothing();
                }
                let waits_for_change = match client
                    .open(Link::<NetworkBehaviour>::from_id(binding.component.0))
                    .send_mode()
                {
                    SendMode::Default => binding.options.send_on_change,
                    mode => mode == SendMode::OnChange,
                };
                let value = client.bound_field(binding);
                if waits_for_change { offer.if_changed(value) } else { offer.always(value) }
            });
            (
                frame.map(|frame| frame.cloned()),
                sender.included().to_vec(),
                sender.counts().oversized,
            )
        })?;

        self.report(match &frame {
            Err(error) => error.to_string(),
            Ok(_) if oversized > 0 => format!("{oversized} of the fields can never fit a frame"),
            Ok(_) => String::new(),
        });
        let frame = frame.ok()??;
        self.status.payload_bytes = frame.payload.len();
        self.client_mut().request(Request::Picture(Arc::new(frame)));
        Some(sent)
    }

    /// No behaviour runs meanwhile. It gives `None` if the settings make no picture.
    fn with_sender<T>(&mut self, action: impl FnOnce(&mut Client, &mut Sender) -> T) -> Option<T> {
        let mut sender = match self.sender.take().map_or_else(|| self.new_sender(), Ok) {
            Ok(sender) => sender,
            Err(error) => {
                self.report(error.to_string());
                return None;
            }
        };
        let result = action(self.client_mut(), &mut sender);
        let counts = sender.counts();
        self.status = EncoderStatus {
            frame_index: sender.frame_index(),
            stream_id: sender.settings().stream_id,
            usable_bytes: sender.settings().limit(),
            variable_messages: counts.messages - counts.calls,
            call_messages: counts.calls,
            queued_calls: sender.queued_calls(),
            deferred_fields: counts.deferred,
            ..std::mem::take(&mut self.status)
        };
        self.sender = Some(sender);
        Some(result)
    }

    fn report(&mut self, error: String) {
        let now = self.time_as_double();
        if !error.is_empty() && now >= self.next_warning_at {
            self.next_warning_at = now + 1.0;
            self.debug_log_warning(format!("TSMP encoder: {error}"));
        }
        self.status.error = error;
    }

    fn new_sender(&mut self) -> Result<Sender, Error> {
        let shape = Shape::new(self.width.into(), self.height.into(), Format::Grey)?;
        let grid = Grid::fit(shape, self.block_size.into())?;
        let stream_id = match self.stream_id {
            0 => self.random_range(1, i32::MAX).cast_unsigned(),
            given => given,
        };
        let settings = Settings {
            grid,
            stream_id,
            version: if self.payload_checksum { Version::Checked } else { Version::Unchecked },
            target_payload_bytes: (self.target_payload_bytes > 0)
                .then_some(self.target_payload_bytes.into()),
            refresh_seconds: self.refresh_interval.into(),
            call_repeats: self.rpc_repeat_frames,
        };
        Ok(Sender::new(settings, Vec::new()))
    }

    #[overrides]
    fn on_enable(&mut self) {
        self.sender.iter_mut().for_each(Sender::resend_all);
    }

    #[overrides]
    fn update(&mut self) {
        let now = self.time_as_double();
        if self.auto_encode && now >= self.next_at {
            self.next_at = now.max(self.next_at + 1.0 / f64::from(self.frame_rate.clamp(1, 120)));
            self.encode_now();
        }
    }
}

fn rows(setup: &Setup) -> Vec<Row> {
    let rows = setup.send.iter().map(|binding| Row {
        network_id: binding.network_id,
        hash: binding.hash,
        ty: binding.ty,
        priority: binding.options.priority,
        min_interval: binding.options.min_interval_ms as f32 / 1_000.0,
    });
    rows.collect()
}
