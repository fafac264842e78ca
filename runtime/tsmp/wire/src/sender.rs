//! Decides what goes into each frame.

use crate::writer::{ENTRY_HEAD, PAYLOAD_HEAD, VARIABLES_HEAD};
use crate::{Error, Frame, Grid, Header, Value, ValueType, Version, Wire, Writer, stable_hash};
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};

const QUEUED_CALLS: usize = 32;
const LONE_VALUE_OVERHEAD: usize = PAYLOAD_HEAD + VARIABLES_HEAD + ENTRY_HEAD;

/// How a stream is sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The picture's blocks.
    pub grid: Grid,
    /// The header's version.
    pub version: Version,
    /// Receivers ignore a restarted sender that keeps its ID, until it passes its old frame index.
    pub stream_id: u32,
    /// A limit on the payload, below the picture's own.
    pub target_payload_bytes: Option<usize>,
    /// An unchanged field is sent again after this many seconds. With 0 it never is.
    pub refresh_seconds: f64,
    /// How many frames in a row carry each call, from 1 to 16.
    pub call_repeats: u8,
}

impl Settings {
    /// TSMP's defaults, but with checksums, a random stream ID, and payloads of at most the 4,096 bytes
    /// that every decoder takes.
    pub fn new(grid: Grid) -> Self {
        Self { stream_id: RandomState::new().hash_one(()) as u32, ..Self::with_stream_id(grid, 0) }
    }

    /// The same, with a given ID.
    pub fn with_stream_id(grid: Grid, stream_id: u32) -> Self {
        let version = Version::default();
        Self {
            grid,
            version,
            stream_id,
            target_payload_bytes: Some(4_096),
            refresh_seconds: 1.0,
            call_repeats: 4,
        }
    }

    /// The most bytes that a payload may have.
    pub fn limit(&self) -> usize {
        let target =
            self.target_payload_bytes.map_or(usize::MAX, |target| target.max(PAYLOAD_HEAD));
        self.grid.capacity().min(u16::MAX.into()).min(target)
    }
}

/// A field to send.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    /// Its object's network ID.
    pub network_id: u16,
    /// See [`variable_hash`](crate::variable_hash).
    pub hash: u32,
    /// Its type.
    pub ty: ValueType,
    /// Higher ones are packed first.
    pub priority: i32,
    /// The least time between two sends, in seconds.
    pub min_interval: f32,
}

impl Row {
    /// A field of type `T`, with the default options.
    pub fn new<T: Wire>(network_id: u16, hash: u32) -> Self {
        Self { network_id, hash, ty: T::value_type(), priority: 0, min_interval: 0.0 }
    }
}

/// Takes a row's current value, or nothing.
pub struct Offer<'a>(&'a mut Vec<u8>);

/// What became of an [`Offer`].
pub struct Offered(Option<(Urge, ValueType)>);

#[derive(PartialEq)]
enum Urge {
    IfChanged,
    Always,
}

impl Offer<'_> {
    /// Sends the value if it has changed or is due for a refresh. It has the row's type.
    pub fn if_changed(self, value: &(impl Wire + ?Sized)) -> Offered {
        value.write(self.0);
        Offered(Some((Urge::IfChanged, value.own_type())))
    }

    /// Sends it even if it has not.
    pub fn always(self, value: &(impl Wire + ?Sized)) -> Offered {
        value.write(self.0);
        Offered(Some((Urge::Always, value.own_type())))
    }

    /// Leaves the field out. It is sent again as soon as it is next offered.
    pub fn nothing(self) -> Offered {
        Offered(None)
    }
}

/// What the last frame held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SenderCounts {
    /// Messages of both kinds.
    pub messages: u16,
    /// Calls, of which there is at most one.
    pub calls: u16,
    /// Fields that were due at the last attempt, and did not fit.
    pub deferred: usize,
    /// Those of them that could not fit even in an empty frame.
    pub oversized: usize,
}

/// Packs fields and calls into frames as TSMP's encoder does.
#[derive(Clone, Debug)]
pub struct Sender {
    settings: Settings,
    fields: Vec<Field>,
    /// The rows' positions, in groups of equal priority with the highest first.
    groups: Vec<Vec<usize>>,
    rotation: usize,
    frame_index: u32,
    calls: VecDeque<QueuedCall>,
    last_event_id: i32,
    frame: Frame,
    draft: Vec<u8>,
    included: Vec<usize>,
    counts: SenderCounts,
}

#[derive(Clone, Debug)]
struct Field {
    row: Row,
    sent_at: Option<f64>,
    sent: Vec<u8>,
    offered: Vec<u8>,
}

#[derive(Clone, Debug)]
struct QueuedCall {
    network_id: u16,
    hash: u32,
    arguments: Vec<Value>,
    repeats: u8,
}

impl Sender {
    /// A sender at frame 0.
    pub fn new(settings: Settings, rows: Vec<Row>) -> Self {
        let mut sender = Self {
            settings,
            fields: Vec::new(),
            groups: Vec::new(),
            rotation: 0,
            frame_index: 0,
            calls: VecDeque::new(),
            last_event_id: 0,
            frame: Frame::default(),
            draft: Vec::new(),
            included: Vec::new(),
            counts: SenderCounts::default(),
        };
        sender.set_rows(rows);
        sender
    }

    /// Replaces the rows. The frame index and the queued calls stay.
    pub fn set_rows(&mut self, rows: Vec<Row>) {
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by_key(|&position| Reverse(rows[position].priority));
        self.groups =
            order.chunk_by(|&a, &b| rows[a].priority == rows[b].priority).map(Vec::from).collect();
        let unsent = |row| Field { row, sent_at: None, sent: Vec::new(), offered: Vec::new() };
        (self.fields, self.rotation) = (rows.into_iter().map(unsent).collect(), 0);
        self.included.clear();
    }

    /// Makes every field count as never sent.
    pub fn resend_all(&mut self) {
        self.fields.iter_mut().for_each(|field| field.sent_at = None);
        self.rotation = 0;
    }

    /// Goes on under another stream ID.
    pub fn set_stream_id(&mut self, stream_id: u32) {
        if std::mem::replace(&mut self.settings.stream_id, stream_id) != stream_id {
            self.resend_all();
        }
    }

    /// Goes back to frame 0.
    pub fn reset_frame_index(&mut self) {
        self.frame_index = 0;
        self.resend_all();
    }

    /// Queues a call of a method by name. Returns `false` if the name is empty, 32 calls are
    /// waiting, or it could never fit.
    pub fn queue_call(&mut self, network_id: u16, method: &str) -> bool {
        let event_id = self.last_event_id % (i32::MAX - 1) + 1;
        let arguments = vec![Value::UTF8String(method.to_owned()), Value::Int32(event_id)];
        let repeats = self.settings.call_repeats.clamp(1, 16);
        let call = QueuedCall { network_id, hash: stable_hash(method), arguments, repeats };
        let is_queued = !method.is_empty() && self.queue(call);
        if is_queued {
            self.last_event_id = event_id;
        }
        is_queued
    }

    fn queue(&mut self, call: QueuedCall) -> bool {
        let mut alone = Writer::new(&mut self.draft, 0);
        alone.call(call.network_id, call.hash, &call.arguments);
        let fits = alone.finish().is_ok() && self.draft.len() <= self.settings.limit();
        let has_room = fits && self.calls.len() < QUEUED_CALLS;
        self.calls.extend(has_room.then_some(call));
        has_room
    }

    /// Makes the next frame, or `None` if there is nothing to say. `now` is in seconds, and `read`
    /// offers the value of the row at a position. It allocates nothing once warm.
    pub fn encode(
        &mut self,
        now: f64,
        mut read: impl FnMut(usize, Offer<'_>) -> Offered,
    ) -> Result<Option<&Frame>, Error> {
        let limit = self.settings.limit();
        let mut writer = Writer::new(&mut self.draft, self.frame_index);
        if let Some(call) = self.calls.front() {
            writer.call(call.network_id, call.hash, &call.arguments);
        }
        self.included.clear();
        (self.counts.deferred, self.counts.oversized) = (0, 0);
        for group in &self.groups {
            let (later, first) = group.split_at(self.rotation % group.len());
            for &position in first.iter().chain(later) {
                let field = &mut self.fields[position];
                field.offered.clear();
                let (urge, ty) = read(position, Offer(&mut field.offered)).0.unzip();
                if ty.is_some_and(|ty| ty != field.row.ty) {
                    self.included.clear();
                    return Err(Error::WrongType);
                }
                if !field.is_wanted(urge, now, self.settings.refresh_seconds) {
                    continue;
                }
                let (Row { network_id, hash, ty, .. }, length) = (field.row, field.offered.len());
                if length > u16::MAX.into() {
                    self.included.clear();
                    return Err(Error::TooLong);
                } else if writer.length_with(network_id, length) <= limit {
                    writer.entry(network_id, hash, ty, &field.offered);
                    self.included.push(position);
                } else {
                    self.counts.deferred += 1;
                    self.counts.oversized += usize::from(LONE_VALUE_OVERHEAD + length > limit);
                }
            }
        }
        match writer.finish()? {
            0 => Ok(None),
            messages => self.commit(now, messages).map(|()| Some(&self.frame)),
        }
    }

    fn commit(&mut self, now: f64, messages: u16) -> Result<(), Error> {
        let Settings { grid, stream_id, version, .. } = self.settings;
        let timestamp_ms = (now * 1_000.0).round() as u64 as u32;
        std::mem::swap(&mut self.frame.payload, &mut self.draft);
        self.frame.seal(
            Header { stream_id, frame_index: self.frame_index, timestamp_ms, ..Header::on(grid) },
            version,
        )?;

        for &position in &self.included {
            let field = &mut self.fields[position];
            field.sent.clone_from(&field.offered);
            field.sent_at = Some(now);
        }
        (self.counts.messages, self.counts.calls) = (messages, (!self.calls.is_empty()).into());
        self.calls.pop_front_if(|call| {
            call.repeats -= 1;
            call.repeats == 0
        });
        (self.rotation, self.frame_index) =
            (self.rotation.wrapping_add(1), self.frame_index.wrapping_add(1));
        Ok(())
    }

    /// The positions of the rows that the last attempt sent.
    pub fn included(&self) -> &[usize] {
        &self.included
    }

    /// The index that the next frame will have.
    pub fn frame_index(&self) -> u32 {
        self.frame_index
    }

    /// How many calls are waiting.
    pub fn queued_calls(&self) -> usize {
        self.calls.len()
    }

    /// What the last frame held.
    pub fn counts(&self) -> SenderCounts {
        self.counts
    }

    /// How it sends.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}

impl Field {
    fn is_wanted(&mut self, urge: Option<Urge>, now: f64, refresh: f64) -> bool {
        let Some(urge) = urge else {
            self.sent_at = None;
            return false;
        };
        // A clock that has gone back makes the field due.
        let Some(age) = self.sent_at.map(|then| now - then).filter(|&age| age >= 0.0) else {
            return true;
        };
        let is_too_soon = self.row.min_interval.is_finite() && age < self.row.min_interval.into();
        !is_too_soon
            && (urge == Urge::Always
                || self.offered != self.sent
                || (refresh > 0.0 && age >= refresh))
    }
}
