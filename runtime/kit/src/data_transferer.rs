use crate::prelude::*;
use crate::{ReadyCheckProcess, numeric_player_id};

/// In UTF-16 units, as C# counts.
const LONGEST_MESSAGE: usize = 500_000;
/// In UTF-8, as the network counts.
const CHUNK_BYTES: usize = 2_500;
/// A unit takes three bytes at most, and a chunk may end three bytes early.
const MOST_CHUNKS: i32 = (3 * LONGEST_MESSAGE).div_ceil(CHUNK_BYTES - 3) as i32;
/// How long a target waits for its next chunk before it asks for those that it lacks.
const SILENCE_MS: i32 = 2_000;

/// Sends a long text to chosen players.
///
/// A transfer is one ready check of its targets. The sender streams the chunks as fast as its
/// allowance has room for, and each target is ready once it has them all.
#[behaviour(extends = ReadyCheckProcess, pooled)]
pub struct DataTransferer {
    next_message: String,
    outgoing: Outgoing,
    is_sending: bool,

    /// The run that listeners have been told of, until they are told of its end; or 0.
    open_run: i64,
    /// Whether the local player was a target when it began.
    was_target: bool,
    incoming: Incoming,
    /// The whole message of the open run.
    received: Option<String>,
    /// The last runs whose messages were delivered. One that gave way to a rival can come back.
    delivered: [i64; 4],
    has_heard_chunk: bool,
    is_listening: bool,
    last_data: String,
    last_chunk_index: i32,
    last_total_chunks: i32,
}

#[derive(Clone, Default)]
struct Outgoing {
    run: i64,
    message: String,
    /// Where each chunk begins, and where the last ends.
    cuts: Vec<usize>,
    /// The numbers of the chunks that are still to go.
    unsent: Vec<i32>,
}

/// A new owner's first chunks usually arrive before its start is accepted.
#[derive(Clone, Default)]
struct Incoming {
    run: i64,
    /// No chunk is empty, so an empty one has not arrived.
    chunks: Vec<String>,
}

fn cuts(message: &str) -> Vec<usize> {
    let (bytes, mut cuts, mut cut) = (message.as_bytes(), vec![0], 0);
    while cut < bytes.len() {
        cut = (cut + CHUNK_BYTES).min(bytes.len());
        // The later bytes of a character begin with the bits 10.
        while cut < bytes.len() && bytes[cut] & 0xC0 == 0x80 {
            cut -= 1;
        }
        cuts.push(cut);
    }
    cuts
}

#[methods]
impl DataTransferer {
    /// A transfer began. Every client gets this, and then one of the next two.
    #[doc(
        alias = "OnTransferStartedEvent",
        alias = "OnDataReceptionStartedEvent",
        alias = "OnDataTransferStartedEvent"
    )]
    pub const STARTED: Event<DataTransferer> = Event::new("OnTransferStarted");
    /// It was cancelled, or lost its sender or all its targets.
    #[doc(
        alias = "OnTransferStoppedEvent",
        alias = "OnDataReceptionStoppedEvent",
        alias = "OnDataTransferStoppedEvent"
    )]
    pub const STOPPED: Event<DataTransferer> = Event::new("OnTransferStopped");
    /// Every remaining target has the message, and can read it in `last_data`.
    #[doc(
        alias = "OnTransferCompletedEvent",
        alias = "OnDataReceptionCompletedEvent",
        alias = "OnDataTransferCompletedEvent"
    )]
    pub const COMPLETED: Event<DataTransferer> = Event::new("OnTransferCompleted");
    /// A target got a chunk.
    #[doc(alias = "OnTransferChunkEvent", alias = "OnDataChunkReceivedEvent")]
    pub const CHUNK: Event<DataTransferer> = Event::new("OnTransferChunk");

    /// Takes ownership, and sends up to 500,000 characters to these players. It logs why if it cannot.
    #[doc(alias = "TransferData")]
    pub fn transfer_data(&mut self, data: String, ids: Vec<String>) {
        if !self.can_start_process() {
            self.log_warning("cannot transfer: another transfer is going".to_string());
        } else if ids.is_empty() {
            self.log_warning("cannot transfer: there are no targets".to_string());
        } else if let Some(id) = ids.iter().find(|id| numeric_player_id(id) == 0) {
            self.log_warning(format!("cannot transfer: `{id}` is no player's ID, such as `Ann#1`"));
        } else if data.is_empty() {
            self.log_warning("cannot transfer: there is no data".to_string());
        } else if data.encode_utf16().count() > LONGEST_MESSAGE {
            self.log_error(format!(
                "cannot transfer: the data is over {LONGEST_MESSAGE} characters"
            ));
        } else {
            self.next_message = data;
            self.start_ready_check(ids);
        }
    }

    /// Stops the transfer, through its sender. Does nothing if none is going.
    #[doc(alias = "CancelDataTransfer")]
    pub fn cancel_data_transfer(&mut self) {
        if self.known_run() != 0 || self.is_process_starting() {
            self.stop_process();
        }
    }

    /// The message of the transfer that last completed, on its targets. It is emptied when the next begins.
    #[doc(alias = "LastData")]
    pub fn last_data(&self) -> &str {
        &self.last_data
    }

    /// The number of the chunk that arrived last, from 1.
    #[doc(alias = "LastChunkIndex")]
    pub fn last_chunk_index(&self) -> i32 {
        self.last_chunk_index
    }

    /// How many the message has.
    #[doc(alias = "LastTotalChunks")]
    pub fn last_total_chunks(&self) -> i32 {
        self.last_total_chunks
    }

    /// The sender's chunk of a run's message.
    #[network_callable(rate = 100)]
    pub fn broadcast_data_chunk_received(
        &mut self,
        chunk: String,
        index: i32,
        total: i32,
        run: i64,
    ) {
        if self.calling_player().is_some_and(|caller| self.is_run_started_by(run, caller)) {
            self.store(chunk, index, total, run);
        }
    }

    /// Asks the sender for these chunks of a run again, or for all of them.
    #[network_callable(rate = 1)]
    pub fn request_chunks(&mut self, run: i64, indexes: Vec<i32>) {
        let is_target = self.calling_player().is_some_and(|caller| {
            self.is_valid(caller) && self.is_tracked_player(&self.player_id(caller))
        });
        if is_target && run == self.outgoing.run {
            let is_wanted = |index: &i32| {
                indexes.is_empty()
                    || indexes.contains(index)
                    || self.outgoing.unsent.contains(index)
            };
            self.outgoing.unsent = (1..self.outgoing.cuts.len() as i32).filter(is_wanted).collect();
            self.start_sending();
        }
    }

    fn is_sender(&self) -> bool {
        self.drives_run() && self.outgoing.run == self.process_run()
    }

    fn start_sending(&mut self) {
        if !self.is_sending {
            self.is_sending = true;
            self.call_after(0, Self::send_chunk);
        }
    }

    /// One chunk waits at a time, and only while there is room, so that other traffic never waits long.
    fn send_chunk(&mut self) {
        self.is_sending = false;
        if !self.is_sender() || self.outgoing.unsent.is_empty() {
            return;
        }
        self.start_sending();
        if self.is_clogged() || self.queued_calls(Self::broadcast_data_chunk_received) > 0 {
            return;
        }
        let index = self.outgoing.unsent.remove(0);
        let Outgoing { run, message, cuts, .. } = &self.outgoing;
        let chunk = message[cuts[index as usize - 1]..cuts[index as usize]].to_string();
        let (total, run) = (cuts.len() as i32 - 1, *run);
        self.send(
            Target::Others,
            Self::broadcast_data_chunk_received,
            (chunk.clone(), index, total, run),
        );
        self.store(chunk, index, total, run);
    }

    fn is_target(&self) -> bool {
        self.last_player_ids().contains(&self.local_player_id())
    }

    fn store(&mut self, chunk: String, index: i32, total: i32, run: i64) {
        let is_for_others = run == self.open_run && (self.received.is_some() || !self.is_target());
        if !(1..=total).contains(&index) || total > MOST_CHUNKS || chunk.is_empty() || is_for_others
        {
            return;
        }
        // An open run gives way only to one whose sender has the object.
        let may_replace = self.open_run == 0
            || run == self.open_run
            || self.is_run_started_by(run, self.owner_of(self.game_object()));
        if run != self.incoming.run && may_replace {
            self.incoming = Incoming { run, chunks: vec![String::new(); total as usize] };
        }
        let place = index as usize - 1;
        if run != self.incoming.run || total as usize != self.incoming.chunks.len() {
            return;
        }
        // One that another target asked for shows that the sender is still busy.
        self.has_heard_chunk = true;
        if self.incoming.chunks[place].is_empty() {
            self.incoming.chunks[place] = chunk;
            if run == self.open_run {
                self.announce_chunk(index);
            }
        }
    }

    fn announce_chunk(&mut self, index: i32) {
        (self.last_chunk_index, self.last_total_chunks) =
            (index, self.incoming.chunks.len() as i32);
        self.emit(Self::CHUNK);
        self.finish_if_whole();
    }

    fn has_open_chunks(&self) -> bool {
        self.open_run != 0 && self.incoming.run == self.open_run
    }

    fn finish_if_whole(&mut self) {
        if self.has_open_chunks() && !self.incoming.chunks.contains(&String::new()) {
            self.received = Some(std::mem::take(&mut self.incoming).chunks.concat());
            self.set_ready_in(self.open_run, true);
        }
    }

    fn open(&mut self) {
        if self.delivered.contains(&self.announced_run()) {
            return self.set_ready_in(self.announced_run(), true);
        }
        (self.open_run, self.received) = (self.announced_run(), None);
        (self.last_data, self.last_chunk_index, self.last_total_chunks) = (String::new(), 0, 0);
        self.was_target = self.is_target();
        self.emit(Self::STARTED);
        if !self.is_target() {
            return;
        }
        let early = self.arrived(true);
        for index in early {
            if self.has_open_chunks() {
                (self.last_chunk_index, self.last_total_chunks) =
                    (index, self.incoming.chunks.len() as i32);
                self.emit(Self::CHUNK);
            }
        }
        self.finish_if_whole();
        self.listen();
    }

    /// The numbers of the open run's chunks that have arrived, or of those that have not.
    fn arrived(&self, has_arrived: bool) -> Vec<i32> {
        let numbered =
            (1..).zip(&self.incoming.chunks).filter(|(_, chunk)| chunk.is_empty() != has_arrived);
        if self.has_open_chunks() { numbered.map(|(index, _)| index).collect() } else { Vec::new() }
    }

    fn listen(&mut self) {
        if !self.is_listening && self.open_run != 0 && self.received.is_none() && self.is_target() {
            (self.is_listening, self.has_heard_chunk) = (true, false);
            self.call_after(SILENCE_MS, Self::ask_if_silent);
        }
    }

    fn ask_if_silent(&mut self) {
        self.is_listening = false;
        if !self.has_heard_chunk
            && self.open_run != 0
            && self.received.is_none()
            && self.is_target()
        {
            self.send(Target::Owner, Self::request_chunks, (self.open_run, self.arrived(false)));
        }
        self.listen();
    }

    fn close(&mut self, is_complete: bool) {
        let is_own = self.outgoing.run == self.announced_run();
        if is_own {
            self.outgoing = Outgoing::default();
        }
        if self.incoming.run == self.announced_run() {
            self.incoming = Incoming::default();
        }
        let received = self.received.take();
        if std::mem::take(&mut self.open_run) == 0 {
            return;
        }
        // Only the sender's word is sure. It may have counted on a target's mark, and nothing else
        // shows it that they all have the message.
        let is_complete = if self.is_announced_by_starter() {
            is_complete
        } else {
            !is_own && (is_complete || received.is_some())
        };
        // It has not completed for a target that was dropped.
        if is_complete && (received.is_some() || !self.was_target) {
            self.delivered.rotate_right(1);
            self.delivered[0] = self.announced_run();
            self.last_data = received.unwrap_or_default();
            self.emit(Self::COMPLETED);
        } else {
            (self.last_chunk_index, self.last_total_chunks) = (0, 0);
            self.emit(Self::STOPPED);
        }
    }

    #[overrides]
    fn on_process_started(&mut self) {
        let message = std::mem::take(&mut self.next_message);
        let cuts = cuts(&message);
        let unsent = (1..cuts.len() as i32).collect();
        self.outgoing = Outgoing { run: self.process_run(), message, cuts, unsent };
        self.start_sending();
        self.base().on_process_started();
    }

    #[overrides]
    fn on_process_start_dropped(&mut self) {
        self.base().on_process_start_dropped();
        if !std::mem::take(&mut self.next_message).is_empty() {
            self.log_warning("dropped a transfer that had not begun".to_string());
        }
    }

    /// Only the client that began a transfer has its message.
    #[overrides]
    fn on_process_update(&mut self) {
        if !self.is_sender()
            || self.outgoing.message.is_empty()
            || self.tracked_player_ids().is_empty()
        {
            return self.stop_process();
        }
        self.base().on_process_update();
        if !self.outgoing.unsent.is_empty() {
            self.start_sending();
        }
    }

    #[overrides]
    fn needs_updates(&self) -> bool {
        true
    }

    #[overrides]
    fn can_complete_process(&self) -> bool {
        !self.is_sender() || self.are_all_players_ready()
    }

    #[overrides]
    fn can_accept_tracked_player_additions(&self) -> bool {
        self.log_warning("cannot add targets to a transfer".to_string());
        false
    }

    #[overrides]
    fn on_ready_check_started(&mut self) {
        self.open();
    }

    #[overrides]
    fn on_ready_check_stopped(&mut self) {
        self.close(false);
    }

    #[overrides]
    fn on_ready_check_completed(&mut self) {
        self.close(true);
    }

    /// A target that was still loading gets no start.
    #[overrides]
    fn on_tracking_deserialization(&mut self) {
        self.base().on_tracking_deserialization();
        if !self.is_network_settled()
            && self.open_run == 0
            && self.known_run() != 0
            && self.known_run() == self.announced_run()
            && self.is_target()
        {
            self.open();
        }
        self.listen();
        // A mark is thrown away by an owner who has a rival's run at the time.
        let (run, id) = (self.process_run(), self.local_player_id());
        let has_message =
            (run == self.open_run && self.received.is_some()) || self.delivered.contains(&run);
        if has_message
            && self.is_tracked_player(&id)
            && !self.is_player_ready(&id)
            && !self.has_open_requests()
        {
            self.set_ready_in(run, true);
        }
    }
}
