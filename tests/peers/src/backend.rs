//! Deliveries per CPU-second, against the better of turmoil and madsim.

use crate::{Arguments, Row, measure};
use sanuki::prelude::*;
use std::cell::Cell;
use std::net::Ipv4Addr;
use std::process::Command;
use std::rc::Rc;

/// For 60 simulated seconds, each sender broadcasts 32 bytes once a period.
#[derive(Clone, Copy)]
pub struct Workload {
    pub hosts: u32,
    pub senders: u32,
    pub period_ms: u32,
}

impl Workload {
    pub fn sends(self) -> u32 {
        60_000 / self.period_ms
    }

    pub fn deliveries(self) -> u64 {
        u64::from(self.senders * self.sends() * (self.hosts - 1))
    }
}

pub fn rows(arguments: &Arguments) {
    let workloads = [
        ("backend/8-sparse", Workload { hosts: 8, senders: 1, period_ms: 100 }),
        ("backend/80-sparse", Workload { hosts: 80, senders: 1, period_ms: 100 }),
        ("backend/8-saturated", Workload { hosts: 8, senders: 8, period_ms: 11 }),
        ("backend/80-saturated", Workload { hosts: 80, senders: 80, period_ms: 11 }),
    ];
    for (name, workload) in workloads.into_iter().filter(|(name, _)| arguments.wants(name)) {
        let rate = |seconds: f64| workload.deliveries() as f64 / seconds;
        let ours = rate(measure::per_call(|seed| on_sanuki(workload, seed)));
        let turmoil = rate(measure::per_call(|seed| on_turmoil(workload, seed)));
        let madsim = rate(on_madsim(workload));
        arguments.print(Row {
            name: name.into(),
            peer: if turmoil > madsim { "turmoil" } else { "madsim" },
            ratio: ours / turmoil.max(madsim),
            goal: 5.0,
            detail: format!(
                "deliveries a second: sanuki {ours:.0}, turmoil {turmoil:.0}, madsim {madsim:.0}"
            ),
        });
    }
}

#[behaviour(sync = events)]
struct Chatter {
    period_ms: u32,
    sends: u32,
    began_at: f64,
    sent: u32,
    heard: u64,
}

#[methods]
impl Chatter {
    fn begin(&mut self, period_ms: u32, sends: u32) {
        (self.period_ms, self.sends, self.began_at) = (period_ms, sends, self.time_as_double());
        self.speak();
    }

    /// Delayed calls fall on frames, so one may owe several sends.
    fn speak(&mut self) {
        let elapsed_ms = ((self.time_as_double() - self.began_at) * 1_000.0) as u32;
        while self.sent < self.sends && self.sent * self.period_ms <= elapsed_ms {
            self.sent += 1;
            self.send(Target::Others, Self::hear, (self.sent.into(), 0, 0, 0));
        }
        if self.sent < self.sends {
            self.call_after((self.sent * self.period_ms - elapsed_ms).cast_signed(), Self::speak);
        }
    }

    #[network_callable(rate = 100)]
    pub fn hear(&mut self, _a: u64, _b: u64, _c: u64, _d: u64) {
        self.heard += 1;
    }
}

/// Wiring, joining and the typical network are all part of the run.
fn on_sanuki(workload: Workload, seed: u64) {
    let world = World::of::<Chatter>().expect("a valid world");
    let chatter = world.only::<Chatter>();
    let mut sim = Sim::with(&world, Options::seed(seed).without_trace());
    let players: Vec<Player> = (0..workload.hosts).map(|_| sim.admit("Host")).collect();
    sim.settle();
    for &sender in &players[..workload.senders as usize] {
        sim.call(sender, chatter, |chatter| chatter.begin(workload.period_ms, workload.sends()));
    }
    sim.run_for(secs(60));
    sim.settle();
    assert_eq!(
        players.iter().map(|&player| sim.read(player, chatter).heard).sum::<u64>(),
        workload.deliveries()
    );
}

fn on_turmoil(workload: Workload, seed: u64) {
    const PORT: u16 = 9000;
    let Workload { hosts, senders, period_ms } = workload;
    let mut builder = turmoil::Builder::new();
    builder.rng_seed(seed).tick_duration(ms(11)).udp_capacity(4_096).simulation_duration(secs(120));
    let mut sim = builder.min_message_latency(ms(20)).max_message_latency(ms(120)).build();
    let addresses: Rc<[_]> = (0..hosts).map(|host| sim.lookup(format!("host{host}"))).collect();
    let delivered = Rc::new(Cell::new(0));

    for host in 0..hosts {
        let (addresses, delivered) = (Rc::clone(&addresses), Rc::clone(&delivered));
        sim.client(format!("host{host}"), async move {
            let socket = turmoil::net::UdpSocket::bind((Ipv4Addr::UNSPECIFIED, PORT)).await?;
            let speak = async {
                let start = tokio::time::Instant::now();
                for number in (1..=workload.sends()).filter(|_| host < senders) {
                    tokio::time::sleep_until(start + ms((number * period_ms).into())).await;
                    for (_, &address) in (0..).zip(&*addresses).filter(|(other, _)| *other != host)
                    {
                        socket.send_to(&[0; 32], (address, PORT)).await.expect("a simulated send");
                    }
                }
                tokio::time::sleep_until(start + ms(60_200)).await;
            };
            let listen = async {
                while socket.recv_from(&mut [0; 32]).await.is_ok() {
                    delivered.set(delivered.get() + 1);
                }
            };
            tokio::select! { biased; () = listen => {}, () = speak => {} }
            Ok(())
        });
    }
    sim.run().expect("the simulation ends");
    assert_eq!(delivered.get(), workload.deliveries());
}

/// The seconds for a run. With no senders, every host wakes once a period and sends nothing.
pub fn on_madsim(workload: Workload) -> f64 {
    let (folder, target) =
        (measure::checkout().join("tests/peers/madsim"), measure::scratch("madsim"));
    measure::usage(
        measure::cargo(&folder)
            .env("RUSTFLAGS", "--cfg madsim")
            .args(["build", "--release", "--quiet", "--target-dir"])
            .arg(&target),
    );
    let Workload { hosts, senders, period_ms } = workload;
    measure::per_run(|runs| {
        let numbers =
            [hosts, senders, period_ms, workload.sends(), runs].map(|number| number.to_string());
        measure::usage(Command::new(target.join("release/madsim-peer")).args(numbers)).seconds
    })
}
