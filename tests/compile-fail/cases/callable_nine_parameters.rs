use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable]
    pub fn open(&mut self, _a: u8, _b: u8, _c: u8, _d: u8, _e: u8, _f: u8, _g: u8, _h: u8, _i: u8) {}

    pub fn ask(&mut self) {
        self.send(Target::All, Self::open, (1, 2, 3, 4, 5, 6, 7, 8, 9));
    }
}

fn main() {}
