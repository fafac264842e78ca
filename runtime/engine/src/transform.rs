use crate::game_object::object_id;
use crate::{GameObject, Quaternion, Vector3, external, lifecycle};
use glam::{Quat, Vec3};
use sanuki_core::{Class, Link, ObjectId, Pose, Scene};

/// An object's place in the hierarchy and in space. It is never synced by itself.
#[external(name = "UnityEngine.Transform", kind = object)]
pub struct Transform;

/// The poses from an object up to the top of the scene.
fn poses(
    scene: &Scene,
    object: Option<ObjectId>,
) -> impl DoubleEndedIterator<Item = (Vec3, Quat, Vec3)> {
    let unpack = |Pose { position, rotation, scale }: Pose| {
        (position.into(), Quat::from_array(rotation), scale.into())
    };
    let objects = object.into_iter().flat_map(|object| scene.ancestry(object));
    objects.map(|object| unpack(scene[object].pose)).collect::<Vec<_>>().into_iter()
}

pub(crate) fn to_world(scene: &Scene, space: Option<ObjectId>, point: Vec3) -> Vec3 {
    poses(scene, space)
        .fold(point, |point, (position, rotation, scale)| position + rotation * (scale * point))
}

pub(crate) fn to_local(scene: &Scene, space: Option<ObjectId>, point: Vec3) -> Vec3 {
    poses(scene, space).rfold(point, |point, (position, rotation, scale)| {
        unscale(rotation.conjugate() * (point - position), scale)
    })
}

/// Unity gives zero along an axis that has been scaled to nothing.
fn unscale(vector: Vec3, scale: Vec3) -> Vec3 {
    Vec3::select(scale.cmpeq(Vec3::ZERO), Vec3::ZERO, vector / scale)
}

fn world_rotation(scene: &Scene, object: Option<ObjectId>) -> Quat {
    poses(scene, object)
        .fold(Quat::IDENTITY, |below, (_, rotation, scale)| rotation * mirror(below, scale))
}

/// A rotation as seen through a parent's negative scales.
fn mirror(rotation: Quat, scale: Vec3) -> Quat {
    let sign = scale.signum();
    let axis = rotation.xyz() * sign * sign.element_product();
    Quat::from_xyzw(axis.x, axis.y, axis.z, rotation.w)
}

/// How much the scales above stretch each axis of something with this rotation.
pub(crate) fn stretch(scene: &Scene, space: Option<ObjectId>, rotation: Quat) -> Vec3 {
    let turned = world_rotation(scene, space) * rotation;
    let along = |axis: Vec3| {
        poses(scene, space)
            .fold(rotation * axis, |vector, (_, rotation, scale)| rotation * (scale * vector))
            .dot(turned * axis)
    };
    Vec3::new(along(Vec3::X), along(Vec3::Y), along(Vec3::Z))
}

#[external]
impl Transform {
    /// Its object.
    #[member(property = "gameObject")]
    pub fn game_object(&self) -> Link<GameObject> {
        Link::from_id(self.this().target())
    }

    /// Its object's name.
    #[member(property = "name")]
    pub fn name(&self) -> String {
        self.at(self.game_object()).name()
    }

    /// The first `T` on its object.
    #[member(method = "GetComponent")]
    pub fn get_component<T: Class>(&self) -> Option<Link<T>> {
        self.at(self.game_object()).get_component()
    }

    /// Its parent.
    #[member(property = "parent")]
    pub fn parent(&self) -> Option<Link<Transform>> {
        self.parent_id().map(|parent| Link::from_id(parent.0))
    }

    /// Makes it the last child of another, or of none. It keeps its place in the world or its local
    /// values, as `world_position_stays` says. A move below itself, or to the parent that it has, does nothing.
    #[member(method = "SetParent", reenters)]
    pub fn set_parent(&mut self, parent: Option<Link<Transform>>, world_position_stays: bool) {
        let (object, scene) = (object_id(self.this()), &self.client().scene);
        let parent = parent.map(|parent| ObjectId(scene.target(parent)));
        if parent == scene.parent(object)
            || parent.is_some_and(|parent| scene.ancestry(parent).any(|above| above == object))
        {
            return;
        }
        let (position, rotation, scale) = (self.position(), self.rotation(), self.lossy_scale());
        let switched = self.client_mut().scene.set_parent(object, parent);
        self.client_mut().scene.has_moved = true;
        if world_position_stays {
            self.set_position_and_rotation(position, rotation);
            let stretch = stretch(&self.client().scene, parent, self.local_rotation().glam());
            self.set_local_scale(Vector3::of(unscale(scale.glam(), stretch)));
        }
        lifecycle::follow_switches(self.client_mut(), &switched);
    }

    /// How many children it has.
    #[member(property = "childCount")]
    pub fn child_count(&self) -> i32 {
        self.client().scene.children(object_id(self.this())).len() as i32
    }

    /// One of them, in the order of `world.toml`. An index out of range is a fault.
    #[member(method = "GetChild")]
    pub fn child(&self, index: i32) -> Link<Transform> {
        let children = self.client().scene.children(object_id(self.this()));
        match usize::try_from(index).ok().and_then(|index| children.get(index)) {
            Some(child) => Link::from_id(child.0),
            None => panic!(
                "\"{}\" has {} children, and none at index {index}",
                self.name(),
                children.len()
            ),
        }
    }

    /// The descendant at a path below it, active or not.
    #[member(method = "Find")]
    pub fn find(&self, path: &str) -> Option<Link<Transform>> {
        let scene = &self.client().scene;
        let step = |object, name| {
            scene.children(object).iter().copied().find(|&child| &*scene[child].name == name)
        };
        path.split('/').try_fold(object_id(self.this()), step).map(|found| Link::from_id(found.0))
    }

    /// Its position relative to its parent.
    #[member(property = "localPosition")]
    pub fn local_position(&self) -> Vector3 {
        Vector3::of(self.pose().position.into())
    }

    /// Sets that.
    #[member(property = "localPosition")]
    pub fn set_local_position(&mut self, position: Vector3) {
        self.set_pose(Pose { position: position.glam().into(), ..self.pose() });
    }

    /// Its rotation relative to its parent.
    #[member(property = "localRotation")]
    pub fn local_rotation(&self) -> Quaternion {
        Quaternion::of(Quat::from_array(self.pose().rotation))
    }

    /// Sets that.
    #[member(property = "localRotation")]
    pub fn set_local_rotation(&mut self, rotation: Quaternion) {
        self.set_pose(Pose { rotation: rotation.normalized().glam().into(), ..self.pose() });
    }

    /// Its scale relative to its parent.
    #[member(property = "localScale")]
    pub fn local_scale(&self) -> Vector3 {
        Vector3::of(self.pose().scale.into())
    }

    /// Sets that.
    #[member(property = "localScale")]
    pub fn set_local_scale(&mut self, scale: Vector3) {
        self.set_pose(Pose { scale: scale.glam().into(), ..self.pose() });
    }

    /// Its position in the world.
    #[member(property = "position")]
    pub fn position(&self) -> Vector3 {
        self.transform_point(Vector3::ZERO)
    }

    /// Sets that.
    #[member(property = "position")]
    pub fn set_position(&mut self, position: Vector3) {
        self.set_local_position(Vector3::of(to_local(
            &self.client().scene,
            self.parent_id(),
            position.glam(),
        )));
    }

    /// Its rotation in the world.
    #[member(property = "rotation")]
    pub fn rotation(&self) -> Quaternion {
        Quaternion::of(world_rotation(&self.client().scene, Some(object_id(self.this()))))
    }

    /// Sets that.
    #[member(property = "rotation")]
    pub fn set_rotation(&mut self, rotation: Quaternion) {
        let above = poses(&self.client().scene, self.parent_id());
        let local = above.rfold(rotation.glam(), |outer, (_, rotation, scale)| {
            mirror(rotation.conjugate() * outer, scale)
        });
        self.set_local_rotation(Quaternion::of(local));
    }

    /// Sets both.
    #[member(method = "SetPositionAndRotation")]
    pub fn set_position_and_rotation(&mut self, position: Vector3, rotation: Quaternion) {
        self.set_position(position);
        self.set_rotation(rotation);
    }

    /// Its rotation in the world, as Euler angles.
    #[member(property = "eulerAngles")]
    pub fn euler_angles(&self) -> Vector3 {
        self.rotation().euler_angles()
    }

    /// Its scale in the world, as near as three numbers can give it.
    #[member(property = "lossyScale")]
    pub fn lossy_scale(&self) -> Vector3 {
        Vector3::of(stretch(&self.client().scene, Some(object_id(self.this())), Quat::IDENTITY))
    }

    /// Its z axis in the world.
    #[member(property = "forward")]
    pub fn forward(&self) -> Vector3 {
        self.transform_direction(Vector3::FORWARD)
    }

    /// Its x axis in the world.
    #[member(property = "right")]
    pub fn right(&self) -> Vector3 {
        self.transform_direction(Vector3::RIGHT)
    }

    /// Its y axis in the world.
    #[member(property = "up")]
    pub fn up(&self) -> Vector3 {
        self.transform_direction(Vector3::UP)
    }

    /// A point of its own space, in the world.
    #[member(method = "TransformPoint")]
    pub fn transform_point(&self, point: Vector3) -> Vector3 {
        Vector3::of(to_world(&self.client().scene, Some(object_id(self.this())), point.glam()))
    }

    /// A point of the world, in its own space.
    #[member(method = "InverseTransformPoint")]
    pub fn inverse_transform_point(&self, point: Vector3) -> Vector3 {
        Vector3::of(to_local(&self.client().scene, Some(object_id(self.this())), point.glam()))
    }

    /// A direction of its own space, in the world. Scale plays no part.
    #[member(method = "TransformDirection")]
    pub fn transform_direction(&self, direction: Vector3) -> Vector3 {
        self.rotation() * direction
    }

    /// A direction of the world, in its own space.
    #[member(method = "InverseTransformDirection")]
    pub fn inverse_transform_direction(&self, direction: Vector3) -> Vector3 {
        Quaternion::inverse(self.rotation()) * direction
    }

    /// Moves it along its own axes.
    #[member(method = "Translate")]
    pub fn translate(&mut self, offset: Vector3) {
        self.set_position(self.position() + self.transform_direction(offset));
    }

    /// Turns it about its own axes, by Euler angles.
    #[member(method = "Rotate")]
    pub fn rotate(&mut self, degrees: Vector3) {
        self.set_local_rotation(
            self.local_rotation() * Quaternion::euler(degrees.x, degrees.y, degrees.z),
        );
    }

    /// Turns its z axis towards a point of the world.
    #[member(method = "LookAt")]
    pub fn look_at(&mut self, point: Vector3) {
        if point != self.position() {
            self.set_rotation(Quaternion::look_rotation(point - self.position(), Vector3::UP));
        }
    }

    fn parent_id(&self) -> Option<ObjectId> {
        self.client().scene.parent(object_id(self.this()))
    }

    fn pose(&self) -> Pose {
        self.client().scene[object_id(self.this())].pose
    }

    fn set_pose(&mut self, pose: Pose) {
        let object = object_id(self.this());
        let scene = &mut self.client_mut().scene;
        (scene[object].pose, scene.has_moved) = (pose, true);
    }
}
