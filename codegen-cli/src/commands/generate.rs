use super::Folder;
use crate::bindings::Bindings;
use crate::output::{self, MARK};
use crate::world::World;
use sanuki_schema::{ClassId, Kind, Schema};
use sanuki_source::Failure;
use sanuki_source::Sources;
use sanuki_syntax::Errors;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Gen {
    /// The shadow types and dispatch tables, as Rust
    Shadows(Common),
    /// Pool slots, start order, network ids, synced fields and network callables
    Bindings {
        #[command(flatten)]
        common: Common,
        /// How to print them
        #[arg(long, value_enum, default_value = "json")]
        format: Format,
    },
}

#[derive(clap::Args)]
pub struct Common {
    #[command(flatten)]
    folder: Folder,
    /// Write to this file, not to stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Json,
    Rust,
    Text,
}

impl Gen {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Shadows(Common { folder, out }) => {
                let (sources, failure) = Sources::read(&folder.open()?)?;
                failure.into_result()?;
                output::write(&shadows(&sources)?, out.as_deref())
            }
            Self::Bindings { common: Common { folder, out }, format } => {
                let project = folder.open()?;
                let (world, name) = (World::read(&project)?, &project.package(project.world).name);
                let bindings = Bindings::new(name, &world.sources, &world.wiring);
                let text = match format {
                    Format::Json => bindings.to_json(),
                    Format::Rust => bindings.to_rust(),
                    Format::Text => bindings.to_text(),
                };
                // Freeing a large world's syntax trees takes a while, and the process is about to end.
                let written = output::write(&text, out.as_deref());
                std::mem::forget(world);
                written
            }
        }
    }
}

fn shadows(sources: &Sources) -> Result<String, Failure> {
    let mut text = format!(
        "// {MARK}: what its macros make of each class. This is for reading; the macros need no copy.\n"
    );
    for id in shown(&sources.schema) {
        let (declared, path) = (sources.declaration(id), sources.schema[id].path());
        let mut errors = Errors::default();
        let mut tokens = sanuki_expand::expand_class(&declared.class);
        if let Some((methods, _)) = &declared.methods {
            tokens.extend(sanuki_expand::expand_methods(
                methods,
                &declared.class.outline(),
                &mut errors,
            ));
        }
        let file = errors.take(syn::parse2(tokens));
        match (file, errors.into_iter().next()) {
            (Some(file), None) => {
                text += &format!("\n// {path}\n\n{}", prettyplease::unparse(&file))
            }
            (_, error) => {
                return Err(Failure::new(format!(
                    "cannot expand `{path}`: {}",
                    error.map(|error| error.to_string()).unwrap_or_default()
                )));
            }
        }
    }
    Ok(text)
}

/// The world's own classes, then the pooled builtins that they extend or link to.
fn shown(schema: &Schema) -> Vec<ClassId> {
    let mut own: Vec<ClassId> =
        schema.iter().filter(|(_, table)| !table.is_shipped()).map(|(id, _)| id).collect();
    own.sort_by_key(|&id| (&schema[id].module, &schema[id].name));
    let linked = |id: ClassId| {
        schema[id].fields.iter().filter_map(|field| match field.ty.kind {
            Kind::Link(class) | Kind::OptionalLink(class) => Some(class),
            _ => None,
        })
    };
    let mut builtins: Vec<ClassId> =
        own.iter().flat_map(|&id| linked(id).chain(schema[id].base)).collect();
    builtins.retain(|&id| schema[id].is_shipped() && schema[id].pooled);
    builtins.sort_by_key(|&id| &schema[id].name);
    builtins.dedup();
    own.into_iter().chain(builtins).collect()
}
