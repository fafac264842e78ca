use sanuki::prelude::*;

#[behaviour(sync = none)]
pub struct Door;

#[methods]
impl Door {
    #[network_callable]
    pub fn open(&mut self) {}
}

fn main() {}
