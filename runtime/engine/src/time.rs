use crate::{DateTime, TsUdonBehaviour, UdonBehaviour, external};
use sanuki_core::{Clock, Micros};

fn seconds(micros: Micros) -> f64 {
    micros as f64 / 1e6
}

/// This client's own clocks, in seconds. No two clients agree on them.
#[external(extension = Time)]
impl UdonBehaviour {
    /// The time since the client launched.
    #[member(static_of = "UnityEngine.Time", property = "time")]
    pub fn time(&self) -> f32 {
        self.time_as_double() as f32
    }

    /// The same, precise after hours of play.
    #[member(static_of = "UnityEngine.Time", property = "timeAsDouble")]
    pub fn time_as_double(&self) -> f64 {
        seconds(self.client().session.clock.since_launch)
    }

    /// The time since the client launched, on the clock that snapshots are stamped with.
    #[member(static_of = "UnityEngine.Time", property = "realtimeSinceStartup")]
    pub fn realtime_since_startup(&self) -> f32 {
        self.time()
    }

    /// The time since this client loaded the world.
    #[member(static_of = "UnityEngine.Time", property = "timeSinceLevelLoad")]
    pub fn time_since_level_load(&self) -> f32 {
        seconds(self.client().session.clock.since_load()) as f32
    }

    /// The time from the previous frame to this one.
    #[member(static_of = "UnityEngine.Time", property = "deltaTime")]
    pub fn delta_time(&self) -> f32 {
        seconds(self.client().session.clock.delta) as f32
    }

    /// The time between calls of `fixed_update`.
    #[member(static_of = "UnityEngine.Time", property = "fixedDeltaTime")]
    pub fn fixed_delta_time(&self) -> f32 {
        seconds(Clock::FIXED_STEP) as f32
    }

    /// The date and time. Every simulated instance opens at noon on 1 January 2025.
    #[member(static_of = "System.DateTime", property = "UtcNow")]
    pub fn utc_now(&self) -> DateTime {
        let clock = &self.client().session.clock;
        DateTime::after_opening(clock.instance_age_at_load + clock.since_load())
    }

    /// The same in the player's time zone, which in the simulator is UTC.
    #[member(static_of = "System.DateTime", property = "Now")]
    pub fn local_now(&self) -> DateTime {
        self.utc_now()
    }

    /// The number of frames since the client launched.
    #[member(static_of = "UnityEngine.Time", property = "frameCount")]
    pub fn frame_count(&self) -> i32 {
        let clock = &self.client().session.clock;
        (clock.since_launch / clock.frame_length) as i32
    }
}
