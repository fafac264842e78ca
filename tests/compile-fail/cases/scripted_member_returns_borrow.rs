use sanuki::prelude::*;

#[external(name = "UnityEngine.Light")]
pub struct Light;

#[external]
impl Light {
    #[member(property = "tag")]
    pub fn tag(&self) -> &str;
}

fn main() {}
