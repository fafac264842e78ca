use sanuki::prelude::*;

#[behaviour(sync = continuous)]
pub struct Door {
    #[synced(interpolate = linear)]
    label: String,
}

fn main() {}
