use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    pub fn swing(&mut self) {}

    pub fn open(&mut self) {
        self.send(Target::All, Self::swing, ());
    }
}

fn main() {}
