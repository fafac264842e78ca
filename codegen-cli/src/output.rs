//! Writes a command's result.

use sanuki_source::Failure;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

pub use sanuki_export::MARK;

/// Writes to `out` whole or not at all, or to stdout.
pub fn write(text: &str, out: Option<&Path>) -> Result<(), Failure> {
    let Some(path) = out else {
        return match io::stdout().lock().write_all(text.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::new(format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        };
    };
    let cannot_write =
        |error: io::Error| Failure::new(format!("cannot write {}: {error}", path.display()));
    let refuse = || {
        Failure::with_help(
            format!("{} exists, and sanuki did not generate it", path.display()),
            "choose another path, or remove it first",
        )
    };
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Err(refuse()),
        Ok(_) => match fs::read(path).map_err(cannot_write)? {
            old if old == text.as_bytes() => return Ok(()),
            old if old.is_empty() || is_generated(&old) => {}
            _ => return Err(refuse()),
        },
        Err(_) => {}
    }
    replace(path, text).map_err(cannot_write)
}

pub fn is_generated(contents: &[u8]) -> bool {
    String::from_utf8_lossy(contents).lines().take(3).any(|line| line.contains(MARK))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Through a symbolic link, the file to replace is the one that it points at.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // A file in a temporary folder gets the usual permissions, where a temporary file is private.
    let staging = tempfile::tempdir_in(folder)?;
    let staged = staging.path().join("output");
    fs::write(&staged, text)?;
    fs::rename(staged, &path)
}
