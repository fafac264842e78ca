//! Whether a build can take the place of an earlier one, going by their bindings.

use super::{Bindings, FORMAT};
use sanuki_core::SourceFile;
use sanuki_source::Failure;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

/// The parts of the bindings that are compared.
#[derive(Deserialize)]
pub struct Build {
    package: String,
    classes: Vec<Class>,
    network_ids: Vec<Object>,
}

#[derive(Deserialize)]
struct Class {
    name: String,
    module: String,
    sync: String,
    synced: Vec<Field>,
    network_callables: Vec<Callable>,
    inspector: Vec<Field>,
    handlers: Vec<String>,
}

#[derive(Deserialize)]
struct Field {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    variants: Option<Vec<String>>,
    length: Option<String>,
}

/// Whether the old names are still in their places. One may be renamed, but not moved.
fn keeps_places<'n>(old: &[&'n str], new: &[&'n str]) -> bool {
    old.len() <= new.len()
        && old
            .iter()
            .zip(new)
            .all(|(was, now)| was == now || !(old.contains(now) || new.contains(was)))
}

fn names<T>(items: &[T], name: fn(&T) -> &str) -> Vec<&str> {
    items.iter().map(name).collect()
}

impl Field {
    fn holds_like(&self, old: &Self) -> bool {
        let is_one = |field: &Self| !field.ty.contains(['<', '[']);
        self.length == old.length
            && match (&old.variants, &self.variants) {
                (Some(was), Some(now)) => {
                    is_one(old) == is_one(self)
                        && keeps_places(&names(was, String::as_str), &names(now, String::as_str))
                }
                _ => self.ty == old.ty,
            }
    }

    fn spell(&self) -> String {
        let ty = self
            .length
            .as_ref()
            .map_or(self.ty.clone(), |length| self.ty.replace("_]", &format!("{length}]")));
        self.variants
            .as_ref()
            .map_or(ty.clone(), |variants| format!("{ty} of {}", variants.join(" | ")))
    }
}

#[derive(Deserialize)]
struct Callable {
    name: String,
    rate: u8,
    params: Vec<String>,
}

#[derive(Deserialize)]
struct Object {
    object: String,
    id: u32,
    classes: Vec<String>,
}

/// What has changed, by what it costs.
#[derive(Default)]
pub struct Changes {
    /// The new build cannot join an instance of the old one, or would garble it.
    pub conflicts: Vec<String>,
    /// A scene that was set up for the old one loses something.
    pub lost_names: Vec<String>,
    /// They can share an instance, but not everything gets through.
    pub warnings: Vec<String>,
}

impl Build {
    pub fn load(path: &Path) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let file = SourceFile::read(path)?;
        let unreadable = |error: serde_json::Error| {
            let help = "give a file that `sanuki gen bindings --out FILE` wrote";
            Failure::with_help(format!("{} is no bindings file: {error}", file.name), help)
        };
        match serde_json::from_str(&file.text).map_err(unreadable)? {
            Version { format: FORMAT } => serde_json::from_str(&file.text).map_err(unreadable),
            Version { format } => Err(Failure::with_help(
                format!("{} is in format {format}, and this sanuki knows {FORMAT}", file.name),
                "update sanuki",
            )),
        }
    }

    pub fn of(bindings: &Bindings<'_>) -> Self {
        serde_json::from_str(&bindings.to_json()).expect("the bindings have these parts")
    }

    /// By path, and by name too where that tells them apart.
    fn classes(&self) -> BTreeMap<String, &Class> {
        let by_path = self.classes.iter().map(|class| (class.path(), class));
        let mut by_name = BTreeMap::new();
        for class in &self.classes {
            by_name
                .entry(class.name.clone())
                .and_modify(|only| *only = None)
                .or_insert(Some(class));
        }
        by_path.chain(by_name.into_iter().filter_map(|(name, only)| Some((name, only?)))).collect()
    }
}

impl Class {
    fn path(&self) -> String {
        format!("{}::{}", self.module, self.name)
    }

    fn spell_synced(&self) -> String {
        let fields = self.synced.iter().map(|field| format!("{}: {}", field.name, field.spell()));
        format!("{{ {} }}", fields.collect::<Vec<_>>().join(", "))
    }

    fn syncs_like(&self, old: &Self) -> bool {
        let [was, now] = [old, self].map(|class| names(&class.synced, |field| &field.name));
        was.len() == now.len()
            && keeps_places(&was, &now)
            && self.synced.iter().zip(&old.synced).all(|(new, old)| new.holds_like(old))
    }
}

impl Changes {
    pub fn between(old: &Build, new: &Build) -> Self {
        let (mut changes, classes) = (Self::default(), [old.classes(), new.classes()]);
        changes.compare_objects(old, new, &classes);
        if old.package != new.package {
            changes.lost_names.push(format!(
                "the package `{}` is now `{}`, which gives every script another GUID",
                old.package, new.package
            ));
        }
        for class in &old.classes {
            let by_name = classes[0].get(&class.name).and(classes[1].get(&class.name));
            match classes[1].get(&class.path()).or(by_name) {
                Some(now) => changes.compare_classes(class, now),
                // A builtin is exported whether or not the world uses it.
                None if class.module.starts_with("sanuki_") => {}
                None => changes.lost_names.push(format!("the class `{}` has gone", class.name)),
            }
        }
        changes
    }

    fn compare_objects(
        &mut self,
        old: &Build,
        new: &Build,
        classes: &[BTreeMap<String, &Class>; 2],
    ) {
        let by_id: BTreeMap<u32, &Object> =
            new.network_ids.iter().map(|now| (now.id, now)).collect();
        let by_path: BTreeMap<&str, u32> =
            new.network_ids.iter().map(|now| (&*now.object, now.id)).collect();
        for was @ Object { object: path, id, .. } in &old.network_ids {
            if let Some(now) = by_path.get(&**path).filter(|&now| now != id) {
                self.conflicts.push(format!("the network id of {path:?} was {id}, and is {now}"));
                continue;
            }
            let Some(now) = by_id.get(id) else {
                self.warnings.push(format!(
                    "{path:?} has gone, so what the old build sends about it is lost"
                ));
                continue;
            };
            let [before, after] = [was, now].map(|object| names(&object.classes, String::as_str));
            if before.len() != after.len() || !keeps_places(&before, &after) {
                let [was, now] = [was, now].map(|object| object.classes.join(", "));
                self.conflicts
                    .push(format!("{path:?} had the behaviours [{was}], and has [{now}]"));
                continue;
            }
            for (was, now) in was.classes.iter().zip(&now.classes) {
                let (Some(was), Some(now)) = (classes[0].get(was), classes[1].get(now)) else {
                    continue;
                };
                if !now.syncs_like(was) || now.sync != was.sync {
                    let [was, now] = [was, now].map(|class| {
                        format!(
                            "`{}` {} with {} sync",
                            class.name,
                            class.spell_synced(),
                            class.sync
                        )
                    });
                    self.conflicts.push(format!("{path:?} had {was}, and has {now}"));
                }
            }
        }
    }

    fn compare_classes(&mut self, was: &Class, now: &Class) {
        let class = &was.name;
        for field @ Field { name, .. } in &was.inspector {
            self.lost_names.extend(match now.inspector.iter().find(|now| now.name == *name) {
                None => Some(format!("the inspector field `{class}::{name}` has gone")),
                Some(now) if !now.holds_like(field) => Some(format!(
                    "the inspector field `{class}::{name}` was `{}`, and is `{}`",
                    field.spell(),
                    now.spell()
                )),
                Some(_) => None,
            });
        }
        let gone = was.handlers.iter().filter(|name| !now.handlers.contains(name));
        self.lost_names
            .extend(gone.map(|name| format!("the public handler `{class}::{name}` has gone")));
        for Callable { name, rate, params } in &was.network_callables {
            let change = match now.network_callables.iter().find(|now| now.name == *name) {
                None => "has gone, so the old build's calls are lost".to_owned(),
                Some(now) if now.params != *params => format!(
                    "took ({}), and takes ({}), so calls between the builds fail",
                    params.join(", "),
                    now.params.join(", ")
                ),
                Some(now) if now.rate != *rate => format!(
                    "had a rate of {rate}, and has {}, so VRChat may discard calls between the builds",
                    now.rate
                ),
                Some(_) => continue,
            };
            self.warnings.push(format!("the callable `{class}::{name}` {change}"));
        }
    }
}
