//! Players who use whatever is usable.

use crate::message::{Due, Seat};
use crate::{Point, Presence, Sim, Span};
use sanuki_core::{Client, Link, ObjectId};
use sanuki_engine::input::Action;
use sanuki_engine::{GameObject, Slider, UrlInputField};

/// From a double press to a long think.
const PAUSE: Span = Span::ms(50, 3_000);
pub(crate) const TEXTS: [&str; 5] = ["hello", "", "42", "-1", "こんにちは <b>world</b>"];
const URLS: [&str; 3] = ["https://example.com/a.mp4", "https://example.com/b.mp4", ""];
const SLIDER_STOPS: u64 = 20;

impl Sim {
    /// From now on, every player who is awake uses something every second or two: whatever they can
    /// press, slide, type in, grab, use or walk into. That goes for later joiners too.
    pub fn start_bots(&mut self) {
        if !std::mem::replace(&mut self.bots.playing, true) {
            self.bots.generation += 1;
            (0..self.nodes.len()).for_each(|seat| self.book_bot(seat));
        }
    }

    /// Stops that, so that the world can settle.
    pub fn stop_bots(&mut self) {
        self.bots.playing = false;
    }

    pub(crate) fn book_bot(&mut self, seat: Seat) {
        if self.bots.playing && self.nodes[seat].presence != Presence::Gone {
            let pause = self.cx.dice.within_downward(Point::BotPause, PAUSE);
            self.cx.agenda.add(self.cx.now + pause, Due::Bot(seat, self.bots.generation));
        }
    }

    pub(crate) fn run_bot(&mut self, seat: Seat, generation: u32) {
        if !self.bots.playing || generation != self.bots.generation {
            return;
        }
        if self.nodes[seat].presence == Presence::Awake {
            self.start_shown(seat);
            let mut usable = usable(&self.nodes[seat].client);
            if !usable.is_empty() {
                let (object, action) =
                    usable.swap_remove(self.cx.dice.index(Point::BotAction, usable.len()));
                let dice = &mut self.cx.dice;
                let action = fill_in(&self.nodes[seat].client, object, action, |options| {
                    dice.pick(Point::BotValue, options)
                });
                let player = Link::from_id(self.nodes[seat].id.0);
                self.perform(player, Link::<GameObject>::from_id(object.0), action)
                    .expect("it was usable a moment ago");
            }
        }
        self.book_bot(seat);
    }
}

/// Chooses the value to slide to, or the text to type.
pub(crate) fn fill_in(
    client: &Client,
    object: ObjectId,
    action: Action,
    pick: impl FnOnce(u64) -> u64,
) -> Action {
    match (action, client.scene.find_on::<Slider>(object)) {
        (Action::Slide(_), Some(slider)) => {
            let (least, most) = (client.open(slider).min_value(), client.open(slider).max_value());
            Action::Slide(
                least + (most - least) * pick(SLIDER_STOPS + 1) as f32 / SLIDER_STOPS as f32,
            )
        }
        (Action::Type(_), _) => {
            let texts: &[&str] = if client.scene.find_on::<UrlInputField>(object).is_some() {
                &URLS
            } else {
                &TEXTS
            };
            Action::Type(texts[pick(texts.len() as u64) as usize].to_owned())
        }
        (action, _) => action,
    }
}

#[derive(Default)]
pub(crate) struct Bots {
    playing: bool,
    /// Tells the turns booked since the last start from those left on the agenda by an earlier one.
    generation: u32,
}

pub(crate) fn usable(client: &Client) -> Vec<(ObjectId, Action)> {
    use Action::*;
    let actions = [Interact, Press, Slide(0.0), Type(String::new()), Grab, Use, Drop, Enter, Exit];
    let active = client.scene.objects().filter(|&object| client.scene[object].active);
    let pairs = active.flat_map(|object| actions.iter().map(move |action| (object, action)));
    pairs
        .filter(|(object, action)| action.check(client, *object) == Some(Ok(())))
        .map(|(object, action)| (object, action.clone()))
        .collect()
}
