//! The library's functions that have no body in Rust.
//!
//! `#[csharp("template", effects..)]` is one C# expression, which `#[leafwise]` repeats for each
//! array of a list. `#[intrinsic]` is anything that needs to know its types.

use super::format::concatenate;
use super::iterators::Iter;
use super::keeping::Copying;
use super::layout::Tag;
use super::numbers::{Bounds, integer};
use super::{Lower, Part, Value, single};
use crate::ir::{Base, Effects, Expr, Literal, Native, Op, Type};
use crate::refusal::Result;
use crate::tree::{Arithmetic, Comparison, Instance};
use crate::ty::{Con, Int, Ty};
use std::rc::Rc;
use syn::parse::ParseStream;

impl Lower<'_, '_> {
    pub(super) fn intrinsic(
        &mut self,
        instance: &Instance,
        arguments: &[Value],
        parameters: &[Ty],
        result: &Ty,
    ) -> Result<Option<Value>> {
        let function = self.program[instance.function];
        if !self.program.is_library(instance.function) {
            Ok(None)
        } else if let Some(template) = function.attribute("csharp") {
            self.template(instance, template, arguments, parameters, result).map(Some)
        } else if function.attribute("intrinsic").is_none() {
            Ok(None)
        } else if parameters.first().is_some_and(|ty| ty.bare().is(Con::Iter))
            && function.takes_self()
            && function.name != "clone"
            && function.name != "to_string"
        {
            self.iterator_intrinsic(&function.name.to_string(), arguments, parameters, result)
                .map(Some)
        } else {
            self.value_intrinsic(&function.name.to_string(), arguments, &instance.arguments, result)
                .map(Some)
        }
    }

    fn template(
        &mut self,
        instance: &Instance,
        attr: &syn::Attribute,
        arguments: &[Value],
        parameters: &[Ty],
        result: &Ty,
    ) -> Result<Value> {
        let read = |input: ParseStream<'_>| {
            let (template, mut effects) = (input.parse::<syn::LitStr>()?.value(), Effects::empty());
            while input.parse::<Option<syn::Token![,]>>()?.is_some() {
                effects |= Effects::from_name(&input.parse::<syn::Ident>()?.to_string())
                    .unwrap_or(Effects::all());
            }
            Ok((template, effects))
        };
        let (template, effects) =
            attr.parse_args_with(read).expect("the library's templates are well formed");
        let function = self.program[instance.function];
        let lists = arguments
            .iter()
            .zip(parameters)
            .filter(|(_, ty)| function.attribute("leafwise").is_some() && ty.bare().is(Con::List));
        let (rounds, ty, mut value) = (
            lists.map(|(list, _)| list.len()).max().unwrap_or(1),
            self.leaf_type(result)?,
            Vec::new(),
        );
        for round in 0..rounds {
            let mut operands = Vec::new();
            for (argument, parameter) in arguments.iter().zip(parameters) {
                let operand = match &argument[round.min(argument.len() - 1)] {
                    Part::Place(place) => {
                        Op::Out.exactly(place[0].leaf().ty, [place[0].leaf().clone()])
                    }
                    part if parameter.is_number() => {
                        self.leaf_type(parameter).map(|ty| self.fit(part.leaf().clone(), ty))?
                    }
                    part => part.leaf().clone(),
                };
                operands.push(operand);
            }
            let types: Vec<Type> = operands.iter().map(|operand| operand.ty).chain([ty]).collect();
            let call = Native::parse(&function.name.to_string(), &template, &types, effects)
                .exactly(ty, operands);
            let operand = |position: usize| self.bounds(&call.operands[position]);
            let bounds = match function.name.to_string().as_str() {
                "lesser" => Bounds(operand(0).0.min(operand(1).0), operand(0).1.min(operand(1).1)),
                "greater" => Bounds(operand(0).0.max(operand(1).0), operand(0).1.max(operand(1).1)),
                _ if ty == Type::SIZE => Bounds::LENGTH,
                _ => Bounds::of(ty),
            };
            let leaf = self.bounded(call, bounds);
            value = if ty == Type::VOID { Vec::new() } else { single(leaf) };
        }
        Ok(value)
    }

    fn value_intrinsic(
        &mut self,
        name: &str,
        arguments: &[Value],
        types: &[Ty],
        result: &Ty,
    ) -> Result<Value> {
        let leaf = |position: usize| arguments[position][0].leaf().clone();
        let int = types
            .first()
            .and_then(|ty| if let Some(Con::Int(int)) = ty.con() { Some(int) } else { None });
        let limits = int.map_or((0, 0), Int::limits);
        let value = match name {
            "at" | "peek" | "upcast" | "this" | "behaviour" => {
                let (link, ty) = (leaf(arguments.len() - 1), self.leaf_type(result)?);
                if link.op == Op::This || name == "at" || name == "peek" {
                    Expr { ty, ..link }
                } else {
                    link.cast(ty)
                }
            }
            "send" if !self.is_network_callable(&leaf(2)) => {
                return self.at.refuse(
                    "this sends a method that is not network callable",
                    "mark it `#[network_callable]`",
                );
            }
            "send" => return self.send(arguments, &types[1]),
            "keep_synced_fields" => return self.copy_synced_fields(leaf(0), Copying::Keep),
            "restore_synced_fields" => return self.copy_synced_fields(leaf(0), Copying::Restore),
            "clone" => {
                let copy = self.duplicate(arguments[0].clone(), &types[0], true)?;
                return self.forked(copy, true);
            }
            "default" => return self.default(result),
            "filled" => return self.filled(arguments[0].clone(), leaf(1), result),
            "new_list" => return self.new_list(leaf(0), result),
            "item_at" => return Ok(self.element(&arguments[0], &leaf(1), false)),
            "unset" => return self.unset(result),
            "is_flat" => Expr::bool(!self.needs_duplicating(&types[0], true)?),
            "is_single" => Expr::bool(self.layout(&types[0])?.len() == 1),
            "units" if let Some(Literal::Text(text)) = leaf(0).value() => {
                Expr::int(text.encode_utf16().count() as i128, Type::INT)
            }
            "units" => return self.call_library("length_in_units", &[], arguments.to_vec()),
            "relabel" => return Ok(arguments[0].clone()),
            "cmp" => self.order(&arguments[0], &arguments[1], &types[0])?,
            "to_string" if types[0].is(Con::Iter) && types[0].inner().is(Con::Char) => {
                return self.call_library("text_of", &[], arguments.to_vec());
            }
            "to_string" => self.display(&arguments[0], &types[0], false)?,
            "concatenate" => concatenate([leaf(0), leaf(1)]),
            "len" => self.length(&arguments[0], &types[0].list()),
            "least" => integer(limits.0, self.leaf_type(result)?),
            "greatest" => integer(limits.1, self.leaf_type(result)?),
            "bits" => Expr::int(
                int.map_or(if types[0].is(Con::F32) { 32 } else { 64 }, Int::bits).into(),
                Type::int(Int::U32),
            ),
            "is_size" => Expr::bool(int == Some(Int::Size)),
            "fits" => self.is_within(leaf(0), int.unwrap_or(Int::I32))?,
            "exactly" => self.convert_exactly(leaf(0), int.unwrap_or(Int::I32)),
            "is_searchable" => Expr::bool(self.is_searchable(&types[0])?),
            "is_sortable" => {
                Expr::bool(int.is_some_and(|int| int != Int::Size) || types[0].is(Con::Char))
            }
            "is_rankable" => Expr::bool(self.rank(None, &types[0])?.is_some()),
            "rank" => {
                self.rank(Some(leaf(0)), &types[0])?.unwrap_or(Expr::unset(Type::int(Int::I64)))
            }
            "unicode" if let Some(Literal::Text(table)) = leaf(0).value() => {
                Expr::text(&super::unicode::table(&table))
            }
            _ => unreachable!("the library has no intrinsic `{name}`"),
        };
        Ok(single(self.temporary(value)))
    }

    /// Whether .NET's `Equals` on a type's one leaf is Rust's `==`.
    fn is_searchable(&mut self, ty: &Ty) -> Result<bool> {
        let ty = ty.unshared();
        let is_plain_enum = matches!(self.tag(ty)?, Tag::Enum(_))
            && self.layout(ty)?.len() == 1
            && self.written_impl(ty, "PartialEq", "eq").is_none();
        Ok(is_plain_enum
            || matches!(ty.con(), Some(Con::Bool | Con::Char | Con::Int(_) | Con::Str | Con::Link)))
    }

    /// A `long` that is in the same order as a key, and leaves its low 30 bits for a position.
    fn rank(&mut self, key: Option<Expr>, ty: &Ty) -> Result<Option<Expr>> {
        let (long, mut ty, mut scale) = (Type::int(Int::I64), ty.unshared(), 1 << 30);
        while ty.is(self.program.library_type("Reverse")) {
            (ty, scale) = (ty.inner().unshared(), -scale);
        }
        let is_narrow = matches!(ty.con(), Some(Con::Int(int)) if int.bits() <= 32 || int == Int::Size)
            || matches!(ty.con(), Some(Con::Bool | Con::Char));
        let Some(key) = key.filter(|_| is_narrow) else {
            return Ok(is_narrow.then(|| Expr::unset(long)));
        };
        let number = match key.ty.base {
            Base::Bool => self.discriminant(key),
            _ if ty.is(Con::Int(Int::Size)) => {
                let key = self.fit(key, Type::SIZE);
                self.convert(key, Int::U32)
            }
            _ => key,
        };
        if self.bounds(&number).fits(Type::INT) {
            let factors = [self.convert(number, Int::I32), Expr::int(scale, Type::INT)];
            return Ok(Some(
                Native::parse("rank", "{System.Math}.BigMul($0, $1)", &[], Effects::empty())
                    .exactly(long, factors),
            ));
        }
        Ok(Some(self.convert(number, Int::I64).binary(Arithmetic::Mul, Expr::int(scale, long))))
    }

    fn iterator_intrinsic(
        &mut self,
        name: &str,
        arguments: &[Value],
        parameters: &[Ty],
        result: &Ty,
    ) -> Result<Value> {
        let items = self.iter_of(&arguments[0][0])?;
        let function = || (arguments[1][0].clone(), parameters[1].arguments()[1].clone());
        let adapted = match name {
            "map" => Iter::Map(items, function()),
            "filter" => Iter::Filter(items, function()),
            "filter_map" => Iter::FilterMap(items, function()),
            "flat_map" => Iter::FlatMap(items, function()),
            "map_while" => Iter::MapWhile(items, function()),
            "cloned" | "copied" => Iter::Cloned(items, result.inner().clone()),
            "enumerate" => Iter::Enumerate(items),
            "rev" => Iter::Rev(items),
            "zip" => Iter::Zip(items, self.iter_of(&arguments[1][0])?),
            "chain" => Iter::Chain(items, self.iter_of(&arguments[1][0])?),
            "skip" => Iter::Skip(items, self.saturate(arguments[1][0].leaf().clone())),
            "take" => Iter::Take(items, self.saturate(arguments[1][0].leaf().clone())),
            "every" => Iter::StepBy(items, self.saturate(arguments[1][0].leaf().clone())),
            "is_plain" => return Ok(single(Expr::bool(items.is_plain()))),
            "is_counting" => {
                let counts = matches!(&*items, Iter::Range(span, _) if span.start.as_ref().is_some_and(|start| start.int_value() == Some(0)) && span.end.is_some());
                return Ok(single(Expr::bool(
                    counts
                        && matches!(
                            parameters[0].bare().inner().con(),
                            Some(Con::Int(Int::I32 | Int::Size))
                        ),
                )));
            }
            "len" => return self.remaining(&items).map(single),
            "is_exact" => return Ok(single(Expr::bool(items.is_indexed()))),
            "room" => {
                let room = self.room_for(&items);
                return self.build(
                    result,
                    usize::from(room.is_some()),
                    room.into_iter().map(single).collect(),
                );
            }
            "is_cursor" => return Ok(single(Expr::bool(matches!(*items, Iter::Cursor(..))))),
            "advance" => return self.advance(&items, result),
            _ => unreachable!("the library has no intrinsic `{name}`"),
        };
        Ok(vec![Part::Iter(Rc::new(adapted))])
    }

    /// `next` on an iterator that keeps its place.
    fn advance(&mut self, items: &Iter, result: &Ty) -> Result<Value> {
        let Iter::Cursor(items, position) = items else { return self.unset(result) };
        let index = self.bounded(position.clone(), Bounds::LENGTH);
        let has_more = self.count_of(items).map_or(Expr::bool(true), |count| {
            self.compare_numbers(Comparison::Lt, index.clone(), count)
        });
        self.joined(result, |lower, sink| {
            let some = |lower: &mut Self| {
                lower.increment(position);
                let item = lower.item_at(items, &index)?;
                lower.build(result, 1, vec![item]).and_then(|value| lower.deliver(value, sink))
            };
            lower.branch(has_more, some, |lower| {
                lower.build(result, 0, Vec::new()).and_then(|value| lower.deliver(value, sink))
            })
        })
    }
}
