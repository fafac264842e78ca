//! Paths that stand for many: `Disc{0..42}`, or `Column{n in 1..=7}` with a counter for values to use.

use std::num::{IntErrorKind, ParseIntError};
use std::ops::RangeInclusive;

/// The counters in force, innermost last.
pub(crate) type Counters = Vec<(String, i128)>;

/// A path with ranges in it. Braces that hold anything else are part of a name.
pub(crate) struct Pattern<'a> {
    /// Each range, with the text before it and the name of its counter.
    ranges: Vec<(&'a str, Option<&'a str>, RangeInclusive<u32>)>,
    tail: &'a str,
}

impl<'a> Pattern<'a> {
    pub(crate) fn new(path: &'a str) -> Self {
        let (mut ranges, mut start) = (Vec::new(), 0);
        let mut open = None;
        for (position, brace) in path.match_indices(['{', '}']) {
            if brace == "{" {
                open = Some(position);
            } else if let Some(open) = open.take()
                && let Some((counter, range)) = parse(&path[open + 1..position])
            {
                ranges.push((&path[start..open], counter, range));
                start = position + 1;
            }
        }
        Self { ranges, tail: &path[start..] }
    }

    /// How many paths it stands for.
    pub(crate) fn count(&self) -> usize {
        self.ranges.iter().fold(1, |count, (_, _, range)| count.saturating_mul(length(range)))
    }

    /// Each path with its counters. The last range runs fastest.
    pub(crate) fn paths(&self) -> impl Iterator<Item = (String, Counters)> {
        let count = self.count();
        (0..count).map(move |position| {
            let (mut path, mut counters, mut stride) = (String::new(), Counters::new(), count);
            for (before, counter, range) in &self.ranges {
                stride /= length(range);
                let number = *range.start() as usize + position / stride % length(range);
                path += &format!("{before}{number}");
                counters.extend(counter.map(|name| (name.to_owned(), number as i128)));
            }
            (path + self.tail, counters)
        })
    }
}

fn length(range: &RangeInclusive<u32>) -> usize {
    range.size_hint().0
}

fn parse(text: &str) -> Option<(Option<&str>, RangeInclusive<u32>)> {
    let (counter, range) = text
        .split_once(" in ")
        .map_or((None, text), |(counter, range)| (Some(counter.trim()), range));
    let (first, end) = range.split_once("..")?;
    let first = number(first)?;
    let range = match end.strip_prefix('=') {
        Some(last) => first..=number(last)?,
        None => match number(end)?.checked_sub(1) {
            Some(last) => first..=last,
            None => RangeInclusive::new(1, 0),
        },
    };
    Some((counter, range))
}

/// One that is too large still makes a range, which is then over the limit, and not a name.
fn number(text: &str) -> Option<u32> {
    match text.trim().parse() {
        Err::<u32, ParseIntError>(error) if *error.kind() == IntErrorKind::PosOverflow => {
            Some(u32::MAX)
        }
        number => number.ok(),
    }
}

/// The counter that `text` is nothing but a use of.
pub(crate) fn counter_alone(text: &str, counters: &Counters) -> Option<i128> {
    let name = text.strip_prefix('{')?.strip_suffix('}')?;
    counters.iter().rfind(|(counter, _)| counter == name).map(|(_, number)| *number)
}

/// `text` with each `{counter}` replaced by its number.
pub(crate) fn fill(text: &str, counters: &Counters) -> String {
    counters.iter().rfold(text.to_owned(), |text, (name, number)| {
        text.replace(&format!("{{{name}}}"), &number.to_string())
    })
}
