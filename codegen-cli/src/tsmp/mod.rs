//! `sanuki tsmp`: frames to and from pictures.

mod decode;
mod encode;
mod ffmpeg;
mod json;
mod still;

use indicatif::{ProgressBar, ProgressStyle};
use sanuki_source::Failure;
use std::path::Path;

#[derive(clap::Subcommand)]
pub enum Tsmp {
    /// Print the frames in PNG files, videos or a pipe, as one JSON object a line
    Decode(decode::Decode),
    /// Draw such lines as PNG files or as a video
    Encode(encode::Encode),
}

impl Tsmp {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Decode(command) => command.run(),
            Self::Encode(command) => command.run(),
        }
    }
}

fn is_pipe(path: &Path) -> bool {
    path == Path::new("-")
}

fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

fn cannot(verb: &str, path: &Path, error: impl std::fmt::Display) -> Failure {
    Failure::new(format!("cannot {verb} {}: {error}", path.display()))
}

/// It shows only on a terminal.
fn progress() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {pos} pictures, {per_sec}")
        .expect("a valid template");
    ProgressBar::new_spinner().with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}
