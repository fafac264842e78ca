//! A list that a loop fills by `push` gets its room once, and not with every item.

use super::counted::{Counted, last_value, round};
use super::usage::Context;
use crate::ir::{Check, Effects, Expr, Native, Op, Stmt, StmtKind, Type};

/// A loop that may end early is not given more room than this, unless it goes through a list.
const MOST_ROOM: i128 = 4_096;

/// The arrays of the list that a statement adds an item to, and that item's parts.
fn pushed<'s>(stmt: &'s Stmt, cx: &Context<'_>) -> Option<(&'s [Expr], &'s [Expr])> {
    let call = stmt.exprs().next_back().filter(
        |call| matches!(call.op, Op::Call(method) if cx.module.appenders.contains(&method)),
    )?;
    let results: Vec<&Expr> = match &stmt.kind {
        StmtKind::Assign(target, _) => vec![target],
        _ => call
            .operands
            .iter()
            .filter(|operand| operand.op == Op::Out)
            .map(|out| &out.operands[0])
            .collect(),
    };
    let (arrays, rest) = call.operands.split_at(results.len());
    (!arrays.is_empty() && arrays.iter().eq(results)).then(|| (arrays, &rest[..arrays.len()]))
}

pub(super) fn reserve(
    counted: &Counted<'_>,
    looped: &Stmt,
    before: &[Stmt],
    cx: &mut Context<'_>,
) -> Option<Vec<Stmt>> {
    if counted.array.is_none()
        && !counted.end.int_value().is_some_and(|room| (0..=MOST_ROOM).contains(&room))
    {
        return None;
    }
    let jumps_past = |stmt: &Stmt| {
        match stmt.kind {
        StmtKind::Break(label) | StmtKind::Continue(label) => !looped.any(&|inner| matches!(inner.kind, StmtKind::Loop(own, ..) | StmtKind::Block(own, _) if own == label)),
        _ => false,
    }
    };
    let mut filling = Filling { counted, looped, before, cx, ahead: Vec::new(), after: Vec::new() };
    let mut changed = looped.clone();
    let is_whole = !round(looped).iter().any(|stmt| stmt.any(&|inner| matches!(inner.kind, StmtKind::Break(own) | StmtKind::Continue(own) if own == counted.label)));
    changed
        .blocks_mut()
        .take(usize::from(!looped.any(&jumps_past)))
        .for_each(|body| filling.block(body, is_whole));
    let Filling { ahead, after, .. } = filling;
    (!ahead.is_empty()).then(|| {
        ahead
            .into_iter()
            .map(|kind| kind.at(looped.at))
            .chain([changed])
            .chain(after.into_iter().map(|kind| kind.at(looped.at)))
            .collect()
    })
}

struct Filling<'f, 'c> {
    counted: &'f Counted<'f>,
    looped: &'f Stmt,
    before: &'f [Stmt],
    cx: &'f mut Context<'c>,
    ahead: Vec<StmtKind>,
    after: Vec<StmtKind>,
}

impl Filling<'_, '_> {
    /// Whether an array is a variable that starts empty, and that the loop uses for one `push` alone.
    fn is_free(&self, array: &Expr) -> bool {
        let mut mentions = 0;
        self.looped.visit_exprs(&mut |expr| mentions += usize::from(expr.op == array.op));
        let is_local = array.as_var().is_some_and(|variable| {
            self.cx.method.parameters.iter().all(|(parameter, _)| *parameter != variable)
        });
        is_local
            && mentions == 2
            && last_value(self.before, array, self.cx)
                .is_some_and(|(_, value)| value.op == Op::ArrayOf && value.operands.is_empty())
    }

    /// A block that every round runs to its end needs no count, and lists that grow together share one.
    fn block(&mut self, block: &mut Vec<Stmt>, is_every_round: bool) {
        let mut count: Option<Expr> = None;
        for mut stmt in std::mem::take(block) {
            let Some((arrays, parts)) = pushed(&stmt, self.cx)
                .filter(|(arrays, _)| arrays.iter().all(|array| self.is_free(array)))
            else {
                if matches!(stmt.kind, StmtKind::If(..)) {
                    stmt.blocks_mut().for_each(|branch| self.block(branch, false));
                }
                if !matches!(stmt.kind, StmtKind::Assign(..) | StmtKind::Do(_)) {
                    block.extend(
                        count.take().map(|count| {
                            StmtKind::Assign(count.clone(), count.plus(1)).at(stmt.at)
                        }),
                    );
                }
                block.push(stmt);
                continue;
            };
            let index = if is_every_round {
                self.counted.counter.clone()
            } else {
                count.get_or_insert_with(|| self.new_count()).clone()
            };
            for (array, part) in arrays.iter().zip(parts) {
                self.ahead.push(StmtKind::Assign(
                    array.clone(),
                    Op::NewArray.on(array.ty, [self.counted.end.clone()]),
                ));
                block.push(
                    StmtKind::Assign(
                        Op::Index(Check::None)
                            .exactly(array.ty.element(), [array.clone(), index.clone()]),
                        part.clone(),
                    )
                    .at(stmt.at),
                );
                if !is_every_round {
                    self.trim(array, &index);
                }
            }
        }
        block.extend(
            count.map(|count| StmtKind::Assign(count.clone(), count.plus(1)).at(self.looped.at)),
        );
    }

    fn new_count(&mut self) -> Expr {
        let count = self.cx.add_variable("count", Type::INT);
        self.ahead.push(StmtKind::Assign(count.clone(), Expr::int(0, Type::INT)));
        count
    }

    fn trim(&mut self, array: &Expr, count: &Expr) {
        let trimmed = self.cx.add_variable("trimmed", array.ty);
        let copy = Native::parse(
            "copy",
            "{System.Array}.Copy($0, $1, $2)",
            &[],
            Effects::READS_ITEMS | Effects::WRITES_ITEMS,
        );
        self.after.extend([
            StmtKind::Assign(trimmed.clone(), Op::NewArray.on(array.ty, [count.clone()])),
            StmtKind::Do(copy.exactly(Type::VOID, [array.clone(), trimmed.clone(), count.clone()])),
            StmtKind::Assign(array.clone(), trimmed),
        ]);
    }
}
