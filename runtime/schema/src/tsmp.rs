/// Which of TSMP's tables a field is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// Both.
    #[default]
    Both,
    /// The send table alone.
    Send,
    /// The receive table alone.
    Receive,
}

/// The options of `#[trans_sync]`. `Name` is `&str` in generated code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TransSync<Name = String> {
    /// What is hashed after the class's name.
    pub key: Name,
    /// Which way it travels.
    pub direction: Direction,
    /// Higher ones are packed first.
    pub priority: i32,
    /// Whether it is left out while it is unchanged.
    pub send_on_change: bool,
    /// The least time between two sends.
    pub min_interval_ms: u32,
    /// The inspector field that switches it off, and that field's initial value.
    pub enabled_by: Option<(Name, bool)>,
    /// The handler to call after a frame has carried it.
    pub on_sent: Option<Name>,
}

impl TransSync<&str> {
    /// The same options, with names of their own.
    pub fn to_table(&self) -> TransSync {
        TransSync {
            key: self.key.to_owned(),
            direction: self.direction,
            priority: self.priority,
            send_on_change: self.send_on_change,
            min_interval_ms: self.min_interval_ms,
            enabled_by: self.enabled_by.map(|(name, initial)| (name.to_owned(), initial)),
            on_sent: self.on_sent.map(str::to_owned),
        }
    }
}

/// The error for a `#[trans_sync]` field of another type.
pub const CANNOT_TRANSMIT: &str = "TSMP carries `bool`, `i32`, `f32`, `Vector2`, `Vector3`, `Quaternion`, `String`, a `Vec` of one of these, or a `Vec<u8>`; convert this, or pack it into bytes";
