use crate::{Transform, UnityBehaviour, external};
use sanuki_core::{Link, Value};
use std::collections::BTreeMap;

/// Keeps its parameters, and records what is asked of it. No animation runs.
#[external(name = "UnityEngine.Animator", extends = UnityBehaviour)]
pub struct Animator {
    /// The parameters that start at zero or `false`. Reading any other before it is set is a fault.
    #[inspector]
    parameters: Vec<String>,
    /// The transform of each humanoid bone, by Unity's numbers from the hips at 0.
    #[inspector]
    pub bones: Vec<Option<Link<Transform>>>,
    /// Each layer's weight, from the base layer on. The default is that layer alone.
    #[inspector]
    #[init(vec![1.0])]
    pub layer_weights: Vec<f32>,
    /// What each layer was last told to play, by its index.
    pub layers: BTreeMap<i32, Layer>,
    values: BTreeMap<String, Value>,
}

/// What one layer of an animator is playing. Its time does not move by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layer {
    /// The hash of the state's full path.
    pub state: i32,
    /// How many times through the state it is.
    pub normalized_time: f32,
    /// Whether the state repeats. Only a test sets this.
    pub loops: bool,
}

#[external]
impl Animator {
    /// The last value given to a parameter.
    #[member(method = "GetBool")]
    pub fn get_bool(&self, name: &str) -> bool {
        match self.parameter(name) {
            Some(Value::Bool(value)) => value,
            _ => bool::default(),
        }
    }

    /// Sets a parameter.
    #[member(method = "SetBool", recorded)]
    pub fn set_bool(&mut self, name: &str, value: bool) {
        self.values.insert(name.to_owned(), Value::Bool(value));
    }

    /// The last value given to a parameter.
    #[member(method = "GetInteger")]
    pub fn get_integer(&self, name: &str) -> i32 {
        match self.parameter(name) {
            Some(Value::Int(value)) => value as i32,
            _ => i32::default(),
        }
    }

    /// Sets a parameter.
    #[member(method = "SetInteger", recorded)]
    pub fn set_integer(&mut self, name: &str, value: i32) {
        self.values.insert(name.to_owned(), Value::Int(value.into()));
    }

    /// The last value given to a parameter.
    #[member(method = "GetFloat")]
    pub fn get_float(&self, name: &str) -> f32 {
        match self.parameter(name) {
            Some(Value::Float(value)) => value as f32,
            _ => f32::default(),
        }
    }

    /// Sets a parameter.
    #[member(method = "SetFloat", recorded)]
    pub fn set_float(&mut self, name: &str, value: f32) {
        self.values.insert(name.to_owned(), Value::Float(value.into()));
    }

    /// Fires a trigger.
    #[member(method = "SetTrigger")]
    pub fn set_trigger(&mut self, name: &str);

    /// Takes one back.
    #[member(method = "ResetTrigger")]
    pub fn reset_trigger(&mut self, name: &str);

    /// Jumps to a state.
    #[member(method = "Play")]
    pub fn play(&mut self, state: &str);

    /// Jumps to a place in a state, which is given by the hash of its full path.
    #[member(method = "Play", recorded)]
    pub fn play_state(&mut self, state: i32, layer: i32, normalized_time: f32) {
        self.enter(state, layer, normalized_time);
    }

    /// The same with a fade, which takes no time here.
    #[member(method = "CrossFade", recorded)]
    pub fn cross_fade(&mut self, state: i32, duration: f32, layer: i32, normalized_time: f32) {
        self.enter(state, layer, normalized_time);
    }

    /// The hash of a name, such as `Base Layer.Idle`.
    #[member(static_of = "UnityEngine.Animator", method = "StringToHash")]
    pub fn string_to_hash(name: &str) -> i32 {
        crc32fast::hash(name.as_bytes()).cast_signed()
    }

    /// How many layers it has.
    #[member(property = "layerCount")]
    pub fn layer_count(&self) -> i32 {
        self.layer_weights.len() as i32
    }

    /// A layer's weight. An index out of range is a fault.
    #[member(method = "GetLayerWeight")]
    pub fn layer_weight(&self, layer: i32) -> f32 {
        self.layer_weights[layer as usize]
    }

    /// Sets that.
    #[member(method = "SetLayerWeight")]
    pub fn set_layer_weight(&mut self, layer: i32, weight: f32) {
        self.layer_weights[layer as usize] = weight;
    }

    /// Whether a parameter has been set, or is listed.
    pub fn has_parameter(&self, name: &str) -> bool {
        self.values.contains_key(name) || self.parameters.iter().any(|listed| listed == name)
    }

    fn enter(&mut self, state: i32, layer: i32, normalized_time: f32) {
        let layer = self.layers.entry(layer).or_default();
        *layer = Layer { state, normalized_time, ..*layer };
    }

    fn parameter(&self, name: &str) -> Option<Value> {
        let value = self.values.get(name).cloned();
        assert!(
            self.has_parameter(name),
            "read the animator parameter {name:?} before anything set it; if it starts at zero, list it in `parameters`"
        );
        value
    }
}
