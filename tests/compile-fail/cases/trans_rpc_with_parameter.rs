use sanuki::prelude::*;

#[behaviour(extends = sanuki::tsmp::NetworkBehaviour)]
pub struct Door;

#[methods]
impl Door {
    #[trans_rpc]
    pub fn open(&mut self, _key: i32) {}
}

fn main() {}
