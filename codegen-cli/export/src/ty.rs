//! Rust's types, as far as the translation needs to tell them apart.
//!
//! rustc has the last word on whether a program is right, so types with one representation are one
//! type here: `String` and `str` are [`Con::Str`], and `Vec<T>` and `[T]` are a [`Con::List`].

use sanuki_schema::ClassId;
use sanuki_source::ItemId;
use std::cell::{Cell, OnceCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// An integer type. `isize` is an `i64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Int {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    /// `usize`. It is held in an `int`, whose negative values stand for the highest ones.
    Size,
}

impl Int {
    pub(crate) const NAMES: [(&str, Self); 10] = [
        ("i8", Self::I8),
        ("i16", Self::I16),
        ("i32", Self::I32),
        ("i64", Self::I64),
        ("isize", Self::I64),
        ("u8", Self::U8),
        ("u16", Self::U16),
        ("u32", Self::U32),
        ("u64", Self::U64),
        ("usize", Self::Size),
    ];

    /// The width in Rust.
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 => 16,
            Self::I32 | Self::U32 => 32,
            Self::I64 | Self::U64 | Self::Size => 64,
        }
    }

    pub(crate) fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The least and the greatest value in Rust.
    pub(crate) fn limits(self) -> (i128, i128) {
        let count = 1_i128 << self.bits();
        if self.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    /// The value with the same low bits.
    pub(crate) fn wrap(self, value: i128) -> i128 {
        let (least, _) = self.limits();
        value.wrapping_sub(least).rem_euclid(1 << self.bits()) + least
    }
}

/// A type without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Con {
    Bool,
    Char,
    Int(Int),
    F32,
    F64,
    Str,
    Never,
    Ref,
    Mut,
    Tuple,
    /// Takes the element, and a `Length` or `Dynamic`.
    List,
    Length(usize),
    Dynamic,
    /// A struct or an enum.
    Adt(ItemId),
    Class(ClassId),
    /// Takes a `Class`.
    Link,
    /// An opened link, such as `self`. Takes a `Class`.
    Shadow,
    /// Any iterator. Takes the item.
    Iter,
    /// Any closure. Takes the parameters, then the result.
    Fn,
    /// `Self::method`. Takes the tuple of its parameters.
    Handler,
    /// A generic parameter, by position.
    Param(usize),
}

/// What a type that is not known yet may turn out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unknown {
    Any,
    Int,
    Float,
}

#[derive(Debug)]
enum Node {
    Known(Con, Vec<Ty>),
    Unknown(Cell<Unknown>, OnceCell<Ty>),
}

#[derive(Clone, Debug)]
pub(crate) struct Ty(Rc<Node>);

impl From<Con> for Ty {
    fn from(con: Con) -> Self {
        Self::new(con, Vec::new())
    }
}

impl Ty {
    pub(crate) fn new(con: Con, arguments: Vec<Ty>) -> Self {
        Self(Rc::new(Node::Known(con, arguments)))
    }

    pub(crate) fn unknown(kind: Unknown) -> Self {
        Self(Rc::new(Node::Unknown(Cell::new(kind), OnceCell::new())))
    }

    pub(crate) fn unit() -> Self {
        Con::Tuple.into()
    }

    pub(crate) fn size() -> Self {
        Con::Int(Int::Size).into()
    }

    pub(crate) fn shadow(class: ClassId) -> Self {
        Self::from(Con::Class(class)).within(Con::Shadow)
    }

    /// This type as the only argument of another.
    pub(crate) fn within(&self, con: Con) -> Self {
        Self::new(con, vec![self.clone()])
    }

    pub(crate) fn list(&self) -> Self {
        Self::new(Con::List, vec![self.clone(), Con::Dynamic.into()])
    }

    fn root(&self) -> &Self {
        let mut ty = self;
        while let Node::Unknown(_, link) = &*ty.0
            && let Some(next) = link.get()
        {
            ty = next;
        }
        ty
    }

    pub(crate) fn con(&self) -> Option<Con> {
        match &*self.root().0 {
            Node::Known(con, _) => Some(*con),
            Node::Unknown(..) => None,
        }
    }

    pub(crate) fn is(&self, con: Con) -> bool {
        self.con() == Some(con)
    }

    pub(crate) fn arguments(&self) -> &[Ty] {
        match &*self.root().0 {
            Node::Known(_, arguments) => arguments,
            Node::Unknown(..) => &[],
        }
    }

    /// The first argument: a reference's target, a list's element or an iterator's item.
    pub(crate) fn inner(&self) -> &Ty {
        &self.arguments()[0]
    }

    pub(crate) fn unknown_kind(&self) -> Option<Unknown> {
        match &*self.root().0 {
            Node::Known(..) => None,
            Node::Unknown(kind, _) => Some(kind.get()),
        }
    }

    /// The type, or the one that a number has if nothing more is learnt of it.
    pub(crate) fn con_or_default(&self) -> Option<Con> {
        match self.unknown_kind() {
            Some(Unknown::Int) => Some(Con::Int(Int::I32)),
            Some(Unknown::Float) => Some(Con::F64),
            _ => self.con(),
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self.con_or_default(), Some(Con::Int(_) | Con::F32 | Con::F64))
    }

    pub(crate) fn is_reference(&self) -> bool {
        matches!(self.con(), Some(Con::Ref | Con::Mut))
    }

    /// The type behind any references.
    pub(crate) fn bare(&self) -> &Ty {
        if self.is_reference() { self.inner().bare() } else { self }
    }

    /// The type behind any shared references, which have their target's representation.
    pub(crate) fn unshared(&self) -> &Ty {
        if self.is(Con::Ref) { self.inner().unshared() } else { self }
    }

    /// The class of a link or a shadow.
    pub(crate) fn class(&self) -> Option<ClassId> {
        match self.con()? {
            Con::Class(class) => Some(class),
            Con::Link | Con::Shadow => self.inner().class(),
            _ => None,
        }
    }

    /// The length of an array.
    pub(crate) fn length(&self) -> Option<usize> {
        match self.con()? {
            Con::Length(length) => Some(length),
            Con::List => self.arguments()[1].length(),
            _ => None,
        }
    }

    pub(crate) fn contains(&self, is_wanted: &impl Fn(&Ty) -> bool) -> bool {
        is_wanted(self) || self.arguments().iter().any(|argument| argument.contains(is_wanted))
    }

    /// Types share their parts, so a few lines can make one that takes for ever to go through.
    pub(crate) fn is_huge(&self) -> bool {
        const MOST_PARTS: usize = 10_000;
        let seen = Cell::new(0);
        self.contains(&|_| seen.replace(seen.get() + 1) == MOST_PARTS)
    }

    pub(crate) fn substitute(&self, arguments: &[Ty]) -> Ty {
        match self.con() {
            Some(Con::Param(position)) => arguments[position].clone(),
            Some(con) if !arguments.is_empty() && !self.arguments().is_empty() => {
                Self::new(con, self.arguments().iter().map(|ty| ty.substitute(arguments)).collect())
            }
            _ => self.clone(),
        }
    }

    /// Settles whatever is still unknown in the type, as rustc would.
    pub(crate) fn settle(&self) {
        if self.con().is_none() {
            self.unify(&self.con_or_default().unwrap_or(Con::Tuple).into());
        }
    }

    /// Makes two types one, and returns whether they can be. It overlooks what Rust's coercions
    /// change and the representation does not: shared references, and the lengths of arrays.
    pub(crate) fn unify(&self, other: &Ty) -> bool {
        let (left, right) = (self.root(), other.root());
        if Rc::ptr_eq(&left.0, &right.0) {
            return true;
        }
        match (left.unknown_kind(), right.unknown_kind()) {
            (Some(Unknown::Any), _) => return left.bind(right),
            (_, Some(Unknown::Any)) => return right.bind(left),
            _ => {}
        }
        match (left.con(), right.con()) {
            (Some(a), Some(b)) if a == b && left.arguments().len() == right.arguments().len() => {
                left.arguments().iter().zip(right.arguments()).all(|(a, b)| a.unify(b))
            }
            (Some(Con::Ref), _) => left.inner().unify(right),
            (_, Some(Con::Ref)) => left.unify(right.inner()),
            (None, _) => left.could_be(right) && left.bind(right),
            (_, None) => right.could_be(left) && right.bind(left),
            (a, b) => [a, b].iter().all(|con| matches!(con, Some(Con::Length(_) | Con::Dynamic))),
        }
    }

    fn bind(&self, to: &Ty) -> bool {
        let Node::Unknown(_, link) = &*self.0 else { return false };
        if Rc::ptr_eq(&self.0, &to.unshared().root().0) {
            return true;
        }
        !to.contains(&|part| Rc::ptr_eq(&self.0, &part.root().0)) && link.set(to.clone()).is_ok()
    }

    /// Whether this type could be an instance of `pattern`. Nothing is learnt from asking.
    pub(crate) fn could_be(&self, pattern: &Ty) -> bool {
        let (ty, pattern) = (self.unshared(), pattern.unshared());
        let is_float = |ty: &Ty| matches!(ty.con_or_default(), Some(Con::F32 | Con::F64));
        match (ty.con(), pattern.con()) {
            (Some(Con::Dynamic), Some(Con::Param(_))) => false,
            (_, Some(Con::Param(_))) | (Some(Con::Length(_)), Some(Con::Dynamic)) => true,
            (Some(a), Some(b)) => {
                a == b && ty.arguments().iter().zip(pattern.arguments()).all(|(a, b)| a.could_be(b))
            }
            _ if [ty, pattern].iter().any(|ty| ty.unknown_kind() == Some(Unknown::Any)) => true,
            _ => ty.is_number() && pattern.is_number() && is_float(ty) == is_float(pattern),
        }
    }
}

/// For types that inference has settled.
impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        self.con() == other.con() && self.arguments() == other.arguments()
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.con(), self.arguments()).hash(state);
    }
}
