//! Expressions. They all have one shape, an operation on operands that are evaluated in order, so
//! that a pass need not know every operation.

use super::{Effects, FieldId, Host, MethodId, Type, VarId};
use crate::program::FunctionId;
use crate::tree::{Arithmetic, Comparison};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub(crate) op: Op,
    pub(crate) ty: Type,
    pub(crate) operands: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Op {
    Literal(Literal),
    Const(Rc<Constant>),
    /// The name of a method, as a string.
    NameOf(MethodId),
    This,
    Base,
    Var(VarId),
    /// A field of this behaviour, or of its operand.
    Field(FieldId),
    /// A field of one of the engine's structs.
    Member(Rc<str>),
    /// An element.
    Index(Check),
    Length,
    /// The next element in a `foreach`. It is the first thing in its loop, which it ends after the last.
    Each,
    Not,
    Negate,
    Complement,
    Binary(Arithmetic),
    Compare(Comparison),
    And,
    Or,
    Select,
    Cast,
    /// Between `int` and `usize`, for a value that is the same in both.
    Retype,
    /// A `usize`, or the greatest `int` if it is greater.
    Saturate,
    /// Takes the length.
    NewArray,
    ArrayOf,
    /// An instance method's first operand is its receiver.
    Call(MethodId),
    Ref,
    Out,
    Native(Rc<Native>),
    /// Joins its operands as text, each with the format that .NET is given for it.
    Format(Rc<[Rc<str>]>),
}

/// Whether Rust could panic at an index, so that reading it must not be left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Check {
    /// The index is known to be within bounds.
    None,
    Own,
    /// The read before this one, of a parallel array, has made the check.
    Shared,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    Bool(bool),
    Int(i128),
    /// An integer that is best written as a character.
    Char(char),
    /// The bits of an `f64`, so that a NaN equals itself.
    Float(u64),
    Text(Rc<str>),
    Variant(usize),
    /// Null, or an engine struct of zeros.
    Default,
    /// A value that nothing will read, such as the payload of `None`.
    Unset,
}

/// A `const`, or a table: an array that is built once and never changed.
#[derive(Debug)]
pub(crate) struct Constant {
    pub(crate) id: usize,
    /// In snake case.
    pub(crate) name: String,
    pub(crate) host: Host,
    pub(crate) source: Option<FunctionId>,
    pub(crate) value: Expr,
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// A use of something that C# or the engine has.
#[derive(Debug, PartialEq)]
pub(crate) struct Native {
    /// In snake case.
    pub(crate) name: String,
    pub(crate) segments: Vec<Segment>,
    pub(crate) effects: Effects,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Segment {
    Text(String),
    Operand(usize),
    /// An operand and the dot after it.
    Receiver(usize),
    Type(Type),
    /// A type by its full name.
    Named(String),
}

impl Op {
    pub(crate) fn leaf(self, ty: Type) -> Expr {
        Expr { op: self, ty, operands: Vec::new() }
    }

    /// The operation as it stands, however much is known of its operands.
    pub(crate) fn exactly(self, ty: Type, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr { op: self, ty, operands: operands.into() }
    }

    pub(crate) fn on(self, ty: Type, operands: impl Into<Vec<Expr>>) -> Expr {
        self.exactly(ty, operands).folded()
    }
}

impl Native {
    /// Whether C# lets it stand as a statement.
    pub(crate) fn is_call(&self) -> bool {
        let text = |segment: Option<&Segment>| {
            if let Some(Segment::Text(text)) = segment { text.clone() } else { String::new() }
        };
        text(self.segments.last()).ends_with(')') && !text(self.segments.first()).starts_with('(')
    }

    /// Reads a template such as `{System.Array}.IndexOf($0, $1)`. `{0}` is one of `types`.
    pub(crate) fn parse(name: &str, mut template: &str, types: &[Type], effects: Effects) -> Op {
        let mut segments = Vec::new();
        while let Some(position) = template.find(['$', '{']) {
            segments.extend((position > 0).then(|| Segment::Text(template[..position].to_owned())));
            let (mark, rest) = template[position..].split_at(1);
            let end = rest.find(
                |symbol: char| if mark == "$" { !symbol.is_ascii_digit() } else { symbol == '}' },
            );
            let (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
            let (segment, rest) = match (mark, word.parse::<usize>()) {
                ("$", Ok(operand)) if rest.starts_with('.') => {
                    (Segment::Receiver(operand), &rest[1..])
                }
                ("$", Ok(operand)) => (Segment::Operand(operand), rest),
                (_, Ok(ty)) => (Segment::Type(types[ty]), &rest[1..]),
                (_, Err(_)) => (Segment::Named(word.to_owned()), &rest[1..]),
            };
            segments.push(segment);
            template = rest;
        }
        segments.extend((!template.is_empty()).then(|| Segment::Text(template.to_owned())));
        Op::Native(Rc::new(Self { name: name.to_owned(), segments, effects }))
    }
}

impl Literal {
    pub(crate) fn typed(self, ty: Type) -> Expr {
        Op::Literal(self).leaf(ty)
    }
}

impl Expr {
    pub(crate) fn bool(value: bool) -> Self {
        Literal::Bool(value).typed(Type::BOOL)
    }

    pub(crate) fn int(value: i128, ty: Type) -> Self {
        Literal::Int(value).typed(ty)
    }

    pub(crate) fn size(value: usize) -> Self {
        Self::int(value as i128, Type::SIZE)
    }

    pub(crate) fn text(text: &str) -> Self {
        Literal::Text(text.into()).typed(Type::STRING)
    }

    pub(crate) fn unset(ty: Type) -> Self {
        Literal::Unset.typed(ty)
    }

    /// What a new array of this type is filled with.
    pub(crate) fn zero(ty: Type) -> Self {
        let literal = match ty {
            Type::BOOL => Literal::Bool(false),
            _ if ty.limits().is_some() => Literal::Int(0),
            _ if ty.is_float() => Literal::Float(0),
            _ => Literal::Default,
        };
        literal.typed(ty)
    }

    pub(crate) fn not(self) -> Self {
        Op::Not.on(Type::BOOL, [self])
    }

    pub(crate) fn compare(self, comparison: Comparison, other: Self) -> Self {
        Op::Compare(comparison).on(Type::BOOL, [self, other])
    }

    /// For operands of the same type, of 32 bits or more.
    pub(crate) fn binary(self, arithmetic: Arithmetic, other: Self) -> Self {
        Op::Binary(arithmetic).on(self.ty, [self, other])
    }

    pub(crate) fn plus(self, number: i128) -> Self {
        let (arithmetic, number) = (
            if number < 0 { Arithmetic::Sub } else { Arithmetic::Add },
            Self::int(number.abs(), self.ty),
        );
        self.binary(arithmetic, number)
    }

    pub(crate) fn select(self, then: Self, otherwise: Self) -> Self {
        Op::Select.on(then.ty, [self, then, otherwise])
    }

    pub(crate) fn cast(self, ty: Type) -> Self {
        Op::Cast.on(ty, [self])
    }

    pub(crate) fn as_var(&self) -> Option<VarId> {
        match self.op {
            Op::Var(id) => Some(id),
            _ => None,
        }
    }

    pub(crate) fn is_unset(&self) -> bool {
        self.op == Op::Literal(Literal::Unset)
    }

    /// Whether it is a variable or a field of this behaviour, which cost nothing to use.
    pub(crate) fn is_slot(&self) -> bool {
        matches!(self.op, Op::Var(_) | Op::Field(_)) && self.operands.is_empty()
    }

    /// Whether it always has the same value, and costs nothing.
    pub(crate) fn is_fixed(&self) -> bool {
        matches!(self.op, Op::Literal(_) | Op::Const(_) | Op::NameOf(_) | Op::This | Op::Base)
            || self.value().is_some()
    }

    /// Visits it and then its operands.
    pub(crate) fn visit<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        self.operands.iter().for_each(|operand| operand.visit(visit));
    }

    /// Visits its operands and then it.
    pub(crate) fn rewrite(&mut self, rewrite: &mut impl FnMut(&mut Self)) {
        self.operands.iter_mut().for_each(|operand| operand.rewrite(rewrite));
        rewrite(self);
    }

    pub(crate) fn any(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        is_wanted(self) || self.operands.iter().any(|operand| operand.any(is_wanted))
    }

    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::unset(self.ty))
    }
}
