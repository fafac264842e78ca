use sanuki::prelude::*;

#[behaviour(extends = sanuki::tsmp::NetworkBehaviour)]
pub struct Door;

#[methods]
impl Door {
    pub fn open(&mut self) {}

    pub fn knock(&mut self) {
        self.send_trans_rpc(Self::open, sanuki::tsmp::RpcTarget::All);
    }
}

fn main() {}
