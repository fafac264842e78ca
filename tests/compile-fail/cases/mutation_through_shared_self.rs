use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    timer: Link<Timer>,
}

#[methods]
impl Door {
    pub fn open(&self) {
        self.timer().stop_timer();
    }
}

fn main() {}
