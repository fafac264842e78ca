//! `#[methods]` and `#[external]` on an `impl` block.

use crate::attrs::{Marks, ON_METHODS, Written, options, word};
use crate::class::KINDS;
use crate::{Entry, Errors, FieldKind, ImplBlock, Marker, Member, Method, Outline, PlainMember};
use darling::FromMeta;
use proc_macro2::TokenStream;
use sanuki_schema::{ClassKind, SyncMode};
use syn::{Attribute, Ident, ImplItem, ImplItemConst, Path, Type, parse_quote};

/// A class's block of methods.
pub struct Methods {
    /// The block's own attributes.
    pub attrs: Vec<Attribute>,
    /// The class.
    pub class: Path,
    /// The functions that take `self`.
    pub methods: Vec<Method>,
    /// Constants and associated functions, which stay on the struct.
    pub rest: Vec<Entry>,
    /// What those of them that have `#[member]` are in C#.
    pub plain_members: Vec<PlainMember>,
}

/// `#[external(extension = Trait)]`: members added to a type that is declared elsewhere.
pub struct Extension {
    /// The trait to generate.
    pub name: Ident,
    /// Stands for the type's own outline. Its fields are out of reach from here.
    pub outline: Outline,
}

#[derive(Default, FromMeta)]
struct ExtensionOptions {
    extension: Option<Ident>,
    kind: Option<Written>,
}

impl Extension {
    /// Reads the arguments of a block's marker. Most blocks have none.
    pub fn read(marker: Marker, arguments: TokenStream, errors: &mut Errors) -> Option<Self> {
        if marker == Marker::Own && !arguments.is_empty() {
            errors.at(arguments, "`#[methods]` takes no options; they go in `#[behaviour]`");
            return None;
        }
        let ExtensionOptions { extension, kind } = options(arguments, errors);
        let kind = kind
            .and_then(|kind| word(&kind.0, &KINDS, errors))
            .unwrap_or(Some(ClassKind::Component));
        Some(Self {
            name: extension?,
            outline: Outline { kind, sync: SyncMode::None, fields: Vec::new() },
        })
    }
}

impl ImplBlock {
    /// The path of the class that the block is for, if it can be for one.
    pub fn class(&self, errors: &mut Errors) -> Option<&Path> {
        let mut self_ty = &self.self_ty;
        while let Type::Group(group) = self_ty {
            self_ty = &group.elem;
        }
        match (&self.trait_, self_ty) {
            (Some(name), _) => {
                errors.at(name, "`#[methods]` goes on a class's own `impl` block, not on a trait's")
            }
            _ if !self.generics.params.is_empty() => errors
                .at(&self.generics, "a class cannot be generic in Udon; remove the parameters"),
            (_, Type::Path(path)) if path.qself.is_none() => return Some(&path.path),
            _ => errors.at(self_ty, "expected the name of a `#[behaviour]` struct"),
        }
        None
    }
}

impl Methods {
    /// Reads a block, given its marker and its class's outline.
    pub fn read(
        marker: Marker,
        block: ImplBlock,
        outline: &Outline,
        errors: &mut Errors,
    ) -> Option<Self> {
        let class = block.class(errors)?.clone();
        let mut read = Self {
            attrs: block.attrs,
            class,
            methods: Vec::new(),
            rest: Vec::new(),
            plain_members: Vec::new(),
        };
        for entry in block.entries {
            match entry {
                Entry::Function(mut function)
                    if outline.kind.is_some() && function.sig.receiver().is_some() =>
                {
                    let marks = Marks::take(&mut function.attrs, &ON_METHODS, errors);
                    if outline.field(&function.sig.ident) == Some(FieldKind::Link) {
                        errors.at(&function.sig.ident, "the link field of this name has an accessor already; rename the method");
                    } else {
                        read.methods.extend(Method::read(
                            marker,
                            *function,
                            &marks,
                            outline.sync,
                            errors,
                        ));
                    }
                }
                plain => read.add_plain(marker, plain, errors),
            }
        }
        Some(read)
    }

    fn add_plain(&mut self, marker: Marker, mut entry: Entry, errors: &mut Errors) {
        let (attrs, sig) = match &mut entry {
            Entry::Function(function) => {
                if function.body.is_none() {
                    errors.at(&function.sig.ident, "this needs a body; only a method of a component, an object or a handle can be recorded");
                    function.body = Some(parse_quote!({ ::core::unreachable!() }));
                }
                (&mut function.attrs, function.sig.clone())
            }
            Entry::Other(item) => match &mut **item {
                ImplItem::Const(ImplItemConst { attrs, ident, ty, .. })
                    if marker == Marker::External =>
                {
                    (attrs, parse_quote!(fn #ident() -> #ty))
                }
                _ => return self.rest.push(entry),
            },
        };
        match Marks::take(attrs, &ON_METHODS, errors).first() {
            Some(("member", attr)) if marker == Marker::External => {
                let member = Member::read(attr, &sig, errors);
                self.plain_members.extend(member.map(|member| PlainMember {
                    member,
                    sig,
                    attrs: attrs.clone(),
                }));
            }
            Some((name, attr)) => {
                errors.at(attr.path(), format!("`#[{name}]` needs a method; add `&mut self`"))
            }
            None => {}
        }
        self.rest.push(entry);
    }

    /// The class's dispatch table.
    pub fn dispatched(&self) -> impl Iterator<Item = &Method> {
        self.methods.iter().filter(|method| method.is_dispatched())
    }
}
