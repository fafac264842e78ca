use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    timer: Link<Timer>,
}

#[methods]
impl Door {
    pub fn open(&mut self) {
        self.timer().on_timer_completed();
    }
}

fn main() {}
