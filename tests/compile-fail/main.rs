//! Each case makes one mistake, is named for it, and must get exactly one message.

use std::fs;

#[rustversion::attr(not(stable(1.95)), ignore = "the snapshots have the wording of Rust 1.95")]
#[test]
fn misuse_is_a_compile_error() {
    trybuild::TestCases::new().compile_fail("compile-fail/cases/*.rs");
}

#[test]
fn one_mistake_gets_one_message() {
    let paths = fs::read_dir("compile-fail/cases").unwrap().map(|entry| entry.unwrap().path());
    let reports: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "stderr"))
        .collect();
    assert!(reports.len() >= 40);
    for report in reports {
        let text = fs::read_to_string(&report).unwrap();
        let messages = text
            .lines()
            .filter(|line| line.starts_with("error") || line.starts_with("warning"))
            .count();
        assert_eq!(messages, 1, "{}", report.display());
    }
}
