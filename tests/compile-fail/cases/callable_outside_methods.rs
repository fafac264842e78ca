use sanuki::prelude::*;

#[behaviour]
pub struct Door;

impl Door {
    #[network_callable]
    pub fn open(&mut self) {}
}

fn main() {}
