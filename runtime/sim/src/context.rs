use crate::agenda::Agenda;
use crate::choice::Dice;
use crate::explore::Moment;
use crate::layout::Layout;
use crate::message::{Due, Seat};
use crate::record::Record;
use crate::rules::Rules;
use crate::{Happening, Point, Profile, Quirk, Step, VideoLink};
use sanuki_core::{Answers, Link, Micros, PlayerId, World};
use std::sync::Arc;
use std::time::Duration;

/// What the relay and every node share.
pub(crate) struct Context {
    pub(crate) now: Micros,
    /// When anything last happened that a world at rest would not do.
    pub(crate) last_news: Micros,
    pub(crate) agenda: Agenda<Due>,
    pub(crate) dice: Dice,
    pub(crate) profile: Profile,
    pub(crate) rules: Rules,
    pub(crate) world: World,
    pub(crate) layout: Arc<Layout>,
    pub(crate) answers: Answers,
    /// Whose TSMP frames are streamed, and how.
    pub(crate) video: Option<(Seat, VideoLink)>,
    pub(crate) pictures_sent: u64,
    pub(crate) picture_shown: u64,
    pub(crate) record: Record,
    /// On whose client each kind of moment last came, since this was cleared.
    pub(crate) moments: [Option<PlayerId>; Moment::ALL.len()],
}

impl Context {
    /// How long one message takes over a link with this latency.
    #[inline]
    pub(crate) fn transit(&mut self, latency: Micros) -> Micros {
        let mut delay = latency + self.dice.within(Point::Jitter, self.profile.jitter);
        if self.dice.chance(Point::Stall, self.profile.stall_odds) {
            delay += self.dice.within(Point::StallLength, self.profile.stall);
        }
        delay
    }

    #[inline]
    pub(crate) fn note_news(&mut self) {
        self.expect_news_at(self.now);
    }

    #[inline]
    pub(crate) fn expect_news_at(&mut self, time: Micros) {
        self.last_news = self.last_news.max(time);
    }

    /// Whether a quirk is on, and happens this time.
    pub(crate) fn strikes(&mut self, quirk: Quirk) -> bool {
        self.rules.has(quirk) && self.dice.flip(Point::QuirkStrikes)
    }

    pub(crate) fn time(&self) -> Duration {
        Duration::from_micros(self.now)
    }

    /// Adds a step to the trace, if one is being kept.
    #[inline]
    pub(crate) fn trace(&mut self, player: PlayerId, what: impl FnOnce(&World) -> Happening) {
        if let Some(steps) = &mut self.record.trace {
            steps.push(Step {
                time: Duration::from_micros(self.now),
                player: Link::from_id(player.0),
                what: what(&self.world),
                cause: None,
                bytes: 0,
            });
        }
    }

    /// Adds to the step that has just been traced, and gives its position.
    #[inline]
    pub(crate) fn annotate(&mut self, change: impl FnOnce(&mut Step)) -> usize {
        let Some(steps) = &mut self.record.trace else { return 0 };
        steps.last_mut().map(change);
        steps.len() - 1
    }

    /// Notes one of the moments that a search aims at.
    #[inline]
    pub(crate) fn mark(&mut self, moment: Moment, player: PlayerId) {
        self.moments[moment as usize] = Some(player);
    }
}
