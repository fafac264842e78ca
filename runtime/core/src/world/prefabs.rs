//! Checks the prefabs of a `world.toml` before any is placed.

use super::file::{Entry, entries};
use crate::{Diagnostic, Place};
use sanuki_schema::limits::MAX_NESTING;
use std::collections::BTreeMap;

/// The prefabs by name. One that cannot be placed, which has been reported, is `None`.
pub(super) type Prefabs<'a> = BTreeMap<&'a str, Option<Entry<'a>>>;

/// Finds the prefabs that contain themselves or nest too deep, whether or not anything places them.
pub(super) fn check<'a>(
    declared: impl Iterator<Item = Entry<'a>>,
    mistakes: &mut Vec<Diagnostic>,
) -> Prefabs<'a> {
    let declared: Vec<Entry<'a>> = declared.collect();
    let by_name = declared.iter().map(|entry| (entry.key, entry)).collect();
    let mut search = Search { by_name, depths: BTreeMap::new(), path: Vec::new(), mistakes };
    declared
        .iter()
        .map(|entry| (entry.key, search.depth(entry.key, &entry.place).map(|_| entry.clone())))
        .collect()
}

struct Search<'s, 'a> {
    by_name: BTreeMap<&'a str, &'s Entry<'a>>,
    depths: BTreeMap<&'a str, Option<usize>>,
    path: Vec<&'a str>,
    mistakes: &'s mut Vec<Diagnostic>,
}

impl<'a> Search<'_, 'a> {
    /// How many levels of prefabs `name` comes to, if that is within the limit.
    fn depth(&mut self, name: &'a str, used_at: &Place) -> Option<usize> {
        if let Some(&depth) = self.depths.get(name) {
            return depth;
        }
        // An unknown name is reported where it is placed.
        let Some(&prefab) = self.by_name.get(name) else { return Some(0) };
        if let Some(start) = self.path.iter().position(|&outer| outer == name) {
            let message = format!(
                "the prefab `{name}` contains itself: {} -> {name}",
                self.path[start..].join(" -> ")
            );
            self.mistakes.push(Diagnostic::new(used_at, message));
            return None;
        }

        self.path.push(name);
        let objects = prefab.value.get_ref().as_table().into_iter().flat_map(entries);
        let uses = objects.filter_map(|object| object.value.get_ref().get("prefab"));
        let mut depth = Some(1);
        for (inner, span) in
            uses.filter_map(|value| Some((value.get_ref().as_str()?, value.span())))
        {
            let place = Place::Bytes(span);
            let below = if self.path.len() > MAX_NESTING {
                Some(MAX_NESTING)
            } else {
                self.depth(inner, &place)
            };
            if below >= Some(MAX_NESTING) {
                self.mistakes.push(Diagnostic::new(
                    &place,
                    format!("prefabs nest over the limit of {MAX_NESTING} levels"),
                ));
            }
            depth = depth
                .zip(below.filter(|&below| below < MAX_NESTING))
                .map(|(depth, below)| depth.max(below + 1));
        }
        self.path.pop();
        self.depths.insert(name, depth);
        depth
    }
}
