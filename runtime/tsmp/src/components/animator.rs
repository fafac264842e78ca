use crate::prelude::*;

const VERSION: u8 = 1;
const HAS_PARAMETERS: u8 = 0x01;
const HAS_LAYERS: u8 = 0x02;

/// The type of an animator's parameter. Triggers cannot be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Syncable)]
pub enum ParameterType {
    /// An `f32`.
    Float,
    /// An `i32`.
    Int,
    /// A `bool`.
    Bool,
}

impl ParameterType {
    fn code(self) -> u8 {
        self as u8 + 1
    }
}

/// Sends chosen parameters and layers of an animator. It never glides.
#[external(name = "K13A.TSMP.Udon.TSMPNetworkAnimatorSync", kind = behaviour, extends = NetworkBehaviour)]
pub struct AnimatorSync {
    /// The animator. The default is the one on its own object.
    #[inspector]
    animator: Option<Link<Animator>>,
    /// The parameters to send or to take.
    #[inspector]
    parameter_names: Vec<String>,
    /// Their types, in the same order.
    #[inspector]
    parameter_types: Vec<ParameterType>,
    /// The layers to send or to take.
    #[inspector]
    layer_indices: Vec<i32>,
    /// Above 0, a layer fades to a received state.
    #[inspector]
    layer_fade_duration: f32,
    /// A layer nearer than this to the received time is left alone.
    #[inspector]
    #[init(0.02)]
    normalized_time_apply_threshold: f32,

    #[trans_sync(key = "animator.packed")]
    packed: Vec<u8>,
}

#[external]
impl AnimatorSync {
    fn parameters(&self) -> Vec<(String, ParameterType)> {
        let pairs = self.parameter_names.iter().cloned().zip(self.parameter_types.iter().copied());
        pairs.filter(|(name, _)| !name.is_empty()).collect()
    }

    fn layers(&self, animator: Link<Animator>) -> Vec<u8> {
        let count = self.at(animator).layer_count();
        self.layer_indices
            .iter()
            .filter(|&&index| index < count)
            .filter_map(|&index| index.try_into().ok())
            .collect()
    }

    #[overrides]
    fn before_encode(&mut self) {
        let Some(link) = self.or_own(self.animator) else { return };
        let (mut parameters, mut layers, animator) =
            (self.parameters(), self.layers(link), self.peek(link));
        parameters.truncate(u8::MAX.into());
        layers.truncate(u8::MAX.into());
        let flags = if parameters.is_empty() { 0 } else { HAS_PARAMETERS }
            | if layers.is_empty() { 0 } else { HAS_LAYERS };
        let mut out = vec![VERSION, flags, parameters.len() as u8, layers.len() as u8, 0];
        for (name, ty) in parameters {
            Animator::string_to_hash(&name).write(&mut out);
            out.push(ty.code());
            let is_set = animator.has_parameter(&name);
            match ty {
                ParameterType::Float => {
                    if is_set { animator.get_float(&name) } else { 0.0 }.write(&mut out)
                }
                ParameterType::Int => {
                    if is_set { animator.get_integer(&name) } else { 0 }.write(&mut out)
                }
                ParameterType::Bool => (is_set && animator.get_bool(&name)).write(&mut out),
            }
        }
        for index in layers {
            let layer = animator.layers.get(&index.into()).copied().unwrap_or_default();
            out.push(index);
            layer.state.write(&mut out);
            [layer.normalized_time, animator.layer_weight(index.into())].write(&mut out);
        }
        self.packed = out;
    }

    #[overrides]
    fn on_variable_received(&mut self) {
        let packed = self.packed.clone();
        let mut cursor = Cursor(&packed);
        let outcome = match (cursor.array(), self.or_own(self.animator)) {
            (Some([VERSION, flags, parameters, layers, _]), Some(animator)) => {
                let count = |flag, count| if flags & flag == 0 { 0 } else { count };
                let is_whole = (0..count(HAS_PARAMETERS, parameters))
                    .all(|_| self.take_parameter(animator, &mut cursor).is_some())
                    && (0..count(HAS_LAYERS, layers))
                        .all(|_| self.take_layer(animator, &mut cursor).is_some());
                if is_whole { Outcome::Applied } else { Outcome::Partial }
            }
            (Some([VERSION, ..]), None) => Outcome::Ignored,
            _ => Outcome::Rejected,
        };
        self.conclude(outcome);
    }

    fn take_parameter(&mut self, animator: Link<Animator>, cursor: &mut Cursor<'_>) -> Option<()> {
        use ParameterType::*;
        let (hash, code) = (cursor.get::<i32>()?, cursor.u8()?);
        let ty = [Float, Int, Bool].into_iter().find(|ty| ty.code() == code)?;
        let mut value = Cursor(cursor.bytes(if ty == Bool { 1 } else { 4 })?);
        let listed = self
            .parameters()
            .into_iter()
            .find(|(name, listed)| *listed == ty && Animator::string_to_hash(name) == hash);
        match listed {
            Some((name, Float)) => self.at(animator).set_float(&name, value.get()?),
            Some((name, Int)) => self.at(animator).set_integer(&name, value.get()?),
            Some((name, Bool)) => self.at(animator).set_bool(&name, value.get()?),
            None => {}
        }
        Some(())
    }

    fn take_layer(&mut self, animator: Link<Animator>, cursor: &mut Cursor<'_>) -> Option<()> {
        let (index, state, [time, weight]) =
            (cursor.u8()?, cursor.get::<i32>()?, cursor.get::<[f32; 2]>()?);
        if !self.layers(animator).contains(&index) {
            return Some(());
        }
        let (fade, threshold, index) =
            (self.layer_fade_duration, self.normalized_time_apply_threshold, i32::from(index));
        let mut animator = self.at(animator);
        animator.set_layer_weight(index, weight);
        let local = animator.layers.get(&index).copied().unwrap_or_default();
        let drift = if local.loops {
            let apart =
                (Mathf::repeat(local.normalized_time, 1.0) - Mathf::repeat(time, 1.0)).abs();
            apart.min(1.0 - apart)
        } else {
            (local.normalized_time - time).abs()
        };
        match local.state != state || drift > threshold {
            true if fade > 0.0 => animator.cross_fade(state, fade, index, time),
            true => animator.play_state(state, index, time),
            false => {}
        }
        Some(())
    }
}
