//! `madsim-peer HOSTS SENDERS PERIOD_MS SENDS RUNS` plays a broadcast workload that many times.
//! With no senders, every host only wakes once a period.

use madsim::net::UdpSocket;
use madsim::runtime::Runtime;
use madsim::time::{Instant, sleep, sleep_until};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const DRAIN: Duration = Duration::from_millis(200);

fn main() {
    let numbers: Vec<u32> =
        std::env::args().skip(1).map(|number| number.parse().expect("a number")).collect();
    let [hosts, senders, period_ms, sends, runs] = numbers[..] else {
        panic!("expected five numbers")
    };
    for seed in 0..runs {
        let delivered =
            play(seed.into(), hosts, senders, Duration::from_millis(period_ms.into()), sends);
        assert_eq!(delivered, u64::from(senders * sends * (hosts - 1)));
    }
}

fn address(host: u32) -> SocketAddr {
    (Ipv4Addr::new(10, 0, 0, host as u8 + 1), 9000).into()
}

fn play(seed: u64, hosts: u32, senders: u32, period: Duration, sends: u32) -> u64 {
    let mut config = madsim::Config::default();
    config.net.send_latency = Duration::from_millis(20)..Duration::from_millis(120);
    let runtime = Runtime::with_seed_and_config(seed, config);
    let delivered = Arc::new(AtomicU64::new(0));
    // Each send and receive takes a simulated millisecond or more, so a busy host needs several tasks.
    let tasks = if u128::from(hosts) > period.as_millis() { 10 } else { 1 };

    for host in 0..hosts {
        let delivered = Arc::clone(&delivered);
        runtime.create_node().ip(address(host).ip()).build().spawn(async move {
            let socket = Arc::new(UdpSocket::bind(address(host)).await.expect("a simulated port"));
            for task in 0..tasks {
                let (receiver, delivered) = (Arc::clone(&socket), Arc::clone(&delivered));
                madsim::task::spawn(async move {
                    while receiver.recv_from(&mut [0; 32]).await.is_ok() {
                        delivered.fetch_add(1, Ordering::Relaxed);
                    }
                });
                if host < senders {
                    let targets = (0..hosts)
                        .filter(move |&other| other != host && other % tasks == task)
                        .map(address)
                        .collect();
                    madsim::task::spawn(broadcast(Arc::clone(&socket), targets, period, sends));
                } else if senders == 0 && task == 0 {
                    madsim::task::spawn(broadcast(Arc::clone(&socket), Vec::new(), period, sends));
                }
            }
        });
    }
    runtime.block_on(async { sleep(period * (sends + 1) + DRAIN).await });
    delivered.load(Ordering::Relaxed)
}

async fn broadcast(socket: Arc<UdpSocket>, targets: Vec<SocketAddr>, period: Duration, sends: u32) {
    let start = Instant::now();
    for number in 1..=sends {
        sleep_until(start + period * number).await;
        for &target in &targets {
            socket.send_to(target, &[0; 32]).await.expect("a simulated send");
        }
    }
}
