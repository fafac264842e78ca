//! What a crate declares apart from its classes.

use crate::Origin;
use elsa::FrozenVec;
use sanuki_schema::{EnumTable, Scalar};
use sanuki_syntax::{Entry, Function, ImplBlock, Methods};

/// An item's position among those that were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub(crate) usize);

/// A named item of a module.
pub struct Item {
    /// Where it is written.
    pub origin: Origin,
    /// What it is.
    pub kind: ItemKind,
}

/// The kinds of [`Item`].
pub enum ItemKind {
    /// A struct that is not a class.
    Struct {
        /// Its declaration.
        item: syn::ItemStruct,
        /// Its full name in C#, if it is `#[external]`.
        external: Option<String>,
        /// What Udon syncs it as, if it is one of the engine's values.
        scalar: Option<Scalar>,
    },
    /// An enum.
    Enum {
        /// Its declaration.
        item: syn::ItemEnum,
        /// Its full name in C#, if it is `#[external]`.
        external: Option<String>,
        /// Its table, if it derives `Syncable`.
        table: Option<EnumTable>,
    },
    /// A type alias.
    Alias(syn::ItemType),
    /// A free function.
    Function(Function),
    /// A constant.
    Const(syn::ItemConst),
    /// A trait, with the functions and constants that it has defaults for.
    Trait(Vec<Entry>),
    /// A `static`.
    Static,
}

/// An `impl` block, other than a class's block of methods.
pub struct Impl {
    /// Where it is written.
    pub origin: Origin,
    /// What it holds.
    pub block: Block,
}

/// The kinds of [`Impl`].
#[expect(clippy::large_enum_variant, reason = "each is boxed in the store")]
pub enum Block {
    /// Plain Rust.
    Plain(ImplBlock),
    /// An `#[external]` extension, or the members of a value type.
    External(Methods),
}

/// Crates are read when a path first leads into them, so these grow while they are borrowed.
#[derive(Default)]
pub(crate) struct Store {
    pub(crate) items: FrozenVec<Box<Item>>,
    pub(crate) impls: FrozenVec<Box<Impl>>,
}

impl Store {
    pub(crate) fn add(&self, origin: Origin, kind: ItemKind) -> ItemId {
        self.items.push(Box::new(Item { origin, kind }));
        ItemId(self.items.len() - 1)
    }

    pub(crate) fn add_impl(&self, origin: Origin, block: Block) {
        self.impls.push(Box::new(Impl { origin, block }));
    }
}
