use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[synced]
    twin: Link<Door>,
}

fn main() {}
