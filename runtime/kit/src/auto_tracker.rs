use crate::PlayerTracker;
use crate::prelude::*;

/// A [`PlayerTracker`] whose set is everyone who is present and awake.
///
/// Each of its events comes just before the tracker's matching one.
#[behaviour(extends = PlayerTracker, pooled)]
pub struct AutoPlayerTracker;

#[methods]
impl AutoPlayerTracker {
    /// Tracking started.
    #[doc(alias = "OnAutoTrackingStartedEvent")]
    pub const STARTED: Event<AutoPlayerTracker> = Event::new("OnAutoTrackingStarted");
    /// It was stopped.
    #[doc(alias = "OnAutoTrackingStoppedEvent")]
    pub const STOPPED: Event<AutoPlayerTracker> = Event::new("OnAutoTrackingStopped");
    /// It completed.
    #[doc(alias = "OnAutoTrackingCompletedEvent")]
    pub const COMPLETED: Event<AutoPlayerTracker> = Event::new("OnAutoTrackingCompleted");
    /// A snapshot arrived.
    #[doc(alias = "OnAutoTrackingDeserializationEvent")]
    pub const DESERIALIZATION: Event<AutoPlayerTracker> =
        Event::new("OnAutoTrackingDeserialization");
    /// Players joined or woke.
    #[doc(alias = "OnAutoTrackingPlayersAddedEvent")]
    pub const PLAYERS_ADDED: Event<AutoPlayerTracker> = Event::new("OnAutoTrackingPlayersAdded");
    /// Players left or fell asleep.
    #[doc(alias = "OnAutoTrackingPlayersRemovedEvent")]
    pub const PLAYERS_REMOVED: Event<AutoPlayerTracker> =
        Event::new("OnAutoTrackingPlayersRemoved");

    /// Takes ownership and starts. Warns while a run is going. It is safe in `ts_start`.
    #[doc(alias = "StartAutoTracking")]
    pub fn start_auto_tracking(&mut self) {
        self.start_player_tracking(Vec::new(), false);
    }

    /// Stops tracking, through the owner.
    #[doc(alias = "StopAutoTracking")]
    pub fn stop_auto_tracking(&mut self) {
        self.stop_process();
    }

    /// Completes tracking, through the owner.
    #[doc(alias = "CompleteAutoTracking")]
    pub fn complete_auto_tracking(&mut self) {
        self.complete_process();
    }

    fn add_if_awake(&mut self, player: Player) {
        if self.drives_run() && self.is_valid(player) && !self.peek(player).is_suspended() {
            self.add_here(&[self.player_id(player)]);
        }
    }

    fn awake_player_ids(&self) -> Vec<String> {
        let awake = self.players().into_iter().filter(|&player| !self.at(player).is_suspended());
        awake.map(|player| self.player_id(player)).collect()
    }

    #[overrides]
    fn first_tracked_players(&self, _asked: Vec<String>) -> Vec<String> {
        self.awake_player_ids()
    }

    #[overrides]
    fn on_became_process_owner(&mut self) {
        self.base().on_became_process_owner();
        self.add_here(&self.awake_player_ids());
    }

    #[overrides]
    fn on_player_joined(&mut self, player: Player) {
        self.base().on_player_joined(player);
        self.add_if_awake(player);
    }

    #[overrides]
    fn on_player_suspend_changed(&mut self, player: Player) {
        self.base().on_player_suspend_changed(player);
        self.add_if_awake(player);
    }

    #[overrides]
    fn on_tracking_started(&mut self, _ids: &[String]) {
        self.emit(Self::STARTED);
    }

    #[overrides]
    fn on_tracking_stopped(&mut self, _ids: &[String]) {
        self.emit(Self::STOPPED);
    }

    #[overrides]
    fn on_tracking_completed(&mut self, _ids: &[String]) {
        self.emit(Self::COMPLETED);
    }

    #[overrides]
    fn on_tracking_deserialization(&mut self) {
        self.emit(Self::DESERIALIZATION);
    }

    #[overrides]
    fn on_tracking_players_added(&mut self, _ids: &[String]) {
        self.emit(Self::PLAYERS_ADDED);
    }

    #[overrides]
    fn on_tracking_players_removed(&mut self, _ids: &[String]) {
        self.emit(Self::PLAYERS_REMOVED);
    }
}
