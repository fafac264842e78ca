//! Helpers for the suites, and a class for them to extend from another crate.

use sanuki::prelude::*;

/// A world with one `C`, and the link to it.
pub fn world_of<C: sanuki::Class>() -> (World, Link<C>) {
    let world = World::of::<C>().unwrap();
    let link = world.find(C::NAME);
    (world, link)
}

/// Joins `N` players, named Ann, Bo, Cy and so on, and lets the world settle.
pub fn seat<const N: usize>(sim: &mut Sim) -> [Player; N] {
    let players = std::array::from_fn(|number| sim.join(["Ann", "Bo", "Cy", "Di", "Ed"][number]));
    sim.settle();
    players
}

/// `N` players around one `C`, with the log of their joining cleared.
pub fn stage<C: sanuki::Class, const N: usize>(options: Options) -> (Sim, Link<C>, [Player; N]) {
    let (world, link) = world_of::<C>();
    let mut sim = Sim::with(&world, options);
    let players = seat(&mut sim);
    sim.take_logs();
    (sim, link, players)
}

/// The plain network, then thirty typical ones. A failing test's output ends with the culprit.
pub fn networks() -> impl Iterator<Item = Options> {
    let seeded = (0..30).inspect(|seed| println!("seed {seed}")).map(Options::seed);
    std::iter::once(Options::plain()).chain(seeded)
}

/// Part of a `world.toml`, with one of TSMP's six packed components, and all that it needs, on `It`.
pub fn tsmp_scene(component: usize, glides: bool) -> String {
    let (class, settings) = [
        ("TransformSync", ""),
        ("HumanoidPoseSync", ""),
        ("BlendShapesSync", "blend_shape_indices = [0, 1]"),
        (
            "AnimatorSync",
            "parameter_names = ['A', 'B']\nparameter_types = ['Float', 'Bool']\nlayer_indices = [0]",
        ),
        ("TimelineSync", ""),
        ("AvatarPoseSync", "avatar_prefab = 'Doll'\nmax_players = 2"),
    ][component % 6];
    let mode = if glides { "Continuous" } else { "Discrete" };
    format!(
        "[objects.It]
        Rigidbody = {{}}
        Animator = {{ bones = ['It/Hips', 'It/Hips/Leg'] }}
        SkinnedMeshRenderer = {{ blend_shapes = [0, 50] }}
        PlayableDirector = {{ duration = 10, wrap_mode = 'Loop' }}
        [objects.It.{class}]
        receive_interpolation = '{mode}'
        {settings}
        [objects.'It/Hips/Leg']
        [objects.'Doll/Head']
        [objects.Doll.AvatarRig]
        points = ['Doll/Head']"
    )
}

/// A base class with one of everything that can be inherited.
#[behaviour]
pub struct Animal {
    #[synced]
    meals: i32,
    #[inspector]
    #[init("animal".to_string())]
    name: String,
}

#[methods]
impl Animal {
    /// Emitted after each meal.
    pub const FED: Event<Animal> = Event::new("Fed");

    /// Eats as much as `appetite` says.
    #[network_callable]
    pub fn feed(&mut self) {
        self.meals += self.appetite();
        self.on_fed(self.meals);
        self.emit(Self::FED);
    }

    /// Everything eaten so far.
    pub fn meals(&self) -> i32 {
        self.meals
    }

    /// The name from the inspector.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How much one meal is.
    #[hook]
    fn appetite(&self) -> i32 {
        1
    }

    /// Runs after each meal.
    #[hook]
    fn on_fed(&mut self, meals: i32) {
        self.debug_log(format!("animal {meals}"));
    }

    /// Forgets the meals.
    #[protected]
    fn starve(&mut self) {
        self.meals = 0;
    }
}

/// The Rust examples in the manual run as this crate's doc tests.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident $path:literal)*) => {$(
            #[doc = include_str!(concat!("../../", $path))]
            struct $name;
        )*};
    }

    pages! {
        Readme "README.md"
        Tutorial "docs/tutorial.md"
        Attributes "docs/attributes.md"
        Worlds "docs/worlds.md"
        Testing "docs/testing.md"
        Explore "docs/explore.md"
        Engine "docs/engine.md"
        Externals "docs/externals.md"
        TsmpBehaviours "docs/tsmp/behaviours.md"
        TsmpStreaming "docs/tsmp/streaming.md"
        Behaviour "docs/builtins/behaviour.md"
        Logger "docs/builtins/logger.md"
        Root "docs/builtins/root.md"
        Process "docs/builtins/process.md"
        Timer "docs/builtins/timer.md"
        PlayerTracker "docs/builtins/player-tracker.md"
        ReadyCheck "docs/builtins/ready-check.md"
        Replica "docs/builtins/replica.md"
        AutoTracker "docs/builtins/auto-tracker.md"
        Transferer "docs/builtins/transferer.md"
        StateManager "docs/builtins/state-manager.md"
        Memory "docs/builtins/memory.md"
        Session "docs/builtins/session.md"
    }
}
