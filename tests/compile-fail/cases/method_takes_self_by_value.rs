use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    pub fn open(self) {}
}

fn main() {}
