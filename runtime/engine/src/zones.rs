//! Trigger colliders, as far as players go. A player is the point between their feet.

use crate::component::{component_id, object_of};
use crate::transform::{stretch, to_local, to_world};
use crate::{Player, Vector3, external, lifecycle};
use glam::{Quat, Vec3};
use sanuki_core::Link;

/// A shape. As a trigger, it tells the behaviours on its object when any player comes or goes.
#[external(name = "UnityEngine.Collider")]
pub struct Collider {
    /// Whether it is a zone, and not a solid.
    #[inspector]
    is_trigger: bool,
    /// Its middle, in its object's space.
    #[inspector]
    center: Vector3,
    inside: Vec<Player>,
}

#[external]
impl Collider {
    /// Its own enabled flag.
    #[member(property = "enabled")]
    pub fn is_enabled(&self) -> bool {
        self.client().scene[component_id(self.this())].enabled
    }

    /// Sets that. As in Unity, switching a zone off raises no exits.
    #[member(property = "enabled")]
    pub fn set_enabled(&mut self, enabled: bool) {
        let component = component_id(self.this());
        lifecycle::set_enabled(self.client_mut(), component, enabled);
    }

    /// Whether it is a zone.
    #[member(property = "isTrigger")]
    pub fn is_trigger(&self) -> bool {
        self.is_trigger
    }

    /// Whether the shape covers a point that is this far from its middle, in its object's space.
    /// A collider that you declare yourself overrides this.
    #[hook]
    fn covers(&self, _offset: Vector3) -> bool {
        false
    }

    pub(crate) fn contains(&self, point: Vec3) -> bool {
        let (scene, object) = (&self.client().scene, object_of(self.client(), self.this()));
        // A shape scaled to nothing along an axis holds no point.
        let is_flat = scene.ancestry(object).any(|above| scene[above].pose.scale.contains(&0.0));
        !is_flat && self.covers(Vector3::of(to_local(scene, Some(object), point)) - self.center)
    }

    /// A point of the world that is this far from its middle.
    pub(crate) fn point_at(&self, offset: Vec3) -> Vec3 {
        to_world(
            &self.client().scene,
            Some(object_of(self.client(), self.this())),
            self.center.glam() + offset,
        )
    }

    /// Raises the enters and exits since this was last called.
    pub(crate) fn count_heads(&mut self) {
        let client = self.client();
        let (object, is_on) = (
            object_of(client, self.this()),
            self.is_trigger && client.scene.is_on(component_id(self.this())),
        );
        let present = client.session.members.iter().filter(|_| is_on);
        let places: Vec<(Player, bool)> = present
            .map(|member| {
                (Link::from_id(member.id.0), self.contains(member.avatar.pose.position.into()))
            })
            .collect();

        let now_inside =
            places.iter().filter(|(_, is_inside)| *is_inside).map(|(player, _)| *player).collect();
        let was_inside = std::mem::replace(&mut self.inside, now_inside);
        for (player, is_inside) in places
            .into_iter()
            .filter(|(player, is_inside)| *is_inside != was_inside.contains(player))
        {
            lifecycle::raise_on(self.client_mut(), object, |events| {
                if is_inside {
                    events.on_player_trigger_enter(player)
                } else {
                    events.on_player_trigger_exit(player)
                }
            });
        }
    }
}

/// A box, which turns and stretches with its object.
#[external(name = "UnityEngine.BoxCollider", extends = Collider)]
pub struct BoxCollider {
    /// Its edges' lengths.
    #[inspector]
    #[init(Vector3::ONE)]
    size: Vector3,
}

#[external]
impl BoxCollider {
    #[overrides]
    fn covers(&self, offset: Vector3) -> bool {
        (offset.glam().abs() * 2.0).cmple(self.size.glam().abs()).all()
    }
}

/// A ball, which grows with its object's largest scale.
#[external(name = "UnityEngine.SphereCollider", extends = Collider)]
pub struct SphereCollider {
    /// Its radius.
    #[inspector]
    #[init(0.5)]
    radius: f32,
}

#[external]
impl SphereCollider {
    #[overrides]
    fn covers(&self, offset: Vector3) -> bool {
        let scale = stretch(
            &self.client().scene,
            Some(object_of(self.client(), self.this())),
            Quat::IDENTITY,
        )
        .abs();
        (offset.glam() * scale).length() <= self.radius.abs() * scale.max_element()
    }
}
