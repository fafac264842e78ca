use sanuki::prelude::*;

#[external(name = "UnityEngine.Light")]
pub struct Light;

#[external]
impl Light {
    #[member(method = "Reset", property = "range")]
    pub fn reset(&mut self);
}

fn main() {}
