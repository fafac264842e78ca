use crate::Process;
use crate::player_ids::{add_new, clean};
use crate::prelude::*;

/// A networked set of player ID strings, kept by the process's owner.
///
/// The owner drops players who leave or are suspended. Each event has a hook of the same name; both
/// fire on every client, the hook first.
#[behaviour(extends = Process, pooled)]
pub struct PlayerTracker {
    #[synced]
    tracked: Vec<String>,

    next_tracked: Vec<String>,
    /// Changes asked for while a start is held, when there is no telling whether they can apply.
    held_additions: Vec<String>,
    held_removals: Vec<String>,
    early_notices: Vec<EarlyNotice>,
    last: Vec<String>,
    last_added: Vec<String>,
    last_removed: Vec<String>,
    /// Marks the owner's own copy of a broadcast, whose calling player may be someone else's.
    broadcasting: bool,
}

/// A notice from a player whom this client does not take for the owner yet. Whoever starts a run
/// claims it first, but the claim goes by way of the old owner and so usually arrives second.
#[derive(Clone)]
struct EarlyNotice {
    sender: Player,
    heard_at: f64,
    notice: Notice,
    ids: Vec<String>,
}

const EARLY_NOTICE_SECONDS: f64 = 10.0;
const MOST_EARLY_NOTICES: usize = 256;

#[derive(Clone, Copy)]
enum Notice {
    Started,
    Stopped,
    Completed,
    Added,
    Removed,
}

#[methods]
impl PlayerTracker {
    /// Tracking started. A late joiner does not get this.
    #[doc(alias = "OnTrackingStartedEvent")]
    pub const STARTED: Event<PlayerTracker> = Event::new("OnTrackingStarted");
    /// It was stopped.
    #[doc(alias = "OnTrackingStoppedEvent")]
    pub const STOPPED: Event<PlayerTracker> = Event::new("OnTrackingStopped");
    /// It completed.
    #[doc(alias = "OnTrackingCompletedEvent")]
    pub const COMPLETED: Event<PlayerTracker> = Event::new("OnTrackingCompleted");
    /// A snapshot arrived. This is how a late joiner learns of the set.
    #[doc(alias = "OnTrackingDeserializationEvent")]
    pub const DESERIALIZATION: Event<PlayerTracker> = Event::new("OnTrackingDeserialization");
    /// Players were added.
    #[doc(alias = "OnTrackingPlayersAddedEvent")]
    pub const PLAYERS_ADDED: Event<PlayerTracker> = Event::new("OnTrackingPlayersAdded");
    /// Players were removed.
    #[doc(alias = "OnTrackingPlayersRemovedEvent")]
    pub const PLAYERS_REMOVED: Event<PlayerTracker> = Event::new("OnTrackingPlayersRemoved");

    /// Takes ownership and starts tracking these players, each once. Warns, and changes nothing,
    /// while a run is going.
    ///
    /// It is safe in `ts_start`: a joiner's call is dropped if the tracker has ever run in the instance.
    #[doc(alias = "StartPlayerTracking")]
    pub fn start_player_tracking(&mut self, ids: Vec<String>, use_process_update: bool) {
        if self.can_start_process() {
            self.next_tracked = clean(&ids);
        }
        self.start_process_here(use_process_update);
    }

    /// Stops tracking, through the owner.
    pub fn stop_player_tracking(&mut self) {
        self.stop_process();
    }

    /// Completes tracking, through the owner.
    pub fn complete_player_tracking(&mut self) {
        self.complete_process();
    }

    /// Adds players, through the owner. Those already tracked are skipped.
    #[doc(alias = "AddTrackedPlayers")]
    pub fn add_tracked_players(&mut self, ids: Vec<String>) {
        if !self.is_worth_sending(&ids) {
            return;
        }
        if self.is_process_starting() {
            self.held_removals.retain(|id| !ids.contains(id));
            add_new(&mut self.held_additions, &ids);
        } else if self.is_process_owner() {
            self.broadcast_add_tracked_players(ids);
        } else {
            self.send(Target::Owner, Self::broadcast_add_tracked_players, (ids,));
        }
    }

    /// Removes players, through the owner. Those not tracked are skipped.
    #[doc(alias = "RemoveTrackedPlayers")]
    pub fn remove_tracked_players(&mut self, ids: Vec<String>) {
        if !self.is_worth_sending(&ids) {
            return;
        }
        if self.is_process_starting() {
            self.held_additions.retain(|id| !ids.contains(id));
            add_new(&mut self.held_removals, &ids);
        } else if self.is_process_owner() {
            self.broadcast_remove_tracked_players(ids);
        } else {
            self.send(Target::Owner, Self::broadcast_remove_tracked_players, (ids,));
        }
    }

    /// The set as of the last broadcast or snapshot.
    #[doc(alias = "LastPlayerIds")]
    pub fn last_player_ids(&self) -> &[String] {
        &self.last
    }

    /// The players in the last addition.
    #[doc(alias = "LastAddedPlayerIds")]
    pub fn last_added_player_ids(&self) -> &[String] {
        &self.last_added
    }

    /// The players in the last removal.
    #[doc(alias = "LastRemovedPlayerIds")]
    pub fn last_removed_player_ids(&self) -> &[String] {
        &self.last_removed
    }

    /// Whether the synced set has this player. Off the owner it can lag behind an event.
    #[protected]
    fn is_tracked_player(&self, id: &str) -> bool {
        self.tracked.iter().any(|tracked| tracked == id)
    }

    /// The synced set.
    #[protected]
    fn tracked_player_ids(&self) -> &[String] {
        &self.tracked
    }

    /// Whether the owner should accept an addition, its own or another player's.
    #[doc(alias = "CanAcceptTrackedPlayerAdditions")]
    #[hook]
    fn can_accept_tracked_player_additions(&self) -> bool {
        true
    }

    /// Tracking started. Read `last_player_ids` here.
    #[hook]
    fn on_tracking_started(&mut self, _ids: &[String]) {}

    /// It was stopped. Read `last_player_ids` here.
    #[hook]
    fn on_tracking_stopped(&mut self, _ids: &[String]) {}

    /// It completed. Read `last_player_ids` here.
    #[hook]
    fn on_tracking_completed(&mut self, _ids: &[String]) {}

    /// A snapshot arrived. Read `last_player_ids` here.
    #[hook]
    fn on_tracking_deserialization(&mut self) {}

    /// Players were added. Read `last_added_player_ids` here.
    #[hook]
    fn on_tracking_players_added(&mut self, _ids: &[String]) {}

    /// Players were removed. Read `last_removed_player_ids` here.
    #[hook]
    fn on_tracking_players_removed(&mut self, _ids: &[String]) {}

    /// Asks the owner to add players.
    #[network_callable]
    pub fn broadcast_add_tracked_players(&mut self, ids: Vec<String>) {
        if !self.keeps_set() || ids.is_empty() || !self.can_accept_tracked_player_additions() {
            return;
        }
        let mut added = clean(&ids);
        added.retain(|id| !self.is_tracked_player(id));
        if !added.is_empty() {
            self.tracked.extend_from_slice(&added);
            self.broadcast(Notice::Added, added);
        }
    }

    /// Asks the owner to remove players.
    #[network_callable]
    pub fn broadcast_remove_tracked_players(&mut self, ids: Vec<String>) {
        let mut removed = clean(&ids);
        removed.retain(|id| self.is_tracked_player(id));
        if self.keeps_set() && !removed.is_empty() {
            self.tracked.retain(|id| !removed.contains(id));
            self.broadcast(Notice::Removed, removed);
        }
    }

    // One sender's events keep their order only while none is over its rate, so the notices all
    // have the highest.

    /// The owner's notice that tracking started.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_process_started(&mut self, ids: Vec<String>) {
        self.hear(Notice::Started, &ids);
    }

    /// The owner's notice that tracking stopped.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_process_stopped(&mut self, ids: Vec<String>) {
        self.hear(Notice::Stopped, &ids);
    }

    /// The owner's notice that tracking completed.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_process_completed(&mut self, ids: Vec<String>) {
        self.hear(Notice::Completed, &ids);
    }

    /// The owner's notice of an addition.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_added(&mut self, ids: Vec<String>) {
        self.hear(Notice::Added, &ids);
    }

    /// The owner's notice of a removal.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_removed(&mut self, ids: Vec<String>) {
        self.hear(Notice::Removed, &ids);
    }

    fn is_worth_sending(&self, ids: &[String]) -> bool {
        self.warn_if_unconstructed();
        if ids.is_empty() {
            self.log_warning("was given no players to add or remove".to_string());
        }
        !ids.is_empty()
    }

    fn keeps_set(&self) -> bool {
        self.is_process_running() && self.is_process_owner()
    }

    fn broadcast(&mut self, notice: Notice, ids: Vec<String>) {
        self.request_serialization();
        self.broadcasting = true;
        match notice {
            Notice::Started => {
                self.send(Target::All, Self::notify_tracked_players_process_started, (ids,))
            }
            Notice::Stopped => {
                self.send(Target::All, Self::notify_tracked_players_process_stopped, (ids,))
            }
            Notice::Completed => {
                self.send(Target::All, Self::notify_tracked_players_process_completed, (ids,))
            }
            Notice::Added => self.send(Target::All, Self::notify_tracked_players_added, (ids,)),
            Notice::Removed => self.send(Target::All, Self::notify_tracked_players_removed, (ids,)),
        }
    }

    fn hear(&mut self, notice: Notice, ids: &[String]) {
        let is_own_broadcast = self.broadcasting;
        self.broadcasting = false;
        match self.calling_player() {
            _ if is_own_broadcast => self.accept(notice, ids),
            Some(sender) if self.is_process_owned_by(sender) => self.accept(notice, ids),
            Some(sender) if sender != self.local_player() => {
                self.forget_old_notices();
                if self.early_notices.len() < MOST_EARLY_NOTICES {
                    self.early_notices.push(EarlyNotice {
                        sender,
                        heard_at: self.time_as_double(),
                        notice,
                        ids: ids.to_vec(),
                    });
                }
            }
            _ => {}
        }
    }

    fn forget_old_notices(&mut self) {
        let oldest = self.time_as_double() - EARLY_NOTICE_SECONDS;
        self.early_notices.retain(|early| early.heard_at >= oldest);
    }

    fn accept(&mut self, notice: Notice, ids: &[String]) {
        let ids = clean(ids);
        match notice {
            Notice::Added | Notice::Removed if ids.is_empty() => {}
            Notice::Started => {
                self.last = ids.clone();
                self.on_tracking_started(&ids);
                self.emit(Self::STARTED);
            }
            Notice::Stopped => {
                self.last = ids.clone();
                self.on_tracking_stopped(&ids);
                self.emit(Self::STOPPED);
            }
            Notice::Completed => {
                self.last = ids.clone();
                self.on_tracking_completed(&ids);
                self.emit(Self::COMPLETED);
            }
            Notice::Added => {
                // The snapshot with these players may have come first.
                add_new(&mut self.last, &ids);
                self.last_added = ids.clone();
                self.on_tracking_players_added(&ids);
                self.emit(Self::PLAYERS_ADDED);
            }
            Notice::Removed => {
                self.last.retain(|id| !ids.contains(id));
                self.last_removed = ids.clone();
                self.on_tracking_players_removed(&ids);
                self.emit(Self::PLAYERS_REMOVED);
            }
        }
    }

    /// Removes those who left or were suspended while no owner could act.
    fn remove_absent_players(&mut self) {
        let mut absent = self.tracked.clone();
        absent.retain(|id| !self.is_present_and_awake(id));
        self.broadcast_remove_tracked_players(absent);
    }

    fn is_present_and_awake(&self, id: &str) -> bool {
        self.find_player_by_id(id).is_some_and(|player| !self.at(player).is_suspended())
    }

    #[overrides]
    fn on_process_started(&mut self) {
        self.tracked = self.next_tracked.clone();
        self.next_tracked.clear();
        self.broadcast(Notice::Started, self.tracked.clone());
        self.make_held_changes();
    }

    #[overrides]
    fn on_process_start_dropped(&mut self) {
        self.next_tracked.clear();
        self.make_held_changes();
    }

    fn make_held_changes(&mut self) {
        let (additions, removals) = (self.held_additions.clone(), self.held_removals.clone());
        self.held_additions.clear();
        self.held_removals.clear();
        if !additions.is_empty() {
            self.add_tracked_players(additions);
        }
        if !removals.is_empty() {
            self.remove_tracked_players(removals);
        }
    }

    #[overrides]
    fn on_ownership_transferred(&mut self, owner: Player) {
        self.forget_old_notices();
        let early = self.early_notices.clone();
        self.early_notices.retain(|early| early.sender != owner);
        for early in early.iter().filter(|early| early.sender == owner) {
            self.accept(early.notice, &early.ids);
        }
        self.base().on_ownership_transferred(owner);
    }

    #[overrides]
    fn on_process_stopped(&mut self) {
        self.broadcast(Notice::Stopped, self.tracked.clone());
    }

    #[overrides]
    fn on_process_completed(&mut self) {
        self.broadcast(Notice::Completed, self.tracked.clone());
    }

    #[overrides]
    fn on_process_cleanup(&mut self, _completed: bool) {
        self.tracked.clear();
        self.last.clear();
        self.last_added.clear();
        self.last_removed.clear();
    }

    #[overrides]
    fn on_became_process_owner(&mut self) {
        self.remove_absent_players();
    }

    #[overrides]
    fn on_player_left(&mut self, player: Player) {
        self.base().on_player_left(player);
        self.broadcast_remove_tracked_players(vec![self.player_id(player)]);
    }

    #[overrides]
    fn on_player_suspend_changed(&mut self, player: Player) {
        self.base().on_player_suspend_changed(player);
        if self.at(player).is_suspended() {
            self.broadcast_remove_tracked_players(vec![self.player_id(player)]);
        }
    }

    #[overrides]
    fn on_deserialization(&mut self) {
        // An owner gets a snapshot only if it inherited the run while joining, with no takeover.
        let has_inherited = self.keeps_set();
        self.base().on_deserialization();
        self.last = self.tracked.clone();
        self.on_tracking_deserialization();
        self.emit(Self::DESERIALIZATION);
        if has_inherited {
            self.remove_absent_players();
        }
    }
}
