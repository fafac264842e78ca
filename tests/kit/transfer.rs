use sanuki::prelude::*;
use sanuki::sim::Point;
use sanuki_tests::{networks, stage};

#[behaviour(extends = DataTransferer)]
struct Courier {
    /// Each ending, with the data of a completion.
    endings: Vec<Option<String>>,
    chunks: Vec<(i32, i32)>,
    next: Option<String>,
}

#[methods]
impl Courier {
    #[overrides]
    fn ts_start(&mut self) {
        self.subscribe(self.this(), DataTransferer::CHUNK, Self::count);
        self.subscribe(self.this(), DataTransferer::STOPPED, Self::note_stop);
        self.subscribe(self.this(), DataTransferer::COMPLETED, Self::read);
    }

    fn post(&mut self, text: &str, names: &[&str]) {
        let mut ids = self.all_player_ids();
        ids.retain(|id| names.iter().any(|name| id.starts_with(name)));
        self.transfer_data(text.to_string(), ids);
    }

    fn count(&mut self) {
        self.chunks.push((self.last_chunk_index(), self.last_total_chunks()));
    }

    fn note_stop(&mut self) {
        self.endings.push(None);
    }

    fn read(&mut self) {
        self.endings.push(Some(self.last_data().to_string()));
        if let Some(next) = self.next.take() {
            self.post(&next, &["Bo"]);
        }
    }
}

fn numbers(characters: usize) -> String {
    (0..characters / 10).map(|line| format!("{line:09}\n")).collect()
}

fn endings(sim: &Sim, player: Player, courier: Link<Courier>) -> Vec<Option<String>> {
    sim.read(player, courier).endings.clone()
}

#[test]
fn targets_get_the_message_in_chunks_and_the_others_only_its_end() {
    for options in networks() {
        let (mut sim, courier, [ann, bo, cy]) = stage::<Courier, 3>(options);
        // The first chunk would end inside a character.
        let text = "a".repeat(2_498) + &"😀".repeat(700);
        sim.call(bo, courier, |it| it.post(&text, &["Cy"]));
        sim.run_for(secs(10));
        assert_eq!(endings(&sim, cy, courier), [Some(text)]);
        assert_eq!(sim.read(cy, courier).chunks, [(1, 3), (2, 3), (3, 3)]);
        assert_eq!(
            [ann, bo].map(|other| endings(&sim, other, courier)),
            [[Some(String::new())], [Some(String::new())]]
        );
    }
}

#[test]
fn it_says_why_it_refuses() {
    let (mut sim, courier, [ann, _]) = stage::<Courier, 2>(Options::plain());
    sim.call(ann, courier, |it| {
        it.post("", &[]);
        it.post("", &["Bo"]);
        it.post(&("😀".repeat(250_000) + "a"), &["Bo"]);
        it.post("a", &["Bo"]);
        it.post("", &[]);
        it.add_tracked_players(vec!["x".to_string()]);
    });
    let reasons = ["no targets", "no data", "over 500000", "another transfer", "cannot add"];
    let logs = sim.logs(ann);
    assert!(
        logs.len() == 5 && logs.iter().zip(reasons).all(|(line, reason)| line.contains(reason)),
        "{logs:?}"
    );
}

#[test]
fn the_longest_message_arrives_in_under_a_minute() {
    let (mut sim, courier, [ann, bo]) = stage::<Courier, 2>(Options::seed(1));
    sim.call(ann, courier, |it| it.post(&numbers(500_000), &["Bo"]));
    sim.run_for(secs(60));
    assert!(endings(&sim, bo, courier) == [Some(numbers(500_000))]);
}

#[test]
fn a_target_that_misses_chunks_asks_for_them() {
    let (mut sim, courier, [ann]) = stage::<Courier, 1>(
        Options::plain().pin(Point::Loading, u64::MAX).pin(Point::MissesEventsWhileLoading, 1),
    );
    let bo = sim.admit("Bo");
    sim.run_until(secs(5), |sim| sim.read(ann, courier).all_player_ids().len() == 2);
    sim.call(ann, courier, |it| it.post(&numbers(5_000), &["Bo"]));
    sim.run_for(secs(20));
    assert!(endings(&sim, bo, courier) == [Some(numbers(5_000))]);
    assert!(crate::sent_events(&sim, bo).contains(&"request_chunks"));
}

#[test]
fn a_message_is_not_lost_to_the_next_that_follows_at_once() {
    let (mut sim, courier, [ann, bo]) = stage::<Courier, 2>(Options::plain());
    sim.call(ann, courier, |it| {
        it.next = Some("second".to_string());
        it.post("first", &["Bo"]);
    });
    sim.run_for(secs(5));
    assert_eq!(endings(&sim, bo, courier), ["first", "second"].map(|text| Some(text.to_string())));
}

#[test]
fn a_cancel_or_a_departure_at_any_moment_stops_it_for_everyone() {
    for (wait, interruption) in (0..20).flat_map(|wait| (0..3).map(move |kind| (wait, kind))) {
        let (mut sim, courier, [ann, bo, cy]) = stage::<Courier, 3>(Options::seed(wait));
        sim.call(ann, courier, |it| it.post(&numbers(100_000), &["Bo"]));
        sim.run_for(ms(2_000 + wait * 37));
        match interruption {
            0 => sim.call(bo, courier, |it| it.cancel_data_transfer()),
            1 => sim.depart(ann),
            _ => sim.depart(bo),
        }
        sim.run_for(secs(60));
        assert_eq!(endings(&sim, cy, courier), [None], "{wait} {interruption}");
        assert!(!sim.read(cy, courier).is_process_running());
    }
}

#[test]
fn it_stops_for_a_target_that_was_dropped_and_completes_for_the_rest() {
    let (mut sim, courier, [ann, bo, cy]) = stage::<Courier, 3>(Options::plain());
    sim.call(ann, courier, |it| it.post(&numbers(50_000), &["Bo", "Cy"]));
    sim.run_for(secs(1));
    sim.suspend(bo);
    sim.run_for(secs(15));
    sim.wake(bo);
    sim.run_for(secs(15));
    assert!(
        [bo, cy].map(|player| endings(&sim, player, courier)) == [[None], [Some(numbers(50_000))]]
    );
}

#[test]
fn nothing_leaves_it_hanging_or_completes_it_early() {
    type Misuse = fn(&mut Sim, Link<Courier>, Player, Player);
    let misuses: [Misuse; 4] = [
        |sim, courier, _, bo| sim.call(bo, courier, |it| it.start_process(false)),
        |sim, courier, ann, _| {
            sim.call(ann, courier, |it| it.transfer_data("a".into(), vec!["Gone#9".into()]))
        },
        |sim, courier, ann, bo| {
            sim.call(ann, courier, |it| it.post(&numbers(100_000), &["Bo"]));
            sim.run_for(secs(1));
            sim.call(bo, courier, |it| it.complete_process());
        },
        |sim, courier, ann, bo| {
            sim.hold(bo, Lane::State);
            sim.call(ann, courier, |it| it.post(&numbers(100_000), &["Bo"]));
            sim.run_for(secs(1));
            sim.call(bo, courier, |it| it.cancel_data_transfer());
            sim.release(bo, Lane::State);
        },
    ];
    for misuse in misuses {
        let (mut sim, courier, [ann, bo]) = stage::<Courier, 2>(Options::plain());
        misuse(&mut sim, courier, ann, bo);
        sim.run_for(secs(30));
        assert_eq!([ann, bo].map(|player| endings(&sim, player, courier)), [[None], [None]]);
    }
}

#[test]
fn a_name_in_place_of_an_id_is_refused() {
    let (mut sim, courier, [ann, _]) = stage::<Courier, 2>(Options::plain());
    sim.call(ann, courier, |it| it.transfer_data("a".into(), vec!["Bo".into()]));
    assert!(
        sim.logged(ann, "`Bo` is no player's ID") == 1
            && !sim.read(ann, courier).is_process_running()
    );
}
