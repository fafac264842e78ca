//! Every limit that sanuki enforces.

/// Calls a second for a network callable that states no rate.
pub const DEFAULT_RATE: u8 = 5;
/// The highest rate that VRChat allows a network callable.
pub const MAX_RATE: u8 = 100;
/// Parameters of one network callable.
pub const MAX_PARAMETERS: usize = 8;
/// Bytes of arguments in one network event.
pub const MAX_EVENT_BYTES: u32 = 16_384;
/// Bytes in one manual snapshot.
pub const MAX_MANUAL_BYTES: u32 = 280_496;
/// Bytes in one continuous snapshot.
pub const MAX_CONTINUOUS_BYTES: u32 = 200;

/// Bytes in one source file or `world.toml`.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// Levels of object paths, pools within pools, inheritance and modules.
pub const MAX_NESTING: usize = 64;
/// Levels of brackets in a source file.
pub const MAX_BRACKETS: usize = 256;
/// Tokens in one expression or type that no comma or semicolon divides.
pub const MAX_RUN_OF_TOKENS: usize = 10_000;
/// Objects in a scene.
pub const MAX_OBJECTS: usize = 100_000;
/// Tables of `world.toml` once prefabs and ranges are written out.
pub const MAX_EXPANDED_TABLES: usize = 500_000;
/// Entries in all the lists of links and callbacks of a world.
pub const MAX_LISTED_PATHS: usize = 1_000_000;
/// Pool slots in a world.
pub const MAX_POOL_SLOTS: usize = 20_000;
/// Players in an instance at one time.
pub const MAX_PLAYERS: usize = 128;
/// Behaviour calls that are running at one time.
pub const MAX_CALL_DEPTH: usize = 400;
/// Behaviour calls made while handling one event.
pub const MAX_CALLS_PER_EVENT: u32 = 10_000_000;
/// Sends, delayed calls and log lines made while handling one event.
pub const MAX_REQUESTS_PER_EVENT: usize = 1_000_000;
/// Events and delayed calls that are waiting on one client.
pub const MAX_BACKLOG: usize = 200_000;
