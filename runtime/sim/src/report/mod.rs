//! A run as one page of HTML, which needs nothing else.
//!
//! The page gets its data as JSON, and shows every string in it as text.

use crate::details::spell;
use crate::{Asked, Happening, Sim, Step};
use sanuki_engine::Player;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

/// Numbers things in the order in which they are first met.
struct Table<T>(HashMap<T, usize>);

impl<T: Hash + Eq + Clone> Table<T> {
    fn number(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut entries: Vec<(T, usize)> = self.0.into_iter().collect();
        entries.sort_unstable_by_key(|(_, number)| *number);
        entries.into_iter().map(|(item, _)| item).collect()
    }
}

/// A field, or an object's owner: its object, its name, whether it is synced, and its first value.
type Field<'s> = (&'s str, String, bool, String);

struct Page<'s> {
    sim: &'s Sim,
    texts: Table<String>,
    fields: Table<Field<'s>>,
    /// What bytes are counted by: an object, and a method or none for its snapshots.
    channels: Table<(&'s str, Option<&'s str>)>,
    initial: HashMap<(&'s str, &'s str, &'s str), (bool, String)>,
    /// The requests that have not been sent yet, by position.
    waiting: HashMap<(Player, &'s str, Option<&'s str>), VecDeque<usize>>,
    /// The last claim of each object for each player.
    claims: HashMap<(&'s str, Player), usize>,
}

impl Sim {
    /// The run so far as a page of HTML: a lane for each player, the messages between them, and their
    /// bytes. With [`Options::detailed`](crate::Options::detailed) it also has queues' waits and every field.
    ///
    /// # Panics
    ///
    /// If the simulation keeps no trace.
    #[track_caller]
    pub fn report(&self, title: &str) -> String {
        self.page(title, "")
    }

    #[track_caller]
    pub(crate) fn page(&self, title: &str, story: &str) -> String {
        let (world, mut initial) = (&self.cx.world, HashMap::new());
        for (id, readings) in self.cx.record.details.iter().flat_map(|details| &details.initial) {
            let component = &world.template().scene[*id];
            for reading in readings {
                let key = (
                    world.path(component.object),
                    &*sanuki_core::schema()[reading.class].name,
                    reading.name,
                );
                initial
                    .insert(key, (reading.table.is_some_and(|table| table.synced), spell(reading)));
            }
        }
        let (texts, fields, channels) =
            (Table(HashMap::new()), Table(HashMap::new()), Table(HashMap::new()));
        let mut page = Page {
            sim: self,
            texts,
            fields,
            channels,
            initial,
            waiting: HashMap::new(),
            claims: HashMap::new(),
        };
        let steps: Vec<Value> = self
            .trace()
            .iter()
            .enumerate()
            .map(|(position, step)| page.row(position, step))
            .collect();
        let data = json!({
            "title": title,
            "story": story,
            "allowance": self.cx.profile.allowance.most,
            "end": self.cx.now,
            "players": self.nodes.iter().map(|node| &*node.name).collect::<Value>(),
            "texts": page.texts.into_list(),
            "fields": page.fields.into_list(),
            "channels": page.channels.into_list(),
            "steps": steps,
        });
        // In a script element, only a `<` could be anything but data.
        let data = data.to_string().replace('<', "\\u003c");
        let (before, after) =
            include_str!("page.html").split_once("<!-- run -->").unwrap_or_default();
        let (style, script) = (
            include_str!("page.css"),
            concat!(
                include_str!("model.js"),
                include_str!("timeline.js"),
                include_str!("panels.js")
            ),
        );
        format!(
            "{before}<style>\n{style}</style>\n<script id=\"run\" type=\"application/json\">{data}</script>\n<script type=\"module\">\n{script}</script>{after}"
        )
    }
}

impl<'s> Page<'s> {
    /// Its time, lane, kind and text, and then what `model.js` says of each kind.
    fn row(
        &mut self,
        position: usize,
        Step { time, player, what, cause, bytes }: &'s Step,
    ) -> Value {
        let (kind, rest) = match what {
            Happening::Asked { object, what: Asked::Transfer(to), .. } => {
                self.claims.insert((object, *to), position);
                ("claim", json!([]))
            }
            Happening::Asked { object, what, .. } => {
                let method = if let Asked::Event(method) = what { Some(*method) } else { None };
                self.waiting.entry((*player, object, method)).or_default().push_back(position);
                ("asked", json!([]))
            }
            Happening::SentEvent { object, method, .. } => {
                let asked = self
                    .waiting
                    .get_mut(&(*player, object, Some(*method)))
                    .and_then(VecDeque::pop_front);
                ("event", json!([asked, self.channels.number((object, Some(method))), bytes]))
            }
            Happening::SentSnapshot { object, .. } => {
                let asked = self
                    .waiting
                    .remove(&(*player, object, None))
                    .and_then(|mut all| all.pop_front());
                ("snapshot", json!([asked, self.channels.number((object, None)), bytes]))
            }
            Happening::ReceivedEvent { .. } | Happening::AppliedSnapshot { .. } => {
                ("arrival", json!([cause]))
            }
            Happening::Owner { object, owner } => {
                // A claim is heard within seconds. Any other transfer has no one cause.
                let is_cause = |&claim: &usize| {
                    self.sim.trace()[claim].player != *player
                        && *time - self.sim.trace()[claim].time < crate::secs(15)
                };
                let claim = self.claims.get(&(object, *owner)).copied().filter(is_cause);
                let field = self.fields.number((
                    object,
                    "(owner)".to_owned(),
                    true,
                    "as on joining".to_owned(),
                ));
                (
                    "owner",
                    json!([claim, field, self.texts.number(self.sim.name(*owner).to_owned())]),
                )
            }
            Happening::Changed { object, class, field, value } => {
                let (is_synced, first) =
                    self.initial.get(&(object, class, field)).cloned().unwrap_or_default();
                (
                    "change",
                    json!([
                        null,
                        self.fields.number((object, format!("{class}.{field}"), is_synced, first)),
                        self.texts.number(value.clone())
                    ]),
                )
            }
            Happening::Admitted => ("loading", json!([])),
            Happening::Loaded | Happening::Woke => ("awake", json!([])),
            Happening::Suspended => ("asleep", json!([])),
            Happening::Left => ("gone", json!([])),
            Happening::Acted { .. } => ("action", json!([])),
            Happening::Faulted(_) | Happening::FailedSnapshot { .. } => ("fault", json!([])),
            _ => ("note", json!([])),
        };
        let head = [
            json!(time.as_micros() as u64),
            json!(self.sim.seat(*player)),
            json!(kind),
            json!(self.texts.number(self.sim.tell(what))),
        ];
        head.into_iter().chain(rest.as_array().into_iter().flatten().cloned()).collect()
    }
}
