use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    pub fn swing(&mut self, _angle: f32) {}

    pub fn open(&mut self) {
        self.send(Target::All, Self::swing, (1.0,));
    }
}

fn main() {}
