/// How a behaviour shares its state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SyncMode {
    /// Synced fields are sent when the owner asks.
    #[default]
    Manual,
    /// Synced fields are sent about ten times a second, unreliably.
    Continuous,
    /// Network events only.
    Events,
    /// Nothing crosses the network.
    None,
}

impl SyncMode {
    /// The spelling in `#[behaviour(sync = ...)]`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Manual => "manual",
            Self::Continuous => "continuous",
            Self::Events => "events",
            Self::None => "none",
        }
    }
}

/// How a receiver moves a continuous field towards its newest value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// At constant speed.
    Linear,
    /// Easing in and out.
    Smooth,
}

/// What a class and its ancestors demand of a subclass's sync mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inherited {
    fields: Option<SyncMode>,
    callables: bool,
}

impl Inherited {
    /// The demands of no class at all.
    pub const NOTHING: Self = Self { fields: None, callables: false };

    /// Adds the demands of one more class.
    pub const fn with(self, mode: SyncMode, has_synced_fields: bool, has_callables: bool) -> Self {
        Self {
            fields: if has_synced_fields && self.fields.is_none() {
                Some(mode)
            } else {
                self.fields
            },
            callables: self.callables || has_callables,
        }
    }

    /// Why a subclass cannot use `mode`, if it cannot.
    pub const fn conflict(self, mode: SyncMode) -> Option<&'static str> {
        match (self.fields, mode) {
            (Some(SyncMode::Manual), SyncMode::Manual)
            | (Some(SyncMode::Continuous), SyncMode::Continuous) => None,
            (Some(SyncMode::Manual), _) => {
                Some("this class inherits manually synced fields, so it needs `sync = manual`")
            }
            (Some(SyncMode::Continuous), _) => Some(
                "this class inherits continuously synced fields, so it needs `sync = continuous`",
            ),
            (_, SyncMode::None) if self.callables => Some(
                "this class inherits network callables, which `sync = none` blocks; use `sync = events`",
            ),
            _ => None,
        }
    }
}
