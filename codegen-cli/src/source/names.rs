//! Resolves paths to types, as rustc would in a crate that compiles.

use super::modules::{Binding, Def, Import, ModuleId, Modules};
use crate::project::CrateId;
use sanuki_schema::Scalar;
use syn::ext::IdentExt;

impl Modules<'_> {
    pub(super) fn resolve(&mut self, module: ModuleId, path: &syn::Path) -> Option<Def> {
        let segments =
            path.segments.iter().map(|segment| segment.ident.unraw().to_string()).collect();
        Search { modules: self, open: Vec::new(), reads_any_crate: false }
            .outermost(module, &Import { is_absolute: path.leading_colon.is_some(), segments })
    }
}

struct Search<'m, 'p> {
    modules: &'m mut Modules<'p>,
    /// The lookups under way, which imports can lead back into.
    open: Vec<(ModuleId, String)>,
    /// Whether to follow a glob into a crate that has nothing to do with sanuki. Every `i32` would
    /// otherwise cost the reading of one.
    reads_any_crate: bool,
}

impl Search<'_, '_> {
    fn outermost(&mut self, module: ModuleId, path: &Import) -> Option<Def> {
        let key = (
            module,
            if path.is_absolute { "::".to_owned() } else { String::new() }
                + &path.segments.join("::"),
        );
        if let Some(def) = self.modules.resolved.get(&key) {
            return def.clone();
        }
        let def = self.path(module, path).or_else(|| {
            self.reads_any_crate = true;
            self.path(module, path)
        });
        self.modules.resolved.insert(key, def.clone());
        def
    }

    fn path(&mut self, module: ModuleId, path: &Import) -> Option<Def> {
        let (first, rest) = path.segments.split_first()?;
        let mut def = match first.as_str() {
            "crate" => Def::Crate(self.modules[module].krate),
            "self" => Def::Module(module),
            "super" => Def::Module(self.modules[module].parent?),
            name if path.is_absolute => self.external(module, name)?,
            name => self
                .within(module, name, module)
                .or_else(|| self.external(module, name))
                .or_else(|| built_in(name))?,
        };
        for name in rest {
            def = match self.module_of(&def) {
                Some(inner) if name == "super" => Def::Module(self.modules[inner].parent?),
                Some(inner) => self.within(inner, name, module)?,
                None if matches!(def, Def::Opaque(_) | Def::Crate(_)) => Def::Opaque(name.clone()),
                None => return None,
            };
        }
        Some(def)
    }

    /// A crate, by the name that code in `module` knows it by.
    fn external(&mut self, module: ModuleId, name: &str) -> Option<Def> {
        let krate = self.modules[module].krate;
        if matches!(name, "std" | "core" | "alloc") {
            return Some(Def::Opaque(name.to_owned()));
        }
        let renamed = self.modules[self.modules.roots[&krate]]
            .names
            .get(name)
            .into_iter()
            .flatten()
            .find_map(|(binding, _)| match binding {
                Binding::Def(def @ Def::Crate(_)) => Some(def.clone()),
                _ => None,
            });
        renamed
            .or_else(|| self.modules.project.dependencies(krate).get(name).copied().map(Def::Crate))
    }

    fn module_of(&mut self, def: &Def) -> Option<ModuleId> {
        match *def {
            Def::Module(module) => Some(module),
            Def::Crate(krate) if !self.is_opaque(krate) => self.modules.load(krate),
            _ => None,
        }
    }

    /// These declare no class, and are too large to read for nothing.
    fn is_opaque(&self, krate: CrateId) -> bool {
        matches!(self.modules.project.package(krate).name.as_str(), "sanuki-core" | "sanuki-sim")
    }

    /// What `name` means in `module`, as far as code in `viewer` may see it.
    fn within(&mut self, module: ModuleId, name: &str, viewer: ModuleId) -> Option<Def> {
        if self.open.iter().any(|(open, open_name)| *open == module && open_name == name) {
            return None;
        }
        let sees_private = std::iter::successors(Some(viewer), |&inner| self.modules[inner].parent)
            .any(|outer| outer == module);
        self.open.push((module, name.to_owned()));
        let found = self
            .declared(module, name, sees_private)
            .or_else(|| self.through_globs(module, name, sees_private));
        self.open.pop();
        found
    }

    fn declared(&mut self, module: ModuleId, name: &str, sees_private: bool) -> Option<Def> {
        let bindings = self.modules[module].names.get(name)?.clone();
        bindings.into_iter().filter(|(_, is_public)| *is_public || sees_private).find_map(
            |(binding, _)| match binding {
                Binding::Def(def) => Some(def),
                Binding::Import(import) => self.path(module, &import),
            },
        )
    }

    fn through_globs(&mut self, module: ModuleId, name: &str, sees_private: bool) -> Option<Def> {
        // Looking for the first name of a glob's own path in the other globs would be exponential.
        let starts_a_glob = self.modules[module]
            .globs
            .iter()
            .any(|(glob, _)| glob.segments.first().is_some_and(|first| first == name));
        if starts_a_glob && self.external(module, name).is_some() {
            return None;
        }
        let globs = self.modules[module].globs.clone();
        globs.into_iter().filter(|(_, is_public)| *is_public || sees_private).find_map(
            |(glob, _)| {
                if !self.reads_any_crate && self.leads_to_unread_crate(module, &glob) {
                    return None;
                }
                let source = self.path(module, &glob)?;
                let source = self.module_of(&source)?;
                self.within(source, name, module)
            },
        )
    }

    fn leads_to_unread_crate(&mut self, module: ModuleId, glob: &Import) -> bool {
        let first = glob.segments.first().and_then(|first| self.external(module, first));
        matches!(first, Some(Def::Crate(krate)) if !self.modules.roots.contains_key(&krate) && !self.modules.project.is_shipped(krate))
    }
}

/// The types of the language and of the standard prelude that a field can have.
fn built_in(name: &str) -> Option<Def> {
    let is_known = matches!(name, "Vec" | "Option" | "String")
        || (name.starts_with(char::is_lowercase) && Scalar::named(name).is_some());
    is_known.then(|| Def::Opaque(name.to_owned()))
}
