use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[overrides]
    fn ts_strat(&mut self) {}
}

fn main() {}
