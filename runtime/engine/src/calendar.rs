//! .NET's times. Both count ticks of 100 ns.

use crate::external;
use sanuki_core::Micros;
use std::cmp::Ordering;

const TICKS_PER_MS: i64 = 10_000;
const TICKS_PER_SECOND: i64 = 1_000 * TICKS_PER_MS;
const TICKS_PER_DAY: i64 = 86_400 * TICKS_PER_SECOND;
/// The Julian day of 1 January in the year 1, where ticks begin.
const FIRST_JULIAN_DAY: i32 = 1_721_426;
/// Every simulated instance opens at noon UTC on 1 January 2025.
const OPENING: i64 = 739_251 * TICKS_PER_DAY + TICKS_PER_DAY / 2;

/// A length of time.
#[external(name = "System.TimeSpan", kind = value)]
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct TimeSpan {
    ticks: i64,
}

#[external]
impl TimeSpan {
    /// That many milliseconds, to the nearest whole one.
    #[member(method = "FromMilliseconds")]
    pub fn from_milliseconds(ms: f64) -> Self {
        assert!(ms.abs() < (i64::MAX / TICKS_PER_MS) as f64, "a TimeSpan cannot hold {ms} ms");
        Self { ticks: ms.round() as i64 * TICKS_PER_MS }
    }

    /// That many seconds, to the nearest millisecond.
    #[member(method = "FromSeconds")]
    pub fn from_seconds(seconds: f64) -> Self {
        Self::from_milliseconds(seconds * 1e3)
    }

    /// All of it, in ticks.
    #[member(property = "Ticks")]
    pub fn ticks(self) -> i64 {
        self.ticks
    }

    /// All of it, in milliseconds.
    #[member(property = "TotalMilliseconds")]
    pub fn total_milliseconds(self) -> f64 {
        self.ticks as f64 / TICKS_PER_MS as f64
    }

    /// All of it, in seconds.
    #[member(property = "TotalSeconds")]
    pub fn total_seconds(self) -> f64 {
        self.ticks as f64 / TICKS_PER_SECOND as f64
    }

    /// The whole days.
    #[member(property = "Days")]
    pub fn days(self) -> i32 {
        (self.ticks / TICKS_PER_DAY) as i32
    }

    /// The hours beyond those.
    #[member(property = "Hours")]
    pub fn hours(self) -> i32 {
        (self.ticks / TICKS_PER_SECOND / 3_600 % 24) as i32
    }

    /// The minutes beyond those.
    #[member(property = "Minutes")]
    pub fn minutes(self) -> i32 {
        (self.ticks / TICKS_PER_SECOND / 60 % 60) as i32
    }

    /// The seconds beyond those.
    #[member(property = "Seconds")]
    pub fn seconds(self) -> i32 {
        (self.ticks / TICKS_PER_SECOND % 60) as i32
    }

    /// The milliseconds beyond those.
    #[member(property = "Milliseconds")]
    pub fn milliseconds(self) -> i32 {
        (self.ticks / TICKS_PER_MS % 1_000) as i32
    }

    #[member(operator = "+")]
    fn sum(self, other: Self) -> Self {
        Self { ticks: self.ticks + other.ticks }
    }

    #[member(operator = "-")]
    fn difference(self, other: Self) -> Self {
        Self { ticks: self.ticks - other.ticks }
    }
}

// By a member and not derived, so that comparing can be exported.
impl PartialEq for TimeSpan {
    fn eq(&self, other: &Self) -> bool {
        self.ticks() == other.ticks()
    }
}

impl Ord for TimeSpan {
    fn cmp(&self, other: &Self) -> Ordering {
        self.ticks().cmp(&other.ticks())
    }
}

impl PartialOrd for TimeSpan {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A date and a time of day.
#[external(name = "System.DateTime", kind = value)]
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct DateTime {
    ticks: i64,
}

#[external]
impl DateTime {
    /// The ticks since the year 1 began.
    #[member(property = "Ticks")]
    pub fn ticks(self) -> i64 {
        self.ticks
    }

    /// The year.
    #[member(property = "Year")]
    pub fn year(self) -> i32 {
        self.date().year()
    }

    /// The month, from 1.
    #[member(property = "Month")]
    pub fn month(self) -> i32 {
        u8::from(self.date().month()).into()
    }

    /// The day of the month, from 1.
    #[member(property = "Day")]
    pub fn day(self) -> i32 {
        self.date().day().into()
    }

    /// The time since midnight.
    #[member(property = "TimeOfDay")]
    pub fn time_of_day(self) -> TimeSpan {
        TimeSpan { ticks: self.ticks % TICKS_PER_DAY }
    }

    /// The hour, from 0 to 23.
    #[member(property = "Hour")]
    pub fn hour(self) -> i32 {
        self.time_of_day().hours()
    }

    /// The minute.
    #[member(property = "Minute")]
    pub fn minute(self) -> i32 {
        self.time_of_day().minutes()
    }

    /// The second.
    #[member(property = "Second")]
    pub fn second(self) -> i32 {
        self.time_of_day().seconds()
    }

    #[member(operator = "+")]
    fn later_by(self, span: TimeSpan) -> Self {
        Self { ticks: self.ticks + span.ticks }
    }

    #[member(operator = "-")]
    fn since(self, earlier: Self) -> TimeSpan {
        TimeSpan { ticks: self.ticks - earlier.ticks }
    }

    pub(crate) fn after_opening(elapsed: Micros) -> Self {
        Self { ticks: OPENING + elapsed.cast_signed() * 10 }
    }

    fn date(self) -> ::time::Date {
        ::time::Date::from_julian_day(FIRST_JULIAN_DAY + (self.ticks / TICKS_PER_DAY) as i32)
            .expect("a DateTime ends with the year 9999")
    }
}

impl PartialEq for DateTime {
    fn eq(&self, other: &Self) -> bool {
        self.ticks() == other.ticks()
    }
}

impl Ord for DateTime {
    fn cmp(&self, other: &Self) -> Ordering {
        self.ticks().cmp(&other.ticks())
    }
}

impl PartialOrd for DateTime {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
