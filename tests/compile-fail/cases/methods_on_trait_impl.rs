use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Drop for Door {
    fn drop(&mut self) {}
}

fn main() {}
