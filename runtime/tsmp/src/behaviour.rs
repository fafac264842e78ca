use crate::Encoder;
use sanuki_core::{Callback, Class, ComponentId, IntoTransRpc, Link};
use sanuki_engine::*;
use sanuki_macros::{Syncable, external};

/// What a behaviour does with the values that reach it.
#[external(name = "K13A.TSMP.Udon.ReceiveInterpolationMode")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum ReceiveMode {
    /// It ignores them. Calls still arrive.
    None,
    /// It jumps to each.
    #[default]
    Discrete,
    /// It glides towards each.
    Continuous,
}

/// When a behaviour's fields are sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum SendMode {
    /// As each field's `send_on_change` says.
    #[default]
    Default,
    /// When they change.
    OnChange,
    /// In every frame.
    Always,
}

/// Where a TSMP call runs.
#[external(name = "K13A.TSMP.RPCTarget")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RpcTarget {
    /// Here, at once.
    Local,
    /// On whatever decodes the stream.
    Remote,
    /// Both.
    All,
}

/// What a built-in component made of the last value that reached it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    /// It had no use for it, or none has come.
    #[default]
    Ignored,
    /// It took all of it.
    Applied,
    /// It took the records before a fault.
    Partial,
    /// It was malformed, and changed nothing.
    Rejected,
}

/// The base of every behaviour with `#[trans_sync]` fields or `#[trans_rpc]` methods.
#[doc(alias = "TSMPNetworkBehaviour")]
#[external(name = "K13A.TSMP.Udon.TSMPNetworkBehaviour", kind = behaviour)]
pub struct NetworkBehaviour {
    /// The ID that its object asks for, or 0 for the lowest free one.
    #[inspector]
    network_id: u16,
    /// What it does with the values that reach it.
    #[inspector]
    receive_interpolation: ReceiveMode,
    /// How quickly it glides, per second.
    #[inspector]
    #[init(24.0)]
    continuous_interpolation_rate: f32,
    /// When its fields are sent.
    #[inspector]
    send_mode: SendMode,
    pub(crate) last_variable_hash: u32,
    last_outcome: Outcome,
}

#[external]
impl NetworkBehaviour {
    /// The ID that setup gave its object, or 0 if setup has not seen it.
    #[member(property = "networkId")]
    pub fn network_id(&self) -> u16 {
        self.network_id
    }

    /// What it does with the values that reach it.
    #[member(property = "receiveInterpolation")]
    pub fn receive_interpolation(&self) -> ReceiveMode {
        self.receive_interpolation
    }

    /// Sets that.
    #[member(property = "receiveInterpolation")]
    pub fn set_receive_interpolation(&mut self, mode: ReceiveMode) {
        self.receive_interpolation = mode;
    }

    /// When its fields are sent.
    pub fn send_mode(&self) -> SendMode {
        self.send_mode
    }

    /// Sets that.
    pub fn set_send_mode(&mut self, mode: SendMode) {
        self.send_mode = mode;
    }

    /// The hash of the field that was last written by a stream.
    #[member(property = "lastVariableHash")]
    pub fn last_variable_hash(&self) -> u32 {
        self.last_variable_hash
    }

    /// What a built-in component made of that value.
    pub fn last_outcome(&self) -> Outcome {
        self.last_outcome
    }

    /// The share of the way to a target to glide in this frame.
    #[member(method = "GetReceiveInterpolationStep")]
    pub fn interpolation_step(&self) -> f32 {
        let rate = self.continuous_interpolation_rate;
        if rate > 0.0 && rate.is_finite() {
            (rate * self.delta_time()).clamp(0.0, 1.0)
        } else {
            1.0
        }
    }

    /// Calls a `#[trans_rpc]` method of this behaviour. Returns `false` if it was to be queued, and
    /// the world has no encoder or the queue is full; the local call happens even so.
    #[member(method = "SendTransRPC", reenters)]
    pub fn send_trans_rpc<M: IntoTransRpc>(&mut self, method: M, target: RpcTarget) -> bool {
        let (name, component) = (method.wire_name(), ComponentId(self.this().target()));
        let Some(method) = self.client().scene[component].class.trans_rpc_named(name) else {
            panic!("`{name}` is a call of another class; open that behaviour's link first");
        };
        if target != RpcTarget::Remote {
            self.invoke(Callback { component, method });
        }
        let (network_id, encoder) =
            (self.network_id, crate::encoder::first::<Encoder>(self.client()));
        target == RpcTarget::Local
            || encoder.is_some_and(|encoder| self.at(encoder).queue_call(network_id, name))
    }

    /// Runs before the encoder reads the fields. Fill them here.
    #[hook]
    #[member(method = "TSMPBeforeEncode")]
    fn before_encode(&mut self) {}

    /// Runs after the decoder has written a field, changed or not. By default it calls
    /// `on_variable_changed`.
    #[hook]
    #[member(method = "OnTSMPVariableReceived")]
    fn on_variable_received(&mut self) {
        self.on_variable_changed(self.last_variable_hash);
    }

    /// Runs after that, with the field's hash.
    #[hook]
    #[member(method = "OnTSMPVariableChanged")]
    fn on_variable_changed(&mut self, _hash: u32) {}

    /// Runs for a call that has a hash and no name.
    #[hook]
    #[member(method = "OnTSMPRpc")]
    fn on_raw_rpc(&mut self, _hash: u32) {}

    pub(crate) fn glides(&self) -> bool {
        self.receive_interpolation == ReceiveMode::Continuous
    }

    pub(crate) fn note_outcome(&mut self, outcome: Outcome) {
        self.last_outcome = outcome;
    }

    /// How most components end `on_variable_received`.
    pub(crate) fn conclude(&mut self, outcome: Outcome) {
        self.last_outcome = outcome;
        self.on_variable_changed(self.last_variable_hash);
    }

    /// A target that is set and has not been destroyed, or else the one on its own object.
    pub(crate) fn or_own<T: Class>(&self, target: Option<Link<T>>) -> Option<Link<T>> {
        target.filter(|&target| self.is_valid(target)).or_else(|| self.get_component())
    }
}
