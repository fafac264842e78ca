use crate::{UnityBehaviour, external};
use sanuki_core::{Link, Micros};
use std::ops::Range;

/// A sound. In Unity it is an asset; in `world.toml` it sits on an object, so that links can name it.
#[external(name = "UnityEngine.AudioClip")]
pub struct AudioClip {
    /// In seconds.
    #[inspector]
    #[init(1.0)]
    length: f32,
}

#[external]
impl AudioClip {
    /// Its length in seconds.
    #[member(property = "length")]
    pub fn length(&self) -> f32 {
        self.length
    }
}

/// Plays sounds on this client. Each call that starts or ends one is recorded.
#[external(name = "UnityEngine.AudioSource", extends = UnityBehaviour)]
pub struct AudioSource {
    /// What `play` plays at first.
    #[inspector]
    clip: Option<Link<AudioClip>>,
    /// From 0 to 1.
    #[inspector]
    #[init(1.0)]
    volume: f32,
    /// The speed of playback.
    #[inspector]
    #[init(1.0)]
    pitch: f32,
    /// Whether the clip starts again when it ends.
    #[inspector]
    looping: bool,
    /// When the clip's first pass begins and ends, on the clock since launch.
    pass: Range<Micros>,
    /// When the last of the other sounds ends.
    shots_end: Micros,
}

#[external]
impl AudioSource {
    /// Plays its clip from the start.
    #[member(method = "Play", recorded)]
    pub fn play(&mut self) {
        self.pass = self.now()..self.clip.map_or(0, |clip| self.end_of(clip));
    }

    /// Plays another clip over whatever is playing.
    #[member(method = "PlayOneShot", recorded)]
    pub fn play_one_shot(&mut self, clip: Link<AudioClip>) {
        self.shots_end = self.shots_end.max(self.end_of(clip));
    }

    /// Stops every sound.
    #[member(method = "Stop", recorded)]
    pub fn stop(&mut self) {
        self.fall_silent();
    }

    /// Whether a sound is playing.
    #[member(property = "isPlaying")]
    pub fn is_playing(&self) -> bool {
        (self.looping && !self.pass.is_empty()) || self.now() < self.pass.end.max(self.shots_end)
    }

    /// What `play` plays.
    #[member(property = "clip")]
    pub fn clip(&self) -> Option<Link<AudioClip>> {
        self.clip
    }

    /// Sets that.
    #[member(property = "clip")]
    pub fn set_clip(&mut self, clip: Option<Link<AudioClip>>) {
        self.clip = clip;
    }

    /// Its volume, from 0 to 1.
    #[member(property = "volume")]
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Sets that.
    #[member(property = "volume")]
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = volume.clamp(0.0, 1.0);
    }

    /// The speed of the sounds that start from now on.
    #[member(property = "pitch")]
    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    /// Sets that.
    #[member(property = "pitch")]
    pub fn set_pitch(&mut self, pitch: f32) {
        self.pitch = pitch;
    }

    /// Whether its clip repeats.
    #[member(property = "loop")]
    pub fn is_looping(&self) -> bool {
        self.looping
    }

    /// Sets that. A clip that stops repeating plays to its end.
    #[member(property = "loop")]
    pub fn set_looping(&mut self, looping: bool) {
        let (now, Range { start, end }) = (self.now(), self.pass.clone());
        if now >= end && end > start {
            let passed = (now - start) / (end - start) * (end - start);
            self.pass =
                if self.looping { start + passed..end.saturating_add(passed) } else { 0..0 };
        }
        self.looping = looping;
    }

    pub(crate) fn fall_silent(&mut self) {
        (self.pass, self.shots_end) = (0..0, 0);
    }

    fn now(&self) -> Micros {
        self.client().session.clock.since_launch
    }

    fn end_of(&self, clip: Link<AudioClip>) -> Micros {
        let length = if self.is_active_and_enabled() {
            self.at(clip).length() / self.pitch.abs()
        } else {
            0.0
        };
        self.now().saturating_add((length * 1e6) as Micros)
    }
}
