//! A world as the CLI reads it, without compiling anything.

use sanuki_core::wiring::{self, Wiring};
use sanuki_core::{Diagnostic, Place, SourceFile};
use sanuki_export::Manifest;
use sanuki_source::Failure;
use sanuki_source::Project;
use sanuki_source::Sources;
use std::{path::PathBuf, rc::Rc};

pub struct World {
    pub sources: Sources,
    pub wiring: Wiring,
}

pub fn file_path(project: &Project) -> PathBuf {
    project.folder.join("world.toml")
}

/// Where the compiled world and the findings go.
pub fn work_folder(project: &Project) -> PathBuf {
    project.target_folder().join("sanuki").join(project.package(project.world).name.as_str())
}

impl World {
    /// Reads the classes and `world.toml`, and reports the mistakes in both together.
    pub fn read(project: &Rc<Project>) -> Result<Self, Failure> {
        let (sources, mut failure) = Sources::read(project)?;
        let path = file_path(project);
        let file = SourceFile::read(&path).map_err(|mistake| match path.exists() {
            true => mistake,
            false => {
                mistake.help("a world lists its objects in a world.toml beside its Cargo.toml")
            }
        });
        let resolved = file
            .as_ref()
            .map_err(|mistake| vec![mistake.clone()])
            .and_then(|file| wiring::resolve_file(&sources.schema, file));

        // The resolver sees only the classes that the world uses.
        let mut mistakes =
            wiring::check_classes(&sources.schema, sources.schema.iter().map(|(id, _)| id));
        let is_class_mistake = |mistake: &Diagnostic| matches!(mistake.place, Place::Field(..));
        let wiring = resolved.map_err(|mut found| {
            if !mistakes.is_empty() {
                found.retain(|mistake| !is_class_mistake(mistake));
            }
            mistakes.extend(found);
        });
        for mistake in mistakes {
            match mistake.place {
                Place::Field(class, field) => {
                    sources.report_at_field(&mut failure, mistake, class, field)
                }
                _ => failure.add(&mistake, file.as_ref().ok()),
            }
        }
        failure.into_result()?;
        Ok(Self { sources, wiring: wiring.map_err(|()| Failure::REPORTED)? })
    }
}

/// What the world's Cargo.toml says of its package.
pub fn manifest(project: &Project) -> Result<Manifest, Failure> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Settings {
        assemblies: Vec<String>,
    }
    let package = project.package(project.world);
    let settings: Option<Settings> = serde_json::from_value(package.metadata["sanuki"].clone())
        .map_err(|error| {
            Failure::new(format!("[package.metadata.sanuki] in {}: {error}", package.manifest_path))
        })?;
    Ok(Manifest {
        name: package.name.to_string(),
        version: package.version.to_string(),
        description: package.description.clone(),
        author: package.authors.first().cloned(),
        assemblies: settings.unwrap_or_default().assemblies,
    })
}
