//! A world on one client with no network, for programs that drive or read a stream.

use crate::encoder::first;
use crate::{Decoder, Encoder};
use sanuki_core::{
    Callback, Class, Client, Delay, Device, Level, Link, Member, Micros, Note, PlayerId, Request,
    ShadowMut, ShadowRef, World,
};
use sanuki_engine::lifecycle::{self, Events};
use sanuki_wire::{Frame, Skip};
use std::hash::{BuildHasher, RandomState};
use std::{sync::Arc, time::Duration};

const FRAME_LENGTH: Micros = 16_667;

/// One copy of a world, whose time you move. Its one player owns everything. A fault in a behaviour
/// panics.
pub struct Stage {
    client: Client,
    /// Each call with the time, and the number of ticks, that it waits for.
    delayed: Vec<(Micros, u64, Callback)>,
    ticks: u64,
    frames: Vec<Frame>,
    logs: Vec<(Level, String)>,
}

impl Stage {
    /// Loads and starts a world.
    #[track_caller]
    pub fn new(world: &World) -> Self {
        let (mut client, id) = (world.template().clone(), PlayerId(1));
        client.device = Device::new(RandomState::new().hash_one(()));
        let session = &mut client.session;
        (session.local, session.master, session.settled) = (id, id, true);
        session.owners = vec![id; client.scene.objects().len()];
        session.clock.frame_length = FRAME_LENGTH;
        let (name, avatar) = ("Stage".into(), Default::default());
        session.members =
            vec![Member { id, name, suspended: false, owns_instance: true, listed: true, avatar }];

        let mut stage =
            Self { client, delayed: Vec::new(), ticks: 0, frames: Vec::new(), logs: Vec::new() };
        stage
            .client
            .scene
            .components()
            .for_each(|component| lifecycle::refresh(&mut stage.client, component));
        stage.start();
        stage
    }

    /// Runs `action` on a behaviour, a component or an object.
    #[track_caller]
    pub fn call<C: Class, T>(
        &mut self,
        link: Link<C>,
        action: impl FnOnce(&mut ShadowMut<'_, C>) -> T,
    ) -> T {
        let result = self.client.call(link, action);
        self.collect();
        result.expect("the behaviour has halted")
    }

    /// Its `&self` methods and public fields.
    #[track_caller]
    pub fn read<C: Class>(&self, link: Link<C>) -> ShadowRef<'_, C> {
        self.client.open(link)
    }

    /// Runs one frame of this length: starts, updates, delayed calls and late updates.
    #[track_caller]
    pub fn tick(&mut self, length: Duration) {
        let clock = &mut self.client.session.clock;
        clock.delta = length.as_micros() as Micros;
        clock.since_launch += clock.delta;
        let now = clock.since_launch;
        self.ticks += 1;
        self.start();
        self.raise(|events| events.update());
        self.delayed.sort_by_key(|&(at, ..)| at);
        let due = self.delayed.extract_if(.., |&mut (at, tick, _)| at <= now && tick <= self.ticks);
        due.for_each(|(.., callback)| self.client.invoke(callback, &()));
        self.raise(|events| events.late_update());
    }

    /// Takes the frames that the world's encoder has made.
    pub fn take_frames(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.frames)
    }

    /// Has the encoder make a frame now, if there is anything to say. It panics if there is no encoder.
    #[track_caller]
    pub fn encode(&mut self) -> Option<Frame> {
        let encoder = first::<Encoder>(&self.client).expect("the world has no `Encoder`");
        self.call(encoder, |encoder| encoder.encode_now()).then(|| self.frames.pop())?
    }

    /// Has the decoder apply a frame now. It panics if there is no decoder.
    #[track_caller]
    pub fn decode(&mut self, frame: &Frame) -> Result<(), Skip> {
        let decoder = first::<Decoder>(&self.client).expect("the world has no `Decoder`");
        self.call(decoder, |decoder| decoder.decode(frame))
    }

    /// Takes the lines that have been logged.
    pub fn take_logs(&mut self) -> Vec<(Level, String)> {
        std::mem::take(&mut self.logs)
    }

    /// The raw state, for suites that set it exactly.
    #[doc(hidden)]
    pub fn client(&mut self) -> &mut Client {
        &mut self.client
    }

    #[track_caller]
    fn start(&mut self) {
        for component in self.client.scene.components() {
            if self.client.scene.is_on(component)
                && !std::mem::replace(&mut self.client.scene[component].started, true)
            {
                lifecycle::raise(&mut self.client, component, |events| events.start());
            }
        }
        self.collect();
    }

    #[track_caller]
    fn raise(&mut self, event: impl Fn(&mut Events<'_>)) {
        for component in self.client.scene.components() {
            if self.client.scene[component].started && self.client.scene.is_on(component) {
                lifecycle::raise(&mut self.client, component, &event);
            }
        }
        self.collect();
    }

    #[track_caller]
    fn collect(&mut self) {
        let now = self.client.session.clock.since_launch;
        while !self.client.requests.is_empty() {
            for request in std::mem::take(&mut self.client.requests) {
                match request {
                    Request::Picture(frame) => self.frames.push(Arc::unwrap_or_clone(frame)),
                    Request::Later(callback, Delay::Millis(ms)) => self.delayed.push((
                        now + Micros::from(ms) * 1_000,
                        self.ticks + 1,
                        callback,
                    )),
                    Request::Later(callback, Delay::Frames(frames)) => {
                        self.delayed.push((now, self.ticks + u64::from(frames), callback))
                    }
                    Request::Destroy(object) => lifecycle::destroy(&mut self.client, object),
                    // There is nobody else to tell.
                    Request::Send(call) => self.client.dequeue(&call),
                    Request::Serialize(_)
                    | Request::Transfer { .. }
                    | Request::Switched(_)
                    | Request::Save
                    | Request::ShareAvatar => {}
                }
            }
        }
        for note in std::mem::take(self.client.notes()) {
            match note {
                Note::Log(level, text) => self.logs.push((level, text)),
                Note::Fault(fault) => panic!("{fault}"),
                Note::Effect(_) => {}
            }
        }
    }
}
