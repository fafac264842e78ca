use super::scenario;
use sanuki::prelude::*;

const SAVED_COINS: i32 = 100;

#[behaviour(extends = Memory)]
struct Notes {
    writes: i32,
}

fn key(player_id: i32) -> String {
    format!("key {player_id}")
}

#[methods]
impl Notes {
    #[overrides]
    fn ts_start(&mut self) {
        self.register(&key(0), false, true);
        self.register("coins", true, false);
        self.add("coins", 0.into());
    }

    #[overrides]
    fn on_player_joined(&mut self, player: Player) {
        self.base().on_player_joined(player);
        self.register(&key(self.peek(player).id()), false, true);
    }

    fn own_key(&self) -> String {
        key(self.at(self.local_player()).id())
    }

    fn write(&mut self) {
        self.writes += 1;
        self.set(&self.own_key(), self.writes.into());
        self.set(&key(0), self.own_key().as_str().into());
    }

    fn earn(&mut self) {
        self.set("coins", (self.get_int("coins").unwrap() + 1).into());
    }
}

#[test]
fn writes_to_different_keys_survive_and_saved_data_is_not_overwritten() {
    let (world, notes) = sanuki_tests::world_of::<Notes>();
    scenario(&world)
        .prepare(|sim| sim.preset_saved("Bo", "coins", Saved::Int(SAVED_COINS)))
        .action("write", |sim, player| sim.call(player, notes, |it| it.write()))
        .action("earn", |sim, player| sim.call(player, notes, |it| it.earn()))
        .at_rest("everyone has each player's last write", |run| {
            run.copies(notes).filter(|writer| writer.writes > 0).all(|writer| {
                run.copies(notes).all(|copy| copy.get_int(&writer.own_key()) == Ok(writer.writes))
            })
        })
        .at_rest("all agree on a key that all write", |run| {
            run.agree(notes, |copy| copy.get_string(&key(0)))
        })
        .always("saved coins are kept", |run| {
            matches!(run.saved("Bo", "coins"), Some(Saved::Int(SAVED_COINS..)))
        })
        .sometimes("more are saved", |run| {
            run.saved("Bo", "coins") != Some(&Saved::Int(SAVED_COINS))
        })
        .check();
}
