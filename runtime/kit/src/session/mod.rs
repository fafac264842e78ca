mod states;

pub use states::{EndReason, PlayerStatus, SessionChange, SessionState};

use crate::player_ids::{add_new, clean, fits_event};
use crate::prelude::*;
use crate::{PlayerTracker, Process, Request};

const REFRESH_MS: i32 = 250;
const LOOK_MS: i32 = 100;
/// Longer than the news of a join takes.
const TICKS_BETWEEN_LOOKS: i32 = 4;

/// A lobby, and sessions in which its players get ready and then play a timed round.
///
/// A session is one run, and all of it is in one snapshot, so every client sees the same round. Each
/// event but the timer's has a hook of the same name; both fire on every client, the hook first.
#[behaviour(extends = Process, pooled)]
pub struct RankedGameSession {
    /// Whether a round ends when its time is up.
    #[inspector]
    #[init(true)]
    pub end_on_timer_complete: bool,
    /// Whether it ends when nobody is left in it.
    #[inspector]
    #[init(true)]
    pub end_on_all_game_players_left: bool,
    /// Whether it ends when everyone in it has completed it.
    #[inspector]
    #[init(true)]
    pub end_on_all_players_completed: bool,
    /// Whether a session stops when nobody is left to get ready.
    #[inspector]
    #[init(true)]
    pub stop_on_empty_lobby_during_loading: bool,
    /// The length of a round, or 0 for no limit.
    #[inspector]
    timer_duration_ms: i32,
    #[wire_pool]
    lobby: Link<PlayerTracker>,

    // All these outlast their session, so that every client can read how it ended.
    #[synced]
    members: Vec<String>,
    /// Those who are ready, and then those who have completed the round, in that order.
    #[synced]
    marked: Vec<String>,
    #[synced]
    has_round: bool,
    #[synced]
    round_began_ms: i32,
    #[synced]
    round_ms: i32,
    #[synced]
    reason: EndReason,

    /// What this client has told its listeners.
    state: SessionState,
    told_run: i64,
    told_members: Vec<String>,
    told_completed: Vec<String>,
    is_telling: bool,
    is_refreshing: bool,
    last_removed: Vec<String>,
    last_completed: Vec<String>,
    ended_members: Vec<String>,
    ended_completed: Vec<String>,
    last_end_reason: EndReason,
    missing: Vec<String>,
    next_members: Vec<String>,
    /// Whether this client has ended a session, and the next would take that news's place in a snapshot.
    has_unsent_end: bool,
    is_look_due: bool,
    ticks: i32,
}

#[methods]
impl RankedGameSession {
    /// Players were added to the lobby.
    pub const LOBBY_PLAYER_ADDED: Event<RankedGameSession> = Event::new("OnLobbyPlayerAdded");
    /// Players were removed from it.
    pub const LOBBY_PLAYER_REMOVED: Event<RankedGameSession> = Event::new("OnLobbyPlayerRemoved");
    /// A session began, and its players should get ready.
    pub const LOADING: Event<RankedGameSession> = Event::new("OnSessionLoading");
    /// Its round began. A late joiner gets this for a round in progress.
    pub const STARTED: Event<RankedGameSession> = Event::new("OnSessionStarted");
    /// It was stopped, or lost its players while loading.
    pub const STOPPED: Event<RankedGameSession> = Event::new("OnSessionStopped");
    /// Its round ended by itself.
    pub const ENDED: Event<RankedGameSession> = Event::new("OnSessionEnded");
    /// Players left the round.
    pub const GAME_PLAYER_REMOVED: Event<RankedGameSession> = Event::new("OnGamePlayerRemoved");
    /// Players completed it.
    pub const PLAYER_COMPLETED: Event<RankedGameSession> = Event::new("OnPlayerCompleted");
    /// The round's clock moved, four times a second.
    pub const TIMER_UPDATED: Event<RankedGameSession> = Event::new("OnTimerUpdated");

    /// Opens an empty lobby. It is safe in `ts_start`.
    pub fn start_lobby_tracking(&mut self) {
        self.lobby().start_player_tracking(Vec::new(), false);
    }

    /// Closes it.
    pub fn stop_lobby_tracking(&mut self) {
        self.lobby().stop_player_tracking();
    }

    /// Adds a player to the lobby, which must be open. Sessions leave it as it is.
    pub fn add_lobby_player(&mut self, id: &str) {
        if self.expect_lobby() {
            self.lobby().add_tracked_players(vec![id.to_string()]);
        }
    }

    /// Removes one.
    pub fn remove_lobby_player(&mut self, id: &str) {
        if self.expect_lobby() {
            self.lobby().remove_tracked_players(vec![id.to_string()]);
        }
    }

    /// Starts a session of the lobby's players and these. Anyone may, while none is going.
    pub fn start_session(&mut self, extra_ids: Vec<String>) {
        let may_have_players =
            !self.lobby_player_ids().is_empty() || self.lobby().has_open_requests();
        if self.state != SessionState::Idle {
            self.log_error("cannot start a session: one is going".to_string());
        } else if extra_ids.is_empty() && !may_have_players {
            self.log_error("cannot start a session: it would have no players".to_string());
        } else {
            self.ask_for(SessionChange::Start, extra_ids);
        }
    }

    /// Stops the session for everyone.
    pub fn stop_session(&mut self) {
        if self.state == SessionState::Idle {
            self.log_error("cannot stop the session: none is going".to_string());
        } else {
            self.stop_process();
        }
    }

    /// Sets the length of the rounds that this client starts, and of one that is loading.
    pub fn set_timer_duration(&mut self, duration_ms: i32) {
        self.timer_duration_ms = duration_ms;
        if self.state == SessionState::Loading {
            self.ask_for(SessionChange::Duration, Vec::new());
        }
    }

    /// Adds a player to a session that is loading.
    pub fn add_loading_participant(&mut self, id: &str) {
        if self.state == SessionState::Loading {
            self.ask_for(SessionChange::Add, vec![id.to_string()]);
        }
    }

    /// Marks the local player ready, or takes the mark back. The round begins when all are ready.
    pub fn set_ready(&mut self, ready: bool) {
        if self.state == SessionState::Loading {
            self.ask_for(
                if ready { SessionChange::Ready } else { SessionChange::Unready },
                Vec::new(),
            );
        } else {
            self.log_warning("cannot mark the local player: no session is loading".to_string());
        }
    }

    /// Notes that a player in the round has completed it.
    pub fn add_completed_player(&mut self, id: &str) {
        if self.game_player_ids().contains(&id.to_string()) {
            self.ask_for(SessionChange::Complete, vec![id.to_string()]);
        } else {
            self.log_error(format!("{id} cannot complete a round: they are in none"));
        }
    }

    /// Takes a player out of the round. They keep their place among those who completed it.
    pub fn remove_game_player(&mut self, id: &str) {
        if self.state == SessionState::InGame {
            self.ask_for(SessionChange::Remove, vec![id.to_string()]);
        }
    }

    /// Where the session stands.
    pub fn current_state(&self) -> SessionState {
        self.state
    }

    /// The players in the lobby.
    pub fn lobby_player_ids(&self) -> Vec<String> {
        self.lobby().last_player_ids().to_vec()
    }

    /// Those in its last addition.
    pub fn last_added_lobby_player_ids(&self) -> Vec<String> {
        self.lobby().last_added_player_ids().to_vec()
    }

    /// Those in its last removal.
    pub fn last_removed_lobby_player_ids(&self) -> Vec<String> {
        self.lobby().last_removed_player_ids().to_vec()
    }

    /// The players who are getting ready.
    pub fn loading_player_ids(&self) -> Vec<String> {
        if self.state == SessionState::Loading { self.told_members.clone() } else { Vec::new() }
    }

    /// The players in the round.
    pub fn game_player_ids(&self) -> Vec<String> {
        if self.state == SessionState::InGame { self.told_members.clone() } else { Vec::new() }
    }

    /// Those who have completed it, the first first.
    pub fn completed_player_ids(&self) -> &[String] {
        &self.told_completed
    }

    /// Those who left it last.
    pub fn last_removed_game_player_ids(&self) -> &[String] {
        &self.last_removed
    }

    /// Those who completed it last.
    pub fn last_completed_player_ids(&self) -> &[String] {
        &self.last_completed
    }

    /// The players of the last round, as it ended.
    pub fn last_ended_game_player_ids(&self) -> &[String] {
        &self.ended_members
    }

    /// Those who had completed it, the first first.
    pub fn last_ended_completed_player_ids(&self) -> &[String] {
        &self.ended_completed
    }

    /// Why the last session ended.
    pub fn last_end_reason(&self) -> EndReason {
        self.last_end_reason
    }

    /// The round's time left: 0 if it has no limit, or none is being played.
    #[doc(alias = "GetRemainingMilliseconds")]
    pub fn remaining_ms(&self) -> i32 {
        let elapsed_ms = self.server_time_ms().wrapping_sub(self.round_began_ms).max(0);
        if self.has_round && self.is_process_running() {
            self.round_ms.saturating_sub(elapsed_ms).max(0)
        } else {
            0
        }
    }

    /// How far a player has come.
    #[doc(alias = "GetPlayerStatus")]
    pub fn player_status(&self, id: &str) -> PlayerStatus {
        let id = id.to_string();
        match self.state {
            _ if self.told_completed.contains(&id) => PlayerStatus::Completed,
            SessionState::InGame if self.told_members.contains(&id) => PlayerStatus::Playing,
            SessionState::Loading if self.told_members.contains(&id) => PlayerStatus::Loading,
            _ if self.lobby_player_ids().contains(&id) => PlayerStatus::InLobby,
            _ => PlayerStatus::NotInSession,
        }
    }

    /// See [`RankedGameSession::LOBBY_PLAYER_ADDED`].
    #[hook]
    fn on_lobby_player_added(&mut self) {}

    /// See [`RankedGameSession::LOBBY_PLAYER_REMOVED`].
    #[hook]
    fn on_lobby_player_removed(&mut self) {}

    /// See [`RankedGameSession::LOADING`].
    #[hook]
    fn on_session_loading(&mut self) {}

    /// See [`RankedGameSession::STARTED`].
    #[hook]
    fn on_session_started(&mut self) {}

    /// See [`RankedGameSession::STOPPED`].
    #[hook]
    fn on_session_stopped(&mut self) {}

    /// See [`RankedGameSession::ENDED`].
    #[hook]
    fn on_session_ended(&mut self) {}

    /// See [`RankedGameSession::GAME_PLAYER_REMOVED`].
    #[hook]
    fn on_game_player_removed(&mut self) {}

    /// See [`RankedGameSession::PLAYER_COMPLETED`].
    #[hook]
    fn on_player_completed(&mut self) {}

    /// Asks the owner for a change to a run, or to start the one after it.
    #[network_callable(rate = 10)]
    pub fn request_session_change(
        &mut self,
        change: SessionChange,
        ids: Vec<String>,
        duration_ms: i32,
        run: i64,
        number: i32,
    ) {
        let Some(player) = self.admit(number) else { return };
        let is_own_mark = matches!(change, SessionChange::Ready | SessionChange::Unready);
        let may = is_own_mark || self.peek(player).is_local() || self.may_control(player);
        if may
            && run == self.process_run()
            && self.is_process_running() != (change == SessionChange::Start)
        {
            self.decide(
                change,
                if is_own_mark { vec![self.player_id(player)] } else { ids },
                duration_ms,
            );
        }
    }

    fn expect_lobby(&self) -> bool {
        let is_open = self.lobby().is_process_running() || self.lobby().is_process_starting();
        // One that is catching up cannot tell.
        if !is_open && self.lobby().is_caught_up() {
            self.log_error("cannot change the lobby: it is not open".to_string());
        }
        is_open || !self.lobby().is_caught_up()
    }

    /// A run's lowest bits are free.
    fn ask_for(&mut self, change: SessionChange, ids: Vec<String>) {
        self.ask(self.callback(Self::send_change), self.process_run() + change as i64, ids);
    }

    fn send_change(&mut self) {
        use SessionChange::*;
        let Request { about, texts, number } = self.request();
        let change = [Start, Duration, Add, Ready, Unready, Complete, Remove][(about & 7) as usize];
        let mut ids = if change == Start { self.lobby_player_ids() } else { Vec::new() };
        add_new(&mut ids, &texts);
        if !fits_event(&ids) {
            ids.clear();
        }
        self.send(
            Target::Owner,
            Self::request_session_change,
            (change, ids, self.timer_duration_ms, about & !7, number),
        );
    }

    fn decide(&mut self, change: SessionChange, ids: Vec<String>, duration_ms: i32) {
        let listed: Vec<String> =
            ids.iter().filter(|id| self.members.contains(id)).cloned().collect();
        match (change, self.has_round) {
            (SessionChange::Start, _) if !ids.is_empty() => {
                (self.next_members, self.round_ms) = (clean(&ids), duration_ms.max(0));
                return self.start_process(true);
            }
            (SessionChange::Duration, false) => self.round_ms = duration_ms.max(0),
            (SessionChange::Add, false) => add_new(&mut self.members, &ids),
            (SessionChange::Ready, false) | (SessionChange::Complete, true) => {
                add_new(&mut self.marked, &listed)
            }
            (SessionChange::Unready, false) => self.marked.retain(|id| !listed.contains(id)),
            (SessionChange::Remove, true) => self.members.retain(|id| !listed.contains(id)),
            _ => {}
        }
        self.publish();
        self.go_on();
    }

    fn drop_players(&mut self, ids: &[String]) {
        if self.drives_run() && ids.iter().any(|id| self.members.contains(id)) {
            self.members.retain(|id| !ids.contains(id));
            if !self.has_round {
                self.marked.retain(|id| !ids.contains(id));
            }
            self.publish();
            self.go_on();
        }
    }

    fn absent_members(&self) -> Vec<String> {
        let is_absent = |id: &&String| {
            self.find_player_by_id(id).is_none_or(|player| self.at(player).is_suspended())
        };
        self.members.iter().filter(is_absent).cloned().collect()
    }

    /// Begins or ends the round if it is time to.
    fn go_on(&mut self) {
        self.tell();
        if !self.is_process_running() || !self.is_in_charge() {
            return;
        }
        let is_empty = self.members.is_empty();
        let are_all_marked = self.marked.len() >= self.members.len()
            && self.members.iter().all(|id| self.marked.contains(id));
        if !self.has_round && is_empty && self.stop_on_empty_lobby_during_loading {
            self.reason = EndReason::EmptyLobbyDuringLoading;
            self.stop_process();
        } else if !self.has_round && !is_empty && are_all_marked {
            (self.has_round, self.marked, self.round_began_ms) =
                (true, Vec::new(), self.server_time_ms());
            self.publish_milestone();
            self.tell();
        } else if self.has_round
            && let Some(reason) = self.reason_to_end(is_empty, are_all_marked)
        {
            self.reason = reason;
            self.complete_process();
        }
    }

    fn reason_to_end(&self, is_empty: bool, are_all_marked: bool) -> Option<EndReason> {
        if is_empty && self.end_on_all_game_players_left {
            Some(EndReason::AllPlayersLeft)
        } else if !is_empty && are_all_marked && self.end_on_all_players_completed {
            Some(EndReason::AllPlayersCompleted)
        } else {
            let is_late = self.round_ms > 0 && self.remaining_ms() == 0;
            (is_late && self.end_on_timer_complete).then_some(EndReason::TimerExpired)
        }
    }

    /// Fires whatever leads from what was last told to the synced state. A listener may change that.
    fn tell(&mut self) {
        if !self.is_telling {
            self.is_telling = true;
            while self.tell_next() {}
            self.is_telling = false;
        }
    }

    fn tell_next(&mut self) -> bool {
        let (is_new, is_idle) =
            (self.told_run != self.process_run(), self.state == SessionState::Idle);
        if is_new && !is_idle {
            self.tell_end(self.has_run_completed(self.told_run), EndReason::None);
        } else if is_new {
            self.tell_new_session();
        } else if self.state == SessionState::Loading && self.has_round {
            (self.state, self.told_members) = (SessionState::InGame, self.members.clone());
            self.refresh_later();
            self.on_session_started();
            self.emit(Self::STARTED);
        } else if self.state == SessionState::InGame && self.tell_players() {
        } else if !is_idle && !self.is_process_running() {
            self.tell_end(self.has_run_completed(self.told_run), self.reason);
        } else {
            self.told_members = if is_idle { Vec::new() } else { self.members.clone() };
            return false;
        }
        true
    }

    fn tell_new_session(&mut self) {
        self.told_run = self.process_run();
        // A joiner is told of nothing that came before it.
        let is_joining = !self.is_network_settled();
        if self.is_process_running() || !is_joining {
            (self.state, self.told_members) = (SessionState::Loading, self.members.clone());
            if !is_joining || !self.has_round {
                self.on_session_loading();
                self.emit(Self::LOADING);
            }
        }
    }

    fn tell_players(&mut self) -> bool {
        // These run for each player's every change, so neither may loop over the whole list.
        let last_told = self.marked.iter().rposition(|id| self.told_completed.contains(id));
        let completed = self.marked[last_told.map_or(0, |place| place + 1)..].to_vec();
        let mut removed = Vec::new();
        if self.told_members.concat() != self.members.concat() {
            removed
                .extend(self.told_members.iter().filter(|id| !self.members.contains(id)).cloned());
        }
        self.told_completed = self.marked.clone();
        if !completed.is_empty() {
            self.last_completed = completed;
            self.on_player_completed();
            self.emit(Self::PLAYER_COMPLETED);
        } else if !removed.is_empty() {
            (self.told_members, self.last_removed) = (self.members.clone(), removed);
            self.on_game_player_removed();
            self.emit(Self::GAME_PLAYER_REMOVED);
        } else {
            return false;
        }
        true
    }

    fn tell_end(&mut self, is_complete: bool, reason: EndReason) {
        let (members, completed) =
            (std::mem::take(&mut self.told_members), std::mem::take(&mut self.told_completed));
        if self.state == SessionState::InGame {
            (self.ended_members, self.ended_completed) = (members, completed);
        }
        (self.state, self.last_end_reason) = (SessionState::Idle, reason);
        if is_complete {
            self.on_session_ended();
            self.emit(Self::ENDED);
        } else {
            self.on_session_stopped();
            self.emit(Self::STOPPED);
        }
    }

    fn tell_own_end(&mut self) {
        // An inactive object sends nothing.
        self.has_unsent_end = self.peek(self.game_object()).active_in_hierarchy();
        self.tell();
    }

    fn look_again(&mut self) {
        self.is_look_due = false;
        self.review();
    }

    fn refresh_later(&mut self) {
        if !self.is_refreshing && self.state == SessionState::InGame {
            self.is_refreshing = true;
            self.call_after(REFRESH_MS, Self::refresh);
        }
    }

    fn refresh(&mut self) {
        self.is_refreshing = false;
        self.refresh_later();
        if self.state == SessionState::InGame {
            self.emit(Self::TIMER_UPDATED);
        }
    }

    fn tell_lobby_addition(&mut self) {
        self.on_lobby_player_added();
        self.emit(Self::LOBBY_PLAYER_ADDED);
    }

    fn tell_lobby_removal(&mut self) {
        self.on_lobby_player_removed();
        self.emit(Self::LOBBY_PLAYER_REMOVED);
    }

    #[overrides]
    fn ts_start(&mut self) {
        self.subscribe(self.lobby, PlayerTracker::PLAYERS_ADDED, Self::tell_lobby_addition);
        self.subscribe(self.lobby, PlayerTracker::PLAYERS_REMOVED, Self::tell_lobby_removal);
    }

    #[overrides]
    fn on_process_started(&mut self) {
        (self.marked, self.has_round, self.reason) = (Vec::new(), false, EndReason::None);
        (self.members, self.missing, self.ticks) =
            (std::mem::take(&mut self.next_members), Vec::new(), 0);
        self.tell();
    }

    /// No callback will come for a player who had gone before they were listed.
    #[overrides]
    fn on_process_update(&mut self) {
        self.ticks = (self.ticks + 1) % TICKS_BETWEEN_LOOKS;
        if self.ticks == 1 {
            let absent = self.absent_members();
            let mut still_missing = std::mem::replace(&mut self.missing, absent);
            still_missing.retain(|id| self.missing.contains(id));
            self.drop_players(&still_missing);
        }
        self.go_on();
    }

    #[overrides]
    fn on_process_stopped(&mut self) {
        if self.reason == EndReason::None {
            self.reason = EndReason::Stopped;
        }
        self.tell_own_end();
    }

    #[overrides]
    fn on_process_completed(&mut self) {
        self.tell_own_end();
    }

    #[overrides]
    fn needs_updates(&self) -> bool {
        true
    }

    /// A start takes in this client's own changes to the lobby, and the end before it is sent first.
    #[overrides]
    fn may_send_requests(&self) -> bool {
        !self.has_unsent_end && !self.lobby().has_open_requests() && self.base().may_send_requests()
    }

    #[overrides]
    fn on_reviewed(&mut self) {
        self.has_unsent_end &= self.is_owner();
        self.base().on_reviewed();
        if self.has_open_requests() && !self.may_send_requests() && !self.is_look_due {
            self.is_look_due = true;
            self.call_after(LOOK_MS, Self::look_again);
        }
    }

    #[overrides]
    fn on_pre_serialization(&mut self) {
        self.base().on_pre_serialization();
        self.has_unsent_end = false;
    }

    #[overrides]
    fn on_became_process_owner(&mut self) {
        self.drop_players(&self.absent_members());
    }

    #[overrides]
    fn on_player_left(&mut self, player: Player) {
        self.base().on_player_left(player);
        self.drop_players(&[self.player_id(player)]);
    }

    #[overrides]
    fn on_player_suspend_changed(&mut self, player: Player) {
        self.base().on_player_suspend_changed(player);
        if self.peek(player).is_suspended() {
            self.drop_players(&[self.player_id(player)]);
        }
    }

    #[overrides]
    fn on_deserialization(&mut self) {
        self.base().on_deserialization();
        self.tell();
    }
}
