//! Drops the parameters that a method does not use, and passes by value those that it does not
//! assign. A method of a large struct then takes only the fields that it needs.

use super::usage;
use crate::ir::{Method, MethodId, Module, Op, Passing};

pub(super) fn drop_unused(method: &mut Method) {
    if method.is_interface {
        return;
    }
    let usages = usage::count(&method.body, method.variables.len());
    let passing = |&(variable, passing): &(crate::ir::VarId, Passing)| match usages[variable.0] {
        _ if passing == Passing::Out => Some(passing),
        usage if usage.writes > 0 => Some(passing),
        usage => (usage.reads > 0).then_some(Passing::Value),
    };
    let kept: Vec<Option<Passing>> = method.parameters.iter().map(passing).collect();
    method.parameters = method
        .parameters
        .iter()
        .zip(&kept)
        .filter_map(|((variable, _), passing)| Some((*variable, (*passing)?)))
        .collect();
    method.kept = Some(kept);
}

/// Brings a method's calls into line. Their arguments are still variables and constants, or places.
pub(super) fn drop_unused_arguments(module: &mut Module, id: MethodId) {
    let mut body = std::mem::take(&mut module[id].body);
    for stmt in &mut body {
        stmt.rewrite_exprs(&mut |call| {
            let Op::Call(callee) = call.op else { return };
            let Some(kept) = &module[callee].kept else { return };
            let arguments = call.operands.split_off(usize::from(!module[callee].is_static));
            call.operands.extend(arguments.into_iter().zip(kept).filter_map(
                |(mut argument, passing)| match passing {
                    Some(Passing::Value) if argument.op == Op::Ref => argument.operands.pop(),
                    _ => passing.map(|_| argument),
                },
            ));
        });
    }
    module[id].body = body;
}

/// Empties the methods that nothing calls any more, so that they are not printed.
pub(super) fn finish(module: &mut Module) {
    let roots = module.method_ids().filter(|&method| module[method].is_interface);
    let mut pending: Vec<MethodId> = roots
        .chain(module.handlers.iter().copied())
        .chain(module.fields.iter().filter_map(|field| field.on_change))
        .collect();
    module.methods.iter_mut().for_each(|method| method.is_used = false);
    while let Some(method) = pending.pop() {
        if !std::mem::replace(&mut module[method].is_used, true) {
            for stmt in &module[method].body {
                stmt.visit_exprs(&mut |expr| {
                    if let Op::Call(callee) | Op::NameOf(callee) = expr.op {
                        pending.push(callee);
                    }
                });
            }
        }
    }
    module
        .methods
        .iter_mut()
        .filter(|method| !method.is_used)
        .for_each(|method| method.body.clear());
}
