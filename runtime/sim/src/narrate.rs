//! The trace in words.

use crate::{Happening, Sim, Step};
use sanuki_core::{Level, Value};
use sanuki_engine::GameObject;

impl Sim {
    /// The trace as text, a line for each step, for a failing test to print.
    #[track_caller]
    pub fn narrate(&self) -> String {
        let line = |Step { time, player, what, .. }: &Step| {
            format!("{:8.3} {} {}\n", time.as_secs_f64(), self.name(*player), self.tell(what))
        };
        self.trace().iter().map(line).collect()
    }

    pub(crate) fn tell(&self, what: &Happening) -> String {
        use Happening::*;
        match what {
            Admitted => "was admitted".to_owned(),
            Loaded => "loaded".to_owned(),
            Settled => "had all the state".to_owned(),
            Suspended => "went to sleep".to_owned(),
            Woke => "woke".to_owned(),
            Left => "left".to_owned(),
            HeardJoin(who) => format!("heard that {} joined", self.name(*who)),
            HeardRestore(who) => format!("got {}'s saved data", self.name(*who)),
            HeardLeave(who) => format!("heard that {} left", self.name(*who)),
            HeardSuspension(who, true) => format!("heard that {} went to sleep", self.name(*who)),
            HeardSuspension(who, false) => format!("heard that {} woke", self.name(*who)),
            HeardMaster(who) => format!("heard that {} is the master", self.name(*who)),
            Owner { object, owner } => format!("saw {} own {object:?}", self.name(*owner)),
            SentEvent { object, method, arguments } => {
                let arguments: Vec<_> = arguments.iter().map(Value::to_string).collect();
                format!("sent {method}({}) on {object:?}", arguments.join(", "))
            }
            ReceivedEvent { from, object, method } => {
                format!("ran {}'s {method} on {object:?}", self.name(*from))
            }
            SentSnapshot { object, values } => {
                format!("sent {object:?} with {}", self.fields(object, values))
            }
            SnapshotAccepted { object, values } => {
                format!("had the relay accept {object:?} with {}", self.fields(object, values))
            }
            FailedSnapshot { object } => format!("failed to send {object:?}"),
            AppliedSnapshot { from, object } => {
                format!("applied {}'s {object:?}", self.name(*from))
            }
            Acted { object, action } => format!("used {object:?}: {action}"),
            Effect { receiver, member, arguments } => {
                format!("called {member}({}) of {receiver}", arguments.join(", "))
            }
            Asked { object, what, place } => {
                let wish = match what {
                    crate::Asked::Event(method) => format!("to send {method} on {object:?}"),
                    crate::Asked::Snapshot => format!("for a snapshot of {object:?}"),
                    crate::Asked::Transfer(to) => format!("that {} own {object:?}", self.name(*to)),
                };
                format!("asked {wish} ({}:{})", place.file(), place.line())
            }
            Changed { object, field, value, .. } => {
                format!("now had {field} = {value} on {object:?}")
            }
            Logged(Level::Info, text) => format!("logged {text:?}"),
            Logged(Level::Warning, text) => format!("logged the warning {text:?}"),
            Logged(Level::Error, text) => format!("logged the error {text:?}"),
            Faulted(fault) => format!("had a fault: {fault}"),
        }
    }

    fn fields(&self, path: &str, values: &[Value]) -> String {
        let scene = &self.cx.world.template().scene;
        let object = scene.object_of(self.cx.world.find::<GameObject>(path));
        let components = object.into_iter().flat_map(|object| scene.components_on(object));
        let fields = components.flat_map(|component| scene[component].class.synced_fields());
        let pairs: Vec<_> = fields
            .zip(values)
            .map(|(field, value)| format!("{} = {value}", field.table.name))
            .collect();
        pairs.join(", ")
    }
}
