use crate::prelude::*;

/// How serious a log line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogLevel {
    /// Something happened.
    Info,
    /// Something was refused or looks wrong.
    Warning,
    /// Something is wrong.
    Error,
}

/// Prefixes and filters a world's log lines. A world without one prints them all.
#[doc(alias = "TsvrcLogger")]
#[behaviour(sync = none)]
pub struct Logger {
    /// Shown in brackets before each line's tag, unless it is empty.
    #[inspector]
    pub prefix: String,
    /// Whether to print the world's own information.
    #[inspector]
    #[init(true)]
    pub world_info: bool,
    /// Whether to print the world's own warnings.
    #[inspector]
    #[init(true)]
    pub world_warnings: bool,
    /// Whether to print the world's own errors.
    #[inspector]
    #[init(true)]
    pub world_errors: bool,
    /// Whether to print the builtins' information.
    #[inspector]
    #[init(true)]
    pub internal_info: bool,
    /// Whether to print the builtins' warnings.
    #[inspector]
    #[init(true)]
    pub internal_warnings: bool,
    /// Whether to print the builtins' errors.
    #[inspector]
    #[init(true)]
    pub internal_errors: bool,
}

#[methods]
impl Logger {
    /// Logs one of the world's own lines, with any tag.
    pub fn info(&self, tag: &str, message: &str) {
        self.write(LogLevel::Info, tag, message, false);
    }

    /// The same, as a warning.
    pub fn warning(&self, tag: &str, message: &str) {
        self.write(LogLevel::Warning, tag, message, false);
    }

    /// The same, as an error.
    pub fn error(&self, tag: &str, message: &str) {
        self.write(LogLevel::Error, tag, message, false);
    }

    /// Logs a line if its switch is on.
    pub fn write(&self, level: LogLevel, tag: &str, message: &str, internal: bool) {
        let wanted = match (level, internal) {
            (LogLevel::Info, false) => self.world_info,
            (LogLevel::Warning, false) => self.world_warnings,
            (LogLevel::Error, false) => self.world_errors,
            (LogLevel::Info, true) => self.internal_info,
            (LogLevel::Warning, true) => self.internal_warnings,
            (LogLevel::Error, true) => self.internal_errors,
        };
        if wanted {
            self.ts_print(level, &self.prefix, tag, message);
        }
    }
}
