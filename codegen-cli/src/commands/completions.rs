use crate::output;
use clap::CommandFactory;
use clap_complete::Shell;
use sanuki_source::Failure;

#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::Arguments::command(),
            "sanuki",
            &mut script,
        );
        output::write(&String::from_utf8_lossy(&script), None)
    }
}
