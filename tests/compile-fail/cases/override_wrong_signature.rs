use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    #[overrides]
    fn on_player_joined(&mut self, _id: i32) {}
}

fn main() {}
