use super::Folder;
use crate::world::{self, World};
use crate::{output, package};
use sanuki_source::Failure;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    folder: Folder,
    /// The package's own folder, under a Unity project's Assets or Packages
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
}

impl Export {
    pub fn run(self) -> Result<(), Failure> {
        let project = self.folder.open()?;
        let (world, manifest) = (World::read(&project)?, world::manifest(&project)?);
        let export =
            sanuki_export::Export::new(&world.sources, &world.wiring).map_err(|failure| {
                failure.with_note("this assumes that the world compiles; `sanuki check` finds out")
            })?;
        let package = export.package(&manifest);
        let package::Changes { written, removed } = package::write(&package, &self.out)?;
        if !package.files.iter().any(|file| file.path.ends_with(".asmdef")) {
            anstream::eprintln!(
                "note: the world uses third-party scripts, so the package works only under Assets; to use it under Packages, list their `assemblies` in [package.metadata.sanuki]"
            );
        }
        let (name, unchanged) = (&package.name, package.files.len() - written);
        let summary = format!(
            "{name} is in {} (written: {written}, unchanged: {unchanged}, removed: {removed})\n",
            self.out.display()
        );
        // Freeing a large world's trees takes a while, and the process is about to end.
        std::mem::forget(export);
        std::mem::forget(world);
        output::write(&summary, None)
    }
}
