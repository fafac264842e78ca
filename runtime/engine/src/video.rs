//! A video player's clock and events. Nothing is fetched or decoded.

use crate::component::object_of;
use crate::{UnityBehaviour, Url, external, lifecycle};
use sanuki_core::{Micros, Receiver};

/// VRChat lets a client ask for one URL in this time, over all its players.
const REQUEST_GAP: Micros = 5_000_000;

/// Why a video did not load.
#[external(name = "VRC.SDK3.Components.Video.VideoError")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VideoError {
    /// Nobody knows.
    Unknown,
    /// The URL is not one.
    InvalidURL,
    /// The player does not allow the site.
    AccessDenied,
    /// The video could not be played.
    PlayerError,
    /// This client asked for another URL less than five seconds ago.
    RateLimited,
}

/// What a URL turns out to be. A test scripts one as the answer to a video player's `fetch`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clip {
    /// How long it takes to load, or to fail.
    pub load_seconds: f32,
    /// How long it lasts.
    pub length_seconds: f32,
    /// How it fails, if it does.
    pub error: Option<VideoError>,
}

/// Either of VRChat's video players. Its events go to the behaviours on its object, a frame later.
#[doc(alias = "BaseVRCVideoPlayer")]
#[external(name = "VRC.SDK3.Video.Components.Base.BaseVRCVideoPlayer", extends = UnityBehaviour)]
pub struct VideoPlayer {
    /// Whether a video starts again when it ends.
    #[inspector]
    looping: bool,
    /// For runs with no script: if above zero, every URL loads in a second and lasts this many.
    #[inspector]
    simulated_length: f32,
    state: State,
    plays_when_ready: bool,
    length: f64,
    /// The place in the video when the state last changed.
    position: f64,
    owed: Vec<Notice>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Empty,
    Loading {
        until: f64,
        clip: Clip,
    },
    Stopped,
    Paused,
    Playing {
        since: f64,
    },
}

#[derive(Clone, Copy)]
enum Notice {
    Ready,
    Start,
    End,
    Loop,
    Error(VideoError),
}

#[external]
impl VideoPlayer {
    /// Loads a video in place of the current one, and then raises `on_video_ready` or `on_video_error`.
    #[member(method = "LoadURL", recorded)]
    pub fn load_url(&mut self, url: Url) {
        self.load(&url, false);
    }

    /// The same, and plays it once it is ready.
    #[member(method = "PlayURL", recorded)]
    pub fn play_url(&mut self, url: Url) {
        self.load(&url, true);
    }

    /// Plays, or resumes, a video that is ready.
    #[member(method = "Play", recorded)]
    pub fn play(&mut self) {
        self.begin_playing();
    }

    /// Pauses it.
    #[member(method = "Pause", recorded)]
    pub fn pause(&mut self) {
        if self.is_playing() {
            (self.position, self.state) = (self.place(), State::Paused);
        }
    }

    /// Stops and rewinds it, or gives up loading it.
    #[member(method = "Stop", recorded)]
    pub fn stop(&mut self) {
        match self.state {
            State::Playing { .. } | State::Paused => self.finish(),
            State::Loading { .. } => self.state = State::Empty,
            State::Empty | State::Stopped => {}
        }
    }

    /// The place in the video, in seconds.
    #[member(method = "GetTime")]
    pub fn time(&self) -> f32 {
        self.place() as f32
    }

    /// Seeks.
    #[member(method = "SetTime", recorded)]
    pub fn set_time(&mut self, seconds: f32) {
        self.position = f64::from(seconds).max(0.0).min(self.length);
        if self.is_playing() {
            self.run_clock();
        }
    }

    /// The video's length in seconds, or 0 if none is ready.
    #[member(method = "GetDuration")]
    pub fn duration(&self) -> f32 {
        self.length as f32
    }

    /// Whether it is playing.
    #[member(property = "IsPlaying")]
    pub fn is_playing(&self) -> bool {
        matches!(self.state, State::Playing { .. })
    }

    /// Whether a video has loaded.
    #[member(property = "IsReady")]
    pub fn is_ready(&self) -> bool {
        !matches!(self.state, State::Empty | State::Loading { .. })
    }

    /// Whether a video starts again when it ends.
    #[member(property = "Loop")]
    pub fn is_looping(&self) -> bool {
        self.looping
    }

    /// Sets that.
    #[member(property = "Loop")]
    pub fn set_looping(&mut self, looping: bool) {
        self.looping = looping;
    }

    /// A player that is switched off forgets its video.
    pub(crate) fn unload(&mut self) {
        (self.state, self.length, self.position) = (State::Empty, 0.0, 0.0);
        self.owed.clear();
    }

    fn fetch(&self, url: String) -> Clip;

    fn now(&self) -> f64 {
        self.client().session.clock.since_launch as f64 / 1e6
    }

    fn place(&self) -> f64 {
        match self.state {
            State::Playing { since } => (self.position + self.now() - since).min(self.length),
            _ => self.position,
        }
    }

    fn load(&mut self, url: &Url, then_play: bool) {
        let (now, last) =
            (self.client().session.clock.since_launch, self.client().device.last_video_request);
        if last.is_some_and(|last| now < last + REQUEST_GAP) {
            return self.owe(Notice::Error(VideoError::RateLimited));
        }
        self.client_mut().device.last_video_request = Some(now);

        let is_scripted = self.client().script(Receiver::of(self.this()), "fetch").is_some();
        let clip = match url.get() {
            url if url.is_empty() => {
                Clip { error: Some(VideoError::InvalidURL), ..Clip::default() }
            }
            _ if self.simulated_length > 0.0 && !is_scripted => {
                Clip { load_seconds: 1.0, length_seconds: self.simulated_length, error: None }
            }
            url => self.fetch(url),
        };
        (self.length, self.position, self.plays_when_ready) = (0.0, 0.0, then_play);
        self.state = State::Loading { until: self.now() + f64::from(clip.load_seconds), clip };
        self.look_again_in(clip.load_seconds.into());
    }

    fn begin_playing(&mut self) {
        match self.state {
            State::Stopped => self.owe(Notice::Start),
            State::Paused => {}
            _ => return,
        }

        self.run_clock();
    }

    fn run_clock(&mut self) {
        self.state = State::Playing { since: self.now() };
        self.look_again_in(self.length - self.position);
    }

    fn finish(&mut self) {
        (self.position, self.state) = (0.0, State::Stopped);
        self.owe(Notice::End);
    }

    fn owe(&mut self, notice: Notice) {
        self.owed.push(notice);
        self.call_after(0, Self::catch_up);
    }

    fn look_again_in(&mut self, seconds: f64) {
        self.call_after((seconds * 1e3 + 1.0) as i32, Self::catch_up);
    }

    /// Does whatever has fallen due, so a call left over from an earlier video is harmless.
    fn catch_up(&mut self) {
        match self.state {
            State::Loading { until, clip: Clip { error: Some(error), .. } }
                if until <= self.now() =>
            {
                self.state = State::Empty;
                self.owed.push(Notice::Error(error));
            }
            State::Loading { until, clip } if until <= self.now() => {
                (self.state, self.length) = (State::Stopped, clip.length_seconds.into());
                self.owed.push(Notice::Ready);
                if self.plays_when_ready {
                    self.begin_playing();
                }
            }
            State::Playing { .. } if self.place() < self.length => {}
            State::Playing { .. } if self.looping => {
                self.position = 0.0;
                self.run_clock();
                self.owed.push(Notice::Loop);
            }
            State::Playing { .. } => self.finish(),
            _ => {}
        }

        let object = object_of(self.client(), self.this());
        for notice in std::mem::take(&mut self.owed) {
            lifecycle::raise_on(self.client_mut(), object, |events| match notice {
                Notice::Ready => events.on_video_ready(),
                Notice::Start => events.on_video_start(),

                Notice::End => events.on_video_end(),
                Notice::Loop => events.on_video_loop(),
                Notice::Error(error) => events.on_video_error(error),
            });
        }
    }
}
