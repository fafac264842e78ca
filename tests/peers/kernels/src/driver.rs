//! Gives each kernel its edge cases, and then inputs of the sizes that worlds have.

use crate::*;

const ROUNDS: i32 = 40;

#[behaviour(sync = none)]
pub struct Driver {
    #[inspector]
    roster: Link<Roster>,
    #[inspector]
    ranking: Link<Ranking>,
    #[inspector]
    win_check: Link<WinCheck>,
    #[inspector]
    shuffle: Link<Shuffle>,
    #[inspector]
    scoreboard: Link<Scoreboard>,
    #[inspector]
    clock: Link<Clock>,
    #[inspector]
    nearest: Link<Nearest>,
    #[inspector]
    tally: Link<Tally>,
    #[inspector]
    settings: Link<Settings>,
    #[inspector]
    inventory: Link<Inventory>,
    round: i32,
}

#[methods]
impl Driver {
    #[overrides]
    fn ts_start(&mut self) {
        self.play();
    }

    fn numbers(&mut self, count: i32, from: i32, to: i32) -> Vec<i32> {
        let mut numbers = Vec::new();
        for _ in 0..count {
            numbers.push(self.random_range(from, to));
        }
        numbers
    }

    /// Each round is an event of its own, so that fields are compared after each.
    fn play(&mut self) {
        let (size, extreme) = match self.round {
            0 => (0, 0),
            1 => (1, i32::MIN),
            2 => (2, i32::MAX),
            _ => (self.random_range(8, 81), self.random_range(0, 7_200_000)),
        };
        let (joined, left) = (self.numbers(size.min(4), 1, 60), self.numbers(size.min(2), 1, 60));
        self.roster().send(Target::Local, Roster::run, (joined, left));

        let mut scores = self.numbers(size, -5, 40);
        scores.iter_mut().take(1).for_each(|first| *first = extreme);
        self.ranking().send(Target::Local, Ranking::run, (scores.clone(),));
        let names = (0..size).map(|number| format!("プレイヤー {{{number}}}")).collect();
        self.scoreboard().send(Target::Local, Scoreboard::run, (names, scores));

        let (cells, cell) = (self.numbers(42, size.min(1), 3), self.random_range(0, 42));
        self.win_check().send(Target::Local, WinCheck::run, (cells, cell / 6, cell % 6));
        self.shuffle().send(Target::Local, Shuffle::run, (extreme,));
        self.clock().send(Target::Local, Clock::run, (extreme,));

        let spots = self.numbers(size, -400, 400).into_iter();
        let places =
            spots.map(|spot| Vector3::new(spot as f32 / 10.0, 0.0, (spot % 7) as f32)).collect();
        self.nearest().send(Target::Local, Nearest::run, (places, Vector3::ONE, 20.0));

        let votes = self.numbers(size, -1, 7);
        self.tally().send(Target::Local, Tally::run, (votes,));

        let entries = self.numbers(size / 4, 0, 9).into_iter().map(|kind| match kind {
            0 => "no value".to_string(),
            1 => "=".to_string(),
            _ => format!(" key{kind} = a={kind}"),
        });
        self.settings().send(
            Target::Local,
            Settings::run,
            (entries.collect::<Vec<_>>().join(";"),),
        );

        let owned = self.numbers(size * 2, 0, 3).into_iter().map(|roll| roll == 0).collect();
        self.inventory().send(Target::Local, Inventory::run, (owned,));

        self.round += 1;
        if self.round < ROUNDS {
            self.call_after_frames(1, Self::play);
        }
    }
}
