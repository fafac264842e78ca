use crate::{TsUdonBehaviour, UdonBehaviour, external};
use rand_xoshiro::rand_core::Rng;

/// Unity's random numbers. Each client has its own stream, drawn from the run's seed.
#[external(extension = Random)]
impl UdonBehaviour {
    /// A number from 0 to 1, both included.
    #[member(static_of = "UnityEngine.Random", property = "value")]
    pub fn random_value(&mut self) -> f32 {
        const STEPS: u32 = (1 << 23) - 1;
        (self.client_mut().device.random.next_u32() & STEPS) as f32 / STEPS as f32
    }

    /// A whole number from `from` towards `to`, which is left out unless the two are equal.
    #[member(static_of = "UnityEngine.Random", method = "Range")]
    pub fn random_range(&mut self, from: i32, to: i32) -> i32 {
        let share = i128::from(self.client_mut().device.random.next_u32());
        (i128::from(from) + (i128::from(to) - i128::from(from)) * share / (1 << 32)) as i32
    }

    /// A number from `from` to `to`, both included.
    #[member(static_of = "UnityEngine.Random", method = "Range")]
    pub fn random_range_f32(&mut self, from: f32, to: f32) -> f32 {
        from + (to - from) * self.random_value()
    }
}
