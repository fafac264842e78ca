use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable(rate = 0.5)]
    pub fn open(&mut self) {}
}

fn main() {}
