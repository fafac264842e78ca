use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[overrides]
    #[network_callable]
    pub fn interact(&mut self) {}
}

fn main() {}
