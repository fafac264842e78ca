//! The steps that run behaviours from inside an engine call. Backends take them too.

use crate::{AudioSource, Collider, TsUdonBehaviour, UdonBehaviour, VideoPlayer, pickup};
use sanuki_core::tables::ClassKind;
use sanuki_core::{Avatar, Client, ComponentId, Link, Mut, ObjectId, PlayerId, Request};

/// A behaviour with its engine events in reach.
pub type Events<'a> = TsUdonBehaviour<Mut<'a, UdonBehaviour>>;

/// Raises an event on a component, if it is a behaviour that has not halted.
pub fn raise<T>(
    client: &mut Client,
    component: ComponentId,
    event: impl FnOnce(&mut Events<'_>) -> T,
) -> Option<T> {
    if client.scene[component].class.table().kind != ClassKind::Behaviour {
        return None;
    }
    client.raise::<UdonBehaviour, T>(component, event)
}

/// Raises an event on each behaviour of an object.
pub fn raise_on(client: &mut Client, object: ObjectId, event: impl Fn(&mut Events<'_>)) {
    for component in client.scene.components_on(object) {
        raise(client, component, &event);
    }
}

/// Raises `on_enable` or `on_disable`, if the component's state calls for one.
pub fn refresh(client: &mut Client, component: ComponentId) {
    let on = client.scene.is_on(component);
    if std::mem::replace(&mut client.scene[component].awake, on) != on {
        if !on {
            stop_media(client, component);
        }
        raise(
            client,
            component,
            |events| if on { events.on_enable() } else { events.on_disable() },
        );
    }
}

fn stop_media(client: &mut Client, component: ComponentId) {
    let class = client.scene[component].class;
    if class.extends::<AudioSource>() {
        client.open_mut(Link::<AudioSource>::from_id(component.0)).fall_silent();
    } else if class.extends::<VideoPlayer>() {
        client.open_mut(Link::<VideoPlayer>::from_id(component.0)).unload();
    }
}

pub(crate) fn set_enabled(client: &mut Client, component: ComponentId, enabled: bool) {
    if std::mem::replace(&mut client.scene[component].enabled, enabled) != enabled {
        client.request(Request::Switched(client.scene[component].object));
        refresh(client, component);
    }
}

/// Switches an object on or off, and tells the behaviours on it and below it.
pub fn set_active(client: &mut Client, object: ObjectId, active: bool) {
    let switched = client.scene.set_active(object, active);
    follow_switches(client, &switched);
}

/// Does what follows from objects having become active or inactive, or having been made.
pub(crate) fn follow_switches(client: &mut Client, objects: &[ObjectId]) {
    for &object in objects {
        client.request(Request::Switched(object));
        if !client.scene[object].active {
            pickup::let_go(client, object);
        }
        for component in client.scene.components_on(object) {
            refresh(client, component);
        }
    }
}

/// Destroys an object and all below it. Only behaviours that have started hear of it.
pub fn destroy(client: &mut Client, top: ObjectId) {
    if client.scene[top].destroyed {
        return;
    }
    set_active(client, top, false);
    for object in client.scene.subtree(top) {
        for component in client
            .scene
            .components_on(object)
            .filter(|&component| client.scene[component].started)
            .collect::<Vec<_>>()
        {
            raise(client, component, |events| events.on_destroy());
        }
    }
    client.scene.remove(top);
}

/// Raises a collider's enters and exits, and returns whether it is a zone.
pub fn count_heads(client: &mut Client, collider: ComponentId) -> bool {
    let count = client.call(Link::<Collider>::from_id(collider.0), |collider| {
        collider.count_heads();
        collider.is_trigger()
    });
    count == Some(true)
}

/// Changes the local player's body, and has the other clients told.
pub fn change_avatar(client: &mut Client, change: impl FnOnce(&mut Avatar)) {
    if let Some(local) = client.session.member_mut(client.session.local) {
        change(&mut local.avatar);
        client.scene.has_moved = true;
        client.request(Request::ShareAvatar);
    }
}

/// Asks the behaviours on an object whether it may change hands. Any one can refuse.
pub fn allows_transfer(
    client: &mut Client,
    object: ObjectId,
    requester: PlayerId,
    to: PlayerId,
) -> bool {
    let (requester, to) = (Link::from_id(requester.0), Link::from_id(to.0));
    let mut components = client.scene.components_on(object);
    components.all(|component| {
        raise(client, component, |events| events.on_ownership_request(requester, to))
            .unwrap_or(true)
    })
}

/// Makes the client believe in an owner, and tells the object's behaviours if that is news.
pub fn adopt_owner(client: &mut Client, object: ObjectId, owner: PlayerId) {
    if std::mem::replace(&mut client.session.owners[object.index()], owner) != owner {
        raise_on(client, object, |events| events.on_ownership_transferred(Link::from_id(owner.0)));
        if !client.session.owns(object) {
            pickup::let_go(client, object);
        }
    }
}

#[track_caller]
pub(crate) fn set_owner(client: &mut Client, object: ObjectId, to: PlayerId) {
    // An object made while running is on no other client, and has no owner to change.
    let Some(&from) = client.session.owners.get(object.index()) else { return };
    let tops = client.device.player_objects.get(&from).map_or(&[][..], Vec::as_slice);
    let is_players_own = client.scene.ancestry(object).any(|object| tops.contains(&object));
    if from != to && !is_players_own && allows_transfer(client, object, client.session.local, to) {
        client.request(Request::Transfer { object, from, to });
        adopt_owner(client, object, to);
    }
}
