use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[init("fast")]
    pub speed: f32,
}

fn main() {}
