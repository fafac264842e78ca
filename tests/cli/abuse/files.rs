//! Files that are cut short, huge, deep, or small and multiplying.

use super::{DOOR, EXPORT};
use crate::{Scratch, fixture};
use std::fs;

fn method(body: &str) -> String {
    format!(
        "#[behaviour] pub struct A {{ n: i32 }} #[methods] impl A {{ pub fn go(&mut self) {{ {body} }} }}"
    )
}

/// Sixty lines, in each of which `#i` is the number of the line and `@` that of the one before.
fn chain(line: &str) -> String {
    (1..=60)
        .map(|n| line.replace("#i", &n.to_string()).replace('@', &(n - 1).to_string()))
        .collect()
}

fn with_source<'w>(world: &'w Scratch, source: &str) -> &'w Scratch {
    world.write("src/lib.rs", &format!("use sanuki::prelude::*;\n{source}"));
    world
}

#[test]
fn a_file_that_is_cut_short_is_refused_at_its_place_unless_what_is_left_is_sound() {
    let read = |file| fs::read_to_string(fixture("light-show").join(file)).unwrap();
    let world = Scratch::world("cut-short", "", "");
    for file in ["src/lib.rs", "world.toml"] {
        let (whole, mut refused) = (read(file), 0);
        ["src/lib.rs", "world.toml"].iter().for_each(|file| world.write(file, &read(file)));
        for end in (1..8).map(|eighth| whole.floor_char_boundary(whole.len() * eighth / 8)) {
            world.write(file, &whole[..end]);
            let outcome = world.capped(&["gen", "bindings"]);
            if outcome.status != 0 {
                outcome.refusal(" --> ");
                refused += 1;
            }
        }
        assert!(refused > 3, "{file}");
    }
}

#[test]
fn a_huge_source_file_is_refused() {
    Scratch::world("huge", &" ".repeat(17 << 20), "")
        .capped(&EXPORT)
        .refusal("over the limit of 16 MiB");
}

#[test]
fn rust_that_nests_without_brackets_is_refused() {
    const MANY: usize = 200_000;
    let world = Scratch::world("bracketless", "", "[objects.A.A]");
    for body in [
        format!("self.n = {}1;", "-".repeat(MANY)),
        format!("self.n = {}1;", "self.n + ".repeat(MANY)),
        format!("self.n = self.n{};", ".abs()".repeat(MANY)),
        format!("self.n = {}1;", "-#[a] ".repeat(MANY)),
        format!("{}{{}}", "if true {} else ".repeat(MANY)),
        format!("let _ = {}1;", "|a, b| ".repeat(MANY)),
        format!("let _: {}i32;", "Result<fn() -> i32, ".repeat(MANY)),
        format!("let _: {}i32;", "& ".repeat(MANY)),
        format!("let _ = {}1;", "&mut |a, b| ".repeat(MANY)),
        format!("let _ = {}1;", "|a: Vec<i32>, b| a > ".repeat(MANY)),
    ] {
        with_source(&world, &method(&body)).capped(&EXPORT).refusal("10000 tokens in a row");
    }
}

#[test]
fn rust_that_is_only_long_or_just_within_the_limits_is_exported() {
    let world = Scratch::world("lengthy", "", "[objects.A.A]");
    let arms: String =
        (0..4_000).map(|n| format!("{n} | -{} => {{ self.n = {n} }}", n + 1)).collect();
    for source in [
        method(&format!("self.n = {}self.n;", "-".repeat(9_900))),
        method(&format!("{}self.n = 1; {}", "if self.n > 0 { ".repeat(250), "}".repeat(250))),
        method(&format!("match self.n {{ {arms} _ => {{}} }}")),
        format!("const T: [u32; 6000] = [{}];{}", "1<<3|1<<4|1<<5,".repeat(6_000), method("")),
        method(&"if self.n < 5 { self.n += 1 }".repeat(4_000)),
        format!("{}{}", "/// A line.\n".repeat(20_000), method("")),
        format!(
            "const T: [i32; 40000] = [{}];{}",
            "1, 2,".repeat(20_000),
            method("self.n = T[self.n as usize];")
        ),
    ] {
        with_source(&world, &source).capped(&EXPORT).success();
    }
}

#[test]
fn a_few_lines_that_multiply_are_refused_or_worked_out() {
    let world = Scratch::world("multiplying", "", "[objects.A.A]");
    let pools = chain(
        "#[behaviour(pooled)] pub struct P#i { #[wire_pool] a: Link<P@>, #[wire_pool] b: Link<P@> }",
    );
    for (source, cause) in [
        (
            format!(
                "#[behaviour(pooled)] pub struct P0; {pools} #[behaviour] pub struct A {{ #[wire_pool] p: Link<P60> }}"
            ),
            "20000 pool slots",
        ),
        (
            format!(
                "type T0 = i32; {} #[behaviour] pub struct A {{ n: T60 }}",
                chain("type T#i = (T@, T@);")
            ),
            "10000 in all",
        ),
        (method(&format!("let x0 = 1; {}", chain("let x#i = (x@, x@);"))), "too many parts"),
        (
            format!(
                "fn f<T>(t: T, n: i32) {{ if n > 0 {{ f(Some(t), n - 1) }} }} {}",
                method("f(1, self.n);")
            ),
            "ever larger types",
        ),
    ] {
        with_source(&world, &source).capped(&EXPORT).refusal(cause);
    }

    let constants = format!("const C0: i64 = 1; {}", chain("const C#i: i64 = C@ + C@;"));
    with_source(
        &world,
        &format!("{constants} {}", method("self.n = (C60 as f64 / 1e15) as i32 * self.n;")),
    )
    .capped(&EXPORT)
    .success();

    assert!(world.read("out/Runtime/A.cs").contains(&((1_i64 << 60) / 10_i64.pow(15)).to_string()));

    let globs = chain(&format!("pub mod m#i {{ {} }}", chain("pub use super::m#i::*;")));
    with_source(&world, &format!("{globs} use m1::*; {}", method("self.n = 1;")))
        .capped(&EXPORT)
        .success();
}

#[test]
fn toml_that_is_deep_or_multiplies_is_refused() {
    const MANY: usize = 200_000;
    let world = Scratch::world("deep-toml", DOOR, "");
    for (text, cause) in [
        (format!("a = {}{}", "[".repeat(MANY), "]".repeat(MANY)), "recursion depth"),
        (format!("[objects{}]", ".a".repeat(MANY)), "recursion depth"),
        (format!("[objects.'{}b']", "a/".repeat(MANY)), "64 levels"),
        (format!("[objects.'{}b']", "a{0..1000}/".repeat(5)), "100000 objects"),
        ("[objects.'a{0..99999999999999999999}']".to_owned(), "100000 objects"),
        (
            format!(
                "[prefabs.P0.x]\n{}[objects.o]\nprefab = 'P40'",
                chain("[prefabs.P#i.'a{0..9}']\nprefab = 'P@'\n")
            ),
            "100000 objects",
        ),
        (format!("[objects.o.{}]", "A".repeat(MANY * 10)), "there is no class"),
    ] {
        world.write("world.toml", &text);
        world.capped(&EXPORT).refusal(cause);
    }
}

#[test]
fn a_damaged_or_newer_replay_or_bindings_file_is_refused() {
    let world = Scratch::world("damaged", DOOR, "[objects.Door.Door]");
    world.sanuki(&["check"]).success();
    let bindings = world.sanuki(&["gen", "bindings"]).success();
    let replay =
        "format = 1\nhostile = false\nseed = 0\nmoves = [{ player = 'Ann', does = 'join' }]\n";
    for (command, whole, newer) in [
        (
            ["check", "--against", "saved"],
            &*bindings,
            bindings.replace("\"format\": 1", "\"format\": 9"),
        ),
        (
            ["run", "--replay", "saved"],
            replay,
            replay.replace("format = 1", "format = 9\nnovelty = 1"),
        ),
    ] {
        world.write("saved", whole);
        world.capped(&command).success();
        world.write("saved", &newer);
        world.capped(&command).refusal("format 9");
        let deep = format!("{}{}", &whole[..whole.find('[').unwrap()], "[".repeat(200_000));
        for damaged in ["", &whole[..whole.len() - 5], "\0\0\0\0", &deep, &" ".repeat(17 << 20)] {
            world.write("saved", damaged);
            world.capped(&command).refusal("saved");
        }
    }
}
