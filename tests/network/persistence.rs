use crate::{LAST, plain_but};
use sanuki::prelude::*;
use sanuki::sim::Point;
use sanuki_tests::{networks, seat, stage, world_of};

#[behaviour]
struct Wallet {
    #[synced]
    coins: i32,
    heard: Vec<String>,
}

#[methods]
impl Wallet {
    fn note(&mut self, what: &str, player: Player) {
        self.heard.push(format!("{what} {}", self.peek(player).display_name()));
    }

    fn copy_of(&self, player: Player) -> Link<Wallet> {
        self.at(self.player_objects(player)[0]).get_component::<Wallet>().unwrap()
    }

    fn earn(&mut self, coins: i32) {
        self.coins += coins;
        self.request_serialization();
    }

    #[overrides]
    fn on_player_joined(&mut self, player: Player) {
        self.note("joined", player);
    }

    #[overrides]
    fn on_player_restored(&mut self, player: Player) {
        self.note("restored", player);
    }

    #[overrides]
    fn on_player_data_updated(&mut self, player: Player, infos: &[PlayerDataInfo]) {
        self.note(&infos.iter().map(PlayerDataInfo::key).collect::<String>(), player);
    }
}

#[test]
fn every_client_has_each_player_restored_once_after_their_join_even_with_nothing_saved() {
    for options in networks() {
        let (sim, wallet, players) = stage::<Wallet, 2>(options);
        for (player, name) in
            players.into_iter().flat_map(|player| [(player, "Ann"), (player, "Bo")])
        {
            let mut heard = sim.read(player, wallet).heard.clone();
            heard.retain(|line| line.ends_with(name));
            assert_eq!(heard, [format!("joined {name}"), format!("restored {name}")]);
        }
    }
}

#[test]
fn data_is_read_by_all_by_its_type_and_outlasts_a_visit() {
    let (mut sim, wallet, [ann, bo]) = stage::<Wallet, 2>(Options::plain());
    sim.call(bo, wallet, |it| {
        it.heard.clear();
        it.set_player_data_int("a", 1);
        it.set_player_data_string("b", "text");
        assert_eq!(it.heard.len(), 0);
    });
    sim.settle();
    assert_eq!(sim.read(bo, wallet).heard, ["ab Bo"]);
    let seen = sim.read(ann, wallet);
    assert_eq!(
        (
            seen.player_data_int(bo, "a"),
            seen.player_data_float(bo, "a"),
            seen.has_player_data(ann, "a")
        ),
        (Some(1), None, false)
    );
    sim.leave(bo);
    let bo = sim.join("Bo");
    sim.settle();
    assert_eq!(sim.read(bo, wallet).player_data_string(bo, "b").unwrap(), "text");
}

#[test]
fn a_write_before_the_restore_is_lost_or_replaces_what_was_saved() {
    let (world, wallet) = world_of::<Wallet>();
    for (survives, kept) in [(0, 100), (LAST, 1)] {
        let mut sim = Sim::with(
            &world,
            plain_but(Point::RestoreWait).pin(Point::EarlySaveSurvives, survives),
        );
        sim.preset_saved("Ann", "a", Saved::Int(100));
        let ann = sim.admit("Ann");
        sim.run_until(secs(5), |sim| sim.presence(ann) == Presence::Awake);
        sim.call(ann, wallet, |it| it.set_player_data_int("a", 1));
        sim.run_for(secs(20));
        assert_eq!(sim.saved("Ann", "a"), Some(&Saved::Int(kept)));
    }
}

#[test]
fn a_write_just_before_leaving_is_lost() {
    let (mut sim, wallet, [_, bo]) = stage::<Wallet, 2>(Options::plain());
    sim.call(bo, wallet, |it| it.set_player_data_int("a", 1));
    sim.leave(bo);
    sim.settle();
    assert_eq!(sim.saved("Bo", "a"), None);
}

#[test]
fn the_quota_counts_compressed_bytes() {
    let (mut sim, wallet, [ann]) = stage::<Wallet, 1>(Options::plain());
    sim.call(ann, wallet, |it| it.set_player_data_string("dull", &"a".repeat(300_000)));
    sim.settle();
    sim.call(ann, wallet, |it| {
        let noise: String = (0..300_000).map(|_| it.random_range(65, 91) as u8 as char).collect();
        it.set_player_data_string("noise", &noise);
    });
    sim.settle();
    assert_eq!(["dull", "noise"].map(|key| sim.saved("Ann", key).is_some()), [true, false]);
    assert_eq!(sim.logged(ann, "over the quota"), 1);
}

const WALLETS: &str = "[objects.Desk.Wallet]\n[objects.Purse]\nPlayerObject = {}\nWallet = {}\n";

#[test]
fn each_player_owns_a_copy_of_a_player_object_until_they_leave() {
    let world = World::parse(WALLETS).unwrap();
    for options in networks() {
        let mut sim = Sim::with(&world, options);
        let [ann, bo] = seat(&mut sim);
        let purse = sim.read(ann, world.find::<Wallet>("Desk")).copy_of(bo);
        sim.call(ann, purse, |it| it.take_ownership());
        sim.call(bo, purse, |it| it.earn(3));
        sim.settle();
        assert_eq!(
            (sim.owner(purse), sim.read(ann, purse).is_owner(), sim.read(ann, purse).coins),
            (Some(bo), false, 3)
        );
        sim.leave(bo);
        sim.run_for(secs(5));
        assert!(!sim.read(ann, world.find::<Wallet>("Desk")).is_valid(purse));
    }
}

#[test]
fn a_player_objects_fields_come_back_only_if_it_asks() {
    for (marker, kept) in [("", 0), ("EnablePersistence = {}", 3)] {
        let world = World::parse(&format!("{WALLETS}{marker}")).unwrap();
        let (desk, mut sim) = (world.find::<Wallet>("Desk"), Sim::new(&world, 1));
        let [ann, bo] = seat(&mut sim);
        let purse = sim.read(bo, desk).copy_of(bo);
        sim.call(bo, purse, |it| it.earn(3));
        sim.settle();
        sim.leave(bo);
        let bo = sim.join("Bo");
        sim.settle();
        let purse = sim.read(bo, desk).copy_of(bo);
        assert_eq!([ann, bo].map(|player| sim.read(player, purse).coins), [kept; 2]);
    }
}
