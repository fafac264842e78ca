//! A timeline's clock. No track is played.

use crate::{UnityBehaviour, external};
use sanuki_macros::Syncable;

/// What a director does at its end.
#[external(name = "UnityEngine.Playables.DirectorWrapMode")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum WrapMode {
    /// It stays there, playing.
    Hold,
    /// It starts again.
    Loop,
    /// It stops.
    #[default]
    None,
}

/// What moves a director's time. The three clocks agree in the simulator.
#[external(name = "UnityEngine.Playables.DirectorUpdateMode")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum UpdateMode {
    /// The audio clock.
    DSPClock,
    /// Game time.
    #[default]
    GameTime,
    /// Game time without its scale.
    UnscaledGameTime,
    /// Only setting it does.
    Manual,
}

/// What a director is doing. Udon cannot ask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Playback {
    /// It has no graph.
    #[default]
    Stopped,
    /// It has one, and is not playing.
    Paused,
    /// It is playing.
    Playing,
}

/// Plays a timeline.
#[external(name = "UnityEngine.Playables.PlayableDirector", extends = UnityBehaviour)]
pub struct PlayableDirector {
    /// The timeline's length in seconds.
    #[inspector]
    duration: f64,
    /// Whether a timeline is assigned.
    #[inspector]
    #[init(true)]
    pub has_asset: bool,
    /// What it does at its end.
    #[inspector]
    wrap_mode: WrapMode,
    /// What moves its time.
    #[inspector]
    update_mode: UpdateMode,
    /// Whether it plays from when the world loads.
    #[inspector]
    play_on_awake: bool,
    /// The state and the time as of the last command, and the game time of that command.
    last: Option<(Playback, f64, f64)>,
}

#[external]
impl PlayableDirector {
    /// Plays from the current time.
    #[member(method = "Play", recorded)]
    pub fn play(&mut self) {
        self.command(Playback::Playing, self.time());
    }

    /// The same.
    #[member(method = "Resume", recorded)]
    pub fn resume(&mut self) {
        self.command(Playback::Playing, self.time());
    }

    /// Pauses it, if it is playing.
    #[member(method = "Pause", recorded)]
    pub fn pause(&mut self) {
        if self.playback() == Playback::Playing {
            self.command(Playback::Paused, self.time());
        }
    }

    /// Stops and rewinds it.
    #[member(method = "Stop", recorded)]
    pub fn stop(&mut self) {
        self.command(Playback::Stopped, 0.0);
    }

    /// Applies the timeline at the current time, which leaves a stopped director paused.
    #[member(method = "Evaluate")]
    pub fn evaluate(&mut self) {
        if self.playback() == Playback::Stopped {
            self.command(Playback::Paused, self.time());
        }
    }

    /// Its place in seconds.
    #[member(property = "time")]
    pub fn time(&self) -> f64 {
        self.current().1
    }

    /// Sets that.
    #[member(property = "time")]
    pub fn set_time(&mut self, time: f64) {
        self.command(self.playback(), time);
    }

    /// The timeline's length.
    #[member(property = "duration")]
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// What it does at its end.
    #[member(property = "extrapolationMode")]
    pub fn wrap_mode(&self) -> WrapMode {
        self.wrap_mode
    }

    /// What moves its time.
    #[member(property = "timeUpdateMode")]
    pub fn update_mode(&self) -> UpdateMode {
        self.update_mode
    }

    /// Whether it plays from when the world loads.
    #[member(property = "playOnAwake")]
    pub fn plays_on_awake(&self) -> bool {
        self.play_on_awake
    }

    /// What it is doing, for tests and for native components.
    pub fn playback(&self) -> Playback {
        self.current().0
    }

    fn game_time(&self) -> f64 {
        self.client().session.clock.since_load() as f64 / 1e6
    }

    fn command(&mut self, playback: Playback, time: f64) {
        self.last = Some((playback, time, self.game_time()));
    }

    fn current(&self) -> (Playback, f64) {
        let at_load = if self.play_on_awake { Playback::Playing } else { Playback::Stopped };
        let (playback, time, since) = self.last.unwrap_or((at_load, 0.0, 0.0));
        if playback != Playback::Playing || self.update_mode == UpdateMode::Manual {
            return (playback, time);
        }
        match (self.wrap_mode, time + self.game_time() - since) {
            (_, time) if time <= self.duration => (playback, time),
            (WrapMode::Loop, time) if self.duration > 0.0 => (playback, time % self.duration),
            (WrapMode::None, _) => (Playback::Stopped, 0.0),
            _ => (playback, self.duration),
        }
    }
}
