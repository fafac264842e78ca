use crate::prelude::*;
use crate::{Behaviour, Logger, Memory};

/// Constructs the world, and knows its logger, its memory, its instance, its globals and its factories.
///
/// Every world gets one, with its fields filled by wiring. A behaviour reaches it with `self.ts()`.
#[behaviour(extends = UdonBehaviour, sync = none)]
pub struct Root {
    #[inspector]
    logger: Option<Link<Logger>>,
    #[inspector]
    memory: Option<Link<Memory>>,
    #[inspector]
    instance: Option<Link<Instance>>,
    #[inspector]
    start_order: Vec<Link<Behaviour>>,
    #[inspector]
    global_names: Vec<String>,
    #[inspector]
    globals: Vec<Link<GameObject>>,
    #[inspector]
    factory_names: Vec<String>,
    #[inspector]
    factories: Vec<Link<GameObject>>,
    starting: bool,
}

#[methods]
impl Root {
    #[overrides]
    fn start(&mut self) {
        self.starting = true;
        // Each step is an event of its own, so that a fault in one does not cost the others theirs.
        for behaviour in self.start_order.clone() {
            self.at(behaviour).ts_offer_root(Some(self.this()));
            self.invoke(self.at(behaviour).callback(Behaviour::ts_construct_as_offered));
        }
        if let Some(instance) = self.instance
            && self.at(instance).is_constructed()
        {
            self.invoke(self.at(instance).callback(Instance::on_instance_start));
        }
        self.starting = false;
    }

    /// Whether the root is constructing the world, which every joiner's does.
    pub fn is_starting(&self) -> bool {
        self.starting
    }

    /// The world's logger.
    #[doc(alias = "Log")]
    pub fn logger(&self) -> Option<Link<Logger>> {
        self.logger
    }

    /// The world's memory.
    pub fn memory(&self) -> Option<Link<Memory>> {
        self.memory
    }

    /// The world's instance.
    pub fn instance(&self) -> Option<Link<Instance>> {
        self.instance
    }

    /// The object that `world.toml` makes a global with this name.
    pub fn global_object(&self, name: &str) -> Option<Link<GameObject>> {
        let position = self.global_names.iter().position(|global| global == name)?;
        Some(self.globals[position])
    }

    /// Whether the world has a factory with this name.
    pub fn has_factory(&self, name: &str) -> bool {
        self.factory_names.iter().any(|factory| factory == name)
    }

    /// Copies the template of the factory with this name, on this client only; puts the copy under
    /// `parent`; activates it; and constructs its behaviours. An unknown name is a fault.
    pub fn create(&mut self, name: &str, parent: Option<Link<Transform>>) -> Link<GameObject> {
        let Some(position) = self.factory_names.iter().position(|factory| factory == name) else {
            panic!(
                "there is no factory `{name}`; the world has: {}",
                self.factory_names.join(", ")
            );
        };
        let product = self.instantiate(self.factories[position]);
        self.at(self.at(product).transform()).set_parent(parent, false);
        self.at(product).set_active(true);
        for behaviour in self.at(product).get_components_in_children::<Behaviour>(true) {
            self.at(behaviour).ts_construct(Some(self.this()));
        }
        product
    }
}

/// The one behaviour that stands for the world as a whole. Extend it, and it is placed and
/// constructed after everything else, with no entry in `world.toml`.
#[behaviour(sync = none)]
pub struct Instance;

#[methods]
impl Instance {
    /// Runs once, when the root has constructed everything.
    #[hook]
    fn on_instance_start(&mut self) {}

    /// Whether the local player is in charge. By default the master is.
    #[hook]
    pub fn is_ts_master(&self) -> bool {
        self.is_master()
    }
}
