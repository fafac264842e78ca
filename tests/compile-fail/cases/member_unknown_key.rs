use sanuki::prelude::*;

#[external(name = "UnityEngine.Light")]
pub struct Light;

#[external]
impl Light {
    #[member(propery = "range")]
    pub fn range(&self) -> f32;
}

fn main() {}
