//! Checks that need a class's ancestors. A macro cannot see into other crates, so these run in
//! constants.

use sanuki_schema::{Inherited, SyncMode};

/// What a `#[methods]` block means for subclasses.
#[derive(Clone, Copy)]
pub struct Members {
    /// Sorted hashes of the hooks' names.
    pub hooks: &'static [u64],
    /// Sorted hashes of the names of the other methods that a subclass can call.
    pub methods: &'static [u64],
    /// Whether any method is network callable.
    pub has_callables: bool,
}

impl Members {
    /// A class without methods.
    pub const NONE: Self = Self { hooks: &[], methods: &[], has_callables: false };
}

/// The members of a class and of its ancestors.
pub struct Ancestry {
    members: Members,
    sync: Inherited,
    base: Option<&'static Ancestry>,
}

impl Ancestry {
    pub(crate) const NONE: Self =
        Self { members: Members::NONE, sync: Inherited::NOTHING, base: None };

    /// The ancestry of a subclass.
    pub const fn extend(
        &'static self,
        members: Members,
        mode: SyncMode,
        has_synced_fields: bool,
    ) -> Self {
        Self {
            members,
            sync: self.sync.with(mode, has_synced_fields, members.has_callables),
            base: Some(self),
        }
    }

    /// Fails the build if a subclass cannot use `mode`.
    #[track_caller]
    pub const fn allow_mode(&self, mode: SyncMode) {
        if let Some(conflict) = self.sync.conflict(mode) {
            panic!("{}", conflict);
        }
    }

    /// Fails the build if a subclass's method with this name would hide an inherited one.
    #[track_caller]
    pub const fn allow_name(&self, name: u64) {
        let mut level = self;
        while let Some(base) = level.base {
            if contains(level.members.hooks, name) {
                panic!("{}", sanuki_schema::HIDES_HOOK);
            }
            if contains(level.members.methods, name) {
                panic!("{}", sanuki_schema::HIDES_METHOD);
            }
            level = base;
        }
    }
}

const fn contains(mut sorted: &[u64], name: u64) -> bool {
    while let [first, rest @ ..] = sorted {
        if *first >= name {
            return *first == name;
        }
        sorted = rest;
    }
    false
}
