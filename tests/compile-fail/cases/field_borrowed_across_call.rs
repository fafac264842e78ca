use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    timer: Link<Timer>,
    rounds: Vec<i32>,
}

#[methods]
impl Door {
    pub fn open(&mut self) {
        for ms in &self.rounds {
            self.timer().start_timer(*ms);
        }
    }
}

fn main() {}
