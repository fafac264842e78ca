//! A function's body with every name resolved and every type known.
//!
//! Coercions, automatic borrows and dereferences are explicit, and `while`, `?`, destructuring
//! assignment and the standard macros are spelt out in simpler terms.

use crate::program::FunctionId;
use crate::refusal::At;
use crate::ty::Ty;
use sanuki_schema::ClassId;
use std::cell::Cell;
use std::rc::Rc;

/// A function with its generic arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Instance {
    pub(crate) function: FunctionId,
    pub(crate) arguments: Vec<Ty>,
}

pub(crate) struct Body {
    pub(crate) parameters: Vec<Pat>,
    pub(crate) value: Expr,
}

#[derive(Debug)]
pub(crate) struct Local {
    /// Unique in its function.
    pub(crate) id: usize,
    pub(crate) name: Rc<str>,
    pub(crate) ty: Ty,
    pub(crate) is_mutable: bool,
    /// How many loops and closures its declaration is in.
    pub(crate) depth: usize,
    /// How often the code names it. A use that can run again counts twice.
    pub(crate) uses: Cell<usize>,
}

/// A loop or a labelled block. It is unique in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label(pub(crate) usize);

pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) ty: Ty,
    pub(crate) at: At,
}

pub(crate) enum ExprKind {
    Literal(Literal),
    Local(Rc<Local>),
    Const(Instance),
    Handler(FunctionId),
    /// `self.base()`.
    Base,
    /// A field of a struct or a tuple.
    Field(Box<Expr>, usize),
    /// A field of the behaviour behind a shadow.
    ClassField(Box<Expr>, ClassId, usize),
    Index(Box<Expr>, Box<Expr>),
    /// Part of a list or of a string, with the range that picks it.
    Slice(Box<Expr>, Box<Expr>),
    Deref(Box<Expr>),
    /// Whether it is mutable is in the type.
    Borrow(Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Cast(Box<Expr>),
    Assign(Box<Expr>, Box<Expr>),
    Update(Operator, Box<Expr>, Box<Expr>),
    /// A struct, a tuple or a variant. The fields are in the order of evaluation.
    Build {
        variant: usize,
        fields: Vec<(usize, Expr)>,
        rest: Option<Box<Expr>>,
    },
    List(Vec<Expr>),
    Call(Instance, Vec<Expr>),
    Closure(Rc<Closure>),
    CallClosure(Box<Expr>, Vec<Expr>),
    IntoIter(Box<Expr>),
    Format(Vec<Piece>, Vec<Expr>),
    /// `let` in a condition.
    Let(Box<Pat>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Match(Box<Expr>, Vec<Arm>),
    Block(Vec<Stmt>, Option<Box<Expr>>),
    Labelled(Label, Box<Expr>),
    Loop(Label, Box<Expr>),
    For(Label, Box<Pat>, Box<Expr>, Box<Expr>),
    Break(Label, Box<Expr>),
    Continue(Label),
    Return(Box<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) enum Literal {
    Bool(bool),
    Char(char),
    Int(i128),
    /// As written, since rounding twice could give another `f32`.
    Float(String),
    Text(Rc<str>),
}

#[derive(Clone)]
pub(crate) enum Operator {
    Primitive(Arithmetic),
    Overloaded(Instance),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

pub(crate) struct Closure {
    pub(crate) body: Body,
    pub(crate) captures: Vec<Rc<Local>>,
    pub(crate) is_move: bool,
}

pub(crate) struct Arm {
    pub(crate) pattern: Pat,
    pub(crate) guard: Option<Expr>,
    pub(crate) value: Expr,
}

pub(crate) enum Stmt {
    Let { pattern: Pat, value: Option<Expr>, otherwise: Option<Expr> },
    Expr(Expr),
}

pub(crate) struct Pat {
    pub(crate) kind: PatKind,
    /// The type of what it is matched against.
    pub(crate) ty: Ty,
}

pub(crate) enum PatKind {
    Any,
    Bind(Rc<Local>, BindingMode, Option<Box<Pat>>),
    /// Looks through a reference.
    Deref(Box<Pat>),
    /// Holds if every one of these comparisons does.
    Compare(Vec<(Comparison, Expr)>),
    Fields(usize, Vec<(usize, Pat)>),
    Slice {
        before: Vec<Pat>,
        rest: Option<Box<Pat>>,
        after: Vec<Pat>,
    },
    Or(Vec<Pat>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BindingMode {
    Move,
    Ref,
    Mut,
}

/// A part of a format string.
pub(crate) enum Piece {
    Text(String),
    Argument(usize, Spec),
}

/// What follows the colon in `{:>8.2}`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spec {
    pub(crate) fill: Option<char>,
    pub(crate) align: Option<Align>,
    pub(crate) has_plus: bool,
    pub(crate) pads_with_zeros: bool,
    pub(crate) width: Option<Count>,
    pub(crate) precision: Option<Count>,
    pub(crate) style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Count {
    Fixed(usize),
    Argument(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Style {
    #[default]
    Display,
    Debug,
    LowerHex,
    UpperHex,
    Binary,
}

impl Local {
    /// Whether it is used only once, so that its arrays need no copy then.
    pub(crate) fn is_spent(&self) -> bool {
        self.uses.get() <= 1
    }
}

impl Expr {
    /// Whether it names storage, and so is not a value of its own.
    pub(crate) fn is_place(&self) -> bool {
        use ExprKind::*;
        matches!(
            self.kind,
            Local(_) | Const(_) | Field(..) | ClassField(..) | Index(..) | Slice(..) | Deref(_)
        )
    }
}
