use crate::player_ids::{add_new, clean, fits_event};
use crate::prelude::*;
use crate::{Process, Request};

/// A networked set of player ID strings, kept by the process's owner.
///
/// The owner drops players who leave or are suspended. Each event has a hook of the same name; both
/// fire on every client, the hook first.
#[behaviour(extends = Process, pooled)]
pub struct PlayerTracker {
    #[synced]
    tracked: Vec<String>,

    next_tracked: Vec<String>,
    early_notices: Vec<EarlyNotice>,
    last: Vec<String>,
    last_added: Vec<String>,
    last_removed: Vec<String>,
    /// The last run that this client has told its listeners of, and how that run stood.
    told_run: i64,
    told: Told,
    /// Whether that came from the present owner, whose snapshot is then sure to follow.
    is_told_by_owner: bool,
    /// Whether it came from the player who started that run.
    is_told_by_starter: bool,
    is_check_due: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Told {
    Going,
    #[default]
    Stopped,
    Completed,
}

/// A notice from a player whom this client does not take for the owner yet. Whoever starts a run
/// claims it first, but the claim goes by way of the old owner and so usually arrives second.
#[derive(Clone)]
struct EarlyNotice {
    sender: Player,
    heard_at: f64,
    notice: Notice,
    ids: Vec<String>,
    run: i64,
}

const EARLY_NOTICE_SECONDS: f64 = 10.0;
const MOST_EARLY_NOTICES: usize = 256;
/// How long a notice may trail its snapshot before it is taken for lost.
const NOTICE_GRACE_MS: i32 = 2_000;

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
        if !self.has_room_for(&ids) {
            return;
        }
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
        self.ask_for_change(self.callback(Self::send_addition), ids);
    }

    /// Removes players, through the owner. Those not tracked are skipped.
    #[doc(alias = "RemoveTrackedPlayers")]
    pub fn remove_tracked_players(&mut self, ids: Vec<String>) {
        self.ask_for_change(self.callback(Self::send_removal), ids);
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

    /// The set that a run begins with, given the one that its start asked for.
    #[hook]
    fn first_tracked_players(&self, asked: Vec<String>) -> Vec<String> {
        asked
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

    /// Asks the owner to add players to a run.
    #[network_callable]
    pub fn broadcast_add_tracked_players(&mut self, ids: Vec<String>, run: i64, number: i32) {
        if self.admit_control(number) && self.is_current_run(run) {
            self.add_here(&ids);
        }
    }

    /// Asks the owner to remove players from a run.
    #[network_callable]
    pub fn broadcast_remove_tracked_players(&mut self, ids: Vec<String>, run: i64, number: i32) {
        if self.admit_control(number) && self.is_current_run(run) {
            self.remove_here(&ids);
        }
    }

    // One sender's events keep their order only while none is over its rate, so the notices all
    // have the highest.

    /// The owner's notice that tracking started.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_process_started(&mut self, ids: Vec<String>, run: i64) {
        self.hear(Notice::Started, ids, run);
    }

    /// The owner's notice that tracking stopped.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_process_stopped(&mut self, ids: Vec<String>, run: i64) {
        self.hear(Notice::Stopped, ids, run);
    }

    /// The owner's notice that tracking completed.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_process_completed(&mut self, ids: Vec<String>, run: i64) {
        self.hear(Notice::Completed, ids, run);
    }

    /// The owner's notice of an addition.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_added(&mut self, ids: Vec<String>) {
        self.hear(Notice::Added, ids, 0);
    }

    /// The owner's notice of a removal.
    #[network_callable(rate = 100)]
    pub fn notify_tracked_players_removed(&mut self, ids: Vec<String>) {
        self.hear(Notice::Removed, ids, 0);
    }

    /// By the last notice or snapshot, whichever is ahead.
    #[overrides]
    fn known_run(&self) -> i64 {
        match self.is_notice_ahead() {
            true if self.told == Told::Going => self.told_run,
            false if self.is_process_running() => self.process_run(),
            _ => 0,
        }
    }

    /// The run that the last of `on_tracking_started`, `stopped` and `completed` was for.
    #[protected]
    fn announced_run(&self) -> i64 {
        self.told_run
    }

    /// Whether the run's starter gave that news. An heir or a guess may contradict what the starter saw.
    #[protected]
    fn is_announced_by_starter(&self) -> bool {
        self.is_told_by_starter
    }

    /// Adds players at once, if this client drives a run and accepts them.
    #[protected]
    fn add_here(&mut self, ids: &[String]) {
        if !self.drives_run() || ids.is_empty() || !self.can_accept_tracked_player_additions() {
            return;
        }
        let mut added = clean(ids);
        added.retain(|id| !self.is_tracked_player(id));
        let mut tracked = self.tracked.clone();
        tracked.extend_from_slice(&added);
        if !added.is_empty() && self.has_room_for(&tracked) {
            self.tracked = tracked;
            self.broadcast(Notice::Added, added);
        }
    }

    /// Removes players at once, if this client drives a run.
    #[protected]
    fn remove_here(&mut self, ids: &[String]) {
        let mut removed = clean(ids);
        removed.retain(|id| self.is_tracked_player(id));
        if self.drives_run() && !removed.is_empty() {
            self.tracked.retain(|id| !removed.contains(id));
            self.broadcast(Notice::Removed, removed);
        }
    }

    /// A notice has the whole set in one event.
    fn has_room_for(&self, ids: &[String]) -> bool {
        let fits = fits_event(ids);
        if !fits {
            self.log_error(
                "cannot track these IDs: together they are too long for an event".to_string(),
            );
        }
        fits
    }

    fn ask_for_change(&mut self, send: Callback, ids: Vec<String>) {
        self.warn_if_unconstructed();
        if ids.is_empty() {
            self.log_warning("was given no players to add or remove".to_string());
        } else if self.is_process_running() || !self.is_in_charge() || self.is_process_starting() {
            self.ask(send, self.known_run(), ids);
        }
    }

    fn send_addition(&mut self) {
        let Request { texts, about, number } = self.request();
        self.send(Target::Owner, Self::broadcast_add_tracked_players, (texts, about, number));
    }

    fn send_removal(&mut self) {
        let Request { texts, about, number } = self.request();
        self.send(Target::Owner, Self::broadcast_remove_tracked_players, (texts, about, number));
    }

    /// The others' copy is queued first, so that nothing which a listener sends can pass it.
    fn broadcast(&mut self, notice: Notice, ids: Vec<String>) {
        let (run, sent) = (self.process_run(), ids.clone());
        self.publish();
        match notice {
            Notice::Started => {
                self.send(Target::Others, Self::notify_tracked_players_process_started, (sent, run))
            }
            Notice::Stopped => {
                self.send(Target::Others, Self::notify_tracked_players_process_stopped, (sent, run))
            }
            Notice::Completed => self.send(
                Target::Others,
                Self::notify_tracked_players_process_completed,
                (sent, run),
            ),
            Notice::Added => self.send(Target::Others, Self::notify_tracked_players_added, (sent,)),
            Notice::Removed => {
                self.send(Target::Others, Self::notify_tracked_players_removed, (sent,))
            }
        }
        // The owner's own run is the one that counts, whatever it has heard of another.
        if self.told_run > run {
            self.close_told_run();
            self.told_run = if self.is_process_running() { 0 } else { run };
        }
        self.accept(notice, &ids, run);
    }

    fn hear(&mut self, notice: Notice, ids: Vec<String>, run: i64) {
        let Some(sender) = self.calling_player() else { return };
        if self.is_process_owned_by(sender) {
            return self.accept(notice, &clean(&ids), run);
        }
        self.forget_old_notices();
        if self.early_notices.len() < MOST_EARLY_NOTICES && sender != self.local_player() {
            let heard_at = self.time_as_double();
            self.early_notices.push(EarlyNotice { sender, heard_at, notice, ids, run });
        }
    }

    fn forget_old_notices(&mut self) {
        let oldest = self.time_as_double() - EARLY_NOTICE_SECONDS;
        self.early_notices.retain(|early| early.heard_at >= oldest);
    }

    fn accept(&mut self, notice: Notice, ids: &[String], run: i64) {
        match notice {
            Notice::Added | Notice::Removed if ids.is_empty() => {}
            Notice::Added => {
                // The snapshot with these players may have come first.
                add_new(&mut self.last, ids);
                self.last_added = ids.to_vec();
                self.on_tracking_players_added(ids);
                self.emit(Self::PLAYERS_ADDED);
            }
            Notice::Removed => {
                self.last.retain(|id| !ids.contains(id));
                self.last_removed = ids.to_vec();
                self.on_tracking_players_removed(ids);
                self.emit(Self::PLAYERS_REMOVED);
            }
            Notice::Started => self.accept_of_run(Told::Going, ids, run),
            Notice::Stopped => self.accept_of_run(Told::Stopped, ids, run),
            Notice::Completed => self.accept_of_run(Told::Completed, ids, run),
        }
    }

    /// A run starts once and ends once, whoever tells of it.
    fn accept_of_run(&mut self, news: Told, ids: &[String], run: i64) {
        if run > self.told_run {
            self.close_told_run();
        }
        let ends_told_run = run == self.told_run && self.told == Told::Going && news != Told::Going;
        if run > self.told_run || ends_told_run {
            self.is_told_by_owner = true;
            self.is_told_by_starter =
                self.is_run_started_by(run, self.owner_of(self.game_object()));
            self.tell(news, ids, run);
        }
    }

    fn tell(&mut self, news: Told, ids: &[String], run: i64) {
        (self.told, self.told_run, self.last) = (news, run, ids.to_vec());
        match news {
            Told::Going => {
                self.on_tracking_started(ids);
                self.emit(Self::STARTED);
            }
            Told::Stopped => {
                self.on_tracking_stopped(ids);
                self.emit(Self::STOPPED);
            }
            Told::Completed => {
                self.on_tracking_completed(ids);
                self.emit(Self::COMPLETED);
            }
        }
    }

    /// Ends a run whose own notice of that has not come.
    fn close_told_run(&mut self) {
        if self.told == Told::Going {
            let news =
                if self.has_run_completed(self.told_run) { Told::Completed } else { Told::Stopped };
            self.is_told_by_starter = false;
            self.tell(news, &self.last.clone(), self.told_run);
        }
    }

    fn is_notice_ahead(&self) -> bool {
        let has_ended = self.told_run == self.process_run() && self.told != Told::Going;
        self.is_told_by_owner
            && (self.told_run > self.process_run() || has_ended && self.is_process_running())
    }

    fn is_told_in_full(&self) -> bool {
        self.told_run == self.process_run()
            && (self.told == Told::Going) == self.is_process_running()
    }

    fn check_notices_later(&mut self) {
        if !self.is_told_in_full() && !self.is_check_due {
            self.is_check_due = true;
            self.call_after(NOTICE_GRACE_MS, Self::make_up_for_lost_notices);
        }
    }

    /// A notice is lost on a sleeper, and a snapshot is lost with an owner who leaves.
    fn make_up_for_lost_notices(&mut self) {
        self.is_check_due = false;
        if self.is_told_in_full() || self.is_notice_ahead() {
            return;
        }
        if !self.is_caught_up() {
            return self.check_notices_later();
        }
        if self.told_run == self.process_run() && self.told != Told::Going {
            return if self.told == Told::Completed {
                self.complete_process()
            } else {
                self.stop_process()
            };
        }
        self.close_told_run();
        if !self.is_told_in_full() {
            self.told_run = self.process_run();
            if self.is_process_running() {
                self.tell(Told::Going, &self.tracked.clone(), self.told_run);
            }
        }
    }

    /// Whether a player with this ID is in the instance, and is not asleep.
    #[protected]
    fn is_present_and_awake(&self, id: &str) -> bool {
        self.find_player_by_id(id).is_some_and(|player| !self.at(player).is_suspended())
    }

    #[overrides]
    fn can_start_process(&self) -> bool {
        self.known_run() == 0 && self.base().can_start_process()
    }

    #[overrides]
    fn on_process_started(&mut self) {
        let asked = std::mem::take(&mut self.next_tracked);
        self.tracked = self.first_tracked_players(asked);
        self.broadcast(Notice::Started, self.tracked.clone());
    }

    #[overrides]
    fn on_process_start_dropped(&mut self) {
        self.next_tracked.clear();
    }

    #[overrides]
    fn on_ownership_transferred(&mut self, owner: Player) {
        self.is_told_by_owner = false;
        self.forget_old_notices();
        let early = self.early_notices.clone();
        self.early_notices.retain(|early| early.sender != owner);
        for early in early.iter().filter(|early| early.sender == owner) {
            self.accept(early.notice, &clean(&early.ids), early.run);
        }
        self.base().on_ownership_transferred(owner);
        self.check_notices_later();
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

    /// Removes those who left or were suspended while no owner could act.
    #[overrides]
    fn on_became_process_owner(&mut self) {
        // A later run has been announced, though its snapshot never came.
        if self.told_run > self.process_run() {
            return self.stop_process();
        }
        // A former owner's notices may have told of changes that its snapshots never brought.
        self.last = self.tracked.clone();
        let mut absent = self.tracked.clone();
        absent.retain(|id| !self.is_present_and_awake(id));
        self.remove_here(&absent);
    }

    #[overrides]
    fn on_player_left(&mut self, player: Player) {
        self.base().on_player_left(player);
        self.remove_here(&[self.player_id(player)]);
    }

    #[overrides]
    fn on_player_suspend_changed(&mut self, player: Player) {
        self.base().on_player_suspend_changed(player);
        if self.at(player).is_suspended() {
            self.remove_here(&[self.player_id(player)]);
        }
    }

    #[overrides]
    fn on_deserialization(&mut self) {
        self.base().on_deserialization();
        // A joiner is told of nothing that came before it.
        if !self.is_network_settled() && self.told_run == 0 {
            self.told_run = self.process_run();
            self.told = if self.is_process_running() { Told::Going } else { Told::Stopped };
        }
        if !self.is_notice_ahead() {
            self.last = self.tracked.clone();
        }
        self.check_notices_later();
        self.on_tracking_deserialization();
        self.emit(Self::DESERIALIZATION);
    }
}
