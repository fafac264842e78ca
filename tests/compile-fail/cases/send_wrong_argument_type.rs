use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[network_callable]
    pub fn set(&mut self, _angle: f32, _by: String) {}

    pub fn open(&mut self) {
        self.send(Target::All, Self::set, (true, String::new()));
    }
}

fn main() {}
