use sanuki::prelude::*;

#[behaviour(extends = Timer)]
pub struct Door;

#[methods]
impl Door {
    pub fn stop_timer(&mut self) {}
}

fn main() {}
