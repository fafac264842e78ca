//! `sanuki verify`. All but the first of these need the .NET SDK, and the folder of Udon's lists in `UDON_LISTS`.

use crate::{Outcome, Scratch, checkout, fixture, sanuki};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

static EXTERNS: LazyLock<PathBuf> = LazyLock::new(|| {
    let packed = Path::new(&env::var_os("UDON_LISTS").unwrap()).join("externs.txt.xz");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("externs.txt");
    fs::write(&path, Outcome::of(Command::new("xz").arg("-dc").arg(packed), checkout()).success()).unwrap();
    path
});

pub fn verify(folder: &Path, options: &[&str]) -> Outcome {
    sanuki(folder, &[&["verify", "--externs", EXTERNS.to_str().unwrap()], options].concat())
}
