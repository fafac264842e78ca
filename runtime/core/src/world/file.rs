//! Reads `world.toml` into a [`Description`].

use super::description::{Literal, Setting};
use super::placing::Placer;
use super::prefabs;
use super::ranges::{self, Counters};
use crate::{Description, Diagnostic, Place};
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The newest format that this build reads.
const FORMAT: i128 = 1;

#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub(super) key: &'a str,
    pub(super) place: Place,
    pub(super) value: &'a Spanned<DeValue<'a>>,
}

/// The entries in the order of the file.
pub(super) fn entries<'a>(table: &'a DeTable<'a>) -> impl Iterator<Item = Entry<'a>> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter().map(|(key, value)| Entry {
        key: key.get_ref(),
        place: Place::Bytes(key.span()),
        value,
    })
}

impl Description {
    /// Reads as much as makes sense, and adds the rest to `mistakes`. Gives `None` if nothing does.
    pub(crate) fn from_toml(text: &str, mistakes: &mut Vec<Diagnostic>) -> Option<Self> {
        let (document, errors) = DeTable::parse_recoverable(text);
        if !errors.is_empty() {
            let mut errors: Vec<_> =
                errors.iter().map(|error| (error.span(), error.message())).collect();
            // One slip trips the parser several times, and the first report on a line is the cause.
            errors.sort_by_key(|(span, _)| span.as_ref().map(|span| span.start));
            errors.dedup_by(|(next, _), (first, _)| match (first, next) {
                (Some(first), Some(next)) => {
                    text.get(first.start..next.start).is_some_and(|gap| !gap.contains('\n'))
                }
                _ => false,
            });
            mistakes.extend(
                errors.into_iter().map(|(span, message)| syntax_mistake(text, span, message)),
            );
            return None;
        }

        let mut reader = Reader { mistakes };
        if let Some(format) = entries(document.get_ref()).find(|entry| entry.key == "format") {
            reader.format(&format)?;
        }
        let declared = entries(document.get_ref()).find(|entry| entry.key == "prefabs");
        let declared: Vec<Entry<'_>> =
            declared.iter().flat_map(|entry| reader.table(entry)).collect();
        let prefabs = prefabs::check(declared.into_iter(), reader.mistakes);

        let mut description = Self::new();
        for entry in entries(document.get_ref()) {
            match entry.key {
                "format" | "prefabs" => {}
                "spawn" => description.spawn = Some(setting(entry.value, &Counters::new())),
                "objects" => {
                    let mut placer = Placer {
                        reader: &mut reader,
                        prefabs: &prefabs,
                        description: &mut description,
                        tables: 0,
                        value_bytes: 0,
                        lacks_prefab: false,
                    };
                    placer
                        .place(&entry, &"".into(), &Counters::new())
                        .filter(|()| !placer.lacks_prefab)?;
                }
                key => reader.unknown_key(
                    &entry,
                    &["format", "objects", "prefabs", "spawn"],
                    format!("unknown key `{key}`"),
                ),
            }
        }
        Some(description)
    }
}

fn syntax_mistake(text: &str, span: Option<Range<usize>>, message: &str) -> Diagnostic {
    // The parser's message is about something else, and the culprit looks like any other space.
    let start = span.as_ref().map_or(text.len(), |span| span.start);
    let (before, after) = text.split_at_checked(start).unwrap_or_default();
    let line = before.chars().rev().take_while(|&char| char != '\n');
    let mut line = line.chain(after.chars().take_while(|&char| char != '\n'));
    let mistake = Diagnostic::new(&span.map_or(Place::Nowhere, Place::Bytes), message);
    match line.find(|char| char.is_whitespace() && !char.is_ascii()) {
        Some(space) => mistake.help(format!(
            "this line has the special space U+{:04X}; outside quotes, use a plain one",
            u32::from(space)
        )),
        None => mistake,
    }
}

pub(super) struct Reader<'a> {
    pub(super) mistakes: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn format(&mut self, entry: &Entry<'_>) -> Option<()> {
        let Setting { literal, place } = setting(entry.value, &Counters::new());
        self.mistakes.push(match literal {
            Literal::Int(1..=FORMAT) => return Some(()),
            Literal::Int(format) if format > FORMAT => Diagnostic::new(
                &place,
                format!("this file has format {format}, which is newer than this sanuki"),
            )
            .help(format!("this sanuki reads up to format {FORMAT}; update it")),
            _ => Diagnostic::new(&place, "`format` must be a whole number from 1")
                .help(format!("write `format = {FORMAT}`")),
        });
        None
    }

    pub(super) fn table<'a>(
        &mut self,
        entry: &Entry<'a>,
    ) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        let table = entry.value.get_ref().as_table();
        if table.is_none() {
            let mistake = Diagnostic::new(&entry.place, format!("`{}` must be a table", entry.key));
            self.mistakes.push(
                mistake.help("write a header such as `[objects.\"Arena/Clock\".RoundClock]`"),
            );
        }
        table.into_iter().flat_map(entries)
    }

    pub(super) fn flag(&mut self, entry: &Entry<'_>) -> bool {
        entry.value.get_ref().as_bool().unwrap_or_else(|| {
            let message = format!("`{}` must be `true` or `false`", entry.key);
            self.mistakes.push(Diagnostic::new(&Place::Bytes(entry.value.span()), message));
            true
        })
    }

    pub(super) fn unknown_key(&mut self, entry: &Entry<'_>, known: &[&str], message: String) {
        self.mistakes
            .push(Diagnostic::new(&entry.place, message).suggest(entry.key, known.iter().copied()));
    }
}

pub(super) fn setting(value: &Spanned<DeValue<'_>>, counters: &Counters) -> Setting {
    let literal = match value.get_ref() {
        DeValue::Boolean(flag) => Literal::Bool(*flag),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or(Literal::Other("a huge number"), Literal::Int),
        DeValue::Float(number) => {
            number.as_str().parse().map_or(Literal::Other("a malformed number"), Literal::Float)
        }
        DeValue::String(text) => ranges::counter_alone(text, counters)
            .map_or_else(|| Literal::Text(ranges::fill(text, counters)), Literal::Counter),
        DeValue::Array(items) => {
            Literal::List(items.iter().map(|item| setting(item, counters)).collect())
        }
        DeValue::Datetime(_) => Literal::Other("a date"),
        DeValue::Table(_) => Literal::Other("a table"),
    };
    Setting { literal, place: Place::Bytes(value.span()) }
}
