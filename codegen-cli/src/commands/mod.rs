mod check;
mod completions;
mod explore;
mod export;
mod generate;
mod new;
mod run;
mod verify;

pub use check::Check;
pub use completions::Completions;
pub use explore::Explore;
pub use export::Export;
pub use generate::Gen;
pub use new::New;
pub use run::Run;
pub use verify::Verify;

use sanuki_source::Failure;
use sanuki_source::Project;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(clap::Args)]
struct Folder {
    /// The world's folder, which has its Cargo.toml and world.toml
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Folder {
    fn open(&self) -> Result<Rc<Project>, Failure> {
        // From inside a world, as cargo does.
        let mut above = (1..8).map(|levels| PathBuf::from_iter(vec![".."; levels]));
        let is_world = |folder: &PathBuf| folder.join("Cargo.toml").exists();
        match above.find(is_world) {
            Some(world) if self.dir == Path::new(".") && !is_world(&self.dir) => {
                Project::open(&world)
            }
            _ => Project::open(&self.dir),
        }
    }
}
