//! The small typed form between Rust and C#.
//!
//! Every value is one C# value here: structs, tuples and enums have been taken apart into *leaves*.
//! Expressions mean what they mean in Udon, where conversions fault and `int` arithmetic wraps.

mod effects;
mod expr;
mod fold;
mod stmt;

pub(crate) use effects::Effects;
pub(crate) use expr::{Check, Constant, Expr, Literal, Native, Op, Segment};
pub(crate) use stmt::{Label, Stmt, StmtKind, ends_in_jump};

use crate::program::FunctionId;
use crate::refusal::At;
use crate::ty::Int;
use sanuki_schema::ClassId;
use sanuki_source::ItemId;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A C# type: `base`, in `rank` levels of arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type {
    pub(crate) base: Base,
    pub(crate) rank: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Base {
    Void,
    Bool,
    Int(Int),
    /// One UTF-16 unit. Rust's `char` is wider, and is held in an `int`.
    Char,
    Float,
    Double,
    String,
    Object,
    Class(ClassId),
    Enum(ItemId),
    /// One of the engine's structs.
    Value(ItemId),
}

impl Type {
    pub(crate) const VOID: Self = Self::of(Base::Void);
    pub(crate) const BOOL: Self = Self::of(Base::Bool);
    pub(crate) const INT: Self = Self::int(Int::I32);
    pub(crate) const SIZE: Self = Self::int(Int::Size);
    pub(crate) const STRING: Self = Self::of(Base::String);
    pub(crate) const CHAR: Self = Self::of(Base::Char);

    pub(crate) const fn of(base: Base) -> Self {
        Self { base, rank: 0 }
    }

    pub(crate) const fn int(int: Int) -> Self {
        Self::of(Base::Int(int))
    }

    pub(crate) fn array(self) -> Self {
        Self { rank: self.rank + 1, ..self }
    }

    pub(crate) fn element(self) -> Self {
        Self { rank: self.rank - 1, ..self }
    }

    pub(crate) fn as_int(self) -> Option<Int> {
        match self {
            Self { base: Base::Int(int), rank: 0 } => Some(int),
            _ => None,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        self.rank == 0 && matches!(self.base, Base::Float | Base::Double)
    }

    pub(crate) fn is_nullable(self) -> bool {
        self.rank > 0 || matches!(self.base, Base::String | Base::Class(_))
    }

    /// The least and the greatest value in C#, for an integer type.
    pub(crate) fn limits(self) -> Option<(i128, i128)> {
        match self.as_int() {
            Some(Int::Size) => Some(Int::I32.limits()),
            Some(int) => Some(int.limits()),
            None => (self == Self::CHAR).then(|| Int::U16.limits()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VarId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FieldId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MethodId(pub(crate) usize);

/// The C# class that has a method or a constant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Host {
    Behaviour(ClassId),
    /// A static class, by the name that it would like.
    Static(Rc<str>),
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// In snake case. It is empty if nothing in the source suggests one.
    pub(crate) name: Rc<str>,
    pub(crate) ty: Type,
    /// Whether the source declares it with `let`, so that a reader will look for it.
    pub(crate) is_declared: bool,
    /// Whether it is `mut` there.
    pub(crate) is_mutable: bool,
}

impl Variable {
    pub(crate) fn new(name: &str, ty: Type) -> Self {
        Self { name: name.into(), ty, is_declared: false, is_mutable: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    Value,
    Ref,
    Out,
}

pub(crate) struct Method {
    /// In snake case.
    pub(crate) name: String,
    pub(crate) host: Host,
    /// What it was translated from, unless the exporter made it up.
    pub(crate) source: Option<FunctionId>,
    pub(crate) at: At,
    pub(crate) is_static: bool,
    /// Whether code outside the package may call it, so that its parameters must stay.
    pub(crate) is_interface: bool,
    /// The hook that it replaces, if that is translated too.
    pub(crate) overrides: Option<MethodId>,
    pub(crate) overriders: Vec<MethodId>,
    /// Whether a class that the export does not know of could run anything in its place.
    pub(crate) is_open: bool,
    pub(crate) parameters: Vec<(VarId, Passing)>,
    /// For each parameter that it had at first, how it is passed now, if it still is.
    pub(crate) kept: Option<Vec<Option<Passing>>>,
    pub(crate) result: Type,
    pub(crate) variables: Vec<Variable>,
    pub(crate) body: Vec<Stmt>,
    /// What a call of it may do.
    pub(crate) effects: Effects,
    /// Whether it needs `[RecursiveMethod]`.
    pub(crate) is_guarded: bool,
    /// Whether anything can still reach it.
    pub(crate) is_used: bool,
}

impl Method {
    /// An empty method that only the package calls.
    pub(crate) fn made_up(name: String, host: Host, at: At, is_static: bool) -> Self {
        Self {
            name,
            host,
            source: None,
            at,
            is_static,
            is_interface: false,
            overrides: None,
            overriders: Vec::new(),
            is_open: false,
            parameters: Vec::new(),
            kept: None,
            result: Type::VOID,
            variables: Vec::new(),
            body: Vec::new(),
            effects: Effects::all(),
            is_guarded: false,
            is_used: true,
        }
    }

    pub(crate) fn add_variable(&mut self, name: &str, ty: Type) -> Expr {
        self.variables.push(Variable::new(name, ty));
        Op::Var(VarId(self.variables.len() - 1)).leaf(ty)
    }
}

/// One leaf of a class's field.
pub(crate) struct Field {
    /// In snake case.
    pub(crate) name: String,
    pub(crate) class: ClassId,
    /// Its position in the struct, unless the exporter made it up.
    pub(crate) source: Option<usize>,
    pub(crate) ty: Type,
    pub(crate) initial: Option<Expr>,
    pub(crate) on_change: Option<MethodId>,
}

/// An enum, or the tag of one with data.
pub(crate) struct Enum {
    pub(crate) name: String,
    pub(crate) docs: Vec<String>,
    pub(crate) is_external: bool,
    pub(crate) variants: Vec<Variant>,
}

pub(crate) struct Variant {
    pub(crate) name: String,
    pub(crate) docs: Vec<String>,
    pub(crate) value: i128,
}

/// Everything that is exported.
#[derive(Default)]
pub(crate) struct Module {
    pub(crate) methods: Vec<Method>,
    pub(crate) fields: Vec<Field>,
    /// The methods that `world.toml` or an attribute names, for Udon to call by name.
    pub(crate) handlers: Vec<MethodId>,
    /// The library's methods that give a list with one more item.
    pub(crate) appenders: Vec<MethodId>,
    pub(crate) enums: BTreeMap<ItemId, Enum>,
    /// The full names of the engine's structs.
    pub(crate) values: BTreeMap<ItemId, String>,
}

impl std::ops::Index<MethodId> for Module {
    type Output = Method;

    fn index(&self, id: MethodId) -> &Method {
        &self.methods[id.0]
    }
}

impl std::ops::IndexMut<MethodId> for Module {
    fn index_mut(&mut self, id: MethodId) -> &mut Method {
        &mut self.methods[id.0]
    }
}

impl Module {
    pub(crate) fn method_ids(&self) -> impl Iterator<Item = MethodId> + use<> {
        (0..self.methods.len()).map(MethodId)
    }

    /// Visits every expression, with the method that it is in.
    pub(crate) fn visit_exprs<'m>(&'m self, visit: &mut impl FnMut(&'m Method, &'m Expr)) {
        for method in &self.methods {
            method.body.iter().for_each(|stmt| stmt.visit_exprs(&mut |expr| visit(method, expr)));
        }
    }

    /// The methods that Udon is asked to call, apart from events and what the network sends.
    pub(crate) fn named_methods(&self) -> Vec<MethodId> {
        let mut named: Vec<MethodId> = self
            .fields
            .iter()
            .filter_map(|field| field.on_change)
            .chain(self.handlers.iter().copied())
            .collect();
        self.visit_exprs(&mut |_, expr| {
            named.extend(if let Op::NameOf(method) = expr.op { Some(method) } else { None })
        });
        named
    }

    pub(crate) fn add(&mut self, method: Method) -> MethodId {
        self.methods.push(method);
        MethodId(self.methods.len() - 1)
    }
}
