use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable(rate = "fast")]
    pub fn open(&mut self) {}
}

fn main() {}
