use crate::Replica;
use crate::prelude::*;

/// A stamp's lowest bits are its writer's id, so that no two are equal.
const WRITER_MASK: i64 = 127;
/// Well within a snapshot, which may come to hold several players' writes at once.
const MOST_SHARED_BYTES: usize = 100_000;

/// Values by key: local, saved for the player, or shared by all.
///
/// Each write of a shared key has a stamp. Clients keep the latest of each key, whatever snapshot
/// brought it, and send again if a snapshot lacks one.
#[doc(alias = "TsvrcMemory")]
#[behaviour(extends = Replica)]
pub struct Memory {
    /// A list for each shared key that has been written: the key, and its value unless it was removed.
    #[synced]
    #[init("[]".to_string())]
    synced_json: String,
    /// One for each of those.
    #[synced]
    stamps: Vec<i64>,

    registered: Vec<(String, Tier)>,
    entries: Vec<Entry>,
    is_restored: bool,
    /// Whether this client has written something that it has yet to claim the object for.
    has_unshared: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Tier {
    Ephemeral,
    Persistent,
    Synced,
}

#[derive(Clone)]
struct Entry {
    key: String,
    tier: Tier,
    value: Option<DataToken>,
    /// A default has 0.
    stamp: i64,
    /// A shared key and its value in JSON, as they were written. A list can change afterwards.
    row: String,
}

/// Why a [`Memory`] has no value to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryError {
    /// The key has none.
    Missing,
    /// Its value is of another type.
    WrongType,
}

#[methods]
impl Memory {
    /// A snapshot of the shared keys arrived, whether or not it changed any. Local writes do not emit it.
    #[doc(alias = "OnSyncedChangedEvent")]
    pub const SYNCED_CHANGED: Event<Memory> = Event::new("OnSyncedChanged");

    /// Makes a key saved or shared, but not both. Every client must do so before it uses the key.
    #[doc(alias = "Register")]
    pub fn register(&mut self, key: &str, persist: bool, synced: bool) {
        if persist == synced {
            self.log_error(format!(
                "cannot register `{key}`: it must be either persistent or synced"
            ));
        } else if self.tier(key) != Tier::Ephemeral {
            self.log_error(format!("cannot register `{key}`: it is registered already"));
        } else {
            self.registered
                .push((key.to_string(), if persist { Tier::Persistent } else { Tier::Synced }));
        }
    }

    /// Whether the local player's saved values have arrived.
    #[doc(alias = "IsPlayerRestored")]
    pub fn is_player_restored(&self) -> bool {
        self.is_restored
    }

    /// Whether a key has a value.
    #[doc(alias = "Has")]
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_ok()
    }

    /// Its value. A number that another client shared is a double.
    #[doc(alias = "Get")]
    pub fn get(&self, key: &str) -> Result<DataToken, MemoryError> {
        let place = self.place_of(key, self.tier(key));
        place.and_then(|place| self.entries[place].value.clone()).ok_or(MemoryError::Missing)
    }

    /// Its text.
    pub fn get_string(&self, key: &str) -> Result<String, MemoryError> {
        self.get_as(key, TokenType::String, TokenType::String).map(|value| value.string())
    }

    /// Its `bool`.
    pub fn get_bool(&self, key: &str) -> Result<bool, MemoryError> {
        self.get_as(key, TokenType::Boolean, TokenType::Boolean).map(|value| value.boolean())
    }

    /// Its int, or the whole part of its double.
    pub fn get_int(&self, key: &str) -> Result<i32, MemoryError> {
        self.get_as(key, TokenType::Int, TokenType::Double).map(|value| value.number() as i32)
    }

    /// Its float or its double.
    pub fn get_float(&self, key: &str) -> Result<f32, MemoryError> {
        self.get_as(key, TokenType::Float, TokenType::Double).map(|value| value.number() as f32)
    }

    /// Its double.
    pub fn get_double(&self, key: &str) -> Result<f64, MemoryError> {
        self.get_as(key, TokenType::Double, TokenType::Double).map(|value| value.number())
    }

    /// Its list. A change to that is neither saved nor shared until it is `set` again.
    pub fn get_list(&self, key: &str) -> Result<Link<DataList>, MemoryError> {
        self.get_as(key, TokenType::DataList, TokenType::DataList).map(|value| value.data_list())
    }

    /// Its dictionary, of which the same holds.
    pub fn get_dictionary(&self, key: &str) -> Result<Link<DataDictionary>, MemoryError> {
        let value = self.get_as(key, TokenType::DataDictionary, TokenType::DataDictionary);
        value.map(|value| value.data_dictionary())
    }

    /// Gives a key that has no value its default, on this client alone. A saved value of the same type replaces it.
    #[doc(alias = "Add")]
    pub fn add(&mut self, key: &str, value: DataToken) {
        let tier = self.tier(key);
        if !self.has(key) {
            let stamp = self.place_of(key, tier).map_or(0, |place| self.entries[place].stamp);
            // A shared key that has been removed stays so.
            if stamp == 0 {
                self.put(key, tier, Some(value), 0);
            }
            if tier == Tier::Persistent && self.is_restored {
                self.load(key);
            }
        } else if tier != Tier::Synced {
            self.log_error(format!("cannot add `{key}`: it has a value"));
        }
    }

    /// Writes a key, and saves or shares it. Before the restore, a saved key changes only until then.
    #[doc(alias = "Set")]
    pub fn set(&mut self, key: &str, value: DataToken) {
        let tier = self.tier(key);
        if tier != Tier::Ephemeral
            && let Some(objection) = self.objection(key, value.clone())
        {
            return self.log_error(format!("cannot set `{key}`: {objection}"));
        }
        if tier == Tier::Synced {
            return self.write_shared(key, Some(value));
        }
        self.put(key, tier, Some(value.clone()), 0);
        if tier == Tier::Persistent && self.is_restored {
            self.save(key, value);
        } else if tier == Tier::Persistent {
            self.log_warning(format!(
                "`{key}` was set before the player's data was restored, and is not saved"
            ));
        }
    }

    /// Takes a key's value away. What was saved stays saved.
    #[doc(alias = "Remove")]
    pub fn remove(&mut self, key: &str) {
        match self.tier(key) {
            _ if !self.has(key) => {}
            Tier::Synced => self.write_shared(key, None),
            tier => {
                if tier == Tier::Persistent {
                    self.log_warning(format!(
                        "removed `{key}`, but what was saved cannot be erased"
                    ));
                }
                self.entries.retain(|entry| entry.tier != tier || entry.key != key);
            }
        }
    }

    /// Takes every value away. Keys stay registered, and what was saved stays saved.
    #[doc(alias = "Clear")]
    pub fn clear(&mut self) {
        self.entries.retain(|entry| entry.tier == Tier::Synced);
        for entry in self.entries.clone() {
            if entry.value.is_some() {
                self.write_shared(&entry.key, None);
            }
        }
    }

    fn tier(&self, key: &str) -> Tier {
        self.registered
            .iter()
            .find(|(own, _)| own == key)
            .map_or(Tier::Ephemeral, |(_, tier)| *tier)
    }

    fn place_of(&self, key: &str, tier: Tier) -> Option<usize> {
        self.entries.iter().position(|entry| entry.key == key && entry.tier == tier)
    }

    fn get_as(
        &self,
        key: &str,
        one: TokenType,
        other: TokenType,
    ) -> Result<DataToken, MemoryError> {
        let value = self.get(key)?;
        let kind = value.token_type();
        // The other clients have a double, and must get the same answer as the writer.
        let is_shared_number =
            other == TokenType::Double && value.is_number() && self.tier(key) == Tier::Synced;
        if kind == one || kind == other || is_shared_number {
            Ok(value)
        } else {
            Err(MemoryError::WrongType)
        }
    }

    fn put(&mut self, key: &str, tier: Tier, value: Option<DataToken>, stamp: i64) {
        let row = if stamp == 0 { None } else { self.row(key, value.clone()) };
        let entry =
            Entry { key: key.to_string(), tier, value, stamp, row: row.unwrap_or_default() };
        match self.place_of(key, tier) {
            Some(place) => self.entries[place] = entry,
            None => self.entries.push(entry),
        }
    }

    fn json(&self, container: DataToken) -> Option<String> {
        self.to_json(container, JsonExportType::Minify).map(|text| text.string())
    }

    fn row(&mut self, key: &str, value: Option<DataToken>) -> Option<String> {
        let row = self.new_data_list();
        self.at(row).add(DataToken::of_string(key));
        if let Some(value) = value {
            self.at(row).add(value);
        }
        self.json(DataToken::of_list(row))
    }

    /// Why a key that is saved or shared cannot have this value.
    fn objection(&mut self, key: &str, value: DataToken) -> Option<String> {
        let Some(row) = self.row(key, Some(value)) else {
            return Some("JSON cannot hold its value".to_string());
        };
        let others = self.entries.iter().filter(|entry| entry.key != key);
        let bytes = row.len() + others.map(|entry| entry.row.len()).sum::<usize>();
        (bytes > MOST_SHARED_BYTES && self.tier(key) == Tier::Synced)
            .then(|| format!("the shared keys would take over {MOST_SHARED_BYTES} bytes"))
    }

    fn save(&mut self, key: &str, value: DataToken) {
        match value.token_type() {
            TokenType::Boolean => self.set_player_data_bool(key, value.boolean()),
            TokenType::Int => self.set_player_data_int(key, value.int()),
            TokenType::Long => self.set_player_data_long(key, value.long()),
            TokenType::Float => self.set_player_data_float(key, value.number() as f32),
            TokenType::Double => self.set_player_data_double(key, value.number()),
            TokenType::String => self.set_player_data_string(key, &value.string()),
            _ => match self.json(value) {
                Some(text) => self.set_player_data_string(key, &text),
                None => self.log_error(format!(
                    "cannot save `{key}`: its value has no type that can be saved"
                )),
            },
        }
    }

    /// Reads what is saved as the type that the key has now.
    fn load(&mut self, key: &str) {
        let player = self.local_player();
        if !self.has_player_data(player, key) {
            return;
        }
        let saved = match self.get(key).map(|value| value.token_type()) {
            Ok(TokenType::Boolean) => self.player_data_bool(player, key).map(DataToken::of_bool),
            Ok(TokenType::Int) => self.player_data_int(player, key).map(DataToken::of_int),
            Ok(TokenType::Long) => self.player_data_long(player, key).map(DataToken::of_long),
            Ok(TokenType::Float) => self.player_data_float(player, key).map(DataToken::of_float),
            Ok(TokenType::Double) => self.player_data_double(player, key).map(DataToken::of_double),
            Ok(TokenType::String) => {
                self.player_data_string(player, key).map(|text| DataToken::of_string(&text))
            }
            Ok(_) => self.player_data_string(player, key).and_then(|text| self.parse_json(&text)),
            Err(_) => None,
        };
        match saved {
            Some(value) => self.put(key, Tier::Persistent, Some(value), 0),
            None => self
                .log_warning(format!("did not restore `{key}`: `add` a default of the saved type")),
        }
    }

    /// The stamp is the server's time, but above any that the key has had.
    fn write_shared(&mut self, key: &str, value: Option<DataToken>) {
        let last = self.place_of(key, Tier::Synced).map_or(0, |place| self.entries[place].stamp);
        let time = self.network_date_time().ticks().max(last.saturating_add(WRITER_MASK + 1));
        self.put(key, Tier::Synced, value, (time & !WRITER_MASK) | self.writer());
        self.has_unshared = true;
        self.review();
    }

    fn writer(&self) -> i64 {
        i64::from(self.at(self.local_player()).id()) & WRITER_MASK
    }

    /// Takes in the keys of a snapshot that are later than this client's, and returns whether it is well formed.
    fn merge(&mut self) -> bool {
        let parsed = self.parse_json(&self.synced_json.clone());
        let Some(rows) = parsed.filter(|rows| rows.token_type() == TokenType::DataList) else {
            return false;
        };
        for (position, stamp) in (0..).zip(self.stamps.clone()) {
            let row = self.peek(rows.data_list()).get(position);
            let Some(row) = row.filter(|row| row.token_type() == TokenType::DataList) else {
                return false;
            };
            let key = self.peek(row.data_list()).get(0);
            let Some(key) = key.filter(|key| key.token_type() == TokenType::String) else {
                return false;
            };
            let key = key.string();
            if self
                .place_of(&key, Tier::Synced)
                .is_none_or(|place| self.entries[place].stamp < stamp)
            {
                self.put(&key, Tier::Synced, self.peek(row.data_list()).get(1), stamp);
            }
        }
        true
    }

    #[overrides]
    fn on_pre_serialization(&mut self) {
        self.base().on_pre_serialization();
        let written = || self.entries.iter().filter(|entry| !entry.row.is_empty());
        let rows: Vec<String> = written().map(|entry| entry.row.clone()).collect();
        let stamps = written().map(|entry| entry.stamp).collect();
        (self.synced_json, self.stamps) = (format!("[{}]", rows.join(",")), stamps);
    }

    #[overrides]
    fn on_deserialization(&mut self) {
        let is_well_formed = self.merge();
        let is_lacking =
            |entry: &&Entry| !entry.row.is_empty() && !self.stamps.contains(&entry.stamp);
        let lacking: Vec<i64> =
            self.entries.iter().filter(is_lacking).map(|entry| entry.stamp & WRITER_MASK).collect();
        // A writer sends again at once. The others take their turns, in case it has gone.
        self.has_unshared |= lacking.contains(&self.writer());
        self.base().on_deserialization();
        if !lacking.is_empty() {
            self.defend_state();
        }
        if is_well_formed {
            self.emit(Self::SYNCED_CHANGED);
        }
    }

    #[overrides]
    fn on_reviewed(&mut self) {
        if self.has_unshared && self.is_caught_up() {
            self.has_unshared = false;
            self.take_ownership();
            self.republish();
        }
    }

    #[overrides]
    fn on_player_restored(&mut self, player: Player) {
        if !self.peek(player).is_local() {
            return;
        }
        self.is_restored = true;
        for (key, tier) in self.registered.clone() {
            if tier == Tier::Persistent {
                self.load(&key);
            }
        }
    }

    #[overrides]
    fn is_ts_internal(&self) -> bool {
        true
    }
}
