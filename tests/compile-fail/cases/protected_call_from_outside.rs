use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    guests: Link<PlayerTracker>,
}

#[methods]
impl Door {
    pub fn admits(&self, id: &str) -> bool {
        self.guests().is_tracked_player(id)
    }
}

fn main() {}
