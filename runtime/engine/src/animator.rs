use crate::{UnityBehaviour, external};
use sanuki_core::Value;
use std::collections::BTreeMap;

/// Keeps its parameters, and records what is asked of it. No animation runs.
#[external(name = "UnityEngine.Animator", extends = UnityBehaviour)]
pub struct Animator {
    /// The parameters that start at zero or `false`. Reading any other before it is set is a fault.
    #[inspector]
    parameters: Vec<String>,
    values: BTreeMap<String, Value>,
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

    fn parameter(&self, name: &str) -> Option<Value> {
        let value = self.values.get(name).cloned();
        assert!(
            value.is_some() || self.parameters.iter().any(|listed| listed == name),
            "read the animator parameter {name:?} before anything set it; if it starts at zero, list it in `parameters`"
        );
        value
    }
}
