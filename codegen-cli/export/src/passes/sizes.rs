//! Settles what each operation on a `usize` costs.
//!
//! A `usize` is an `int`, and one made from a negative number stays negative, though Rust takes it
//! for a very large one. This finds where such a value can get to. Only there do comparing,
//! dividing and converting need more than `int`'s operators.

use crate::ir::{Base, Expr, Module, Op, Stmt, StmtKind, Type};
use crate::lower::Lower;
use crate::tree::{Arithmetic, Comparison};
use crate::ty::Int;
use rustc_hash::{FxHashMap, FxHashSet};

/// Something that holds `usize`s.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Variable(usize, usize),
    Field(usize),
    Result(usize),
    /// Arrays are handed around, so they count as one.
    Items,
    /// Whatever makes a negative one.
    Source,
}

fn is_size(ty: Type) -> bool {
    ty == Type::SIZE
}

/// Visits the holders that could make an expression negative.
fn origins(expr: &Expr, method: usize, visit: &mut impl FnMut(Holder)) {
    let operands = match &expr.op {
        _ if !is_size(expr.ty) || expr.int_value().is_some_and(|value| value >= 0) => return,
        _ if expr.int_value().is_some() => return visit(Holder::Source),
        Op::Cast => return visit(Holder::Source),
        Op::Var(variable) => return visit(Holder::Variable(method, variable.0)),
        Op::Field(field) => return visit(Holder::Field(field.0)),
        Op::Index(_) => return visit(Holder::Items),
        Op::Call(callee) => return visit(Holder::Result(callee.0)),
        Op::Binary(Arithmetic::And)
            if expr
                .operands
                .iter()
                .any(|operand| operand.int_value().is_some_and(|value| value >= 0)) =>
        {
            return;
        }
        Op::Binary(Arithmetic::Rem) => &expr.operands[1..],
        Op::Binary(Arithmetic::Sub) => &expr.operands[..1],
        Op::Binary(_) | Op::Select | Op::Ref | Op::Out | Op::Native(_) => &expr.operands[..],
        _ => return,
    };
    operands.iter().for_each(|operand| origins(operand, method, visit));
}

fn negative_holders(module: &Module) -> FxHashSet<Holder> {
    let mut flows: FxHashMap<Holder, Vec<Holder>> = FxHashMap::default();
    let mut flow = |value: &Expr, method: usize, to: Holder| {
        origins(value, method, &mut |from| flows.entry(from).or_default().push(to))
    };
    let mut both_ways = Vec::new();
    let list_items = |expr: &Expr, method: usize, flow: &mut dyn FnMut(&Expr, usize, Holder)| {
        let list = if let Op::Const(table) = &expr.op { &table.value } else { expr };
        list.visit(&mut |part| {
            part.operands
                .iter()
                .filter(|_| part.op == Op::ArrayOf)
                .for_each(|item| flow(item, method, Holder::Items))
        });
    };
    for (position, field) in module.fields.iter().enumerate() {
        field.initial.iter().for_each(|initial| flow(initial, 0, Holder::Field(position)));
        field.initial.iter().for_each(|initial| list_items(initial, 0, &mut flow));
    }
    for (id, method) in module.methods.iter().enumerate() {
        for &overrider in &method.overriders {
            let parameters = method.parameters.iter().zip(&module[overrider].parameters);
            both_ways.extend(parameters.map(|((own, _), (other, _))| {
                (Holder::Variable(id, own.0), Holder::Variable(overrider.0, other.0))
            }));
            both_ways.push((Holder::Result(id), Holder::Result(overrider.0)));
        }
        let mut visit = |stmt: &Stmt| {
            match &stmt.kind {
                StmtKind::Assign(target, value) => {
                    origins(target, id, &mut |to| flow(value, id, to))
                }
                StmtKind::Return(Some(value)) => flow(value, id, Holder::Result(id)),
                _ => {}
            }
            stmt.exprs().for_each(|expr| {
                expr.visit(&mut |part| match part.op {
                    Op::ArrayOf | Op::Const(_) => list_items(part, id, &mut flow),
                    Op::Call(callee) => {
                        for (argument, (parameter, _)) in
                            part.operands.iter().rev().zip(module[callee].parameters.iter().rev())
                        {
                            let parameter = Holder::Variable(callee.0, parameter.0);
                            flow(argument, id, parameter);
                            if matches!(argument.op, Op::Ref | Op::Out) {
                                origins(argument, id, &mut |place| {
                                    both_ways.push((place, parameter))
                                });
                            }
                        }
                    }
                    _ => {}
                })
            });
        };
        method.body.iter().for_each(|stmt| stmt.visit(&mut visit));
    }
    for (a, b) in both_ways {
        flows.entry(a).or_default().push(b);
        flows.entry(b).or_default().push(a);
    }
    let (mut reached, mut pending) = (FxHashSet::default(), vec![Holder::Source]);
    while let Some(holder) = pending.pop() {
        if reached.insert(holder) {
            pending.extend(flows.get(&holder).into_iter().flatten());
        }
    }
    reached
}

/// Leaves no `usize` in the module, only `int`s.
pub(crate) fn resolve(lower: &mut Lower<'_, '_>) {
    let negative = negative_holders(&lower.module);
    let mut id = 0;
    while id < lower.module.methods.len() {
        let (at, mut body) =
            (lower.module.methods[id].at, std::mem::take(&mut lower.module.methods[id].body));
        let may_be_negative = |expr: &Expr| {
            let mut found = false;
            origins(expr, id, &mut |holder| found |= negative.contains(&holder));
            found
        };
        for stmt in &mut body {
            stmt.visit_mut(&mut |stmt| {
                stmt.exprs_mut().for_each(|expr| {
                    settle(expr, &may_be_negative, &mut |name| lower.helper(name, at))
                })
            });
        }
        let method = &mut lower.module.methods[id];
        method.body = body;
        method
            .variables
            .iter_mut()
            .map(|variable| &mut variable.ty)
            .chain([&mut method.result])
            .for_each(erase);
        id += 1;
    }
    for field in &mut lower.module.fields {
        erase(&mut field.ty);
        field
            .initial
            .iter_mut()
            .for_each(|initial| settle(initial, &|_| false, &mut |_| Op::Retype));
    }
}

fn erase(ty: &mut Type) {
    if ty.base == Base::Int(Int::Size) {
        ty.base = Base::Int(Int::I32);
    }
}

/// The operands of anything on a `usize` are variables and constants still, so they can be repeated.
fn settle(
    expr: &mut Expr,
    may_be_negative: &dyn Fn(&Expr) -> bool,
    helper: &mut impl FnMut(&str) -> Op,
) {
    let negatives: Vec<bool> = expr.operands.iter().map(may_be_negative).collect();
    expr.operands.iter_mut().for_each(|operand| settle(operand, may_be_negative, helper));
    erase(&mut expr.ty);
    if let Op::Const(constant) = &mut expr.op
        && constant.value.any(&|part| part.ty.base == Base::Int(Int::Size))
    {
        let mut value = constant.value.clone();
        settle(&mut value, &|_| false, helper);
        *constant = std::rc::Rc::new(crate::ir::Constant {
            value,
            name: constant.name.clone(),
            host: constant.host.clone(),
            ..**constant
        });
    }
    let int = |value: i32| Expr::int(value.into(), Type::INT);
    let (ulong, operand) = (Type::int(Int::U64), |position: usize| expr.operands[position].clone());
    *expr = match (&expr.op, &negatives[..]) {
        (Op::Saturate, [true]) => {
            operand(0).compare(Comparison::Lt, int(0)).select(int(i32::MAX), operand(0))
        }
        (Op::Retype | Op::Saturate, _) => operand(0),
        (_, negatives) if !negatives.contains(&true) => return *expr = expr.take().folded(),
        (Op::Compare(comparison), [true, true]) if !comparison.is_equality() => operand(0)
            .binary(Arithmetic::Xor, int(i32::MIN))
            .compare(*comparison, operand(1).binary(Arithmetic::Xor, int(i32::MIN))),
        (Op::Compare(comparison), [is_left, _]) if !comparison.is_equality() => {
            let (suspect, plain) = (operand(usize::from(!is_left)), expr.clone());
            match matches!(comparison, Comparison::Gt | Comparison::Ge) == *is_left {
                true => Op::Or.on(Type::BOOL, [suspect.compare(Comparison::Lt, int(0)), plain]),
                false => Op::And.on(Type::BOOL, [suspect.compare(Comparison::Ge, int(0)), plain]),
            }
        }
        (Op::Binary(Arithmetic::Rem), _)
            if let Some(divisor @ 1..) = operand(1).int_value()
                && divisor.count_ones() == 1 =>
        {
            operand(0).binary(Arithmetic::And, Expr::int(divisor - 1, Type::INT))
        }
        (Op::Binary(Arithmetic::Rem), _) => {
            helper("size_remainder").exactly(expr.ty, expr.operands.clone())
        }
        (Op::Binary(Arithmetic::Div), _) => {
            helper("size_quotient").exactly(expr.ty, expr.operands.clone())
        }
        (Op::Binary(Arithmetic::Shr), _) => {
            helper("size_shifted").exactly(expr.ty, expr.operands.clone())
        }
        (Op::Cast, _) if expr.ty == Type::int(Int::U32) => operand(0)
            .cast(Type::int(Int::I64))
            .binary(Arithmetic::And, Expr::int(u32::MAX.into(), Type::int(Int::I64)))
            .cast(expr.ty),
        (Op::Cast, _) if expr.ty == ulong || expr.ty.is_float() => {
            helper("widened").exactly(ulong, [operand(0)]).cast(expr.ty)
        }
        (Op::Format(_), _) => {
            let widen = |(part, is_negative): (&Expr, &bool)| {
                if *is_negative {
                    helper("widened").exactly(ulong, [part.clone()])
                } else {
                    part.clone()
                }
            };
            expr.op.clone().exactly(
                expr.ty,
                expr.operands.iter().zip(&negatives).map(widen).collect::<Vec<_>>(),
            )
        }
        _ => return *expr = expr.take().folded(),
    };
}
