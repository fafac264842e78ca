use crate::Replica;
use crate::player_ids::fits_event;
use crate::prelude::*;

const RETRY_MS: i32 = 1_500;
/// Requests that have been served are kept in case an older state prevails.
const MOST_SERVED: usize = 8;
const MOST_REQUESTS: usize = 256;

/// A [`Replica`] whose owner decides the players' requests: each once, and each player's in order.
///
/// A request is numbered, and the synced state says how far each player has been served. A client
/// sends one at a time, and repeats it until the state shows it.
#[behaviour(extends = Replica)]
pub struct Arbiter {
    /// Each player's id, and then the number of their last request that was served. That is negated, so that
    /// Udon can find an id in one extern.
    #[synced]
    served: Vec<i32>,

    requests: Vec<(Callback, Request)>,
    last_number: i32,
    current: Request,
    /// The number of the request that is on its way, or 0.
    in_flight: i32,
    /// Delayed retries that have not fired. They cannot be cancelled, so only the last one counts.
    retries_pending: i32,
    /// Marks the owner's own request, whose calling player may be someone else's.
    is_own_request: bool,
}

/// What a player has asked of an [`Arbiter`].
#[derive(Clone, Default)]
pub struct Request {
    /// Pass this on to `admit`.
    pub number: i32,
    /// What it is about, such as a round or an item.
    pub about: i64,
    /// Any text that goes with it.
    pub texts: Vec<String>,
}

#[methods]
impl Arbiter {
    /// Makes a request. `send` is called whenever it has to go out: it reads `request()`, and sends a
    /// network callable to the owner. On a client that is in charge, all that happens at once.
    #[protected]
    fn ask(&mut self, send: Callback, about: i64, texts: Vec<String>) {
        if !texts.is_empty() && !fits_event(&texts) {
            return self
                .log_error("dropped a request: its texts are too long for an event".to_string());
        }
        if !self.is_constructed() {
            self.current = Request { number: 0, about, texts };
            return self.invoke(send);
        }
        let served = self.served_of(self.local_player());
        let done = self.requests.iter().filter(|(_, request)| request.number <= served).count();
        self.requests.drain(..done.saturating_sub(MOST_SERVED));
        if self.requests.len() >= MOST_REQUESTS {
            return self.log_warning(format!(
                "dropped a request: {MOST_REQUESTS} are waiting; does its callable `admit` them?"
            ));
        }
        self.last_number += 1;
        self.requests.push((send, Request { number: self.last_number, about, texts }));
        self.review();
    }

    /// The request that is being sent.
    #[protected]
    fn request(&self) -> Request {
        self.current.clone()
    }

    /// Call this first in a request's callable. It gives the player who asked, if this client is in
    /// charge and that number is the player's next. The number 0 is always served.
    #[protected]
    fn admit(&mut self, number: i32) -> Option<Player> {
        if std::mem::take(&mut self.is_own_request) {
            return Some(self.local_player());
        }
        let caller = self.calling_player().unwrap_or(self.local_player());
        if !self.is_valid(caller) || !self.is_in_charge() {
            return None;
        }
        // After a gap, the caller has seen a state that this client lacks, and will go back or defend it.
        let (last, place) = (self.served_of(caller), number.saturating_abs());
        if number != 0 && (place <= last || (number > 0 && place - 1 != last)) {
            return None;
        }
        self.review();
        if number != 0 {
            self.mark_served(caller, place);
        }
        Some(caller)
    }

    /// Whether any of this client's requests has yet to be served.
    pub fn has_open_requests(&self) -> bool {
        self.last_number > 0 && self.last_number > self.served_of(self.local_player())
    }

    /// Whether requests may go out now. Call `review` when that changes.
    #[hook]
    fn may_send_requests(&self) -> bool {
        true
    }

    fn place_of(&self, player: Player) -> Option<usize> {
        let id = self.at(player).id();
        self.served.iter().position(|&own| own == id)
    }

    fn served_of(&self, player: Player) -> i32 {
        self.place_of(player).map_or(0, |place| -self.served[place + 1])
    }

    fn mark_served(&mut self, player: Player, number: i32) {
        match self.place_of(player) {
            Some(place) => self.served[place + 1] = -number,
            None => {
                self.forget_leavers();
                self.served.extend([self.peek(player).id(), -number]);
            }
        }
        self.republish();
    }

    /// Ids are never used again, so a higher one than any present is that of a joiner who is still unheard of.
    fn forget_leavers(&mut self) {
        if self.served.len() < 2 * self.player_count() as usize {
            return;
        }
        let present: Vec<i32> =
            self.players().iter().map(|&player| self.peek(player).id()).collect();
        let newest = present.iter().copied().max().unwrap_or(0);
        let stays = |pair: &&[i32]| pair[0] > newest || present.contains(&pair[0]);
        self.served = self.served.chunks_exact(2).filter(stays).flatten().copied().collect();
    }

    fn next_request(&self) -> Option<(Callback, Request)> {
        if !self.has_open_requests() || !self.is_caught_up() || !self.may_send_requests() {
            return None;
        }
        let served = self.served_of(self.local_player());
        self.requests.iter().find(|(_, request)| request.number > served).cloned()
    }

    fn send_requests(&mut self) {
        while let Some((send, request)) = self.next_request() {
            if self.is_owner() {
                self.mark_served(self.local_player(), request.number);
                self.is_own_request = true;
            } else if self.in_flight == request.number {
                return;
            } else {
                self.in_flight = request.number;
                self.retries_pending += 1;
                self.call_after(RETRY_MS, Self::retry);
            }
            // A negative number may follow a gap: the requests in it are no longer kept.
            let has_gap = request.number - 1 > self.served_of(self.local_player());
            let number = if has_gap { -request.number } else { request.number };
            self.current = Request { number, ..request };
            self.invoke(send);
            self.is_own_request = false;
        }
    }

    fn retry(&mut self) {
        self.retries_pending -= 1;
        if self.retries_pending == 0 {
            self.in_flight = 0;
            self.review();
        }
    }

    #[overrides]
    fn on_reviewed(&mut self) {
        self.send_requests();
    }

    #[overrides]
    fn needs_owner(&self) -> bool {
        self.has_open_requests()
    }
}
