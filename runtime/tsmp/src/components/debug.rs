use crate::prelude::*;
use crate::{Decoder, DecoderStatus, Encoder, EncoderStatus};
use sanuki_wire::Header;

/// Writes an encoder's and a decoder's counters, bit rates and loss into a text. It sends nothing.
#[external(name = "K13A.TSMP.Udon.TSMPDebugCanvas", kind = behaviour)]
pub struct DebugCanvas {
    /// The encoder.
    #[inspector]
    encoder: Option<Link<Encoder>>,
    /// The decoder.
    #[inspector]
    decoder: Option<Link<Decoder>>,
    /// Where it writes. The default is the one on its own object.
    #[inspector]
    text: Option<Link<Text>>,
    /// The seconds between two writes.
    #[inspector]
    #[init(0.25)]
    update_interval: f32,
    /// The seconds over which a rate is measured.
    #[inspector]
    #[init(1.0)]
    sample_window_seconds: f32,
    /// Whether rates count headers.
    #[inspector]
    #[init(true)]
    include_header_bytes: bool,
    #[inspector]
    #[init(true)]
    show_encoder: bool,
    #[inspector]
    #[init(true)]
    show_decoder: bool,
    #[inspector]
    #[init(true)]
    show_last_error: bool,

    sent: Meter,
    received: Meter,
    next_write_at: f32,
}

#[derive(Clone, Default)]
struct Meter {
    /// The stream and the index last seen.
    last: Option<(u32, u32)>,
    window_start: f32,
    window_bytes: u64,
    rate: f32,
    expected: u64,
    lost: u64,
}

impl Meter {
    /// How many frames have gone by since the last look.
    fn advance(&mut self, stream: u32, index: u32) -> u64 {
        let last = self.last.replace((stream, index)).filter(|last| last.0 == stream);
        last.and_then(|last| index.checked_sub(last.1))
            .filter(|&rise| rise <= 1_000_000)
            .unwrap_or(1)
            .into()
    }

    fn close_window(&mut self, now: f32, length: f32) {
        let elapsed = now - self.window_start;
        if self.window_start <= 0.0 {
            self.window_start = now;
        } else if elapsed >= length {
            (self.rate, self.window_bytes, self.window_start) =
                (self.window_bytes as f32 * 8.0 / elapsed, 0, now);
        }
    }

    fn rate_text(&self) -> String {
        match [(1e9, "G"), (1e6, "M"), (1e3, "K")].into_iter().find(|(unit, _)| self.rate >= *unit)
        {
            Some((unit, prefix)) => format!("{} {prefix}bps", tenths(self.rate / unit)),
            None => format!("{} bps", self.rate.round_ties_even()),
        }
    }
}

fn tenths(value: f32) -> String {
    let tenths = (value * 10.0).round_ties_even() as u64;
    format!("{}.{}", tenths / 10, tenths % 10)
}

fn word(flag: bool) -> &'static str {
    if flag { "yes" } else { "no" }
}

#[external]
impl DebugCanvas {
    /// Forgets everything counted.
    #[member(method = "ResetCounters")]
    pub fn reset_counters(&mut self) {
        let fresh = Meter { window_start: self.realtime_since_startup(), ..Meter::default() };
        (self.sent, self.received) = (fresh.clone(), fresh);
    }

    /// One update, from these counters. It runs by itself each frame with those of its links.
    pub fn observe(&mut self, encoder: Option<&EncoderStatus>, decoder: Option<&DecoderStatus>) {
        let (now, window) = (self.realtime_since_startup(), self.sample_window_seconds.max(0.1));
        let header_bytes = if self.include_header_bytes { Header::SIZE } else { 0 };
        if let Some(status) = encoder.filter(|_| self.show_encoder) {
            let frames = self.sent.advance(status.stream_id, status.frame_index);
            self.sent.window_bytes += (status.payload_bytes + header_bytes) as u64
                * if frames > 120 { 1 } else { frames };
        }
        if let Some(status) = decoder
            .filter(|status| self.show_decoder && status.is_frame_valid && status.is_header_valid)
            && let frames @ 1.. = self.received.advance(status.stream_id, status.frame_index)
        {
            self.received.window_bytes += (status.payload_bytes + header_bytes) as u64;
            self.received.expected += frames;
            self.received.lost += frames - 1;
        }
        self.sent.close_window(now, window);
        self.received.close_window(now, window);

        let text = self.text.filter(|&text| self.is_valid(text)).or_else(|| self.get_component());
        if let Some(text) = text.filter(|_| now >= self.next_write_at) {
            self.next_write_at = now + self.update_interval.max(0.05);
            let sent = self.show_encoder.then(|| {
                encoder.map_or("TX: not assigned\n".into(), |status| self.sent_text(status))
            });
            let received = self.show_decoder.then(|| {
                decoder.map_or("RX: not assigned\n".into(), |status| self.received_text(status))
            });
            self.at(text).set_text(format!(
                "TSMP Debug\n{}{}",
                sent.unwrap_or_default(),
                received.unwrap_or_default()
            ));
        }
    }

    fn sent_text(&self, status: &EncoderStatus) -> String {
        let EncoderStatus {
            frame_index,
            stream_id,
            payload_bytes,
            usable_bytes,
            codec_id,
            block_size,
            ..
        } = status;
        let (variables, calls, (width, height)) =
            (status.variable_messages, status.call_messages, status.size);
        let lines = [
            format!("TX: {} frame={frame_index} stream={stream_id}", self.sent.rate_text()),
            format!(
                "payload={payload_bytes}/{usable_bytes} msg={} var={variables} rpc={calls}",
                variables + calls
            ),
            format!("codec={codec_id} symbol=0 block={block_size} size={width}x{height}"),
        ];
        self.paragraph(&lines, &status.error)
    }

    fn received_text(&self, status: &DecoderStatus) -> String {
        let DecoderStatus {
            frame_index,
            stream_id,
            payload_bytes,
            available_bytes,
            byte_capacity,
            ..
        } = status;
        let DecoderStatus { messages, variables, calls, duplicate_frames, duplicate_calls, .. } =
            status;
        let loss = tenths(self.received.lost as f32 * 100.0 / self.received.expected.max(1) as f32);
        let lines = [
            format!(
                "RX: {} loss={loss}% frame={frame_index} stream={stream_id}",
                self.received.rate_text()
            ),
            format!(
                "valid={} header={} inFlight=no",
                word(status.is_frame_valid),
                word(status.is_header_valid)
            ),
            format!("payload={payload_bytes} available={available_bytes} byteCap={byte_capacity}"),
            format!("symbol=0 headerRow=2 payloadRow=5 flipY={}", word(status.is_upright)),
            format!(
                "msg={messages} var={variables} rpc={calls} dupFrame={duplicate_frames} dupRpc={duplicate_calls}"
            ),
        ];
        self.paragraph(&lines, &status.error)
    }

    fn paragraph(&self, lines: &[String], error: &str) -> String {
        let error = if self.show_last_error && !error.is_empty() {
            format!("  error={error}\n")
        } else {
            String::new()
        };
        format!("{}\n{error}", lines.join("\n  "))
    }

    #[overrides]
    fn start(&mut self) {
        self.reset_counters();
    }

    #[overrides]
    fn update(&mut self) {
        let encoder =
            self.encoder.filter(|&link| self.is_valid(link)).map(|link| self.peek(link).status());
        let decoder =
            self.decoder.filter(|&link| self.is_valid(link)).map(|link| self.peek(link).status());
        self.observe(encoder.as_ref(), decoder.as_ref());
    }
}
