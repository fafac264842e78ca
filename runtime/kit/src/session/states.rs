use sanuki_macros::Syncable;

/// Where a [session](super::RankedGameSession) stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SessionState {
    /// No session is going.
    #[default]
    Idle,
    /// Its players are getting ready.
    Loading,
    /// Its round is being played.
    InGame,
}

/// Why a session ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum EndReason {
    /// None has, or this client missed the news.
    #[default]
    None,
    /// Every player in the round completed it.
    AllPlayersCompleted,
    /// None was left in it.
    AllPlayersLeft,
    /// Its time ran out.
    TimerExpired,
    /// Someone stopped it.
    Stopped,
    /// Nobody was left to get ready.
    EmptyLobbyDuringLoading,
}

/// How far one player has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerStatus {
    /// In neither the lobby nor the session.
    NotInSession,
    /// In the lobby only.
    InLobby,
    /// Getting ready.
    Loading,
    /// In the round.
    Playing,
    /// Has completed the round.
    Completed,
}

/// What a player can ask of a session's owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum SessionChange {
    /// Start the next session with these players.
    #[default]
    Start,
    /// Set the round's length.
    Duration,
    /// Add a player while loading.
    Add,
    /// Mark the caller ready.
    Ready,
    /// Take that back.
    Unready,
    /// Add a player to those who have completed the round.
    Complete,
    /// Take a player out of the round.
    Remove,
}
