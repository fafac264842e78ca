//! Finds each table a home. UdonSharp has no static fields, so a table is a field of every class
//! that needs it, and reaches static methods as one more argument.

use super::graph::CallGraph;
use crate::ir::{Constant, Expr, Field, FieldId, Host, Module, Op, Passing};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub(super) fn place(module: &mut Module) {
    let mut needs: Vec<Vec<Rc<Constant>>> = vec![Vec::new(); module.methods.len()];
    let mut fields = FxHashMap::default();
    for group in CallGraph::direct(module).groups() {
        let mut tables: Vec<Rc<Constant>> = Vec::new();
        for stmt in group.iter().flat_map(|&method| &module[method].body) {
            stmt.visit_exprs(&mut |expr| match &expr.op {
                Op::Const(table) if expr.ty.rank > 0 => tables.push(Rc::clone(table)),
                Op::Call(callee) => tables.extend(needs[callee.0].iter().cloned()),
                _ => {}
            });
        }
        tables.sort_by_key(|table| table.id);
        tables.dedup();
        if tables.is_empty() {
            continue;
        }
        group
            .iter()
            .filter(|&&method| module[method].is_static)
            .for_each(|method| needs[method.0].clone_from(&tables));

        for &id in &group {
            let mut homes: FxHashMap<usize, Expr> = FxHashMap::default();
            for table in &tables {
                let (ty, method) = (table.value.ty, &mut module.methods[id.0]);
                let home = match method.host {
                    Host::Behaviour(class) if !method.is_static => {
                        Op::Field(*fields.entry((class, table.id)).or_insert_with(|| {
                            module.fields.push(Field {
                                name: table.name.clone(),
                                class,
                                source: None,
                                ty,
                                initial: Some(table.value.clone()),
                                on_change: None,
                            });
                            FieldId(module.fields.len() - 1)
                        }))
                        .leaf(ty)
                    }
                    _ => {
                        let parameter = method.add_variable(&table.name, ty);
                        method
                            .parameters
                            .extend(parameter.as_var().map(|variable| (variable, Passing::Value)));
                        parameter
                    }
                };
                homes.insert(table.id, home);
            }
            for stmt in &mut module[id].body {
                stmt.rewrite_exprs(&mut |expr| match &expr.op {
                    Op::Const(table) if expr.ty.rank > 0 => *expr = homes[&table.id].clone(),
                    Op::Call(callee) => expr
                        .operands
                        .extend(needs[callee.0].iter().map(|table| homes[&table.id].clone())),
                    _ => {}
                });
            }
        }
    }
}
