//! Decides which frames and calls are news.

use crate::{Call, Error, Frame, Header, Payload};
use std::collections::{BTreeMap, VecDeque};

const REMEMBERED_CALLS: usize = 32;
/// Frame 0 is a restart once a stream has come this far.
const RESTART_WINDOW: u32 = 256;
/// A larger jump is taken for a new stream, and not for loss.
const LONGEST_GAP: u32 = 1_000_000;

/// Why a frame is not to be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    /// It is the last frame again.
    Duplicate,
    /// It is older than the last frame.
    OutOfOrder,
    /// It is bad. A good copy of it would still be taken.
    Rejected(Error),
}

/// Follows a stream as TSMP's decoder does.
#[derive(Clone, Debug, Default)]
pub struct Receiver {
    /// Rejects frames whose payloads have no checksum.
    pub requires_checksum: bool,
    /// Takes every sound frame, each time that it is seen.
    pub takes_duplicates: bool,
    /// Frames accepted.
    pub accepted: u64,
    /// Frames that were never accepted, judging by the gaps between those that were.
    pub lost: u64,
    /// Frames skipped as duplicates.
    pub duplicates: u64,
    /// Frames skipped as out of order.
    pub out_of_order: u64,
    /// Bad frames, by reason.
    pub rejected: BTreeMap<Error, u64>,
    /// The stream and the index of the last frame accepted.
    last: Option<(u32, u32)>,
    calls: VecDeque<(u32, u16, u32, i32)>,
}

impl Receiver {
    /// Checks a frame, and gives its payload if it is sound and new.
    pub fn accept<'a>(&mut self, frame: &'a Frame) -> Result<Payload<'a>, Skip> {
        let header = frame.header().map_err(|reason| self.reject(reason))?;
        let gap = self.judge(&header)?;
        let payload = match header.payload_crc {
            _ if frame.payload.len() != header.payload_size.into() => Err(Error::Truncated),
            None if self.requires_checksum => Err(Error::NoChecksum),
            _ if header.payload_damage(&frame.payload) != 0 => Err(Error::PayloadChecksum),
            _ => Payload::parse(&frame.payload),
        };
        let payload = payload.map_err(|reason| self.reject(reason))?;
        self.last = Some((header.stream_id, header.frame_index));
        self.accepted += 1;
        self.lost += u64::from(if gap <= LONGEST_GAP { gap.saturating_sub(1) } else { 0 });
        Ok(payload)
    }

    /// Counts a bad frame. Call it yourself for a picture that gave no frame at all.
    pub fn reject(&mut self, reason: Error) -> Skip {
        *self.rejected.entry(reason).or_default() += 1;
        Skip::Rejected(reason)
    }

    /// Whether the frame with this header would be news, and if so how far ahead it is.
    fn judge(&mut self, header: &Header) -> Result<u32, Skip> {
        let Some((_, last)) = self.last.filter(|&(stream, _)| stream == header.stream_id) else {
            return Ok(1);
        };
        match header.frame_index.wrapping_sub(last) {
            gap @ 1..0x8000_0000 => Ok(gap),
            _ if self.takes_duplicates => Ok(1),
            0 => {
                self.duplicates += 1;
                Err(Skip::Duplicate)
            }
            _ if header.frame_index == 0 && last >= RESTART_WINDOW => Ok(1),
            _ => {
                self.out_of_order += 1;
                Err(Skip::OutOfOrder)
            }
        }
    }

    /// Whether a call in the frame just accepted is to be run, and is not a repeat.
    pub fn admit_call(&mut self, network_id: u16, call: Call<'_>) -> bool {
        let (Some(event_id), Some((stream, _))) = (call.event_id(), self.last) else { return true };
        let key = (stream, network_id, call.hash, event_id);
        if self.calls.contains(&key) {
            return false;
        }
        if self.calls.len() == REMEMBERED_CALLS {
            self.calls.pop_front();
        }
        self.calls.push_back(key);
        true
    }
}
