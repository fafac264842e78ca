use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    timer: Link<Timer>,
    seconds: f32,
}

#[methods]
impl Door {
    pub fn open(&mut self) {
        self.timer().start_timer(self.seconds);
    }
}

fn main() {}
