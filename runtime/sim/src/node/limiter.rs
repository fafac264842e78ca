use sanuki_core::Micros;

const SECOND: Micros = 1_000_000;

/// Allows so many things a second. VRChat does not say how it counts, so there are two ways.
#[derive(Clone, Copy)]
pub(super) enum Limiter {
    /// A token bucket as deep as the rate, which is full again at `full_at`.
    Bucket { interval: Micros, depth: Micros, full_at: Micros },
    /// One-second windows. The one being filled ends at `end`.
    Windows { rate: u64, end: Micros, used: u64 },
}

impl Limiter {
    /// With a `window_phase`, counts in windows that begin that far into each second.
    pub(super) fn new(rate: u64, window_phase: Option<Micros>) -> Self {
        let rate = rate.max(1);
        match window_phase {
            Some(phase) => Self::Windows { rate, end: phase, used: 0 },
            None => {
                Self::Bucket { interval: SECOND / rate, depth: SECOND / rate * rate, full_at: 0 }
            }
        }
    }

    pub(super) fn postpone(&mut self, by: Micros) {
        let (Self::Bucket { full_at: time, .. } | Self::Windows { end: time, .. }) = self;
        *time += by;
    }

    /// Books `count` turns, and returns when the last one comes. Later bookings never come sooner.
    #[inline]
    pub(super) fn book(&mut self, now: Micros, count: u64) -> Micros {
        match self {
            Self::Bucket { interval, depth, full_at } => {
                *full_at = (*full_at).max(now) + *interval * count;
                full_at.saturating_sub(*depth).max(now)
            }
            Self::Windows { rate, end, used } => {
                if *end <= now {
                    (*end, *used) = (now + SECOND - (now - *end) % SECOND, 0);
                }
                *used += count;
                while used > rate {
                    (*end, *used) = (*end + SECOND, *used - *rate);
                }
                end.saturating_sub(SECOND).max(now)
            }
        }
    }
}
