//! Reads a crate's files into modules.

use crate::modules::{Binding, Def, Import, Module, ModuleId, Modules};
use crate::parse::parse;
use crate::{Block, CrateId, FileId, ItemKind, Origin, cfg};
use proc_macro2::{TokenStream, TokenTree};
use sanuki_core::{Diagnostic, Place, SourceFile};
use sanuki_schema::limits::MAX_NESTING;
use sanuki_schema::{ClassId, EnumTable, Scalar};
use sanuki_syntax::{Class, Entry, Enum, Function, ImplBlock, Marker};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use syn::{Attribute, Expr, Item, ItemMod, Lit, Meta, UseTree, Visibility, ext::IdentExt};

/// Where the files of a module's children are.
#[derive(Clone, Default)]
struct Folders {
    /// For `mod name;`.
    children: PathBuf,
    /// For `#[path = "..."]`.
    paths: PathBuf,
}

impl Modules {
    /// Reads a crate, unless that has been done, and returns its root.
    pub(crate) fn load(&mut self, krate: CrateId) -> Option<ModuleId> {
        if let Some(&root) = self.roots.get(&krate) {
            return Some(root);
        }
        let project = Rc::clone(&self.project);
        let library = project.library(krate)?;
        let root = self.add_module(library.name.replace('-', "_"), krate, None);
        self.roots.insert(krate, root);
        self.read_file(root, library.src_path.as_std_path(), true);
        Some(root)
    }

    pub(crate) fn load_text(&mut self, name: &str, text: &str) -> ModuleId {
        let root = self.add_module(name.to_owned(), self.project.world, None);
        self.read_source(root, SourceFile::new(name, text), &Folders::default());
        root
    }

    pub(crate) fn load_scope(&mut self, origin: Origin, items: Vec<Item>) -> ModuleId {
        let parent = &self[origin.module];
        let module = self.add_module(parent.path.clone(), parent.krate, Some(origin.module));
        self.modules[module.0].is_block = true;
        self.read_items(Origin { module, ..origin }, items, &Folders::default());
        module
    }

    fn add_module(&mut self, path: String, krate: CrateId, parent: Option<ModuleId>) -> ModuleId {
        self.modules.push(Module {
            path,
            krate,
            parent,
            file: None,
            is_block: false,
            names: Default::default(),
            globs: Vec::new(),
        });
        ModuleId(self.modules.len() - 1)
    }

    fn read_file(&mut self, module: ModuleId, path: &Path, owns_its_folder: bool) {
        let canonical = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut enclosing = std::iter::successors(Some(module), |&inner| self[inner].parent);
        if enclosing.any(|outer| self[outer].file.as_ref() == Some(&canonical)) {
            self.is_incomplete = true;
            let message = format!(
                "the module `{}` is the file that contains it; check its `#[path]`",
                self[module].path
            );
            return self.failure.add(&Diagnostic::new(&Place::Nowhere, message), None);
        }
        self.modules[module.0].file = Some(canonical);

        let shown = std::env::current_dir()
            .ok()
            .and_then(|here| Some(path.strip_prefix(here).ok()?.to_owned()));
        let source = match SourceFile::read(shown.as_deref().unwrap_or(path)) {
            Ok(source) => source,
            Err(mistake) => {
                self.is_incomplete = true;
                return self.failure.add(&mistake, None);
            }
        };
        let folder = path.parent().unwrap_or(path).to_owned();
        let children = if owns_its_folder { folder.clone() } else { path.with_extension("") };
        self.read_source(module, source, &Folders { children, paths: folder });
    }

    fn read_source(&mut self, module: ModuleId, source: SourceFile, folders: &Folders) {
        let (file, parsed) = (FileId(self.files.len()), parse(&source.text));
        self.files.push(source);
        let Some(mut parsed) = self.checked(file, |errors| errors.take(parsed)) else {
            return self.is_incomplete = true;
        };
        if self.configure(module, &mut parsed.attrs) {
            self.read_items(Origin { module, file }, parsed.items, folders);
        }
    }

    pub(crate) fn configure(&self, module: ModuleId, attrs: &mut Vec<Attribute>) -> bool {
        sanuki_syntax::cfg::attributes(attrs, &mut self.decider(module))
    }

    fn decider(&self, module: ModuleId) -> impl FnMut(&TokenStream) -> Option<bool> + use<'_> {
        move |predicate| Some(cfg::holds(&self.project, self[module].krate, predicate))
    }

    fn read_items(&mut self, origin: Origin, mut items: Vec<Item>, folders: &Folders) {
        items.retain_mut(|item| {
            attrs_of(item).is_some_and(|attrs| self.configure(origin.module, attrs))
        });
        // Imports come first, since one may rename an attribute.
        for item in &items {
            if let Item::Use(item) = item {
                self.read_use(
                    origin.module,
                    &item.tree,
                    item.leading_colon.is_some(),
                    Vec::new(),
                    is_public(&item.vis),
                );
            }
        }
        for item in items {
            self.read_item(origin, item, folders);
        }
    }

    fn read_item(&mut self, origin: Origin, mut item: Item, folders: &Folders) {
        let module = origin.module;
        let is_marked = |attr: &Attribute| {
            attr.path().segments.last().is_some_and(|last| last.ident == "behaviour")
        };
        if !matches!(item, Item::Struct(_))
            && attrs_of(&mut item).is_some_and(|attrs| attrs.iter().any(is_marked))
        {
            self.checked(origin.file, |errors| sanuki_syntax::not_a_struct(&item, errors));
        }
        let (name, vis, def) = match item {
            Item::Mod(item) => {
                (item.ident.clone(), item.vis.clone(), self.read_module(origin, item, folders))
            }
            Item::Struct(item) => {
                (item.ident.clone(), item.vis.clone(), self.read_struct(origin, item))
            }
            Item::Enum(item) => {
                (item.ident.clone(), item.vis.clone(), self.read_enum(origin, item))
            }
            Item::Type(item) => {
                (item.ident.clone(), item.vis.clone(), self.add_item(origin, ItemKind::Alias(item)))
            }
            Item::Const(item) => {
                (item.ident.clone(), item.vis.clone(), self.add_item(origin, ItemKind::Const(item)))
            }
            Item::Static(item) => (item.ident, item.vis, self.add_item(origin, ItemKind::Static)),
            Item::Fn(syn::ItemFn { attrs, vis, sig, block, .. }) => {
                let name = sig.ident.clone();
                let function = Function { attrs, vis: vis.clone(), sig, body: Some(*block) };
                (name, vis, self.add_item(origin, ItemKind::Function(function)))
            }
            Item::Trait(item) => {
                let provided = item.items.into_iter().filter_map(Entry::provided).collect();
                (item.ident, item.vis, self.add_item(origin, ItemKind::Trait(provided)))
            }
            Item::ExternCrate(item) => {
                let krate = self[module].krate;
                let target = if item.ident == "self" {
                    Some(krate)
                } else {
                    self.project.dependencies(krate).get(item.ident.to_string().as_str()).copied()
                };
                (
                    item.rename.map_or(item.ident, |(_, name)| name),
                    item.vis,
                    target.map_or(Def::Opaque(Vec::new()), Def::Crate),
                )
            }
            Item::Impl(mut item) => {
                let marker = self.take_marker(module, &mut item.attrs, "methods");
                let mut block = ImplBlock::from(item);
                sanuki_syntax::cfg::functions(&mut block, &mut self.decider(module));
                match marker {
                    Some((marker, arguments)) => {
                        self.blocks.push((marker, arguments, block, origin))
                    }
                    None => self.store.add_impl(origin, Block::Plain(block)),
                }
                return;
            }
            _ => return,
        };
        self.bind(module, name.unraw().to_string(), Binding::Def(def), is_public(&vis));
    }

    fn add_item(&self, origin: Origin, kind: ItemKind) -> Def {
        Def::Item(self.store.add(origin, kind))
    }

    fn bind(&mut self, module: ModuleId, name: String, binding: Binding, is_public: bool) {
        self.modules[module.0].names.entry(name).or_default().push((binding, is_public));
    }

    fn read_module(&mut self, origin: Origin, item: ItemMod, folders: &Folders) -> Def {
        let parent = &self[origin.module];
        if parent.path.matches("::").count() >= MAX_NESTING {
            self.is_incomplete = true;
            self.report_at(
                origin.file,
                &item.ident,
                format!("modules nest over the limit of {MAX_NESTING} levels"),
            );
            return Def::Refused;
        }
        let module = self.add_module(
            format!("{}::{}", parent.path, item.ident),
            parent.krate,
            Some(origin.module),
        );
        let name = item.ident.unraw().to_string();
        let stated = item.attrs.iter().find_map(|attr| match &attr.meta {
            Meta::NameValue(syn::MetaNameValue {
                path,
                value: Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }),
                ..
            }) if path.is_ident("path") => Some(folders.paths.join(text.value())),
            _ => None,
        });
        let folder = folders.children.join(&name);
        match (item.content, stated) {
            (Some((_, items)), stated) => {
                let folder = stated.unwrap_or(folder);
                self.read_items(
                    Origin { module, ..origin },
                    items,
                    &Folders { children: folder.clone(), paths: folder },
                );
            }
            (None, Some(path)) => self.read_file(module, &path, true),
            (None, None) if folder.join("mod.rs").exists() => {
                self.read_file(module, &folder.join("mod.rs"), true)
            }
            (None, None) if folder.with_extension("rs").exists() => {
                self.read_file(module, &folder.with_extension("rs"), false)
            }
            (None, None) => {
                self.is_incomplete = true;
                self.report_at(
                    origin.file,
                    &item.ident,
                    format!("there is no {name}.rs or {name}/mod.rs for this module"),
                );
            }
        }
        Def::Module(module)
    }

    fn read_struct(&mut self, origin: Origin, mut item: syn::ItemStruct) -> Def {
        let marker = self.take_marker(origin.module, &mut item.attrs, "behaviour");
        sanuki_syntax::cfg::fields(&mut item, &mut self.decider(origin.module));
        let Some((marker, arguments)) = marker else {
            return self.add_item(origin, ItemKind::Struct { item, external: None, scalar: None });
        };
        let is_shipped = self.project.is_shipped(self[origin.module].krate);
        match self.checked(origin.file, |errors| Class::read(marker, arguments, item, errors)) {
            Some(Class { kind: None, item, csharp_name, .. }) => {
                let scalar = Scalar::named(&item.ident.to_string()).filter(|_| is_shipped);
                let external = csharp_name.map(|name| name.value());
                self.add_item(origin, ItemKind::Struct { item, external, scalar })
            }
            Some(class) => {
                self.classes.push((class, origin));
                Def::Class(ClassId(self.classes.len() - 1))
            }
            None => Def::Refused,
        }
    }

    fn read_enum(&mut self, origin: Origin, mut item: syn::ItemEnum) -> Def {
        item.variants = (item.variants.into_iter())
            .filter_map(|mut variant| {
                self.configure(origin.module, &mut variant.attrs).then_some(variant)
            })
            .collect();
        let external = self.take_marker(origin.module, &mut item.attrs, "external").and_then(
            |(_, arguments)| {
                self.checked(origin.file, |errors| {
                    sanuki_syntax::external_enum(arguments, &item, errors)
                })
            },
        );
        let names_syncable = |tokens: &TokenStream| {
            tokens.clone().into_iter().any(|token| matches!(token, TokenTree::Ident(word) if self.original_name(origin.module, &word) == "Syncable"))
        };
        let mut table = None;
        if item.attrs.iter().any(|attr| matches!(&attr.meta, Meta::List(list) if list.path.is_ident("derive") && names_syncable(&list.tokens))) {
            let Some(Enum { name, variants }) = self.checked(origin.file, |errors| Enum::read(&item, errors)) else {
                return Def::Refused;
            };
            let variants = variants.iter().map(|variant| variant.unraw().to_string()).collect();
            table = Some(EnumTable { name: name.unraw().to_string(), variants });
        }
        let external = external.map(|name| name.value());
        self.add_item(origin, ItemKind::Enum { item, external, table })
    }

    /// Takes `#[external]`, or the attribute named `own`, out of `attrs`.
    fn take_marker(
        &self,
        module: ModuleId,
        attrs: &mut Vec<Attribute>,
        own: &str,
    ) -> Option<(Marker, TokenStream)> {
        let (position, marker) =
            attrs.iter().enumerate().find_map(|(position, attr)| {
                match self.original_name(module, &attr.path().segments.last()?.ident).as_str() {
                    "external" => Some((position, Marker::External)),
                    name => (name == own).then_some((position, Marker::Own)),
                }
            })?;
        Some(match attrs.remove(position).meta {
            Meta::List(list) => (marker, list.tokens),
            _ => (marker, TokenStream::new()),
        })
    }

    /// What a macro was called before a `use` in this module renamed it.
    fn original_name(&self, module: ModuleId, name: &syn::Ident) -> String {
        let name = name.to_string();
        let mut bindings = self[module].names.get(&name).into_iter().flatten();
        let renamed = bindings.find_map(|(binding, _)| match binding {
            Binding::Import(import) => import.segments.last().cloned(),
            Binding::Def(_) => None,
        });
        renamed.unwrap_or(name)
    }

    fn read_use(
        &mut self,
        module: ModuleId,
        tree: &UseTree,
        is_absolute: bool,
        mut segments: Vec<String>,
        is_public: bool,
    ) {
        let (last, rename) = match tree {
            UseTree::Path(path) => {
                segments.push(path.ident.unraw().to_string());
                return self.read_use(module, &path.tree, is_absolute, segments, is_public);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| {
                    self.read_use(module, tree, is_absolute, segments.clone(), is_public)
                });
            }
            UseTree::Glob(_) => {
                return self.modules[module.0]
                    .globs
                    .push((Rc::new(Import { is_absolute, segments }), is_public));
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.unraw().to_string())),
        };
        if last != "self" || segments.is_empty() {
            segments.push(last.unraw().to_string());
        }
        if let Some(name) = rename.or_else(|| segments.last().cloned()) {
            self.bind(
                module,
                name,
                Binding::Import(Rc::new(Import { is_absolute, segments })),
                is_public,
            );
        }
    }
}

fn is_public(vis: &Visibility) -> bool {
    !matches!(vis, Visibility::Inherited)
}

/// The attributes of an item of a kind that is read.
fn attrs_of(item: &mut Item) -> Option<&mut Vec<Attribute>> {
    match item {
        Item::Const(item) => Some(&mut item.attrs),
        Item::Enum(item) => Some(&mut item.attrs),
        Item::Fn(item) => Some(&mut item.attrs),
        Item::Static(item) => Some(&mut item.attrs),
        Item::ExternCrate(item) => Some(&mut item.attrs),
        Item::Impl(item) => Some(&mut item.attrs),
        Item::Mod(item) => Some(&mut item.attrs),
        Item::Struct(item) => Some(&mut item.attrs),
        Item::Trait(item) => Some(&mut item.attrs),
        Item::Type(item) => Some(&mut item.attrs),
        Item::Use(item) => Some(&mut item.attrs),
        _ => None,
    }
}
