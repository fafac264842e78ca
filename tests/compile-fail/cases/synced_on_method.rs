use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[synced]
    pub fn open(&mut self) {}
}

fn main() {}
