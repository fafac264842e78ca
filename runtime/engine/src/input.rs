//! What a player can do to the scene, and when it refuses. Backends act for players through this.

use crate::{
    Button, Collider, InputField, Pickup, Selectable, Slider, TmpInputField, Toggle, UdonBehaviour,
    UrlInputField,
};
use crate::{Text, TmpText, Vector3, lifecycle, pickup};
use glam::Vec3;
use sanuki_core::{Class, Client, ComponentId, Link, ObjectId};
use std::{error, fmt};

/// Something that a player does to one object.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Uses it, which raises `interact`.
    Interact,
    /// Presses its button, or flips its toggle.
    Press,
    /// Moves its slider to a value.
    Slide(f32),
    /// Types into its text or URL box, and finishes.
    Type(String),
    /// Picks it up.
    Grab,
    /// Squeezes and releases the trigger while holding it.
    Use,
    /// Lets go of it.
    Drop,
    /// Walks to the middle of its zone.
    Enter,
    /// Walks out of its zone.
    Exit,
}

/// Why a player could not do something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The object is inactive or destroyed on their client.
    Hidden,
    /// The control is disabled, or is not interactable.
    Disabled,
    /// They hold it already, or someone does who cannot be robbed.
    AlreadyHeld,
    /// They do not hold it.
    NotHeld,
    /// They are in the zone already.
    AlreadyInside,
    /// They are not in the zone.
    NotInside,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hidden => "it is hidden",
            Self::Disabled => "it is disabled",
            Self::AlreadyHeld => "it is held already",
            Self::NotHeld => "the player does not hold it",
            Self::AlreadyInside => "the player is in it already",
            Self::NotInside => "the player is not in it",
        })
    }
}

impl error::Error for Refusal {}

impl Action {
    /// What an object needs for this to make sense at all.
    pub fn needs(&self) -> &'static str {
        match self {
            Self::Interact => "a behaviour that overrides `interact`",
            Self::Press => "a Button or a Toggle",
            Self::Slide(_) => "a Slider",
            Self::Type(_) => "an InputField, a TmpInputField or a UrlInputField",
            Self::Grab | Self::Use | Self::Drop => "a Pickup",
            Self::Enter | Self::Exit => "a collider with `is_trigger = true`",
        }
    }

    /// Whether the local player can do it now, or `None` if the object lacks what it needs.
    pub fn check(&self, client: &Client, object: ObjectId) -> Option<Result<(), Refusal>> {
        let scene = &client.scene;
        let component = self.component(client, object)?;
        if !scene[object].active {
            return Some(Err(Refusal::Hidden));
        }
        let refusal = match self {
            Self::Interact => {
                interactive(client, object).next().is_none().then_some(Refusal::Disabled)
            }
            _ if !scene[component].enabled => Some(Refusal::Disabled),
            Self::Press | Self::Slide(_) | Self::Type(_) => {
                (!client.open(link::<Selectable>(component)).is_interactable())
                    .then_some(Refusal::Disabled)
            }
            Self::Grab => client.open(link::<Pickup>(component)).refusal(),
            Self::Use | Self::Drop => (!pickup::holds(client, object)).then_some(Refusal::NotHeld),
            Self::Enter => is_inside(client, component).then_some(Refusal::AlreadyInside),
            Self::Exit => (!is_inside(client, component)).then_some(Refusal::NotInside),
        };
        Some(refusal.map_or(Ok(()), Err))
    }

    fn component(&self, client: &Client, object: ObjectId) -> Option<ComponentId> {
        client.scene.components_on(object).find(|&component| {
            let class = client.scene[component].class;
            match self {
                Self::Interact => class.overrides("interact"),
                Self::Press => class.extends::<Button>() || class.extends::<Toggle>(),
                Self::Slide(_) => class.extends::<Slider>(),
                Self::Type(_) => {
                    class.extends::<InputField>()
                        || class.extends::<TmpInputField>()
                        || class.extends::<UrlInputField>()
                }
                Self::Grab | Self::Use | Self::Drop => class.extends::<Pickup>(),
                Self::Enter | Self::Exit => {
                    class.extends::<Collider>()
                        && (client.scene[object].destroyed
                            || client.open(link::<Collider>(component)).is_trigger())
                }
            }
        })
    }

    /// Does it. `check` must have allowed it.
    pub fn perform(self, client: &mut Client, object: ObjectId) {
        let Some(component) = self.component(client, object) else { return };
        let class = client.scene[component].class;
        match self {
            Self::Interact => {
                for behaviour in interactive(client, object).collect::<Vec<_>>() {
                    lifecycle::raise(client, behaviour, |events| events.interact());
                }
            }
            Self::Press if class.extends::<Button>() => {
                _ = client.call(link::<Button>(component), |button| button.click())
            }
            Self::Press => {
                let was_on = client.open(link::<Toggle>(component)).is_on();
                client.call(link::<Toggle>(component), |toggle| toggle.set_is_on(!was_on));
            }
            Self::Slide(value) => {
                _ = client.call(link::<Slider>(component), |slider| slider.set_value(value))
            }
            Self::Type(text) if class.extends::<InputField>() => {
                _ = client.call(link::<InputField>(component), |field| field.type_in(text))
            }
            Self::Type(text) if class.extends::<TmpInputField>() => {
                _ = client.call(link::<TmpInputField>(component), |field| field.type_in(text))
            }
            Self::Type(text) => {
                _ = client.call(link::<UrlInputField>(component), |field| field.type_in(text))
            }
            Self::Grab => pickup::grab(client, object),
            Self::Use => {
                lifecycle::raise_on(client, object, |events| events.on_pickup_use_down());
                lifecycle::raise_on(client, object, |events| events.on_pickup_use_up());
            }
            Self::Drop => pickup::let_go(client, object),
            Self::Enter => walk_to(
                client,
                Vector3::of(client.open(link::<Collider>(component)).point_at(Vec3::ZERO)),
            ),
            Self::Exit => {
                let zone = client.open(link::<Collider>(component));
                let mut farther = (0..64)
                    .map(|doubling| zone.point_at(Vec3::NEG_Z * libm::ldexpf(0.25, doubling)));
                if let Some(outside) = farther.find(|&point| !zone.contains(point)) {
                    walk_to(client, Vector3::of(outside));
                }
            }
        }
    }
}

fn link<C: Class>(component: ComponentId) -> Link<C> {
    Link::from_id(component.0)
}

fn interactive(client: &Client, object: ObjectId) -> impl Iterator<Item = ComponentId> {
    client.scene.components_on(object).filter(|&component| {
        let is_live =
            client.scene[component].class.overrides("interact") && client.scene.is_on(component);
        is_live && !client.open(link::<UdonBehaviour>(component)).disable_interactive()
    })
}

fn is_inside(client: &Client, zone: ComponentId) -> bool {
    let local = client.session.member(client.session.local);
    local.is_some_and(|member| {
        client.open(link::<Collider>(zone)).contains(member.avatar.pose.position.into())
    })
}

/// Puts the local player somewhere, without passing through what lies between.
pub fn walk_to(client: &mut Client, position: Vector3) {
    lifecycle::change_avatar(client, |avatar| avatar.pose.position = position.glam().into());
}

/// What an object's text says, and whether the local player can see it; `None` if it has no text.
pub fn text_on(client: &Client, object: ObjectId) -> Option<Option<String>> {
    client.scene.components_on(object).find_map(|component| {
        let (class, is_shown) = (client.scene[component].class, client.scene.is_on(component));
        if class.extends::<Text>() {
            Some(is_shown.then(|| client.open(link::<Text>(component)).text()))
        } else {
            class
                .extends::<TmpText>()
                .then(|| is_shown.then(|| client.open(link::<TmpText>(component)).text()))
        }
    })
}
