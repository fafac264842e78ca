//! One player's copy of the world.

pub(crate) mod calls;
mod copy;
mod fault;
pub(crate) mod inspect;
mod journal;
mod request;
mod saved;
mod scene;
mod sending;
mod session;

pub use calls::methods_run_by;
pub use fault::{Fault, catch_panic, overflow_is_checked};
pub use inspect::Reading;
pub use journal::{Level, Note};
pub use request::{Delay, Outgoing, Request};
pub use saved::{PlayerData, Saved};
pub use scene::{Component, ComponentId, Object, ObjectId, Pose, Scene};
pub use session::{Avatar, Clock, Device, Member, Micros, PlayerId, Session};

use crate::class::State;
use crate::field::FieldRef;
use crate::tape::{self, Hooked, Taped};
use crate::{Callback, Class, Link, Mut, Open, Payload, ShadowMut, ShadowRef, SyncedField, Value};
use journal::Journal;
use sanuki_schema::limits::{MAX_BACKLOG, MAX_REQUESTS_PER_EVENT};
use std::any::Any;
use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::Arc;

const FOREIGN_LINK: &str = "this link was made by another world; find it again in this one";

/// One player's copy of the world: the scene, every behaviour's fields, and what the player has
/// been told about the instance. It is plain data.
#[derive(Clone, Default)]
pub struct Client {
    /// The objects and components.
    pub scene: Scene,
    /// This client's view of the instance, which the backend keeps up to date.
    pub session: Session,
    /// What behaviours have asked of the backend, oldest first. The backend empties it.
    pub requests: Vec<Request>,
    /// Where each of those was asked, if the backend wants to know.
    pub request_places: Option<Vec<&'static Location<'static>>>,
    /// What the engine keeps for the client as a whole.
    pub device: Device,
    /// The results of members that have no stand-in.
    pub answers: crate::Answers,
    /// What TSMP sends and receives.
    pub tsmp: Arc<crate::tsmp::Setup>,
    pub(crate) kept_fields: BTreeMap<ComponentId, Arc<[Value]>>,
    /// One for each level of each component.
    states: Vec<Box<dyn State>>,
    journal: Journal,
}

impl Client {
    /// Opens a link to look at its target. Faults if there is none.
    #[track_caller]
    pub fn open<C: Class>(&self, link: Link<C>) -> ShadowRef<'_, C> {
        C::shadow(Open::new(self, self.scene.target(link)))
    }

    /// Opens a link to call its target. Faults if there is none.
    #[track_caller]
    pub fn open_mut<C: Class>(&mut self, link: Link<C>) -> ShadowMut<'_, C> {
        let id = self.scene.target(link);
        C::shadow(Open::new(self, id))
    }

    /// Raises an engine event: runs `event` on a behaviour, with access to its hooks. Gives `None`
    /// if the behaviour has halted, or halts now.
    pub fn raise<C: Class, T>(
        &mut self,
        component: ComponentId,
        event: impl FnOnce(&mut C::Shadow<Mut<'_, C>>) -> T,
    ) -> Option<T> {
        self.guarded(Some(component), |client| {
            event(&mut C::shadow(Open::new(client, component.0)))
        })
    }

    /// Runs `action` on a link's target, as one event. Gives `None` if a fault cuts it short.
    pub fn call<C: Class, T>(
        &mut self,
        link: Link<C>,
        action: impl FnOnce(&mut ShadowMut<'_, C>) -> T,
    ) -> Option<T> {
        let component = link.id().filter(|_| C::KIND.is_component()).map(ComponentId);
        self.guarded(component, |client| action(&mut client.open_mut(link)))
    }

    /// Calls a method through its class's dispatch table.
    #[inline]
    pub fn invoke(&mut self, Callback { component, method }: Callback, arguments: &dyn Any) {
        let dispatch = self.scene[component].class.dispatch(method);
        self.guarded(Some(component), |client| {
            dispatch(Open::new(client, component.0), method.index, arguments)
        });
    }

    /// Runs a network event that `caller` sent.
    #[inline]
    pub fn receive(&mut self, caller: PlayerId, callback: Callback, payload: &dyn Payload) {
        let outer = self.session.calling.replace(caller);
        let event = Hooked::begin(|| self.taped_arguments(payload));
        self.invoke(callback, payload);
        event.end(|| ().taped());
        self.session.calling = outer;
    }

    /// Asks something of the backend.
    #[track_caller]
    pub fn request(&mut self, request: Request) {
        assert!(
            self.requests.len() < MAX_REQUESTS_PER_EVENT,
            "made over {MAX_REQUESTS_PER_EVENT} sends and delayed calls in one event; is a loop endless?"
        );
        if let Request::Send(Outgoing { callback, .. }) | Request::Later(callback, _) = request {
            assert!(
                self.session.overflowed != Some(callback),
                "over {MAX_BACKLOG} events and delayed calls are waiting on this client; does each make several more?"
            );
        }
        self.requests.push(request);
        if let Some(places) = &mut self.request_places {
            places.push(Location::caller());
        }
    }

    /// The value of a synced field.
    pub fn load(&mut self, component: ComponentId, field: &SyncedField) -> Value {
        self.field(component, field.level, field.index).data.load()
    }

    /// Writes a synced field, and returns whether that changed it.
    pub fn store(&mut self, component: ComponentId, field: &SyncedField, value: &Value) -> bool {
        self.field(component, field.level, field.index).data.store(value)
    }

    pub(crate) fn field(
        &mut self,
        component: ComponentId,
        level: u8,
        index: usize,
    ) -> FieldRef<'_> {
        if tape::is_on() {
            tape::note_access(self.session.local, (component, level, index));
        }
        self.unnoticed_field(component, level, index)
    }

    /// The same, for the tape itself.
    pub(crate) fn unnoticed_field(
        &mut self,
        component: ComponentId,
        level: u8,
        index: usize,
    ) -> FieldRef<'_> {
        let state = &mut *self.states[self.scene[component].state_index(level)];
        state.field(index).expect("the tables list only fields that exist")
    }

    pub(crate) fn add_component(
        &mut self,
        object: ObjectId,
        class: &'static crate::ClassInfo,
    ) -> ComponentId {
        let component = self.scene.add_component(object, class, self.states.len());
        self.states.extend(class.new_states());
        component
    }

    pub(crate) fn level(&self, component: ComponentId, level: u8) -> &dyn State {
        &*self.states[self.scene[component].state_index(level)]
    }

    pub(crate) fn state<C: Class>(&self, component: ComponentId) -> &C {
        let state: &dyn Any = self.level(component, C::LEVELS - 1);
        state.downcast_ref().expect(FOREIGN_LINK)
    }

    pub(crate) fn state_mut<C: Class>(&mut self, component: ComponentId) -> &mut C {
        let state: &mut dyn Any =
            &mut *self.states[self.scene[component].state_index(C::LEVELS - 1)];
        state.downcast_mut().expect(FOREIGN_LINK)
    }
}
