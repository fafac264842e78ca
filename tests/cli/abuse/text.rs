//! Quotes, markup and line breaks in every name and string.

use super::EXPORT;
use crate::Scratch;
use crate::verify::verify;

const ODD: &str =
    "\"'`\\ </script><b>&amp; */ /* {0} $(x) \u{2028}\u{85}\r\n\u{1b}[2J 鍵😀 INJECTED";

/// A path cannot have a control character.
fn odd_name() -> String {
    ODD.replace(|symbol: char| symbol.is_control() || symbol == '/', "")
}

fn world(name: &str) -> Scratch {
    let source = format!(
        "#[doc = {ODD:?}] #[behaviour] pub struct Sign {{
            #[doc = {ODD:?}] #[inspector] #[synced] title: String,
            #[inspector] label: Link<Text>,
            #[init({ODD:?}.to_string())] motto: String,
        }}
        #[methods] impl Sign {{
            pub const SHOWN: Event<Sign> = Event::new({ODD:?});
            #[doc = {ODD:?}] pub fn show(&mut self) {{
                assert!(self.title == self.motto, \"{{}}\", {ODD:?});
                self.label().set_text(format!({:?}, self.title.clone()));
                self.log_info(self.title.clone());
                self.emit(Self::SHOWN);
            }}
        }}",
        ODD.replace('{', "{{").replace('}', "}}") + "{}"
    );
    let quoted = |text: &str| serde_json::to_string(text).unwrap();
    let (text, path, callback) =
        (quoted(ODD), quoted(&odd_name()), quoted(&(odd_name() + ".show")));
    let objects = format!(
        "[objects.{path}]\nglobal = {text}\nSign = {{ title = {text}, label = {path} }}
        Text = {{ text = {text} }}\nButton = {{ on_click = {callback} }}"
    );
    let world = Scratch::world(name, &source, &objects);
    let about = format!("[package]\ndescription = {text}\nauthors = [{text}]");
    world.write("Cargo.toml", &world.read("Cargo.toml").replace("[package]", &about));
    world
}

#[test]
fn it_stays_text_in_every_output() {
    let world = world("odd-text");
    let printed =
        world.sanuki(&["run", "--bots", "--seconds", "9", "--report", "run.html"]).success();
    assert!(
        printed.contains("INJECTED") && !printed.contains(['\u{1b}', '\r', '\u{85}', '\u{2028}'])
    );
    let page = world.read("run.html");
    assert!(page.contains("INJECTED") && !page.contains("<b>&amp;"));

    assert_eq!(world.sanuki(&["gen", "bindings"]).json()["network_ids"][0]["object"], odd_name());
    for format in [&["gen", "shadows"][..], &["gen", "bindings", "--format", "rust"]] {
        syn::parse_file(&world.sanuki(format).success()).unwrap();
    }

    world.sanuki(&EXPORT).success();
    let package: serde_json::Value = serde_json::from_str(&world.read("out/package.json")).unwrap();
    assert_eq!(package["description"], ODD);
    // C# ends a line, and so a comment or a string, at each of these.
    for script in world.files("out").iter().filter(|file| file.ends_with(".cs")) {
        assert!(
            !world.read(&format!("out/{script}")).contains(['\r', '\u{85}', '\u{2028}']),
            "{script}"
        );
    }

    world.write("world.toml", &format!("[objects.A.{}]", serde_json::to_string(ODD).unwrap()));
    let error = world.sanuki(&["check"]).failure();
    assert!(error.contains("INJECTED") && !error.contains('\u{1b}'), "{error}");
}

#[test]
#[ignore = "needs the .NET SDK and UDON_LISTS"]
fn the_csharp_has_the_same_text() {
    let report =
        verify(world("odd-text-verified").path(), &["--runs", "1", "--seconds", "20", "--costs"])
            .success();
    assert!(report.contains("Sign._Show") && !report.contains("faults"), "{report}");
}
