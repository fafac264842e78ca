mod integers {
    use sanuki::prelude::*;

    #[behaviour(sync = none)]
    pub struct Integers {
        byte: u8,
        total: i64,
        hash: u32,
    }

    #[methods]
    impl Integers {
        #[overrides]
        fn interact(&mut self) {
            let roll = self.random_range(-500, 500);
            self.byte = self.byte.wrapping_add(roll as u8);
            self.total = self.total.saturating_add(i64::from(roll)) % 1_000;
            self.hash = self.hash.wrapping_mul(31) ^ roll as u32;
            self.byte = self.byte.checked_sub(7).unwrap_or(u8::MAX);
        }
    }
}

mod floats {
    use sanuki::prelude::*;

    #[behaviour(sync = none)]
    pub struct Floats {
        level: i32,
        label: String,
        heading: Vector3,
    }

    #[methods]
    impl Floats {
        #[overrides]
        fn interact(&mut self) {
            let share = self.random_value();
            self.level = (share * 10.0).round() as i32;
            self.label = format!("{:.1}%", share * 100.0);
            self.heading = (self.heading + Vector3::UP * Mathf::sin(share)).normalized();
            self.heading.x = share;
        }
    }
}

mod text {
    use sanuki::prelude::*;

    #[behaviour(sync = none)]
    pub struct Words {
        line: String,
        number: Option<i32>,
        bytes: usize,
    }

    #[methods]
    impl Words {
        #[overrides]
        fn interact(&mut self) {
            let id = self.local_player_id();
            if let Some((name, number)) = id.split_once('#') {
                self.number = number.parse().ok();
                self.line = format!("\"{}\" {{{:03}}}", name.trim(), self.bytes);
            }
            self.line.push('é');
            self.bytes = self.line.len() + self.line.chars().filter(char::is_ascii_digit).count();
        }
    }
}

mod lists {
    use sanuki::prelude::*;

    const PRIZES: [i32; 3] = [100, 50, 25];

    #[behaviour]
    pub struct Lists {
        #[synced]
        scores: Vec<i32>,
        podium: [i32; 3],
    }

    #[methods]
    impl Lists {
        #[overrides]
        fn interact(&mut self) {
            let place = self.random_range(0, 3) as usize;
            self.scores.push(PRIZES[place]);
            self.scores.retain(|&score| score > 25);
            self.scores.sort();
            if let [first, .., last] = self.scores[..] {
                self.podium[place] = last - first;
            }
        }
    }
}

mod options {
    use sanuki::prelude::*;

    #[behaviour(sync = none)]
    pub struct Optional {
        best: Option<i32>,
        name: Option<String>,
    }

    #[methods]
    impl Optional {
        #[overrides]
        fn interact(&mut self) {
            self.name = self.rival_name();
            let Some(best) = self.best else {
                self.best = Some(0);
                return;
            };
            self.best = (best < 3).then(|| best + 1);
        }

        fn rival_name(&self) -> Option<String> {
            let rival = self.player_by_id(self.best?)?;
            Some(self.at(rival).display_name())
        }
    }
}

mod structs {
    use sanuki::prelude::*;

    #[derive(Clone)]
    struct Entry {
        player: i32,
        score: i32,
    }

    impl Entry {
        fn add(&mut self, points: i32) {
            self.score += points;
        }
    }

    #[behaviour(sync = none)]
    pub struct Structs {
        entries: Vec<Entry>,
        leader: (i32, i32),
    }

    #[methods]
    impl Structs {
        #[overrides]
        fn interact(&mut self) {
            let player = self.random_range(1, 5);
            match self.entries.iter().position(|entry| entry.player == player) {
                Some(index) => self.entries[index].add(10),
                None => self.entries.push(Entry { player, score: 0 }),
            }
            self.entries.sort_by_key(|entry| -entry.score);
            self.leader = (self.entries[0].player, self.entries[0].score);
            self.log_info(format!("{:?}", self.leader));
        }
    }
}

mod enums {
    use sanuki::prelude::*;

    #[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
    enum Tier {
        #[default]
        Bronze,
        Gold,
    }

    #[derive(Clone, Default)]
    enum Stage {
        #[default]
        Lobby,
        /// Counts down.
        Starting {
            seconds: i32,
        },
        Over(String),
    }

    #[behaviour(sync = none)]
    pub struct Enums {
        stage: Stage,
        tier: Tier,
    }

    #[methods]
    impl Enums {
        #[overrides]
        fn interact(&mut self) {
            self.stage = match &self.stage {
                Stage::Lobby => Stage::Starting { seconds: 2 },
                Stage::Starting { seconds } if *seconds > 0 => {
                    Stage::Starting { seconds: seconds - 1 }
                }
                Stage::Starting { .. } => Stage::Over("time".to_string()),
                Stage::Over(_) => Stage::Lobby,
            };
            if self.tier < Tier::Gold && matches!(self.stage, Stage::Over(_)) {
                self.tier = Tier::Gold;
                self.log_info("promoted".to_string());
            }
        }
    }
}

mod loops {
    use sanuki::prelude::*;

    #[behaviour(sync = none)]
    pub struct Loops {
        found: i32,
    }

    #[methods]
    impl Loops {
        #[overrides]
        fn interact(&mut self) {
            let mut target = self.random_range(1, 200);
            while target > 81 {
                target /= 2;
            }
            'rows: for row in 1..=9 {
                for column in (row..10).rev() {
                    if row * column < target {
                        continue 'rows;
                    }
                    if row * column == target {
                        self.found += 1;
                        break 'rows;
                    }
                }
            }
            self.found += loop {
                target += 1;
                if target % 7 == 0 {
                    break target;
                }
            };
        }
    }
}

mod iterators {
    use sanuki::prelude::*;

    #[behaviour(sync = none)]
    pub struct Iterators {
        names: Vec<String>,
        weighted: i32,
        all_awake: bool,
    }

    #[methods]
    impl Iterators {
        #[overrides]
        fn interact(&mut self) {
            let players = self.players();
            let ids: Vec<i32> = players.iter().map(|&player| self.at(player).id()).collect();
            self.weighted = ids.iter().zip(1..).map(|(id, weight)| id * weight).sum();
            self.names = ids.iter().filter(|&id| id % 2 == 1).map(|id| format!("#{id}")).collect();
            self.all_awake = players.iter().all(|&player| !self.peek(player).is_suspended());
        }
    }
}

mod functions {
    use sanuki::prelude::*;

    mod rules {
        /// The most that a turn can score.
        pub const LIMIT: i32 = 21;

        pub fn capped<T: Ord>(value: T, limit: T) -> (T, bool) {
            if value > limit { (limit, true) } else { (value, false) }
        }

        pub fn ways(steps: i32) -> i32 {
            if steps < 2 { 1 } else { ways(steps - 1) + ways(steps - 2) }
        }

        pub fn unused() -> u128 {
            0
        }
    }

    #[behaviour(sync = none)]
    pub struct Functions {
        score: i32,
        is_bust: bool,
    }

    #[methods]
    impl Functions {
        #[overrides]
        fn interact(&mut self) {
            let steps = self.random_range(0, 10);
            assert!(steps >= 0, "{steps} steps");
            (self.score, self.is_bust) = rules::capped(rules::ways(steps), rules::LIMIT);
        }
    }
}

mod network {
    use sanuki::prelude::*;

    #[derive(Clone, Copy, Default, PartialEq, Syncable)]
    pub enum Team {
        #[default]
        Red = 1,
        Blue = 5,
    }

    /// Anyone can <b>score</b> & win.
    #[behaviour]
    pub struct Network {
        /// The "target".
        #[inspector]
        #[init(3)]
        goal: i32,
        #[synced(on_change = announce)]
        points: i32,
        #[synced]
        leader: Team,
    }

    #[methods]
    impl Network {
        #[overrides]
        fn interact(&mut self) {
            self.send(Target::Owner, Self::score, (Team::Blue, 2, "ann".to_string()));
        }

        #[network_callable(rate = 2)]
        pub fn score(&mut self, team: Team, points: u8, by: String) {
            (self.leader, self.points) = (team, (self.points + i32::from(points)) % self.goal);
            self.request_serialization();
            self.log_info(by);
            self.call_after(500, Self::announce);
        }

        pub fn announce(&mut self) {
            self.log_info(self.points.to_string());
        }

        #[overrides]
        fn on_ownership_request(&mut self, _requester: Player, _new_owner: Player) -> bool {
            self.points == 0
        }
    }
}

mod reentry {
    use sanuki::prelude::*;

    #[behaviour(sync = events)]
    pub struct Reentry {
        sum: i32,
    }

    #[methods]
    impl Reentry {
        #[overrides]
        fn interact(&mut self) {
            self.send(Target::Local, Self::count_down, (3,));
        }

        #[network_callable]
        pub fn count_down(&mut self, number: i32) {
            if number > 0 {
                self.send(Target::Local, Self::count_down, (number - 1,));
            }
            self.sum = (self.sum * 2 - number) % 1_000;
        }
    }
}

mod names {
    use sanuki::prelude::*;

    #[allow(non_snake_case)]
    #[behaviour(sync = none)]
    pub struct Names {
        pub event: i32,
        pub 得点: i32,
        max_hp: i32,
        maxHp: i32,
    }

    #[methods]
    impl Names {
        #[overrides]
        fn interact(&mut self) {
            let (class, r#in) = (self.random_range(0, 9), self.random_range(0, 9));
            (self.event, self.得点, self.max_hp, self.maxHp) =
                (class, r#in, class + r#in, class - r#in);
            self.on_station_entered();
            self.to_string();
        }

        fn on_station_entered(&mut self) {
            self.event += 1;
        }

        fn to_string(&mut self) {
            self.得点 += 1;
        }
    }
}

mod inheritance {
    use sanuki::prelude::*;

    #[behaviour(extends = Timer, pooled)]
    pub struct Egg {
        boiled: i32,
    }

    #[methods]
    impl Egg {
        #[overrides]
        fn on_timer_completed(&mut self) {
            self.base().on_timer_completed();
            self.boiled += self.portions();
        }

        #[hook]
        fn portions(&self) -> i32 {
            1
        }
    }

    #[behaviour(sync = none)]
    pub struct Kitchen {
        #[wire_pool]
        egg: Link<Egg>,
    }

    #[methods]
    impl Kitchen {
        #[overrides]
        fn ts_start(&mut self) {
            self.subscribe(self.egg, Timer::COMPLETED, Self::serve);
        }

        #[overrides]
        fn interact(&mut self) {
            self.egg().start_timer(1_000);
        }

        fn serve(&mut self) {
            self.log_info(format!("{} served", self.peek(self.egg).boiled));
        }
    }
}
