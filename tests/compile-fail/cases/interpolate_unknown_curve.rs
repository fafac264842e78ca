use sanuki::prelude::*;

#[behaviour(sync = continuous)]
pub struct Door {
    #[synced(interpolate = liner)]
    angle: f32,
}

fn main() {}
