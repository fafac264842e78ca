//! Where a new world gets sanuki from. It must be the same sanuki as the command's.

use sanuki_source::Failure;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{self, Path};
use std::{env, fmt, fs};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// How cargo names its default registry, whichever mirror or protocol it used.
const DEFAULT_REGISTRY: &str = "registry+https://github.com/rust-lang/crates.io-index";

#[derive(Debug, PartialEq)]
pub enum Origin {
    /// The folder of the `sanuki` crate.
    Path(String),
    Git {
        url: String,
        commit: Option<String>,
    },
    /// With the address of its index, unless it is cargo's default.
    Registry(Option<String>),
}

impl Origin {
    pub fn checkout(checkout: &Path) -> Result<Self, Failure> {
        let runtime = path::absolute(checkout.join("runtime")).ok();
        let Some(runtime) = runtime.filter(|runtime| runtime.join("Cargo.toml").exists()) else {
            return Err(Failure::with_help(
                format!("{} is not a checkout of sanuki", checkout.display()),
                "say where sanuki is with `--path CHECKOUT` or `--git URL`",
            ));
        };
        let unfit = |path| Failure::new(format!("Cargo.toml cannot hold the path {path:?}"));
        runtime.into_os_string().into_string().map(Self::Path).map_err(unfit)
    }

    /// What `cargo install` has recorded beside this command, or else the checkout that it was built in.
    pub fn of_this_command() -> Result<Self, Failure> {
        let record = || {
            let program = fs::canonicalize(env::current_exe().ok()?).ok()?;
            fs::read_to_string(program.parent()?.parent()?.join(".crates.toml")).ok()
        };
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new("."));
        match record().and_then(|record| Self::recorded(&record)) {
            Some(origin) => Ok(origin),
            // cargo marks the copies that it keeps for itself, and may delete them.
            None if built_in.join(".cargo-ok").exists() => Err(Failure::with_help(
                "nothing beside this command says where it was installed from",
                "say where sanuki is with `--path CHECKOUT` or `--git URL`",
            )),
            None => Self::checkout(built_in),
        }
    }

    fn recorded(record: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Record {
            v1: BTreeMap<String, Vec<String>>,
        }
        let Record { v1: packages } = toml::from_str(record).ok()?;
        let start = format!("{} {VERSION} (", env!("CARGO_PKG_NAME"));
        let source = packages.keys().find_map(|id| id.strip_prefix(&start)?.strip_suffix(')'))?;
        match source.split_once('+')? {
            _ if source == DEFAULT_REGISTRY => Some(Self::Registry(None)),
            ("registry", index) => Some(Self::Registry(Some(index.to_owned()))),
            ("sparse", _) => Some(Self::Registry(Some(source.to_owned()))),
            ("git", place) => {
                let (url, commit) = place.rsplit_once('#')?;
                let url = url.split_once('?').map_or(url, |(url, _branch)| url);
                Some(Self::Git { url: url.to_owned(), commit: Some(commit.to_owned()) })
            }
            _ => None,
        }
    }

    /// The value of `sanuki` under `[dependencies]`.
    pub fn dependency(&self) -> toml::Value {
        let version = format!("={VERSION}");
        let keys = match self {
            Self::Path(path) => [("path", Some(path)), ("version", None)],
            Self::Git { url, commit } => [("git", Some(url)), ("rev", commit.as_ref())],
            Self::Registry(index) => {
                [("version", Some(&version)), ("registry-index", index.as_ref())]
            }
        };
        let entry =
            |(key, value): (&str, Option<&String>)| Some((key.to_owned(), value?.as_str().into()));
        toml::Value::Table(keys.into_iter().filter_map(entry).collect())
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => write!(f, "the sanuki at {path}"),
            Self::Git { url, commit: None } => write!(f, "the sanuki in the git repository {url}"),
            Self::Git { url, commit: Some(commit) } => {
                write!(f, "the sanuki at commit {commit:.8} of the git repository {url}")
            }
            Self::Registry(None) => write!(f, "sanuki {VERSION} from cargo's registry"),
            Self::Registry(Some(index)) => write!(f, "sanuki {VERSION} from the registry {index}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dependency(source: &str) -> Option<String> {
        let record = format!(
            "[v1]\n'other 1.0.0 (git+https://example.com/o#1)' = ['other']\n'sanuki-cli {VERSION} ({source})' = ['sanuki']"
        );
        Origin::recorded(&record).map(|origin| origin.dependency().to_string())
    }

    #[test]
    fn each_kind_of_install_gives_its_own_source() {
        assert_eq!(
            dependency(DEFAULT_REGISTRY).unwrap(),
            format!("{{ version = \"={VERSION}\" }}")
        );
        assert_eq!(
            dependency("git+https://example.com/s.git?branch=next#abc123").unwrap(),
            "{ git = \"https://example.com/s.git\", rev = \"abc123\" }"
        );
        let index = |source| dependency(source).unwrap().split('"').nth(1).unwrap().to_owned();
        assert_eq!(index("sparse+https://example.com/index/"), "sparse+https://example.com/index/");
        assert_eq!(index("registry+https://example.com/index"), "https://example.com/index");
        assert_eq!(dependency("path+file:///somewhere/codegen-cli"), None);
    }
}
