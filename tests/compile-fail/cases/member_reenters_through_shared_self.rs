use sanuki::prelude::*;

#[external(name = "UnityEngine.Light")]
pub struct Light;

#[external]
impl Light {
    #[member(method = "Reset", reenters)]
    pub fn reset(&self);
}

fn main() {}
