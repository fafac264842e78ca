//! How a type is spread over C# values.
//!
//! A struct or a tuple is its fields in a row. An enum is a tag and then the fields of every
//! variant. A list is one array for each leaf of its element. An `Option` of something that C#
//! can hold as null needs no tag.

use super::{Lower, Part, Value, join_names};
use crate::ir::{self, Base, Expr, Literal, Type};
use crate::program::{Adt, docs};
use crate::refusal::Result;
use crate::tree::Comparison;
use crate::ty::{Con, Int, Ty};
use heck::ToSnakeCase;
use sanuki_source::ItemId;
use std::ops::Range;
use std::rc::Rc;
use syn::ext::IdentExt;

const MAX_LEAVES: usize = 1_000;
const MAX_RANK: u8 = 16;

#[derive(Clone)]
pub(super) struct Slot {
    /// `None` for what exists only at export time.
    pub(super) ty: Option<Type>,
    /// What tells it from the value's other leaves, in snake case.
    pub(super) name: Rc<str>,
}

/// How an enum's variant is told.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tag {
    /// There is only one.
    None,
    /// The payload is null in the first variant.
    Null,
    /// True for the second variant.
    Bool,
    Enum(ItemId),
}

fn one(base: Base) -> Vec<Slot> {
    vec![Slot { ty: Some(Type::of(base)), name: "".into() }]
}

impl Lower<'_, '_> {
    pub(super) fn layout(&mut self, ty: &Ty) -> Result<Rc<[Slot]>> {
        match self.layouts.get(ty) {
            Some(Some(layout)) => return Ok(Rc::clone(layout)),
            Some(None) => {
                return self.refuse(
                    format!(
                        "`{}` contains itself, and Udon has no objects to hold it in",
                        self.program.spell(ty)
                    ),
                    "keep the nodes in one `Vec`, and refer to them by index",
                );
            }
            None => {}
        }
        self.layouts.insert(ty.clone(), None);
        let layout = self.work_out(ty).map(Rc::<[Slot]>::from);
        self.layouts.remove(ty);
        let layout = layout?;
        if layout.len() > MAX_LEAVES
            || layout.iter().any(|slot| slot.ty.is_some_and(|ty| ty.rank > MAX_RANK))
        {
            return self.refuse(format!("this type is over the limit of {MAX_LEAVES} parts, or of {MAX_RANK} levels of lists"), "keep parts that are alike in a `Vec`");
        }
        self.layouts.insert(ty.clone(), Some(Rc::clone(&layout)));
        Ok(layout)
    }

    fn work_out(&mut self, ty: &Ty) -> Result<Vec<Slot>> {
        Ok(match ty.con().unwrap_or(Con::Tuple) {
            Con::Bool => one(Base::Bool),
            Con::Char => one(Base::Int(Int::I32)),
            Con::Int(int) => one(Base::Int(int)),
            Con::F32 => one(Base::Float),
            Con::F64 => one(Base::Double),
            Con::Str | Con::Handler => one(Base::String),
            Con::Ref => self.layout(ty.inner())?.to_vec(),
            Con::Mut | Con::Iter | Con::Fn => vec![Slot { ty: None, name: "".into() }],
            Con::Link | Con::Shadow => one(Base::Class(match ty.class() {
                Some(class) => class,
                None => self
                    .program
                    .sources
                    .schema
                    .shipped("UdonBehaviour")
                    .expect("the engine is part of every world"),
            })),
            Con::List => {
                let items = self.layout(ty.inner())?;
                if items.is_empty() || items.iter().any(|slot| slot.ty.is_none()) {
                    return self.refuse(
                        format!(
                            "a list of `{}` cannot be exported",
                            self.program.spell(ty.inner())
                        ),
                        "keep plain values in it, such as indexes or an enum",
                    );
                }
                items
                    .iter()
                    .map(|slot| Slot { ty: slot.ty.map(Type::array), name: slot.name.clone() })
                    .collect()
            }
            Con::Tuple => self.fields_layout(ty, 0, "")?,
            Con::Adt(item) => self.adt_layout(ty, item)?,
            Con::Class(_) => {
                return self.refuse(
                    "Udon holds a behaviour only by reference",
                    "use a `Link` to it, or move the data into a plain struct",
                );
            }
            Con::Never | Con::Length(_) | Con::Dynamic | Con::Param(_) => Vec::new(),
        })
    }

    fn fields_layout(&mut self, ty: &Ty, variant: usize, prefix: &str) -> Result<Vec<Slot>> {
        let (fields, mut slots) = (self.program.fields(ty, variant)?, Vec::new());
        for (name, ty) in &fields {
            let name = join_names(prefix, if fields.len() == 1 && name == "0" { "" } else { name });
            slots.extend(
                self.layout(ty)?
                    .iter()
                    .map(|slot| Slot { ty: slot.ty, name: join_names(&name, &slot.name) }),
            );
        }
        Ok(slots)
    }

    fn adt_layout(&mut self, ty: &Ty, item: ItemId) -> Result<Vec<Slot>> {
        let adt = self.program.adt(item)?;
        if let (Some(name), false) = (adt.external, adt.is_enum) {
            self.module.values.insert(item, name.to_owned());
            return Ok(one(Base::Value(item)));
        }
        if self.program.trait_method(ty, "Drop", "drop").is_some() {
            return adt.at().refuse(
                "Udon runs nothing when a value is dropped",
                "remove the `Drop` impl, and call a method where the value ends",
            );
        }
        let tag = self.tag(ty)?;
        let mut slots = match tag {
            Tag::None | Tag::Null => Vec::new(),
            Tag::Bool => vec![Slot {
                ty: Some(Type::BOOL),
                name: format!("is_{}", adt.variants[1].name.to_string().to_snake_case()).into(),
            }],
            Tag::Enum(_) => {
                self.declare_enum(item, &adt)?;
                one(Base::Enum(item))
            }
        };
        for (position, variant) in adt.variants.iter().enumerate() {
            let is_named = matches!(tag, Tag::Enum(_))
                || (position == 1 && !adt.variants[0].fields.is_empty());
            let prefix = if is_named {
                variant.name.unraw().to_string().to_snake_case()
            } else {
                String::new()
            };
            slots.extend(self.fields_layout(ty, position, &prefix)?);
        }
        Ok(slots)
    }

    pub(super) fn declare_enum(&mut self, item: ItemId, adt: &Adt<'_>) -> Result<()> {
        let mut variants = Vec::new();
        for variant in &adt.variants {
            if i32::try_from(variant.discriminant).is_err() {
                return adt.at().refuse(
                    "the export holds an enum in an `int`",
                    "keep its discriminants within an `i32`",
                );
            }
            let renamed = variant
                .attrs
                .iter()
                .find(|attr| attr.path().is_ident("csharp"))
                .and_then(|attr| attr.parse_args::<syn::LitStr>().ok());
            let name = renamed.map_or(variant.name.unraw().to_string(), |name| name.value());
            variants.push(ir::Variant {
                name,
                docs: docs(variant.attrs),
                value: variant.discriminant,
            });
        }
        let name = adt.external.map_or(adt.name.unraw().to_string(), str::to_owned);
        self.module.enums.insert(
            item,
            ir::Enum { name, docs: docs(adt.attrs), is_external: adt.external.is_some(), variants },
        );
        Ok(())
    }

    pub(super) fn tag(&mut self, ty: &Ty) -> Result<Tag> {
        let Some(con @ Con::Adt(item)) = ty.con() else { return Ok(Tag::None) };
        let (adt, option) = (self.program.adt(item)?, self.program.library_type("Option"));
        if con == option {
            let is_nullable = matches!(*self.layout(ty.inner())?, [Slot { ty: Some(leaf), .. }] if leaf.is_nullable());
            // A struct of one `Option` is null in C# for a value of its own.
            return Ok(
                if is_nullable
                    && matches!(
                        ty.inner().unshared().con(),
                        Some(Con::Str | Con::List | Con::Link | Con::Shadow)
                    )
                {
                    Tag::Null
                } else {
                    Tag::Bool
                },
            );
        }
        Ok(match adt.is_enum {
            false => Tag::None,
            true if con == self.program.library_type("Result") => Tag::Bool,
            true => Tag::Enum(item),
        })
    }

    /// The leaves and the type of each field of one variant.
    pub(super) fn fields_of(&mut self, ty: &Ty, variant: usize) -> Result<Vec<(Range<usize>, Ty)>> {
        let (mut end, mut fields) =
            (usize::from(matches!(self.tag(ty)?, Tag::Bool | Tag::Enum(_))), Vec::new());
        for position in 0..=variant {
            fields.clear();
            for (_, ty) in self.program.fields(ty, position)? {
                let start = end;
                end += self.layout(&ty)?.len();
                fields.push((start..end, ty));
            }
        }
        Ok(fields)
    }

    pub(super) fn variant_count(&mut self, ty: &Ty) -> Result<usize> {
        Ok(if let Some(Con::Adt(item)) = ty.con() {
            self.program.adt(item)?.variants.len()
        } else {
            1
        })
    }

    /// A value of which no part will be read.
    pub(super) fn unset(&mut self, ty: &Ty) -> Result<Value> {
        Ok(self
            .layout(ty)?
            .iter()
            .map(|slot| slot.ty.map_or(Part::Absent, |ty| Part::Leaf(Expr::unset(ty))))
            .collect())
    }

    pub(super) fn build(&mut self, ty: &Ty, variant: usize, fields: Vec<Value>) -> Result<Value> {
        let mut value = self.unset(ty)?;
        match self.tag(ty)? {
            Tag::None => {}
            Tag::Null => value[0] = Part::Leaf(Expr::zero(value[0].leaf().ty)),
            Tag::Bool => value[0] = Part::Leaf(Expr::bool(variant == 1)),
            Tag::Enum(item) => {
                value[0] = Part::Leaf(Literal::Variant(variant).typed(Type::of(Base::Enum(item))))
            }
        }
        for ((leaves, _), field) in self.fields_of(ty, variant)?.into_iter().zip(fields) {
            value.splice(leaves, field);
        }
        Ok(value)
    }

    /// Whether a value, or what is in a place, is of one variant.
    pub(super) fn is_variant(&mut self, value: &[Part], ty: &Ty, variant: usize) -> Result<Expr> {
        let tag = self.tag(ty)?;
        if tag == Tag::None {
            return Ok(Expr::bool(true));
        }
        let leaf = self.load(value[0].leaf().clone());
        let test = match tag {
            Tag::Null => leaf.clone().compare(
                if variant == 1 { Comparison::Ne } else { Comparison::Eq },
                Expr::zero(leaf.ty),
            ),
            Tag::Bool if variant == 1 => leaf,
            Tag::Bool => leaf.not(),
            _ => leaf.clone().compare(Comparison::Eq, Literal::Variant(variant).typed(leaf.ty)),
        };
        Ok(self.temporary(test))
    }

    /// Whether every leaf of a type can be held in a C# variable.
    pub(super) fn is_storable(&mut self, ty: &Ty) -> Result<bool> {
        Ok(self.layout(ty)?.iter().all(|slot| slot.ty.is_some()))
    }

    /// The C# type of a type that must have exactly one leaf.
    pub(super) fn leaf_type(&mut self, ty: &Ty) -> Result<Type> {
        match *self.layout(ty)? {
            [] => Ok(Type::VOID),
            [Slot { ty: Some(leaf), .. }] => Ok(leaf),
            _ => self.refuse(format!("C# has no one type for `{}`", self.program.spell(ty)), "the engine's members take and give numbers, text, links, its own values, and lists of these"),
        }
    }
}
