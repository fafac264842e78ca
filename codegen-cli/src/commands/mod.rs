mod check;
mod generate;
mod new;
mod run;

pub use check::Check;
pub use generate::Gen;
pub use new::New;
pub use run::Run;

use crate::failure::Failure;
use crate::project::Project;
use std::path::PathBuf;

#[derive(clap::Args)]
struct Folder {
    /// The world's folder, which has its Cargo.toml and world.toml
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Folder {
    fn open(&self) -> Result<Project, Failure> {
        Project::open(&self.dir)
    }
}
