use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    fn ts_start(&mut self) {}
}

fn main() {}
