use sanuki::prelude::*;

#[derive(Clone, Default)]
pub struct Key;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable]
    pub fn open(&mut self, _key: Key) {}

    pub fn ask(&mut self) {
        self.send(Target::All, Self::open, (Key,));
    }
}

fn main() {}
