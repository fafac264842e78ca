use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[synced(interpolate = linear)]
    angle: f32,
}

fn main() {}
