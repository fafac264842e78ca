use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    #[synced]
    timer: Link<Timer>,
}

fn main() {}
