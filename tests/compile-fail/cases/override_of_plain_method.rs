use sanuki::prelude::*;

#[behaviour(extends = Timer)]
pub struct Door;

#[methods]
impl Door {
    #[overrides]
    fn stop_timer(&mut self) {}
}

fn main() {}
