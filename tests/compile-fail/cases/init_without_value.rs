use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[init]
    pub speed: f32,
}

fn main() {}
