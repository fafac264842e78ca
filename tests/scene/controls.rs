use crate::{NOTHING, Probe, heard, scene};
use sanuki::prelude::*;

const PANEL: &str = r#"
    [objects.A.Probe]
    [objects.B.Probe]
    [objects."Panel/Go".Button]
    on_click = ["B.poke", "A.poke"]
    [objects."Panel/Mute".Toggle]
    on_value_changed = "A.poke"
    [objects."Panel/Level".Slider]
    max_value = 10
    whole_numbers = true
    on_value_changed = "A.poke"
    [objects."Panel/Name".InputField]
    on_value_changed = "A.poke"
    on_end_edit = "B.poke"
    [objects."Panel/Address".UrlInputField]
    on_end_edit = "B.poke"
    [objects."Panel/Title".TextMeshProUGUI]
    text = "ようこそ""#;

#[test]
fn a_press_runs_its_callbacks_in_order_on_that_client_alone() {
    let (_, mut sim, [ann, bo]) = scene(PANEL);
    sim.press(bo, "Panel/Go").unwrap();
    sim.settle();
    assert_eq!(sim.logs(ann), NOTHING);
    assert_eq!(sim.logs(bo), ["B poked", "A poked"]);
}

#[test]
fn hidden_and_disabled_controls_refuse_and_run_nothing() {
    let (world, mut sim, [ann, bo]) = scene(PANEL);
    sim.call(ann, world.find::<GameObject>("Panel"), |panel| panel.set_active(false));
    let tries = [
        sim.press(ann, "Panel/Go"),
        sim.slide(ann, "Panel/Level", 1.0),
        sim.type_in(ann, "Panel/Name", "x"),
    ];
    assert_eq!(tries, [Err(Refusal::Hidden); 3]);
    assert_eq!(
        [ann, bo].map(|player| sim.text(player, "Panel/Title")),
        [None, Some("ようこそ".to_owned())]
    );

    sim.call(bo, world.only::<Button>(), |button| button.set_interactable(false));
    sim.call(bo, world.only::<Toggle>(), |toggle| toggle.set_enabled(false));
    sim.call(bo, world.find::<Probe>("A"), |probe| probe.set_disable_interactive(true));
    let tries = [sim.press(bo, "Panel/Go"), sim.press(bo, "Panel/Mute"), sim.interact(bo, "A")];
    assert_eq!(tries, [Err(Refusal::Disabled); 3]);
    assert_eq!(sim.log_lines(), []);
}

#[test]
fn a_toggle_notifies_on_any_change_unless_told_not_to() {
    let (world, mut sim, [ann, _]) = scene(PANEL);
    let toggle = world.only::<Toggle>();
    sim.press(ann, toggle).unwrap();
    assert!(sim.read(ann, toggle).is_on());
    sim.call(ann, toggle, |toggle| {
        toggle.set_is_on(true);
        toggle.set_is_on(false);
        toggle.set_is_on_without_notify(true);
    });
    assert_eq!(heard(&mut sim, ann), ["A poked"; 2]);
}

#[test]
fn a_slider_clamps_and_rounds() {
    let (world, mut sim, [ann, _]) = scene(PANEL);
    let slider = world.only::<Slider>();
    let values = [3.4, 2.6, 99.0, -1.0].map(|value| {
        sim.slide(ann, slider, value).unwrap();
        sim.read(ann, slider).value()
    });
    assert_eq!(values, [3.0, 3.0, 10.0, 0.0]);
    assert_eq!(heard(&mut sim, ann), ["A poked"; 3]);
}

#[test]
fn typing_changes_the_text_and_then_ends_the_edit() {
    let (world, mut sim, [ann, _]) = scene(PANEL);
    sim.type_in(ann, "Panel/Name", "Ann <3").unwrap();
    sim.type_in(ann, "Panel/Address", "https://example.com/a.mp4").unwrap();
    assert_eq!(heard(&mut sim, ann), ["A poked", "B poked", "B poked"]);
    assert_eq!(sim.read(ann, world.only::<InputField>()).text(), "Ann <3");
    assert_eq!(
        sim.read(ann, world.only::<UrlInputField>()).url().get(),
        "https://example.com/a.mp4"
    );
}

#[test]
#[should_panic(expected = "\"Panel/Title\" lacks a Button or a Toggle")]
fn pressing_what_is_no_control_is_a_mistake_in_the_test() {
    let (_, mut sim, [ann, _]) = scene(PANEL);
    _ = sim.press(ann, "Panel/Title");
}

#[test]
fn bots_use_everything_usable_and_nothing_else_until_stopped() {
    let extras =
        "\n[objects.Ball]\nPickup = {}\nProbe = {}\n[objects.Off]\nactive = false\nProbe = {}";
    let world = World::parse(&format!("{PANEL}{extras}")).unwrap();
    let mut sim = Sim::new(&world, 1);
    sim.start_bots();
    let ann = sim.join("Ann");
    sim.run_for(secs(300));
    sim.stop_bots();
    let used = sim.trace().iter().filter_map(|step| match &step.what {
        Happening::Acted { object, .. } => Some(object.trim_start_matches("Panel/")),
        _ => None,
    });
    let used = std::collections::BTreeSet::from_iter(used);
    assert_eq!(used, ["A", "Address", "B", "Ball", "Go", "Level", "Mute", "Name"].into());
    sim.take_logs();
    sim.run_for(secs(30));
    assert_eq!(heard(&mut sim, ann), NOTHING);
}
