//! A test's access to what players have saved.

use crate::Sim;
use sanuki_core::Saved;
use std::sync::Arc;

impl Sim {
    /// Gives the account with this name a value from an earlier visit.
    pub fn preset_saved(&mut self, name: &str, key: &str, value: Saved) {
        let account = self.relay.vault.entry(name.into()).or_default();
        Arc::make_mut(&mut account.data).insert(key.to_owned(), value);
    }

    /// What that account's next visit would find under a key.
    pub fn saved(&self, name: &str, key: &str) -> Option<&Saved> {
        self.relay.vault.get(name)?.data.get(key)
    }
}
