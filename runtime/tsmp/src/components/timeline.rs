use crate::prelude::*;

const VERSION: u8 = 1;
const STATES: [Playback; 3] = [Playback::Stopped, Playback::Paused, Playback::Playing];
const MOST_WARNINGS: u8 = 16;

/// Which of TSMP's two builds to imitate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum Build {
    /// In VRChat. It knows only the commands that went through it.
    #[default]
    Udon,
    /// In plain Unity. It asks the director.
    Native,
}

/// Sends a director's time, and whether it is playing.
///
/// Each control acts on this client and cancels any correction under way. The next capture sends the
/// result, and the next packet received takes over again.
#[external(name = "K13A.TSMP.Udon.TSMPNetworkTimelineSync", kind = behaviour, extends = NetworkBehaviour)]
pub struct TimelineSync {
    /// The director. The default is the one on its own object.
    #[inspector]
    pub director: Option<Link<PlayableDirector>>,
    /// A playing director nearer than this many seconds to the received time is left alone.
    #[inspector]
    #[init(0.05)]
    time_apply_threshold: f32,
    /// Which build to imitate.
    #[inspector]
    build: Build,

    #[trans_sync(key = "timeline.packed")]
    packed: Vec<u8>,
    encoded_bytes: i32,
    /// The director that `commanded` is about, and whether it had an asset.
    known: Option<(Link<PlayableDirector>, bool)>,
    commanded: Playback,
    received: Option<Received>,
    warnings: u8,
    next_warning_at: f64,
}

#[derive(Clone, Copy)]
struct Received {
    state: Playback,
    mode: ReceiveMode,
    target: f64,
}

/// A director's length, and whether it loops.
#[derive(Clone, Copy)]
struct Span(f64, bool);

impl Span {
    fn is_sound(self) -> bool {
        self.0 > 0.0 && self.0 < f64::MAX
    }

    fn place(self, time: f64) -> f64 {
        match self {
            _ if !self.is_sound() => 0.0,
            Self(length, true) => time.rem_euclid(length),
            Self(length, false) => time.clamp(0.0, length),
        }
    }

    /// The shorter way round, in a loop.
    fn offset(self, from: f64, to: f64) -> f64 {
        let Self(length, loops) = self;
        if !loops || !self.is_sound() {
            return to - from;
        }
        let offset = (to - from) % length;
        if offset.abs() > length / 2.0 { offset - length.copysign(offset) } else { offset }
    }
}

#[external]
impl TimelineSync {
    /// Starts or resumes the director. One that is playing is not restarted.
    #[member(method = "Play")]
    pub fn play(&mut self) {
        self.control(Playback::Playing);
    }

    /// The same.
    #[member(method = "Resume")]
    pub fn resume(&mut self) {
        self.control(Playback::Playing);
    }

    /// Pauses a playing director, and leaves any other alone.
    #[member(method = "Pause")]
    pub fn pause(&mut self) {
        self.control(Playback::Paused);
    }

    /// Stops the director, even a disabled one.
    #[member(method = "Stop")]
    pub fn stop(&mut self) {
        self.control(Playback::Stopped);
    }

    /// Goes to a time, clamped or wrapped. A stopped director becomes paused. A time that is negative
    /// or not finite is ignored.
    #[member(method = "Seek")]
    pub fn seek(&mut self, time: f32) {
        if time.is_finite() && time >= 0.0 {
            self.received = None;
            if let Some(director) = self.usable_director() {
                self.go_to(director, time.into());
            }
        }
    }

    /// The length of the last capture: 10, or 0 if there was nothing to send.
    #[member(property = "encodedTimelineBytes")]
    pub fn encoded_timeline_bytes(&self) -> i32 {
        self.encoded_bytes
    }

    fn control(&mut self, state: Playback) {
        let director =
            if state == Playback::Stopped { self.any_director() } else { self.usable_director() };
        self.received = None;
        if let Some(director) = director {
            self.enter(director, state);
        }
    }

    /// It starts afresh if the director has been replaced.
    fn any_director(&mut self) -> Option<Link<PlayableDirector>> {
        let director = self.or_own(self.director);
        let known = director
            .map(|director| (director, self.build == Build::Udon || self.peek(director).has_asset));
        if std::mem::replace(&mut self.known, known) != known {
            let plays = director.is_some_and(|director| self.peek(director).plays_on_awake());
            (self.commanded, self.received) =
                (if plays { Playback::Playing } else { Playback::Stopped }, None);
        }
        director
    }

    fn usable_director(&mut self) -> Option<Link<PlayableDirector>> {
        let director = self.any_director()?;
        (self.known == Some((director, true)) && self.peek(director).is_active_and_enabled())
            .then_some(director)
    }

    fn state(&self, director: Link<PlayableDirector>) -> Playback {
        if self.build == Build::Native { self.at(director).playback() } else { self.commanded }
    }

    fn span(&self, director: Link<PlayableDirector>) -> Span {
        Span(self.at(director).duration(), self.at(director).wrap_mode() == WrapMode::Loop)
    }

    fn enter(&mut self, director: Link<PlayableDirector>, state: Playback) {
        match (self.state(director), state) {
            (Playback::Stopped, Playback::Playing) => self.at(director).play(),
            (Playback::Paused, Playback::Playing) => self.at(director).resume(),
            (Playback::Playing, Playback::Paused) => self.at(director).pause(),
            (Playback::Playing | Playback::Paused, Playback::Stopped) => self.at(director).stop(),
            _ => return,
        }
        self.commanded = state;
    }

    fn go_to(&mut self, director: Link<PlayableDirector>, time: f64) {
        let time = self.span(director).place(time);
        self.at(director).set_time(time);
        self.at(director).evaluate();
        if self.commanded == Playback::Stopped {
            self.commanded = Playback::Paused;
        }
    }

    /// How far the director is from `target`, if that is too far.
    fn drift(&self, director: Link<PlayableDirector>, target: f64) -> Option<f64> {
        let threshold = Some(self.time_apply_threshold)
            .filter(|threshold| threshold.is_finite())
            .unwrap_or(0.0)
            .max(0.0);
        Some(self.span(director).offset(self.at(director).time(), target))
            .filter(|offset| offset.abs() > threshold.into())
    }

    #[overrides]
    fn before_encode(&mut self) {
        let mut out = Vec::new();
        if let Some(director) = self.usable_director() {
            out = vec![VERSION, self.state(director) as u8];
            [self.peek(director).time() as f32, self.peek(director).duration() as f32]
                .write(&mut out);
            if parse(&out).is_none() {
                out.clear();
                self.warn("its director's time cannot be sent");
            }
        }
        (self.encoded_bytes, self.packed) = (out.len() as i32, out);
    }

    #[overrides]
    fn on_variable_received(&mut self) {
        let director = self.usable_director();
        match (parse(&self.packed), director) {
            (Some((state, time)), Some(director)) => {
                self.follow(director, state, time);
                self.conclude(Outcome::Applied);
            }
            (Some(_), None) => self.note_outcome(Outcome::Ignored),
            (None, _) if self.packed.is_empty() => {
                self.received = None;
                self.note_outcome(Outcome::Ignored);
            }
            (None, _) => {
                self.warn("it received a malformed packet");
                self.note_outcome(Outcome::Rejected);
            }
        }
    }

    fn follow(&mut self, director: Link<PlayableDirector>, state: Playback, time: f64) {
        let (mode, target) = (self.receive_interpolation(), self.span(director).place(time));
        let is_steady = self.state(director) == state
            && self.received.is_some_and(|last| (last.state, last.mode) == (state, mode));
        self.enter(director, state);
        let jumps = match state {
            Playback::Stopped => false,
            _ if !is_steady => true,
            Playback::Paused => self.peek(director).time() != target,
            Playback::Playing => !self.glides() && self.drift(director, target).is_some(),
        };
        if jumps {
            self.go_to(director, target);
        }
        self.received = Some(Received { state, mode, target });
    }

    #[overrides]
    fn update(&mut self) {
        let (director, mode) = (self.usable_director(), self.receive_interpolation());
        self.received = self.received.filter(|received| received.mode == mode);
        let Some(mut received) =
            self.received.filter(|received| received.state == Playback::Playing && self.glides())
        else {
            return;
        };
        let Some(director) = director.filter(|&director| self.state(director) == Playback::Playing)
        else {
            return self.received = None;
        };
        if self.delta_time() <= 0.0 {
            return;
        }
        if self.peek(director).update_mode() != UpdateMode::Manual {
            received.target =
                self.span(director).place(received.target + f64::from(self.delta_time()));
            self.received = Some(received);
        }
        if let Some(offset) = self.drift(director, received.target) {
            let time = self.peek(director).time() + offset * f64::from(self.interpolation_step());
            self.go_to(director, time);
        }
    }

    #[overrides]
    fn on_enable(&mut self) {
        (self.received, self.warnings, self.next_warning_at) = (None, 0, 0.0);
    }

    fn warn(&mut self, reason: &str) {
        let now = self.time_as_double();
        if self.warnings < MOST_WARNINGS && now >= self.next_warning_at {
            (self.warnings, self.next_warning_at) = (self.warnings + 1, now + 1.0);
            self.debug_log_warning(format!("TSMP timeline on {}: {reason}", self.name()));
        }
    }
}

/// The floats are read as they are, since an infinity must be refused and not clamped.
fn parse(bytes: &[u8]) -> Option<(Playback, f64)> {
    let mut cursor = Cursor(bytes);
    let [VERSION, state] = cursor.array()? else { return None };
    let (time, duration) = (f32::from_bits(cursor.u32()?), f32::from_bits(cursor.u32()?));
    let is_sound = cursor.0.is_empty() && duration.is_finite() && (0.0..=duration).contains(&time);
    is_sound.then_some((*STATES.get(usize::from(state))?, time.into()))
}
