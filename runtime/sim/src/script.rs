//! Recorded members: counting their calls, and scripting their results.

use crate::Sim;
use sanuki_core::{Answer, Class, Client, Diagnostic, Link, Place, Receiver};
use sanuki_engine::Player;
use std::{any::type_name, iter, sync::Arc};

/// A member is given by its name in Rust. One that its type does not record panics, so a count of zero
/// is never a typo.
impl Sim {
    /// The calls of a recorded member on one client. Each is its arguments, as `{:?}` writes them,
    /// with commas between.
    #[track_caller]
    pub fn effects<C: Class>(&self, player: Player, link: Link<C>, member: &str) -> Vec<String> {
        let (node, receiver) = (&self.nodes[self.seat(player)], Receiver::of(link));
        assert!(self.cx.record.keeps_effects, "a simulation made `without_trace` keeps no effects");
        let member = self.recorded_member::<C>(receiver, member);
        let calls = node
            .effects
            .iter()
            .filter(|effect| effect.receiver == receiver && effect.member == member);
        calls.map(|effect| effect.arguments.join(", ")).collect()
    }

    /// Scripts the result of a recorded member, on every client from now on. Its body, if it has one,
    /// no longer runs.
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
        self.script::<C, T>(Receiver::of(link), member, result);
    }

    /// The same for every `C` that has no script of its own, later joiners and copies included.
    #[track_caller]
    pub fn answer_all<C: Class, T: 'static>(
        &mut self,
        member: &str,
        result: impl Fn(Player, &[String]) -> T + Send + Sync + 'static,
    ) {
        self.script::<C, T>(Receiver::any::<C>(), member, result);
    }

    /// Has each member with no body and no script give a made-up `bool`, number or text, where it
    /// would fault. Players with odd ids get `true` and 1, and the others `false` and 0.
    pub fn improvise_answers(&mut self) {
        self.cx.answers.improvises = true;
        self.nodes.iter_mut().for_each(|node| node.client.answers.improvises = true);
    }

    #[track_caller]
    fn script<C: Class, T: 'static>(
        &mut self,
        receiver: Receiver,
        member: &str,
        result: impl Fn(Player, &[String]) -> T + Send + Sync + 'static,
    ) {
        let member = self.recorded_member::<C>(receiver, member);
        let answer: Answer = Arc::new(move |asker, arguments| {
            (Box::new(result(Link::from_id(asker.0), arguments)), type_name::<T>())
        });
        self.cx.answers.set(receiver, member, answer);
        self.nodes.iter_mut().for_each(|node| node.client.answers = self.cx.answers.clone());
    }

    #[track_caller]
    fn recorded_member<C: Class>(&self, receiver: Receiver, name: &str) -> &'static str {
        let clients =
            iter::once(self.cx.world.template()).chain(self.nodes.iter().map(|node| &node.client));
        let holders = clients.filter(|client: &&Client| receiver.is_on(client));
        let members: Vec<_> =
            holders.flat_map(|client| receiver.recorded_members(client)).collect();
        let Some(member) = members.iter().find(|member| **member == name) else {
            let mistake = Diagnostic::new(
                &Place::Nowhere,
                format!("{} has no recorded member `{name}`", C::NAME),
            );
            panic!("{}", mistake.suggest(name, members.iter().copied()).render(None, false));
        };
        member
    }
}
