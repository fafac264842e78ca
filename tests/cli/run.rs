use crate::{Scratch, fixture, manifest, sanuki};

#[test]
fn the_round_ends_on_three_clients_and_the_output_depends_on_the_seed_alone() {
    let play = |arguments: &[&str]| sanuki(&fixture("round-clock"), arguments).success();
    let output = play(&["run"]);
    let mut finishers: Vec<&str> = output
        .lines()
        .filter(|line| line.ends_with("Round timer finished."))
        .map(|line| line.split_whitespace().nth(1).unwrap())
        .collect();
    finishers.sort_unstable();
    assert_eq!(finishers, ["Ann", "Bo", "Cy"]);
    assert!(output.contains("snapshots sent"));
    assert_eq!(play(&["run", "--seed", "1"]), output);
    assert_ne!(play(&["run", "--seed", "2"]), output);
    assert_eq!(play(&["run", "--players", "80"]).matches("finished").count(), 80);
    assert_eq!(play(&["run", "--seconds", "30"]).matches("finished").count(), 0);
    // A third of a second, between joins, is no whole number of microseconds.
    assert!(play(&["run", "--seconds", "2"]).contains("Traffic over 2 s"));
}

#[test]
fn bots_play_a_world_that_is_otherwise_idle() {
    let events_sent = |arguments: &[&str]| -> u32 {
        let output = sanuki(&fixture("four-in-a-row"), arguments).success();
        let rows = output.lines().rev().take(3);
        rows.map(|row| row.split_whitespace().nth(1).unwrap().parse::<u32>().unwrap()).sum()
    };
    assert_eq!(events_sent(&["run"]), 0);
    assert!(events_sent(&["run", "--bots"]) > 10);
}

const TROUBLE: &str = r#"
    #[behaviour]
    pub struct Trouble { #[inspector] kind: String, #[init(u8::MAX)] count: u8 }

    fn recurse(level: u64) -> u64 { if level == u64::MAX { 0 } else { recurse(level + 1) + 1 } }

    #[methods]
    impl Trouble {
        #[overrides]
        fn ts_start(&mut self) {
            self.log_warning("two\nlines \u{1b}[31m".to_string());
            match self.kind.clone().as_str() {
                "overflow" => self.count += 1,
                "recursion" => self.count = recurse(0) as u8,
                "loop" => loop { std::hint::spin_loop() },
                _ => {}
            }
        }
    }"#;

fn trouble(kind: &str) -> Scratch {
    Scratch::world(
        &format!("trouble-{kind}"),
        TROUBLE,
        &format!("[objects.A.Trouble]\nkind = '{kind}'"),
    )
}

#[test]
fn a_log_line_stays_one_line() {
    let output = trouble("none").sanuki(&["run", "--players", "1"]).success();
    assert!(
        output
            .lines()
            .next()
            .unwrap()
            .ends_with(r"Ann  warning: [TsVRC] [Trouble] two\nlines \u{1b}[31m"),
        "{output}"
    );
}

#[test]
fn overflow_is_a_fault_whatever_the_worlds_profile_says() {
    let scratch = trouble("overflow");
    let profile = "[workspace]\n[profile.dev]\npanic = 'abort'\noverflow-checks = false\n[profile.dev.package.trouble-overflow]\noverflow-checks = false";
    scratch.write("Cargo.toml", &manifest("trouble-overflow", profile));
    let report = scratch.sanuki(&["run", "--seed", "7"]).failure();
    for expected in [
        "of seed 7",
        "Trouble on \"A\" halted: attempt to add with overflow",
        "src/lib.rs:14",
        "in Trouble::ts_start",
    ] {
        assert!(report.contains(expected), "{report}");
    }
}

#[test]
fn a_recursive_free_function_is_reported() {
    assert!(
        trouble("recursion")
            .sanuki(&["run", "--seed", "7"])
            .failure()
            .contains("the world crashed")
    );
}

#[test]
fn a_bare_loop_is_reported_with_its_seed() {
    assert!(
        trouble("loop")
            .sanuki(&["run", "--seed", "7"])
            .failure()
            .contains("(seed 7); is a loop endless?")
    );
}
