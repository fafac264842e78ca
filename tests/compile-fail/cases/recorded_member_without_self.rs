use sanuki::prelude::*;

#[external(name = "UnityEngine.Light")]
pub struct Light;

#[external]
impl Light {
    #[member(method = "Reset")]
    pub fn reset();
}

fn main() {}
