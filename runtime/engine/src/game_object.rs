use crate::{Transform, external, lifecycle};
use sanuki_core::{Class, Link, ObjectId};

/// An object of the scene. Ownership and the active flag belong to objects, not to behaviours.
#[external(name = "UnityEngine.GameObject", kind = object)]
pub struct GameObject;

#[track_caller]
pub(crate) fn object_id<C: Class>(object: Link<C>) -> ObjectId {
    ObjectId(object.target())
}

#[external]
impl GameObject {
    /// The last part of its path.
    #[member(property = "name")]
    pub fn name(&self) -> String {
        self.client().scene[object_id(self.this())].name.to_string()
    }

    /// Renames it, on this client only.
    #[member(property = "name")]
    pub fn set_name(&mut self, name: &str) {
        let object = object_id(self.this());
        self.client_mut().scene[object].name = name.into();
    }

    /// Its place in the scene.
    #[member(property = "transform")]
    pub fn transform(&self) -> Link<Transform> {
        Link::from_id(self.this().target())
    }

    /// Its layer.
    #[member(property = "layer")]
    pub fn layer(&self) -> i32 {
        self.client().scene[object_id(self.this())].layer.into()
    }

    /// Moves it to a layer from 0 to 31.
    #[member(property = "layer")]
    pub fn set_layer(&mut self, layer: i32) {
        assert!((0..32).contains(&layer), "a layer is from 0 to 31, not {layer}");
        let object = object_id(self.this());
        self.client_mut().scene[object].layer = layer as u8;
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

    /// Every `T` on it.
    #[member(method = "GetComponents")]
    pub fn get_components<T: Class>(&self) -> Vec<Link<T>> {
        self.client().scene.all_on(object_id(self.this())).collect()
    }

    /// The first `T` on it or below it, depth first.
    #[member(method = "GetComponentInChildren")]
    pub fn get_component_in_children<T: Class>(&self, include_inactive: bool) -> Option<Link<T>> {
        self.get_components_in_children(include_inactive).first().copied()
    }

    /// Every such `T`. The object itself is searched even if it is inactive.
    #[member(method = "GetComponentsInChildren")]
    pub fn get_components_in_children<T: Class>(&self, include_inactive: bool) -> Vec<Link<T>> {
        let (scene, top) = (&self.client().scene, object_id(self.this()));
        let searched = scene
            .subtree(top)
            .into_iter()
            .filter(|&object| include_inactive || object == top || scene[object].active);
        searched.flat_map(|object| scene.all_on(object)).collect()
    }

    /// The first `T` on it or above it.
    #[member(method = "GetComponentInParent")]
    pub fn get_component_in_parent<T: Class>(&self, include_inactive: bool) -> Option<Link<T>> {
        let scene = &self.client().scene;
        let mut searched = scene
            .ancestry(object_id(self.this()))
            .filter(|&object| include_inactive || scene[object].active);
        searched.find_map(|object| scene.find_on(object))
    }
}
