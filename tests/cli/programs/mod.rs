//! Random programs must do in C# what they do in Rust.
//!
//! `PROGRAMS=0..10000` chooses the seeds. A failure leaves its world in cargo's folder for tests.

mod generator;

use crate::verify::verify;
use crate::{checkout, manifest};
use generator::Generator;
use std::path::Path;
use std::{env, fs};

const IN_ONE_WORLD: usize = 101;
/// Always played. This one has a loop whose item goes straight to an `out` parameter.
const RARE: [u64; 1] = [1917];

#[test]
#[ignore = "needs the .NET SDK and UDON_LISTS"]
fn random_programs_do_the_same_in_both_languages() {
    let seeds = env::var("PROGRAMS").unwrap_or("0..300".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let mut seeds: Vec<u64> = (first.parse().unwrap()..end.parse().unwrap()).collect();
    seeds.extend(RARE.into_iter().filter(|seed| !seeds.contains(seed)).collect::<Vec<_>>());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("programs-{first}"));
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest("programs", "[workspace]")).unwrap();
    fs::copy(checkout().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();

    for seeds in seeds.chunks(IN_ONE_WORLD) {
        let programs: String = seeds.iter().map(|&seed| Generator::program(seed)).collect();
        fs::write(folder.join("src/lib.rs"), include_str!("prelude.rs.in").to_owned() + &programs)
            .unwrap();
        fs::write(
            folder.join("world.toml"),
            seeds.iter().map(|seed| format!("[objects.P{seed}.P{seed}]\n")).collect::<String>(),
        )
        .unwrap();
        let report = verify(&folder, &["--runs", "1", "--seconds", "20", "--costs"]).success();
        assert!(!report.contains("cut short"), "{report}");
        assert!(
            seeds.iter().all(|seed| report.contains(&format!(" P{seed}.TsStart\n"))),
            "{report}"
        );
        println!("{seeds:?}\n{}", report.split("\n\n").next().unwrap());
    }
}
