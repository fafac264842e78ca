use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable]
    pub fn open() {}
}

fn main() {}
