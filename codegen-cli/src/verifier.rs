//! Builds the C# half of `sanuki verify`, whose source is in `verifier/`, with the user's .NET SDK.

use include_dir::{Dir, DirEntry, include_dir};
use sanuki_source::Failure;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

static SOURCE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/verifier");

const OLDEST_SDK: u32 = 10;

pub struct Verifier {
    folder: PathBuf,
    version: String,
}

fn dotnet() -> Command {
    let mut command = Command::new("dotnet");
    command.envs(
        ["DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"]
            .map(|name| (name, "1")),
    );
    command.stdin(Stdio::null());
    command
}

fn hash(folder: &Dir<'_>, hasher: &mut impl Hasher) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => hash(inner, hasher),
            DirEntry::File(file) => (file.path(), file.contents()).hash(hasher),
        }
    }
}

impl Verifier {
    /// Looks for the SDK, and builds nothing yet.
    pub fn find(target: &Path) -> Result<Self, Failure> {
        let found =
            dotnet().arg("--version").output().ok().filter(|output| output.status.success());
        let version = found.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned());
        let is_new = |version: &String| {
            version.split('.').next().and_then(|major| major.parse().ok()) >= Some(OLDEST_SDK)
        };
        let Some(version) = version.clone().filter(is_new) else {
            let found = version
                .map_or("no `dotnet` with an SDK is on the PATH".to_owned(), |version| {
                    format!("`dotnet` is {version}")
                });
            return Err(Failure::with_help(
                format!(
                    "`sanuki verify` needs the .NET SDK, version {OLDEST_SDK} or later, and {found}"
                ),
                "install it from https://dot.net, or as conda-forge's `dotnet-sdk`",
            ));
        };
        let mut hasher = fnv::FnvHasher::default();
        version.hash(&mut hasher);
        hash(&SOURCE, &mut hasher);
        Ok(Self {
            folder: target.join("sanuki").join(format!(".verifier-{:016x}", hasher.finish())),
            version,
        })
    }

    /// The command that checks a folder of evidence. The first use builds the program.
    pub fn command(&self, evidence: &Path) -> Result<Command, Failure> {
        if !self.folder.exists() {
            self.build().map_err(|error| {
                Failure::new(format!(
                    "cannot build the verifier with .NET {}: {error}",
                    self.version
                ))
            })?;
        }
        let mut command = dotnet();
        command.arg(self.folder.join("verifier.dll")).arg(evidence);
        Ok(command)
    }

    fn build(&self) -> io::Result<()> {
        let parent = self.folder.parent().unwrap_or(&self.folder);
        let staging = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent))?;
        SOURCE.extract(staging.path())?;
        // These keep the settings of the folders above, and every package source, out of the build.
        fs::write(
            staging.path().join("nuget.config"),
            "<configuration><packageSources><clear /></packageSources></configuration>",
        )?;
        let alone = [
            "-p:ImportDirectoryBuildProps=false",
            "-p:ImportDirectoryBuildTargets=false",
            "--disable-build-servers",
        ];
        let output = dotnet()
            .args(["build", "--configuration", "Release", "--output", "built"])
            .args(alone)
            .current_dir(staging.path())
            .output()?;
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stdout)));
        }
        // Another run may have got there first.
        fs::rename(staging.path().join("built"), &self.folder)
            .or_else(|error| if self.folder.exists() { Ok(()) } else { Err(error) })
    }
}
