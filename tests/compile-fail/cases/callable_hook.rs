use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[hook]
    #[network_callable]
    pub fn open(&mut self) {}
}

fn main() {}
