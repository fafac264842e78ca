use crate::{Scratch, checkout, fixture, sanuki};
use std::fs;

#[test]
fn every_fixture_passes() {
    for entry in fs::read_dir(checkout().join("fixtures")).unwrap() {
        assert!(sanuki(&entry.unwrap().path(), &["check"]).success().contains("has no mistakes"));
    }
    assert_eq!(
        sanuki(&fixture("round-clock"), &["check"]).success(),
        "round-clock has no mistakes (classes: 1, pool slots: 1)\n"
    );
}

#[test]
fn attribute_and_wiring_mistakes_come_together_each_at_its_line() {
    let source = "#[behaviour(pooled)]
        pub struct Door { #[synced] uses: usize, #[wire_pool] twin: Link<Door> }
        #[methods]
        impl Door {
            #[network_callable(rate = 0)] pub fn open(&mut self) {}
            fn ts_start(&mut self) {}
            #[overrides] fn intract(&mut self) {}
        }";
    let report = Scratch::world("many-mistakes", source, "[objects.A.Door]\n\n[objects.B.Timmer]")
        .sanuki(&["check"])
        .failure();
    let expected = [
        ("pointer-sized integer", "src/lib.rs:3:43"),
        ("from 1 to 100", "src/lib.rs:6:39"),
        ("add `#[overrides]`", "src/lib.rs:7:16"),
        ("did you mean `interact`?", "src/lib.rs:8:29"),
        ("Door.twin -> Door", "src/lib.rs:3:63"),
        ("did you mean `Timer`?", "world.toml:3:12"),
    ];
    let errors: Vec<&str> = report.split("error: ").skip(1).collect();
    assert_eq!(errors.len(), expected.len(), "{report}");
    for (error, (message, place)) in errors.iter().zip(expected) {
        assert!(error.contains(message) && error.contains(place), "{error}");
    }
}

/// Reading the source finds every mistake in an attribute that rustc does, on the same line.
#[test]
fn it_agrees_with_the_macros() {
    let needs_types = [
        "call_",
        "field_",
        "hook_call",
        "init_wrong",
        "list_",
        "mutation",
        "override_wrong",
        "protected_call",
        "send_",
        "subscribe",
        "trans_rpc_send",
        "url_",
        "wrong_",
    ];
    let needs_expansion = ["callable_outside", "method_forwards"];
    let scratch = Scratch::world("agreement", "", "");
    let mut compared = 0;
    for entry in fs::read_dir(checkout().join("tests/compile-fail/cases")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.ends_with(".stderr")
            || needs_types.iter().chain(&needs_expansion).any(|prefix| name.starts_with(prefix))
        {
            continue;
        }
        scratch.write("src/lib.rs", &fs::read_to_string(&path).unwrap());
        let line = |report: &str| {
            report.split_once(".rs:").map(|(_, rest)| rest.split(':').next().unwrap().to_owned())
        };
        let report = scratch.sanuki(&["gen", "bindings"]).failure();
        assert_eq!(report.matches("error: ").count(), 1, "{name}: {report}");
        assert_eq!(
            line(&report),
            line(&fs::read_to_string(path.with_extension("stderr")).unwrap()),
            "{name}: {report}"
        );
        compared += 1;
    }
    assert!(compared > 50);
}

#[test]
fn a_type_error_is_left_to_rustc() {
    let source = "#[behaviour] pub struct Door; #[methods] impl Door { pub fn open(&mut self) { self.log_info(1); } }";
    assert!(
        Scratch::world("type-error", source, "")
            .sanuki(&["check"])
            .failure()
            .contains("mismatched types")
    );
}

#[test]
fn a_class_hidden_in_a_macro_is_not_missed() {
    let source = "macro_rules! class { ($name:ident) => { #[behaviour] pub struct $name; } } class!(Hidden);";
    let scratch = Scratch::world("hidden-class", source, "");
    for command in ["check", "run"] {
        assert!(
            scratch
                .sanuki(&[command])
                .failure()
                .contains("compiled, but not read: hidden_class::Hidden")
        );
    }
}

#[test]
fn files_that_cannot_be_read_are_named_with_the_cause() {
    let scratch = Scratch::world(
        "unreadable",
        "mod absent;\nmod broken;\n#[path = \"lib.rs\"] mod again;",
        "",
    );
    scratch.write("src/broken.rs", "\n\nstruct {");
    let report = scratch.sanuki(&["check"]).failure();
    assert!(
        report.contains("there is no absent.rs")
            && report.contains("src/broken.rs:3")
            && report.contains("is the file that contains it"),
        "{report}"
    );

    scratch.write("src/lib.rs", "");
    scratch.write("world.toml", &" ".repeat((16 << 20) + 1));
    assert!(scratch.sanuki(&["check"]).failure().contains("over the limit of 16 MiB"));
    fs::remove_file(scratch.path().join("world.toml")).unwrap();
    assert!(
        scratch.sanuki(&["check"]).failure().contains("a world lists its objects in a world.toml")
    );
}

#[test]
fn deeply_nested_source_is_refused() {
    let source = format!("const A: i32 = {}1{};", "(".repeat(100_000), ")".repeat(100_000));
    assert!(
        Scratch::world("deep", &source, "")
            .sanuki(&["check"])
            .failure()
            .contains("brackets nest over the limit")
    );
}

#[test]
fn a_class_cannot_extend_itself() {
    let source = "#[behaviour(extends = B)] pub struct A; #[behaviour(extends = A)] pub struct B;";
    assert!(
        Scratch::world("own-ancestor", source, "[objects.X.A]")
            .sanuki(&["check"])
            .failure()
            .contains("extends itself")
    );
}

#[test]
fn what_only_the_command_can_see_or_must_see_without_rustc_is_refused() {
    for (base, method, cause) in [
        (
            "Replica",
            "#[overrides] fn on_deserialization(&mut self) {}",
            "call `self.base().on_deserialization`",
        ),
        (
            "Behaviour",
            "pub fn go(&mut self) { self.send(Target::All, Self::go, ()); }",
            "not network callable",
        ),
    ] {
        let source = format!(
            "#[behaviour(extends = {base})] pub struct A; #[methods] impl A {{ {method} }}"
        );
        let world = Scratch::world("unseen", &source, "");
        // From inside the world.
        let error = sanuki(&world.path().join("src"), &["export", "--out", "out"]).failure();
        assert!(error.contains(cause) && error.contains("lib.rs:2"), "{error}");
    }
}
