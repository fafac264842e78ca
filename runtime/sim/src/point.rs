//! Everything that VRChat leaves open, by name.

macro_rules! points {
    ($($(#[doc = $doc:literal])+ $name:ident,)*) => {
        /// What is being decided. For a yes-or-no question, the last option is yes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Point {
            $($(#[doc = $doc])+ $name,)*
        }

        impl Point {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }
        }
    };
}

points! {
    /// A client's latency in one direction.
    Latency,
    /// One message's extra delay.
    Jitter,
    /// Whether a message stalls its stream.
    Stall,
    /// For how long.
    StallLength,
    /// A client's frame length.
    FrameLength,
    /// When its frames fall.
    FramePhase,
    /// The time to a client's next hitch.
    HitchGap,
    /// That hitch's length.
    HitchLength,
    /// The order in which a client runs behaviours within one step.
    BehaviourOrder,
    /// The order of delayed calls that fall due in one frame.
    DelayedOrder,

    /// Whether player ids skip numbers.
    IdGaps,
    /// How many one admission skips.
    IdGap,
    /// The time from admission to `start`.
    Loading,
    /// The order of a joiner's `on_player_joined` calls for the others.
    JoinOrder,
    /// The wait for an object's first snapshot.
    FirstSnapshotWait,
    /// Whether a joiner misses the events sent while it loads.
    MissesEventsWhileLoading,
    /// Whether a departure is silent.
    SilentDeparture,
    /// How long the relay takes to notice one.
    Timeout,
    /// Whether player lists leave out the leaver inside `on_player_left`.
    LeaverUnlisted,
    /// Who becomes master: the oldest player, or another.
    Successor,
    /// Whether `on_master_transferred` comes after `on_player_left`.
    MasterAfterLeave,
    /// Whether an inherited object's transfer comes after `on_player_left`.
    TransferAfterLeave,
    /// By how much.
    TransferLag,
    /// Who inherits an object, under [`Quirk::AnyHeir`](crate::Quirk::AnyHeir).
    Heir,

    /// Whether the first of rival claims wins, and not the last.
    FirstClaimWins,
    /// How long a claim waits for an owner who cannot answer.
    ClaimWait,
    /// The time from a request to its snapshot.
    CaptureWait,
    /// How far apart one client's snapshots of an object must be.
    SendGap,
    /// Which waiting object is sent next.
    SendOrder,
    /// A client's period of continuous sync.
    ContinuousPeriod,
    /// Its phase.
    ContinuousPhase,
    /// Whether a receiver misses a continuous snapshot.
    ContinuousLoss,
    /// The order in which a client writes a snapshot's fields.
    FieldOrder,
    /// Whether an inactive object gets snapshots on arrival, and not on activation.
    InactiveReceives,
    /// Whether a pending request waits for activation, and does not lapse.
    InactiveRequestWaits,
    /// A client's send allowance.
    Allowance,
    /// How much of it VRChat's own traffic takes.
    Background,

    /// Whether rates are counted in one-second windows, and not with a token bucket.
    RateWindows,
    /// When a client's windows begin.
    WindowPhase,
    /// How far below the declared rates a client is held.
    RateShortfall,
    /// A client's cap on all its events.
    EventCap,
    /// Whether an event for the owner goes by the sender's belief, and not by the relay's record.
    RouteByBelief,

    /// The time from a client's first frame to the restoring of its saved data.
    RestoreWait,
    /// Whether what is written before that replaces what was saved.
    EarlySaveSurvives,
    /// Whether a player's objects are made after `on_player_joined`.
    PlayerObjectsAfterJoin,
    /// Whether they are removed before `on_player_left`.
    PlayerObjectsBeforeLeave,

    /// The length of a nap.
    Sleep,
    /// How late others hear of a suspension.
    SleepNotice,
    /// How long a sleeping master keeps the role.
    MasterSleep,
    /// How long a waking client hears nothing.
    CatchUp,
    /// Whether a sleeper never gets the events that it missed.
    MissesEventsWhileAsleep,
    /// Whether a sleeper's delayed calls all fall due on waking, and do not pause.
    DelayedCallsRunOn,

    /// Whether the server's clock is about to wrap or to pass zero.
    ClockCrosses,
    /// Its origin.
    ClockOrigin,
    /// A client's error in reading it.
    ClockError,
    /// A client's drift from it.
    ClockDrift,
    /// How long a client has been running when it joins.
    Uptime,

    /// The seed of a client's own random numbers.
    RandomSeed,
    /// The time to a bot's next action.
    BotPause,
    /// Which usable thing it uses.
    BotAction,
    /// What it types, or where it slides to.
    BotValue,
    /// Whether a viewer misses a frame of video.
    VideoDrop,
    /// Whether a frame of video is shown twice.
    VideoRepeat,

    /// Whether a quirk is on for the run.
    Quirk,
    /// Whether a quirk that is on strikes this time.
    QuirkStrikes,
}
