//! What VRChat keeps for each player between visits: their data, and their objects.

use crate::{GameObject, Player, TsUdonBehaviour, UdonBehaviour, external, player};
use sanuki_core::{Client, Link, Request, Saved};
use std::sync::Arc;

/// Makes its object a template, of which each player gets a copy that they alone own.
#[external(name = "VRC.SDK3.Components.VRCPlayerObject")]
pub struct PlayerObject;

/// Has the synced fields on its object saved, if that is in a [`PlayerObject`].
#[external(name = "VRC.SDK3.Components.VRCEnablePersistence")]
pub struct EnablePersistence;

/// One key of a player's data.
#[external(name = "VRC.SDK3.Persistence.PlayerData.Info", kind = value)]
#[derive(Clone, Debug)]
pub struct PlayerDataInfo {
    key: String,
}

#[external]
impl PlayerDataInfo {
    /// The key.
    #[member(property = "Key")]
    pub fn key(&self) -> String {
        self.key.clone()
    }

    #[doc(hidden)]
    pub fn new(key: String) -> Self {
        Self { key }
    }
}

fn saved<'c>(client: &'c Client, player: Player, key: &str) -> Option<&'c Saved> {
    client.device.player_data.get(&player::member(client, player).id)?.get(key)
}

fn save(client: &mut Client, key: &str, value: Saved) {
    let own = client.device.player_data.entry(client.session.local).or_default();
    Arc::make_mut(own).insert(key.to_owned(), value);
    client.request(Request::Save);
}

/// Players' saved data and objects. Neither is there before `on_player_restored`, and what is
/// written earlier may be lost, or may replace what was saved.
#[external(extension = Persistence)]
impl UdonBehaviour {
    /// The top objects of a player's copies.
    #[member(static_of = "VRC.SDKBase.Networking", method = "GetPlayerObjects")]
    pub fn player_objects(&self, player: Player) -> Vec<Link<GameObject>> {
        let id = player::member(self.client(), player).id;
        let tops = self.client().device.player_objects.get(&id).into_iter().flatten();
        tops.map(|top| Link::from_id(top.0)).collect()
    }

    /// Whether a player has a key. One cannot be removed.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "HasKey")]
    pub fn has_player_data(&self, player: Player, key: &str) -> bool {
        saved(self.client(), player, key).is_some()
    }

    /// A player's `bool`, if that is what the key holds.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "TryGetBool", out)]
    pub fn player_data_bool(&self, player: Player, key: &str) -> Option<bool> {
        if let Saved::Bool(value) = *saved(self.client(), player, key)? {
            Some(value)
        } else {
            None
        }
    }

    /// Saves a `bool` for the local player.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "SetBool")]
    pub fn set_player_data_bool(&mut self, key: &str, value: bool) {
        save(self.client_mut(), key, Saved::Bool(value));
    }

    /// A player's `int`, if that is what the key holds.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "TryGetInt", out)]
    pub fn player_data_int(&self, player: Player, key: &str) -> Option<i32> {
        if let Saved::Int(value) = *saved(self.client(), player, key)? { Some(value) } else { None }
    }

    /// Saves an `int` for the local player.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "SetInt")]
    pub fn set_player_data_int(&mut self, key: &str, value: i32) {
        save(self.client_mut(), key, Saved::Int(value));
    }

    /// A player's `long`, if that is what the key holds.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "TryGetLong", out)]
    pub fn player_data_long(&self, player: Player, key: &str) -> Option<i64> {
        if let Saved::Long(value) = *saved(self.client(), player, key)? {
            Some(value)
        } else {
            None
        }
    }

    /// Saves a `long` for the local player.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "SetLong")]
    pub fn set_player_data_long(&mut self, key: &str, value: i64) {
        save(self.client_mut(), key, Saved::Long(value));
    }

    /// A player's `float`, if that is what the key holds.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "TryGetFloat", out)]
    pub fn player_data_float(&self, player: Player, key: &str) -> Option<f32> {
        if let Saved::Float(value) = *saved(self.client(), player, key)? {
            Some(value)
        } else {
            None
        }
    }

    /// Saves a `float` for the local player.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "SetFloat")]
    pub fn set_player_data_float(&mut self, key: &str, value: f32) {
        save(self.client_mut(), key, Saved::Float(value));
    }

    /// A player's `double`, if that is what the key holds.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "TryGetDouble", out)]
    pub fn player_data_double(&self, player: Player, key: &str) -> Option<f64> {
        if let Saved::Double(value) = *saved(self.client(), player, key)? {
            Some(value)
        } else {
            None
        }
    }

    /// Saves a `double` for the local player.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "SetDouble")]
    pub fn set_player_data_double(&mut self, key: &str, value: f64) {
        save(self.client_mut(), key, Saved::Double(value));
    }

    /// A player's text, if that is what the key holds.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "TryGetString", out)]
    pub fn player_data_string(&self, player: Player, key: &str) -> Option<String> {
        if let Saved::Text(text) = saved(self.client(), player, key)? {
            Some(text.clone())
        } else {
            None
        }
    }

    /// Saves text for the local player.
    #[member(static_of = "VRC.SDK3.Persistence.PlayerData", method = "SetString")]
    pub fn set_player_data_string(&mut self, key: &str, value: &str) {
        save(self.client_mut(), key, Saved::Text(value.to_owned()));
    }
}
