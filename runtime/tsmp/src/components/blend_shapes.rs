use crate::prelude::*;
use std::collections::BTreeMap;

const VERSION: u8 = 1;
/// A weight this near its target jumps to it.
const NEAR: f32 = 0.01;

/// Sends chosen blend shape weights of one mesh, as whole numbers.
#[external(name = "K13A.TSMP.Udon.TSMPNetworkBlendShapesSync", kind = behaviour, extends = NetworkBehaviour)]
pub struct BlendShapesSync {
    /// The mesh. The default is the one on its own object.
    #[inspector]
    pub target_renderer: Option<Link<SkinnedMeshRenderer>>,
    /// The shapes to send or to take, at most 255.
    #[inspector]
    pub blend_shape_indices: Vec<i32>,

    #[trans_sync(key = "blendshapes.packed")]
    packed: Vec<u8>,
    targets: BTreeMap<u16, f32>,
    /// The mesh that the targets are for, and its number of shapes.
    mesh: Option<(Link<SkinnedMeshRenderer>, usize)>,
    snaps_next: bool,
}

#[external]
impl BlendShapesSync {
    /// Drops what it is gliding towards, and makes it jump to the next value.
    #[member(method = "ResetReceiveState")]
    pub fn reset_receive_state(&mut self) {
        self.targets.clear();
        self.snaps_next = true;
    }

    /// The mesh and the chosen shapes. It drops the targets that no longer apply.
    fn select(&mut self) -> Option<(Link<SkinnedMeshRenderer>, Vec<u16>)> {
        let mesh = self
            .or_own(self.target_renderer)
            .map(|mesh| (mesh, self.peek(mesh).blend_shapes.len()));
        if std::mem::replace(&mut self.mesh, mesh) != mesh || !self.glides() {
            self.targets.clear();
        }
        let ((mesh, count), mut chosen) = (mesh?, Vec::new());
        for index in self.blend_shape_indices.iter().filter_map(|&index| u16::try_from(index).ok())
        {
            if usize::from(index) < count
                && chosen.len() < u8::MAX.into()
                && !chosen.contains(&index)
            {
                chosen.push(index);
            }
        }
        self.targets.retain(|index, _| chosen.contains(index));
        Some((mesh, chosen))
    }

    #[overrides]
    fn before_encode(&mut self) {
        let mut out = vec![VERSION, 0];
        if let Some((mesh, chosen)) = self.select() {
            out[1] = chosen.len() as u8;
            for index in chosen {
                out.extend(index.to_le_bytes());
                out.push(
                    self.peek(mesh)
                        .blend_shape_weight(index.into())
                        .round_ties_even()
                        .clamp(0.0, 100.0) as u8,
                );
            }
        }
        self.packed = out;
    }

    #[overrides]
    fn on_variable_received(&mut self) {
        let Some(weights) = parse(&self.packed) else { return self.conclude(Outcome::Rejected) };
        let Some((mesh, chosen)) = self.select() else { return self.conclude(Outcome::Ignored) };
        let glides = self.glides() && !self.snaps_next;
        for (index, weight) in weights.into_iter().filter(|(index, _)| chosen.contains(index)) {
            self.snaps_next = false;
            if glides {
                self.targets.insert(index, weight);
            } else {
                self.at(mesh).set_blend_shape_weight(index.into(), weight);
            }
        }
        self.conclude(Outcome::Applied);
    }

    #[overrides]
    fn late_update(&mut self) {
        if self.targets.is_empty() {
            return;
        }
        let (Some((mesh, _)), step) = (self.select(), self.interpolation_step()) else { return };
        for (index, target) in self.targets.clone() {
            let weight = self.peek(mesh).blend_shape_weight(index.into());
            let has_arrived = (weight - target).abs() <= NEAR;
            if has_arrived {
                self.targets.remove(&index);
            }
            self.at(mesh).set_blend_shape_weight(
                index.into(),
                if has_arrived { target } else { Mathf::lerp(weight, target, step) },
            );
        }
    }

    #[overrides]
    fn on_disable(&mut self) {
        self.targets.clear();
    }
}

fn parse(bytes: &[u8]) -> Option<Vec<(u16, f32)>> {
    let mut cursor = Cursor(bytes);
    let [VERSION, count] = cursor.array()? else { return None };
    (0..count).map(|_| Some((cursor.u16()?, cursor.u8()?.into()))).collect()
}
