use crate::{external, lifecycle};
use sanuki_core::{Class, Link, ObjectId};

/// An object of the scene. Ownership and the active flag belong to objects, not to behaviours.
#[external(name = "UnityEngine.GameObject", kind = object)]
pub struct GameObject;

pub(crate) fn object_id(object: Link<GameObject>) -> ObjectId {
    ObjectId(object.target())
}

#[external]
impl GameObject {
    /// The last part of its path.
    #[member(property = "name")]
    pub fn name(&self) -> String {
        self.client().scene[object_id(self.this())].name.to_string()
    }

    /// Its own active flag.
    #[member(property = "activeSelf")]
    pub fn active_self(&self) -> bool {
        self.client().scene[object_id(self.this())].active_self
    }

    /// Whether it and all its ancestors are active.
    #[member(property = "activeInHierarchy")]
    pub fn active_in_hierarchy(&self) -> bool {
        self.client().scene[object_id(self.this())].active
    }

    /// Sets its own flag, on this client only. `on_enable` and `on_disable` run before this returns.
    #[member(method = "SetActive", reenters)]
    pub fn set_active(&mut self, active: bool) {
        let object = object_id(self.this());
        lifecycle::set_active(self.client_mut(), object, active);
    }

    /// The first `T` on it.
    #[member(method = "GetComponent")]
    pub fn get_component<T: Class>(&self) -> Option<Link<T>> {
        self.client().scene.find_on(object_id(self.this()))
    }
}
