//! The files around the scripts.

mod evidence;
mod setup;
mod stubs;
mod unity;

pub use evidence::Evidence;
pub(crate) use setup::callbacks;

use crate::Export;
use crate::print::{self, Naming, Script};
use serde_json::json;

/// The editor's own script, which only needs its namespace.
const APPLY_SETUP: [(&str, &str); 3] = [
    ("ApplySetup", include_str!("../../editor/ApplySetup.cs")),
    ("Settings", include_str!("../../editor/Settings.cs")),
    ("TableTypes", include_str!("../../editor/TableTypes.cs")),
];

/// What Cargo.toml says of a world.
pub struct Manifest {
    /// The package's name, which GUIDs and the namespace come from.
    pub name: String,
    /// Its version.
    pub version: String,
    /// What it is.
    pub description: Option<String>,
    /// Who wrote it, as `Name <address>`.
    pub author: Option<String>,
    /// The Unity assemblies that have the third-party types it declares.
    pub assemblies: Vec<String>,
}

/// An exported world.
pub struct Package {
    /// Its name in Unity.
    pub name: String,
    /// Its files, by path.
    pub files: Vec<File>,
}

/// One file of a package.
pub struct File {
    /// From the package's top, with `/` between folders.
    pub path: String,
    /// What is in it.
    pub text: String,
    /// Who writes it from now on.
    pub kind: FileKind,
}

/// Who writes a file after the first export.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// sanuki alone.
    Generated,
    /// Unity too. It is still right for as long as it has this GUID in it.
    Shared(String),
}

impl Manifest {
    fn namespace(&self) -> String {
        let name = print::upper(&self.name);
        format!("Sanuki.{name}{}", if print::NAMESPACES.contains(&&*name) { "World" } else { "" })
    }
}

impl Script {
    fn path(&self) -> String {
        format!("Runtime/{}{}", if self.is_builtin { "Builtins/" } else { "" }, self.name)
    }
}

impl Export<'_> {
    /// The whole package.
    pub fn package(&self, manifest: &Manifest) -> Package {
        let naming = Naming::new(&self.program, &self.module, &manifest.namespace());
        self.pack(manifest, &naming, &print::scripts(&naming))
    }

    fn pack(&self, manifest: &Manifest, naming: &Naming<'_, '_>, scripts: &[Script]) -> Package {
        let (namespace, title) = (manifest.namespace(), &manifest.name);
        let mut files = unity::Files::new(format!("sanuki.{}", title.to_lowercase()));
        for folder in ["Editor", "Runtime", "Runtime/Builtins"] {
            files.folder(folder);
        }
        for script in scripts {
            let guid = files.script(&script.path(), &script.identity, script.text.clone());
            if script.is_program {
                files.program(&script.path(), &script.identity, &guid);
            }
        }
        for (name, text) in APPLY_SETUP {
            let text = format!(
                "// {}. It is replaced at each export.\n\n{}",
                crate::MARK,
                text.replace("Sanuki.Template", &namespace)
            );
            files.script(&format!("Editor/{name}"), &format!("editor {name}"), text);
        }
        files.script("Editor/Tables", "editor Tables", setup::tables(naming, self.wiring, title));

        let foreign = setup::foreign_types(naming, self.wiring);
        let uses_tsmp = foreign.iter().any(|name| name.starts_with("K13A.TSMP."));
        // Without a definition, scripts under `Assets` see every assembly.
        if !manifest.assemblies.is_empty()
            || foreign.iter().all(|name| name.starts_with("K13A.TSMP."))
        {
            let others = manifest
                .assemblies
                .iter()
                .map(String::as_str)
                .chain(uses_tsmp.then_some("K13A.TSMP.Core"));
            files.assemblies(&namespace, &others.collect::<Vec<_>>());
        }

        let author = manifest.author.as_deref().unwrap_or_default().trim_end_matches('>');
        let (name, email) = author.split_once('<').unwrap_or((author, ""));
        let mut description = json!({
            "name": files.package,
            "displayName": title,
            "version": manifest.version,
            "description": manifest.description.as_deref().unwrap_or_default(),
            "author": { "name": name.trim(), "email": email },
            "url": "",
            "unity": "2022.3",
            "vpmDependencies": { "com.vrchat.worlds": ">=3.8.1" },
        });
        if uses_tsmp {
            description["vpmDependencies"]["com.kibalab.tsmp.core"] = json!(">=1.0.0");
        }
        files.json("package.json", "PackageManifestImporter", description);
        files.finish()
    }
}
