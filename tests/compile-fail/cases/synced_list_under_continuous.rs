use sanuki::prelude::*;

#[behaviour(sync = continuous)]
pub struct Door {
    #[synced]
    angles: Vec<f32>,
}

fn main() {}
