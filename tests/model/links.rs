use sanuki::prelude::*;
use sanuki_tests::{seat, stage};

#[behaviour]
struct Peer {
    #[inspector]
    next: Link<Peer>,
    #[inspector]
    spare: Option<Link<Peer>>,
    #[inspector]
    all: Vec<Link<Peer>>,
    seen: Vec<i32>,
    pings: i32,
}

#[methods]
impl Peer {
    fn pass(&mut self, count: i32) -> i32 {
        self.seen.push(count);
        let below = if count > 0 { self.next().pass(count - 1) } else { 0 };
        self.seen.push(count);
        below + 1
    }

    #[network_callable]
    pub fn ping(&mut self) {
        self.pings += 1;
    }

    fn ping_everything(&mut self) {
        for peer in self.all.clone() {
            self.at(peer).send(Target::Others, Self::ping, ());
        }
        if let Some(spare) = self.spare {
            self.at(spare).call_after(100, Self::ping);
        }
    }
}

fn ring() -> (Sim, [Link<Peer>; 2], [Player; 2]) {
    let world = World::parse(
        r#"
        [objects.A.Peer]
        next = "B"
        spare = "B"
        all = ["A", "B", "B"]

        [objects.B.Peer]
        next = "A"
        "#,
    )
    .unwrap();
    let mut sim = Sim::with(&world, Options::plain());
    let players = seat(&mut sim);
    (sim, [world.find("A"), world.find("B")], players)
}

#[test]
fn calls_re_enter_round_a_cycle_of_links() {
    let (mut sim, [a, b], [ann, _]) = ring();
    assert_eq!(sim.call(ann, a, |a| a.pass(3)), 4);
    assert_eq!(sim.read(ann, a).seen, [3, 1, 1, 3]);
    assert_eq!(sim.read(ann, b).seen, [2, 0, 0, 2]);
}

#[test]
fn sends_and_delayed_calls_can_aim_at_another_behaviour() {
    let (mut sim, [a, b], [ann, bo]) = ring();
    sim.call(ann, a, |a| a.ping_everything());
    sim.call(ann, b, |b| b.ping_everything());
    sim.settle();
    assert_eq!([a, b].map(|peer| sim.read(bo, peer).pings), [1, 2]);
    assert_eq!([a, b].map(|peer| sim.read(ann, peer).pings), [0, 1]);
}

#[behaviour]
struct Rounds {
    #[wire_pool]
    timer: Link<Timer>,
    round: i32,
}

#[methods]
impl Rounds {
    #[overrides]
    fn ts_start(&mut self) {
        self.subscribe(self.timer, Timer::COMPLETED, Self::next_round);
    }

    fn next_round(&mut self) {
        self.round += 1;
        self.timer().start_timer(self.round * 1_000);
    }
}

#[test]
fn a_listener_restarts_a_timer_from_inside_its_completion() {
    let (mut sim, rounds, [ann]) = stage::<Rounds, 1>(Options::plain());
    sim.call(ann, rounds, |rounds| rounds.next_round());
    let restarted_at_once = sim.call(ann, rounds, |rounds| {
        rounds.timer().complete_process();
        rounds.timer().is_process_running()
    });
    assert!(restarted_at_once);
    assert_eq!(sim.read(ann, rounds).timer().duration_ms(), 2_000);
}

#[test]
fn worlds_can_be_shared_between_threads() {
    fn assert_shareable<T: Clone + Send + Sync>() {}
    assert_shareable::<World>();
}
