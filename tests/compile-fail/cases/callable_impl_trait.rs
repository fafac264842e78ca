use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable]
    pub fn open(&mut self, _key: impl Into<i32>) {}
}

fn main() {}
