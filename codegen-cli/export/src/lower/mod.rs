//! The third stage: turns typed Rust into the small form.
//!
//! A value is a row of [`Part`]s, one for each leaf of its type. Closures, iterators and mutable
//! references exist only here, at export time: code that handles one is inlined. Each step's result
//! goes into a variable of its own, so the order of evaluation is plain; later passes tidy up.

mod calls;
mod classes;
mod compare;
mod constants;
mod control;
mod derived;
mod emit;
mod engine;
mod expressions;
mod format;
mod indexed;
mod intrinsics;
mod iterators;
mod keeping;
mod layout;
mod numbers;
mod patterns;
mod places;
mod stateful;
mod unicode;

pub(crate) use classes::is_translated;
pub(crate) use engine::SEND;

use crate::infer;
use crate::ir::{self, Expr, FieldId, MethodId, Module};
use crate::program::Program;
use crate::refusal::{At, Refusal, Result};
use crate::tree::{self, Instance};
use crate::ty::Ty;
use control::Exit;
use emit::Unit;
use layout::Slot;
use rustc_hash::FxHashMap;
use sanuki_schema::ClassId;
use std::collections::VecDeque;
use std::rc::Rc;

/// One leaf of a value or of a place.
#[derive(Clone)]
enum Part {
    /// In a value, something that never changes. In a place, something that can be assigned.
    Leaf(Expr),
    /// A mutable reference.
    Place(Rc<Value>),
    Closure(Rc<(Rc<tree::Closure>, Frame)>),
    Iter(Rc<iterators::Iter>),
    /// Stands for one of the last three where there is none, as in `None`.
    Absent,
}

type Value = Vec<Part>;

/// The state of one function or closure that is being lowered, inline or not.
#[derive(Clone, Default)]
struct Frame {
    locals: FxHashMap<usize, Value>,
    exits: Vec<(tree::Label, Exit)>,
    /// Where `return` goes, unless the frame is a method's own.
    inlined: Option<Exit>,
    is_library: bool,
    /// The locals that are being returned, and that end with the method.
    returned: Vec<usize>,
}

pub(crate) struct Lower<'p, 's> {
    program: &'p mut Program<'s>,
    pub(crate) module: Module,
    pub(crate) refusals: Vec<Refusal>,
    methods: FxHashMap<Instance, MethodId>,
    /// The methods whose bodies are still to do.
    queue: VecDeque<(MethodId, Instance)>,
    bodies: FxHashMap<Instance, Rc<tree::Body>>,
    layouts: FxHashMap<Ty, Option<Rc<[Slot]>>>,
    fields: FxHashMap<(ClassId, usize), Rc<[FieldId]>>,
    /// By the class whose code asks for one, and the class that has it.
    copiers: FxHashMap<(ClassId, ClassId, keeping::Copying), MethodId>,
    kept_fields: FxHashMap<FieldId, FieldId>,
    constants: FxHashMap<Instance, Option<Rc<Value>>>,
    constants_made: usize,
    unit: Unit,
    frame: Frame,
    /// The last place in the user's code. The library's faults are reported there.
    at: At,
}

impl<'p, 's> Lower<'p, 's> {
    pub(crate) fn new(program: &'p mut Program<'s>) -> Self {
        let function = program.library_function("fail");
        Self {
            at: program[function].at(),
            program,
            module: Module::default(),
            refusals: Vec::new(),
            methods: FxHashMap::default(),
            queue: VecDeque::new(),
            bodies: FxHashMap::default(),
            layouts: FxHashMap::default(),
            fields: FxHashMap::default(),
            copiers: FxHashMap::default(),
            kept_fields: FxHashMap::default(),
            constants: FxHashMap::default(),
            constants_made: 0,
            unit: Unit::default(),
            frame: Frame::default(),
        }
    }

    /// Lowers every method that has been asked for, and whatever those use.
    pub(crate) fn finish(&mut self) {
        while let Some((method, instance)) = self.queue.pop_front() {
            self.recover(|lower| lower.define(method, &instance));
        }
    }

    /// Notes a refusal, so that the rest of the world can still be checked.
    fn recover<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        work(self).map_err(|refusal| self.refusals.push(*refusal)).ok()
    }

    fn refuse<T>(&self, message: impl Into<String>, help: impl Into<String>) -> Result<T> {
        self.at.refuse(message, help)
    }

    fn body(&mut self, instance: &Instance) -> Result<Rc<tree::Body>> {
        if let Some(body) = self.bodies.get(instance) {
            return Ok(Rc::clone(body));
        }
        let body = Rc::new(
            infer::body(self.program, instance).map_err(|refusal| self.blame(refusal, instance))?,
        );
        self.bodies.insert(instance.clone(), Rc::clone(&body));
        Ok(body)
    }

    fn blame(&self, mut refusal: Box<Refusal>, instance: &Instance) -> Box<Refusal> {
        if self.program.is_library(instance.function) {
            refusal.at = self.at;
        }
        refusal
    }

    /// A method of the library that a later pass needs.
    pub(crate) fn helper(&mut self, name: &str, at: At) -> ir::Op {
        self.at = at;
        let instance =
            Instance { function: self.program.library_function(name), arguments: Vec::new() };
        let method = self.method(&instance).expect("the library's helpers can be exported");
        self.finish();
        ir::Op::Call(method)
    }
}

impl Part {
    fn leaf(&self) -> &Expr {
        match self {
            Self::Leaf(leaf) => leaf,
            _ => unreachable!("the layout has a leaf here"),
        }
    }
}

/// The value of a type that has one leaf.
fn single(leaf: Expr) -> Value {
    vec![Part::Leaf(leaf)]
}

fn leaves(value: &[Part]) -> impl Iterator<Item = &Expr> {
    value.iter().map(Part::leaf)
}

/// Joins the parts of a name in snake case, leaving out empty ones.
fn join_names(first: &str, second: &str) -> Rc<str> {
    match (first, second) {
        ("", name) | (name, "") => name.into(),
        _ => format!("{first}_{second}").into(),
    }
}
