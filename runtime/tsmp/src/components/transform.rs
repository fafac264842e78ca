use super::{glide, optional, packed_rotation, swing};
use crate::pack;
use crate::prelude::*;

const VERSION: u8 = 2;
const POSITION: u8 = 0x01;
const ROTATION: u8 = 0x02;
const SCALE: u8 = 0x04;
/// A field's flag, moved up by this much, says that it is packed.
const PACKED: u8 = 3;
const VELOCITY: u8 = 0x40;
const ANGULAR_VELOCITY: u8 = 0x80;

/// How much of a transform is packed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Syncable)]
pub enum Compression {
    /// None of it: 42 bytes.
    Off,
    /// The rotation: 31 bytes.
    #[default]
    RotOnly,
    /// All of it, within the ranges: 17 bytes.
    Full,
}

/// Sends a transform, and its rigidbody's velocities. Both ends must agree on the space and the ranges.
#[external(name = "K13A.TSMP.Udon.TSMPNetworkTransformSync", kind = behaviour, extends = NetworkBehaviour)]
pub struct TransformSync {
    /// The transform. The default is its own.
    #[inspector]
    target: Option<Link<Transform>>,
    /// The rigidbody. The default is the target's.
    #[inspector]
    target_rigidbody: Option<Link<Rigidbody>>,
    /// Whether the position and the rotation are relative to the parent.
    #[inspector]
    #[init(true)]
    use_local_space: bool,
    /// Whether the rigidbody takes part.
    #[inspector]
    #[init(true)]
    pub sync_rigidbody: bool,
    /// How much is packed.
    #[inspector]
    compression_mode: Compression,
    /// The range of a packed position.
    #[inspector]
    #[init(Vector3::new(-32.0, -8.0, -32.0))]
    quantized_position_min: Vector3,
    #[inspector]
    #[init(Vector3::new(32.0, 24.0, 32.0))]
    quantized_position_max: Vector3,
    /// The range of a packed scale.
    #[inspector]
    quantized_scale_min: Vector3,
    #[inspector]
    #[init(Vector3::new(16.0, 16.0, 16.0))]
    quantized_scale_max: Vector3,

    #[trans_sync(key = "transform.packed")]
    packed: Vec<u8>,
    targets: State,
    snaps_next: bool,
}

#[derive(Clone, Copy, Default)]
struct State {
    position: Option<Vector3>,
    rotation: Option<Quaternion>,
    scale: Option<Vector3>,
    velocity: Option<Vector3>,
    angular_velocity: Option<Vector3>,
}

#[external]
impl TransformSync {
    /// Drops what it is gliding towards, and makes it jump to the next value.
    #[member(method = "ResetReceiveState")]
    pub fn reset_receive_state(&mut self) {
        (self.targets, self.snaps_next) = (State::default(), true);
    }

    fn target_transform(&self) -> Link<Transform> {
        self.target.filter(|&target| self.is_valid(target)).unwrap_or(self.transform())
    }

    fn body(&self) -> Option<Link<Rigidbody>> {
        let body = self.target_rigidbody.filter(|&body| self.is_valid(body));
        body.or_else(|| self.at(self.target_transform()).get_component())
            .filter(|_| self.sync_rigidbody)
    }

    #[overrides]
    fn before_encode(&mut self) {
        let (target, body) = (self.peek(self.target_transform()), self.body());
        let (position, rotation) = match self.use_local_space {
            true => (target.local_position(), target.local_rotation()),
            false => (target.position(), target.rotation()),
        };
        let packed = match self.compression_mode {
            Compression::Off => 0,
            Compression::RotOnly => ROTATION,
            Compression::Full => POSITION | ROTATION | SCALE,
        };
        let velocities = if body.is_some() { VELOCITY | ANGULAR_VELOCITY } else { 0 };
        let mut out = vec![VERSION, POSITION | ROTATION | SCALE | packed << PACKED | velocities];
        let put = |out: &mut Vec<u8>, field, vector: Vector3, least, most| match packed & field {
            0 => vector.write(out),
            _ => out.extend(pack::vector(vector, least, most)),
        };
        put(&mut out, POSITION, position, self.quantized_position_min, self.quantized_position_max);
        match packed & ROTATION {
            0 => rotation.write(&mut out),
            _ => out.extend(pack::rotation(rotation)),
        }
        put(
            &mut out,
            SCALE,
            target.local_scale(),
            self.quantized_scale_min,
            self.quantized_scale_max,
        );
        if let Some(body) = body.map(|body| self.peek(body)) {
            vec![body.velocity(), body.angular_velocity()].write(&mut out);
        }
        self.packed = out;
    }

    fn parse(&self) -> Option<State> {
        let mut cursor = Cursor(&self.packed);
        let [1..=VERSION, flags] = cursor.array()? else { return None };
        let vector = |cursor: &mut Cursor<'_>, field: u8, least, most| {
            optional(flags & field != 0, || match flags >> PACKED & field {
                0 => cursor.get(),
                _ => Some(pack::unpack_vector(cursor.array()?, least, most)),
            })
        };
        let state = State {
            position: vector(
                &mut cursor,
                POSITION,
                self.quantized_position_min,
                self.quantized_position_max,
            )?,
            rotation: optional(flags & ROTATION != 0, || match flags >> PACKED & ROTATION {
                0 => cursor.get(),
                _ => packed_rotation(&mut cursor),
            })?,
            scale: vector(&mut cursor, SCALE, self.quantized_scale_min, self.quantized_scale_max)?,
            velocity: optional(flags & VELOCITY != 0, || cursor.get())?,
            angular_velocity: optional(flags & ANGULAR_VELOCITY != 0, || cursor.get())?,
        };
        cursor.0.is_empty().then_some(state)
    }

    #[overrides]
    fn on_variable_received(&mut self) {
        let Some(state) = self.parse() else { return self.conclude(Outcome::Rejected) };
        let has_velocity =
            self.body().is_some() && state.velocity.or(state.angular_velocity).is_some();
        let jumps = self.snaps_next || !self.glides();
        self.snaps_next &=
            !has_velocity && state.position.or(state.scale).is_none() && state.rotation.is_none();
        if jumps {
            self.targets = State::default();
            self.approach(state, 1.0);
        } else {
            self.targets = state;
        }
        self.conclude(Outcome::Applied);
    }

    #[overrides]
    fn late_update(&mut self) {
        if !self.sync_rigidbody {
            (self.targets.velocity, self.targets.angular_velocity) = (None, None);
        }
        if self.glides() {
            self.approach(self.targets, self.interpolation_step());
        }
    }

    fn approach(&mut self, state: State, step: f32) {
        let (lerp, slerp) = (|from, to| glide(from, to, step), |from, to| swing(from, to, step));
        let (target, body) = (self.target_transform(), self.body());
        // A rigidbody works in the world's space.
        let is_local = self.use_local_space && body.is_none();
        let parent = self.peek(target).parent().filter(|_| self.use_local_space && !is_local);
        let position = state
            .position
            .map(|local| parent.map_or(local, |parent| self.peek(parent).transform_point(local)));
        let rotation = state
            .rotation
            .map(|local| parent.map_or(local, |parent| self.peek(parent).rotation() * local));

        let moved = body.map_or(target, |body| self.peek(body).transform());
        let mut moved = self.at(moved);
        match position {
            Some(to) if is_local => {
                let to = lerp(moved.local_position(), to);
                moved.set_local_position(to)
            }
            Some(to) => {
                let to = lerp(moved.position(), to);
                moved.set_position(to)
            }
            None => {}
        }
        match rotation {
            Some(to) if is_local => {
                let to = slerp(moved.local_rotation(), to);
                moved.set_local_rotation(to)
            }
            Some(to) => {
                let to = slerp(moved.rotation(), to);
                moved.set_rotation(to)
            }
            None => {}
        }
        if let Some(scale) = state.scale {
            self.at(target).set_local_scale(lerp(self.peek(target).local_scale(), scale));
        }
        if let Some((body, velocity)) = body.zip(state.velocity) {
            self.at(body).set_velocity(lerp(self.peek(body).velocity(), velocity));
        }
        if let Some((body, velocity)) = body.zip(state.angular_velocity) {
            self.at(body).set_angular_velocity(lerp(self.peek(body).angular_velocity(), velocity));
        }
    }
}
