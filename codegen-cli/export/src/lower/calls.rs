//! Calls, and the methods that they call.
//!
//! A method takes one parameter for each leaf, by `ref` if Rust borrows it mutably. It returns a
//! result's first leaf if that is the only one or a `bool` tag, and gives the others by `out`.

use super::control::{Exit, Sink};
use super::emit::Unit;
use super::layout::Tag;
use super::numbers::Bounds;
use super::{Frame, Lower, Part, Value, join_names, single};
use crate::ir::{Expr, Method, MethodId, Op, Passing, StmtKind, Type};
use crate::refusal::Result;
use crate::tree::{self, BindingMode, Body, ExprKind, Instance, PatKind};
use crate::ty::{Con, Ty};
use heck::ToSnakeCase;
use sanuki_schema::limits::MAX_NESTING;
use sanuki_syntax::Role;
use std::rc::Rc;
use syn::ext::IdentExt;

/// Inlining multiplies, as when each closure calls the one before it twice.
const MAX_VARIABLES: usize = 500_000;

impl Lower<'_, '_> {
    /// The types of an instance's parameters and of its result.
    pub(super) fn types(&mut self, instance: &Instance) -> Result<(Vec<Ty>, Ty)> {
        let signature = self.program.signature(instance.function)?;
        let parameters = signature.parameters.iter().map(|ty| ty.substitute(&instance.arguments));
        Ok((parameters.collect(), signature.result.substitute(&instance.arguments)))
    }

    pub(super) fn call_with(
        &mut self,
        instance: &Instance,
        written: &[tree::Expr],
        call: &tree::Expr,
        sink: &Sink,
    ) -> Result<()> {
        let (mut arguments, mut slices) = (Vec::new(), Vec::new());
        for argument in written {
            arguments.push(match &argument.kind {
                ExprKind::Borrow(slice)
                    if argument.ty.is(Con::Mut)
                        && let ExprKind::Slice(list, range) = &slice.kind =>
                {
                    let (arrays, span) = self.sliced(list, range)?;
                    if self.program[instance.function].name == "iter_mut"
                        && self.program.is_library(instance.function)
                    {
                        let items = self.iterate_part(arrays, &list.ty, span)?;
                        return self.deliver(vec![Part::Iter(items)], sink);
                    }
                    let (start, part) = (
                        self.ends(&arrays, &list.ty, span.clone())?.0,
                        self.part_of(arrays.clone(), &list.ty, span)?,
                    );
                    let part = self.held("slice", part, &slice.ty)?;
                    slices.push((part.clone(), arrays, start, &list.ty));
                    vec![Part::Place(Rc::new(part))]
                }
                // The macros let later arguments change a field that is borrowed for the call.
                ExprKind::Borrow(field)
                    if argument.ty.is(Con::Ref)
                        && matches!(field.kind, ExprKind::ClassField(..)) =>
                {
                    self.place(field)?
                }
                _ => self.value(argument)?,
            });
        }
        let arguments = arguments.iter().map(|argument| self.read(argument)).collect();
        self.locate(call);
        if slices.is_empty() {
            return self.call_into(instance, arguments, sink);
        }
        // A mutable slice is a copy, which goes back when the call is over.
        if !self.is_storable(&call.ty)? {
            return self.refuse(
                "a borrow from a mutable slice of part of a list cannot be exported",
                "index the whole list",
            );
        }
        let result = self.call(instance, arguments)?;
        for (part, arrays, start, ty) in slices {
            let part = self.read(&part);
            self.call_library("paste", &ty.arguments()[..1], vec![part, arrays, single(start)])?;
        }
        self.deliver(result, sink)
    }

    pub(super) fn call(&mut self, instance: &Instance, arguments: Vec<Value>) -> Result<Value> {
        let (_, result) = self.types(instance)?;
        self.joined(&result, |lower, sink| lower.call_into(instance, arguments, sink))
    }

    pub(super) fn call_library(
        &mut self,
        name: &str,
        types: &[Ty],
        arguments: Vec<Value>,
    ) -> Result<Value> {
        let function = self.program.library_function(name);
        self.call(&Instance { function, arguments: types.to_vec() }, arguments)
    }

    fn call_into(&mut self, instance: &Instance, arguments: Vec<Value>, sink: &Sink) -> Result<()> {
        let (function, (parameters, result)) =
            (self.program[instance.function], self.types(instance)?);
        let value = if function.member.is_some() {
            self.engine_call(instance, arguments, &parameters, &result)?
        } else if let Some(value) = self.intrinsic(instance, &arguments, &parameters, &result)? {
            value
        } else if self.is_inlined(instance, &parameters, &result)? {
            let (body, is_library) =
                (self.body(instance)?, self.program.is_library(instance.function));
            return self.inline(&body, Frame { is_library, ..Frame::default() }, arguments, sink);
        } else {
            let method = self.method(instance)?;
            self.invoke(method, arguments, &parameters, &result)?
        };
        if result.is(Con::Never) {
            self.emit(StmtKind::Unreachable);
        }
        self.deliver(value, sink)
    }

    pub(super) fn is_inlined(
        &mut self,
        instance: &Instance,
        parameters: &[Ty],
        result: &Ty,
    ) -> Result<bool> {
        let function = self.program[instance.function];
        let is_on_shadow =
            function.method.is_none() && parameters.first().is_some_and(|ty| ty.is(Con::Shadow));
        let is_small =
            self.program.is_library(instance.function) && function.attribute("shared").is_none();
        let mut types = parameters
            .iter()
            .map(|ty| if ty.is(Con::Mut) { ty.inner() } else { ty })
            .chain([result]);
        let holds_all =
            types.try_fold(true, |all, ty| self.is_storable(ty).map(|storable| all && storable))?;
        if !holds_all && matches!(function.role(), Role::Hook | Role::Override) {
            return function.at().refuse("a hook cannot take or give a closure, an iterator or a nested mutable reference in the export", "pass plain values");
        }
        Ok(is_small || is_on_shadow || !holds_all || self.unit.is_constant)
    }

    pub(super) fn run_closure(
        &mut self,
        closure: &Part,
        arguments: Vec<Value>,
        sink: &Sink,
    ) -> Result<()> {
        match closure {
            Part::Closure(closure) => {
                self.inline(&closure.0.body, closure.1.clone(), arguments, sink)
            }
            Part::Place(place) => self.run_closure(&place[0], arguments, sink),
            _ => self.unknown_referent(),
        }
    }

    pub(super) fn inline(
        &mut self,
        body: &Body,
        frame: Frame,
        arguments: Vec<Value>,
        sink: &Sink,
    ) -> Result<()> {
        if self.unit.inlining_depth > 2 * MAX_NESTING || self.unit.variables.len() > MAX_VARIABLES {
            return self.refuse(
                "this is too deep or too large once its closures and iterators are written out",
                "move the work into functions that take plain values; only those can recurse",
            );
        }
        let (outer, at) = (std::mem::replace(&mut self.frame, frame), self.at);
        self.unit.inlining_depth += 1;
        for (pattern, argument) in body.parameters.iter().zip(arguments) {
            self.bind_all(pattern, &argument.into(), false)?;
        }
        self.labelled(|lower, end| {
            lower.frame.inlined = Some(Exit { end, next: end, sink: sink.clone() });
            lower.flow(&body.value, sink)
        })?;
        self.unit.inlining_depth -= 1;
        (self.frame, self.at) = (outer, at);
        Ok(())
    }

    /// The type that a method returns, if any leaf of its result is returned.
    fn returned(&mut self, result: &Ty) -> Result<Option<Type>> {
        let layout = self.layout(result)?;
        let is_returned = layout.len() == 1 || self.tag(result.unshared())? == Tag::Bool;
        Ok(layout.first().and_then(|slot| slot.ty).filter(|_| is_returned))
    }

    fn invoke(
        &mut self,
        method: MethodId,
        arguments: Vec<Value>,
        parameters: &[Ty],
        result: &Ty,
    ) -> Result<Value> {
        let (mut operands, mut put_back) = (Vec::new(), Vec::new());
        let is_callable = self.module[method]
            .source
            .is_some_and(|source| matches!(self.program[source].role(), Role::Callable { .. }));
        for (argument, ty) in arguments.iter().zip(parameters) {
            if !ty.is(Con::Mut) {
                let leaves = if is_callable {
                    vec![self.boundary_type(ty)?]
                } else {
                    self.layout(ty)?.iter().filter_map(|slot| slot.ty).collect()
                };
                operands.extend(
                    argument
                        .iter()
                        .zip(leaves)
                        .map(|(part, ty)| self.fit(part.leaf().clone(), ty))
                        .collect::<Vec<_>>(),
                );
                continue;
            }
            for part in self.referent(&argument[0], ty.inner())? {
                let mut leaf = part.leaf().clone();
                if !leaf.is_slot() && !matches!(leaf.op, Op::Index(_)) {
                    let value = self.load(leaf.clone());
                    let copy = self.counter("", value);
                    put_back.push((std::mem::replace(&mut leaf, copy.clone()), copy));
                }
                operands.push(Op::Ref.exactly(leaf.ty, [leaf]));
            }
        }
        let (returned, mut value) = (self.returned(result)?, Vec::new());
        for slot in self.layout(result)?.iter().skip(usize::from(returned.is_some())) {
            let ty = slot.ty.unwrap_or(Type::VOID);
            let variable = self.fixed_variable("", ty, Bounds::of(ty));
            operands.push(Op::Out.exactly(ty, [variable.clone()]));
            value.push(Part::Leaf(variable));
        }
        let first =
            self.temporary(Op::Call(method).exactly(returned.unwrap_or(Type::VOID), operands));
        value.splice(..0, returned.map(|_| Part::Leaf(first)));
        put_back.into_iter().try_for_each(|(target, copy)| self.assign(&target, copy))?;
        Ok(value)
    }

    /// The method for an instance. Its body is lowered later.
    pub(super) fn method(&mut self, instance: &Instance) -> Result<MethodId> {
        if let Some(&method) = self.methods.get(instance) {
            return Ok(method);
        }
        let (function, (_, result)) = (self.program[instance.function], self.types(instance)?);
        let is_library = self.program.is_library(instance.function);
        if function.is_stand_in {
            return self.refuse(
                format!(
                    "`{}` is the engine's, so it cannot be a handler in the export",
                    function.name
                ),
                "call it from a method of your own, and name that",
            );
        }
        let spelt: Vec<String> =
            instance.arguments.iter().map(|ty| self.program.spell(ty).to_snake_case()).collect();
        if spelt.iter().any(|name| name.len() > 40 * MAX_NESTING)
            || instance.arguments.iter().any(|ty| depth(ty) > MAX_NESTING)
        {
            return self.refuse(
                "this generic function is used with ever larger types",
                "give its recursive calls the same types",
            );
        }
        let name = spelt
            .iter()
            .filter(|_| !is_library)
            .fold(function.name.unraw().to_string(), |name, ty| join_names(&name, ty).to_string());
        let (host, at) =
            (self.host(instance.function)?, if is_library { self.at } else { function.at() });
        let method = Method {
            source: Some(instance.function),
            is_interface: function.method.is_some()
                && instance.arguments.is_empty()
                && (function.is_public()
                    || function.role() != Role::Plain
                    || function.method.is_some_and(|method| method.trans_rpc.is_some())),
            is_open: matches!(function.role(), Role::Hook | Role::Override)
                && function
                    .method
                    .is_some_and(|method| method.receiver == sanuki_syntax::Receiver::Mut),
            result: self.returned(&result)?.unwrap_or(Type::VOID),
            ..Method::made_up(name, host, at, function.method.is_none())
        };
        let id = self.module.add(method);
        self.module.appenders.extend((is_library && function.name == "appended").then_some(id));
        self.methods.insert(instance.clone(), id);
        self.queue.push_back((id, instance.clone()));
        Ok(id)
    }

    pub(super) fn define(&mut self, id: MethodId, instance: &Instance) -> Result<()> {
        let function = self.program[instance.function];
        (self.at, self.unit) = (self.module[id].at, Unit::default());
        self.frame =
            Frame { is_library: self.program.is_library(instance.function), ..Frame::default() };
        let (body, (types, result)) = (self.body(instance)?, self.types(instance)?);
        self.bodies.remove(instance);

        let mut parameters = Vec::new();
        for (position, (pattern, ty)) in body.parameters.iter().zip(&types).enumerate() {
            let name = match &pattern.kind {
                PatKind::Bind(local, ..) if &*local.name != "self" => {
                    local.name.trim_start_matches('_')
                }
                _ if ty.bare().con().is_some_and(|con| matches!(con, Con::Adt(_)))
                    && position == 0
                    && function.takes_self() =>
                {
                    ""
                }
                _ => "value",
            };
            let argument = match function.role() {
                _ if position == 0 && function.method.is_some() => {
                    single(Op::This.leaf(self.leaf_type(ty)?))
                }
                Role::Callable { .. } => self.network_parameter(name, ty, &mut parameters)?,
                _ => self.parameter(name, ty, &mut parameters)?,
            };
            match &pattern.kind {
                // The parameter itself can be the variable.
                PatKind::Bind(local, BindingMode::Move, None)
                    if local.is_mutable
                        && argument.iter().all(|part| {
                            parameters
                                .iter()
                                .any(|(own, _)| matches!(part, Part::Leaf(leaf) if leaf == own))
                        }) =>
                {
                    super::leaves(&argument)
                        .filter_map(Expr::as_var)
                        .for_each(|variable| self.unit.fixed[variable.0] = None);
                    self.frame.locals.insert(local.id, argument);
                }
                _ => self.bind_all(pattern, &argument.into(), false)?,
            }
        }
        self.unit.returned = self.returned(&result)?;
        for slot in self.layout(&result)?.iter().skip(usize::from(self.unit.returned.is_some())) {
            let is_word =
                slot.name.starts_with(char::is_alphabetic) && self.unit.returned.is_none();
            let variable = self.variable(
                &join_names(if is_word { "" } else { "result" }, &slot.name),
                slot.ty.unwrap_or(Type::VOID),
            );
            parameters.push((variable.clone(), Passing::Out));
            self.unit.results.push(variable);
        }
        self.flow(&body.value, &Sink::Return)?;

        let (unit, method) = (std::mem::take(&mut self.unit), &mut self.module[id]);
        method.parameters = parameters
            .iter()
            .filter_map(|(variable, passing)| Some((variable.as_var()?, *passing)))
            .collect();
        (method.variables, method.body) = (unit.variables, unit.block);
        Ok(())
    }

    fn parameter(
        &mut self,
        name: &str,
        ty: &Ty,
        parameters: &mut Vec<(Expr, Passing)>,
    ) -> Result<Value> {
        let passing = if ty.is(Con::Mut) { Passing::Ref } else { Passing::Value };
        let place = self.variables(name, if passing == Passing::Ref { ty.inner() } else { ty })?;
        for leaf in super::leaves(&place) {
            let id = leaf.as_var().map_or(0, |id| id.0);
            self.unit.variables[id].is_declared = true;
            self.unit.fixed[id] = (passing == Passing::Value).then(|| Bounds::of(leaf.ty));
            parameters.push((leaf.clone(), passing));
        }
        Ok(if passing == Passing::Ref { vec![Part::Place(Rc::new(place))] } else { place })
    }

    /// Anyone can send null, which Rust has no value for.
    fn network_parameter(
        &mut self,
        name: &str,
        ty: &Ty,
        parameters: &mut Vec<(Expr, Passing)>,
    ) -> Result<Value> {
        let (outer, inner) = (self.boundary_type(ty)?, self.leaf_type(ty)?);
        let variable = self.fixed_variable(name, outer, Bounds::of(outer));
        self.unit.variables.last_mut().into_iter().for_each(|variable| variable.is_declared = true);
        parameters.push((variable.clone(), Passing::Value));
        if outer.is_nullable() {
            let is_null = variable.clone().compare(tree::Comparison::Eq, Expr::zero(outer));
            self.when(is_null, |lower| {
                lower.default(ty).and_then(|empty| lower.assign(&variable, empty[0].leaf().clone()))
            })?;
        }
        Ok(single(self.temporary(variable.cast(inner))))
    }
}

fn depth(ty: &Ty) -> usize {
    1 + ty.arguments().iter().map(depth).max().unwrap_or(0)
}
