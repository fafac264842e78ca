use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[protected]
    pub fn open(&mut self) {}
}

fn main() {}
