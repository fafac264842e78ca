//! What a test has players do to the scene, and what they see and hear of it.

use crate::{Happening, Presence, Sim};
use sanuki_core::{Answer, Class, Diagnostic, Link, ObjectId, Place, Receiver, World};
use sanuki_engine::input::{self, Action, Refusal};
use sanuki_engine::{GameObject, Player, Vector3};
use std::{any::type_name, sync::Arc};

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

    /// The calls of a recorded member on one client. Each is its arguments, as `{:?}` writes them,
    /// with commas between.
    ///
    /// # Panics
    ///
    /// If the link's target has no recorded member of that name, so a count of zero is never a typo.
    #[track_caller]
    pub fn effects<C: Class>(&self, player: Player, link: Link<C>, member: &str) -> Vec<String> {
        let node = &self.nodes[self.seat(player)];
        assert!(
            self.cx.record.trace.is_some(),
            "a simulation made `without_trace` keeps no effects"
        );
        let member = recorded_member(&node.client, link, member);
        let calls = node
            .effects
            .iter()
            .filter(|effect| effect.receiver == Receiver::of(link) && effect.member == member);
        calls.map(|effect| effect.arguments.join(", ")).collect()
    }

    /// Scripts the result of a member that has no body, on every client from now on.
    #[track_caller]
    pub fn answer<C: Class, T: Clone + Send + Sync + 'static>(
        &mut self,
        link: Link<C>,
        member: &str,
        result: T,
    ) {
        self.answer_with(link, member, move |_, _| result.clone());
    }

    /// The same, with a result that depends on whose client asks and on the call's arguments.
    #[track_caller]
    pub fn answer_with<C: Class, T: 'static>(
        &mut self,
        link: Link<C>,
        member: &str,
        result: impl Fn(Player, &[String]) -> T + Send + Sync + 'static,
    ) {
        let member = recorded_member(self.cx.world.template(), link, member);
        let answer: Answer = Arc::new(move |asker, arguments| {
            (Box::new(result(Link::from_id(asker.0), arguments)), type_name::<T>())
        });
        self.cx.answers.set(Receiver::of(link), member, answer);
        self.nodes.iter_mut().for_each(|node| node.client.answers = self.cx.answers.clone());
    }
}

#[track_caller]
fn recorded_member<C: Class>(
    client: &sanuki_core::Client,
    link: Link<C>,
    name: &str,
) -> &'static str {
    let members = Receiver::of(link).recorded_members(client);
    let Some(member) = members.iter().find(|member| **member == name) else {
        let mistake = Diagnostic::new(
            &Place::Nowhere,
            format!("{} has no recorded member `{name}`", C::NAME),
        );
        panic!("{}", mistake.suggest(name, members.iter().copied()).render(None, false));
    };
    member
}
