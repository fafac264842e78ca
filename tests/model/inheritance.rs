use sanuki::prelude::*;
use sanuki_tests::{Animal, stage};

#[behaviour(extends = Animal)]
struct Dog {
    #[synced]
    tricks: i32,
}

#[methods]
impl Dog {
    #[overrides]
    fn appetite(&self) -> i32 {
        self.base().appetite() + 10
    }

    #[overrides]
    fn on_fed(&mut self, meals: i32) {
        self.debug_log(format!("dog {meals}"));
        self.base().on_fed(meals);
        self.tricks += self.trick_bonus();
    }

    #[hook]
    fn trick_bonus(&self) -> i32 {
        1
    }

    fn fast(&mut self) {
        self.starve();
    }
}

#[behaviour(extends = Dog)]
struct Puppy;

#[methods]
impl Puppy {
    #[overrides]
    fn appetite(&self) -> i32 {
        self.base().appetite() * 2
    }

    #[overrides]
    fn trick_bonus(&self) -> i32 {
        5
    }

    /// A base's method still sees this class's overrides, however it is reached.
    fn feed_as_dog(&mut self) {
        self.base().feed();
    }
}

#[behaviour(extends = Puppy)]
struct Runt;

#[test]
fn an_override_replaces_a_hook_from_another_crate_and_can_call_it() {
    let (mut sim, dog, [ann]) = stage::<Dog, 1>(Options::plain());
    sim.call(ann, dog, |dog| dog.feed());
    assert_eq!(sim.read(ann, dog).meals(), 11);
    assert_eq!(sim.logs(ann), ["dog 11", "animal 11"]);
}

#[test]
fn each_level_calls_the_one_above_it() {
    let (mut sim, puppy, [ann]) = stage::<Puppy, 1>(Options::plain());
    sim.call(ann, puppy, |puppy| puppy.feed_as_dog());
    assert_eq!(sim.read(ann, puppy).meals(), 22);
    assert_eq!(sim.read(ann, puppy.upcast::<Dog>()).tricks, 5);
}

#[test]
fn a_class_without_methods_inherits_everything() {
    let (mut sim, runt, [ann]) = stage::<Runt, 1>(Options::plain());
    sim.call(ann, runt.upcast::<Animal>(), |animal| animal.feed());
    assert_eq!(sim.read(ann, runt).meals(), 22);
    assert_eq!(sim.read(ann, runt).name(), "animal");
    assert_eq!(sim.read(ann, runt).type_name(), "Runt");
}

#[test]
fn a_subclass_can_call_protected_methods() {
    let (mut sim, dog, [ann]) = stage::<Dog, 1>(Options::plain());
    sim.call(ann, dog, |dog| dog.feed());
    sim.call(ann, dog, |dog| dog.fast());
    assert_eq!(sim.read(ann, dog).meals(), 0);
}

#[test]
fn inherited_fields_and_callables_use_the_network() {
    let (mut sim, dog, [ann, bo]) = stage::<Dog, 2>(Options::plain());
    sim.call(bo, dog, |dog| dog.send(Target::Owner, Animal::feed, ()));
    sim.settle();
    sim.call(ann, dog, |dog| dog.request_serialization());
    sim.settle();
    assert_eq!((sim.read(bo, dog).meals(), sim.read(bo, dog).tricks), (11, 1));
}

mod elsewhere {
    use sanuki::prelude::*;

    #[behaviour]
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Switch {
        #[cfg(test)]
        #[synced]
        pub on: bool,
        #[cfg(not(test))]
        #[synced]
        pub missing: Missing,
        #[cfg_attr(test, init(7))]
        pub r#type: i32,
    }
}

#[methods]
impl elsewhere::Switch {
    #[cfg(not(test))]
    pub fn flip(&mut self, _: Missing) {}

    #[cfg(test)]
    #[cfg_attr(test, network_callable)]
    pub fn flip(&mut self) {
        self.on = !self.on;
    }

    pub fn r#match<T: ToString, const N: usize>(
        &self,
        (first, _): (T, T),
        mut tail: impl Iterator<Item = char>,
    ) -> String {
        first.to_string().repeat(N) + &tail.next().unwrap().to_string()
    }
}

#[test]
fn cfg_raw_names_generics_and_blocks_in_other_modules_work() {
    let (mut sim, switch, [ann, bo]) = stage::<elsewhere::Switch, 2>(Options::plain());
    sim.call(ann, switch, |switch| switch.send(Target::Others, elsewhere::Switch::flip, ()));
    sim.settle();
    assert!(sim.read(bo, switch).on);
    assert_eq!(sim.read(bo, switch).r#type, 7);
    assert_eq!(sim.read(bo, switch).r#match::<_, 2>((1, 2), "x".chars()), "11x");
}
