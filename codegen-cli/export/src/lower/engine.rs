//! Uses of the engine's members, each as its `#[member]` declares it.

use super::numbers::Bounds;
use super::{Lower, Value, single};
use crate::ir::{Base, Effects, Expr, Native, Op, Segment, Type};
use crate::refusal::Result;
use crate::tree::Instance;
use crate::ty::{Con, Ty};
use sanuki_syntax::{Form, Member, Role};
use std::rc::Rc;

impl Lower<'_, '_> {
    /// The member of one of the engine's structs that is filed under a name or a symbol.
    pub(super) fn engine_operator(&mut self, ty: &Ty, name: &str) -> Option<Instance> {
        let found = self.program.associated(ty, name, self.program.library_module());
        found
            .into_iter()
            .find(|&function| self.program[function].member.is_some())
            .map(|function| Instance { function, arguments: Vec::new() })
    }

    pub(super) fn engine_call(
        &mut self,
        instance: &Instance,
        arguments: Vec<Value>,
        parameters: &[Ty],
        result: &Ty,
    ) -> Result<Value> {
        let function = self.program[instance.function];
        let Some(member @ Member { form, static_of, .. }) = function.member else {
            unreachable!("the caller has seen a member")
        };
        if matches!(form, Form::Event(_)) {
            return self.event_call(instance.function, arguments, result);
        }
        let skipped =
            usize::from(static_of.is_some() && function.takes_self() && function.method.is_some());
        let mut operands = Vec::new();
        for (argument, ty) in arguments.iter().zip(parameters).skip(skipped) {
            operands.push(match ty.con() {
                Some(Con::Mut) => {
                    let (leaf, place) = (self.leaf_type(ty.inner())?, self.referent(&argument[0], ty.inner())?);
                    if !place[0].leaf().is_slot() || !operands.is_empty() {
                        return self.refuse("the export can lend the engine only a variable or a field, as a receiver", "copy the value into a variable first");
                    }
                    Op::Ref.exactly(leaf, [place[0].leaf().clone()])
                }
                _ => self.boundary_type(ty).map(|leaf| self.fit(argument[0].leaf().clone(), leaf))?,
            });
        }

        let given = member.has_out.then(|| self.boundary_type(result.inner())).transpose()?;
        let given = given.map(|ty| self.fixed_variable("", ty, Bounds::of(ty)));
        operands
            .extend(given.iter().map(|variable| Op::Out.exactly(variable.ty, [variable.clone()])));
        let signature = self.program.signature(instance.function)?;
        let outer = if member.has_out { Type::BOOL } else { self.boundary_type(result)? };
        let has_receiver = function.takes_self() && skipped == 0 && static_of.is_none();
        let mut segments = match (static_of, &signature.self_ty) {
            _ if has_receiver => vec![Segment::Receiver(0)],
            (Some(holder), _) => vec![Segment::Named(holder.clone()), text(".")],
            (None, Some(own)) => vec![Segment::Type(self.owner_type(own)?), text(".")],
            (None, None) => Vec::new(),
        };
        let mut passed: Vec<Segment> = (usize::from(has_receiver)..operands.len())
            .flat_map(|position| [text(", "), Segment::Operand(position)])
            .skip(1)
            .collect();
        if member.has_out {
            passed.insert(passed.len() - 1, text("out "));
        }
        match form {
            Form::Method(name) => {
                segments.push(text(name));
                // A type that only the result has is a type argument, or else `object` to C#.
                if let Some(generic) = (0..signature.generics).find(|&generic| {
                    !signature
                        .parameters
                        .iter()
                        .any(|ty| ty.contains(&|part| part.is(Con::Param(generic))))
                }) {
                    match &instance.arguments[generic] {
                        class if matches!(class.con(), Some(Con::Class(_))) => segments.extend([
                            text("<"),
                            Segment::Type(self.owner_type(class)?),
                            text(">"),
                        ]),
                        _ => {
                            drop(segments.splice(..0, [text("("), Segment::Type(outer), text(")")]))
                        }
                    }
                }
                segments.extend([text("(")].into_iter().chain(passed).chain([text(")")]));
            }
            Form::Property(name) if outer == Type::VOID => {
                segments.extend([text(name), text(" = ")].into_iter().chain(passed))
            }
            Form::Property(name) => segments.push(text(name)),
            Form::Constructor => {
                segments = [text("new "), Segment::Type(outer), text("(")]
                    .into_iter()
                    .chain(passed)
                    .chain([text(")")])
                    .collect()
            }
            Form::Conversion => {
                segments = vec![text("("), Segment::Type(outer), text(")"), Segment::Operand(0)]
            }
            Form::Operator(symbol) if operands.len() == 1 => {
                segments = vec![text(symbol), Segment::Operand(0)]
            }
            Form::Operator(symbol) | Form::Event(symbol) => {
                segments =
                    vec![Segment::Operand(0), text(&format!(" {symbol} ")), Segment::Operand(1)]
            }
        }
        let is_hook = function.role() == sanuki_syntax::Role::Hook;
        let effects = match (function.method, form) {
            (Some(_), _) if member.reenters || is_hook => Effects::all(),
            (Some(_), _) => {
                Effects::ENGINE | Effects::FAULTS | Effects::READS_ITEMS | Effects::ALLOCATES
            }
            (None, Form::Method(_)) => Effects::FAULTS | Effects::READS_ITEMS,
            (None, _) => Effects::empty(),
        };
        let native = Native { name: function.name.to_string().to_lowercase(), segments, effects };
        let value = self.temporary(Op::Native(Rc::new(native)).exactly(outer, operands));
        if let Some(given) = given {
            return self.joined(result, |lower, sink| {
                let give = |lower: &mut Self, fields: Vec<Value>| {
                    lower
                        .build(result, fields.len(), fields)
                        .and_then(|value| lower.deliver(value, sink))
                };
                lower.branch(
                    value,
                    |lower| give(lower, vec![single(given)]),
                    |lower| give(lower, Vec::new()),
                )
            });
        }
        Ok(match outer {
            Type::VOID => Vec::new(),
            Type::CHAR => single(self.temporary(value.cast(Type::INT))),
            _ => single(value),
        })
    }

    fn owner_type(&mut self, ty: &Ty) -> Result<Type> {
        match ty.con() {
            Some(Con::Class(class)) => Ok(Type::of(Base::Class(class))),
            _ => self.leaf_type(ty),
        }
    }

    /// `self.send(target, method, arguments)`.
    pub(super) fn send(&mut self, arguments: &[Value], tuple: &Ty) -> Result<Value> {
        let mut operands: Vec<Expr> =
            arguments[..3].iter().map(|argument| argument[0].leaf().clone()).collect();
        for (part, ty) in arguments[3].iter().zip(tuple.arguments()) {
            // They travel as `object`s, and an enum as its number.
            let leaf = self.boundary_type(ty)?;
            operands.push(match leaf {
                Type { base: Base::Enum(item), rank: 0 }
                    if !self.module.enums[&item].is_external =>
                {
                    self.temporary(part.leaf().clone().cast(Type::INT))
                }
                _ => self.fit(part.leaf().clone(), leaf),
            });
        }
        let passed: Vec<String> =
            (1..operands.len()).map(|position| format!("${position}")).collect();
        let send = Native::parse(
            SEND,
            &format!("$0.SendCustomNetworkEvent({})", passed.join(", ")),
            &[],
            Effects::all(),
        );
        self.temporary(send.exactly(Type::VOID, operands));
        Ok(Vec::new())
    }

    /// rustc refuses any other too, but an export compiles nothing.
    pub(super) fn is_network_callable(&self, name: &Expr) -> bool {
        let Op::NameOf(method) = name.op else { return true };
        self.module[method]
            .source
            .is_none_or(|source| matches!(self.program[source].role(), Role::Callable { .. }))
    }
}

/// The name of a network event's [`Native`], whose operands are the receiver, the target and the method.
pub(crate) const SEND: &str = "send";

fn text(text: &str) -> Segment {
    Segment::Text(text.to_owned())
}
