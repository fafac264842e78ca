use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    pub timers: Vec<Link<Timer>>,
}

fn main() {}
