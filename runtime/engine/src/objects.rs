use crate::game_object::object_id;
use crate::{GameObject, TsUdonBehaviour, UdonBehaviour, external, lifecycle};
use sanuki_core::{Class, Link, ObjectId, PlayerId, Request, Scene};

/// Finding, making and destroying objects. All of it happens on this client only.
#[external(extension = Objects)]
impl UdonBehaviour {
    /// Whether a link may be opened: it is set, and its target has not left or been destroyed. A
    /// leaving player is valid until `on_player_left` returns.
    #[member(static_of = "VRC.SDKBase.Utilities", method = "IsValid")]
    pub fn is_valid<T: Class>(&self, link: Link<T>) -> bool {
        let client = self.client();
        match client.scene.object_of(link) {
            Some(object) => !client.scene[object].destroyed,
            None if T::NAME != crate::PlayerApi::NAME
                && T::KIND == sanuki_core::tables::ClassKind::Handle =>
            {
                link.id().is_some()
            }
            None => link.id().is_some_and(|id| client.session.member(PlayerId(id)).is_some()),
        }
    }

    /// An active object whose path ends with `path`, or is `path` if that begins with `/`.
    #[member(static_of = "UnityEngine.GameObject", method = "Find")]
    pub fn find_object(&self, path: &str) -> Option<Link<GameObject>> {
        let scene = &self.client().scene;
        scene
            .objects()
            .find(|&object| scene[object].active && has_path(scene, object, path))
            .map(|object| Link::from_id(object.0))
    }

    /// Copies an object and all below it, with no parent. The copy is on no network: its events and
    /// synced fields stay here, its `#[wire_pool]` fields are unset, and nothing constructs it.
    #[member(static_of = "UnityEngine.Object", method = "Instantiate", reenters)]
    pub fn instantiate(&mut self, original: Link<GameObject>) -> Link<GameObject> {
        let original = ObjectId(self.client().scene.target(original));
        let copies = self.client_mut().copy_subtree(original);
        lifecycle::follow_switches(self.client_mut(), &copies);
        Link::from_id(copies[0].0)
    }

    /// Destroys an object and all below it, at the end of the frame.
    #[member(static_of = "UnityEngine.Object", method = "Destroy")]
    pub fn destroy(&mut self, object: Link<GameObject>) {
        if object.is_set() {
            self.client_mut().request(Request::Destroy(object_id(object)));
        }
    }
}

fn has_path(scene: &Scene, object: ObjectId, path: &str) -> bool {
    let mut names = scene.ancestry(object).map(|object| &*scene[object].name);
    // A leading `/` leaves an empty name, which matches the lack of a parent.
    path.rsplit('/').all(|name| names.next().unwrap_or_default() == name)
}
