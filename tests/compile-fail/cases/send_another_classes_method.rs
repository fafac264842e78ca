use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    pub fn open(&mut self) {
        self.send(Target::Owner, Timer::request_pause_timer, (0, 0));
    }
}

fn main() {}
