//! What a test has players do to the scene, and what they see of it.

use crate::message::Seat;
use crate::{Happening, Presence, Sim};
use sanuki_core::{Class, Link, ObjectId, World};
use sanuki_engine::input::{self, Action, Refusal};
use sanuki_engine::{GameObject, Player, Vector3};

/// An object, given by its path or by a link to it or to anything on it.
pub trait Locate {
    #[doc(hidden)]
    fn object(&self, world: &World, scene: &sanuki_core::Scene) -> ObjectId;
}

impl Locate for &str {
    #[track_caller]
    fn object(&self, world: &World, _: &sanuki_core::Scene) -> ObjectId {
        ObjectId(world.find::<GameObject>(self).target())
    }
}

impl Locate for &String {
    #[track_caller]
    fn object(&self, world: &World, scene: &sanuki_core::Scene) -> ObjectId {
        self.as_str().object(world, scene)
    }
}

impl<C: Class> Locate for Link<C> {
    #[track_caller]
    fn object(&self, _: &World, scene: &sanuki_core::Scene) -> ObjectId {
        scene.object_of(*self).expect(
            "this link is unset, or is not to an object of this client's or to something on one",
        )
    }
}

/// Each action happens now, on the player's own client, and is refused if the object is hidden or
/// disabled there. An object that could never take the action is a mistake in the test, and panics.
impl Sim {
    /// Has a player use an object, which raises `interact` on its behaviours.
    #[track_caller]
    pub fn interact(&mut self, player: Player, object: impl Locate) -> Result<(), Refusal> {
        self.perform(player, object, Action::Interact)
    }

    /// Has a player press a button, or flip a toggle.
    #[track_caller]
    pub fn press(&mut self, player: Player, control: impl Locate) -> Result<(), Refusal> {
        self.perform(player, control, Action::Press)
    }

    /// Has a player move a slider.
    #[track_caller]
    pub fn slide(
        &mut self,
        player: Player,
        slider: impl Locate,
        value: f32,
    ) -> Result<(), Refusal> {
        self.perform(player, slider, Action::Slide(value))
    }

    /// Has a player replace what is in a text or URL box, and finish.
    #[track_caller]
    pub fn type_in(
        &mut self,
        player: Player,
        field: impl Locate,
        text: &str,
    ) -> Result<(), Refusal> {
        self.perform(player, field, Action::Type(text.to_owned()))
    }

    /// Has a player pick something up, which takes its object.
    #[track_caller]
    pub fn grab(&mut self, player: Player, pickup: impl Locate) -> Result<(), Refusal> {
        self.perform(player, pickup, Action::Grab)
    }

    /// Has a player squeeze and release the trigger of what they hold.
    #[track_caller]
    pub fn use_held(&mut self, player: Player, pickup: impl Locate) -> Result<(), Refusal> {
        self.perform(player, pickup, Action::Use)
    }

    /// Has a player let go of it.
    #[track_caller]
    pub fn drop_held(&mut self, player: Player, pickup: impl Locate) -> Result<(), Refusal> {
        self.perform(player, pickup, Action::Drop)
    }

    /// Puts a player in the middle of a zone. Each client notices in a later frame.
    #[track_caller]
    pub fn enter(&mut self, player: Player, zone: impl Locate) -> Result<(), Refusal> {
        self.perform(player, zone, Action::Enter)
    }

    /// Puts a player just outside a zone that they are in.
    #[track_caller]
    pub fn exit(&mut self, player: Player, zone: impl Locate) -> Result<(), Refusal> {
        self.perform(player, zone, Action::Exit)
    }

    /// Puts a player anywhere.
    #[track_caller]
    pub fn walk_to(&mut self, player: Player, position: Vector3) {
        let seat = self.seat_if(player, &[Presence::Awake]);
        self.nodes[seat].act(&mut self.cx, |client| input::walk_to(client, position));
    }

    #[track_caller]
    pub(crate) fn perform(
        &mut self,
        player: Player,
        object: impl Locate,
        action: Action,
    ) -> Result<(), Refusal> {
        let seat = self.seat_if(player, &[Presence::Awake]);
        self.start_shown(seat);
        let node = &mut self.nodes[seat];
        let object = object.object(&self.cx.world, &node.client.scene);
        let Some(allowed) = action.check(&node.client, object) else {
            panic!("\"{}\" lacks {}", node.client.scene.path(object), action.needs());
        };
        allowed?;
        self.cx.trace(node.id, |_| Happening::Acted {
            object: node.client.scene.path(object),
            action: format!("{action:?}"),
        });
        node.act(&mut self.cx, |client| action.perform(client, object));
        self.report_faults();
        Ok(())
    }

    /// A player can use only what a frame has shown them, and that frame has started it.
    #[track_caller]
    pub(crate) fn start_shown(&mut self, seat: Seat) {
        let node = &mut self.nodes[seat];
        if node.owes_starts() {
            node.set_clock(self.cx.now);
            node.start_switched(&mut self.cx);
            node.book_next_frame(&mut self.cx);
            self.report_faults();
        }
    }

    /// What a player reads on an object's `Text` or TextMeshPro text, or `None` if it is hidden.
    #[track_caller]
    pub fn text(&self, player: Player, object: impl Locate) -> Option<String> {
        let client = &self.nodes[self.seat(player)].client;
        let object = object.object(&self.cx.world, &client.scene);
        match input::text_on(client, object) {
            Some(text) => text,
            None => panic!("\"{}\" has no text", client.scene.path(object)),
        }
    }

    /// Whether an object is active on a player's client.
    #[track_caller]
    pub fn is_shown(&self, player: Player, object: impl Locate) -> bool {
        let scene = &self.nodes[self.seat(player)].client.scene;
        scene[object.object(&self.cx.world, scene)].active
    }
}
