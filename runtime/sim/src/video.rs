//! A video stream from one client's TSMP encoder to everyone else's decoders.

use crate::context::Context;
use crate::message::{Due, Seat};
use crate::{Odds, Point, Presence, Sim};
use sanuki_core::{Micros, Pose, wire::Frame};
use sanuki_engine::{Player, Quaternion, Vector3};
use std::{rc::Rc, sync::Arc, time::Duration};

/// The length of one picture of the video.
const PICTURE: Micros = 33_333;

/// A frame on its way to the viewers.
pub(crate) struct Picture {
    from: Seat,
    number: u64,
    frame: Arc<Frame>,
    drop_odds: Odds,
}

/// What happens to a stream's frames on their way. They travel as bytes, and are never drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VideoLink {
    /// How long each takes.
    pub delay: Duration,
    /// How often a viewer misses one.
    pub drop_odds: Odds,
    /// How often one is shown again, a picture later, unless a newer one has come.
    pub repeat_odds: Odds,
}

impl VideoLink {
    /// A link with this delay that loses and repeats nothing.
    pub fn clean(delay: Duration) -> Self {
        Self { delay, drop_odds: Odds(0), repeat_odds: Odds(0) }
    }
}

/// A part of a player's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyPart {
    /// Their headset or camera.
    Head,
    /// Their left controller.
    LeftHand,
    /// Their right one.
    RightHand,
    /// A bone of their avatar, by Unity's number.
    Bone(u8),
}

impl Context {
    pub(crate) fn send_picture(&mut self, from: Seat, frame: Arc<Frame>) {
        let Some((_, link)) = self.video.filter(|&(source, _)| source == from) else { return };
        let arrival = self.now + crate::story::micros(link.delay);
        self.pictures_sent += 1;
        let picture =
            Rc::new(Picture { from, number: self.pictures_sent, frame, drop_odds: link.drop_odds });
        self.agenda.add(arrival, Due::Picture(Rc::clone(&picture)));
        if self.dice.chance(Point::VideoRepeat, link.repeat_odds) {
            self.agenda.add(arrival + PICTURE, Due::Picture(picture));
        }
    }
}

impl Sim {
    /// From now on, what this player's `Encoder` makes reaches every other player's `Decoder`. It
    /// replaces any earlier link. `settle` does not wait for it.
    #[track_caller]
    pub fn stream_video(&mut self, from: Player, link: VideoLink) {
        self.cx.video = Some((self.seat(from), link));
    }

    /// Ends that. Frames on their way still arrive.
    pub fn stop_video(&mut self) {
        self.cx.video = None;
    }

    /// Puts part of a player's body somewhere in the world, for `AvatarPoseSync` to send.
    #[track_caller]
    pub fn pose(
        &mut self,
        player: Player,
        part: BodyPart,
        position: Vector3,
        rotation: Quaternion,
    ) {
        let (Vector3 { x: a, y: b, z: c }, Quaternion { x, y, z, w }) = (position, rotation);
        let pose = Pose { position: [a, b, c], rotation: [x, y, z, w], ..Pose::default() };
        let seat = self.seat_if(player, &[Presence::Awake]);
        self.nodes[seat].act(&mut self.cx, |client| {
            sanuki_engine::lifecycle::change_avatar(client, |avatar| {
                avatar.tracked.resize(3, Pose::default());
                match part {
                    BodyPart::Head => avatar.tracked[0] = pose,
                    BodyPart::LeftHand => avatar.tracked[1] = pose,
                    BodyPart::RightHand => avatar.tracked[2] = pose,
                    BodyPart::Bone(id) => _ = avatar.bones.insert(id, pose),
                }
            })
        });
    }

    pub(crate) fn show_picture(
        &mut self,
        &Picture { from, number, ref frame, drop_odds }: &Picture,
    ) {
        if number < self.cx.picture_shown {
            return;
        }
        self.cx.picture_shown = number;
        for (seat, node) in self.nodes.iter_mut().enumerate() {
            if seat != from
                && node.presence == Presence::Awake
                && !self.cx.dice.chance(Point::VideoDrop, drop_odds)
            {
                node.act(&mut self.cx, |client| sanuki_tsmp::show_picture(client, frame));
            }
        }
    }
}
