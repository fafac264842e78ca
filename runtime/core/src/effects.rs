//! Calls of engine members that are recorded, and the scripted results of those with no stand-in.

use crate::registry::class_id;
use crate::{Class, Client, ComponentId, Link, Note, PlayerId, schema};
use sanuki_schema::{ClassId, ClassKind};
use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::{fmt::Debug, sync::Arc};

/// The recorded members of one `#[external]` block.
pub struct Recorded {
    class: TypeId,
    names: &'static [&'static str],
}

inventory::collect!(Recorded);

impl Recorded {
    /// Those of a block for `C`.
    pub const fn of<C: Class>(names: &'static [&'static str]) -> Self {
        Self { class: TypeId::of::<C>(), names }
    }
}

/// What a member is called on. A component is the same receiver through a link to any of its ancestors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Receiver {
    /// `None` for a component.
    class: Option<ClassId>,
    id: u32,
}

impl Receiver {
    /// A link's target.
    #[track_caller]
    pub fn of<C: Class>(link: Link<C>) -> Self {
        Self { class: (!C::KIND.is_component()).then(class_id::<C>), id: link.target() }
    }

    /// Every instance of a class.
    pub fn any<C: Class>() -> Self {
        Self::every(class_id::<C>())
    }

    fn every(class: ClassId) -> Self {
        Self { class: Some(class), id: u32::MAX }
    }

    /// Whether a client has it. It may lack a component that was made while running.
    pub fn is_on(self, client: &Client) -> bool {
        self.class.is_some() || (self.id as usize) < client.scene.components().len()
    }

    fn class(self, client: &Client) -> ClassId {
        self.class.unwrap_or_else(|| client.scene[ComponentId(self.id)].class.id())
    }

    /// The names of the members that are recorded when called on it.
    pub fn recorded_members(self, client: &Client) -> Vec<&'static str> {
        let is_inherited = |block: &&Recorded| {
            schema().extends(self.class(client), crate::registry::id_of(block.class))
        };
        let mut names: Vec<&str> = inventory::iter::<Recorded>()
            .filter(is_inherited)
            .flat_map(|block| block.names)
            .copied()
            .collect();
        names.sort_unstable();
        names
    }

    /// Its class and place, for messages.
    pub fn describe(self, client: &Client) -> String {
        let table = &schema()[self.class(client)];
        match table.kind {
            ClassKind::Behaviour | ClassKind::Component => {
                client.scene.describe(ComponentId(self.id))
            }
            ClassKind::Object => {
                format!("{} \"{}\"", table.name, client.scene.path(crate::ObjectId(self.id)))
            }
            ClassKind::Handle => format!("{} {}", table.name, self.id),
        }
    }
}

/// One call of a recorded member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// What it was called on.
    pub receiver: Receiver,
    /// Its name in Rust.
    pub member: &'static str,
    /// Its arguments, as `{:?}` writes them.
    pub arguments: Vec<String>,
}

impl Effect {
    pub(crate) fn new<C: Class>(
        link: Link<C>,
        member: &'static str,
        arguments: &[&dyn Debug],
    ) -> Self {
        Self {
            receiver: Receiver::of(link),
            member,
            arguments: arguments.iter().map(|argument| format!("{argument:?}")).collect(),
        }
    }
}

/// Gives a member's result from the client that asks and the arguments, with the name of its type.
pub type Answer = Arc<dyn Fn(PlayerId, &[String]) -> (Box<dyn Any>, &'static str) + Send + Sync>;

/// The scripted results. Every client has the same script.
#[derive(Clone, Default)]
pub struct Answers {
    scripts: Option<Arc<BTreeMap<(Receiver, &'static str), Answer>>>,
    /// Whether a member with no stand-in and no script makes up a plain result, and does not fault.
    pub improvises: bool,
}

impl Answers {
    /// Scripts a member, in place of any earlier script for it.
    pub fn set(&mut self, receiver: Receiver, member: &'static str, answer: Answer) {
        Arc::make_mut(self.scripts.get_or_insert_default()).insert((receiver, member), answer);
    }
}

impl Client {
    /// The script for a member: the receiver's own, or else that of its nearest class.
    pub fn script(&self, receiver: Receiver, member: &'static str) -> Option<&Answer> {
        let scripts = self.answers.scripts.as_ref()?;
        let classes = schema().ancestry(receiver.class(self)).map(Receiver::every);
        std::iter::once(receiver)
            .chain(classes)
            .find_map(|receiver| scripts.get(&(receiver, member)))
    }

    /// Records a call, and returns its scripted result if there is one.
    #[track_caller]
    pub(crate) fn record<T: 'static>(&self, effect: Effect) -> Option<T> {
        let member = effect.member;
        let answer = self.script(effect.receiver, member);
        let scripted = answer.map(|answer| answer(self.session.local, &effect.arguments));
        self.note(Note::Effect(Box::new(effect)));
        let (result, given) = scripted?;
        match result.downcast() {
            Ok(result) => Some(*result),
            Err(_) => panic!(
                "`{member}` returns `{}`, and the test's script gives `{given}`",
                type_name::<T>()
            ),
        }
    }

    /// Players differ, so that both answers to a question are played.
    fn improvise<T: 'static>(&self) -> Option<T> {
        let number = self.session.local.0 as u8 % 2;
        let answers: [Box<dyn Any>; 5] = [
            Box::new(number == 1),
            Box::new(i32::from(number)),
            Box::new(f32::from(number)),
            Box::new(f64::from(number)),
            Box::new(String::new()),
        ];
        answers
            .into_iter()
            .filter(|_| self.answers.improvises)
            .find_map(|answer| Some(*answer.downcast().ok()?))
    }

    #[track_caller]
    pub(crate) fn ask<T: 'static>(&self, effect: Effect) -> T {
        let Effect { receiver, member, .. } = effect;
        let Some(result) = self.record(effect).or_else(|| self.improvise()) else {
            panic!(
                "`{member}` of {} has no stand-in; give it a body, or script its result with `sim.answer(link, \"{member}\", value)`",
                receiver.describe(self)
            );
        };
        result
    }
}
