use crate::{Chooser, Point, Profile, Seeded};

/// How to run a [`Sim`](crate::Sim).
pub struct Options {
    pub(crate) seed: Option<u64>,
    pub(crate) chooser: Box<dyn Chooser>,
    pub(crate) profile: Profile,
    pub(crate) keeps_trace: bool,
    pub(crate) is_detailed: bool,
    pub(crate) tolerates_faults: bool,
    pub(crate) instance_owner: Option<String>,
}

impl Options {
    /// The typical profile, with every choice drawn from `seed`.
    pub fn seed(seed: u64) -> Self {
        Self { seed: Some(seed), ..Self::chooser(Seeded::new(seed)) }
    }

    /// The typical profile, with the plain option at every choice: the shortest waits and no mishaps.
    pub fn plain() -> Self {
        Self::chooser(|_, _| 0)
    }

    /// The typical profile, with every choice left to `chooser`.
    pub fn chooser(chooser: impl Chooser + 'static) -> Self {
        Self {
            seed: None,
            chooser: Box::new(chooser),
            profile: Profile::typical(),
            keeps_trace: true,
            is_detailed: false,
            tolerates_faults: false,
            instance_owner: None,
        }
    }

    /// Uses another profile.
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Always takes `option` at one point, or the last option if there are fewer.
    pub fn pin(self, point: Point, option: u64) -> Self {
        let mut others = self.chooser;
        Self {
            chooser: Box::new(
                move |at, options| if at == point { option } else { others.pick(at, options) },
            ),
            ..self
        }
    }

    /// Keeps no trace, which a long run has no room for.
    pub fn without_trace(self) -> Self {
        Self { keeps_trace: false, is_detailed: false, ..self }
    }

    /// Also traces each request, with its line, and each change of a field, as a
    /// [report](crate::Sim::report) shows them. It reads every field after every frame, so it is slow.
    pub fn detailed(self) -> Self {
        Self { keeps_trace: true, is_detailed: true, ..self }
    }

    /// Goes on after a fault, as VRChat does. Otherwise the first one panics, and so fails the test.
    pub fn tolerate_faults(self) -> Self {
        Self { tolerates_faults: true, ..self }
    }

    /// Makes the instance belong to the player with this name. A public instance has no owner.
    pub fn instance_owner(self, name: &str) -> Self {
        Self { instance_owner: Some(name.to_owned()), ..self }
    }
}
