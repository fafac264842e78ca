/// Does one thing to one builtin each time that it is used.
#[behaviour(sync = none)]
pub struct Driver {
    #[inspector]
    process: Link<Process>,
    #[wire_pool]
    timer: Link<Timer>,
    #[wire_pool]
    tracker: Link<PlayerTracker>,
    #[wire_pool]
    ready: Link<ReadyCheckProcess>,
}

#[methods]
impl Driver {
    #[overrides]
    fn ts_start(&mut self) {
        self.timer().start_timer(4_000);
        self.subscribe(self.timer, Timer::COMPLETED, Self::act);
        self.subscribe(self.timer, Timer::PAUSED, Self::report);
        self.subscribe(self.ready, ReadyCheckProcess::COMPLETED, Self::act);
    }

    #[overrides]
    fn interact(&mut self) {
        self.act();
        self.act();
    }

    fn some_ids(&mut self) -> Vec<String> {
        let kept = self.random_range(1, 6) as usize;
        self.all_player_ids().into_iter().rev().take(kept).collect()
    }

    fn act(&mut self) {
        let (ids, flag) = (self.some_ids(), self.random_value() < 0.7);
        match self.random_range(0, 24) {
            0 => self.process().start_process(flag),
            1 => self.process().stop_process(),
            2 => self.process().complete_process(),
            3 => self.process().set_process_owner(self.local_player()),
            4 | 5 => self.timer().start_timer(if flag { 1_500 } else { 0 }),
            6 => self.timer().stop_timer(),
            7 => self.timer().pause_timer(),
            8 => self.timer().resume_timer(),
            9 => self.tracker().start_player_tracking(ids, flag),
            10 => self.tracker().stop_player_tracking(),
            11 => self.tracker().complete_player_tracking(),
            12 => self.tracker().add_tracked_players(ids),
            13 => self.tracker().remove_tracked_players(ids),
            14 => self.ready().start_ready_check(ids),
            15 if flag => self.ready().stop_ready_check(),
            15 => self.ready().complete_ready_check(),
            16..21 => self.ready().set_ready(flag),
            21 => {
                let spark = self.ts_create("spark", Some(self.transform()));
                self.log_warning(format!(
                    "{} of {}",
                    self.at(spark).name(),
                    self.to_players(&ids).len()
                ));
            }
            _ => self.report(),
        }
    }

    fn report(&mut self) {
        let (timer, tracker) = (self.peek(self.timer), self.peek(self.tracker));
        self.log_info(format!(
            "{} {} {:.1} {:.1}",
            timer.is_paused(),
            timer.duration_ms(),
            timer.remaining_seconds(),
            timer.elapsed_seconds()
        ));
        self.log_info(format!(
            "{} {:.1}",
            timer.start_server_time_ms(),
            timer.last_elapsed_seconds()
        ));
        self.log_info(
            [
                tracker.last_player_ids(),
                tracker.last_added_player_ids(),
                tracker.last_removed_player_ids(),
            ]
            .concat()
            .join(","),
        );
        self.log_error(self.peek(self.ready).is_player_ready(&self.local_player_id()).to_string());
        if let (Some(root), Some(logger)) = (self.ts(), self.global::<Logger>("log")) {
            self.peek(logger).info(
                "driver",
                &self
                    .peek(root)
                    .instance()
                    .is_some_and(|world| self.peek(world).is_ts_master())
                    .to_string(),
            );
        }
    }
}

#[behaviour(sync = none)]
pub struct Spark {
    #[inspector]
    life_ms: i32,
}

#[methods]
impl Spark {
    #[overrides]
    fn ts_start(&mut self) {
        self.call_after(self.life_ms, Self::fade);
    }

    fn fade(&mut self) {
        self.ts_destroy();
    }
}

#[behaviour(extends = Instance, sync = none)]
pub struct Venue;

#[methods]
impl Venue {
    #[overrides]
    fn on_instance_start(&mut self) {
        self.log_info("open".to_string());
    }
}

/// The same, for the builtins that are made of those.
#[behaviour(sync = none)]
pub struct Host {
    #[wire_pool]
    everyone: Link<AutoPlayerTracker>,
    #[wire_pool]
    courier: Link<DataTransferer>,
    #[wire_pool]
    states: Link<StateManager>,
    #[wire_pool]
    session: Link<RankedGameSession>,
    #[inspector]
    memory: Link<Memory>,
}

#[methods]
impl Host {
    #[overrides]
    fn ts_start(&mut self) {
        self.everyone().start_auto_tracking();
        self.session().start_lobby_tracking();
        let (enter, exit) = (self.callback(Self::report), self.callback(Self::skip_a_state));
        self.states().register_state(1, Some(enter), Some(exit));
        self.subscribe(self.courier, DataTransferer::COMPLETED, Self::report);
        self.subscribe(self.session, RankedGameSession::LOADING, Self::get_ready);
        for (key, persist) in [("a", false), ("b", false), ("c", true), ("d", true)] {
            self.memory().register(key, persist, !persist);
            let value = self.some_value();
            self.memory().add(key, value);
        }
    }

    fn skip_a_state(&mut self) {
        self.states().set_state(3);
    }

    fn get_ready(&mut self) {
        self.session().set_ready(true);
    }

    fn some_value(&mut self) -> DataToken {
        match self.random_range(0, 8) {
            0 => true.into(),
            1 => 7.into(),
            2 => DataToken::of_long(-1),
            3 => 0.5_f32.into(),
            4 => 2.25.into(),
            5 => "う \"".into(),
            6 => DataToken::of_list(self.new_data_list()),
            _ => DataToken::of_dictionary(self.new_data_dictionary()),
        }
    }

    #[overrides]
    fn interact(&mut self) {
        for _ in 0..3 {
            self.act();
        }
    }

    fn act(&mut self) {
        let (ids, number) = (self.all_player_ids(), self.random_range(0, 5));
        let (id, key) = (ids[number as usize % ids.len()].clone(), ["a", "b", "c", "d", "e"][number as usize]);
        match self.random_range(0, 26) {
            0 => self.everyone().start_auto_tracking(),
            1 if number < 2 => self.everyone().stop_auto_tracking(),
            1 => self.everyone().complete_auto_tracking(),
            2 | 3 => self.courier().transfer_data("aé語😀".repeat(1 + 300 * number as usize), ids),
            4 => self.courier().cancel_data_transfer(),
            5 | 6 => self.states().set_state(number % 3),
            7 if number == 0 => self.session().stop_lobby_tracking(),
            7 => self.session().start_lobby_tracking(),
            8 => self.session().add_lobby_player(&id),
            9 => self.session().remove_lobby_player(&id),
            10 | 11 => self.session().start_session(ids),
            12 if number < 2 => self.session().stop_session(),
            12 => self.session().set_timer_duration(number * 2_000),
            13 => self.session().add_loading_participant(&id),
            14 => self.session().set_ready(number > 0),
            15 | 16 => self.session().add_completed_player(&id),
            17 => self.session().remove_game_player(&id),
            18..22 => {
                let value = self.some_value();
                self.memory().set(key, value);
            }
            22 if number == 0 => self.memory().clear(),
            22 => self.memory().remove(key),
            _ => self.report(),
        }
    }

    fn report(&mut self) {
        let (courier, states) = (self.peek(self.courier), self.peek(self.states));
        let numbers = [
            courier.last_data().len() as i32,
            courier.last_chunk_index(),
            courier.last_total_chunks(),
            states.current_state(),
            states.previous_state(),
        ];
        let session = self.peek(self.session);
        let lists = [
            session.last_added_lobby_player_ids(),
            session.last_removed_lobby_player_ids(),
            session.loading_player_ids(),
            session.completed_player_ids().to_vec(),
            session.last_removed_game_player_ids().to_vec(),
            session.last_completed_player_ids().to_vec(),
            session.last_ended_game_player_ids().to_vec(),
            session.last_ended_completed_player_ids().to_vec(),
        ];
        let status = session.player_status(&self.local_player_id());
        self.log_info(format!(
            "{numbers:?} {} {:?} {:?} {status:?}",
            lists.concat().join(","),
            session.current_state(),
            session.last_end_reason()
        ));
        let memory = self.peek(self.memory);
        for key in ["a", "c", "e"] {
            let kinds = [
                memory.get_bool(key) == Ok(true),
                memory.get_float(key).is_ok(),
                memory.get_double(key).is_ok(),
                memory.get_list(key).is_ok(),
                memory.get_dictionary(key).is_ok(),
                memory.is_player_restored(),
            ];
            let text = memory.get_string(key).unwrap_or_default();
            self.log_info(format!("{kinds:?} {text} {:?}", memory.get_int(key)));
        }
    }
}
