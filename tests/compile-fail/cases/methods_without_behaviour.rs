use sanuki::prelude::*;

pub struct Door;

#[methods]
impl Door {
    pub fn open(&mut self) {}
}

fn main() {}
