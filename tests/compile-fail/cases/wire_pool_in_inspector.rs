use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    #[inspector]
    timer: Link<Timer>,
}

fn main() {}
