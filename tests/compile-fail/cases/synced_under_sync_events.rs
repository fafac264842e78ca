use sanuki::prelude::*;

#[behaviour(sync = events)]
pub struct Door {
    #[synced]
    open: bool,
}

fn main() {}
