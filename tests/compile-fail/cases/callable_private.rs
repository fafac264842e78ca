use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable]
    fn open(&mut self) {}
}

fn main() {}
