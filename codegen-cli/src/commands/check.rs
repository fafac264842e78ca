use super::Folder;
use crate::harness::Harness;
use crate::output;
use crate::world::World;
use sanuki_source::Failure;

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    folder: Folder,
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        let project = self.folder.open()?;
        let World { sources, wiring } = World::read(&project)?;
        // The exporter assumes code that compiles, and rustc explains the other kind better.
        Harness::build(&project, &sources.schema)?;
        sanuki_export::Export::new(&sources, &wiring)?;

        let classes = sources.schema.classes.iter().filter(|table| !table.is_shipped()).count();
        let name = &project.package(project.world).name;
        output::write(
            &format!(
                "{name} has no mistakes (classes: {classes}, pool slots: {})\n",
                wiring.slots.len()
            ),
            None,
        )
    }
}
