//! The figures of the network model.

/// A range of whole numbers with both ends included. Times are in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The smallest value.
    pub least: u64,
    /// The largest.
    pub most: u64,
}

impl Span {
    /// A range of counts.
    pub const fn of(least: u64, most: u64) -> Self {
        Self { least, most }
    }

    /// A range of times, given in milliseconds.
    pub const fn ms(least: u64, most: u64) -> Self {
        Self::of(least * 1_000, most * 1_000)
    }
}

/// A probability, in millionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Odds(pub u32);

impl Odds {
    /// That many in a hundred.
    pub const fn percent(percent: u32) -> Self {
        Self(percent * 10_000)
    }
}

/// Something that VRChat is not known to do, and is not known never to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// A leaver's objects go to any player, not to the master.
    AnyHeir,
    /// A joiner's change callbacks run before `start`.
    EarlyChangeCallbacks,
    /// A former owner's snapshot is applied late.
    StaleSnapshots,
    /// A joiner gets `on_deserialization` for an object that has never been sent.
    DefaultSnapshots,
    /// A joiner misses an object's first snapshot. This is a platform fault, and only on request.
    LostFirstSnapshots,
    /// A send that has to wait for bandwidth first reports a failure.
    CloggedSendsReportFailure,
    /// An event is queued for others only after the sender's own copy has run.
    QueueAfterInlineCall,
    /// Events need not come between their sender's join and leave callbacks.
    EventsFromStrangers,
}

impl Quirk {
    const HOSTILE: [Self; 7] = [
        Self::AnyHeir,
        Self::EarlyChangeCallbacks,
        Self::StaleSnapshots,
        Self::DefaultSnapshots,
        Self::CloggedSendsReportFailure,
        Self::QueueAfterInlineCall,
        Self::EventsFromStrangers,
    ];
}

/// The ranges that a run's choices are drawn from. Start from one of the two and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// From a client to the relay, or back.
    pub latency: Span,
    /// Added to each message.
    pub jitter: Span,
    /// How often a message stalls its stream.
    pub stall_odds: Odds,
    /// For how long.
    pub stall: Span,
    /// A client's frame length.
    pub frame: Span,
    /// The time between a client's hitches.
    pub hitch_gap: Span,
    /// A hitch's length.
    pub hitch: Span,
    /// From `request_serialization` to the snapshot.
    pub capture_wait: Span,
    /// The gap between an object's snapshots, as a percentage of 100 ms or of its bytes' share of
    /// the allowance, whichever is longer.
    pub send_gap_percent: Span,
    /// The period of continuous sync.
    pub continuous_period: Span,
    /// How often a receiver misses a continuous snapshot.
    pub continuous_loss: Odds,
    /// The bytes that a client may send each second.
    pub allowance: Span,
    /// How many of them VRChat's own traffic takes.
    pub background: Span,
    /// How far ahead of its allowance a client may get before it is clogged, in microseconds.
    pub burst: u64,
    /// The bytes that each snapshot adds.
    pub snapshot_header: u32,
    /// The bytes that each fragment of an event adds.
    pub event_header: u32,
    /// The percentage of a method's declared rate that a client gets.
    pub rate_percent: Span,
    /// The events that a client may send each second.
    pub event_cap: Span,
    /// From admission to `start`.
    pub loading: Span,
    /// From a client's first frame to the restoring of its saved data.
    pub restore: Span,
    /// From a joiner's join callbacks to an object's first snapshot, beyond one frame.
    pub first_snapshot_wait: Span,
    /// From `on_player_left` to a transfer that comes after it.
    pub transfer_lag: Span,
    /// How often a departure is silent.
    pub silent_odds: Odds,
    /// How long the relay takes to notice one.
    pub timeout: Span,
    /// The length of a nap.
    pub sleep: Span,
    /// When a sleeper is removed, in microseconds.
    pub sleep_limit: u64,
    /// How late others hear of a suspension, and how long a claim on a sleeper takes.
    pub sleep_notice: Span,
    /// How long a sleeping master keeps the role.
    pub master_sleep: Span,
    /// How often the server's clock wraps or passes zero in a run's first minute.
    pub clock_crossing_odds: Odds,
    /// The most that a client's reading of it is off by, in microseconds.
    pub clock_error: u64,
    /// The most that it drifts by, in parts per million.
    pub clock_drift: u64,
    /// The quirks that may be on in a run, and how often.
    pub quirks: Vec<(Quirk, Odds)>,
}

impl Profile {
    /// An ordinary evening.
    pub fn typical() -> Self {
        Self {
            latency: Span::ms(15, 120),
            jitter: Span::ms(0, 20),
            stall_odds: Odds(5_000),
            stall: Span::ms(0, 500),
            frame: Span::ms(11, 33),
            hitch_gap: Span::ms(0, 120_000),
            hitch: Span::ms(0, 250),
            capture_wait: Span::ms(0, 100),
            send_gap_percent: Span::of(100, 100),
            continuous_period: Span::ms(100, 100),
            continuous_loss: Odds::percent(1),
            allowance: Span::of(11_000, 11_000),
            background: Span::of(0, 1_300),
            burst: 1_000_000,
            snapshot_header: 32,
            event_header: 64,
            rate_percent: Span::of(100, 100),
            event_cap: Span::of(100, 100),
            loading: Span::ms(500, 5_000),
            restore: Span::ms(0, 2_000),
            first_snapshot_wait: Span::ms(0, 500),
            transfer_lag: Span::ms(0, 44),
            silent_odds: Odds::percent(10),
            timeout: Span::ms(5_000, 15_000),
            sleep: Span::ms(1_000, 60_000),
            sleep_limit: 240_000_000,
            sleep_notice: Span::ms(100, 2_000),
            master_sleep: Span::ms(10_000, 60_000),
            clock_crossing_odds: Odds::percent(10),
            clock_error: 30_000,
            clock_drift: 50,
            quirks: Vec::new(),
        }
    }

    /// Bad connections, slow devices, and each quirk but the platform fault in a quarter of runs.
    pub fn hostile() -> Self {
        Self {
            latency: Span::ms(1, 600),
            jitter: Span::ms(0, 250),
            stall_odds: Odds::percent(5),
            stall: Span::ms(0, 5_000),
            frame: Span::ms(7, 100),
            hitch_gap: Span::ms(0, 20_000),
            hitch: Span::ms(0, 3_000),
            capture_wait: Span::ms(0, 1_000),
            send_gap_percent: Span::of(50, 500),
            continuous_period: Span::ms(100, 1_000),
            continuous_loss: Odds::percent(30),
            allowance: Span::of(4_000, 8_000),
            burst: 250_000,
            snapshot_header: 80,
            event_header: 128,
            rate_percent: Span::of(80, 100),
            event_cap: Span::of(50, 100),
            loading: Span::ms(0, 30_000),
            restore: Span::ms(0, 15_000),
            first_snapshot_wait: Span::ms(0, 10_000),
            transfer_lag: Span::ms(0, 1_000),
            silent_odds: Odds::percent(50),
            timeout: Span::ms(5_000, 60_000),
            sleep: Span::ms(7, 300_000),
            sleep_notice: Span::ms(100, 10_000),
            // A wait beyond the sleep limit is never.
            master_sleep: Span::ms(1_000, 300_000),
            clock_crossing_odds: Odds::percent(50),
            clock_error: 500_000,
            clock_drift: 500,
            quirks: Quirk::HOSTILE.map(|quirk| (quirk, Odds::percent(25))).into(),
            ..Self::typical()
        }
    }

    /// Turns a quirk on in every run.
    pub fn with(mut self, quirk: Quirk) -> Self {
        self.quirks.retain(|(other, _)| *other != quirk);
        self.quirks.push((quirk, Odds::percent(100)));
        self
    }
}
