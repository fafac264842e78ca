use crate::{GameObject, Transform, external, lifecycle};
use sanuki_core::{Class, Client, ComponentId, Link, ObjectId};

/// Anything that sits on an object.
#[external(name = "UnityEngine.Component")]
pub struct Component;

#[track_caller]
pub(crate) fn component_id<C: Class>(link: Link<C>) -> ComponentId {
    ComponentId(link.target())
}

/// The object that a component is on.
#[track_caller]
pub(crate) fn object_of<C: Class>(client: &Client, link: Link<C>) -> ObjectId {
    client.scene[component_id(link)].object
}

#[external]
impl Component {
    /// The object that this is on.
    #[member(property = "gameObject")]
    pub fn game_object(&self) -> Link<GameObject> {
        Link::from_id(object_of(self.client(), self.this()).0)
    }

    /// That object's transform.
    #[member(property = "transform")]
    pub fn transform(&self) -> Link<Transform> {
        self.at(self.game_object()).transform()
    }

    /// That object's name.
    #[member(property = "name")]
    pub fn name(&self) -> String {
        self.at(self.game_object()).name()
    }

    /// The first `T` on the same object.
    #[member(method = "GetComponent")]
    pub fn get_component<T: Class>(&self) -> Option<Link<T>> {
        self.at(self.game_object()).get_component()
    }

    /// Every `T` on the same object.
    #[member(method = "GetComponents")]
    pub fn get_components<T: Class>(&self) -> Vec<Link<T>> {
        self.at(self.game_object()).get_components()
    }

    /// See `GameObject`'s method of this name.
    #[member(method = "GetComponentInChildren")]
    pub fn get_component_in_children<T: Class>(&self, include_inactive: bool) -> Option<Link<T>> {
        self.at(self.game_object()).get_component_in_children(include_inactive)
    }

    /// See `GameObject`'s method of this name.
    #[member(method = "GetComponentsInChildren")]
    pub fn get_components_in_children<T: Class>(&self, include_inactive: bool) -> Vec<Link<T>> {
        self.at(self.game_object()).get_components_in_children(include_inactive)
    }

    /// See `GameObject`'s method of this name.
    #[member(method = "GetComponentInParent")]
    pub fn get_component_in_parent<T: Class>(&self, include_inactive: bool) -> Option<Link<T>> {
        self.at(self.game_object()).get_component_in_parent(include_inactive)
    }
}

/// A component that can be switched off. Every behaviour and every part of a UI is one.
#[external(name = "UnityEngine.Behaviour")]
pub struct UnityBehaviour;

#[external]
impl UnityBehaviour {
    /// Its own enabled flag, whatever its object's state.
    #[member(property = "enabled")]
    pub fn is_enabled(&self) -> bool {
        self.client().scene[component_id(self.this())].enabled
    }

    /// Sets that flag. A behaviour's `on_enable` or `on_disable` runs before this returns.
    #[member(property = "enabled", reenters)]
    pub fn set_enabled(&mut self, enabled: bool) {
        let component = component_id(self.this());
        lifecycle::set_enabled(self.client_mut(), component, enabled);
    }

    /// Whether it is enabled and its object is active.
    #[member(property = "isActiveAndEnabled")]
    pub fn is_active_and_enabled(&self) -> bool {
        self.client().scene.is_on(component_id(self.this()))
    }
}
