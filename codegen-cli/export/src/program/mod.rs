//! The first stage: a world's functions and types, found by name.

mod adts;
mod evaluate;
mod paths;
mod signatures;
mod types;

pub(crate) use adts::Adt;
pub(crate) use paths::Named;
pub(crate) use signatures::{Bound, BoundKind, Signature};
pub(crate) use types::Scope;

use crate::refusal::At;
use crate::ty::{Con, Int, Ty};
use rustc_hash::{FxHashMap, FxHashSet};
use sanuki_schema::ClassId;
use sanuki_source::{
    Block, Def, Impl, Item, ItemId, ItemKind, ModuleId, Namespace, Origin, Sources,
};
use sanuki_syntax::{Entry, Form, ImplBlock, Member, Method, Methods, Role};
use std::rc::Rc;
use syn::{Attribute, Ident, ImplItem, Visibility, ext::IdentExt};

/// The part of Rust's standard library that can be exported, written in terms of C#'s.
const LIBRARY: &str = concat!(
    include_str!("../../library/core.rs.in"),
    include_str!("../../library/behaviours.rs.in"),
    include_str!("../../library/option.rs.in"),
    include_str!("../../library/numbers.rs.in"),
    include_str!("../../library/iterators.rs.in"),
    include_str!("../../library/lists.rs.in"),
    include_str!("../../library/text.rs.in"),
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FunctionId(usize);

/// Anything that is evaluated by name: a function, a method, a constant or an initial value.
#[derive(Clone, Copy)]
pub(crate) struct Function<'s> {
    pub(crate) name: &'s Ident,
    pub(crate) origin: Origin,
    pub(crate) attrs: &'s [Attribute],
    pub(crate) vis: &'s Visibility,
    pub(crate) code: Code<'s>,
    pub(crate) owner: Owner<'s>,
    /// Present if it is in a class's block of methods, and takes `self`.
    pub(crate) method: Option<&'s Method>,
    /// What it is in C#, if it exists there already.
    pub(crate) member: Option<&'s Member>,
    /// Whether it is in an `#[external]` block.
    pub(crate) is_stand_in: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Code<'s> {
    Function(&'s syn::Signature, Option<&'s syn::Block>),
    Const(&'s syn::Type, &'s syn::Expr),
}

/// What `Self` is.
#[derive(Clone, Copy)]
pub(crate) enum Owner<'s> {
    Module,
    Class(ClassId),
    Impl(&'s Impl),
}

/// What functions are filed under. All integers share one, and so do both floats.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Head {
    Any,
    Con(Con),
    /// The methods of a class. Its constants and other functions are under its `Con`.
    Shadow(ClassId),
}

pub(crate) struct Program<'s> {
    pub(crate) sources: &'s Sources,
    library: ModuleId,
    functions: Vec<Function<'s>>,
    by_item: FxHashMap<ItemId, FunctionId>,
    by_name: FxHashMap<(Head, String), Vec<FunctionId>>,
    by_class: Vec<Vec<FunctionId>>,
    first_classes: FxHashMap<&'s str, ClassId>,
    impls_indexed: usize,
    signatures: FxHashMap<FunctionId, Rc<Signature>>,
    adts: FxHashMap<ItemId, Rc<Adt<'s>>>,
    library_names: FxHashMap<String, Option<Named>>,
    /// How many aliases and constants have been followed from the outermost one.
    followed: usize,
    /// How deep aliases and constants are being followed.
    depth: usize,
}

impl<'s> std::ops::Index<FunctionId> for Program<'s> {
    type Output = Function<'s>;

    fn index(&self, id: FunctionId) -> &Function<'s> {
        &self.functions[id.0]
    }
}

impl<'s> Program<'s> {
    pub(crate) fn new(sources: &'s Sources) -> Self {
        let mut program = Self {
            sources,
            library: sources.add_crate("std", LIBRARY),
            functions: Vec::new(),
            by_item: FxHashMap::default(),
            by_name: FxHashMap::default(),
            by_class: vec![Vec::new(); sources.schema.classes.len()],
            first_classes: FxHashMap::default(),
            impls_indexed: 0,
            signatures: FxHashMap::default(),
            adts: FxHashMap::default(),
            library_names: FxHashMap::default(),
            depth: 0,
            followed: 0,
        };
        for (class, table) in sources.schema.iter() {
            if !table.is_external {
                program.first_classes.entry(&table.module).or_insert(class);
            }
            if let Some((block, origin)) = &sources.declaration(class).methods {
                let (owner, head) = (Owner::Class(class), Head::Con(Con::Class(class)));
                program.index_block(block, *origin, owner, head, table.is_external);
            }
        }
        program.index_impls();
        program
    }

    fn add(&mut self, function: Function<'s>) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() - 1)
    }

    /// Files the blocks of the crates that have been read since the last call.
    fn index_impls(&mut self) {
        while let Some(block) = self.sources.impls_from(self.impls_indexed).next() {
            self.impls_indexed += 1;
            // A block for a type that cannot be exported is never looked for.
            let Some(head) = self.head_of_impl(block) else { continue };
            match &block.block {
                Block::External(methods) => {
                    self.index_block(methods, block.origin, Owner::Impl(block), head, true)
                }
                Block::Plain(plain) => {
                    let of = |entry, origin| Function::of(entry, origin, Owner::Impl(block));
                    let mut functions: Vec<Function<'s>> =
                        plain.entries.iter().filter_map(|entry| of(entry, block.origin)).collect();
                    if let Some((provided, origin)) = self.provided(plain, block.origin) {
                        functions.extend(provided.iter().filter_map(|entry| of(entry, origin)));
                    }
                    let mut names = FxHashSet::default();
                    functions.retain(|function| names.insert(function.name));
                    functions.into_iter().for_each(|function| self.index(head, function));
                }
            }
        }
    }

    /// The defaults of the trait that a block implements, if it is not the standard library's.
    fn provided(&self, block: &ImplBlock, origin: Origin) -> Option<(&'s [Entry], Origin)> {
        let path = block.trait_.as_ref()?;
        let found =
            self.sources.resolve(origin.module, path, path.segments.len(), Namespace::Types);
        let Some(Def::Item(id)) = found else { return None };
        match self.sources.item(id) {
            Item { kind: ItemKind::Trait(provided), origin } => Some((provided, *origin)),
            _ => None,
        }
    }

    fn index_block(
        &mut self,
        block: &'s Methods,
        origin: Origin,
        owner: Owner<'s>,
        head: Head,
        is_stand_in: bool,
    ) {
        for method in &block.methods {
            let function = Function::plain(&method.function, origin, owner);
            let member = method.member.as_ref();
            self.index(head, Function { method: Some(method), member, is_stand_in, ..function });
        }
        for function in block.rest.iter().filter_map(|entry| Function::of(entry, origin, owner)) {
            let plain = block.plain_members.iter().find(|plain| plain.sig.ident == *function.name);
            self.index(
                head,
                Function { member: plain.map(|plain| &plain.member), is_stand_in, ..function },
            );
        }
    }

    fn index(&mut self, head: Head, function: Function<'s>) {
        let id = self.add(function);
        if let Head::Con(Con::Class(class)) | Head::Shadow(class) = head {
            self.by_class[class.0].push(id);
        }
        let head = match head {
            Head::Con(Con::Class(class)) if function.takes_self() => Head::Shadow(class),
            head => head,
        };
        if let Some(Member { form: Form::Operator(symbol), .. }) = function.member {
            self.by_name.entry((head, symbol.clone())).or_default().push(id);
        }
        self.by_name.entry((head, function.name.unraw().to_string())).or_default().push(id);
    }

    /// The function or constant that a module declares.
    fn item_function(&mut self, id: ItemId) -> Option<FunctionId> {
        if let Some(&function) = self.by_item.get(&id) {
            return Some(function);
        }
        let item = self.sources.item(id);
        let function = self.add(match &item.kind {
            ItemKind::Function(function) => Function::plain(function, item.origin, Owner::Module),
            ItemKind::Const(syn::ItemConst { attrs, vis, ident, ty, expr, .. }) => {
                Function::new(ident, attrs, vis, Code::Const(ty, expr), item.origin, Owner::Module)
            }
            _ => return None,
        });
        self.by_item.insert(id, function);
        Some(function)
    }

    /// The `#[init]` of a class's field, as a constant.
    pub(crate) fn initial_value(&mut self, class: ClassId, field: usize) -> Option<FunctionId> {
        let declaration = self.sources.declaration(class);
        let field = &declaration.class.fields[field];
        let code = Code::Const(&field.ty, field.init.as_ref()?);
        Some(self.add(Function::new(
            &field.name,
            &[],
            &field.vis,
            code,
            declaration.origin,
            Owner::Class(class),
        )))
    }

    /// Every function that is declared for a class, in order.
    pub(crate) fn functions_of(&self, class: ClassId) -> &[FunctionId] {
        &self.by_class[class.0]
    }

    /// Every function that is a member in C#.
    pub(crate) fn members(&self) -> Vec<FunctionId> {
        (0..self.functions.len()).map(FunctionId).filter(|&id| self[id].member.is_some()).collect()
    }

    /// The method with this name that a class itself declares.
    pub(crate) fn method_of(&self, class: ClassId, name: &str) -> Option<FunctionId> {
        self.by_name.get(&(Head::Shadow(class), name.to_owned()))?.first().copied()
    }

    /// What a hook of a class is in C#, if the engine or a third party declares it.
    pub(crate) fn hook_member(&self, class: ClassId, name: &str) -> Option<&'s Member> {
        let methods =
            self.sources.schema.ancestry(class).filter_map(|class| self.method_of(class, name));
        self[methods.last()?].member
    }

    /// The first class written in Rust that a module declares.
    pub(crate) fn first_class_in(&self, module: &str) -> Option<ClassId> {
        self.first_classes.get(module).copied()
    }

    /// The functions and constants with this name that code in `viewer` can call on `ty`, best first.
    pub(crate) fn associated(&mut self, ty: &Ty, name: &str, viewer: ModuleId) -> Vec<FunctionId> {
        self.index_impls();
        let ancestry = ty.class().filter(|_| ty.is(Con::Shadow)).into_iter();
        let ancestry =
            ancestry.flat_map(|class| self.sources.schema.ancestry(class).map(Head::Shadow));
        let mut key = (Head::Any, name.to_owned());
        let mut found = Vec::new();
        for head in ancestry.chain(ty.con_or_default().map(Head::of)).chain([Head::Any]) {
            key.0 = head;
            found.extend(self.by_name.get(&key).into_iter().flatten());
        }
        found.retain(|&id| {
            let is_inherited = ty.class().is_some() && !ty.is(Con::Link);
            let fits = |signature: Rc<Signature>| {
                signature.self_ty.as_ref().is_none_or(|own| ty.could_be(own))
            };
            self.is_visible(id, viewer) && (is_inherited || self.signature(id).map_or(true, fits))
        });
        found
    }

    fn is_visible(&self, id: FunctionId, viewer: ModuleId) -> bool {
        let function = &self[id];
        function.is_public()
            || function.trait_name().is_some()
            || matches!(function.member, Some(Member { form: Form::Operator(_), .. }))
            || function.method.is_some_and(|method| method.role != Role::Plain)
            || self.sources.sees_private(viewer, function.origin.module)
    }

    /// The method that a hand-written `impl` of a standard trait gives a type.
    pub(crate) fn trait_method(&mut self, ty: &Ty, name: &str, method: &str) -> Option<FunctionId> {
        let found = self.associated(ty, method, self.library);
        found.into_iter().find(|&id| self[id].trait_name().is_some_and(|own| own == name))
    }

    pub(crate) fn is_library(&self, id: FunctionId) -> bool {
        self[id].origin.module == self.library
    }

    pub(crate) fn library_module(&self) -> ModuleId {
        self.library
    }
}

impl Head {
    fn of(con: Con) -> Self {
        Self::Con(match con {
            Con::Int(_) => Con::Int(Int::I32),
            Con::F64 => Con::F32,
            con => con,
        })
    }
}

impl<'s> Function<'s> {
    fn new(
        name: &'s Ident,
        attrs: &'s [Attribute],
        vis: &'s Visibility,
        code: Code<'s>,
        origin: Origin,
        owner: Owner<'s>,
    ) -> Self {
        Self {
            name,
            origin,
            attrs,
            vis,
            code,
            owner,
            method: None,
            member: None,
            is_stand_in: false,
        }
    }

    fn plain(function: &'s sanuki_syntax::Function, origin: Origin, owner: Owner<'s>) -> Self {
        let sanuki_syntax::Function { attrs, vis, sig, body } = function;
        Self::new(&sig.ident, attrs, vis, Code::Function(sig, body.as_ref()), origin, owner)
    }

    fn of(entry: &'s Entry, origin: Origin, owner: Owner<'s>) -> Option<Self> {
        match entry {
            Entry::Function(function) => Some(Self::plain(function, origin, owner)),
            Entry::Other(item) => match &**item {
                ImplItem::Const(syn::ImplItemConst { attrs, vis, ident, ty, expr, .. }) => {
                    Some(Self::new(ident, attrs, vis, Code::Const(ty, expr), origin, owner))
                }
                _ => None,
            },
        }
    }

    pub(crate) fn at(&self) -> At {
        At { file: self.origin.file, span: self.name.span() }
    }

    pub(crate) fn is_public(&self) -> bool {
        !matches!(self.vis, Visibility::Inherited)
    }

    pub(crate) fn is_const(&self) -> bool {
        matches!(self.code, Code::Const(..))
    }

    pub(crate) fn takes_self(&self) -> bool {
        matches!(self.code, Code::Function(sig, _) if sig.receiver().is_some())
    }

    pub(crate) fn role(&self) -> Role {
        self.method.map_or(Role::Plain, |method| method.role)
    }

    pub(crate) fn trait_name(&self) -> Option<&'s Ident> {
        let Owner::Impl(Impl { block: Block::Plain(block), .. }) = self.owner else { return None };
        Some(&block.trait_.as_ref()?.segments.last()?.ident)
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&'s Attribute> {
        self.attrs.iter().find(|attr| attr.path().is_ident(name))
    }
}

/// The lines of the doc comments among `attrs`.
pub(crate) fn docs(attrs: &[Attribute]) -> Vec<String> {
    let text = |attr: &Attribute| match &attr.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. })
            if attr.path().is_ident("doc") =>
        {
            Some(text.value())
        }
        _ => None,
    };
    let text = attrs.iter().filter_map(text).collect::<Vec<_>>().join("\n");
    text.trim()
        .lines()
        .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned())
        .collect()
}
