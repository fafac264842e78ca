use sanuki::prelude::*;

#[behaviour(sync = none)]
pub struct Door {
    #[synced]
    open: bool,
}

fn main() {}
