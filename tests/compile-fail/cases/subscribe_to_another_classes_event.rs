use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    timer: Link<Timer>,
}

#[methods]
impl Door {
    pub fn open(&mut self) {
        self.subscribe(self.timer, PlayerTracker::STARTED, Self::open);
    }
}

fn main() {}
