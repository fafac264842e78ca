//! Resolves paths, as rustc would in a crate that compiles.

use crate::modules::{Binding, Def, Import, ModuleId, Modules};
use crate::{CrateId, ItemKind};
use sanuki_schema::Scalar;
use std::fmt::Write;
use syn::ext::IdentExt;

/// A type and a function can have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// Types and modules.
    Types,
    /// Functions, constants and constructors.
    Values,
}

impl Modules {
    pub(crate) fn resolve(&mut self, module: ModuleId, path: &syn::Path) -> Option<Def> {
        self.resolve_prefix(module, path, path.segments.len(), Namespace::Types)
    }

    pub(crate) fn resolve_prefix(
        &mut self,
        module: ModuleId,
        path: &syn::Path,
        length: usize,
        namespace: Namespace,
    ) -> Option<Def> {
        let (is_absolute, segments) =
            (path.leading_colon.is_some(), || path.segments.iter().take(length));
        let mut key = (module, namespace, String::from(if is_absolute { "::" } else { "" }));
        segments().for_each(|segment| _ = write!(key.2, "{} ", segment.ident));
        if let Some(def) = self.resolved.get(&key) {
            return def.clone();
        }
        let segments = segments().map(|segment| segment.ident.unraw().to_string()).collect();
        let path = Import { is_absolute, segments };
        let def = [false, true].into_iter().find_map(|reads_any_crate| {
            Search { modules: self, open: Vec::new(), failed: Vec::new(), reads_any_crate }
                .path(module, &path, namespace)
        });
        self.resolved.insert(key, def.clone());
        def
    }

    /// The module that a block of code is in.
    fn named_module(&self, mut module: ModuleId) -> ModuleId {
        while let (true, Some(parent)) = (self[module].is_block, self[module].parent) {
            module = parent;
        }
        module
    }

    fn is_in(&self, namespace: Namespace, def: &Def) -> bool {
        let is_value = match def {
            Def::Variant(..) | Def::Opaque(_) => return true,
            Def::Item(item) => match &self.store.items[item.0].kind {
                ItemKind::Struct { item, .. } if !matches!(item.fields, syn::Fields::Named(_)) => {
                    return true;
                }
                kind => {
                    matches!(kind, ItemKind::Function(_) | ItemKind::Const(_) | ItemKind::Static)
                }
            },
            _ => false,
        };
        is_value == (namespace == Namespace::Values)
    }

    /// The variant with this name, if `def` is an enum that has one.
    fn variant(&self, def: &Def, name: &str) -> Option<Def> {
        let Def::Item(id) = *def else { return None };
        let ItemKind::Enum { item, .. } = &self.store.items[id.0].kind else { return None };
        let position = item.variants.iter().position(|variant| variant.ident.unraw() == name)?;
        Some(Def::Variant(id, position))
    }
}

struct Search<'m> {
    modules: &'m mut Modules,
    /// The lookups under way, which imports can lead back into.
    open: Vec<(ModuleId, String)>,
    /// The lookups that have found nothing since one of those began. Globs can reach a module by
    /// exponentially many ways.
    failed: Vec<(ModuleId, Namespace, bool, String)>,
    /// Whether to follow a glob into a crate that has nothing to do with sanuki. Every `i32` would
    /// otherwise cost the reading of one.
    reads_any_crate: bool,
}

impl Search<'_> {
    fn path(&mut self, module: ModuleId, path: &Import, namespace: Namespace) -> Option<Def> {
        let (first, rest) = path.segments.split_first()?;
        let namespace_at =
            |position| if position == rest.len() { namespace } else { Namespace::Types };
        let mut def = match first.as_str() {
            "crate" => Def::Crate(self.modules[module].krate),
            "self" => Def::Module(self.modules.named_module(module)),
            "super" => Def::Module(self.modules[self.modules.named_module(module)].parent?),
            name if path.is_absolute => self.external(module, name)?,
            name => self.in_scope(module, name, namespace_at(0))?,
        };
        for (position, name) in (1..).zip(rest) {
            def = match (self.module_of(&def), def) {
                (Some(inner), _) if name == "super" => Def::Module(self.modules[inner].parent?),
                (Some(inner), _) => self.within(inner, name, namespace_at(position), module)?,
                (None, Def::Crate(_)) => Def::Opaque(vec![name.clone()]),
                (None, Def::Opaque(outer)) => {
                    Def::Opaque([&outer[..], std::slice::from_ref(name)].concat())
                }
                (None, def) => self.modules.variant(&def, name)?,
            };
        }
        Some(def)
    }

    fn in_scope(&mut self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Def> {
        self.within(module, name, namespace, module).or_else(|| match self.modules[module].parent {
            Some(parent) if self.modules[module].is_block => self.in_scope(parent, name, namespace),
            _ if namespace == Namespace::Values => None,
            _ => self.external(module, name).or_else(|| built_in(name)),
        })
    }

    /// A crate, by the name that code in `module` knows it by.
    fn external(&mut self, module: ModuleId, name: &str) -> Option<Def> {
        let krate = self.modules[module].krate;
        if matches!(name, "std" | "core" | "alloc") {
            return Some(Def::Opaque(Vec::new()));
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
    fn within(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        viewer: ModuleId,
    ) -> Option<Def> {
        if self.open.iter().any(|(open, open_name)| *open == module && open_name == name) {
            return None;
        }
        let sees_private = self.modules.encloses(module, viewer);
        let (lookup, failed_before) =
            ((module, namespace, sees_private, name.to_owned()), self.failed.len());
        if self.failed.contains(&lookup) {
            return None;
        }
        self.open.push((module, name.to_owned()));
        let found = self
            .declared(module, name, namespace, sees_private)
            .or_else(|| self.through_globs(module, name, namespace, sees_private));
        self.open.pop();
        match found {
            // Some may have failed only because this one was under way.
            Some(_) => self.failed.truncate(failed_before),
            None => self.failed.push(lookup),
        }
        found
    }

    fn declared(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        sees_private: bool,
    ) -> Option<Def> {
        let bindings = self.modules[module].names.get(name)?.clone();
        bindings.into_iter().filter(|(_, is_public)| *is_public || sees_private).find_map(
            |(binding, _)| match binding {
                Binding::Def(def) => self.modules.is_in(namespace, &def).then_some(def),
                Binding::Import(import) => self.path(module, &import, namespace),
            },
        )
    }

    fn through_globs(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        sees_private: bool,
    ) -> Option<Def> {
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
                let source = self.path(module, &glob, Namespace::Types)?;
                match self.module_of(&source) {
                    Some(source) => self.within(source, name, namespace, module),
                    None => self.modules.variant(&source, name),
                }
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
    is_known.then(|| Def::Opaque(vec![name.to_owned()]))
}
