use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable]
    pub fn open(&mut self, _key: &str) {}

    pub fn ask(&mut self) {
        self.send(Target::All, Self::open, ("key",));
    }
}

fn main() {}
