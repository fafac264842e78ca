use crate::{LAST, Probe, plain_but, times};
use sanuki::prelude::*;
use sanuki::sim::{Point, Quirk};
use sanuki_tests::{networks, seat, stage, world_of};

#[test]
fn the_first_player_is_master_and_owner_and_hears_so_after_joining() {
    let (world, probe) = world_of::<Probe>();
    let mut sim = Sim::with(&world, Options::plain());
    let ann = sim.join("Ann");
    assert_eq!(sim.logs(ann), ["enable Ann", "start 0 settled false", "joined Ann", "master Ann"]);
    assert!(sim.read(ann, probe).is_master() && sim.read(ann, probe).is_owner());
    assert_eq!(sim.player_id(ann), "Ann#1");
}

#[test]
fn a_joiner_starts_with_defaults_meets_everyone_and_then_gets_the_state() {
    let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(Options::plain());
    sim.call(ann, probe, |probe| probe.write(7));
    sim.settle();
    sim.take_logs();
    let cy = sim.join("Cy");
    assert_eq!(
        sim.logs(cy),
        ["enable Cy", "start 0 settled false", "joined Ann", "joined Bo", "joined Cy", "got 7"]
    );
    assert!(sim.read(cy, probe).is_network_settled());
    assert_eq!([sim.logs(ann), sim.logs(bo)], [["joined Cy"]; 2]);
}

#[test]
fn a_joiner_may_meet_the_others_in_any_order_but_itself_last() {
    let (mut sim, _, [_, _]) = stage::<Probe, 2>(plain_but(Point::JoinOrder));
    let cy = sim.join("Cy");
    assert_eq!(sim.logs(cy)[2..], ["joined Bo", "joined Ann", "joined Cy"]);
}

#[test]
fn ids_rise_are_never_reused_and_may_have_gaps() {
    let (mut sim, _, [_, bo]) = stage::<Probe, 2>(Options::plain());
    sim.leave(bo);
    let again = sim.join("Bo");
    assert_eq!(sim.player_id(again), "Bo#3");

    let (sim, _, [ann]) = stage::<Probe, 1>(plain_but(Point::IdGaps).pin(Point::IdGap, LAST));
    assert_eq!(sim.player_id(ann), "Ann#101");
}

#[test]
fn clients_hear_of_a_join_at_different_times() {
    let (sim, _, [ann, bo, cy]) = stage::<Probe, 3>(Options::seed(1));
    let heard = |player| times(&sim, player, |step| *step == Happening::HeardJoin(cy));
    assert_ne!(heard(ann), heard(bo));
}

#[test]
fn an_instance_takes_more_than_eighty_players() {
    let (world, probe) = world_of::<Probe>();
    let mut sim = Sim::new(&world, 1);
    let players: Vec<Player> = (0..82).map(|_| sim.admit("Guest")).collect();
    sim.settle();
    assert!(players.iter().all(|&player| sim.read(player, probe).player_count() == 82));
}

#[test]
fn the_successor_is_settled_before_the_leave_callback_and_the_rest_may_follow_it() {
    let logs_when_ann_leaves = |options| {
        let (mut sim, _, [ann, bo, _]) = stage::<Probe, 3>(options);
        sim.leave(ann);
        sim.settle();
        sim.logs(bo).join("; ")
    };
    assert_eq!(
        logs_when_ann_leaves(Options::plain()),
        "master Bo; owner Bo; left Ann of 3, master Bo, owner Bo"
    );
    assert_eq!(
        logs_when_ann_leaves(plain_but(Point::MasterAfterLeave)),
        "owner Bo; left Ann of 3, master Bo, owner Bo; master Bo"
    );
    assert_eq!(
        logs_when_ann_leaves(plain_but(Point::TransferAfterLeave)),
        "master Bo; left Ann of 3, master Bo, owner Ann; owner Bo"
    );
    assert_eq!(
        logs_when_ann_leaves(plain_but(Point::LeaverUnlisted)),
        "master Bo; owner Bo; left Ann of 2, master Bo, owner Bo"
    );
    assert_eq!(
        logs_when_ann_leaves(plain_but(Point::Successor)),
        "master Cy; owner Cy; left Ann of 3, master Cy, owner Cy"
    );
}

#[test]
fn a_leavers_objects_go_to_the_master_or_under_a_quirk_to_anyone() {
    let heir = |options| {
        let (mut sim, probe, [_, bo, _]) = stage::<Probe, 3>(options);
        sim.call(bo, probe, |probe| probe.take_ownership());
        sim.settle();
        sim.leave(bo);
        sim.settle();
        sim.name(sim.owner(probe).unwrap()).to_owned()
    };
    assert_eq!(heir(plain_but(Point::Heir)), "Ann");
    assert_eq!(heir(plain_but(Point::Heir).profile(Profile::typical().with(Quirk::AnyHeir))), "Cy");
}

#[test]
fn what_a_leaver_had_sent_arrives_and_the_rest_is_lost() {
    for options in networks() {
        let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(options);
        sim.call(ann, probe, |probe| probe.tell(Target::Others, "sent"));
        sim.run_until(secs(1), |sim| sim.traffic(ann).events_sent == 1);
        sim.call(ann, probe, |probe| {
            probe.tell(Target::Others, "unsent");
            probe.write(1);
        });
        sim.leave(ann);
        sim.settle();
        assert_eq!(sim.logged(bo, "Ann says sent"), 1);
        assert_eq!((sim.logged(bo, "unsent"), sim.logged(bo, "got")), (0, 0));
    }
}

#[test]
fn a_silent_departure_is_noticed_after_five_to_fifteen_seconds() {
    for options in networks() {
        let (mut sim, _, [ann, bo]) = stage::<Probe, 2>(options);
        sim.time_out(ann);
        sim.run_for(secs(5));
        assert_eq!(sim.logged(bo, "left"), 0);
        sim.run_for(secs(12));
        assert_eq!(sim.logged(bo, "left Ann"), 1);
    }
}

#[test]
fn the_instance_owner_is_a_fixed_role_that_may_be_empty() {
    let (mut sim, probe, [ann, bo]) = stage::<Probe, 2>(Options::plain().instance_owner("Bo"));
    assert_eq!([ann, bo].map(|player| sim.read(player, probe).is_instance_owner()), [false, true]);
    assert_eq!(sim.read(ann, probe).instance_owner(), Some(bo));
    sim.leave(bo);
    sim.settle();
    assert_eq!(sim.read(ann, probe).instance_owner(), None);
}

#[test]
fn an_instance_that_empties_forgets_its_state() {
    let (mut sim, probe, [ann]) = stage::<Probe, 1>(Options::plain());
    sim.call(ann, probe, |probe| probe.write(7));
    sim.settle();
    sim.leave(ann);
    sim.settle();
    let [again] = seat(&mut sim);
    assert_eq!(sim.read(again, probe).value, 0);
}
