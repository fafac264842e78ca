//! Keeps locals and parameters safe when a method is entered while it is still running.
//!
//! Udon has one slot for each. `[RecursiveMethod]` saves them around calls of the class's own
//! methods, and not reliably around anything else, so a marked method makes every other call that
//! can run behaviours through a method of its own, which keeps nothing. It is dear, so a method is
//! marked only if it needs a value after a call that can lead back to it.

use super::graph::{CallGraph, Callee, callee};
use super::liveness::{Backwards, Live, Liveness};
use super::usage::reads;
use crate::ir::{
    Base, Check, Effects, Expr, Method, MethodId, Module, Op, Passing, Stmt, StmtKind, Type,
};

pub(super) fn guard(module: &mut Module) {
    let leads_back = CallGraph::whole(module).cycles();
    let mut made = Vec::new();
    for id in module.method_ids() {
        let reenters =
            |expr: &Expr| callee(module, expr).is_some_and(|callee| leads_back(id, callee));
        if needs_guard(module, id, &reenters) {
            module[id].is_guarded = true;
            let mut body = std::mem::take(&mut module[id].body);
            body.iter_mut()
                .for_each(|stmt| stmt.visit_mut(&mut |stmt| unshare(stmt, module, id, &mut made)));
            split_results(&mut body, module, id, &mut made);
            module[id].body = body;
        }
    }
}

fn needs_guard(module: &Module, id: MethodId, reenters: &impl Fn(&Expr) -> bool) -> bool {
    let method = &module[id];
    let has = |is_wanted: &dyn Fn(&Expr) -> bool| {
        method
            .body
            .iter()
            .any(|stmt| stmt.any(&|stmt| stmt.exprs().any(|expr| expr.any(&is_wanted))))
    };
    // An unmarked method assigns its own parameters one by one when it calls itself.
    let calls_itself = method.parameters.len() > 1
        && has(&|expr| matches!(callee(module, expr), Some(Callee::Method(own)) if own == id));
    calls_itself
        || (has(reenters) && {
            let mut exposure = Exposure {
                reenters,
                liveness: Liveness::new(method, method.variables.len()),
                is_exposed: false,
            };
            let mut live = exposure.liveness.returned.clone();
            exposure.block(&mut method.body.clone(), &mut live);
            exposure.is_exposed
        })
}

/// Looks for a value that is live across a call that re-enters.
struct Exposure<'e, F> {
    reenters: &'e F,
    liveness: Liveness,
    is_exposed: bool,
}

impl<F: Fn(&Expr) -> bool> Backwards for Exposure<'_, F> {
    fn liveness(&mut self) -> &mut Liveness {
        &mut self.liveness
    }

    fn block(&mut self, block: &mut Vec<Stmt>, live: &mut Live) {
        for stmt in block.iter_mut().rev() {
            Liveness::pass_blocks(self, stmt, live);
            if let StmtKind::Assign(target, _) = &stmt.kind {
                target.as_var().into_iter().for_each(|variable| live.remove(variable.0));
                self.is_exposed |= !target.operands.is_empty()
                    && stmt.inputs().any(|input| input.any(self.reenters));
            }
            stmt.inputs()
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .for_each(|input| self.expr(input, live));
        }
    }
}

impl<F: Fn(&Expr) -> bool> Exposure<'_, F> {
    fn expr(&mut self, expr: &Expr, live: &mut Live) {
        if !expr.any(self.reenters) {
            return reads(expr, &mut |variable| live.insert(variable.0));
        }
        // What the call assigns on its return need not survive it, but the way to an item must.
        for place in expr
            .operands
            .iter()
            .filter(|operand| matches!(operand.op, Op::Ref | Op::Out))
            .map(|lent| &lent.operands[0])
        {
            place.as_var().into_iter().for_each(|variable| live.remove(variable.0));
            self.is_exposed |= !place.operands.is_empty();
        }
        let branches = matches!(expr.op, Op::And | Op::Or | Op::Select);
        let waits = !branches
            && expr.operands.iter().any(|operand| operand.any(self.reenters))
            && expr.operands.iter().filter(|operand| !operand.is_fixed()).count() > 1;
        self.is_exposed |= waits || ((self.reenters)(expr) && !live.is_clear());
        for operand in expr.operands.iter().rev() {
            let skipped = branches.then(|| live.clone());
            self.expr(operand, live);
            skipped.into_iter().for_each(|skipped| live.union_with(&skipped));
        }
    }
}

/// A method that does one thing for a marked one, by what that is.
type Made = Vec<(Expr, MethodId)>;

/// Adds a method whose parameters are the operands of `call` that are not constant. Gives the
/// method with the call in its own terms, and the arguments to give it.
fn outline(
    module: &Module,
    caller: MethodId,
    mut call: Expr,
    name: String,
) -> (Method, Expr, Vec<Expr>) {
    let Method { host, at, is_static, .. } = &module[caller];
    let mut method = Method::made_up(name, host.clone(), *at, *is_static);
    let mut arguments: Vec<Expr> =
        (!is_static).then(|| Op::This.leaf(Type::VOID)).into_iter().collect();
    let names = if let Op::Call(callee) = call.op {
        module[callee]
            .parameters
            .iter()
            .rev()
            .map(|(variable, _)| module[callee].variables[variable.0].name.clone())
            .collect()
    } else {
        Vec::new()
    };
    let count = call.operands.len();
    for (position, operand) in
        call.operands.iter_mut().enumerate().filter(|(_, operand)| !operand.is_fixed())
    {
        let (is_out, place) = (
            operand.op == Op::Out,
            if matches!(operand.op, Op::Ref | Op::Out) {
                &mut operand.operands[0]
            } else {
                operand
            },
        );
        let name = names
            .get(count - 1 - position)
            .cloned()
            .or_else(|| Some(module[caller].variables[place.as_var()?.0].name.clone()));
        let variable = method.add_variable(&name.unwrap_or_default(), place.ty);
        let argument = std::mem::replace(place, variable.clone());
        if !is_out {
            method.parameters.extend(variable.as_var().map(|variable| (variable, Passing::Value)));
            arguments.push(argument);
        }
    }
    (method, call, arguments)
}

fn intern(module: &mut Module, method: Method, call: Expr, made: &mut Made) -> MethodId {
    let mut recent = made.iter().rev().take_while(|(_, known)| module[*known].host == method.host);
    recent
        .find(|(known, id)| *known == call && module[*id].is_static == method.is_static)
        .map(|(_, id)| *id)
        .unwrap_or_else(|| {
            let id = module.add(method);
            made.push((call, id));
            id
        })
}

fn name_of(module: &Module, call: &Expr) -> String {
    match &call.op {
        Op::Call(callee) => module[*callee].name.clone(),
        Op::Native(native) => {
            call.operands.iter().fold(native.name.clone(), |name, operand| match operand.op {
                Op::NameOf(method) => format!("{name}_{}", module[method].name),
                _ => name,
            })
        }
        _ => String::new(),
    }
}

fn lends(call: &Expr) -> bool {
    matches!(call.op, Op::Call(_))
        && call.operands.iter().any(|operand| matches!(operand.op, Op::Ref | Op::Out))
}

/// Moves the calls that `[RecursiveMethod]` does not cover into methods of their own.
fn unshare(stmt: &mut Stmt, module: &mut Module, caller: MethodId, made: &mut Made) {
    let at = stmt.at;
    for input in stmt.inputs_mut() {
        input.rewrite(&mut |call| {
            let runs_others = call.is_remote_call(module)
                || (matches!(call.op, Op::Native(_))
                    && call.own_effects(module).contains(Effects::REENTERS));
            if runs_others && !lends(call) {
                let name = format!("call_{}", name_of(module, call));
                let (mut method, inner, arguments) = outline(module, caller, call.take(), name);
                method.result = inner.ty;
                method.body.push(
                    if inner.ty == Type::VOID {
                        StmtKind::Do(inner.clone())
                    } else {
                        StmtKind::Return(Some(inner.clone()))
                    }
                    .at(at),
                );
                *call = Op::Call(intern(module, method, inner, made)).exactly(call.ty, arguments);
            }
        });
    }
}

/// A marked method may not call one with `ref` or `out` parameters, so those come back in an array.
fn split_results(block: &mut Vec<Stmt>, module: &mut Module, caller: MethodId, made: &mut Made) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().for_each(|inner| split_results(inner, module, caller, made));
        let at = stmt.at;
        for input in stmt.inputs_mut() {
            lift_lending(input, at, block, module, caller, made);
        }
        if !matches!(&stmt.kind, StmtKind::Do(rest) if rest.operands.is_empty() && rest.as_var().is_some() || rest.is_unset())
        {
            block.push(stmt);
        }
    }
}

/// Such a call is evaluated first in its statement, or in a branch of a condition.
fn lift_lending(
    expr: &mut Expr,
    at: crate::refusal::At,
    block: &mut Vec<Stmt>,
    module: &mut Module,
    caller: MethodId,
    made: &mut Made,
) {
    if !expr.any(&lends) {
        return;
    }
    if matches!(expr.op, Op::And | Op::Or | Op::Select)
        && expr.operands[1..].iter().any(|operand| operand.any(&lends))
    {
        let result = module[caller].add_variable("", expr.ty);
        let Expr { op, mut operands, .. } = std::mem::replace(expr, result.clone());
        match op {
            Op::And => operands.push(Expr::bool(false)),
            Op::Or => operands.insert(1, Expr::bool(true)),
            _ => {}
        }
        let [otherwise, then] = [(); 2].map(|()| {
            operands
                .pop()
                .map(|value| StmtKind::Assign(result.clone(), value).at(at))
                .into_iter()
                .collect()
        });
        let mut branch = vec![StmtKind::If(operands.swap_remove(0), then, otherwise).at(at)];
        split_results(&mut branch, module, caller, made);
        return block.append(&mut branch);
    }
    expr.operands
        .iter_mut()
        .for_each(|operand| lift_lending(operand, at, block, module, caller, made));
    if !lends(expr) {
        return;
    }
    let (objects, ty) = (Type::of(Base::Object).array(), expr.ty);
    let lent = |call: &Expr| {
        call.operands
            .iter()
            .filter(|operand| matches!(operand.op, Op::Ref | Op::Out))
            .map(|lent| lent.operands[0].clone())
            .collect::<Vec<_>>()
    };
    let (mut places, name) = (lent(expr), format!("{}_results", name_of(module, expr)));
    let (mut method, inner, arguments) = outline(module, caller, expr.take(), name);
    let mut results = lent(&inner);
    if ty == Type::VOID {
        method.body.push(StmtKind::Do(inner.clone()).at(at));
    } else {
        results.insert(0, method.add_variable("returned", ty));
        method.body.push(StmtKind::Assign(results[0].clone(), inner.clone()).at(at));
        *expr = module[caller].add_variable("", ty);
        places.insert(0, expr.clone());
    }
    method.result = objects;
    method.body.push(StmtKind::Return(Some(Op::ArrayOf.exactly(objects, results))).at(at));

    let array = module[caller].add_variable("results", objects);
    block.push(
        StmtKind::Assign(
            array.clone(),
            Op::Call(intern(module, method, inner, made)).exactly(objects, arguments),
        )
        .at(at),
    );
    for (position, place) in places.into_iter().enumerate() {
        let item = Op::Index(Check::None)
            .exactly(objects.element(), [array.clone(), Expr::int(position as i128, Type::INT)]);
        block.push(StmtKind::Assign(place.clone(), Op::Cast.exactly(place.ty, [item])).at(at));
    }
}
