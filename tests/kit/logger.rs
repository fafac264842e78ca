use sanuki::Level;
use sanuki::prelude::*;

#[behaviour]
struct Parent;

#[methods]
impl Parent {
    fn speak(&self) {
        self.log_info("i".to_string());
        self.log_warning("w".to_string());
        self.log_error("e".to_string());
    }
}

#[behaviour(extends = Parent)]
struct Child;

#[behaviour(extends = Timer)]
struct Egg;

/// Has a world behaviour, a builtin's subclass and the logger itself each speak.
fn lines(logger: &str) -> Vec<(Level, String)> {
    let world = World::parse(&format!(
        "[objects.A.Child]\n[objects.B.Egg]\n[objects.Log.Logger]\n{logger}"
    ))
    .unwrap();
    let mut sim = Sim::new(&world, 1);
    let ann = sim.join("Ann");
    sim.call(ann, world.only::<Parent>(), |parent| parent.speak());
    sim.call(ann, world.only::<Egg>(), |egg| {
        egg.log_info("i".to_string());
        egg.log_warning("w".to_string());
        egg.log_error("e".to_string());
    });
    sim.call(ann, world.only::<Logger>(), |logger| logger.warning("Tag", "w"));
    sim.take_logs().into_iter().map(|line| (line.level, line.text)).collect()
}

#[test]
fn a_line_has_the_prefix_if_there_is_one_and_the_most_derived_class() {
    assert_eq!(lines("")[0], (Level::Info, "[TsVRC] [Child] i".to_string()));
    let prefixed = lines("prefix = 'Arena'");
    assert_eq!(prefixed[2], (Level::Error, "[TsVRC] [Arena] [Child] e".to_string()));
    assert_eq!(prefixed[6], (Level::Warning, "[TsVRC] [Arena] [Tag] w".to_string()));
}

#[test]
fn six_switches_each_silence_one_kind_of_line() {
    let cases = [
        ("world_info", vec!["[Child] i"]),
        ("world_warnings", vec!["[Child] w", "[Tag] w"]),
        ("world_errors", vec!["[Child] e"]),
        ("internal_info", vec!["[Egg] i"]),
        ("internal_warnings", vec!["[Egg] w"]),
        ("internal_errors", vec!["[Egg] e"]),
    ];
    for (switch, expected) in cases {
        let left = lines(&format!("{switch} = false"));
        let silenced: Vec<String> = lines("")
            .into_iter()
            .filter(|line| !left.contains(line))
            .map(|(_, text)| text.replace("[TsVRC] ", ""))
            .collect();
        assert_eq!(silenced, expected);
    }
}

#[test]
fn without_a_root_a_line_is_neither_prefixed_nor_filtered() {
    let text = "[objects.A]\nconstruct = false\n[objects.A.Child]\n[objects.Log.Logger]\nprefix = 'Arena'\nworld_info = false";
    let world = World::parse(text).unwrap();
    let mut sim = Sim::new(&world, 1);
    let ann = sim.join("Ann");
    sim.call(ann, world.only::<Parent>(), |parent| parent.speak());
    assert_eq!(sim.logs(ann)[0], "[TsVRC] [Child] i");
}
