use std::collections::BTreeMap;

/// All that one player has saved in a world, by key.
pub type PlayerData = BTreeMap<String, Saved>;

/// One value that a player has saved.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is a type's name")]
pub enum Saved {
    Bool(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Text(String),
}
