use sanuki::prelude::*;

#[behaviour(extends = sanuki::tsmp::NetworkBehaviour)]
pub struct Door;

#[methods]
impl Door {
    pub fn open(&mut self) {}

    pub fn knock(&mut self) {
        self.send_trans_rpc(sanuki::tsmp::RpcTarget::All, Self::open);
    }
}

fn main() {}
