use crate::origin::Origin;
use crate::output;
use sanuki_source::Failure;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct New {
    /// The folder to make
    dir: PathBuf,
    /// Depend on the sanuki in this checkout
    #[arg(long, value_name = "CHECKOUT", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Depend on the sanuki in this git repository
    #[arg(long, value_name = "URL")]
    git: Option<String>,
}

impl New {
    pub fn run(self) -> Result<(), Failure> {
        let origin = match (self.git, &self.path) {
            (Some(url), _) => Origin::Git { url, commit: None },
            (None, Some(checkout)) => Origin::checkout(checkout)?,
            (None, None) => Origin::of_this_command()?,
        };
        let package = package_name(&self.dir);
        let files = [
            (
                "Cargo.toml",
                include_str!("../../template/Cargo.toml.in")
                    .replace("WORLD_PACKAGE", &package)
                    .replace("SANUKI_SOURCE", &origin.dependency().to_string()),
            ),
            ("world.toml", include_str!("../../template/world.toml.in").to_owned()),
            ("src/lib.rs", include_str!("../../template/lib.rs.in").to_owned()),
            (
                "tests/visitors.rs",
                include_str!("../../template/test.rs.in")
                    .replace("WORLD_CRATE", &package.replace('-', "_")),
            ),
            (".gitignore", "/target\n".to_owned()),
        ];
        let mut files: Vec<(PathBuf, String)> =
            files.into_iter().map(|(name, text)| (self.dir.join(name), text)).collect();
        files.retain(|(path, _)| !(path.ends_with(".gitignore") && path.exists()));
        if let Some((taken, _)) = files.iter().find(|(path, _)| path.exists()) {
            return Err(Failure::with_help(
                format!("{} exists already", taken.display()),
                "give a new or empty folder",
            ));
        }

        for (written, (path, text)) in files.iter().enumerate() {
            create(path, text).map_err(|error| {
                // They were made a moment ago; one that cannot be removed does no harm.
                files[..written].iter().for_each(|(path, _)| drop(fs::remove_file(path)));
                Failure::new(format!("cannot write {}: {error}", path.display()))
            })?;
        }
        let folder = self.dir.display();
        output::write(
            &format!(
                "Made the world `{package}` in {folder}, using {origin}\nIn that folder, try `cargo test`, `sanuki run` and `sanuki explore`.\n"
            ),
            None,
        )
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(text.as_bytes())
}

/// The folder's name, made fit for a package and for a `use`.
fn package_name(folder: &Path) -> String {
    const TAKEN: [&str; 8] =
        ["alloc", "core", "gen", "proc_macro", "sanuki", "std", "test", "visitors"];
    let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    let folder = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: Vec<&str> = folder
        .split(|char: char| !char.is_ascii_alphanumeric() && char != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let (name, as_crate) = (words.join("-"), words.join("_"));
    if name.is_empty() {
        "world".to_owned()
    } else if syn::parse_str::<syn::Ident>(&as_crate).is_err()
        || TAKEN.contains(&as_crate.as_str())
        || as_crate.starts_with("sanuki_")
    {
        format!("world-{name}")
    } else {
        name
    }
}
