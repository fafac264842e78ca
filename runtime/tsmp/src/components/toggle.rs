use crate::RpcTarget;
use crate::prelude::*;

/// Flips an object's active flag, here and wherever the stream is decoded. It sends an event and no
/// state, so a viewer who misses it stays inverted.
#[external(name = "K13A.TSMP.Udon.TSMPNetworkGameObjectToggle", kind = behaviour, extends = NetworkBehaviour)]
pub struct ObjectToggle {
    /// What it flips.
    #[inspector]
    target_object: Option<Link<GameObject>>,
}

#[external]
impl ObjectToggle {
    /// Flips it on this client.
    #[trans_rpc(name = "ToggleObject")]
    #[member(method = "ToggleObject", reenters)]
    pub fn toggle_object(&mut self) {
        if let Some(target) = self.target_object.filter(|&target| self.is_valid(target)) {
            let is_active = self.peek(target).active_self();
            self.at(target).set_active(!is_active);
        }
    }

    #[overrides]
    fn interact(&mut self) {
        self.send_trans_rpc(Self::toggle_object, RpcTarget::All);
    }
}
