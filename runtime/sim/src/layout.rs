//! What the backend needs to know of a world's components, worked out once.

use sanuki_core::tables::SyncMode;
use sanuki_core::{ClassInfo, Component, ComponentId, ObjectId, Scene};
use sanuki_engine::{Collider, PlayerObject};

macro_rules! callbacks {
    ($($variant:ident $hook:literal,)*) => {
        /// An engine event that goes to every behaviour. Only those that override it are called.
        #[derive(Clone, Copy)]
        pub(crate) enum Broadcast {
            $($variant,)*
        }

        const HOOKS: &[&str] = &[$($hook,)*];
    };
}

callbacks! {
    Enable "on_enable",
    Start "start",
    FixedUpdate "fixed_update",
    Update "update",
    LateUpdate "late_update",
    PostLateUpdate "post_late_update",
    PlayerJoined "on_player_joined",
    PlayerLeft "on_player_left",
    PlayerRestored "on_player_restored",
    PlayerDataUpdated "on_player_data_updated",
    SuspendChanged "on_player_suspend_changed",
    MasterTransferred "on_master_transferred",
}

impl Broadcast {
    pub(crate) const EVERY_FRAME: [Self; 4] =
        [Self::FixedUpdate, Self::Update, Self::LateUpdate, Self::PostLateUpdate];
}

/// The components that the backend has to visit, by reason.
#[derive(Clone, Default)]
pub(crate) struct Listeners {
    by_broadcast: [Vec<ComponentId>; HOOKS.len()],
    pub(crate) colliders: Vec<ComponentId>,
    /// How many of the scene's components have been looked at.
    known: usize,
}

impl Listeners {
    #[inline]
    pub(crate) fn of(&self, broadcast: Broadcast) -> &[ComponentId] {
        &self.by_broadcast[broadcast as usize]
    }

    /// Adds the components that are new to the scene.
    pub(crate) fn catch_up(&mut self, scene: &Scene, interests: &Interests) {
        for id in (self.known..scene.components().len()).map(|id| ComponentId(id as u32)) {
            let overridden = interests.0[scene[id].class.id().0];
            self.by_broadcast
                .iter_mut()
                .zip(overridden)
                .filter(|(_, wanted)| *wanted)
                .for_each(|(list, _)| list.push(id));
            self.colliders.extend(scene[id].class.extends::<Collider>().then_some(id));
            self.known += 1;
        }
    }

    pub(crate) fn forget_destroyed(&mut self, scene: &Scene) {
        for list in self.by_broadcast.iter_mut().chain([&mut self.colliders]) {
            list.retain(|&id| !scene[scene[id].object].destroyed);
        }
    }
}

/// Which hooks each class overrides, by class id. Whatever is made while running is a copy of
/// something in the scene, so only the scene's classes are filled in.
pub(crate) struct Interests(Vec<[bool; HOOKS.len()]>);

impl Interests {
    fn new(scene: &Scene) -> Self {
        let mut classes: Vec<&ClassInfo> = scene.components().map(|id| scene[id].class).collect();
        classes.sort_unstable_by_key(|class| class.id());
        classes.dedup_by_key(|class| class.id());
        let mut interests = vec![[false; HOOKS.len()]; sanuki_core::schema().classes.len()];
        for class in classes {
            interests[class.id().0] = std::array::from_fn(|hook| class.overrides(HOOKS[hook]));
        }
        Self(interests)
    }

    #[inline]
    pub(crate) fn wants(&self, component: &Component, broadcast: Broadcast) -> bool {
        self.0[component.class.id().0][broadcast as usize]
    }
}

pub(crate) struct Layout {
    pub(crate) interests: Interests,
    pub(crate) listeners: Listeners,
    /// The objects that have synced fields, in order.
    pub(crate) synced: Vec<ObjectId>,
    /// Those of them on which nothing is manual, in order.
    pub(crate) continuous: Vec<ObjectId>,
    /// Whether anything waits for players' saved data or objects.
    pub(crate) persists: bool,
}

impl Layout {
    pub(crate) fn new(scene: &Scene) -> Self {
        let (interests, mut listeners) = (Interests::new(scene), Listeners::default());
        listeners.catch_up(scene, &interests);

        let synced = scene
            .components()
            .map(|id| &scene[id])
            .filter(|component| !component.class.synced_fields().is_empty());
        let mut modes: Vec<_> = synced
            .map(|component| {
                (component.object, component.class.table().sync == SyncMode::Continuous)
            })
            .collect();
        // Sorting puts an object's manual behaviours first, and they decide.
        modes.sort_unstable();
        modes.dedup_by_key(|(object, _)| *object);
        let listens = [Broadcast::PlayerRestored, Broadcast::PlayerDataUpdated]
            .map(|hook| !listeners.of(hook).is_empty());
        Self {
            persists: listens.contains(&true)
                || scene.components().any(|id| scene[id].class.extends::<PlayerObject>()),
            interests,
            listeners,
            synced: modes.iter().map(|(object, _)| *object).collect(),
            continuous: modes
                .iter()
                .filter(|(_, continuous)| *continuous)
                .map(|(object, _)| *object)
                .collect(),
        }
    }

    pub(crate) fn is_continuous(&self, object: ObjectId) -> bool {
        self.continuous.binary_search(&object).is_ok()
    }

    pub(crate) fn is_manual(&self, object: ObjectId) -> bool {
        self.synced.binary_search(&object).is_ok() && !self.is_continuous(object)
    }
}
