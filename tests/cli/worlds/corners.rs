use std::ops::Add;
use std::str::FromStr;

mod system {
    pub const BONUS: i32 = 5;

    pub trait Scored {
        const WEIGHT: i32 = 2;
        fn base(&self) -> i32;
        fn score(&self) -> i32 { self.base() * Self::WEIGHT + BONUS }
    }
}

use system::Scored;

#[derive(Clone, Copy, Default, PartialEq, Syncable)]
pub enum Type { #[default] Plain, Gold }

#[derive(Clone, Copy)]
struct Money(i32);

impl Add for Money {
    type Output = Self;
    fn add(self, other: Self) -> Self::Output { Money(self.0 + other.0) }
}

impl FromStr for Money {
    type Err = bool;
    fn from_str(text: &str) -> Result<Self, Self::Err> { text.parse().map(Money).map_err(|_| text.is_empty()) }
}

impl Scored for Money {
    fn base(&self) -> i32 { self.0 }
}

#[behaviour]
pub struct Corners {
    #[synced]
    url: Url,
    kind: Type,
    seen: Vec<i32>,
}

#[methods]
impl Corners {
    #[overrides]
    fn interact(&mut self) {
        self.seen.clear();
        self.slices();
        self.iterators();
        self.traits();
        self.engine();
    }

    fn slices(&mut self) {
        let mut list = vec![4, 7, 2, 6];
        list[1..][0] = 5;
        *(&mut list[2..][1]) += 1;
        list[1..][..2].reverse();
        for item in list[1..][1..].iter_mut() { *item *= 10; }
        assert!(list == [4, 2, 50, 70] && list.get(3..5).is_none());
        self.seen.extend(list.get(1..3).unwrap());
        self.seen.extend(list.drain(..2));
    }

    fn iterators(&mut self) {
        let (list, mut left) = (vec![4, 7, 2, 6], 0..3);
        while let Some(number) = left.next() { self.seen.push(number); }
        let mut pair = (list.iter(), 1);
        pair.0.next();
        self.seen.push(pair.0.len() as i32);
        self.seen.push(pair.0.clone().sum());
        self.seen.extend(pair.0.next());
        let mut count = 0;
        let mut first = move || { count += 1; count };
        first();
        let mut second = first;
        self.seen.extend([first(), second()]);
    }

    fn traits(&mut self) {
        let all: Result<Vec<Money>, bool> = ["1", "20"].iter().map(|text| text.parse()).collect();
        self.seen.extend(all.map(|all| (all[0] + all[1]).score()).ok());
        let none: Result<Vec<Money>, bool> = ["1", "", "x"].iter().map(|text| text.parse()).collect();
        self.kind = if none.err() == Some(true) { Type::Gold } else { Type::Plain };
    }

    fn engine(&mut self) {
        let mut players = self.players();
        players.sort_by_key(|player| -self.peek(*player).id());
        players.sort_by(|a, b| self.peek(*a).display_name().cmp(&self.peek(*b).display_name()));
        self.seen.push(self.peek(players[0]).id());
        let (short, long) = (TimeSpan::from_seconds(1.0), TimeSpan::from_seconds(2.0));
        self.seen.push(i32::from(short < long && short != long && self.url == Url::default()));
    }
}
