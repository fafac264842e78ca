//! The report, in a browser.

use crate::{finding, presses};
use sanuki::prelude::*;
use serde_json::Value;
use std::process::Command;

/// Opens a page, presses keys, and gives what it shows at first and after each.
fn browse(page: &str, keys: &[&str]) -> Vec<Value> {
    let probe = format!(
        r##"<script type="module">
            const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
            const look = () => ({{
                title: document.title, selected: texts("#selected")[0], differs: texts(".differs"),
                traffic: texts("#traffic tr"), images: texts("img").length,
                isDrawn: timeline.getContext("2d").getImageData(100, 25, 600, 40).data.some((byte) => byte > 0),
            }});
            const looks = [look(), ...{keys:?}.map((key) => (dispatchEvent(new KeyboardEvent("keydown", {{ key }})), look()))];
            document.documentElement.textContent = encodeURIComponent(JSON.stringify(looks));
        </script>"##
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    std::fs::write(&path, page.to_owned() + &probe).unwrap();
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--window-size=1200,800", "--dump-dom"])
        .args(["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"])
        .arg(format!("--user-data-dir={}", folder.path().display()))
        .arg(path)
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let encoded = &dom[dom.find("%5B").expect("the probe ran")..dom.rfind("</html>").unwrap()];
    serde_json::from_slice(&percent_encoding::percent_decode_str(encoded).collect::<Vec<u8>>())
        .unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn keys_walk_through_a_finding_and_differences_are_marked() {
    let looks =
        browse(&finding(presses()).report, &["Home", "ArrowRight", "a", "ArrowRight", "End", "c"]);
    let selected = |after: usize| looks[after]["selected"].as_str().unwrap();
    assert_eq!(looks[0]["title"], "\"all presses count\" does not hold at rest");
    assert!(selected(1).contains("step 1 of") && selected(1).ends_with("Ann was admitted"));
    assert!(selected(2).contains("step 2 of") && selected(5) == selected(0));
    assert!(selected(3).contains("used \"Tally\""), "{looks:#?}");
    assert_eq!(looks[1]["differs"], serde_json::json!([]));
    assert!(looks[4]["differs"].to_string().contains("Tally.count"), "{looks:#?}");
    assert!(looks.iter().all(|look| look["isDrawn"] == true));
}

const MARKUP: &str = "</script><img src=x onerror=\"document.title='run'\"><!-- &amp; \u{2028}";

#[behaviour]
pub struct Crowd {
    #[synced]
    motto: String,
}

#[methods]
impl Crowd {
    #[overrides]
    fn interact(&mut self) {
        self.send(Target::All, Self::cheer, (MARKUP.to_string(),));
    }

    #[network_callable]
    pub fn cheer(&mut self, words: String) {
        self.motto = words;
    }
}

#[test]
#[ignore = "needs Chromium"]
fn eighty_players_and_a_hundred_thousand_steps_open_and_their_text_stays_text() {
    let mut sim = Sim::with(&World::of::<Crowd>().unwrap(), Options::seed(1).detailed());
    (0..80).for_each(|number| _ = sim.admit(&format!("{MARKUP}{number}")));
    sim.start_bots();
    assert!(sim.run_until(secs(600), |sim| sim.trace().len() >= 100_000));
    let page = sim.report(MARKUP);
    std::fs::write(std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("crowd.html"), &page)
        .unwrap();

    let looks = browse(&page, &["End", "+", "ArrowUp"]);
    assert!(looks.iter().all(|look| look["images"] == 0 && look["isDrawn"] == true));
    assert_eq!(looks[1]["title"], MARKUP.trim_end_matches(' '));
    let selected = looks[1]["selected"].as_str().unwrap();
    assert!(selected.contains(&format!("of {}: {MARKUP}", sim.trace().len())), "{selected}");
    assert!(looks[1]["traffic"][1].as_str().unwrap().starts_with("Crowd: cheer"));
}
