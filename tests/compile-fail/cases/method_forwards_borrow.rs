use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[wire_pool]
    guests: Link<PlayerTracker>,
}

#[methods]
impl Door {
    pub fn ids(&self) -> &[String] {
        self.guests().last_player_ids()
    }
}

fn main() {}
