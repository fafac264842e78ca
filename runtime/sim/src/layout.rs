//! What the backend needs to know of a world's behaviours, worked out once.

use sanuki_core::tables::{ClassId, SyncMode};
use sanuki_core::{ClassInfo, ComponentId, ObjectId, Scene};
use std::collections::BTreeMap;

macro_rules! broadcasts {
    ($($variant:ident $hook:literal,)*) => {
        /// An engine event that goes to every behaviour. Only those that override it are called.
        #[derive(Clone, Copy)]
        pub(crate) enum Broadcast {
            $($variant,)*
        }

        const HOOKS: &[&str] = &[$($hook,)*];
    };
}

broadcasts! {
    FixedUpdate "fixed_update",
    Update "update",
    LateUpdate "late_update",
    PostLateUpdate "post_late_update",
    PlayerJoined "on_player_joined",
    PlayerLeft "on_player_left",
    SuspendChanged "on_player_suspend_changed",
    MasterTransferred "on_master_transferred",
}

impl Broadcast {
    pub(crate) const EVERY_FRAME: [Self; 4] =
        [Self::FixedUpdate, Self::Update, Self::LateUpdate, Self::PostLateUpdate];
}

/// The behaviours that listen for each [`Broadcast`].
#[derive(Clone, Default)]
pub(crate) struct Listeners([Vec<ComponentId>; HOOKS.len()]);

impl Listeners {
    #[inline]
    pub(crate) fn of(&self, broadcast: Broadcast) -> &[ComponentId] {
        &self.0[broadcast as usize]
    }
}

pub(crate) struct Layout {
    pub(crate) listeners: Listeners,
    /// The objects that have synced fields, in order.
    pub(crate) synced: Vec<ObjectId>,
    /// Those of them on which nothing is manual, in order.
    pub(crate) continuous: Vec<ObjectId>,
}

impl Layout {
    pub(crate) fn new(scene: &Scene) -> Self {
        let mut listeners = Listeners::default();
        let mut overridden = BTreeMap::<ClassId, Vec<usize>>::new();
        let mut modes = Vec::new();
        for component in scene.components() {
            let (class, object) = (scene[component].class, scene[component].object);
            let hooks = overridden.entry(class.id()).or_insert_with(|| overridden_hooks(class));
            hooks.iter().for_each(|&hook| listeners.0[hook].push(component));
            if !class.synced_fields().is_empty() {
                modes.push((object, class.table().sync == SyncMode::Continuous));
            }
        }
        // Sorting puts an object's manual behaviours first, and they decide.
        modes.sort_unstable();
        modes.dedup_by_key(|(object, _)| *object);
        Self {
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

fn overridden_hooks(class: &ClassInfo) -> Vec<usize> {
    (0..HOOKS.len()).filter(|&hook| class.overrides(HOOKS[hook])).collect()
}
