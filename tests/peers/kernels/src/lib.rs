//! Each kernel takes its input as an event and leaves its result in fields, which `sanuki verify`
//! compares with those of the C#, whether that is the export or the twin.

mod driver;

use sanuki::prelude::*;
use std::cmp::Reverse;

#[behaviour(sync = events)]
pub struct Roster {
    ids: Vec<i32>,
}

#[methods]
impl Roster {
    #[network_callable]
    pub fn run(&mut self, joined: Vec<i32>, left: Vec<i32>) {
        self.ids.retain(|id| !left.contains(id));
        for id in joined {
            if !self.ids.contains(&id) {
                self.ids.push(id);
            }
        }
    }
}

#[behaviour(sync = events)]
pub struct Ranking {
    order: Vec<usize>,
}

#[methods]
impl Ranking {
    #[network_callable]
    pub fn run(&mut self, scores: Vec<i32>) {
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by_key(|&player| Reverse(scores[player]));
        self.order = order;
    }
}

#[behaviour(sync = events)]
pub struct WinCheck {
    won: bool,
}

#[methods]
impl WinCheck {
    #[network_callable]
    pub fn run(&mut self, cells: Vec<i32>, column: i32, row: i32) {
        let disc = cells[(column * 6 + row) as usize];
        let run = |across: i32, up: i32| {
            let (mut x, mut y, mut length) = (column + across, row + up, 0);
            while (0..7).contains(&x) && (0..6).contains(&y) && cells[(x * 6 + y) as usize] == disc
            {
                (x, y, length) = (x + across, y + up, length + 1);
            }
            length
        };
        self.won = disc != 0
            && [(1, 0), (0, 1), (1, 1), (1, -1)]
                .iter()
                .any(|&(across, up)| run(across, up) + run(-across, -up) >= 3);
    }
}

#[behaviour(sync = events)]
pub struct Shuffle {
    deck: Vec<i32>,
}

#[methods]
impl Shuffle {
    #[network_callable]
    pub fn run(&mut self, mut seed: i32) {
        let mut deck: Vec<i32> = (0..52).collect();
        for last in (1..deck.len()).rev() {
            seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
            deck.swap(last, (seed >> 16 & 0x7FFF) as usize % (last + 1));
        }
        self.deck = deck;
    }
}

#[behaviour(sync = events)]
pub struct Scoreboard {
    text: String,
}

#[methods]
impl Scoreboard {
    #[network_callable]
    pub fn run(&mut self, names: Vec<String>, scores: Vec<i32>) {
        let rows = names.iter().zip(&scores).enumerate();
        let lines: Vec<String> =
            rows.map(|(place, (name, score))| format!("{}. {name}: {score}", place + 1)).collect();
        self.text = lines.join("\n");
    }
}

#[behaviour(sync = events)]
pub struct Clock {
    text: String,
}

#[methods]
impl Clock {
    #[network_callable]
    pub fn run(&mut self, ms: i32) {
        let seconds = ms.max(0) / 1_000;
        self.text = match seconds / 3_600 {
            0 => format!("{}:{:02}", seconds / 60, seconds % 60),
            hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
        };
    }
}

#[behaviour(sync = events)]
pub struct Nearest {
    #[init(-1)]
    index: i32,
}

#[methods]
impl Nearest {
    #[network_callable]
    pub fn run(&mut self, places: Vec<Vector3>, here: Vector3, reach: f32) {
        let mut nearest = (-1, reach * reach);
        for (index, &place) in places.iter().enumerate() {
            let distance = (place - here).sqr_magnitude();
            if distance < nearest.1 {
                nearest = (index as i32, distance);
            }
        }
        self.index = nearest.0;
    }
}

#[behaviour(sync = events)]
pub struct Tally {
    counts: Vec<i32>,
    winner: usize,
}

#[methods]
impl Tally {
    #[network_callable]
    pub fn run(&mut self, votes: Vec<i32>) {
        let mut counts = vec![0; 6];
        for vote in votes.into_iter().filter(|vote| (0..6).contains(vote)) {
            counts[vote as usize] += 1;
        }
        self.winner = (0..counts.len()).max_by_key(|&map| counts[map]).unwrap_or(0);
        self.counts = counts;
    }
}

#[behaviour(sync = events)]
pub struct Settings {
    keys: Vec<String>,
    values: Vec<String>,
}

#[methods]
impl Settings {
    #[network_callable]
    pub fn run(&mut self, text: String) {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for entry in text.split(';') {
            if let Some((key, value)) = entry.split_once('=') {
                keys.push(key.trim().to_string());
                values.push(value.trim().to_string());
            }
        }
        (self.keys, self.values) = (keys, values);
    }
}

#[behaviour(sync = events)]
pub struct Inventory {
    words: Vec<i32>,
    count: usize,
}

#[methods]
impl Inventory {
    #[network_callable]
    pub fn run(&mut self, owned: Vec<bool>) {
        let (mut words, mut count) = (vec![0; owned.len().div_ceil(32)], 0);
        for (item, _) in owned.iter().enumerate().filter(|(_, is_owned)| **is_owned) {
            words[item / 32] |= 1 << (item % 32);
            count += 1;
        }
        (self.words, self.count) = (words, count);
    }
}
