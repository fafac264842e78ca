//! The second stage: infers the types in one instance of a function, and builds its tree.
//!
//! It assumes that rustc accepts the code. A generic function is checked anew for each set of
//! arguments, so that every method is looked up on a concrete type and traits need no solving.

mod calls;
mod coercion;
mod control;
mod expressions;
mod format;
mod macros;
mod operators;
mod patterns;

use crate::program::{Bound, Code, Program, Scope};
use crate::refusal::{At, Result};
use crate::tree::{BindingMode, Body, Expr, ExprKind, Instance, Label, Local, Pat, PatKind};
use crate::ty::{Con, Ty, Unknown};
use proc_macro2::Span;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::rc::Rc;
use syn::FnArg;

struct Infer<'p, 's> {
    program: &'p mut Program<'s>,
    scope: Scope,
    /// Each name's locals, the innermost last.
    locals: FxHashMap<Rc<str>, Vec<Rc<Local>>>,
    /// The names in scope, in the order in which they were declared.
    declared: Vec<Rc<str>>,
    /// Numbers the locals and the labels.
    counter: usize,
    /// Every type that may still be unknown at the end.
    unsettled: Vec<Ty>,
    /// Bounds whose subject is not known yet.
    pending: Vec<Bound>,
    /// What `return` gives, in the innermost function or closure.
    result: Ty,
    exits: Vec<Exit>,
    /// How many loops and closures are open.
    depth: usize,
    /// For each closure that is open, the first of its own locals, and the others that it uses.
    closures: Vec<(usize, Vec<Rc<Local>>)>,
}

/// Something that `break` can leave.
struct Exit {
    label: Label,
    name: Option<syn::Lifetime>,
    is_loop: bool,
    ty: Ty,
}

pub(crate) fn body(program: &mut Program<'_>, instance: &Instance) -> Result<Body> {
    let (function, signature) = (program[instance.function], program.signature(instance.function)?);
    let result = signature.result.substitute(&instance.arguments);
    let mut infer = Infer {
        program,
        scope: signature.scope.substitute(&instance.arguments),
        locals: FxHashMap::default(),
        declared: Vec::new(),
        counter: 0,
        unsettled: Vec::new(),
        pending: Vec::new(),
        result: result.clone(),
        exits: Vec::new(),
        depth: 0,
        closures: Vec::new(),
    };
    let mut parameters = Vec::new();
    let value = match function.code {
        Code::Const(_, value) => infer.coerced(value, &result)?,
        Code::Function(sig, Some(block)) => {
            for (input, ty) in sig.inputs.iter().zip(&signature.parameters) {
                let ty = ty.substitute(&instance.arguments);
                parameters.push(match input {
                    FnArg::Typed(typed) => infer.pattern(&typed.pat, &ty)?,
                    FnArg::Receiver(receiver) => {
                        binding(&infer.declare("self", ty, receiver.mutability.is_some()))
                    }
                });
            }
            infer.block(block, &result)?
        }
        Code::Function(_, None) => {
            return function.at().refuse("this function has no body", "give it one");
        }
    };
    infer.solve();
    infer.unsettled.iter().for_each(settle);
    Ok(Body { parameters, value })
}

fn settle(ty: &Ty) {
    ty.settle();
    ty.arguments().iter().for_each(settle);
}

fn binding(local: &Rc<Local>) -> Pat {
    Pat { ty: local.ty.clone(), kind: PatKind::Bind(Rc::clone(local), BindingMode::Move, None) }
}

impl ExprKind {
    fn typed(self, ty: impl Into<Ty>, at: At) -> Expr {
        Expr { kind: self, ty: ty.into(), at }
    }
}

fn unit(at: At) -> Expr {
    ExprKind::Build { variant: 0, fields: Vec::new(), rest: None }.typed(Con::Tuple, at)
}

fn read(local: &Rc<Local>, at: At) -> Expr {
    ExprKind::Local(Rc::clone(local)).typed(local.ty.clone(), at)
}

impl Infer<'_, '_> {
    fn at(&self, span: Span) -> At {
        self.scope.at(span)
    }

    fn unknown(&mut self) -> Ty {
        self.track(Ty::unknown(Unknown::Any))
    }

    fn track(&mut self, ty: Ty) -> Ty {
        self.unsettled.push(ty.clone());
        ty
    }

    fn written(&mut self, ty: &syn::Type) -> Result<Ty> {
        let ty = self.program.ty(&self.scope, ty)?;
        Ok(self.track(ty))
    }

    fn next_number(&mut self) -> usize {
        self.counter += 1;
        self.counter
    }

    /// A local that no name in the source refers to.
    fn hidden(&mut self, name: &str, ty: Ty) -> Rc<Local> {
        self.new_local(name, ty, false)
    }

    fn new_local(&mut self, name: &str, ty: Ty, is_mutable: bool) -> Rc<Local> {
        Rc::new(Local {
            id: self.next_number(),
            name: name.into(),
            ty,
            is_mutable,
            depth: self.depth,
            uses: Cell::new(0),
        })
    }

    fn declare(&mut self, name: &str, ty: Ty, is_mutable: bool) -> Rc<Local> {
        let local = self.new_local(name, ty, is_mutable);
        self.declared.push(Rc::clone(&local.name));
        self.locals.entry(Rc::clone(&local.name)).or_default().push(Rc::clone(&local));
        local
    }

    fn local(&mut self, name: &str) -> Option<Rc<Local>> {
        let local = Rc::clone(self.locals.get(name)?.last()?);
        local.uses.update(|uses| uses + if self.depth > local.depth { 2 } else { 1 });
        for (_, captures) in self.closures.iter_mut().filter(|(first, _)| local.id < *first) {
            if captures.iter().all(|captured| captured.id != local.id) {
                captures.push(Rc::clone(&local));
            }
        }
        Some(local)
    }

    /// Forgets the names that `inside` declares once it returns.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.declared.len();
        let result = inside(self);
        for name in self.declared.drain(outer..) {
            self.locals.entry(name).or_default().pop();
        }
        result
    }
}
