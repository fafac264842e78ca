use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[synced(on_chnage = show)]
    open: bool,
}

fn main() {}
