use super::{process_scenario, some_ids};
use sanuki::prelude::*;

#[behaviour(extends = DataTransferer)]
struct Courier {
    sent: u32,
    own_run: i64,
    is_open: bool,
    /// The runs whose messages this client got.
    received: Vec<i64>,
    /// Each run that this client saw complete, with its remaining targets.
    completed: Vec<(i64, Vec<String>)>,
}

/// No two of its chunks are alike, and its title says what all of it should be.
fn message(sender: &str, number: u32) -> String {
    let lines = (0..number % 3 * 200).map(|line| format!("語 {line} {sender} {number}\n"));
    format!("{sender} {number}\n") + &lines.collect::<String>()
}

#[methods]
impl Courier {
    #[overrides]
    fn ts_start(&mut self) {
        self.subscribe(self.this(), DataTransferer::STARTED, Self::begin);
        self.subscribe(self.this(), DataTransferer::STOPPED, Self::end);
        self.subscribe(self.this(), DataTransferer::COMPLETED, Self::read);
    }

    fn post(&mut self, bits: u32) {
        self.sent += 1;
        let text = message(&self.local_player_id(), self.sent);
        self.transfer_data(text, some_ids(self.all_player_ids(), bits));
    }

    #[overrides]
    fn on_process_started(&mut self) {
        self.own_run = self.process_run();
        self.base().on_process_started();
    }

    fn begin(&mut self) {
        assert!(!std::mem::replace(&mut self.is_open, true), "it started twice");
    }

    fn end(&mut self) {
        assert!(std::mem::take(&mut self.is_open), "it ended without a start");
    }

    fn read(&mut self) {
        self.end();
        let run = self.announced_run();
        if run == self.own_run {
            self.completed.push((run, self.last_player_ids().to_vec()));
        }
        if let Some((sender, number)) =
            self.last_data().lines().next().and_then(|title| title.split_once(' '))
        {
            assert!(self.last_data() == message(sender, number.parse().unwrap()), "it is damaged");
            assert!(!self.received.contains(&run), "it came twice");
            self.received.push(run);
        }
    }
}

#[test]
fn a_transfer_delivers_once_to_each_remaining_target_or_reports_that_it_stopped() {
    let (world, courier) = sanuki_tests::world_of::<Courier>();
    process_scenario(&world, courier)
        .action_with("send", 16, |sim, player, bits| sim.call(player, courier, |it| it.post(bits)))
        .action("cancel", |sim, player| sim.call(player, courier, |it| it.cancel_data_transfer()))
        .at_rest("every transfer has ended", |run| {
            run.copies(courier).all(|copy| !copy.is_open && !copy.is_process_running())
        })
        .at_rest("the targets of a completed transfer have its message", |run| {
            let completed: Vec<_> =
                run.copies(courier).flat_map(|copy| copy.completed.clone()).collect();
            run.copies(courier).all(|copy| {
                let mut own =
                    completed.iter().filter(|(_, ids)| ids.contains(&copy.local_player_id()));
                own.all(|(transfer, _)| copy.received.contains(transfer))
            })
        })
        .sometimes("three get two messages", |run| {
            run.copies(courier).filter(|copy| copy.received.len() > 1).count() > 2
        })
        .check();
}
