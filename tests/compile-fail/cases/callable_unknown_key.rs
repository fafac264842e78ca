use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable(rates = 2)]
    pub fn open(&mut self) {}
}

fn main() {}
