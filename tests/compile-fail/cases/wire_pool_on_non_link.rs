use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    pub timer: Timer,
}

fn main() {}
