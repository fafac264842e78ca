use super::Folder;
use crate::bindings::{Bindings, Build, Changes};
use crate::harness::Harness;
use crate::output;
use crate::world::World;
use sanuki_source::Failure;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    folder: Folder,
    /// Also compare with an earlier build, given as the JSON of `sanuki gen bindings`
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        let old = self.against.as_deref().map(Build::load).transpose()?;
        let project = self.folder.open()?;
        let World { sources, wiring } = World::read(&project)?;
        // The exporter assumes code that compiles, and rustc explains the other kind better.
        Harness::build(&project, &sources.schema)?;
        sanuki_export::Export::new(&sources, &wiring)?;

        let classes = sources.schema.classes.iter().filter(|table| !table.is_shipped()).count();
        let name = &project.package(project.world).name;
        let slots = wiring.slots.len();
        output::write(
            &format!("{name} has no mistakes (classes: {classes}, pool slots: {slots})\n"),
            None,
        )?;
        let Some(old) = old else { return Ok(()) };
        judge(&Changes::between(&old, &Build::of(&Bindings::new(name, &sources, &wiring))))
    }
}

fn judge(Changes { conflicts, lost_names, warnings }: &Changes) -> Result<(), Failure> {
    let sections = [
        (
            conflicts,
            "It can join instances of the old build.",
            "It cannot join instances of the old build:",
        ),
        (
            lost_names,
            "It has every name that scenes rely on.",
            "Scenes that were set up for the old build lose something:",
        ),
        (
            warnings,
            "Every event and object of the old build has its match.",
            "While the builds share an instance:",
        ),
    ];
    let mut text = String::new();
    for (changes, if_none, heading) in sections {
        text += &format!("{}\n", if changes.is_empty() { if_none } else { heading });
        text.extend(changes.iter().map(|change| format!("  {change}\n")));
    }
    output::write(&text, None)?;
    (conflicts.is_empty() && lost_names.is_empty()).then_some(()).ok_or(Failure::REPORTED)
}
