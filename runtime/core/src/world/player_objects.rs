//! Copies of the player objects. VRChat makes them as players join, but a copy needs the same id on
//! every client, so here they are all made beforehand and wait, inactive.

use crate::wiring::{WiredComponent, WiredObject, Wiring};
use crate::{Client, ObjectId, schema};
use sanuki_schema::limits::MAX_PLAYERS;
use std::ops::Range;

/// One player's copies.
#[derive(Clone, Debug, Default)]
pub struct PlayerObjects {
    /// The copy of each template.
    pub tops: Vec<ObjectId>,
    /// The ids of those and of all below them. Every player's are in the same order.
    pub all: Range<u32>,
}

/// Makes a set for each of the first joins, if the world has any template.
pub(super) fn copy(wiring: &mut Wiring, client: &mut Client) -> Vec<PlayerObjects> {
    let templates = wiring.player_object_templates(schema());
    let joins = if templates.is_empty() { 0 } else { MAX_PLAYERS };
    let copy_all = |number: usize| {
        let first = wiring.objects.len() as u32;
        let tops =
            templates.iter().map(|&template| copy_one(wiring, client, template, number)).collect();
        PlayerObjects { tops, all: first..wiring.objects.len() as u32 }
    };
    (1..=joins).map(copy_all).collect()
}

fn copy_one(
    wiring: &mut Wiring,
    client: &mut Client,
    template: ObjectId,
    number: usize,
) -> ObjectId {
    let (originals, copies) = (client.scene.subtree(template), client.copy_subtree(template));
    let scene = &mut client.scene;
    scene[copies[0]].name = format!("{} [{number}]", scene[template].name).into();
    scene.set_parent(copies[0], scene.parent(template));
    for (original, &copy) in originals.into_iter().zip(&copies) {
        let first = wiring.components.len() as u32;
        wiring.components.extend(scene.components_on(copy).map(|id| WiredComponent {
            class: scene[id].class.id(),
            object: copy,
            enabled: scene[id].enabled,
            assignments: Vec::new(),
        }));
        let (path, parent, components) =
            (scene.path(copy), scene.parent(copy), first..wiring.components.len() as u32);
        wiring.by_path.insert(path.clone(), copy);
        wiring.objects.push(WiredObject {
            path,
            parent,
            components,
            ..wiring.objects[original.index()].clone()
        });
    }
    copies[0]
}
