use sanuki::prelude::*;
use sanuki_tests::{seat, stage};

#[behaviour]
struct Fragile {
    other: Link<Fragile>,
    count: i32,
    remembered: Player,
}

#[methods]
impl Fragile {
    const POKED: Event<Fragile> = Event::new("Poked");

    #[network_callable]
    pub fn poke(&mut self) {
        self.count += 1;
        self.emit(Self::POKED);
        self.debug_log("carried on".to_string());
    }

    fn shatter(&mut self) {
        panic!("shattered");
    }

    fn listen_to(&mut self, emitter: Link<Fragile>) {
        self.subscribe(emitter, Self::POKED, Self::shatter);
    }

    #[network_callable]
    pub fn echo(&mut self) {
        self.send(Target::Local, Self::echo, ());
    }

    fn depth(&self, level: u64) -> u64 {
        self.depth(level + 1) + 1
    }

    fn rest(&self) {}

    #[network_callable]
    pub fn say(&mut self, _text: String) {}
}

fn tolerant() -> Options {
    Options::plain().tolerate_faults()
}

fn fault_of(action: impl FnOnce(&mut sanuki::ShadowMut<'_, Fragile>)) -> sanuki::Fault {
    let (mut sim, fragile, [ann]) = stage::<Fragile, 1>(tolerant());
    sim.try_call(ann, fragile, action);
    let [(_, _, fault)] = sim.faults() else { panic!("expected one fault: {:?}", sim.faults()) };
    fault.clone()
}

#[test]
#[should_panic(expected = "Fragile on \"Fragile\" halted: shattered")]
fn a_fault_fails_the_run() {
    let (mut sim, fragile, [ann]) = stage::<Fragile, 1>(Options::plain());
    sim.call(ann, fragile, |fragile| fragile.call_after(10, Fragile::shatter));
    sim.settle();
}

#[test]
fn a_fault_halts_one_behaviour_on_one_client_for_good() {
    let world = World::parse("[objects.A.Fragile]\n[objects.B.Fragile]").unwrap();
    let [a, b] = ["A", "B"].map(|path| world.find::<Fragile>(path));
    let mut sim = Sim::with(&world, tolerant());
    let [ann, bo] = seat(&mut sim);
    sim.call(ann, b, |b| b.listen_to(a));
    sim.call(ann, a, |a| a.poke());
    assert_eq!(sim.logs(ann), ["carried on"]);
    assert_eq!(
        sim.faults()[0].2.chain,
        ["Fragile::poke", "Behaviour::ts_emit", "Fragile::shatter"]
    );

    sim.call(bo, b, |b| b.send(Target::All, Fragile::poke, ()));
    sim.settle();
    assert_eq!([ann, bo].map(|player| sim.read(player, b).count), [0, 1]);
    assert_eq!(sim.try_call(ann, a, |a| a.at(b).poke()), None);
    assert_eq!(sim.faults().len(), 1);
    assert_eq!(sim.owner(b), Some(ann));
}

#[test]
fn integer_overflow_is_a_fault() {
    let fault = fault_of(|fragile| {
        fragile.count = i32::MAX;
        fragile.poke();
    });
    assert!(fault.message.contains("overflow"), "{fault}");
    assert!(fault.location.unwrap().contains("faults.rs"));
}

#[test]
fn an_unset_link_is_a_fault_at_the_callers_line() {
    let fault = fault_of(|fragile| fragile.other().poke());
    assert!(fault.message.starts_with("used a `Link<Fragile>` that was never set"));
    assert!(fault.location.unwrap().contains(&format!("faults.rs:{}", line!() - 2)));
}

#[test]
fn a_departed_players_handle_is_invalid_and_using_it_is_a_fault() {
    let (mut sim, fragile, [ann, bo]) = stage::<Fragile, 2>(tolerant());
    sim.call(ann, fragile, |fragile| fragile.remembered = bo);
    sim.leave(bo);
    sim.settle();
    assert!(!sim.read(ann, fragile).is_valid(bo));
    assert_eq!(sim.try_call(ann, fragile, |fragile| fragile.at(bo).display_name()), None);
    assert!(sim.faults()[0].2.message.contains("not in the instance"));
}

#[test]
fn endless_sends_are_a_fault_with_the_call_chain() {
    let fault = fault_of(|fragile| fragile.echo());
    assert!(fault.message.contains("nest over 400 deep"));
    assert_eq!(fault.chain, ["Fragile::echo"; 400]);
    assert!(fault.to_string().contains("in 388 more calls"));
}

#[test]
fn endless_recursion_through_shared_self_is_a_fault() {
    assert!(fault_of(|fragile| _ = fragile.depth(0)).message.contains("nest over 400 deep"));
}

#[test]
fn an_endless_loop_of_sends_is_a_fault() {
    let fault = fault_of(|fragile| {
        loop {
            fragile.send(Target::Others, Fragile::poke, ());
        }
    });
    assert!(fault.message.contains("is a loop endless?"));
}

#[behaviour]
struct Spinner {
    #[inspector]
    fragile: Link<Fragile>,
}

#[methods]
impl Spinner {
    #[overrides]
    fn ts_start(&mut self) {
        loop {
            self.fragile().rest();
        }
    }
}

#[test]
fn an_endless_loop_of_calls_is_a_fault_and_others_are_still_constructed() {
    let world =
        World::parse("[objects.A.Spinner]\nfragile = 'B'\n[objects.B.Fragile]\n[objects.C.Timer]")
            .unwrap();
    let mut sim = Sim::with(&world, tolerant());
    let ann = sim.join("Ann");
    assert!(sim.faults()[0].2.message.contains("behaviour calls in one event"));
    assert!(sim.read(ann, world.find::<Timer>("C")).is_constructed());
}

#[test]
fn an_event_holds_16_384_bytes() {
    let (mut sim, fragile, [ann]) = stage::<Fragile, 1>(Options::plain());
    sim.call(ann, fragile, |fragile| {
        fragile.send(Target::All, Fragile::say, ("x".repeat(16_384),))
    });
    let fault = fault_of(|fragile| fragile.send(Target::All, Fragile::say, ("é".repeat(8_193),)));
    assert_eq!(fault.message, "sent 16386 bytes of arguments, and an event holds 16384");
}
