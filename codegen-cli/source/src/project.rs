//! Cargo's view of a world: its package, and the crates that it is built from.

use crate::failure::Failure;
use cargo_metadata::{
    DependencyKind, Metadata, MetadataCommand, Package, PackageId, Target, TargetKind,
};
use cargo_platform::Cfg;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::{env, fs};

/// A package's position in cargo's metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrateId(usize);

/// A world, and the crates that it is built from.
pub struct Project {
    /// The world's folder, as the user gave it.
    pub folder: PathBuf,
    /// The world's own crate.
    pub world: CrateId,
    metadata: Metadata,
    ids: HashMap<PackageId, CrateId>,
    // Each of these costs a process, and few worlds need them.
    features: OnceCell<HashMap<(String, String), Vec<String>>>,
    platform: OnceCell<Vec<Cfg>>,
}

impl Project {
    /// Asks cargo about the world in a folder.
    pub fn open(folder: &Path) -> Result<Rc<Self>, Failure> {
        let manifest = folder.join("Cargo.toml");
        let Ok(canonical) = fs::canonicalize(&manifest) else {
            return Err(Failure::with_help(
                format!("there is no {}", manifest.display()),
                "give the folder of a world, or make one with `sanuki new`",
            ));
        };
        let mut command = MetadataCommand::new();
        command
            .current_dir(folder)
            .other_options(["--filter-platform", "host-tuple"].map(String::from));
        let metadata = command.exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anstream::eprint!("{stderr}");
                Failure::REPORTED
            }
            error => Failure::new(format!("cannot run cargo: {error}")),
        })?;

        let is_here = |package: &Package| {
            fs::canonicalize(&package.manifest_path).is_ok_and(|path| path == canonical)
        };
        let Some(world) = metadata
            .packages
            .iter()
            .position(|package| package.source.is_none() && is_here(package))
        else {
            return Err(Failure::with_help(
                format!("{} is a workspace, not a world", manifest.display()),
                "give the folder of one of its members",
            ));
        };
        let ids = metadata
            .packages
            .iter()
            .enumerate()
            .map(|(index, package)| (package.id.clone(), CrateId(index)))
            .collect();
        let project = Self {
            folder: folder.to_owned(),
            world: CrateId(world),
            metadata,
            ids,
            features: OnceCell::new(),
            platform: OnceCell::new(),
        };

        let name = &project.package(project.world).name;
        if project.library(project.world).is_none() {
            Err(Failure::with_help(
                format!("`{name}` has no library"),
                "a world's behaviours go in src/lib.rs",
            ))
        } else if !project.uses_sanuki(project.world) {
            Err(Failure::with_help(
                format!("`{name}` does not depend on sanuki"),
                "add `sanuki` under [dependencies] in its Cargo.toml",
            ))
        } else {
            Ok(Rc::new(project))
        }
    }

    /// A crate's manifest.
    pub fn package(&self, id: CrateId) -> &Package {
        &self.metadata.packages[id.0]
    }

    /// The crate with this id in cargo.
    pub fn crate_of(&self, package: &PackageId) -> Option<CrateId> {
        self.ids.get(package).copied()
    }

    /// A crate's library, if it has one.
    pub fn library(&self, id: CrateId) -> Option<&Target> {
        self.package(id).targets.iter().find(|target| {
            target.kind.iter().any(|kind| matches!(kind, TargetKind::Lib | TargetKind::RLib))
        })
    }

    /// Where cargo builds.
    pub fn target_folder(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    /// The libraries that a crate can name, by that name.
    pub fn dependencies(&self, id: CrateId) -> BTreeMap<&str, CrateId> {
        let package = self.package(id);
        let node = self
            .metadata
            .resolve
            .iter()
            .flat_map(|resolve| &resolve.nodes)
            .find(|node| node.id == package.id);
        node.into_iter()
            .flat_map(|node| &node.deps)
            .filter(|edge| edge.dep_kinds.iter().any(|kind| kind.kind == DependencyKind::Normal))
            .map(|edge| (edge.name.as_str(), self.ids[&edge.pkg]))
            .filter(|&(_, dependency)| self.library(dependency).is_some())
            .collect()
    }

    fn uses_sanuki(&self, id: CrateId) -> bool {
        self.dependencies(id)
            .into_values()
            .any(|dependency| self.package(dependency).name == "sanuki")
    }

    /// Whether a crate is one of sanuki's own.
    pub fn is_shipped(&self, id: CrateId) -> bool {
        const SHIPPED: [&str; 6] =
            ["sanuki", "sanuki-core", "sanuki-engine", "sanuki-kit", "sanuki-sim", "sanuki-tsmp"];
        SHIPPED.contains(&self.package(id).name.as_str())
    }

    /// The crates in the world's build that can declare classes, starting with its own.
    pub fn class_crates(&self) -> Vec<CrateId> {
        let mut reached = vec![self.world];
        let mut next = 0;
        while let Some(&id) = reached.get(next) {
            next += 1;
            for dependency in self.dependencies(id).into_values() {
                if !reached.contains(&dependency) {
                    reached.push(dependency);
                }
            }
        }
        reached.retain(|&id| {
            let name = self.package(id).name.as_str();
            matches!(name, "sanuki-engine" | "sanuki-kit" | "sanuki-tsmp")
                || (self.uses_sanuki(id) && self.is_built(id))
        });
        reached
    }

    /// The metadata has every optional dependency that any member of the workspace turns on.
    fn is_built(&self, id: CrateId) -> bool {
        let name = self.package(id).name.as_str();
        let mut mentions = self.metadata.packages.iter().flat_map(|package| &package.dependencies);
        !mentions.any(|mention| mention.optional && mention.name == name)
            || self.features(id).is_some()
    }

    /// A crate's features in a build of the world alone, which the metadata does not tell.
    pub fn features(&self, id: CrateId) -> Option<&[String]> {
        let features = self.features.get_or_init(|| {
            let mut tree = self.cargo("tree");
            tree.args([
                "--edges",
                "normal,no-proc-macro",
                "--prefix",
                "none",
                "--no-dedupe",
                "--format",
                "{f}|{p}",
            ]);
            let parse = |line: &str| {
                let (features, package) = line.split_once('|')?;
                let mut words = package.split(' ');
                let key =
                    (words.next()?.to_owned(), words.next()?.trim_start_matches('v').to_owned());
                Some((key, features.split(',').map(String::from).collect()))
            };
            stdout(tree).lines().filter_map(parse).collect()
        });
        let package = self.package(id);
        features.get(&(package.name.to_string(), package.version.to_string())).map(Vec::as_slice)
    }

    /// The options that rustc sets on this machine, such as `unix` and `debug_assertions`.
    pub fn platform(&self) -> &[Cfg] {
        self.platform.get_or_init(|| {
            let mut rustc = self.rustc();
            rustc.args(["--print", "cfg"]);
            stdout(rustc).lines().filter_map(|line| line.parse().ok()).collect()
        })
    }

    /// A cargo subcommand for the world's package.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = self.tool("CARGO", "cargo");
        cargo.args([subcommand, "--package", &self.package(self.world).id.repr]);
        cargo
    }

    /// The compiler that cargo would use.
    pub fn rustc(&self) -> Command {
        self.tool("RUSTC", "rustc")
    }

    /// Run in the world's folder, so that its toolchain file and cargo configuration apply.
    fn tool(&self, variable: &str, default: &str) -> Command {
        let mut command = Command::new(env::var_os(variable).unwrap_or_else(|| default.into()));
        command.current_dir(&self.folder);
        command
    }
}

/// These tools have just answered for the metadata. Should one fail now, it says why on stderr.
fn stdout(mut command: Command) -> String {
    let output = command.stderr(std::process::Stdio::inherit()).output();
    output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}
