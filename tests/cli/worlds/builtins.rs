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
