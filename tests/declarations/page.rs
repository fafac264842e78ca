//! Writes the manual's list of members.

use crate::engine::{Declared, Engine};
use sanuki_syntax::Form;

const HEAD: &str = "# Engine members

This page is generated from the declarations. [The engine](engine.md) explains it, and `cargo doc` has each signature. A *scripted*
member is recorded, and a test must [give its result](testing.md#scripted-results). Every behaviour has the members of
[`UdonBehaviour`](#udonbehaviour).
";

pub fn render(engine: &Engine) -> String {
    let mut page = HEAD.to_owned();
    for (name, declared) in &engine.types {
        page += &format!("\n## {name}\n\n`{}`.", declared.csharp_name);
        page.extend(
            declared
                .base
                .iter()
                .map(|base| format!(" Extends [`{base}`](#{}).", base.to_lowercase())),
        );
        let fields = declared.fields.iter().map(|(name, _)| name.clone()).collect();
        for (title, names) in [
            ("Settings", &declared.settings),
            ("Fields", &fields),
            ("Variants", &declared.variants),
        ] {
            if !names.is_empty() {
                page += &format!(" {title}: `{}`.", names.join("`, `"));
            }
        }
        page += "\n";
        let rows: String =
            engine.members.iter().filter(|member| member.owner == *name).map(row).collect();
        if !rows.is_empty() {
            page += &format!("\n| Rust | C# | In the simulator |\n|---|---|---|\n{rows}");
        }
    }
    page
}

fn row(Declared { sig, member, has_body, .. }: &Declared) -> String {
    let holder = member.static_of.as_deref().and_then(|path| path.rsplit('.').next());
    let csharp = match &member.form {
        Form::Method(name) | Form::Property(name) | Form::Event(name) => name.clone(),
        Form::Constructor => "new".to_owned(),
        Form::Conversion => "implicit operator".to_owned(),
        Form::Operator(symbol) => format!("operator {symbol}"),
    };
    let treatment = match (has_body, member.recorded, &sig.output) {
        _ if matches!(member.form, Form::Event(_)) => "raised",
        (true, false, _) => "modelled",
        (true, true, _) => "modelled and recorded",
        (false, _, syn::ReturnType::Default) => "recorded",
        (false, ..) => "scripted",
    };
    let holder = holder.map_or(String::new(), |holder| format!("{holder}."));
    let reenters = if member.reenters { "; can run behaviours" } else { "" };
    format!("| `{}` | `{holder}{csharp}` | {treatment}{reenters} |\n", sig.ident)
}
