use super::DataToken;
use super::containers::{Entries, Items, contents, make};
use super::token::Held;
use crate::{TsUdonBehaviour, UdonBehaviour, external};
use sanuki_core::Client;
use sanuki_core::tables::limits::MAX_NESTING;
use serde_json::{Number, Value};

/// How JSON is laid out.
#[external(name = "VRC.SDK3.Data.JsonExportType")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonExportType {
    /// Over several lines.
    Beautify,
    /// With no spaces.
    Minify,
}

/// Reads and writes JSON. VRChat's text may differ in its spacing, its digits and the order of its keys.
#[external(extension = Json)]
impl UdonBehaviour {
    /// A list or a dictionary as JSON, in a token. It is `None` for any other token, for a key that is
    /// no string, and for a number that is not finite.
    #[member(static_of = "VRC.SDK3.Data.VRCJson", method = "TrySerializeToJson", out)]
    pub fn to_json(&self, input: DataToken, layout: JsonExportType) -> Option<DataToken> {
        let value = written(self.client(), &input, 0).filter(is_container)?;
        let text =
            if layout == JsonExportType::Minify { value.to_string() } else { format!("{value:#}") };
        Some(DataToken::of_string(&text))
    }

    /// The list or the dictionary in some JSON, if that is what it is. Every number becomes a double.
    #[member(static_of = "VRC.SDK3.Data.VRCJson", method = "TryDeserializeFromJson", out)]
    pub fn parse_json(&mut self, text: &str) -> Option<DataToken> {
        let value = serde_json::from_str(text).ok().filter(is_container)?;
        Some(read(self.client_mut(), value))
    }
}

fn is_container(value: &Value) -> bool {
    value.is_array() || value.is_object()
}

fn written(client: &Client, token: &DataToken, depth: usize) -> Option<Value> {
    assert!(depth <= MAX_NESTING, "containers nest over {MAX_NESTING} deep; does one hold itself?");
    let inner = |token: &DataToken| written(client, token, depth + 1);
    let entry = |(key, value): &(DataToken, DataToken)| match &key.held {
        Held::String(key) => Some((key.clone(), inner(value)?)),
        _ => None,
    };
    Some(match &token.held {
        Held::Null => Value::Null,
        &Held::Boolean(value) => value.into(),
        &Held::Int(value) => value.into(),
        &Held::Long(value) => value.into(),
        // By its shortest digits, so that 0.1 stays 0.1.
        Held::Float(value) => Number::from_f64(value.to_string().parse().ok()?)?.into(),
        &Held::Double(value) => Number::from_f64(value)?.into(),
        Held::String(value) => value.as_str().into(),
        &Held::List(list) => {
            contents::<Items, _>(client, list).iter().map(inner).collect::<Option<_>>()?
        }
        &Held::Dictionary(dictionary) => {
            contents::<Entries, _>(client, dictionary).iter().map(entry).collect::<Option<_>>()?
        }
    })
}

fn read(client: &mut Client, value: Value) -> DataToken {
    let held = match value {
        Value::Null => Held::Null,
        Value::Bool(value) => Held::Boolean(value),
        Value::Number(number) => Held::Double(number.as_f64().unwrap_or_default()),
        Value::String(text) => Held::String(text),
        Value::Array(items) => {
            let items: Items = items.into_iter().map(|item| read(client, item)).collect();
            Held::List(make(client, items))
        }
        Value::Object(entries) => {
            let entry =
                |(key, value): (String, Value)| (DataToken::of_string(&key), read(client, value));
            let entries: Entries = entries.into_iter().map(entry).collect();
            Held::Dictionary(make(client, entries))
        }
    };
    DataToken { held }
}
