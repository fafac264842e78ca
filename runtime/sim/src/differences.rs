//! Where clients disagree.

use crate::details::spell_value;
use crate::message::Seat;
use crate::{Presence, Sim, snapshot};
use sanuki_core::{ObjectId, SyncedField, Value};

/// An object's owner, or one of its synced fields by position, as two clients have it.
#[derive(Clone, PartialEq)]
pub(crate) struct Difference {
    pub(crate) object: ObjectId,
    pub(crate) field: Option<usize>,
    pub(crate) sides: [(Seat, Value); 2],
}

impl Sim {
    pub(crate) fn differences(&mut self) -> Vec<Difference> {
        let awake: Vec<Seat> = (0..self.nodes.len())
            .filter(|&seat| self.nodes[seat].presence == Presence::Awake)
            .collect();
        let mut found = Vec::new();
        let first_copy =
            self.cx.world.player_objects().first().map_or(u32::MAX, |copies| copies.all.start);
        for object in self.cx.world.template().scene.objects() {
            // A player's copies never change hands.
            for pair in awake.array_windows::<2>().filter(|_| object.0 < first_copy) {
                let sides = pair.map(|seat| {
                    (seat, Value::Int(self.nodes[seat].client.session.owner(object).0.into()))
                });
                found.extend((sides[0].1 != sides[1].1).then_some(Difference {
                    object,
                    field: None,
                    sides,
                }));
            }
            if self.cx.layout.synced.binary_search(&object).is_err() {
                continue;
            }
            let copy = |&seat: &Seat| {
                let client = &mut self.nodes[seat].client;
                client.scene[object].active.then(|| (seat, snapshot::capture(client, object).0))
            };
            let copies: Vec<(Seat, Vec<Value>)> = awake.iter().filter_map(copy).collect();
            for [(us, ours), (them, theirs)] in copies.array_windows() {
                for (field, (ours, theirs)) in
                    ours.iter().zip(theirs).enumerate().filter(|(_, (ours, theirs))| ours != theirs)
                {
                    found.push(Difference {
                        object,
                        field: Some(field),
                        sides: [(*us, ours.clone()), (*them, theirs.clone())],
                    });
                }
            }
        }
        found
    }

    /// An object's synced fields, in the order of its snapshots.
    pub(crate) fn synced_fields(
        &self,
        object: ObjectId,
    ) -> impl Iterator<Item = &'static SyncedField> {
        let scene = &self.cx.world.template().scene;
        scene.components_on(object).flat_map(|component| scene[component].class.synced_fields())
    }

    pub(crate) fn explain(
        &self,
        Difference { object, field, sides: [(us, ours), (them, theirs)] }: &Difference,
    ) -> String {
        let (path, us, them) =
            (self.cx.world.path(*object), &self.nodes[*us].name, &self.nodes[*them].name);
        match field.and_then(|field| self.synced_fields(*object).nth(field)) {
            Some(field) => format!(
                "`{}` on \"{path}\" is {} for {us} and {} for {them}",
                field.table.name,
                spell_value(Some(&field.table), ours),
                spell_value(Some(&field.table), theirs),
            ),
            None => format!(
                "\"{path}\" belongs to player {ours} for {us} and to player {theirs} for {them}"
            ),
        }
    }
}
