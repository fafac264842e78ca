use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    pub fn open(&mut self) {
        self.call_after(500, || {});
    }
}

fn main() {}
