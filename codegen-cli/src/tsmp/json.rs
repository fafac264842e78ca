//! A frame as a line of JSON. Users keep these, so the field names are a format.

use sanuki_wire::{self as wire, Body, Frame, Payload, Value, Version, Writer};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    #[serde(default)]
    pub header: Header,
    messages: Vec<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    header_bytes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    payload_bytes: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Header {
    version_minor: Option<u8>,
    pub stream_id: Option<u32>,
    frame_index: Option<u32>,
    timestamp_ms: Option<u32>,
    pub block_size: Option<u16>,
    pub width_blocks: Option<u16>,
    pub height_blocks: Option<u16>,
    sample_size: u8,
    layout_id: u16,
    symbol_mode: u8,
    codec_id: u16,
    #[serde(with = "hex")]
    codec_options: Vec<u8>,
    payload_size: u16,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Message {
    VariableState {
        network_id: u16,
        variables: Vec<Variable>,
    },
    RpcCall {
        network_id: u16,
        #[serde(flatten)]
        key: Key,
        args: Option<Vec<Value>>,
    },
}

#[derive(Serialize, Deserialize)]
struct Variable {
    #[serde(flatten)]
    key: Key,
    #[serde(flatten)]
    value: Value,
}

/// A hash, the text that it is the hash of, or both.
#[derive(Serialize, Deserialize)]
struct Key {
    hash: Option<Hash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Hash(#[serde(with = "hex")] [u8; 4]);

impl Key {
    fn new(hash: u32, name: Option<String>) -> Self {
        Self { hash: Some(Hash(hash.to_be_bytes())), name }
    }

    fn hash(&self) -> Result<u32, String> {
        let named = self.name.as_deref().map(wire::stable_hash);
        match (self.hash.map(|Hash(bytes)| u32::from_be_bytes(bytes)), named) {
            (Some(hash), Some(named)) if hash != named => {
                Err(format!("the hash {hash:08x} is not that of the name beside it; keep one"))
            }
            (hash, named) => {
                hash.or(named).ok_or("a variable or a call needs a `hash` or a `name`".to_owned())
            }
        }
    }
}

/// The names of variables by their hashes, from the output of `gen bindings`.
#[derive(Default)]
pub struct Names(HashMap<u32, String>);

impl Names {
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Bindings {
            tsmp: Tables,
        }
        #[derive(Deserialize)]
        struct Tables {
            send: Vec<Row>,
            receive: Vec<Row>,
        }
        #[derive(Deserialize)]
        struct Row {
            name: String,
        }
        let Bindings { tsmp: Tables { send, receive } } = serde_json::from_str(text)?;
        Ok(Self(
            send.into_iter()
                .chain(receive)
                .map(|Row { name }| (wire::stable_hash(&name), name))
                .collect(),
        ))
    }
}

impl Line {
    pub fn of(
        frame: &Frame,
        payload: Payload<'_>,
        names: &Names,
        is_raw: bool,
    ) -> Result<Self, wire::Error> {
        let header = frame.header()?;
        let messages = payload.messages().map(|wire::Message { network_id, body }| match body {
            Body::Variables(variables) => {
                let variables = variables.map(|wire::Variable { hash, value }| Variable {
                    key: Key::new(hash, names.0.get(&hash).cloned()),
                    value: value.to_value(),
                });
                Message::VariableState { network_id, variables: variables.collect() }
            }
            Body::Call(call) => {
                let args = Some(call.arguments().map(wire::RawValue::to_value).collect());
                Message::RpcCall { network_id, key: Key::new(call.hash, call.name()), args }
            }
        });
        Ok(Self {
            messages: messages.collect(),
            header_bytes: is_raw.then(|| hex::encode(frame.header_bytes)),
            payload_bytes: is_raw.then(|| hex::encode(&frame.payload)),
            header: Header {
                version_minor: Some(if header.version() == Version::Checked { 2 } else { 1 }),
                stream_id: Some(header.stream_id),
                frame_index: Some(header.frame_index),
                timestamp_ms: Some(header.timestamp_ms),
                block_size: Some(header.block_size),
                width_blocks: Some(header.width_blocks),
                height_blocks: Some(header.height_blocks),
                sample_size: header.sample_size,
                layout_id: header.layout_id,
                symbol_mode: header.symbol_mode,
                codec_id: header.codec_id,
                codec_options: header.codec_options,
                payload_size: header.payload_size,
            },
        })
    }

    /// `usual` has the picture's grid, and whatever the line leaves out. `calls` counts those that
    /// have been given a number.
    pub fn to_frame(&self, usual: wire::Header, calls: &mut i32) -> Result<Frame, String> {
        let given = &self.header;
        let header = wire::Header {
            stream_id: given.stream_id.unwrap_or(usual.stream_id),
            frame_index: given.frame_index.unwrap_or(usual.frame_index),
            timestamp_ms: given.timestamp_ms.unwrap_or(usual.timestamp_ms),
            sample_size: given.sample_size,
            layout_id: given.layout_id,
            symbol_mode: given.symbol_mode,
            codec_id: given.codec_id,
            codec_options: given.codec_options.clone(),
            ..usual
        };
        let version = match given.version_minor {
            Some(1) => Version::Unchecked,
            Some(2) | None => Version::Checked,
            Some(other) => return Err(format!("`version_minor` is 1 or 2, not {other}")),
        };
        let mut frame = Frame::default();
        let mut writer = Writer::new(&mut frame.payload, header.frame_index);
        for message in &self.messages {
            match message {
                Message::VariableState { network_id, variables } => {
                    for Variable { key, value } in variables {
                        writer.value(*network_id, key.hash()?, value);
                    }
                    writer.end_message();
                }
                Message::RpcCall { network_id, key, args } => {
                    let by_name = key.name.clone().filter(|_| args.is_none()).map(|name| {
                        *calls = *calls % (i32::MAX - 1) + 1;
                        vec![Value::UTF8String(name), Value::Int32(*calls)]
                    });
                    writer.call(
                        *network_id,
                        key.hash()?,
                        args.as_deref().or(by_name.as_deref()).unwrap_or_default(),
                    )
                }
            }
        }
        writer
            .finish()
            .and_then(|_| frame.seal(header, version))
            .map_err(|error| error.to_string())?;
        Ok(frame)
    }
}
