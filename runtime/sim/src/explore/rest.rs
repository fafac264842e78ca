//! The end of a run: what must be so once input has stopped.
//!
//! A world with a heartbeat is never quiet, and its clients are always a little apart. So nothing is
//! reported unless it stays wrong for the scenario's whole patience.

use super::Run;
use super::play::{Failure, Play, Result, SECOND, fail};
use super::scenario::Kind;
use crate::differences::Difference;
use crate::message::Seat;
use crate::story::micros;
use crate::{Presence, snapshot};
use sanuki_core::{Callback, Micros, ObjectId};
use sanuki_engine::Player;
use std::collections::BTreeMap;

const BETWEEN_LOOKS: Micros = SECOND / 4;
/// Long enough for short timers to end.
const LINGER: Micros = 5 * SECOND;
const HOUR: Micros = 3_600 * SECOND;

impl Play<'_> {
    pub(super) fn finish(&mut self) -> Result {
        let limit = self.now() + self.run.cx.profile.sleep_limit + SECOND;
        self.advance(limit, |sim| sim.nodes.iter().all(|node| node.presence != Presence::Asleep))?;
        self.rest(LINGER)?;
        let before = self.backlogs();
        let longest_delay = self.longest_delay().min(micros(self.scenario.patience));
        self.advance(self.now() + LINGER.max(longest_delay), |_| false)?;
        self.rest(LINGER)?;
        self.watch_queues(before)?;
        self.watch_differences()?;
        self.watch_properties()
    }

    /// How long it is until the last delayed call that any client has.
    fn longest_delay(&self) -> Micros {
        let awake = self.run.nodes.iter().filter(|node| node.presence == Presence::Awake);
        awake.map(|node| node.last_delayed_time().saturating_sub(self.now())).max().unwrap_or(0)
    }

    fn backlogs(&self) -> Vec<[usize; 2]> {
        self.run
            .nodes
            .iter()
            .map(|node| if node.presence == Presence::Awake { node.backlog() } else { [0; 2] })
            .collect()
    }

    /// A queue is endless if it is longer at each of several looks, with no input to feed it.
    fn watch_queues(&mut self, mut before: Vec<[usize; 2]>) -> Result {
        const LOOKS: u64 = 6;
        let mut grows = vec![[true; 2]; before.len()];
        for _ in 0..LOOKS {
            let now = self.backlogs();
            for ((grows, before), now) in grows
                .as_flattened_mut()
                .iter_mut()
                .zip(before.as_flattened())
                .zip(now.as_flattened())
            {
                *grows &= now > before;
            }
            if !grows.as_flattened().contains(&true) {
                return Ok(());
            }
            before = now;
            // Calls with a long delay pile up until the first of them falls due.
            let between =
                (micros(self.scenario.patience) / 2).max(self.longest_delay().min(HOUR) / 3);
            self.advance(self.now() + between, |_| false)?;
        }
        self.endless_queue(|seat, queue, _| grows[seat][queue])
    }

    /// Fails for the first queue that `is_endless`, given its seat, which of the two it is, and its length.
    pub(super) fn endless_queue(&self, is_endless: impl Fn(Seat, usize, usize) -> bool) -> Result {
        for (seat, (node, [events, calls])) in
            self.run.nodes.iter().zip(self.backlogs()).enumerate()
        {
            let busiest = node
                .client
                .session
                .queued
                .iter()
                .max_by_key(|(_, count)| **count)
                .map(|(callback, _)| *callback);
            let queues = [
                ("events waiting to leave", events, busiest),
                ("delayed calls", calls, node.most_delayed()),
            ];
            if let Some((_, &(what, length, Some(Callback { component, method })))) = queues
                .iter()
                .enumerate()
                .find(|(queue, (_, length, _))| is_endless(seat, *queue, *length))
            {
                let scene = &node.client.scene;
                let most = format!(
                    "there are {length}, mostly `{}` of {}",
                    scene[component].class.method(method).name,
                    scene.describe(component)
                );
                return fail(
                    what,
                    format!("the {what} on {}'s client grow without end", node.name),
                    [most],
                );
            }
        }
        Ok(())
    }

    /// A difference is for good if it is there at every look, and one side of it never moves or
    /// nothing is sent.
    fn watch_differences(&mut self) -> Result {
        let mut lasting: Vec<(Difference, [bool; 2])> =
            self.run.sim.differences().into_iter().map(|first| (first, [true; 2])).collect();
        let version =
            |run: &Run, object: ObjectId| run.relay.newest(object).map(|newest| newest.version);
        let versions: BTreeMap<ObjectId, _> = lasting
            .iter()
            .map(|(first, _)| (first.object, version(&self.run, first.object)))
            .collect();
        let end = self.now() + micros(self.scenario.patience);
        while !lasting.is_empty() && self.now() < end {
            self.advance(self.now() + BETWEEN_LOOKS, |_| false)?;
            let now = self.run.sim.differences();
            lasting.retain_mut(|(first, is_still)| {
                let subject = |difference: &Difference| {
                    (
                        difference.object,
                        difference.field,
                        difference.sides.each_ref().map(|(seat, _)| *seat),
                    )
                };
                let Some(latest) = now.iter().find(|latest| subject(latest) == subject(first))
                else {
                    return false;
                };
                *is_still =
                    [0, 1].map(|side| is_still[side] && latest.sides[side] == first.sides[side]);
                first.clone_from(latest);
                is_still.contains(&true)
                    || versions[&first.object] == version(&self.run, first.object)
            });
        }
        let Some((difference, _)) = lasting.first() else { return Ok(()) };
        let mut firsts: Vec<&Difference> =
            lasting.iter().map(|(difference, _)| difference).collect();
        firsts.dedup_by_key(|difference| (difference.object, difference.field));
        let details =
            firsts.iter().take(4).map(|difference| self.run.explain(difference)).collect();
        let (key, (title, stray)) =
            (format!("{:?} {:?}", difference.object, difference.field), self.diagnose(difference));
        Err(Box::new(Failure {
            key,
            title,
            details,
            stray: stray.map(|player| (difference.object, player)),
        }))
    }

    /// Says what is wrong, and gives the client that is apart unless it is the owner.
    fn diagnose(
        &self,
        Difference { object, field, sides }: &Difference,
    ) -> (String, Option<Player>) {
        let (sim, path) = (&self.run.sim, self.run.cx.world.path(*object));
        let Some((position, field)) =
            field.and_then(|position| Some((position, sim.synced_fields(*object).nth(position)?)))
        else {
            return (format!("clients disagree for good on who owns {path:?}"), None);
        };
        let sent = match sim.relay.newest(*object) {
            Some(newest) => newest.values[position].clone(),
            None => snapshot::capture(&mut sim.cx.world.template().clone(), *object)
                .0
                .swap_remove(position),
        };
        let stray =
            &sim.nodes[sides.iter().find(|(_, value)| *value != sent).unwrap_or(&sides[0]).0];
        let (name, field) = (&stray.name, &field.table.name);
        match stray.client.session.owns(*object) {
            true => (
                format!("{name} owns {path:?}, and has a value of `{field}` that is never sent"),
                None,
            ),
            false => (
                format!(
                    "{name} does not own {path:?}, and has a value of `{field}` that nobody else gets"
                ),
                Some(Player::from_id(stray.id.0)),
            ),
        }
    }

    fn watch_properties(&mut self) -> Result {
        let (properties, end) =
            (&self.scenario.properties, self.now() + micros(self.scenario.patience));
        let mut owed: Vec<_> =
            properties.iter().filter(|property| property.kind == Kind::AtRest).collect();
        loop {
            owed.retain(|property| property.test(&self.run).is_err());
            // A lapse that begins after the patience is over is not waited for.
            let is_overdue = properties.iter().zip(&self.since).any(|(property, since)| {
                matches!(property.kind, Kind::Within(_)) && since.is_some_and(|since| since < end)
            });
            match owed.first() {
                Some(property) if self.now() >= end => {
                    return property.failure(
                        "does not hold at rest",
                        property.test(&self.run).err().flatten(),
                    );
                }
                None if !is_overdue => {
                    return Ok(());
                }
                _ => self.advance(self.now() + BETWEEN_LOOKS, |_| false)?,
            }
        }
    }
}
