//! Reads declarations as the macros do.

use quote::ToTokens;
use sanuki_schema::Source;
use sanuki_syntax::{Class, Errors, Extension, Marker, Member, Methods};
use std::{collections::BTreeMap, fs};
use syn::{Attribute, Item, Meta, Signature, Visibility};

#[derive(Default)]
pub struct Engine {
    /// By their names in Rust.
    pub types: BTreeMap<String, Type>,
    pub members: Vec<Declared>,
}

#[derive(Default)]
pub struct Type {
    pub csharp_name: String,
    pub base: Option<String>,
    /// Its `#[inspector]` fields.
    pub settings: Vec<String>,
    /// The public fields of a value type.
    pub fields: Vec<(String, syn::Type)>,
    pub variants: Vec<String>,
}

pub struct Declared {
    /// The Rust type whose block it is in.
    pub owner: String,
    pub sig: Signature,
    pub member: Member,
    pub has_body: bool,
}

impl Engine {
    pub fn shipped() -> Self {
        let files = walkdir::WalkDir::new("../runtime/engine/src").sort_by_file_name();
        let files =
            files.into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
        Self::read(files.map(|file| fs::read_to_string(file.path()).unwrap()))
    }

    pub fn read(sources: impl IntoIterator<Item = String>) -> Self {
        let (mut engine, mut errors) = (Self::default(), Errors::default());
        let mut outlines = BTreeMap::new();
        let mut blocks = Vec::new();
        for item in sources.into_iter().flat_map(|source| syn::parse_file(&source).unwrap().items) {
            match item {
                Item::Struct(item) if let Some(options) = marker(&item.attrs) => {
                    let class = Class::read(Marker::External, options, item, &mut errors).unwrap();
                    outlines.insert(class.item.ident.to_string(), class.outline());
                    engine.add_class(&class);
                }
                Item::Enum(item) if let Some(options) = marker(&item.attrs) => {
                    let name = sanuki_syntax::external_enum(options, &item, &mut errors).unwrap();
                    let variants =
                        item.variants.iter().map(|variant| variant.ident.to_string()).collect();
                    let declared = Type { csharp_name: name.value(), variants, ..Type::default() };
                    engine.types.insert(item.ident.to_string(), declared);
                }
                Item::Impl(item) => {
                    blocks.extend(marker(&item.attrs).map(|options| (options, item)))
                }
                _ => {}
            }
        }
        for (options, item) in blocks {
            let owner = item.self_ty.to_token_stream().to_string();
            let extension = Extension::read(Marker::External, options, &mut errors);
            let outline =
                extension.as_ref().map_or(&outlines[&owner], |extension| &extension.outline);
            let block = syn::parse2(item.into_token_stream()).unwrap();
            engine.add_members(
                &owner,
                Methods::read(Marker::External, block, outline, &mut errors).unwrap(),
            );
        }
        assert_eq!(errors.count(), 0);
        engine
    }

    fn add_class(&mut self, class: &Class) {
        let settings = class.fields.iter().filter(|field| field.source == Source::Inspector);
        let is_csharps = |field: &&syn::Field| {
            class.kind.is_none() && matches!(field.vis, Visibility::Public(_))
        };
        let fields = class.item.fields.iter().filter(is_csharps);
        let declared = Type {
            csharp_name: class.csharp_name.as_ref().unwrap().value(),
            base: class.base().map(|path| path.segments.last().unwrap().ident.to_string()),
            settings: settings.map(|field| field.name.to_string()).collect(),
            fields: fields
                .map(|field| (field.ident.as_ref().unwrap().to_string(), field.ty.clone()))
                .collect(),
            variants: Vec::new(),
        };
        self.types.insert(class.item.ident.to_string(), declared);
    }

    fn add_members(&mut self, owner: &str, block: Methods) {
        let methods = block.methods.into_iter().filter_map(|method| {
            Some((method.function.sig, method.member?, method.function.body.is_some()))
        });
        let plain = block.plain_members.into_iter().map(|plain| (plain.sig, plain.member, true));
        self.members.extend(methods.chain(plain).map(|(sig, member, has_body)| Declared {
            owner: owner.to_owned(),
            sig,
            member,
            has_body,
        }));
    }
}

/// The arguments of `#[external]`, if it is there.
fn marker(attrs: &[Attribute]) -> Option<proc_macro2::TokenStream> {
    attrs.iter().find(|attr| attr.path().is_ident("external")).map(|attr| match &attr.meta {
        Meta::List(list) => list.tokens.clone(),
        _ => Default::default(),
    })
}
