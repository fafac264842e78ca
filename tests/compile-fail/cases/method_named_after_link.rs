use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    timer: Link<Timer>,
}

#[methods]
impl Door {
    pub fn timer(&self) {}
}

fn main() {}
