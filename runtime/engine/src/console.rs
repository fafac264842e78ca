use crate::{TsUdonBehaviour, UdonBehaviour, external};
use sanuki_core::{Level, Note};

/// The client's log, with nothing added. `log_info` and its kin add a tag and can be filtered.
#[external(extension = Console)]
impl UdonBehaviour {
    /// Writes a line.
    #[member(static_of = "UnityEngine.Debug", method = "Log")]
    pub fn debug_log(&self, line: String) {
        self.client().note(Note::Log(Level::Info, line));
    }

    /// Writes a warning.
    #[member(static_of = "UnityEngine.Debug", method = "LogWarning")]
    pub fn debug_log_warning(&self, line: String) {
        self.client().note(Note::Log(Level::Warning, line));
    }

    /// Writes an error. It is not a fault.
    #[member(static_of = "UnityEngine.Debug", method = "LogError")]
    pub fn debug_log_error(&self, line: String) {
        self.client().note(Note::Log(Level::Error, line));
    }
}
