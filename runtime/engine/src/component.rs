use crate::{GameObject, external, lifecycle};
use sanuki_core::{Class, ComponentId, Link};

/// Anything that sits on an object. Every behaviour is one.
#[external(name = "UnityEngine.Component")]
pub struct Component;

#[external]
impl Component {
    /// The object that this is on.
    #[member(property = "gameObject")]
    pub fn game_object(&self) -> Link<GameObject> {
        Link::from_id(self.client().scene[ComponentId(self.this().target())].object.0)
    }

    /// The first `T` on the same object.
    #[member(method = "GetComponent")]
    pub fn get_component<T: Class>(&self) -> Option<Link<T>> {
        self.at(self.game_object()).get_component()
    }

    /// Its own enabled flag, whatever its object's state.
    #[member(property = "enabled")]
    pub fn is_enabled(&self) -> bool {
        self.client().scene[ComponentId(self.this().target())].enabled
    }

    /// Sets that flag. A behaviour's `on_enable` or `on_disable` runs before this returns.
    #[member(property = "enabled", reenters)]
    pub fn set_enabled(&mut self, enabled: bool) {
        let component = ComponentId(self.this().target());
        lifecycle::set_enabled(self.client_mut(), component, enabled);
    }
}
