//! Writes an exported package into a folder that Unity and its user also write to.
//!
//! Every file is staged before any is moved into place, and a list of the files that sanuki may
//! remove is kept beside them. Unity ignores both, since their names start with a dot.

use crate::output::{MARK, is_generated};
use sanuki_export::{File, FileKind, Package};
use sanuki_source::Failure;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Component, Path};
use std::{fs, io};

const LIST: &str = ".sanuki-export.json";
const LOCK: &str = ".sanuki-export.lock";
const STAGING: &str = ".sanuki-staging";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize, PartialEq)]
struct List {
    format: u32,
    note: String,
    package: String,
    files: BTreeSet<String>,
}

pub struct Changes {
    pub written: usize,
    pub removed: usize,
}

fn cannot<'a>(what: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Failure + 'a {
    move |error| Failure::new(format!("cannot {what} {}: {error}", path.display()))
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        contents => contents.map(Some).map_err(cannot("read", path)),
    }
}

pub fn write(package: &Package, folder: &Path) -> Result<Changes, Failure> {
    check_place(folder)?;
    fs::create_dir_all(folder).map_err(cannot("create", folder))?;
    // Windows locks no file that is open only for appending.
    let lock = fs::File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(folder.join(LOCK))
        .map_err(cannot("write to", folder))?;
    lock.lock().map_err(cannot("lock", folder))?;

    let before = read_list(package, folder)?;
    let mut changed = Vec::new();
    for file in &package.files {
        if needs_writing(file, &folder.join(&file.path), before.contains(&file.path))? {
            changed.push(file);
        }
    }
    let files: BTreeSet<String> = package.files.iter().map(|file| file.path.clone()).collect();
    if changed.is_empty() && files == before {
        return Ok(Changes { written: 0, removed: 0 });
    }

    let (staging, unwritable) = (folder.join(STAGING), cannot("write to", folder));
    let list = |files: BTreeSet<String>| {
        let list =
            List { format: FORMAT, note: MARK.to_owned(), package: package.name.clone(), files };
        fs::write(staging.join(LIST), serde_json::to_string_pretty(&list)? + "\n")?;
        fs::rename(staging.join(LIST), folder.join(LIST))
    };
    let replace = || {
        fs::create_dir_all(&staging)?;
        changed.iter().enumerate().try_for_each(|(number, file)| {
            fs::write(staging.join(number.to_string()), &file.text)
        })?;
        // Should this stop halfway, the next export still knows every file.
        list(&before | &files)?;
        // First, since a name may have changed only in its case.
        let removed = remove_stale(&(&before - &files), folder)?;
        let folders: BTreeSet<_> =
            changed.iter().filter_map(|file| Path::new(&file.path).parent()).collect();
        folders.into_iter().try_for_each(|inner| fs::create_dir_all(folder.join(inner)))?;
        changed.iter().enumerate().try_for_each(|(number, file)| {
            fs::rename(staging.join(number.to_string()), folder.join(&file.path))
        })?;
        list(files.clone()).map(|()| removed)
    };
    let removed = replace();
    let cleared = fs::remove_dir_all(&staging);
    Ok(Changes {
        written: changed.len(),
        removed: removed.and_then(|removed| cleared.map(|()| removed)).map_err(unwritable)?,
    })
}

/// It is easy to name the folder that the package's own should be in.
fn check_place(folder: &Path) -> Result<(), Failure> {
    let signs = ["Cargo.toml", "manifest.json", "ProjectSettings"];
    let what = match signs.iter().find(|sign| folder.join(sign).exists()) {
        _ if folder.is_file() => "is a file".to_owned(),
        _ if folder.ends_with("Assets") => "is for all of a project's assets".to_owned(),
        Some(sign) if !folder.join(LIST).exists() => format!("has a {sign} in it"),
        _ => return Ok(()),
    };
    Err(Failure::with_help(
        format!("{} {what}", folder.display()),
        "give the package a folder of its own, such as MyProject/Packages/my-world",
    ))
}

/// The files of the last export to this folder.
fn read_list(package: &Package, folder: &Path) -> Result<BTreeSet<String>, Failure> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let path = folder.join(LIST);
    let Some(bytes) = read(&path)? else { return Ok(BTreeSet::new()) };
    let damaged = |cause: &dyn std::fmt::Display| {
        Failure::with_help(
            format!("{} is damaged: {cause}", path.display()),
            "restore it, or export to an empty folder",
        )
    };
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let Version { format } = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
    if format > FORMAT {
        return Err(Failure::with_help(
            format!(
                "{} was exported in format {format}, and this sanuki knows {FORMAT}",
                folder.display()
            ),
            "update sanuki",
        ));
    }
    let list: List = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
    if list.package != package.name {
        return Err(Failure::with_help(
            format!("{} has the package `{}` in it", folder.display(), list.package),
            "give each world a folder of its own",
        ));
    }
    match list
        .files
        .iter()
        .find(|file| !Path::new(file).components().all(|part| matches!(part, Component::Normal(_))))
    {
        Some(file) => Err(damaged(&format_args!("{file:?} is outside the package"))),
        None => Ok(list.files),
    }
}

fn needs_writing(file: &File, path: &Path, is_listed: bool) -> Result<bool, Failure> {
    let Some(present) = read(path)? else { return Ok(true) };
    let text = String::from_utf8_lossy(&present);
    match &file.kind {
        // Git may have changed the line endings.
        FileKind::Generated
            if text.trim_start_matches('\u{feff}').lines().eq(file.text.lines()) =>
        {
            Ok(false)
        }
        FileKind::Generated if is_generated(&present) => Ok(true),
        FileKind::Shared(guid) if text.contains(guid) => Ok(false),
        FileKind::Shared(_) if is_listed => Ok(true),
        _ => Err(Failure::with_help(
            format!("{} exists, and sanuki did not generate it", path.display()),
            "export to a folder of the package's own, or remove that file first",
        )),
    }
}

/// A script that has lost sanuki's mark is the user's now, and so is what goes with it.
fn remove_stale(stale: &BTreeSet<String>, folder: &Path) -> io::Result<usize> {
    let mut removed = 0;
    for file in stale {
        let script = folder.join(file.trim_end_matches(".meta")).with_extension("cs");
        let is_adopted = fs::read(script).is_ok_and(|contents| !is_generated(&contents));
        if !is_adopted && folder.join(file).is_file() {
            fs::remove_file(folder.join(file))?;
            removed += 1;
        }
    }
    Ok(removed)
}
