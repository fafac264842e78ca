use crate::{Probe, plain_but, values};
use sanuki::prelude::*;
use sanuki::sim::{Point, Quirk};
use sanuki_tests::{networks, seat, stage};

#[test]
fn a_claim_holds_at_once_then_the_owner_is_asked_then_everyone_hears() {
    for options in networks() {
        let (mut sim, probe, [ann, bo, cy]) = stage::<Probe, 3>(options);
        sim.call(bo, probe, |probe| probe.claim_and_write(5));
        assert_eq!(sim.logs(bo), ["Bo asks for Bo", "owner Bo"]);
        assert!(sim.read(ann, probe).is_owner() && sim.read(bo, probe).is_owner());
        sim.settle();
        assert_eq!(sim.logs(ann), ["Bo asks for Bo", "owner Bo", "got 5"]);
        assert_eq!(sim.logs(bo).len(), 2);
        assert_eq!((sim.logged(cy, "owner Bo"), sim.logged(cy, "asks")), (1, 0));
        assert_eq!(values(&sim, probe, [ann, bo, cy]), [5; 3]);
    }
}

#[test]
fn the_claimants_own_refusal_ends_the_attempt() {
    let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(Options::plain());
    sim.call(bo, probe, |probe| {
        probe.refuses = true;
        probe.take_ownership();
    });
    sim.settle();
    assert_eq!([sim.logs(ann), sim.logs(bo)], [vec![], vec!["Bo asks for Bo"]]);
}

#[test]
fn a_veto_reaches_only_the_claimant_whose_write_stays_until_a_later_snapshot() {
    for options in networks() {
        let (mut sim, probe, [ann, bo, cy]) = stage::<Probe, 3>(options);
        sim.call(ann, probe, |probe| probe.refuses = true);
        sim.call(bo, probe, |probe| probe.claim_and_write(5));
        sim.settle();
        assert_eq!(sim.logs(bo), ["Bo asks for Bo", "owner Bo", "owner Ann"]);
        assert_eq!([sim.logs(ann), sim.logs(cy)], [vec!["Bo asks for Bo"], vec![]]);
        assert_eq!(values(&sim, probe, [ann, bo, cy]), [0, 5, 0]);

        sim.call(ann, probe, |probe| probe.write(1));
        sim.settle();
        assert_eq!(values(&sim, probe, [ann, bo, cy]), [1; 3]);
    }
}

#[test]
fn one_player_can_nominate_another_and_a_transfer_carries_no_data() {
    let (mut sim, probe, [ann, bo, cy]) = stage::<Probe, 3>(Options::plain());
    sim.call(ann, probe, |probe| probe.value = 9);
    sim.call(bo, probe, |probe| probe.give_to(cy));
    sim.settle();
    assert_eq!(sim.logs(ann), ["Bo asks for Cy", "owner Cy"]);
    assert_eq!(sim.logs(cy), ["owner Cy"]);
    assert_eq!(sim.read(cy, probe).value, 0);
}

#[test]
fn naming_the_current_owner_does_nothing() {
    let (mut sim, probe, [ann]) = stage::<Probe, 1>(Options::plain());
    sim.call(ann, probe, |probe| probe.take_ownership());
    sim.settle();
    assert!(sim.logs(ann).is_empty());
}

#[test]
fn of_rival_claims_the_last_wins_or_the_first_and_the_others_write_is_lost() {
    for (options, winner, value) in
        [(Options::plain(), "Cy", 3), (plain_but(Point::FirstClaimWins), "Bo", 2)]
    {
        let (mut sim, probe, [ann, bo, cy]) = stage::<Probe, 3>(options);
        sim.call(bo, probe, |probe| probe.claim_and_write(2));
        sim.call(cy, probe, |probe| probe.claim_and_write(3));
        assert!([ann, bo, cy].iter().all(|&player| sim.read(player, probe).is_owner()));
        sim.settle();
        assert_eq!(sim.name(sim.owner(probe).unwrap()), winner);
        assert_eq!(values(&sim, probe, [ann, bo, cy]), [value; 3]);
        assert!(sim.disagreements().is_empty());
    }
}

/// Bo claims the object while Ann's snapshot of 7 is held on its way to him.
fn claim_ahead_of_a_snapshot(options: Options) -> (Sim, Link<Probe>, [Player; 2]) {
    let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(options);
    sim.hold(bo, Lane::State);
    sim.call(ann, probe, |probe| probe.write(7));
    sim.settle();
    sim.call(bo, probe, |probe| probe.take_ownership());
    sim.release(bo, Lane::State);
    sim.settle();
    (sim, probe, [ann, bo])
}

#[test]
fn an_owner_sets_snapshots_aside_and_applies_the_newest_on_losing_the_object() {
    let (mut sim, probe, [ann, bo]) = claim_ahead_of_a_snapshot(Options::plain());
    assert_eq!(sim.disagreements(), ["`value` on \"Probe\" is 7 for Ann and 0 for Bo"]);
    sim.call(ann, probe, |probe| probe.take_ownership());
    sim.settle();
    assert_eq!(sim.read(bo, probe).value, 7);
}

#[test]
fn it_does_not_if_the_relay_accepted_one_of_its_own_since() {
    let (mut sim, probe, [ann, bo]) = claim_ahead_of_a_snapshot(Options::plain());
    sim.call(bo, probe, |probe| probe.write(8));
    sim.settle();
    sim.call(ann, probe, |probe| probe.take_ownership());
    sim.settle();
    assert_eq!(values(&sim, probe, [ann, bo]), [8, 8]);
}

#[test]
fn under_a_quirk_a_former_owners_snapshot_lands_on_the_new_owner() {
    let (sim, probe, [_, bo]) = claim_ahead_of_a_snapshot(
        plain_but(Point::QuirkStrikes).profile(Profile::typical().with(Quirk::StaleSnapshots)),
    );
    assert_eq!(sim.read(bo, probe).value, 7);
}

#[test]
fn a_joiner_who_owns_the_object_gets_its_first_snapshot_unless_it_has_sent_its_own() {
    for (sends, expected) in [(false, 7), (true, 0)] {
        let (mut sim, probe, [ann]) = stage::<Probe, 1>(Options::plain());
        sim.call(ann, probe, |probe| probe.write(7));
        let bo = sim.admit("Bo");
        sim.hold(bo, Lane::State);
        sim.settle();
        sim.call(
            bo,
            probe,
            |probe| if sends { probe.claim_and_write(0) } else { probe.take_ownership() },
        );
        sim.settle();
        sim.release(bo, Lane::State);
        sim.settle();
        assert_eq!(values(&sim, probe, [ann, bo]), [expected; 2]);
    }
}

#[test]
fn a_claim_on_a_silent_owner_succeeds_without_asking() {
    let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(Options::plain());
    sim.call(ann, probe, |probe| probe.refuses = true);
    sim.time_out(ann);
    sim.call(bo, probe, |probe| probe.take_ownership());
    sim.run_for(secs(1));
    assert_eq!((sim.owner(probe), sim.master()), (Some(bo), Some(ann)));
}

#[test]
fn ownership_is_per_object_and_joiners_are_told_of_it() {
    let world =
        World::parse("[objects.A.Probe]\n[objects.A.Timer]\n[objects.'A/Child'.Probe]").unwrap();
    let mut sim = Sim::with(&world, Options::plain());
    let [ann, bo] = seat(&mut sim);
    sim.call(bo, world.find::<Timer>("A"), |timer| timer.take_ownership());
    sim.settle();
    let cy = sim.join("Cy");
    let owner = |path| sim.read(cy, world.only::<Timer>()).owner_of(world.find(path));
    assert_eq!([owner("A"), owner("A/Child")], [bo, ann]);
    assert!(sim.read(bo, world.find::<Probe>("A")).is_owner());
}
