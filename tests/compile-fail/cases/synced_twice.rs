use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[synced]
    #[synced]
    open: bool,
}

fn main() {}
